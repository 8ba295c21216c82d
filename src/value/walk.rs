//! Walks over the values that a value reaches.

use foldhash::HashSet;

use super::{Error, Result, Value};
use crate::limits;

impl Value {
    /// Calls `visit` with each reference that a function, component, query or object holds. These
    /// never change, unlike the contents of an array or a struct.
    pub(super) fn fixed_parts(&self, mut visit: impl FnMut(Value)) {
        match self {
            Self::Query(query) => query.parts().into_iter().for_each(visit),
            Self::Object(object) => visit(object.state().clone()),
            Self::Component(component) => {
                visit(component.this().clone().into());
                visit(component.variables().clone().into());
            }
            Self::Function(function) => {
                let Some(captured) = function.captured() else { return };
                captured.scopes.iter().for_each(|scope| visit(scope.clone().into()));
                visit(captured.variables.clone().into());
                captured.this.iter().for_each(|this| visit(this.clone().into()));
            }
            _ => {}
        }
    }
}

/// The containers that a recursive walk is inside of, to stop at a cycle or at the depth limit.
#[derive(Default)]
pub struct Trail {
    /// A scan serves the shallow part, where nearly all values end.
    shallow: Vec<usize>,
    deep: HashSet<usize>,
}

impl Trail {
    const SHALLOW: usize = 16;

    /// Runs `walk` inside `value`, or returns `None` if the walk is inside it already.
    #[inline]
    pub fn enter<T>(
        &mut self,
        value: &Value,
        walk: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<Option<T>> {
        let Some(address) = value.address() else { return walk(self).map(Some) };
        let is_shallow = self.shallow.len() < Self::SHALLOW;
        if self.shallow.contains(&address) || (!is_shallow && !self.deep.insert(address)) {
            return Ok(None);
        }
        if is_shallow {
            self.shallow.push(address);
        }
        let result = self.check_depth().and_then(|()| walk(self));
        if is_shallow {
            self.shallow.pop();
        } else {
            self.deep.remove(&address);
        }
        result.map(Some)
    }

    fn check_depth(&self) -> Result<()> {
        let limit = limits::VALUE_DEPTH;
        if self.shallow.len() + self.deep.len() <= limit {
            return Ok(());
        }
        Err(Error::application(format!(
            "the value is nested deeper than the limit of {limit} levels"
        )))
    }
}
