//! Calling a function that a built-in was given.

use super::Frame;
use super::functions::{Callee, takes_directly};
use crate::value::{Function, Result, Value, finally};

impl Frame<'_> {
    /// Calls a callback.
    #[inline(never)]
    pub fn call(&mut self, function: &Function, values: &[Value]) -> Result<Value> {
        let span = self.context.site;
        let callee = Callee { function, this: None, called_as: None, span: &span };
        let result = match (function.definition().parameters.len(), values) {
            (1, [_, surplus @ ..]) if takes_directly::<1>(function) => {
                self.call_directly::<1>(callee, surplus, |_, at| Ok(values[at].clone()))
            }
            (2, [_, _, surplus @ ..]) if takes_directly::<2>(function) => {
                self.call_directly::<2>(callee, surplus, |_, at| Ok(values[at].clone()))
            }
            _ => self.call_positional(callee, values),
        };
        finally(result, || self.enter_site(span)).map_err(|error| {
            self.context.threads.note_if_unsupported(&error);
            error.at(span)
        })
    }
}
