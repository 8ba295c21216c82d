//! Walks that Lucee makes with Java's iterator. That of an ordered struct fails once a key has come
//! or gone, whichever task did it.

use super::{Entries, Role, Struct};
use crate::concurrency::Part;
use crate::text::Text;
use crate::value::container::read;
use crate::value::sight::Sight;
use crate::value::{Error, Result, Value};

/// Differs once a key has been added or removed.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Stamp {
    len: usize,
    removals: u32,
}

impl Entries {
    /// Only an ordered struct has one. That of `arguments` misses a key that takes another's place.
    pub(super) fn stamp(&self) -> Option<Stamp> {
        let removals = match self.role {
            Role::Ordered { removals, .. } => removals,
            Role::Arguments => 0,
            _ => return None,
        };
        Some(Stamp { len: self.table.len(), removals })
    }
}

impl Struct {
    /// The keys as they are now, for a walk that runs CFML between them.
    #[inline]
    pub fn walk(&self) -> impl Iterator<Item = Result<Text>> {
        let (keys, stamp) = self.stamped_keys();
        keys.into_iter().map(move |key| self.check_unchanged(stamp).map(|()| key))
    }

    /// [`Self::keys`], as Java's iterator gives them.
    pub fn steady_keys(&self) -> Result<Vec<Text>> {
        self.steadily(|keys| keys)
    }

    /// [`Self::entries`], as Java's iterator gives them.
    pub fn steady_entries(&self) -> Result<Vec<(Text, Value)>> {
        if self.identity().is_none() {
            return Ok(self.entries());
        }
        self.steadily(|keys| self.with_values(keys))
    }

    fn steadily<T>(&self, look: impl FnOnce(Vec<Text>) -> T) -> Result<T> {
        let (keys, stamp) = self.stamped_keys();
        let seen = look(keys);
        // The iterator of an empty map is at its end already.
        self.check_unchanged(stamp.filter(|stamp| stamp.len > 0)).map(|()| seen)
    }

    #[inline]
    fn check_unchanged(&self, before: Option<Stamp>) -> Result<()> {
        let now = || read(&self.0, Part::Shape, Entries::stamp, |e, _| Sight::Keys(e.table.len()));
        if before.is_none() || before == now() {
            Ok(())
        } else {
            Err(Error::concurrent_modification())
        }
    }
}
