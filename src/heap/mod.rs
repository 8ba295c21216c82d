//! Memory that is private to one thread until it is shared, and the [`budget`] for all of it.
//!
//! Nearly every CFML value lives and dies in one request, yet any value may be handed to another
//! thread. Paying for that everywhere costs about 9 ns per `Arc` clone and per `Mutex` lock, which
//! is more than most CFML operations take. So an allocation starts *private*, counted with plain
//! arithmetic and never locked, and is marked *shared*, for good, before a second thread can see it.
//!
//! # Why no safe code can misuse it
//!
//! 1. [`Ref`] and [`Str`] are neither `Send` nor `Sync`, so they leave a thread only in a [`Shared`].
//! 2. Only [`Share::share`] sets a mark, and it goes on to mark all that the allocation reaches. No code
//!    from outside this module runs meanwhile: [`shareable!`] writes each type's part of the walk, and
//!    does not compile if a field is left out or cannot cross threads.
//! 3. A marked allocation is counted atomically, and a marked [`Guarded`] is opened under its lock.
//! 4. The contents of a marked `Guarded` change only through an [`Edit`], which shares what it stores.
//!
//! The mark is written once, while one thread alone can reach the allocation, and whatever hands the
//! `Shared` over orders that write before every later read.

#![allow(unsafe_code)]

mod allocator;
pub mod budget;
mod count;
mod counted;
mod edit;
mod guarded;
pub mod identity;
mod reference;
mod share;
mod string;

pub use allocator::Allocator;
pub use count::Count;
pub(crate) use counted::counted;
pub use counted::{Counted, clone, discard};
pub use edit::Edit;
pub(crate) use edit::field;
pub use guarded::{Guarded, Lockable, Writing};
pub use reference::{Ref, Weak};
pub(crate) use share::shareable;
pub use share::{Marker, Share, Shared};
pub use string::{Str, push_if_room, push_str};

/// What `.soundness` replaces with loom's stand-ins.
mod sync {
    pub use std::cell::Cell;
    pub use std::sync::atomic::{AtomicU32, fence};

    pub use parking_lot::{RwLock, RwLockReadGuard, RwLockWriteGuard};
}
