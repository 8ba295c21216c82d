//! A reference-counted pointer whose count turns atomic when it is shared.

use std::marker::PhantomData;
use std::mem::ManuallyDrop;
use std::ops::Deref;
use std::ptr::NonNull;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU32, fence};

use super::Shared;

const PRIVATE: u32 = 0;
/// Never counted and never freed, so threads that use one literal do not fight over a cache line.
const IMMORTAL: u32 = u32::MAX;

#[repr(C)]
struct Header {
    strong: AtomicU32,
    /// `PRIVATE`, `IMMORTAL`, or the identity that the allocation got when it was shared.
    mark: AtomicU32,
    /// The `Weak`s, plus one for all the `Ref`s together.
    weak: AtomicU32,
}

#[repr(C)]
struct Inner<T> {
    header: Header,
    value: ManuallyDrop<T>,
}

pub struct Ref<T>(NonNull<Inner<T>>, PhantomData<T>);

impl<T> Ref<T> {
    #[inline]
    pub fn new(value: T) -> Self {
        let header = Header { strong: 1.into(), mark: PRIVATE.into(), weak: 1.into() };
        let inner = Box::new(Inner { header, value: ManuallyDrop::new(value) });
        Self(NonNull::from(Box::leak(inner)), PhantomData)
    }

    /// An allocation that is never freed.
    pub fn immortal(value: T) -> Self {
        let this = Self::new(value);
        this.header().mark.store(IMMORTAL, Relaxed);
        this
    }

    #[inline]
    fn header(&self) -> &Header {
        // SAFETY: a `Ref` keeps the allocation alive.
        unsafe { &(*self.0.as_ptr()).header }
    }

    /// The identity given when this was shared, or `None` while it is private.
    #[inline]
    pub fn identity(&self) -> Option<u32> {
        Some(self.header().mark.load(Relaxed)).filter(|&mark| mark != PRIVATE)
    }

    /// Marks this allocation alone, and returns whether it was private until now.
    #[inline]
    pub fn mark_shared(&self, identity: impl FnOnce() -> u32) -> bool {
        let was_private = self.identity().is_none();
        if was_private {
            self.header().mark.store(identity().clamp(PRIVATE + 1, IMMORTAL - 1), Relaxed);
        }
        was_private
    }

    #[inline]
    pub fn address(&self) -> usize {
        self.0.addr().get()
    }

    pub fn count(&self) -> usize {
        self.header().strong.load(Acquire) as usize
    }

    /// Whether a [`Weak`] points here.
    #[inline]
    pub fn is_watched(&self) -> bool {
        self.header().weak.load(Relaxed) > 1
    }

    pub fn downgrade(&self) -> Weak<T> {
        increment(&self.header().weak);
        Weak(self.0)
    }

    /// The contents, if nothing else points to them.
    #[inline]
    pub fn get_mut(&mut self) -> Option<&mut T> {
        let header = self.header();
        let alone = || header.strong.load(Acquire) == 1 && header.weak.load(Acquire) == 1;
        // The second look catches a `Weak` that was upgraded and dropped between the first two loads.
        let unique = header.mark.load(Relaxed) != IMMORTAL && alone() && alone();
        // SAFETY: this is the only pointer, and it is borrowed mutably.
        unique.then(|| unsafe { &mut *(*self.0.as_ptr()).value })
    }

    #[inline(never)]
    fn destroy(&mut self) {
        // SAFETY: the last `Ref` is going, so nothing reads the value again.
        unsafe { ManuallyDrop::drop(&mut (*self.0.as_ptr()).value) };
        drop(Weak(self.0));
    }
}

#[inline]
fn increment(count: &AtomicU32) {
    if count.fetch_add(1, Relaxed) > i32::MAX as u32 {
        std::process::abort();
    }
}

impl<T> Clone for Ref<T> {
    #[inline(always)]
    fn clone(&self) -> Self {
        let Header { strong, mark, .. } = self.header();
        match mark.load(Relaxed) {
            PRIVATE => match strong.load(Relaxed).checked_add(1) {
                Some(count) => strong.store(count, Relaxed),
                None => std::process::abort(),
            },
            IMMORTAL => {}
            _ => increment(strong),
        }
        Self(self.0, PhantomData)
    }
}

impl<T> Drop for Ref<T> {
    #[inline(always)]
    fn drop(&mut self) {
        let Header { strong, mark, .. } = self.header();
        let last = match mark.load(Relaxed) {
            PRIVATE => {
                let left = strong.load(Relaxed) - 1;
                strong.store(left, Relaxed);
                left == 0
            }
            IMMORTAL => false,
            _ => release(strong),
        };
        if last {
            self.destroy();
        }
    }
}

/// Takes one from an atomic count, and returns whether that was the last.
#[inline]
fn release(count: &AtomicU32) -> bool {
    let last = count.fetch_sub(1, Release) == 1;
    if last {
        fence(Acquire);
    }
    last
}

impl<T> Deref for Ref<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        // SAFETY: a `Ref` keeps the value alive.
        unsafe { &(*self.0.as_ptr()).value }
    }
}

/// A pointer that does not keep the value alive.
pub struct Weak<T>(NonNull<Inner<T>>);

impl<T> Weak<T> {
    #[inline]
    fn header(&self) -> &Header {
        // SAFETY: a `Weak` keeps the allocation alive, and the header outlasts the value.
        unsafe { &(*self.0.as_ptr()).header }
    }

    pub fn upgrade(&self) -> Option<Ref<T>> {
        let more = |count: u32| count.checked_add(1).filter(|_| count > 0);
        self.header().strong.fetch_update(Acquire, Relaxed, more).ok()?;
        Some(Ref(self.0, PhantomData))
    }

    /// Lets this cross threads if its target has been shared, and gives it back if not.
    pub fn into_shared(self) -> Result<Shared<Self>, Self> {
        if self.header().mark.load(Relaxed) == PRIVATE { Err(self) } else { Ok(Shared(self)) }
    }
}

impl<T> Drop for Weak<T> {
    #[inline]
    fn drop(&mut self) {
        let weak = &self.header().weak;
        // A count of one is this pointer alone, and nothing is left to make another from.
        if weak.load(Acquire) == 1 || release(weak) {
            // SAFETY: the allocation came from a `Box`, and this was the last pointer of any kind.
            drop(unsafe { Box::from_raw(self.0.as_ptr()) });
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;

    #[test]
    fn the_value_is_dropped_once_whichever_thread_is_last() {
        let witness = Arc::new(());
        let shared = Shared::new(Ref::new(witness.clone()));
        let weak = shared.downgrade();
        std::thread::scope(|scope| {
            for copy in vec![shared; 4] {
                scope.spawn(move || (0..10_000).for_each(|_| drop(copy.clone())));
            }
        });
        assert_eq!(Arc::strong_count(&witness), 1);
        assert!(weak.upgrade().is_none());
    }

    #[test]
    fn only_a_sole_mortal_owner_may_mutate() {
        let mut first = Ref::new(1);
        let second = first.clone();
        assert!(first.get_mut().is_none());
        drop(second);
        assert!(first.get_mut().is_some());
        assert!(Ref::immortal(1).get_mut().is_none());
    }
}
