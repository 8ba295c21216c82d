//! Operations that Lucee builds from several calls on its list, and that so take several steps.
//!
//! Where the steps would cost real threads time, only a simulation takes them one by one.

use super::{Array, Elements, count};
use crate::concurrency::AccessKind::{Commute, Write};
use crate::concurrency::{self, Part};
use crate::heap::Edit;
use crate::value::container::{admit, read, step};
use crate::value::{Error, Result, Value};

/// Padding goes up to this near its end in one step, as more steps would show nothing new.
const LAST_HOLES: usize = 4;

/// Differs once an element has been added, removed or moved.
#[derive(PartialEq)]
struct Stamp {
    len: usize,
    rearrangements: u32,
}

impl Array {
    /// Whether another task can come between the parts of a call.
    #[inline]
    fn is_exposed(&self) -> bool {
        self.identity().is_some() && self.is_ordinary()
    }

    /// Whether each part of a call is a step of a schedule.
    #[inline]
    pub fn takes_steps(&self) -> bool {
        concurrency::is_simulated() && self.is_exposed()
    }

    /// A store past the end pads and then appends, wherever the end is by then.
    #[cold]
    pub(super) fn set_in_steps(&self, index: usize, value: Value) -> Result<()> {
        let Some(value) = self.overwrite(index, value)? else { return Ok(()) };
        self.pad(index)?;
        self.push(value).map(drop)
    }

    /// Appends holes until the array is at least this long.
    pub fn pad(&self, length: usize) -> Result<()> {
        if !self.takes_steps() {
            return self.grow(length);
        }
        Error::check_elements(length)?;
        loop {
            match length.saturating_sub(self.len()) {
                0 => return Ok(()),
                1..=LAST_HOLES => drop(self.push(Value::Null)?),
                _ => self.grow(length - LAST_HOLES)?,
            }
        }
    }

    /// Removes the last element. It fails if another task takes that after it has been located.
    pub fn pop(&self) -> Result<Value> {
        let refused = |why| Error::expression(format!("can not pop Element from array, {why}"));
        if self.takes_steps() {
            let last = self.len().checked_sub(1).ok_or_else(|| refused("array is empty"))?;
            return self.remove(last).ok_or_else(|| refused("array has become shorter"));
        }
        self.rearrange(|mut values| values.remove(values.len().checked_sub(1)?))
            .ok_or_else(|| refused("array is empty"))
    }

    /// The elements for `for … in`, which asks whether there is another and then fetches it.
    pub fn walk(&self) -> impl Iterator<Item = Result<Value>> {
        let gone = || Error::java("java.util.NoSuchElementException");
        self.iter().enumerate().map(move |(index, _)| self.get(index).ok_or_else(gone))
    }

    /// The length, for a walk that starts by listing the positions with Java's iterator.
    #[inline]
    pub fn steady_len(&self) -> Result<usize> {
        self.steadily(|len| len)
    }

    /// A copy of the elements, as Java's iterator gives them.
    pub fn steady_vec(&self) -> Result<Vec<Value>> {
        if self.identity().is_none() {
            return Ok(self.to_vec());
        }
        self.steadily(|len| self.iter().take(len).collect())
    }

    /// Gives `look` the length, and fails if elements come, go or move before it is done.
    #[inline]
    pub fn steadily<T>(&self, look: impl FnOnce(usize) -> T) -> Result<T> {
        if !self.is_exposed() {
            return Ok(look(self.len()));
        }
        let before = self.stamp();
        let seen = look(before.len);
        if self.stamp() == before { Ok(seen) } else { Err(Error::concurrent_modification()) }
    }

    fn stamp(&self) -> Stamp {
        let stamp = |e: &Elements| Stamp { len: e.values.len(), rearrangements: e.rearrangements };
        read(&self.0, Part::Shape, stamp, count)
    }

    /// Adds empty cells to a query's column. They read as missing ones do, so only the length changes.
    pub(in crate::value) fn push_holes(&self, holes: usize) -> Result<usize> {
        let push = |mut elements: Edit<Elements>| {
            let length = elements.values.len().saturating_add(holes);
            Error::check_elements(length)?;
            elements.pad(length);
            Ok(length)
        };
        step(&self.0, (Part::Shape, Commute), push, count)
    }

    /// Stores in an element that is there, or else gives the value back.
    pub fn overwrite(&self, index: usize, value: Value) -> Result<Option<Value>> {
        let value = admit(&self.0, value)?;
        let write = |elements: Edit<Elements>| match elements.values().element(index) {
            Some(mut place) => Ok(place.store(value)),
            None => Err(value.into_value()),
        };
        let describe = |elements: &Elements, _: &_| super::describe(elements.values.get(index));
        Ok(step(&self.0, (Part::Element(index), Write), write, describe).err())
    }
}
