//! The store barrier: the only way to change the contents of a container that may be shared.

use std::collections::VecDeque;
use std::hash::{BuildHasher, Hash};
use std::ops::{Deref, DerefMut, Range};

use indexmap::IndexMap;

use super::Share;

/// Stands in for a `&mut T` into a container, and shares whatever is stored if the container is shared.
///
/// [`Edit::rewrite`] can make any change, but walks all of the `T` afterwards. So narrow the edit first,
/// with [`field!`] or to one element, or use a collection's own methods below.
pub struct Edit<'a, T> {
    pub(super) place: &'a mut T,
    pub(super) is_shared: bool,
}

/// Narrows an [`Edit`] of a struct to one field, as in `field!(edit, Entries.table)`.
macro_rules! field {
    ($edit:expr, $name:ident.$field:ident) => {{
        let edit = $edit;
        // SAFETY: a pattern runs no code.
        #[allow(unsafe_code)]
        unsafe {
            $crate::heap::Edit::narrow(edit, |$name { $field: part, .. }| part)
        }
    }};
}
pub(crate) use field;

impl<'a, T> Edit<'a, T> {
    #[inline(always)]
    pub fn reborrow(&mut self) -> Edit<'_, T> {
        Edit { place: self.place, is_shared: self.is_shared }
    }

    /// For [`field!`].
    ///
    /// # Safety
    ///
    /// `part` must store nothing.
    #[inline(always)]
    pub unsafe fn narrow<U>(self, part: impl FnOnce(&'a mut T) -> &'a mut U) -> Edit<'a, U> {
        Edit { place: part(self.place), is_shared: self.is_shared }
    }

    #[inline(always)]
    fn try_narrow<U>(
        self,
        part: impl FnOnce(&'a mut T) -> Option<&'a mut U>,
    ) -> Option<Edit<'a, U>> {
        Some(Edit { place: part(self.place)?, is_shared: self.is_shared })
    }

    /// Makes any change, and then shares all that is here, even if `change` has panicked.
    #[inline(always)]
    pub fn rewrite<R>(&mut self, change: impl FnOnce(&mut T) -> R) -> R
    where
        T: Share,
    {
        struct ShareOnDrop<'a, T: Share>(Edit<'a, T>);
        impl<T: Share> Drop for ShareOnDrop<'_, T> {
            #[inline(always)]
            fn drop(&mut self) {
                if self.0.is_shared {
                    share(self.0.place);
                }
            }
        }
        let edit = ShareOnDrop(self.reborrow());
        change(edit.0.place)
    }

    #[inline(always)]
    fn shared_if_needed<U: Share>(&self, item: U) -> U {
        if self.is_shared {
            share(&item);
        }
        item
    }
}

/// Not in line, which keeps the code that stores small.
#[inline(never)]
fn share(item: &impl Share) {
    item.share();
}

/// Whoever has a `&mut T` may store anything already.
impl<'a, T> From<&'a mut T> for Edit<'a, T> {
    #[inline(always)]
    fn from(place: &'a mut T) -> Self {
        Self { place, is_shared: false }
    }
}

impl<T> Deref for Edit<'_, T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        self.place
    }
}

/// What is `Send` has no room for a private allocation.
impl<T: Send> DerefMut for Edit<'_, T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut T {
        self.place
    }
}

impl<'a, T> Edit<'a, Option<Box<T>>> {
    #[inline(always)]
    pub fn boxed(self) -> Option<Edit<'a, T>> {
        self.try_narrow(Option::as_deref_mut)
    }
}

impl<'a, T: Share> Edit<'a, VecDeque<T>> {
    #[inline(always)]
    pub fn element(self, index: usize) -> Option<Edit<'a, T>> {
        self.try_narrow(|items| items.get_mut(index))
    }

    #[inline(always)]
    pub fn push(&mut self, item: T) {
        let item = self.shared_if_needed(item);
        self.place.push_back(item);
    }

    pub fn insert(&mut self, index: usize, item: T) {
        let item = self.shared_if_needed(item);
        self.place.insert(index, item);
    }

    #[inline]
    pub fn remove(&mut self, index: usize) -> Option<T> {
        self.place.remove(index)
    }

    /// Puts `items` in the place of those in `range`, and returns those.
    pub fn splice(&mut self, range: Range<usize>, items: Vec<T>) -> Vec<T> {
        let items = self.shared_if_needed(items);
        // Turning the deque moves only the shorter side of the cut.
        self.place.rotate_left(range.start);
        let removed = self.place.drain(..range.len()).collect();
        items.into_iter().rev().for_each(|item| self.place.push_front(item));
        self.place.rotate_right(range.start);
        removed
    }
}

impl<'a, K: Share, V: Share> Edit<'a, Vec<(K, V)>> {
    #[inline(always)]
    pub fn value_at(self, index: usize) -> Option<Edit<'a, V>> {
        self.try_narrow(|pairs| Some(&mut pairs.get_mut(index)?.1))
    }

    #[inline(always)]
    pub fn push(&mut self, key: K, value: V) {
        let pair = self.shared_if_needed((key, value));
        self.place.push(pair);
    }

    pub fn remove(&mut self, index: usize) -> (K, V) {
        self.place.remove(index)
    }
}

impl<'a, K: Share + Hash + Eq, V: Share, S: BuildHasher> Edit<'a, IndexMap<K, V, S>> {
    #[inline(always)]
    pub fn value_at(self, index: usize) -> Option<Edit<'a, V>> {
        self.try_narrow(|map| Some(map.get_index_mut(index)?.1))
    }

    #[inline]
    pub fn insert(&mut self, key: K, value: V) {
        let (key, value) = self.shared_if_needed((key, value));
        self.place.insert(key, value);
    }

    /// Gives an entry another key, and returns the old one, unless the new one is taken.
    pub fn replace_key(&mut self, index: usize, key: K) -> Option<K> {
        let key = self.shared_if_needed(key);
        self.place.replace_index(index, key).ok()
    }
}
