//! A reference count that turns atomic when its allocation is shared.

use std::cell::Cell;
use std::hint::cold_path;
use std::ptr::NonNull;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU32, fence};

use super::pocket::{self, Destroy};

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
    pub(super) holders: AtomicU32,
    /// It is written only while it is below `SHARED`, when no other thread can read it.
    mark: Cell<u32>,
}

impl Count {
    #[inline(always)]
    pub(super) const fn one() -> Self {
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
    pub fn mark_shared(&self, identity: impl FnOnce() -> u32) -> bool {
        let was_private = self.identity().is_none();
        if was_private {
            assert!(self.mark.get() != CLAIMED, "a container is not shared while it is open");
            self.mark.set(identity().saturating_add(SHARED).min(IMMORTAL - 1));
        }
        was_private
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
    pub(super) fn has_one_holder(&self) -> bool {
        self.mark.get() != IMMORTAL && self.holders.load(Acquire) == 1
    }

    /// Counts one more holder.
    #[inline(always)]
    pub fn retain(&self) {
        let overflows = match self.mark.get() {
            // SAFETY: no other thread can reach a private allocation.
            PRIVATE | CLAIMED => unsafe {
                let holders = self.holders.as_ptr();
                *holders = (*holders).wrapping_add(1);
                *holders == 0
            },
            IMMORTAL => false,
            _ => {
                cold_path();
                !pocket::take(self) && self.holders.fetch_add(1, Relaxed) > i32::MAX as u32
            }
        };
        if overflows {
            std::process::abort();
        }
    }

    /// Counts one holder less, and destroys the allocation if that was the last. If it is shared and
    /// `may_linger`, the reference may wait in the [`pocket`].
    ///
    /// # Safety
    ///
    /// The caller must be a holder and must give up its pointer, and `destroy` must suit the allocation.
    #[inline(always)]
    pub(super) unsafe fn release(this: NonNull<Self>, destroy: Destroy, may_linger: bool) {
        // SAFETY: the allocation lives until its last holder has been counted off, and no other thread
        // can reach a private one.
        unsafe {
            let is_last = match this.as_ref().mark.get() {
                PRIVATE | CLAIMED => {
                    let holders = this.as_ref().holders.as_ptr();
                    *holders -= 1;
                    *holders == 0
                }
                IMMORTAL => false,
                _ if may_linger => return pocket::put(this, destroy),
                _ => release_atomically(&this.as_ref().holders, 1),
            };
            if is_last {
                destroy(this);
            }
        }
    }

    /// Counts one holder less if the allocation is private and has others, and returns whether it did.
    ///
    /// # Safety
    ///
    /// The caller must be a holder, and must forget its pointer if the answer is yes.
    #[inline(always)]
    pub unsafe fn release_spare(&self) -> bool {
        if self.mark.get() >= SHARED {
            return self.mark.get() == IMMORTAL;
        }
        // SAFETY: no other thread can reach a private allocation.
        let holders = unsafe { &mut *self.holders.as_ptr() };
        if *holders == 1 {
            return false;
        }
        *holders -= 1;
        true
    }
}

pub struct Claim<'a>(&'a Count);

impl Drop for Claim<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        self.0.mark.set(PRIVATE);
    }
}

/// Takes `holders` from an atomic count, and returns whether those were the last.
#[inline]
pub(super) fn release_atomically(count: &AtomicU32, holders: u32) -> bool {
    let last = count.fetch_sub(holders, Release) == holders;
    if last {
        fence(Acquire);
    }
    last
}
