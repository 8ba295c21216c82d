//! A counted pointer, and its weak form.

use std::marker::PhantomData;
use std::mem::ManuallyDrop;
use std::ops::Deref;
use std::ptr::NonNull;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::{Acquire, Relaxed};

use super::count::release_atomically;
use super::pocket::Destroy;
use super::{Count, Shared};

#[repr(C)]
struct Header {
    count: Count,
    /// The `Weak`s, plus one for all the `Ref`s together.
    weak: AtomicU32,
    /// Kept here so that every `Ref` is dropped by the same code, whatever it points to.
    destroy: Destroy,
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
        let header = Header { count: Count::one(), weak: 1.into(), destroy: Self::destroy };
        let inner = Box::new(Inner { header, value: ManuallyDrop::new(value) });
        Self(NonNull::from(Box::leak(inner)), PhantomData)
    }

    #[inline]
    fn header(&self) -> &Header {
        // SAFETY: a `Ref` keeps the allocation alive.
        unsafe { &(*self.0.as_ptr()).header }
    }

    #[inline(always)]
    pub fn count(&self) -> &Count {
        &self.header().count
    }

    /// The identity given when this was shared, or `None` while it is private.
    #[inline(always)]
    pub fn identity(&self) -> Option<u32> {
        self.count().identity()
    }

    #[inline]
    pub fn address(&self) -> usize {
        self.0.addr().get()
    }

    pub fn holders(&self) -> usize {
        self.count().holders.load(Acquire) as usize
    }

    /// Whether a [`Weak`] points here.
    #[inline]
    pub fn is_watched(&self) -> bool {
        self.header().weak.load(Relaxed) > 1
    }

    pub fn downgrade(&self) -> Weak<T> {
        if self.header().weak.fetch_add(1, Relaxed) > i32::MAX as u32 {
            std::process::abort();
        }
        Weak(self.0)
    }

    /// # Safety
    ///
    /// `count` must be that of an `Inner<T>` whose last `Ref` has gone.
    unsafe fn destroy(count: NonNull<Count>) {
        let inner = count.cast::<Inner<T>>();
        // SAFETY: nothing reads the value again.
        unsafe { ManuallyDrop::drop(&mut (*inner.as_ptr()).value) };
        drop(Weak(inner));
    }
}

impl<T> Clone for Ref<T> {
    #[inline(always)]
    fn clone(&self) -> Self {
        self.count().retain();
        Self(self.0, PhantomData)
    }
}

impl<T> Drop for Ref<T> {
    #[inline(always)]
    fn drop(&mut self) {
        // SAFETY: this holder is going.
        unsafe { release(self.0.cast()) }
    }
}

/// One function for all types, and not in line, which keeps the code that drops a value small.
///
/// # Safety
///
/// The caller must be a holder, and must give up its pointer.
#[inline(never)]
unsafe fn release(header: NonNull<Header>) {
    // SAFETY: the header starts with the count, and knows how its allocation is destroyed.
    unsafe { Count::release(header.cast(), header.as_ref().destroy, true) }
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
        self.header().count.holders.fetch_update(Acquire, Relaxed, more).ok()?;
        Some(Ref(self.0, PhantomData))
    }

    /// Lets this cross threads if its target has been shared, and gives it back if not.
    pub fn into_shared(self) -> Result<Shared<Self>, Self> {
        if self.header().count.identity().is_none() { Err(self) } else { Ok(Shared(self)) }
    }
}

impl<T> Drop for Weak<T> {
    #[inline]
    fn drop(&mut self) {
        let weak = &self.header().weak;
        // A count of one is this pointer alone, and nothing is left to make another from.
        if weak.load(Acquire) == 1 || release_atomically(weak, 1) {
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
}
