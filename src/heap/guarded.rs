//! Mutable contents that are locked only once they are shared, and not even then while they are only read.

use std::cell::UnsafeCell;
use std::ops::{Deref, DerefMut};
use std::sync::atomic::Ordering::{Relaxed, Release, SeqCst};
use std::sync::atomic::{AtomicU16, AtomicU32};

use parking_lot::lock_api::RawMutex;

use super::Ref;
use super::count::Claim;
use super::latch::RawLatch;
use super::readers::Ticket;

/// After this many reads in a row, readers take a seat and leave the latch alone. The next writer then
/// has to look at every seat, which is small beside those reads.
const SETTLED: u16 = if cfg!(miri) { 4 } else { 200 };

pub type Guarded<T> = Ref<Lockable<T>>;

pub struct Lockable<T> {
    latch: RawLatch,
    /// The reads since the last write, up to `SETTLED`. It changes only under the latch.
    reads: AtomicU16,
    contents: UnsafeCell<T>,
}

/// Access to the contents, for as long as `G` keeps everyone else out. Keep it short, and open
/// nothing else meanwhile.
pub struct Open<'a, T, G = Exclusion<'a>> {
    contents: &'a UnsafeCell<T>,
    _exclusion: G,
}

/// The same for reading, which others may be doing too.
pub struct Reading<'a, T>(Open<'a, T>);

pub enum Exclusion<'a> {
    Private { _claim: Claim<'a> },
    Shared { _taken: Taken<'a> },
}

/// A latch or a seat. Either is given up by storing 0.
pub struct Taken<'a>(&'a AtomicU32);

impl Drop for Taken<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        self.0.store(0, Release);
    }
}

impl<T> Guarded<T> {
    #[inline]
    pub fn guard(contents: T) -> Self {
        Self::new(Lockable { latch: RawLatch::INIT, reads: 0.into(), contents: contents.into() })
    }

    #[inline(always)]
    pub fn open(&self) -> Open<'_, T> {
        self.open_with(
            #[inline(always)]
            || self.keep_all_out(),
        )
    }

    #[inline(always)]
    pub fn read(&self) -> Reading<'_, T> {
        Reading(self.open_with(
            #[inline(always)]
            || self.keep_writers_out(),
        ))
    }

    /// The contents, unless they are shared or open already.
    #[inline(always)]
    pub fn open_private(&self) -> Option<Open<'_, T, Claim<'_>>> {
        Some(Open { _exclusion: self.count().claim()?, contents: &self.contents })
    }

    #[inline(always)]
    fn open_with<'a>(&'a self, take: impl FnOnce() -> Taken<'a>) -> Open<'a, T> {
        let exclusion = match self.count().claim() {
            Some(claim) => Exclusion::Private { _claim: claim },
            None => {
                assert!(self.identity().is_some(), "a container is opened once at a time");
                Exclusion::Shared { _taken: take() }
            }
        };
        Open { contents: &self.contents, _exclusion: exclusion }
    }

    #[inline(always)]
    fn take_latch(&self) -> Taken<'_> {
        self.latch.lock_in_turn();
        Taken(&self.latch.held)
    }

    // A writer unsettles and then looks at the seats, and a reader sits down and then looks at
    // `reads`. All four are `SeqCst`, so at least one of the two sees the other.
    #[inline]
    fn keep_all_out(&self) -> Taken<'_> {
        let latch = self.take_latch();
        if self.reads.load(Relaxed) == SETTLED {
            self.reads.store(0, SeqCst);
            Ticket::of(self.address()).wait_for_readers();
        } else {
            self.reads.store(0, Relaxed);
        }
        latch
    }

    #[inline]
    fn keep_writers_out(&self) -> Taken<'_> {
        if self.reads.load(Relaxed) == SETTLED
            && let Some(seat) = Ticket::of(self.address()).sit().map(Taken)
            && self.reads.load(SeqCst) == SETTLED
        {
            return seat;
        }
        let latch = self.take_latch();
        self.reads.store(SETTLED.min(self.reads.load(Relaxed) + 1), Release);
        latch
    }
}

impl<T, G> Deref for Open<'_, T, G> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        // SAFETY: any other `Open` is inside a `Reading`, as this one then is. A claimed allocation
        // cannot become shared.
        unsafe { &*self.contents.get() }
    }
}

impl<T, G> DerefMut for Open<'_, T, G> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut T {
        // SAFETY: a `Reading` gives no way here, so this is the only `Open`.
        unsafe { &mut *self.contents.get() }
    }
}

impl<T> Deref for Reading<'_, T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        &self.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::heap::{Share, Shared};

    struct Numbers {
        all: Guarded<Vec<u32>>,
    }

    // SAFETY: the numbers are `Send` and `Sync`, and have the one count.
    unsafe impl Share for Numbers {
        fn share(&self) {
            self.all.count().mark_shared(|| 1);
        }
    }

    #[test]
    fn no_reader_sees_half_a_write() {
        let rounds = if cfg!(miri) { 10 } else { 200 };
        let numbers = Shared::new(Numbers { all: Guarded::guard(vec![0; 8]) });
        let numbers = &numbers;
        let read_and_write = move || {
            for _ in 0..rounds {
                for _ in 0..SETTLED * 3 {
                    let seen = numbers.all.read();
                    assert!(seen.iter().all(|&number| number == seen[0]));
                }
                numbers.all.open().iter_mut().for_each(|number| *number += 1);
            }
        };
        std::thread::scope(|scope| (0..3).for_each(|_| drop(scope.spawn(read_and_write))));
        assert_eq!(*numbers.all.read(), [rounds * 3; 8]);
    }

    #[test]
    fn private_contents_are_opened_once_at_a_time() {
        let guarded = Guarded::guard(1);
        let mut first = guarded.open();
        assert!(guarded.clone().open_private().is_none());
        *first += 1;
        drop(first);
        assert_eq!(guarded.open_private().as_deref(), Some(&2));
    }

    #[test]
    #[should_panic = "is not shared while it is open"]
    fn open_contents_cannot_be_shared() {
        let guarded = Guarded::guard(1);
        let _open = guarded.open();
        guarded.count().mark_shared(|| 0);
    }
}
