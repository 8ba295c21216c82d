//! Deep copies, of values of any depth and with any cycles.

use foldhash::HashMap;

use super::{Array, Component, Query, Result, Struct, Value};
use crate::concurrency::is_simulated;
use crate::heap::budget::{self, Exhausted};

#[derive(Default)]
struct Copier {
    /// Each original by address, which holding it keeps from being reused, and its copy.
    copies: HashMap<usize, (Value, Value)>,
    /// Originals, and their copies that are still empty.
    unfilled: Vec<(Value, Value)>,
    depth: usize,
    /// Once this is set, the copy is left unfinished.
    exhausted: Option<Exhausted>,
}

/// How far `Copier::part` may recurse.
const DEEPEST: usize = 32;

impl Value {
    /// A copy that shares no array, struct, query or component with the original.
    pub fn duplicate(&self) -> Result<Self> {
        if self.address().is_none() {
            return Ok(self.clone());
        }
        let mut copier = Copier::default();
        let copy = copier.shell(self.clone());
        while let Some((original, copy)) = copier.unfilled.pop() {
            copier.fill(&original, &copy)?;
            copier.exhausted.map_or(Ok(()), Err)?;
        }
        Ok(copy)
    }
}

impl Copier {
    /// The copy of something found in a container. What has no other holder is met only once, and so
    /// is copied whole, with no record kept.
    #[inline(always)]
    fn part(&mut self, original: Value) -> Value {
        if original.address().is_none() { original } else { self.reference(original) }
    }

    #[inline(never)]
    fn reference(&mut self, original: Value) -> Value {
        // The container holds it, and so does `original`.
        const SOLE: usize = 2;
        self.exhausted = self.exhausted.or_else(|| budget::check().err());
        if self.exhausted.is_some() {
            return Value::Null;
        }
        self.depth += 1;
        let copy = match &original {
            // A count varies with the cycle collector's timing, which must not reorder a schedule.
            _ if self.depth > DEEPEST || is_simulated() => self.shell(original),
            Value::Array(old) if old.0.holders() <= SOLE && old.is_ordinary() => {
                old.to_vec().into_iter().map(|value| self.part(value)).collect::<Array>().into()
            }
            Value::Struct(old) if old.0.holders() <= SOLE && old.is_ordinary() => {
                old.map_values(|value| self.part(value.into_owned())).into()
            }
            _ => self.shell(original),
        };
        self.depth -= 1;
        copy
    }

    /// The copy of `original`, which is left to be filled if it is new.
    fn shell(&mut self, original: Value) -> Value {
        let Some(address) = original.address() else { return original };
        if let Some((_, copy)) = self.copies.get(&address) {
            return copy.clone();
        }
        let copy: Value = match &original {
            Value::Array(old) => old.empty_like().into(),
            Value::Struct(old) => old.empty_copy().into(),
            Value::Component(old) => Component::new(old.class().clone()).into(),
            Value::Query(_) => Query::new([]).into(),
            _ => return original,
        };
        self.copies.insert(address, (original.clone(), copy.clone()));
        self.unfilled.push((original, copy.clone()));
        copy
    }

    fn fill(&mut self, original: &Value, copy: &Value) -> Result<()> {
        match (original, copy) {
            (Value::Array(old), Value::Array(new)) => {
                new.replace(old.steady_vec()?.into_iter().map(|value| self.part(value)).collect())
            }
            (Value::Struct(old), Value::Struct(new)) => self.fill_struct(old, new),
            (Value::Component(old), Value::Component(new)) => {
                self.fill_struct(old.this(), new.this())?;
                new.seal(new.class());
                self.fill_struct(old.variables(), new.variables())
            }
            (Value::Query(old), Value::Query(new)) => {
                let count = old.row_count();
                for (name, column) in old.columns() {
                    let cells =
                        (0..count).map(|row| self.part(column.get(row).unwrap_or_default()));
                    new.by_name().set(&name, Array::from_iter(cells))?;
                }
                new.add_rows(count.saturating_sub(new.row_count()))?;
                self.fill_struct(old.types(), new.types())
            }
            _ => Ok(()),
        }
    }

    fn fill_struct(&mut self, old: &Struct, new: &Struct) -> Result<()> {
        old.steady_entries()?
            .into_iter()
            .try_for_each(|(key, value)| new.set(&key, self.part(value)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::concurrency::simulation::{Detail, Seeded, Settings, simulate};
    use crate::heap::Share;

    #[test]
    fn a_simulated_copy_takes_the_same_steps_whoever_else_holds_a_part() {
        let steps = |is_held: bool| {
            let settings = Settings { detail: Detail::Actions, ..Settings::default() };
            let run = simulate(settings, &mut Seeded::new(1), || {
                let part = Array::from_iter([1, 2]);
                let _holder = is_held.then(|| part.clone());
                let whole = Value::from(Array::from_iter([part, Array::from_iter([3])]));
                whole.share();
                whole.duplicate().is_ok()
            });
            Vec::from_iter(run.trace.entries.iter().map(|entry| entry.action))
        };
        assert_eq!(steps(false), steps(true));
    }
}
