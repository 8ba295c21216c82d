//! Mutable contents that are locked only once they are shared.

use std::cell::UnsafeCell;
use std::ops::{Deref, DerefMut};

use super::count::Claim;
use super::sync::{RwLock, RwLockReadGuard, RwLockWriteGuard};
use super::{Edit, Marker, Ref, Share, identity};

pub type Guarded<T> = Ref<Lockable<T>>;

pub struct Lockable<T> {
    lock: RwLock<()>,
    contents: UnsafeCell<T>,
}

/// Access to the contents, for as long as `G` keeps writers out. Keep it short, and open nothing else
/// meanwhile.
pub struct Open<'a, T, G> {
    contents: &'a UnsafeCell<T>,
    guard: G,
}

pub enum Guard<'a, L> {
    Private { _claim: Claim<'a> },
    Shared { _lock: L },
}

pub type Reading<'a, T> = Open<'a, T, Guard<'a, RwLockReadGuard<'a, ()>>>;
pub type Writing<'a, T> = Open<'a, T, Guard<'a, RwLockWriteGuard<'a, ()>>>;

impl<T> Guarded<T> {
    #[inline]
    pub fn guard(contents: T) -> Self {
        Self::new(Lockable { lock: RwLock::new(()), contents: contents.into() })
    }

    #[inline(always)]
    pub fn read(&self) -> Reading<'_, T> {
        self.open_with(RwLock::read)
    }

    #[inline(always)]
    pub fn write(&self) -> Writing<'_, T> {
        self.open_with(RwLock::write)
    }

    /// The contents, unless they are shared or open already. Anything may be stored in these.
    #[inline(always)]
    pub fn open_private(&self) -> Option<Open<'_, T, Claim<'_>>> {
        Some(Open { guard: self.own_count().claim()?, contents: &self.contents })
    }

    #[inline(always)]
    fn open_with<'a, L>(
        &'a self,
        lock: impl FnOnce(&'a RwLock<()>) -> L,
    ) -> Open<'a, T, Guard<'a, L>> {
        let guard = match self.own_count().claim() {
            Some(claim) => Guard::Private { _claim: claim },
            None => {
                assert!(self.identity().is_some(), "a container is opened once at a time");
                Guard::Shared { _lock: lock(&self.lock) }
            }
        };
        Open { contents: &self.contents, guard }
    }

    #[inline]
    pub(super) fn mark_container<'a>(&'a self, marker: &mut Marker<'a>)
    where
        T: Share,
    {
        if self.own_count().mark_shared(identity::next) {
            // SAFETY: it was private and not open, and nothing but the walk runs until that is over.
            marker.pending.push(unsafe { &*self.contents.get() });
        }
    }
}

impl<T, G> Deref for Open<'_, T, G> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        // SAFETY: the guard keeps writers out, and a claimed allocation cannot become shared.
        unsafe { &*self.contents.get() }
    }
}

/// A guard that keeps readers out too.
pub trait Exclusive {}
impl Exclusive for Claim<'_> {}
impl Exclusive for Guard<'_, RwLockWriteGuard<'_, ()>> {}

impl<T, G: Exclusive> Open<'_, T, G> {
    #[inline(always)]
    fn contents_mut(&mut self) -> &mut T {
        // SAFETY: the guard keeps all others out.
        unsafe { &mut *self.contents.get() }
    }
}

impl<T> DerefMut for Open<'_, T, Claim<'_>> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut T {
        self.contents_mut()
    }
}

impl<T> Writing<'_, T> {
    #[inline(always)]
    pub fn edit(&mut self) -> Edit<'_, T> {
        let is_shared = matches!(self.guard, Guard::Shared { .. });
        Edit { place: self.contents_mut(), is_shared }
    }
}
