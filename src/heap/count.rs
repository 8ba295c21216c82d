//! A reference count that turns atomic when its allocation is shared.

use std::hint::cold_path;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use super::sync::{AtomicU32, Cell, fence};

const PRIVATE: u32 = 0;
/// Private, with its contents open.
const CLAIMED: u32 = 1;
/// Marks from here up are those of shared allocations.
const SHARED: u32 = 2;
/// Never counted and never freed, so threads that use one literal do not fight over a cache line.
const IMMORTAL: u32 = u32::MAX;

/// Every allocation starts with one of these, so a value is counted without asking what it is.
#[repr(C)]
pub struct Count {
    /// While the allocation is private, this changes by a load and a store, which cost no more than
    /// those of a plain number.
    holders: AtomicU32,
    /// It is written only while it is below `SHARED`, when no other thread can read it.
    mark: Cell<u32>,
}

impl Count {
    #[inline(always)]
    pub(super) fn one() -> Self {
        Self { holders: AtomicU32::new(1), mark: Cell::new(PRIVATE) }
    }

    pub(super) fn make_immortal(&self) {
        if self.mark.get() == PRIVATE {
            self.mark.set(IMMORTAL);
        }
    }

    /// The identity given when the allocation was shared, or `None` while it is private.
    #[inline(always)]
    pub fn identity(&self) -> Option<u32> {
        self.mark.get().checked_sub(SHARED)
    }

    /// Marks this allocation alone, and returns whether it was private until now.
    #[inline]
    pub(super) fn mark_shared(&self, identity: impl FnOnce() -> u32) -> bool {
        match self.mark.get() {
            PRIVATE => self.mark.set(identity().saturating_add(SHARED).min(IMMORTAL - 1)),
            CLAIMED => abort("a container was shared while it was open"),
            _ => return false,
        }
        true
    }

    /// The sole right to a private allocation's contents. One test tells that they are neither
    /// shared nor in use, where a `RefCell` would need two and more.
    #[inline(always)]
    pub(super) fn claim(&self) -> Option<Claim<'_>> {
        if self.mark.get() != PRIVATE {
            cold_path();
            return None;
        }
        self.mark.set(CLAIMED);
        Some(Claim(self))
    }

    #[inline(always)]
    pub(super) fn holders(&self) -> u32 {
        self.holders.load(Acquire)
    }

    #[inline(always)]
    pub(super) fn has_one_holder(&self) -> bool {
        self.mark.get() != IMMORTAL && self.holders() == 1
    }

    /// Counts one more holder.
    #[inline(always)]
    pub(super) fn retain(&self) {
        match self.mark.get() {
            PRIVATE | CLAIMED => {
                let holders = self.holders.load(Relaxed).wrapping_add(1);
                self.holders.store(holders, Relaxed);
                if holders > MOST_HOLDERS {
                    std::process::abort();
                }
            }
            IMMORTAL => {}
            _ => retain_atomically(&self.holders),
        }
    }

    /// Counts one more holder, unless the last has gone.
    pub(super) fn try_retain(&self) -> bool {
        let more = |holders| (1..MOST_HOLDERS).contains(&holders).then(|| holders + 1);
        self.holders.fetch_update(Acquire, Relaxed, more).is_ok()
    }

    /// Counts one holder less, and returns whether that was the last.
    #[inline(always)]
    pub(super) fn release(&self) -> bool {
        match self.mark.get() {
            PRIVATE | CLAIMED => {
                let holders = self.holders.load(Relaxed) - 1;
                self.holders.store(holders, Relaxed);
                holders == 0
            }
            IMMORTAL => false,
            _ => release_atomically(&self.holders),
        }
    }

    /// Does as `release` if that needs no atomic operation and frees nothing, and returns whether it did.
    #[inline(always)]
    pub(super) fn try_release_cheaply(&self) -> bool {
        if self.mark.get() >= SHARED {
            return self.mark.get() == IMMORTAL;
        }
        let holders = self.holders.load(Relaxed);
        if holders != 1 {
            self.holders.store(holders - 1, Relaxed);
        }
        holders != 1
    }
}

pub struct Claim<'a>(&'a Count);

impl Drop for Claim<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        self.0.mark.set(PRIVATE);
    }
}

/// As in `Arc`, this leaves room for every thread to add one before any of them has seen it passed.
const MOST_HOLDERS: u32 = i32::MAX as u32;

#[inline(always)]
pub(super) fn retain_atomically(count: &AtomicU32) {
    if count.fetch_add(1, Relaxed) > MOST_HOLDERS {
        std::process::abort();
    }
}

/// Takes one from a count, and returns whether that was the last.
#[inline]
pub(super) fn release_atomically(count: &AtomicU32) -> bool {
    let is_last = count.fetch_sub(1, Release) == 1;
    if is_last {
        fence(Acquire);
    }
    is_last
}

/// A panic could be caught, and would leave a value half marked.
#[cold]
fn abort(bug: &str) -> ! {
    use std::io::Write;
    let _ = writeln!(std::io::stderr(), "error: a bug in cfmini: {bug}");
    std::process::abort()
}
