//! Queries: named columns of equal length. Rows here are numbered from 0.

use std::fmt::Display;

use super::sight::Sight;
use super::{Array, Error, Result, Struct, Value};
use crate::concurrency::AccessKind::Commute;
use crate::heap::{Ref, counted, shareable};
use crate::text::{Hint, Text};

/// A column from a database.
pub type Cells = Vec<Value>;

/// The current row is not in here: each task keeps its own, for the queries that it loops over.
#[derive(Clone)]
pub struct Query(pub(super) Ref<Tables>);

pub(super) struct Tables {
    /// An array for each column.
    columns: Struct,
    /// The type name of each column that has one.
    types: Struct,
    /// A hole for each row that was added while there was no column to hold it.
    bare_rows: Array,
}

counted!(Query);
shareable!(struct Tables { columns, types, bare_rows });

impl Tables {
    fn new(columns: Struct, types: Struct) -> Self {
        Self { columns, types, bare_rows: Array::new() }
    }

    /// The array whose length is the number of rows. No column is shorter while rows are added.
    #[inline]
    fn measure(&self) -> Array {
        self.columns.first().and_then(cells).unwrap_or_else(|| self.bare_rows.clone())
    }
}

impl Query {
    /// The columns must be of one length.
    pub fn new(columns: impl IntoIterator<Item = (Text, Array)>) -> Self {
        let columns = columns.into_iter().map(|(name, cells)| (name, cells.into())).collect();
        Self::of(Tables::new(columns, Struct::new()))
    }

    fn of(tables: Tables) -> Self {
        Self(Ref::new(tables))
    }

    /// A database's result. Of two columns with one name, the first is kept, as on Lucee.
    pub fn fetched(fetched: Vec<(Text, Cells)>) -> Self {
        let mut columns = Vec::<(Text, Value)>::with_capacity(fetched.len());
        for (name, cells) in fetched {
            if !columns.iter().any(|(earlier, _)| earlier.same_key(&name)) {
                columns.push((name, Array::from(cells).into()));
            }
        }
        Self::of(Tables::new(columns.into(), Struct::new()))
    }

    #[inline(always)]
    fn tables(&self) -> &Tables {
        &self.0
    }

    /// A cell as CFML reads it, if there is such a column.
    #[inline(always)]
    pub fn read(&self, name: &Text, hint: Option<&Hint>, row: usize) -> Option<Value> {
        let columns = &self.tables().columns;
        let cell = |column: &Value| match column {
            Value::Array(cells) => cells.peek(row),
            _ => None,
        };
        if let found @ Some(_) = hint.and_then(|hint| columns.peek(name, hint, cell)) {
            return found;
        }
        columns.lookup(name, hint)?.consume(
            #[inline(always)]
            |column| match column {
                Value::Array(cells) => Some(Self::cell(cells, row)),
                _ => None,
            },
        )
    }

    pub(super) fn parts(&self) -> [Value; 3] {
        let Tables { columns, types, bare_rows } = self.tables();
        [columns.clone().into(), types.clone().into(), bare_rows.clone().into()]
    }

    /// Whether another task may reach it.
    pub fn is_shared(&self) -> bool {
        self.0.identity().is_some()
    }

    pub fn is(&self, other: &Self) -> bool {
        self.0.address() == other.0.address()
    }

    /// The columns by name. Whoever adds one must give it a cell for each row.
    pub fn by_name(&self) -> &Struct {
        &self.tables().columns
    }

    /// The SQL type names, such as `VARCHAR`, of the columns that a page has made. One that was
    /// made without a type has an empty name, and a database's columns have none.
    pub fn types(&self) -> &Struct {
        &self.tables().types
    }

    pub fn column(&self, name: &Text) -> Option<Array> {
        cells(self.tables().columns.get(name)?)
    }

    /// The same, for a site that keeps a hint.
    #[inline(always)]
    pub fn hinted_column(&self, name: &Text, hint: &Hint) -> Option<Array> {
        cells(self.tables().columns.lookup(name, Some(hint))?)
    }

    pub fn columns(&self) -> Vec<(Text, Array)> {
        let entries = self.tables().columns.entries().into_iter();
        entries.filter_map(|(name, column)| Some((name, cells(column)?))).collect()
    }

    pub fn column_names(&self) -> Vec<Text> {
        self.tables().columns.keys()
    }

    pub fn row_count(&self) -> usize {
        self.tables().measure().len()
    }

    /// Whether there is such a row. Unlike the count, that does not depend on rows added later.
    pub fn has_row(&self, row: usize) -> bool {
        self.tables().measure().get(row).is_some()
    }

    /// [`Self::row_count`], for a loop that asks at every turn.
    #[inline]
    pub fn row_counter(&self) -> impl Fn() -> usize {
        let measure = self.tables().measure();
        move || measure.len()
    }

    /// A cell as CFML reads it: null, or a row that is not there, is an empty string.
    #[inline(always)]
    pub fn cell(column: &Array, row: usize) -> Value {
        or_blank(column.get(row))
    }

    #[cold]
    pub fn invalid_row(number: impl Display) -> Error {
        Error::new("database", format!("invalid row number [{number}]"))
    }

    /// A copy of one row.
    pub fn row(&self, row: usize) -> Struct {
        self.tables().columns.map_values(
            #[inline(always)]
            |column| match &*column {
                Value::Array(cells) => Self::cell(cells, row),
                _ => Value::Null,
            },
        )
    }

    /// A new query with the same columns, and these rows.
    pub fn select(&self, rows: impl IntoIterator<Item = usize> + Clone) -> Self {
        let select = |(name, column): (Text, Array)| {
            let cells = rows.clone().into_iter().map(|row| column.get(row).unwrap_or_default());
            (name, Array::from_iter(cells).into())
        };
        let columns = self.columns().into_iter().map(select).collect();
        let types = self.tables().types.entries().into_iter().collect();
        Self::of(Tables::new(columns, types))
    }

    /// Adds empty rows, and returns the new row count, which no other task is given too.
    pub fn add_rows(&self, rows: usize) -> Result<usize> {
        let measure = self.tables().measure();
        for (_, column) in self.columns() {
            if column.0.address() != measure.0.address() {
                column.push_holes(rows)?;
            }
        }
        let count = measure.push_holes(rows)?;
        measure.also_elements(count - rows..count, Commute, || Sight::NewElement);
        Ok(count)
    }

    /// Stores in a cell, if its row is there.
    pub fn set_cell(&self, column: &Array, row: usize, cell: Value) -> Result<()> {
        let is_set =
            (!self.is_shared() || self.has_row(row)) && column.overwrite(row, cell)?.is_none();
        if is_set { Ok(()) } else { Err(Self::invalid_row(row.wrapping_add(1))) }
    }

    /// Adds a row to a query that is not shared, given the cell for each column's index and name.
    pub fn push_row(&self, mut cell: impl FnMut(usize, &Text) -> Option<Value>) -> Result<()> {
        let columns = self.tables().columns.entries();
        if columns.is_empty() {
            self.add_rows(1)?;
        }
        for (index, (name, column)) in columns.iter().enumerate() {
            let Value::Array(column) = column else { continue };
            column.push(cell(index, name).unwrap_or_default())?;
        }
        Ok(())
    }
}

#[inline(always)]
fn or_blank(cell: Option<Value>) -> Value {
    #[cold]
    fn blank() -> Value {
        Text::default().into()
    }
    cell.and_then(Value::defined).unwrap_or_else(blank)
}

#[inline(always)]
fn cells(column: Value) -> Option<Array> {
    match column {
        Value::Array(cells) => Some(cells),
        _ => None,
    }
}
