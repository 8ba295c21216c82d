//! Sorting in place. Lucee holds the list's lock throughout, so a sort undoes no other task's change.

use super::{Array, Elements, count};
use crate::concurrency::AccessKind::Write;
use crate::concurrency::Part;
use crate::heap::Edit;
use crate::limits;
use crate::value::container::step;
use crate::value::{Error, Result, Value};

impl Array {
    /// Sorts by `order`, which gives the values' indexes in their new order and calls no CFML.
    pub fn sort(&self, order: impl Fn(&[Value]) -> Result<Vec<usize>>) -> Result<()> {
        let sort = |mut elements: Edit<Elements>| {
            // Under the lock nothing may look into another container.
            let is_flat = elements.values.iter().all(|value| value.address().is_none());
            let indexes = is_flat.then(|| {
                elements.reborrow().values().rewrite(|values| order(values.make_contiguous()))
            })?;
            Some(indexes.map(|indexes| elements.permute(&indexes)))
        };
        step(&self.0, (Part::Shape, Write), sort, count).unwrap_or_else(|| self.sort_by(&order))
    }

    /// The same where `order` may do anything. No lock is held meanwhile, so this sorts a copy, and
    /// starts again if the array has changed. What was merely appended stays at the end.
    pub fn sort_by(&self, mut order: impl FnMut(&[Value]) -> Result<Vec<usize>>) -> Result<()> {
        for _ in 0..limits::SORT_ATTEMPTS {
            let seen = self.snapshot();
            let indexes = order(&seen)?;
            let private_len = self.peek_len();
            if private_len.is_some_and(|len| len != seen.len()) {
                break;
            }
            let commit = |mut elements: Edit<Elements>| {
                let is_current = private_len.is_some() || elements.starts_with(&seen);
                is_current.then(|| elements.permute(&indexes))
            };
            if step(&self.0, (Part::Shape, Write), commit, count).is_some() {
                return Ok(());
            }
        }
        Err(Error::concurrent_modification())
    }
}

impl Edit<'_, Elements> {
    /// Reorders as many of the first elements as there are indexes.
    fn permute(&mut self, indexes: &[usize]) {
        self.reborrow().values().rewrite(|values| {
            let take = |&index: &usize| std::mem::take(&mut values[index]);
            let sorted = Vec::from_iter(indexes.iter().map(take));
            values.iter_mut().zip(sorted).for_each(|(place, value)| *place = value);
        });
        self.note_rearranged();
    }
}

impl Elements {
    fn starts_with(&self, seen: &[Value]) -> bool {
        let is_same = |pair| match pair {
            (&Value::Null, &Value::Null) => true,
            (Value::Number(a), Value::Number(b)) => a.get().to_bits() == b.get().to_bits(),
            (Value::Text(a), Value::Text(b)) => a == b,
            (Value::Binary(a), Value::Binary(b)) => a.address() == b.address(),
            (a, b) => a.is_identical(b),
        };
        self.values.len() >= seen.len() && self.values.iter().zip(seen).all(is_same)
    }
}
