//! Calling a function that is written in CFML: binding its arguments, and running its body.

use std::mem::ManuallyDrop;

use smallvec::SmallVec;

use super::Frame;
use super::flow::Flow;
use super::frame::{Call, Surplus, fill};
use super::parameters::wrong_result;
use super::types::{conforms, plainly_conforms};
use crate::concurrency;
use crate::diagnostic::Span;
use crate::syntax::tree::{self, Argument, Key, Parameter, Stmt, StmtKind};
use crate::text::{Name, Text};
use crate::value::{CallSite, Component, Error, Function, Result, Value, finally};

/// A function, and how it was reached.
#[derive(Clone, Copy)]
pub(super) struct Callee<'c> {
    pub function: &'c Function,
    /// The component that it is called on. Without one, it runs in the caller's scopes.
    pub this: Option<&'c Component>,
    pub called_as: Option<&'c Text>,
    pub span: Span,
}

/// Evaluated arguments. A call has positional or named ones, never both.
#[derive(Default)]
pub(super) struct Actuals {
    pub positional: SmallVec<[Value; 4]>,
    pub named: SmallVec<[(Text, Value); 4]>,
}

/// Runs `job` with empty slots, which are on the stack unless there are very many.
#[inline(always)]
pub(super) fn with_slots<T>(
    definition: &tree::Function,
    job: impl FnOnce(&mut [Option<Value>]) -> Result<T>,
) -> Result<T> {
    let count = definition.parameters.len() + definition.locals.len();
    let mut few = ManuallyDrop::new([const { None }; 8]);
    let mut many = None;
    let slots = match few.get_mut(..count) {
        Some(slots) => slots,
        None => many.insert(vec![None; count]),
    };
    finally(
        job(slots),
        #[inline(always)]
        || clear(slots),
    )
}

/// Most slots hold numbers, which need no dropping.
#[inline(always)]
pub(super) fn clear(slots: &mut [Option<Value>]) {
    for slot in slots {
        if let Some(value) = slot.take_if(|value| value.is_counted()) {
            value.discard();
        }
    }
}

impl Frame<'_> {
    #[inline(never)]
    pub(super) fn call_positional(&mut self, callee: Callee, values: &[Value]) -> Result<Value> {
        let definition = callee.function.definition();
        let (taken, surplus) = values.split_at(values.len().min(definition.parameters.len()));
        with_slots(
            definition,
            #[inline(always)]
            |slots| {
                slots.iter_mut().zip(taken).for_each(|(slot, value)| fill(slot, value.clone()));
                self.run_inline(&callee, slots, Surplus::Positional(surplus))
            },
        )
    }

    #[inline(never)]
    pub(super) fn call_with(&mut self, callee: Callee, arguments: &[Argument]) -> Result<Value> {
        self.call_inline(callee, arguments)
    }

    /// Evaluates the arguments straight into the callee's slots, where each plainly has one.
    #[inline(always)]
    pub(super) fn call_inline(&mut self, callee: Callee, arguments: &[Argument]) -> Result<Value> {
        let definition = &**callee.function.definition();
        let named = |argument: &Argument| match &argument.name {
            Some(Key::Name(name)) => {
                definition.parameters.iter().position(|p| p.name.key.is(&name.key))
            }
            _ => None,
        };
        let by_name = arguments.first().is_some_and(|first| first.name.is_some());
        if arguments.len() > definition.parameters.len()
            || (by_name && !arguments.iter().all(|each| named(each).is_some()))
        {
            return self.call_with_any(callee, arguments);
        }
        with_slots(
            definition,
            #[inline(always)]
            |slots| {
                for (index, argument) in arguments.iter().enumerate() {
                    let value = self.operand(&argument.value)?;
                    let index = if by_name { named(argument).unwrap_or(index) } else { index };
                    fill(&mut slots[index], value);
                }
                self.run_inline(&callee, slots, Surplus::Positional(&[]))
            },
        )
    }

    #[inline(never)]
    fn call_with_any(&mut self, callee: Callee, arguments: &[Argument]) -> Result<Value> {
        let actuals = self.actuals(arguments)?;
        self.call_actuals(callee, actuals)
    }

    /// Evaluates arguments, with any `argumentCollection` spread out.
    #[inline(never)]
    pub(super) fn actuals(&mut self, arguments: &[Argument]) -> Result<Actuals> {
        let mut actuals = Actuals::default();
        for Argument { name, value } in arguments {
            let name = match name {
                None => None,
                Some(Key::Name(name)) => Some(Text::clone(&name.spelled)),
                Some(Key::Computed(name)) => Some(self.text(name)?),
                Some(Key::Path(path)) => {
                    Some(path.iter().map(Name::to_string).collect::<Vec<_>>().join(".").into())
                }
            };
            let span = value.span;
            match (name, self.eval(value)?) {
                (None, value) => actuals.positional.push(value),
                (Some(name), all)
                    if name.eq_ignore_ascii_case("argumentCollection") && !all.is_simple() =>
                {
                    self.now_at(span);
                    actuals.spread(&all);
                }
                (Some(name), value) => actuals.named.push((name, value)),
            }
        }
        if !actuals.positional.is_empty() && !actuals.named.is_empty() {
            actuals.number_positional();
        }
        Ok(actuals)
    }

    #[inline(never)]
    pub(super) fn call_actuals(&mut self, callee: Callee, actuals: Actuals) -> Result<Value> {
        if actuals.named.is_empty() {
            return self.call_positional(callee, &actuals.positional);
        }
        let definition = callee.function.definition();
        let parameters = &definition.parameters;
        with_slots(definition, |slots| {
            let mut surplus = vec![];
            for (name, value) in actuals.named {
                let by_number = || {
                    name.parse::<usize>()
                        .ok()?
                        .checked_sub(1)
                        .filter(|&i| i < parameters.len() && slots[i].is_none())
                };
                match parameters.iter().position(|p| p.name.key.same_key(&name)).or_else(by_number)
                {
                    Some(index) => slots[index] = value.defined().or(slots[index].take()),
                    None => surplus.push((name, value)),
                }
            }
            self.run_function(&callee, slots, Surplus::Named(&surplus))
        })
    }

    #[inline(never)]
    pub(super) fn run_function(
        &mut self,
        callee: &Callee,
        slots: &mut [Option<Value>],
        surplus: Surplus,
    ) -> Result<Value> {
        self.run_inline(callee, slots, surplus)
    }

    #[inline(always)]
    fn run_inline(
        &mut self,
        callee: &Callee,
        slots: &mut [Option<Value>],
        surplus: Surplus,
    ) -> Result<Value> {
        let Callee { function, this, called_as, .. } = *callee;
        let (variables, this, captured) = match (function.captured(), this) {
            (Some(captured), _) => {
                (&captured.variables, captured.this.as_ref(), &captured.scopes[..])
            }
            (None, Some(this)) => (this.variables(), Some(this), &[][..]),
            (None, None) => (self.variables, self.this, &[][..]),
        };
        let call = Call { definition: function.definition(), called_as, surplus };
        let page = Frame::page(self.host, self.context, variables, this);
        // Its scopes are all that it owns, and they are seldom there.
        let frame = &mut *ManuallyDrop::new(page.of_call(&call, captured, slots));
        // A function that was mixed in has no file of its own to give `super` a meaning.
        frame.home = function.home().or_else(|| this.map(|this| &this.class().blueprint));
        if frame.context.simulated {
            tell_call(callee);
        }
        let result = frame.deeper(
            #[inline(always)]
            |frame| frame.body(&call),
        );
        let result = finally(
            result,
            #[inline(always)]
            || {
                if frame.context.simulated | frame.scopes.is_some() {
                    frame.end_call();
                }
            },
        );
        result.map_err(|error| leave(error, callee))
    }

    #[inline(never)]
    fn end_call(&mut self) {
        self.scopes = None;
        concurrency::leave_call();
    }

    #[inline(always)]
    pub(super) fn body(&mut self, call: &Call) -> Result<Value> {
        let definition = call.definition;
        let is_settled = |(parameter, slot): (&Parameter, &Option<Value>)| {
            slot.as_ref()
                .is_some_and(|value| !value.is_null() && plainly_conforms(value, &parameter.kind))
        };
        if !definition.parameters.iter().zip(&*self.slots).all(is_settled) {
            self.settle_parameters(definition)?;
        }
        if matches!(call.surplus, Surplus::Named([_, ..])) {
            self.call_scopes();
        }
        let result = match &*definition.body {
            _ if definition.output == Some(false) => self.silent_body(definition)?,
            [Stmt { kind: StmtKind::Return(Some(value)), .. }] => self.eval_routed(value)?,
            statements => self.statements_of_body(statements)?,
        };
        if conforms(&result, &definition.returns) {
            Ok(result)
        } else {
            Err(wrong_result(definition, &result))
        }
    }

    #[inline(always)]
    fn statements_of_body(&mut self, statements: &[Stmt]) -> Result<Value> {
        let (statements, result) = match statements {
            [before @ .., Stmt { kind: StmtKind::Return(Some(value)), .. }] => {
                (before, Some(value))
            }
            _ => (statements, None),
        };
        match (self.block(statements)?, result) {
            (Flow::Next, Some(result)) => self.eval(result),
            _ => Ok(std::mem::take(&mut self.context.returned)),
        }
    }

    #[inline(never)]
    fn silent_body(&mut self, definition: &tree::Function) -> Result<Value> {
        self.silently(|frame| frame.statements_of_body(&definition.body))
    }
}

impl Actuals {
    /// Adds the entries of an `argumentCollection`. Arguments that are spelled out win over them.
    pub fn spread(&mut self, all: &Value) {
        match (all, all.as_struct()) {
            (Value::Array(values), _) => self.positional.extend(values.to_vec()),
            (_, Some(entries)) => self.named.insert_many(0, entries.entries()),
            _ => {}
        }
    }

    /// Turns positional arguments into ones named `1`, `2` and so on.
    pub fn number_positional(&mut self) {
        let numbered = self.positional.drain(..).enumerate();
        self.named.extend(numbered.map(|(index, value)| ((index + 1).to_string().into(), value)));
    }
}

#[cold]
fn tell_call(&Callee { function, span, .. }: &Callee) {
    match &function.definition().name {
        Some(name) => concurrency::enter_call(name, span),
        None => concurrency::enter_call(&Name::interned(function.name()), span),
    }
}

/// Records that an error leaves a call. One that has no position yet is the call's own fault.
#[cold]
fn leave(mut error: Error, &Callee { function, span, .. }: &Callee) -> Error {
    if error.span.is_none() {
        return if span == Span::default() {
            error.at(function.definition().span)
        } else {
            error.at(span)
        };
    }
    error.calls.push(CallSite { callee: format!("{}()", function.name()), span });
    error
}
