//! References to shared allocations that a thread has let go of, and is likely to want again.
//!
//! Threads that all use one service, table or function would spend their time passing its count from
//! core to core. So a thread puts a reference that it drops in its pocket, still counted, and its next
//! clone of that allocation takes it out again. Neither writes anything that another core reads.
//!
//! A pocketed reference keeps its allocation alive, so the pocket is open only while code runs, and is
//! emptied at each checkpoint and before each wait. Between two checkpoints, a large cache can be replaced
//! a hundred times. So once the process has taken much memory, the pocket gives out no more places.

use std::cell::Cell;
use std::ptr::NonNull;
use std::sync::atomic::Ordering::Relaxed;

use super::budget;
use super::count::{Count, release_atomically};

const PLACES: usize = u128::BITS as usize;

/// How much the process may take before a pocket that has not been emptied meanwhile is stale.
const FRESH_BYTES: usize = 4 << 20;

/// Frees an allocation whose last holder has gone.
pub(super) type Destroy = unsafe fn(NonNull<Count>);

struct Pocket {
    is_open: Cell<bool>,
    /// [`budget::spent_by_all`] when it was last emptied.
    emptied_at: Cell<usize>,
    /// A bit for each place that has an owner.
    used: Cell<u128>,
    places: [Place; PLACES],
}

impl Pocket {
    #[inline]
    fn gives_out_places(&self) -> bool {
        self.is_open.get()
            && budget::spent_by_all().wrapping_sub(self.emptied_at.get()) < FRESH_BYTES
    }
}

/// While `references` is 0, the owner may have been freed, and another may take the place.
struct Place {
    owner: Cell<Option<NonNull<Count>>>,
    references: Cell<u32>,
    destroy: Cell<Option<Destroy>>,
}

impl Place {
    const fn vacant() -> Self {
        Self { owner: Cell::new(None), references: Cell::new(0), destroy: Cell::new(None) }
    }
}

thread_local! {
    static POCKET: Pocket = const {
        Pocket {
            is_open: Cell::new(false),
            emptied_at: Cell::new(0),
            used: Cell::new(0),
            places: [const { Place::vacant() }; PLACES],
        }
    };
}

/// Neighbours in memory get different places, whatever their size.
#[inline(always)]
fn place_of(count: NonNull<Count>) -> usize {
    let spread = (count.addr().get() as u32).wrapping_mul(0x9E37_79B9);
    (spread >> (u32::BITS - PLACES.ilog2())) as usize
}

/// Takes a reference out, if there is one.
#[inline(always)]
pub(super) fn take(count: &Count) -> bool {
    let count = NonNull::from(count);
    POCKET.with(|pocket| {
        let Place { owner, references, .. } = &pocket.places[place_of(count)];
        let is_there = owner.get() == Some(count) && references.get() > 0;
        if is_there {
            references.set(references.get() - 1);
        }
        is_there
    })
}

/// Lets go of a reference to a shared allocation: into the pocket if it fits, and else for good.
///
/// # Safety
///
/// The caller must be a holder and must give up its pointer, and `destroy` must suit the allocation.
#[inline(never)]
pub(super) unsafe fn put(count: NonNull<Count>, destroy: Destroy) {
    // SAFETY: the caller's reference keeps the allocation alive.
    let holders = unsafe { count.as_ref() }.holders.load(Relaxed);
    let given_up = POCKET.with(|pocket| {
        let index = place_of(count);
        let place = &pocket.places[index];
        if place.owner.get() != Some(count) {
            if place.references.get() > 0 || !pocket.gives_out_places() {
                return 1;
            }
            place.owner.set(Some(count));
            pocket.used.set(pocket.used.get() | 1 << index);
        }
        let references = place.references.take() + 1;
        if references == holders {
            return references;
        }
        place.references.set(references);
        place.destroy.set(Some(destroy));
        0
    });
    // SAFETY: these references were the caller's and the pocket's.
    unsafe { give_up(count, given_up, destroy) }
}

/// # Safety
///
/// As for [`put`], with that many references.
#[inline]
unsafe fn give_up(count: NonNull<Count>, references: u32, destroy: Destroy) {
    // SAFETY: the allocation lives until its last holder has been counted off.
    unsafe {
        if references > 0 && release_atomically(&count.as_ref().holders, references) {
            destroy(count);
        }
    }
}

/// Counts off all that is in the pocket.
pub fn empty() {
    POCKET.with(|pocket| {
        pocket.emptied_at.set(budget::spent_by_all());
        // Freeing one allocation can put others in.
        while let used @ 1.. = pocket.used.get() {
            pocket.used.set(used & (used - 1));
            let place = &pocket.places[used.trailing_zeros() as usize];
            if let (Some(count), Some(destroy)) = (place.owner.take(), place.destroy.get()) {
                // SAFETY: `put` was given these references, and this way to destroy what they hold.
                unsafe { give_up(count, place.references.take(), destroy) };
            }
        }
    });
}

/// Runs `job` with the pocket open or closed. It is empty before and after.
pub fn with<T>(is_open: bool, job: impl FnOnce() -> T) -> T {
    struct Restore(bool);
    impl Drop for Restore {
        fn drop(&mut self) {
            set_open(self.0);
        }
    }
    fn set_open(is_open: bool) -> bool {
        empty();
        POCKET.with(|pocket| pocket.is_open.replace(is_open))
    }
    let _restore = Restore(set_open(is_open));
    job()
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use parking_lot::Mutex;

    use super::*;
    use crate::heap::{Ref, Shared};

    /// One test makes every pocket stale, and another needs a fresh one.
    static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());

    #[test]
    fn large_values_that_another_thread_replaces_do_not_pile_up() {
        let _turn = ONE_AT_A_TIME.lock();
        let witness = Arc::new(());
        with(true, || {
            for _ in 0..10 {
                let version = Shared::new(Ref::new(witness.clone()));
                drop(version.clone());
                let replace = move || {
                    budget::spend(FRESH_BYTES);
                    drop(version);
                };
                std::thread::spawn(replace).join().unwrap();
            }
            assert_eq!(Arc::strong_count(&witness) - 1, 1, "only the first version lingers");
        });
    }

    #[test]
    fn a_dropped_reference_serves_the_next_clone() {
        let _turn = ONE_AT_A_TIME.lock();
        let shared = Shared::new(Ref::new(1));
        with(true, || {
            drop(shared.clone());
            assert_eq!(shared.holders(), 2);
            let again = shared.clone();
            assert_eq!(again.holders(), 2);
        });
        assert_eq!(shared.holders(), 1);
    }

    #[test]
    fn the_last_holder_frees_at_once_what_only_its_pocket_shares() {
        let witness = Arc::new(());
        with(true, || {
            let shared = Shared::new(Ref::new(witness.clone()));
            drop([shared.clone(), shared.clone()]);
            drop(shared);
            assert_eq!(Arc::strong_count(&witness), 1);
        });
    }

    #[test]
    fn each_of_more_values_than_fit_is_freed_once() {
        let witness = Arc::new(());
        let make = |_| Shared::new(Ref::new(witness.clone()));
        let values: Vec<_> = (0..PLACES * 2).map(make).collect();
        std::thread::scope(|scope| {
            for values in vec![values; 3] {
                scope.spawn(|| with(true, move || (0..3).for_each(|_| drop(values.clone()))));
            }
        });
        assert_eq!(Arc::strong_count(&witness), 1);
    }
}
