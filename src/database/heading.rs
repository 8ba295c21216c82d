//! The columns of an SQLite statement's result, kept from one run to the next.
//!
//! Asking SQLite for them costs half as much as finding a row. They change only when it compiles
//! the statement anew, as it does after a change of schema.

use std::sync::atomic::{AtomicU64, Ordering};

use rusqlite::{Statement, StatementStatus};

use crate::text::Text;

/// A version number for all that a connection has compiled. It changes whenever the connection
/// compiles a statement, and no two connections share one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Epoch(u64);

impl Epoch {
    pub fn begin() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }

    /// Call it before a statement's first step.
    pub fn end_if_new(&mut self, prepared: &Statement) {
        if prepared.get_status(StatementStatus::Run) == 0 {
            *self = Self::begin();
        }
    }

    /// Call it after that step, in which SQLite notices that the schema has changed.
    pub fn end_if_recompiled(&mut self, prepared: &Statement) {
        if prepared.reset_status(StatementStatus::RePrepare) != 0 {
            *self = Self::begin();
        }
    }
}

#[derive(Default)]
pub struct Heading {
    epoch: Option<Epoch>,
    /// The SQL that it was read for, which varies with the lengths of list parameters.
    text: String,
    pub names: Vec<Text>,
    /// The columns that hold dates.
    pub dates: Vec<usize>,
}

impl Heading {
    pub fn refresh(&mut self, prepared: &Statement, text: &str, epoch: Epoch) {
        if self.epoch == Some(epoch) && self.text == text {
            return;
        }
        *self = Self { epoch: Some(epoch), text: text.into(), ..Self::default() };
        for (index, column) in prepared.columns().enumerate() {
            self.names.push(column.name().into());
            self.dates.extend(column.decl_type().is_some_and(holds_dates).then_some(index));
        }
    }
}

/// SQLite has no type for dates, but remembers what a column was declared as.
fn holds_dates(declared: &str) -> bool {
    let starts =
        |word: &str| declared.get(..word.len()).is_some_and(|it| it.eq_ignore_ascii_case(word));
    starts("date") || starts("timestamp")
}
