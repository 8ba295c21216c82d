//! Mutable contents that are locked only once they are shared.

use std::cell::UnsafeCell;
use std::ops::{Deref, DerefMut};

use parking_lot::{Mutex, MutexGuard};

use super::Ref;
use super::count::Claim;

pub type Guarded<T> = Ref<Lockable<T>>;

pub struct Lockable<T> {
    lock: Mutex<()>,
    contents: UnsafeCell<T>,
}

/// Access to the contents, for as long as `G` keeps everyone else out. Keep it short, and open
/// nothing else meanwhile.
pub struct Open<'a, T, G = Exclusion<'a>> {
    contents: &'a UnsafeCell<T>,
    _exclusion: G,
}

pub enum Exclusion<'a> {
    Private { _claim: Claim<'a> },
    Shared { _lock: MutexGuard<'a, ()> },
}

/// Takes a mutex that is only ever held for nanoseconds.
#[inline]
pub fn lock_briefly<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    /// The holder gets on faster alone, so it is left in peace for longer each time. The mutex by itself
    /// would soon go to the kernel, which is worth it only if the holder has lost its core.
    #[cold]
    fn back_off<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
        let after_a_pause = |round: u32| {
            (0..1 << round).for_each(|_| std::hint::spin_loop());
            mutex.try_lock()
        };
        (5..10).find_map(after_a_pause).unwrap_or_else(|| mutex.lock())
    }
    mutex.try_lock().unwrap_or_else(|| back_off(mutex))
}

impl<T> Guarded<T> {
    #[inline]
    pub fn guard(contents: T) -> Self {
        Self::new(Lockable { lock: Mutex::new(()), contents: UnsafeCell::new(contents) })
    }

    #[inline(always)]
    pub fn open(&self) -> Open<'_, T> {
        let exclusion = match self.count().claim() {
            Some(claim) => Exclusion::Private { _claim: claim },
            None => {
                assert!(self.identity().is_some(), "a container is opened once at a time");
                Exclusion::Shared { _lock: lock_briefly(&self.lock) }
            }
        };
        Open { contents: &self.contents, _exclusion: exclusion }
    }

    /// The contents, unless they are shared or open already.
    #[inline(always)]
    pub fn open_private(&self) -> Option<Open<'_, T, Claim<'_>>> {
        Some(Open { _exclusion: self.count().claim()?, contents: &self.contents })
    }
}

impl<T, G> Deref for Open<'_, T, G> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        // SAFETY: there is one `Open` at a time. A claimed allocation cannot become shared.
        unsafe { &*self.contents.get() }
    }
}

impl<T, G> DerefMut for Open<'_, T, G> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut T {
        // SAFETY: as above.
        unsafe { &mut *self.contents.get() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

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
