//! Calling a function that a built-in was given.

use std::mem::ManuallyDrop;

use super::Frame;
use super::formula::{is_formula, is_number};
use super::functions::{Callee, clear};
use super::types::plainly_conforms;
use crate::syntax::tree::{Parameter, Stmt, StmtKind, Type};
use crate::value::{Function, Result, Value, finally};

impl Frame<'_> {
    /// Calls a callback.
    #[inline(always)]
    pub fn call(&mut self, function: &Function, values: &[Value]) -> Result<Value> {
        match self.call_formula(function, values) {
            Some(result) => self.tick().map(|()| result),
            None => self.call_back(function, values),
        }
    }

    /// Many callbacks are one formula of their first few arguments, as `(a, b) => a - b` is. Since
    /// that can neither fail nor call on, it needs none of a call's bookkeeping.
    #[inline(never)]
    fn call_formula(&mut self, function: &Function, values: &[Value]) -> Option<Value> {
        let definition = &**function.definition();
        let [Stmt { kind: StmtKind::Return(Some(result)), .. }] = &*definition.body else {
            return None;
        };
        let captured = function
            .captured()
            .filter(|_| is_formula(result) && matches!(definition.returns, Type::Any))?;
        let fits = |parameter: &Parameter, value: &Value| {
            !value.is_null() && plainly_conforms(value, &parameter.kind)
        };
        let mut slots = ManuallyDrop::new(match (&*definition.parameters, values) {
            ([only], [a, ..]) if fits(only, a) => [Some(a.clone()), None],
            ([first, second], [a, b, ..]) if fits(first, a) && fits(second, b) => {
                [Some(a.clone()), Some(b.clone())]
            }
            _ => return None,
        });
        let mut frame = ManuallyDrop::new(Frame::page(
            self.host,
            self.context,
            &captured.variables,
            captured.this.as_ref(),
        ));
        (frame.captured, frame.slots) = (&captured.scopes, &mut *slots);
        frame.plain_variables = frame.plain_variables.filter(|_| captured.scopes.is_empty());
        let number = frame.formula(result);
        clear(&mut *slots);
        (!number.is_nan())
            .then(|| if is_number(result) { number.into() } else { (number != 0.0).into() })
    }

    #[inline(never)]
    fn call_back(&mut self, function: &Function, values: &[Value]) -> Result<Value> {
        let span = self.context.site;
        let result =
            self.call_positional(Callee { function, this: None, called_as: None, span }, values);
        finally(result, || self.enter_site(span)).map_err(|error| {
            self.context.threads.note_if_unsupported(&error);
            error.at(span)
        })
    }
}
