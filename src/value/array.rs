//! Arrays. Indexes here start at 0.

mod compound;
mod sort;

use std::collections::VecDeque;

use super::container::{Admitted, admit, admit_unrationed, also, describe, read, step};
use super::journal::Journaled;
use super::memory::check_growth;
use super::sight::Sight;
use super::{Error, Result, Value, teardown};
use crate::concurrency::AccessKind::{Commute, Read, Write};
use crate::concurrency::{self, AccessKind, Part};
use crate::heap::{Edit, Guarded, counted, field, shareable};
use crate::text::Text;

/// A reference to a sequence of values. A hole holds null.
#[derive(Clone)]
pub struct Array(pub(super) Guarded<Elements>);

#[derive(Clone)]
pub(super) struct Elements {
    /// A deque, so that a queue can be drained from the front.
    pub values: VecDeque<Value>,
    dimensions: u8,
    /// Each call is one step, as on Lucee for an array of several dimensions and for its rows.
    locks_calls: bool,
    /// Counts the changes that the length might not show: all but appends and stores.
    rearrangements: u32,
}

impl Elements {
    #[inline]
    fn new(values: VecDeque<Value>, dimensions: u8, locks_calls: bool) -> Self {
        Self { values, dimensions, locks_calls, rearrangements: 0 }
    }
}

counted!(Array);
shareable!(struct Elements { values, dimensions, locks_calls, rearrangements });

impl<'a> Edit<'a, Elements> {
    #[inline(always)]
    pub(super) fn values(self) -> Edit<'a, VecDeque<Value>> {
        field!(self, Elements.values)
    }

    /// Appends holes until there are at least so many elements.
    #[inline(always)]
    fn pad(&mut self, length: usize) {
        while self.values.len() < length {
            self.reborrow().values().push(Value::Null);
        }
    }

    fn note_rearranged(&mut self) {
        *field!(self.reborrow(), Elements.rearrangements) = self.rearrangements.wrapping_add(1);
    }
}

impl Journaled for Elements {}

impl Drop for Elements {
    #[inline]
    fn drop(&mut self) {
        teardown::dispose(&mut self.values, |values| {
            while let Some(value) = values.pop_back() {
                value.discard();
            }
        });
    }
}

fn count<R>(elements: &Elements, _: &R) -> Sight {
    Sight::Elements(elements.values.len())
}

impl Default for Array {
    fn default() -> Self {
        Self::new()
    }
}

impl Array {
    #[inline]
    pub fn new() -> Self {
        Vec::new().into()
    }

    /// An array whose missing elements are made, as arrays of one dimension less, when they are used.
    pub fn with_dimensions(dimensions: u8) -> Self {
        Self::empty(dimensions, dimensions > 1)
    }

    /// A new array of the same kind.
    pub(super) fn empty_like(&self) -> Self {
        let locks_calls = self.0.read().locks_calls;
        Self::empty(self.dimensions(), locks_calls)
    }

    fn empty(dimensions: u8, locks_calls: bool) -> Self {
        Self(Guarded::guard(Elements::new(VecDeque::new(), dimensions, locks_calls)))
    }

    /// Whether it is what a literal would make.
    pub(super) fn is_ordinary(&self) -> bool {
        !self.0.read().locks_calls
    }

    pub fn dimensions(&self) -> u8 {
        self.0.read().dimensions
    }

    /// Makes the missing element at `index`, if the array has several dimensions.
    #[cold]
    pub fn make_row(&self, index: usize) -> Option<Value> {
        let inner = self.dimensions().checked_sub(1).filter(|&inner| inner > 0)?;
        Error::check_elements(index.saturating_add(1)).ok()?;
        for missing in self.len().min(index)..=index {
            let row = admit_unrationed(&self.0, Self::empty(inner, true).into());
            // Another task may have made the row meanwhile.
            self.write(missing, |mut place| place.is_null().then(|| place.store(row)));
        }
        self.get(index)
    }

    #[inline]
    pub fn len(&self) -> usize {
        read(&self.0, Part::Shape, |elements| elements.values.len(), count)
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The element, which is null in a hole, or `None` past the end.
    #[inline(always)]
    pub fn get(&self, index: usize) -> Option<Value> {
        match self.0.open_private() {
            Some(elements) => elements.values.get(index).cloned(),
            None => self.get_shared(index),
        }
    }

    #[inline(never)]
    fn get_shared(&self, index: usize) -> Option<Value> {
        let get = |elements: &Elements| elements.values.get(index).cloned();
        read(&self.0, Part::Element(index), get, |_, value| describe(value.as_ref()))
    }

    /// The length, if this array is private.
    #[inline(always)]
    pub fn peek_len(&self) -> Option<usize> {
        Some(self.0.open_private()?.values.len())
    }

    /// The element, if this array is private and has one there.
    #[inline(always)]
    pub fn peek(&self, index: usize) -> Option<Value> {
        self.0.open_private()?.values.get(index).filter(|value| !value.is_null()).cloned()
    }

    /// As `peek`, to change an element. The cycle collector is not told, so `change` must store
    /// nothing but a simple value.
    #[inline(always)]
    pub fn poke<R>(&self, index: usize, change: impl FnOnce(&mut Value) -> Option<R>) -> Option<R> {
        change(self.0.open_private()?.values.get_mut(index)?)
    }

    /// Sets an element, and leaves holes if it lies past the end.
    #[inline(always)]
    pub fn set(&self, index: usize, value: Value) -> Result<()> {
        let value = admit(&self.0, value)?;
        if let Some(mut elements) = self.0.open_private()
            && let Some(place) = elements.values.get_mut(index)
        {
            Edit::from(place).store(value).discard();
            return Ok(());
        }
        self.set_anywhere(index, value)
    }

    #[inline(never)]
    fn set_anywhere(&self, index: usize, value: Admitted) -> Result<()> {
        Error::check_elements(index.saturating_add(1))?;
        if self.takes_steps() {
            return self.set_in_steps(index, value.into_value());
        }
        // The old value is dropped out here, where no lock is held.
        self.write(index, |mut place| place.store(value)).discard();
        Ok(())
    }

    /// Runs `operation` on an element's place, which is made in the same step if need be.
    #[inline(always)]
    fn write<R>(&self, index: usize, operation: impl FnOnce(Edit<Value>) -> R) -> R {
        let write = |mut elements: Edit<Elements>| {
            let before = elements.values.len();
            elements.pad(index + 1);
            (before, operation(elements.values().element(index).expect("it has been padded")))
        };
        let (before, result) = step(&self.0, (Part::Element(index), Write), write, |e, _| {
            describe(e.values.get(index))
        });
        if index >= before {
            also(&self.0, Part::Shape, Commute, Sight::NewElement);
            self.also_elements(before..index, Commute, || Sight::NewElement);
        }
        result
    }

    /// Reads and replaces a simple element in one atomic step, and returns the old and the new value.
    /// `change` runs under the array's lock, so it must not look into any container.
    pub fn update(
        &self,
        index: usize,
        kind: AccessKind,
        change: impl FnOnce(&mut Value) -> Value,
    ) -> Option<(Value, Value)> {
        let update = |elements: Edit<Elements>| {
            Some(elements.values().element(index)?.rewrite(|place| {
                let new = change(place);
                assert!(new.address().is_none(), "only simple values are updated in place");
                (std::mem::replace(place, new.clone()), new)
            }))
        };
        step(&self.0, (Part::Element(index), kind), update, |e, _| describe(e.values.get(index)))
    }

    /// Stores `head` followed by `tail` in an element, unless that lies past the end.
    pub fn set_joined(&self, index: usize, head: Text, tail: &str) -> Result<Option<Text>> {
        check_growth(&self.0, tail.len())?;
        let write = |elements: Edit<Elements>| {
            Some(elements.values().element(index)?.store_joined(head, tail))
        };
        let joined = step(&self.0, (Part::Element(index), Write), write, |e, _| {
            describe(e.values.get(index))
        });
        Ok(joined.map(|(joined, _old)| joined))
    }

    /// Appends a value, and returns the new length.
    #[inline]
    pub fn push(&self, value: Value) -> Result<usize> {
        let value = admit(&self.0, value)?;
        let push = |elements: Edit<Elements>| {
            let length = elements.values.len() + 1;
            Error::check_elements(length)?;
            elements.values().push(value.into_value());
            Ok(length)
        };
        let length = step(&self.0, (Part::Shape, Commute), push, |e, _: &Result<_>| {
            describe(e.values.back())
        })?;
        also(&self.0, Part::Element(length - 1), Commute, Sight::NewElement);
        Ok(length)
    }

    /// Inserts before `index`, and returns false if that is past the end.
    pub fn insert(&self, index: usize, value: Value) -> Result<bool> {
        let value = admit(&self.0, value)?;
        self.rearrange(|mut elements| {
            Error::check_elements(elements.len() + 1)?;
            Ok((index <= elements.len())
                .then(|| elements.insert(index, value.into_value()))
                .is_some())
        })
    }

    pub fn remove(&self, index: usize) -> Option<Value> {
        self.rearrange(|mut elements| elements.remove(index))
    }

    /// Replaces up to `count` elements from `start` on with `values`, and returns those elements.
    pub fn splice(&self, start: usize, count: usize, values: Vec<Value>) -> Result<Vec<Value>> {
        let values = self.admit_all(values)?;
        self.rearrange(|mut elements| {
            let start = start.min(elements.len());
            let count = count.min(elements.len() - start);
            Error::check_elements(elements.len() - count + values.len())?;
            Ok(elements.splice(start..start + count, values))
        })
    }

    /// Grows the array with holes in one step, if it is shorter than `length`.
    pub fn grow(&self, length: usize) -> Result<()> {
        Error::check_elements(length)?;
        self.rearrange(|mut elements| {
            (elements.len()..length).for_each(|_| elements.push(Value::Null))
        });
        Ok(())
    }

    /// Replaces all the elements, as a clear does.
    pub fn replace(&self, values: Vec<Value>) -> Result<()> {
        Error::check_elements(values.len())?;
        let values = self.admit_all(values)?;
        self.rearrange(|mut elements| {
            elements.rewrite(|old| std::mem::replace(old, values.into()))
        });
        Ok(())
    }

    fn admit_all(&self, values: Vec<Value>) -> Result<Vec<Value>> {
        values.into_iter().map(|value| admit(&self.0, value).map(Admitted::into_value)).collect()
    }

    fn rearrange<R>(&self, operation: impl FnOnce(Edit<VecDeque<Value>>) -> R) -> R {
        let rearrange = |mut elements: Edit<Elements>| {
            let before = elements.values.len();
            let result = operation(elements.reborrow().values());
            if elements.values.len() != before {
                elements.note_rearranged();
            }
            result
        };
        step(&self.0, (Part::Shape, Write), rearrange, count)
    }

    /// The elements, read one at a time from the live array, which may change meanwhile.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = Value> + use<> {
        let array = self.clone();
        (0..).map_while(
            #[inline(always)]
            move |index| array.get(index),
        )
    }

    /// The elements up to the length that there is now. One that has gone by its turn is null.
    #[inline]
    pub fn counted(&self) -> impl Iterator<Item = Value> {
        (0..self.len()).map(
            #[inline(always)]
            |index| self.get(index).unwrap_or_default(),
        )
    }

    /// A copy of the elements, made in one step.
    pub fn snapshot(&self) -> Vec<Value> {
        let copy = |elements: &Elements| Vec::from_iter(elements.values.iter().cloned());
        let values = read(&self.0, Part::Shape, copy, count);
        self.also_elements(0..values.len(), Read, || Sight::Elements(values.len()));
        values
    }

    /// Tells a simulation of the elements that the last step touched besides the length.
    pub(super) fn also_elements(
        &self,
        indexes: std::ops::Range<usize>,
        kind: AccessKind,
        what: impl Fn() -> Sight,
    ) {
        if concurrency::is_simulated() && self.identity().is_some() {
            indexes.for_each(|index| also(&self.0, Part::Element(index), kind, what()));
        }
    }

    /// A copy of the elements. A shared array takes a step per element, so it can tear.
    pub fn to_vec(&self) -> Vec<Value> {
        match self.0.open_private() {
            Some(elements) => elements.values.iter().cloned().collect(),
            None => self.iter().take(self.len()).collect(),
        }
    }

    /// The elements as they stand. For the engine's own use: it is no access.
    pub fn inspect(&self) -> Vec<Value> {
        self.0.read().values.iter().cloned().collect()
    }

    /// The identity that the scheduler knows this by, once it is shared.
    pub fn identity(&self) -> Option<u32> {
        self.0.identity()
    }
}

impl From<Vec<Value>> for Array {
    #[inline]
    fn from(values: Vec<Value>) -> Self {
        Self(Guarded::guard(Elements::new(values.into(), 1, false)))
    }
}

impl<V: Into<Value>> FromIterator<V> for Array {
    fn from_iter<I: IntoIterator<Item = V>>(values: I) -> Self {
        values.into_iter().map(Into::into).collect::<Vec<_>>().into()
    }
}
