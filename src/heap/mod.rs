//! Memory that is private to one thread until it is shared, and the [`budget`] for all of it.
//!
//! Nearly every CFML value lives and dies in one request, yet any value may be handed to another
//! thread. Paying for that everywhere costs about 9 ns per `Arc` clone and per `Mutex` lock, which
//! is more than most CFML operations take. So an allocation starts *private*, counted with plain
//! arithmetic and never locked, and is marked *shared*, for good, before a second thread can see it.
//!
//! # Why this is sound
//!
//! - [`Ref`] and [`Str`] are neither `Send` nor `Sync`, so they leave a thread only in a [`Shared`].
//! - A `Shared` is made only by calling [`Share::share`], which marks all that the value reaches.
//! - A marked allocation is counted atomically, and a marked [`Guarded`] is opened under its latch, or
//!   else only read, from a seat that the next writer waits for. Reading changes nothing but atomics.
//! - Whoever stores a value in a marked `Guarded` shares that value first. The containers in
//!   `value` are the only users, and each of their writes goes through one function that does so.
//!
//! The mark is written once, while one thread alone can reach the allocation, and whatever hands the
//! `Shared` over orders that write before every later read.

#![allow(unsafe_code)]

mod allocator;
pub mod budget;
mod count;
mod counted;
mod guarded;
mod latch;
pub mod pocket;
mod readers;
pub mod recycling;
mod string;

use std::fmt;
use std::ops::Deref;

pub use allocator::Allocator;
pub use count::Count;
pub use counted::{Ref, Weak};
pub use guarded::{Guarded, Lockable, Open};
pub use latch::Latch;
pub use string::{Str, push_if_room, push_str};

/// A value that can be made safe for other threads.
///
/// # Safety
///
/// After `share` returns, every [`Count`] that `self` reaches, now or later, must be marked, and all
/// else that it reaches must be `Send` and `Sync`. That goes for the contents of a [`Guarded`] too,
/// which several threads read at once.
pub unsafe trait Share {
    fn share(&self);
}

/// A value that has been shared, and so may cross threads.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Shared<T>(T);

// SAFETY: the only constructor calls `share`, and there is no mutable access to undo it with.
unsafe impl<T> Send for Shared<T> {}
// SAFETY: as above.
unsafe impl<T> Sync for Shared<T> {}

impl<T: Share> Shared<T> {
    pub fn new(value: T) -> Self {
        value.share();
        Self(value)
    }
}

impl<T> Shared<T> {
    pub fn into_inner(self) -> T {
        self.0
    }
}

impl<T> Deref for Shared<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T: Share + Default> Default for Shared<T> {
    fn default() -> Self {
        Self::new(T::default())
    }
}

impl<T: fmt::Debug> fmt::Debug for Shared<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

// SAFETY: the contents are `Send` and `Sync` as they are, so marking the count is all there is to do.
unsafe impl<T: Send + Sync> Share for Ref<T> {
    fn share(&self) {
        self.count().mark_shared(|| 1);
    }
}

// SAFETY: as above.
unsafe impl<N: Send + Sync> Share for Str<N> {
    #[inline]
    fn share(&self) {
        self.count().mark_shared(|| 1);
    }
}

// SAFETY: shares all that it holds.
unsafe impl<T: Share> Share for Option<T> {
    fn share(&self) {
        self.iter().for_each(T::share);
    }
}

// SAFETY: shares all that it holds.
unsafe impl<T: Share> Share for Vec<T> {
    fn share(&self) {
        self.iter().for_each(T::share);
    }
}

// SAFETY: shares all that it holds.
unsafe impl<A: Share, B: Share> Share for (A, B) {
    fn share(&self) {
        self.0.share();
        self.1.share();
    }
}
