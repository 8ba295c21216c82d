//! The tables that a statement touches, as SQLite tells while it compiles one.

use std::collections::BTreeSet;

use rusqlite::hooks::{AuthAction, Authorization};

use crate::concurrency::AccessKind;
use crate::text::Text;

#[derive(Default)]
pub struct Footprint {
    pub read: BTreeSet<String>,
    pub inserted: BTreeSet<String>,
    /// Updated or deleted from, or created, altered or dropped.
    pub changed: BTreeSet<String>,
    pub deleted: BTreeSet<String>,
    /// Each table and column that it sets.
    pub assigned: Vec<(String, String)>,
    pub changes_schema: bool,
}

impl Footprint {
    pub fn note(&mut self, action: AuthAction) -> Authorization {
        let (tables, table) = match action {
            // `ATTACH` and `VACUUM INTO` would write a file.
            AuthAction::Attach { filename } if !filename.is_empty() => return Authorization::Deny,
            AuthAction::Unknown { code: rusqlite::ffi::SQLITE_ATTACH, .. } => {
                return Authorization::Deny;
            }
            AuthAction::Read { table_name, .. } => (&mut self.read, table_name),
            AuthAction::Insert { table_name } => (&mut self.inserted, table_name),
            AuthAction::Update { table_name, column_name } => {
                self.assigned.push((table_name.into(), column_name.into()));
                (&mut self.changed, table_name)
            }
            AuthAction::Delete { table_name } => {
                self.deleted.insert(table_name.into());
                (&mut self.changed, table_name)
            }
            AuthAction::CreateTable { table_name }
            | AuthAction::DropTable { table_name }
            | AuthAction::AlterTable { table_name, .. } => (&mut self.changed, table_name),
            _ => return Authorization::Allow,
        };
        if !table.starts_with("sqlite_") {
            tables.insert(table.into());
        } else if !matches!(action, AuthAction::Read { .. }) {
            self.changes_schema = true;
        }
        Authorization::Allow
    }

    pub fn written(&self) -> impl Iterator<Item = &String> {
        self.changed.union(&self.inserted)
    }

    /// Reads come first. An update reads and writes in one step, so it counts as a write alone.
    pub fn accesses(&self) -> Vec<(Text, AccessKind)> {
        let reads = self.read.difference(&self.changed).map(|table| (table, AccessKind::Read));
        let inserts =
            self.inserted.difference(&self.changed).map(|table| (table, AccessKind::Commute));
        let changes = self.changed.iter().map(|table| (table, AccessKind::Write));
        reads
            .chain(inserts)
            .chain(changes)
            .map(|(table, kind)| (table.as_str().into(), kind))
            .collect()
    }
}
