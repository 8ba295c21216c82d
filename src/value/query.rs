//! Queries: named columns of equal length. Rows here are numbered from 0.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use super::{Array, Result, Struct, Value};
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
    /// The rows that were added while there was no column to hold them.
    bare_rows: AtomicUsize,
}

impl Query {
    /// The columns must be of one length.
    pub fn new(columns: impl IntoIterator<Item = (Text, Array)>) -> Self {
        let columns = columns.into_iter().map(|(name, cells)| (name, cells.into())).collect();
        Self(Ref::new(Parts { columns, types: Struct::new(), bare_rows: 0.into() }))
    }

    pub(super) fn parts(&self) -> impl Iterator<Item = &Struct> {
        [&self.0.columns, &self.0.types].into_iter()
    }

    pub fn is(&self, other: &Self) -> bool {
        self.0.address() == other.0.address()
    }

    /// The columns by name. Whoever adds one must give it a cell for each row.
    pub fn by_name(&self) -> &Struct {
        &self.0.columns
    }

    /// The SQL type names, such as `VARCHAR`, of the columns that have one.
    pub fn types(&self) -> &Struct {
        &self.0.types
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
        let first = self.0.columns.0.open().table.iter().next().map(|(_, column)| column.clone());
        first.and_then(cells).map_or_else(|| self.0.bare_rows.load(Relaxed), |column| column.len())
    }

    /// A cell as CFML reads it: null, or a row that is not there, is an empty string.
    pub fn cell(column: &Array, row: usize) -> Value {
        column.get(row).and_then(Value::defined).unwrap_or_else(|| Text::default().into())
    }

    /// A copy of one row.
    pub fn row(&self, row: usize) -> Struct {
        self.columns().into_iter().map(|(name, column)| (name, Self::cell(&column, row))).collect()
    }

    /// A new query with the same columns, and these rows.
    pub fn select(&self, rows: impl IntoIterator<Item = usize> + Clone) -> Self {
        let select = |(name, column): (Text, Array)| {
            let cells = rows.clone().into_iter().map(|row| column.get(row).unwrap_or_default());
            (name, Array::from_iter(cells).into())
        };
        let columns = self.columns().into_iter().map(select).collect();
        let types = self.0.types.entries().into_iter().collect();
        Self(Ref::new(Parts { columns, types, bare_rows: 0.into() }))
    }

    /// Adds a row, given the cell for each column's index and name, and returns the new row count.
    ///
    /// Appending to the first column claims the row, so rows that threads add at once do not mix.
    pub fn push_row(&self, mut cell: impl FnMut(usize, &Text) -> Option<Value>) -> Result<usize> {
        let columns = self.columns();
        let mut count =
            if columns.is_empty() { self.0.bare_rows.fetch_add(1, Relaxed) + 1 } else { 0 };
        for (index, (name, column)) in columns.iter().enumerate() {
            let cell = cell(index, name).unwrap_or_default();
            match index {
                0 => count = column.push(cell)?,
                _ => column.set(count - 1, cell)?,
            }
        }
        Ok(count)
    }
}

fn cells(column: Value) -> Option<Array> {
    match column {
        Value::Array(cells) => Some(cells),
        _ => None,
    }
}
