//! What a statement gives back.

use crate::heap::Shared;
use crate::heap::budget;
use crate::text::Text;
use crate::value::{Cells, Date, Error, Result, Value};

#[derive(Clone, Default)]
pub struct Reply {
    /// Each column's name and cells. A statement that is no query has none.
    pub columns: Vec<(Text, Cells)>,
    /// How many rows it inserted, deleted or matched for an update.
    pub affected: u64,
    /// The key that an insert made, and then whatever else the database tells of the new row.
    pub generated: Vec<(Text, Value)>,
    pub cached: bool,
}

/// A reply that may cross threads.
#[derive(Clone)]
pub(super) struct SharedReply {
    columns: Shared<Vec<(Text, Vec<Value>)>>,
    affected: u64,
    generated: Shared<Vec<(Text, Value)>>,
}

impl Reply {
    /// How many rows it returned, or else changed.
    pub fn record_count(&self) -> usize {
        self.columns.first().map_or(self.affected as usize, |(_, cells)| cells.len())
    }

    /// Adds a row, given a way to read each of its cells.
    #[inline]
    pub(super) fn push_row(&mut self, mut cell: impl FnMut(usize) -> Result<Value>) -> Result<()> {
        Error::check_elements(self.record_count() + 1)?;
        budget::check()?;
        for (index, (_, cells)) in self.columns.iter_mut().enumerate() {
            cells.push(cell(index)?);
        }
        Ok(())
    }

    /// Roughly how much memory it takes.
    pub(super) fn bytes(&self) -> usize {
        let contents = |cell: &Value| match cell {
            Value::Text(text) => text.len(),
            Value::Binary(bytes) => bytes.len(),
            _ => 0,
        };
        let cells = self.columns.iter().flat_map(|(_, cells)| cells);
        cells.map(|cell| size_of::<Value>() + contents(cell)).sum()
    }

    pub(super) fn share(self) -> SharedReply {
        let Self { columns, affected, generated, .. } = self;
        SharedReply { columns: Shared::new(columns), affected, generated: Shared::new(generated) }
    }
}

impl From<SharedReply> for Reply {
    fn from(SharedReply { columns, affected, generated }: SharedReply) -> Self {
        let (columns, generated) = (columns.into_inner(), generated.into_inner());
        Self { columns, affected, generated, cached: false }
    }
}

/// A number, or its digits where a float would lose some, as on Lucee.
pub(super) fn integer(integer: impl Into<i128>) -> Value {
    match integer.into() {
        small if small.abs() <= 1 << f64::MANTISSA_DIGITS => Value::from(small as f64),
        large => large.to_string().into(),
    }
}

/// A date, or the text itself if it spells none.
pub(super) fn date(text: &str) -> Value {
    Date::parse(text).map_or_else(|| text.into(), Value::Date)
}

#[inline]
pub(super) fn text(bytes: &[u8]) -> Result<Value> {
    Error::check_bytes(bytes.len())?;
    // The strict check is the quicker one.
    Ok(str::from_utf8(bytes).map_or_else(|_| (*String::from_utf8_lossy(bytes)).into(), Value::from))
}

pub(super) fn binary(bytes: &[u8]) -> Result<Value> {
    Error::check_bytes(bytes.len())?;
    Ok(bytes.to_vec().into())
}
