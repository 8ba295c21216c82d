//! A function's declared parameters and result: defaults, and the checks on what is passed.

use super::Frame;
use super::arguments::ordinal;
use super::types::conforms;
use crate::syntax::tree::{self, Parameter, Type};
use crate::value::{Error, Result, Value};

impl Frame<'_> {
    /// Fills in defaults, and checks that what is required is there and of its type.
    #[inline(never)]
    pub(super) fn settle_parameters(&mut self, definition: &tree::Function) -> Result<()> {
        let count = definition.parameters.len();
        self.slots[..count].iter_mut().for_each(|slot| _ = slot.get_or_insert_default());
        for (index, parameter) in definition.parameters.iter().enumerate() {
            // A default that is a closure moves the slots into structs.
            let given = match &self.scopes {
                Some(scopes) => scopes.arguments.get(&parameter.name.key),
                None => self.slots[index].clone().and_then(Value::defined),
            };
            let value = match (given, &parameter.default) {
                (Some(value), _) => value,
                (None, Some(default)) => {
                    let value = self.eval(default)?;
                    match &self.scopes {
                        Some(scopes) => scopes.arguments.set(&parameter.name.key, value.clone())?,
                        None => self.slots[index] = Some(value.clone()),
                    }
                    value
                }
                (None, None) if parameter.required => {
                    return Err(not_passed(definition, parameter));
                }
                (None, None) => continue,
            };
            if !conforms(&value, &parameter.kind) {
                return Err(wrong_argument(definition, index, &value));
            }
        }
        Ok(())
    }
}

fn name_of(definition: &tree::Function) -> &str {
    definition.name.as_ref().map_or("closure", |name| &name.spelled)
}

#[cold]
fn not_passed(definition: &tree::Function, parameter: &Parameter) -> Error {
    let (name, function) = (&parameter.name, name_of(definition));
    Error::expression(format!(
        "The parameter [{name}] to function [{function}] is required but was not passed in."
    ))
    .label(parameter.span, "declared here")
}

fn cannot_cast(value: &Value, kind: &Type) -> String {
    format!("Cannot cast {} to a value of type [{}]", value.cast_subject(), kind.name())
}

#[cold]
fn wrong_argument(definition: &tree::Function, index: usize, value: &Value) -> Error {
    let Parameter { name, kind, span, .. } = &definition.parameters[index];
    let (function, position, why) = (name_of(definition), ordinal(index), cannot_cast(value, kind));
    Error::expression(format!("Invalid call of the function [{function}], {position} Argument [{name}] is of invalid type, {why}"))
        .label(*span, "declared here")
}

#[cold]
pub(super) fn wrong_result(definition: &tree::Function, value: &Value) -> Error {
    let why = cannot_cast(value, &definition.returns);
    let error = Error::expression(match value {
        Value::Text(_) => why,
        _ => {
            format!("The function [{}] has an invalid return value , [{why}]", name_of(definition))
        }
    });
    error.label(definition.span, "the type of the result is declared here")
}
