//! The tests of `src/heap`, in a crate of its files alone: loom needs its own atomics in them, and Miri
//! would take minutes over the rest of cfmini. `.ci/soundness` runs them under both.

#![cfg(test)]

#[allow(unused)]
#[path = "../../src/heap"]
mod heap {
    mod count;
    mod counted;
    mod edit;
    mod guarded;
    pub mod identity;
    mod reference;
    mod share;
    mod string;

    pub(crate) use self::string::*;
    pub(crate) use self::{count::*, counted::*, edit::*, guarded::*, reference::*, share::*};
    use crate::sync;
}

#[cfg(not(feature = "loom"))]
mod one_thread;
mod sync;
mod threads;
