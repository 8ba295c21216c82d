//! A function's declared parameters and result: defaults, and the checks on what is passed.

use super::Frame;
use super::arguments::ordinal;
use super::glance::defined;
use super::slots::fill;
use super::types::{conforms, plainly_conforms};
use crate::syntax::tree::{self, Parameter, Type};
use crate::value::{Error, Result, Value};

impl Frame<'_> {
    #[inline(never)]
    pub(super) fn settle_parameters(&mut self, definition: &tree::Function) -> Result<()> {
        for (index, parameter) in definition.parameters.iter().enumerate() {
            if !is_settled(parameter, &self.slots[index]) {
                self.settle_parameter(definition, index)?;
            }
        }
        Ok(())
    }

    /// Fills in a parameter's default, and checks that it is there if required, and of its type.
    #[inline(always)]
    fn settle_parameter(&mut self, definition: &tree::Function, index: usize) -> Result<()> {
        let parameter = &definition.parameters[index];
        // A default that is a closure moves the slots into structs.
        let given = match &self.scopes {
            Some(scopes) => scopes.arguments.get(&parameter.name.key),
            None => defined(self.slots[index].get_or_insert_default()),
        };
        let value = match (given, &parameter.default) {
            (Some(value), _) => value,
            (None, Some(default)) => {
                let value = self.eval_routed(default)?;
                match &self.scopes {
                    Some(scopes) => scopes.arguments.set(&parameter.name.key, value.clone())?,
                    None => fill(&mut self.slots[index], value.clone()),
                }
                value
            }
            (None, None) if parameter.required => return Err(not_passed(definition, parameter)),
            (None, None) => return Ok(()),
        };
        if !conforms(&value, &parameter.kind) {
            return Err(wrong_argument(definition, index, &value));
        }
        value.discard();
        Ok(())
    }
}

/// Whether each parameter was given a value that plainly is of its type.
#[inline(always)]
pub(super) fn are_settled(parameters: &[Parameter], slots: &[Option<Value>]) -> bool {
    for (index, parameter) in parameters.iter().enumerate() {
        if !is_settled(parameter, &slots[index]) {
            return false;
        }
    }
    true
}

#[inline(always)]
fn is_settled(parameter: &Parameter, slot: &Option<Value>) -> bool {
    slot.as_ref().is_some_and(|value| fits(parameter, value))
}

#[inline(always)]
pub(super) fn fits(parameter: &Parameter, value: &Value) -> bool {
    !value.is_null() && plainly_conforms(value, &parameter.kind)
}

#[cold]
fn not_passed(definition: &tree::Function, parameter: &Parameter) -> Error {
    let (name, function) = (&parameter.name, definition.shown_name());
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
    let (function, position, why) =
        (definition.shown_name(), ordinal(index), cannot_cast(value, kind));
    Error::expression(format!("Invalid call of the function [{function}], {position} Argument [{name}] is of invalid type, {why}"))
        .label(*span, "declared here")
}

#[inline(never)]
pub(super) fn check_result(definition: &tree::Function, value: Value) -> Result<Value> {
    if conforms(&value, &definition.returns) {
        Ok(value)
    } else {
        Err(wrong_result(definition, &value))
    }
}

#[cold]
fn wrong_result(definition: &tree::Function, value: &Value) -> Error {
    let why = cannot_cast(value, &definition.returns);
    let error = Error::expression(match value {
        Value::Text(_) => why,
        _ => {
            format!(
                "The function [{}] has an invalid return value , [{why}]",
                definition.shown_name()
            )
        }
    });
    error.label(definition.span, "the type of the result is declared here")
}
