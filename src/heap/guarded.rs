//! Mutable contents that are locked only once they are shared.

use std::cell::{RefCell, RefMut};
use std::ops::{Deref, DerefMut};

use parking_lot::{Mutex, MutexGuard};

use super::Ref;

pub type Guarded<T> = Ref<Lockable<T>>;

pub struct Lockable<T> {
    lock: Mutex<()>,
    contents: RefCell<T>,
}

/// Access to the contents. Keep it short, and open nothing else meanwhile.
pub struct Open<'a, T> {
    // Declared first, so that the borrow ends before the lock is released.
    contents: RefMut<'a, T>,
    _lock: Option<MutexGuard<'a, ()>>,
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
        Self::new(Lockable { lock: Mutex::new(()), contents: RefCell::new(contents) })
    }

    #[inline]
    pub fn open(&self) -> Open<'_, T> {
        let lock = self.identity().map(|_| lock_briefly(&self.lock));
        Open { contents: self.contents.borrow_mut(), _lock: lock }
    }

    /// The contents, unless they are shared.
    #[inline(always)]
    pub fn open_private(&self) -> Option<RefMut<'_, T>> {
        self.identity().is_none().then(|| self.contents.try_borrow_mut().ok())?
    }

    /// As `open_private`, but only to read, which may nest.
    #[inline(always)]
    pub fn read_private(&self) -> Option<std::cell::Ref<'_, T>> {
        self.identity().is_none().then(|| self.contents.try_borrow().ok())?
    }
}

impl<T> Deref for Open<'_, T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        &self.contents
    }
}

impl<T> DerefMut for Open<'_, T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut T {
        &mut self.contents
    }
}
