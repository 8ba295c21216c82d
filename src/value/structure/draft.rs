//! Making a struct key by key, where it will lie.

use super::{Entries, Role, Struct};
use crate::heap::Guarded;
use crate::text::Text;
use crate::value::Value;
use crate::value::table::Table;

/// A struct that nothing else holds yet. So it is private and in no cycle, and takes keys unchecked.
pub struct Draft(Struct);

impl Draft {
    #[inline(always)]
    pub fn new(role: Role, room: usize) -> Self {
        Self(Struct(Guarded::guard(Entries { table: Table::with_room(room), role })))
    }

    /// A later value replaces an earlier one of the same key.
    #[inline(always)]
    pub fn add(&mut self, key: Text, value: Value) {
        self.fill(
            #[inline(always)]
            |table| table.insert(key, value),
        );
    }

    #[inline(always)]
    pub(super) fn fill(&mut self, fill: impl FnOnce(&mut Table)) {
        fill(&mut self.0.0.open_private().expect("nothing else holds a draft").table);
    }

    #[inline(always)]
    pub fn finish(self) -> Struct {
        self.0
    }
}
