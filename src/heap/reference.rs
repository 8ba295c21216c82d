//! A counted pointer, and its weak form.

use std::marker::PhantomData;
use std::mem::ManuallyDrop;
use std::ops::Deref;
use std::ptr::NonNull;
use std::sync::atomic::Ordering::{Acquire, Relaxed};

use super::count::{release_atomically, retain_atomically};
use super::sync::AtomicU32;
use super::{Count, Share, Shared};

#[repr(C)]
struct Header {
    count: Count,
    /// The `Weak`s, plus one for all the `Ref`s together.
    weak: AtomicU32,
}

#[repr(C)]
struct Inner<T> {
    header: Header,
    value: ManuallyDrop<T>,
}

/// A pointer that keeps the value alive. All of those together own one [`Weak`].
pub struct Ref<T>(ManuallyDrop<Weak<T>>, PhantomData<T>);

/// A pointer that keeps the allocation alive, but not the value in it.
pub struct Weak<T>(NonNull<Inner<T>>);

impl<T> Ref<T> {
    #[inline]
    pub fn new(value: T) -> Self {
        let header = Header { count: Count::one(), weak: AtomicU32::new(1) };
        let inner = Box::new(Inner { header, value: ManuallyDrop::new(value) });
        Self::counted_already(Box::leak(inner).into())
    }

    #[inline(always)]
    fn counted_already(inner: NonNull<Inner<T>>) -> Self {
        Self(ManuallyDrop::new(Weak(inner)), PhantomData)
    }

    #[inline(always)]
    fn inner(&self) -> NonNull<Inner<T>> {
        self.0.0
    }

    #[inline(always)]
    pub(super) fn own_count(&self) -> &Count {
        &self.0.header().count
    }

    /// The identity given when this was shared, or `None` while it is private.
    #[inline(always)]
    pub fn identity(&self) -> Option<u32> {
        self.own_count().identity()
    }

    #[inline]
    pub fn address(&self) -> usize {
        self.inner().addr().get()
    }

    pub fn holders(&self) -> usize {
        self.own_count().holders() as usize
    }

    /// Whether a [`Weak`] points here.
    #[inline]
    pub fn is_watched(&self) -> bool {
        self.0.header().weak.load(Relaxed) > 1
    }

    pub fn downgrade(&self) -> Weak<T> {
        retain_atomically(&self.0.header().weak);
        Weak(self.inner())
    }
}

impl<T> Clone for Ref<T> {
    #[inline(always)]
    fn clone(&self) -> Self {
        self.own_count().retain();
        Self::counted_already(self.inner())
    }
}

impl<T> Drop for Ref<T> {
    #[inline(always)]
    fn drop(&mut self) {
        /// Takes the pointer by value, so that the holder need not be in memory.
        #[inline(never)]
        fn release<T>(weak: ManuallyDrop<Weak<T>>) {
            if weak.header().count.release() {
                destroy(ManuallyDrop::into_inner(weak));
            }
        }
        #[inline(never)]
        fn destroy<T>(weak: Weak<T>) {
            // SAFETY: the last `Ref` has gone, and no `Weak` makes another once the count is 0.
            unsafe { ManuallyDrop::drop(&mut (*weak.0.as_ptr()).value) };
        }
        release(ManuallyDrop::new(Weak(self.inner())));
    }
}

impl<T> Deref for Ref<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        // SAFETY: a `Ref` keeps the value alive.
        unsafe { &(*self.inner().as_ptr()).value }
    }
}

impl<T> Weak<T> {
    #[inline(always)]
    fn header(&self) -> &Header {
        // SAFETY: a `Weak` keeps the allocation alive, and the header outlasts the value.
        unsafe { &(*self.0.as_ptr()).header }
    }

    pub fn upgrade(&self) -> Option<Ref<T>> {
        self.header().count.try_retain().then(|| Ref::counted_already(self.0))
    }

    /// Lets this cross threads if its target has been shared, and gives it back if not.
    pub fn into_shared(self) -> Result<Shared<Self>, Self>
    where
        Ref<T>: Share,
    {
        if self.header().count.identity().is_none() { Err(self) } else { Ok(Shared(self)) }
    }
}

impl<T> Drop for Weak<T> {
    #[inline]
    fn drop(&mut self) {
        let weak = &self.header().weak;
        // A count of one is this pointer alone, and nothing is left to make another from.
        if weak.load(Acquire) == 1 || release_atomically(weak) {
            // SAFETY: the allocation came from a `Box`, and this was the last pointer of any kind.
            drop(unsafe { Box::from_raw(self.0.as_ptr()) });
        }
    }
}
