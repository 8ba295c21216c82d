//! Quick ways into a private struct. Each gives up on a shared one, so none is a step of a schedule.

use super::Struct;
use crate::text::{Hint, Text};
use crate::value::Value;

impl Struct {
    /// Looks at the key's value in place, if this struct is private and `hint` is right.
    #[inline(always)]
    pub fn peek<R>(
        &self,
        key: &Text,
        hint: &Hint,
        look: impl FnOnce(&Value) -> Option<R>,
    ) -> Option<R> {
        // With nothing atomic inside the claim, the compiler leaves out its bookkeeping.
        let index = hint.get();
        look(self.0.open_private()?.table.guess(key, index)?)
    }

    /// The value of a key that has no site to keep a hint, if this struct is private.
    #[inline(never)]
    pub fn peek_computed(&self, key: &Text) -> Option<Value> {
        self.0.open_private()?.table.get(key, None).filter(|value| !value.is_null()).cloned()
    }

    /// Whether the key has a value, if this struct is private.
    #[inline(always)]
    pub fn peek_contains(&self, key: &Text) -> Option<bool> {
        Some(self.0.open_private()?.get(key, None).is_some_and(|value| !value.is_null()))
    }

    /// Whether this is private, and can tell at once that the key is not there.
    #[inline(always)]
    pub fn plainly_lacks(&self, key: &Text) -> bool {
        self.0.open_private().is_some_and(|entries| entries.plainly_lacks(key))
    }

    /// The number of keys, if this is a small private struct, whose entries `peek_entry` then gives.
    #[inline(always)]
    pub fn peek_len(&self) -> Option<usize> {
        let entries = self.0.open_private()?;
        entries.table.scanned().filter(|_| entries.is_data()).map(<[_]>::len)
    }

    #[inline(always)]
    pub fn peek_entry(&self, index: usize) -> Option<(Text, Value)> {
        self.0
            .open_private()?
            .table
            .scanned()?
            .get(index)
            .map(|(key, value)| (key.clone(), value.clone()))
    }

    /// As `peek`, to change a value. The cycle collector is not told, so `change` must store only a
    /// simple one.
    #[inline(always)]
    pub fn poke<R>(
        &self,
        key: &Text,
        hint: &Hint,
        change: impl FnOnce(&mut Value) -> Option<R>,
    ) -> Option<R> {
        let index = hint.get();
        change(self.0.open_private()?.table.guess_mut(key, index)?)
    }

    #[inline(always)]
    pub fn poke_computed<R>(
        &self,
        key: &Text,
        change: impl FnOnce(&mut Value) -> Option<R>,
    ) -> Option<R> {
        change(self.0.open_private()?.table.get_mut(key, None)?)
    }
}
