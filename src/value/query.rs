//! Queries: named columns of equal length. Rows here are numbered from 0.

use super::{Array, Struct, Value};
use crate::heap::Ref;
use crate::text::Text;

/// The current row is not in here: each task keeps its own, for the queries that it loops over.
#[derive(Clone)]
pub struct Query(pub(super) Ref<Parts>);

pub(super) struct Parts {
    /// An array for each column.
    columns: Struct,
    /// The type name of each column that has one.
    types: Struct,
}

impl Query {
    /// The columns must be of one length.
    pub fn new(columns: impl IntoIterator<Item = (Text, Array)>) -> Self {
        let columns = columns.into_iter().map(|(name, cells)| (name, cells.into())).collect();
        Self(Ref::new(Parts { columns, types: Struct::new() }))
    }

    pub(super) fn parts(&self) -> impl Iterator<Item = &Struct> {
        [&self.0.columns, &self.0.types].into_iter()
    }

    pub fn is(&self, other: &Self) -> bool {
        self.0.address() == other.0.address()
    }

    pub fn column(&self, name: &Text) -> Option<Array> {
        cells(self.0.columns.get(name)?)
    }

    pub fn columns(&self) -> Vec<(Text, Array)> {
        let entries = self.0.columns.entries().into_iter();
        entries.filter_map(|(name, column)| Some((name, cells(column)?))).collect()
    }

    pub fn column_names(&self) -> Vec<Text> {
        self.0.columns.keys()
    }

    pub fn row_count(&self) -> usize {
        let first = self.0.columns.inspect(1).pop();
        first.and_then(|(_, column)| cells(column)).map_or(0, |column| column.len())
    }

    /// A cell as CFML reads it: null, or a row that is not there, is an empty string.
    pub fn cell(column: &Array, row: usize) -> Value {
        column.get(row).and_then(Value::defined).unwrap_or_else(|| Text::default().into())
    }

    /// A copy of one row.
    pub fn row(&self, row: usize) -> Struct {
        self.columns().into_iter().map(|(name, column)| (name, Self::cell(&column, row))).collect()
    }
}

fn cells(column: Value) -> Option<Array> {
    match column {
        Value::Array(cells) => Some(cells),
        _ => None,
    }
}
