//! Calling a function that is written in CFML: binding its arguments, and running its body.

use std::mem::ManuallyDrop;

use super::Frame;
use super::flow::Flow;
use super::frame::{Call, Surplus};
use super::parameters::{are_settled, check_result, fits};
use super::routes::Routed;
use super::slots::{ROOM, clear, fill, first_fill, slot_count, with_slots};
use super::types::plainly_conforms;
use crate::concurrency;
use crate::diagnostic::Span;
use crate::syntax::tree::{self, Argument, Key, Stmt, StmtKind};
use crate::text::{Name, Text};
use crate::value::{CallSite, Component, Error, Function, Result, Value, finally};

/// A function, and how it was reached.
#[derive(Clone, Copy)]
pub(super) struct Callee<'c> {
    pub function: &'c Function,
    /// The component that it is called on. Without one, it runs in the caller's scopes.
    pub this: Option<&'c Component>,
    pub called_as: Option<&'c Text>,
    pub span: &'c Span,
}

impl<'c> Callee<'c> {
    /// A function that is called by a name, and on no component.
    #[inline(always)]
    pub fn named(function: &'c Function, name: &'c Name, span: &'c Span) -> Self {
        Self { function, this: None, called_as: Some(&name.spelled), span }
    }
}

/// Stands for any number of arguments, named ones too, where a routine is compiled for a number.
pub(super) const MANY: usize = 4;

/// Whether `N` arguments all have parameters, and the function's slots fit on the stack.
#[inline(always)]
pub(super) fn takes_directly<const N: usize>(function: &Function) -> bool {
    let definition = function.definition();
    N <= definition.parameters.len() && slot_count(definition) <= ROOM
}

/// The slot of each argument, if they are few and each plainly has a parameter.
#[inline(always)]
fn places_of(arguments: &[Argument], definition: &tree::Function) -> Option<[u8; 16]> {
    let mut places: [u8; 16] = std::array::from_fn(|index| index as u8);
    let parameters = &definition.parameters;
    if arguments.len() > parameters.len().min(places.len()) {
        return None;
    }
    if arguments.first().is_some_and(|first| first.name.is_some()) {
        for (argument, place) in arguments.iter().zip(&mut places) {
            let Some(Key::Name(name)) = &argument.name else { return None };
            let index = parameters.iter().position(|it| it.name.key.is(&name.key))?;
            *place = index.try_into().ok()?;
        }
    }
    Some(places)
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
                slots
                    .iter_mut()
                    .zip(taken)
                    .for_each(|(slot, value)| first_fill(slot, value.clone()));
                self.run_function(&callee, slots, &Surplus::Positional(surplus))
            },
        )
    }

    /// Calls with `N` positional arguments, unless `N` is [`MANY`].
    #[inline(always)]
    pub(super) fn call_with_exactly<const N: usize>(
        &mut self,
        Callee { function, this, called_as, span }: Callee,
        arguments: &[Argument],
    ) -> Routed {
        /// Takes the parts of the callee one by one, since they then arrive in registers.
        #[inline(never)]
        fn call<const N: usize>(
            frame: &mut Frame,
            function: &Function,
            this: Option<&Component>,
            called_as: Option<&Text>,
            span: &Span,
            arguments: &[Argument; N],
        ) -> Routed {
            let result = frame.call_directly::<N>(
                Callee { function, this, called_as, span },
                &[],
                #[inline(always)]
                |frame, index| frame.eval(&arguments[index].value),
            );
            frame.route_result(result)
        }
        match arguments.as_array::<N>() {
            Some(arguments) if N != MANY && takes_directly::<N>(function) => {
                call(self, function, this, called_as, span, arguments)
            }
            _ => {
                let result = self.call_with(Callee { function, this, called_as, span }, arguments);
                self.route_result(result)
            }
        }
    }

    /// The commonest call, in which the compiler can unroll every loop. See [`takes_directly`].
    #[inline(always)]
    pub(super) fn call_directly<const N: usize>(
        &mut self,
        callee: Callee,
        surplus: &[Value],
        mut argument: impl FnMut(&mut Self, usize) -> Result<Value>,
    ) -> Result<Value> {
        let definition = &**callee.function.definition();
        let mut room = ManuallyDrop::new([const { None }; ROOM]);
        let mut is_settled = definition.parameters.len() == N;
        for (index, parameter) in definition.parameters[..N].iter().enumerate() {
            match argument(self, index) {
                Ok(value) => {
                    is_settled &= fits(parameter, &value);
                    first_fill(&mut room[index], value);
                }
                Err(error) => {
                    clear(&mut room[..N]);
                    return Err(error);
                }
            }
        }
        let (count, surplus) = (slot_count(definition), &Surplus::Positional(surplus));
        finally(
            self.run_inline(&callee, &mut room[..count], surplus, is_settled),
            #[inline(always)]
            || {
                clear(&mut room[..N]);
                if count > N {
                    clear(&mut room[N..count]);
                }
            },
        )
    }

    /// Evaluates the arguments straight into the callee's slots, where each plainly has one.
    #[inline(never)]
    pub(super) fn call_with(&mut self, callee: Callee, arguments: &[Argument]) -> Result<Value> {
        let definition = &**callee.function.definition();
        let Some(places) = places_of(arguments, definition) else {
            return self.call_with_any(callee, arguments);
        };
        with_slots(
            definition,
            #[inline(always)]
            |slots| {
                for (argument, &place) in arguments.iter().zip(&places) {
                    let value = self.eval(&argument.value)?;
                    fill(&mut slots[usize::from(place)], value);
                }
                let is_settled = are_settled(&definition.parameters, slots);
                self.run_inline(&callee, slots, &Surplus::Positional(&[]), is_settled)
            },
        )
    }

    #[inline(never)]
    pub(super) fn run_function(
        &mut self,
        callee: &Callee,
        slots: &mut [Option<Value>],
        surplus: &Surplus,
    ) -> Result<Value> {
        let is_settled = are_settled(&callee.function.definition().parameters, slots);
        self.run_inline(callee, slots, surplus, is_settled)
    }

    /// `is_settled` says that no parameter needs its default, or a closer look at its type.
    #[inline(always)]
    fn run_inline(
        &mut self,
        callee: &Callee,
        slots: &mut [Option<Value>],
        surplus: &Surplus,
        is_settled: bool,
    ) -> Result<Value> {
        let Callee { function, this, called_as, span } = *callee;
        let (variables, this, captured) = match (function.captured(), this) {
            (Some(captured), _) => {
                (&captured.variables, captured.this.as_ref(), &captured.scopes[..])
            }
            (None, Some(this)) => (this.variables(), Some(this), &[][..]),
            (None, None) => (self.variables, self.this, &[][..]),
        };
        let call =
            Call { definition: function.definition(), called_as, span, outer: self.call, surplus };
        let page = Frame::page(self.host, self.context, variables, this);
        // Its scopes are all that it owns, and they are seldom there.
        let frame = &mut *ManuallyDrop::new(page.of_call(&call, captured, slots));
        // A function that was mixed in has no file of its own to give `super` a meaning.
        frame.home = function.home().or_else(|| this.map(|this| &this.class().blueprint));
        if frame.context.simulated {
            tell_call(function, span);
        }
        let result = frame.deeper(
            #[inline(always)]
            |frame| frame.body(&call, is_settled),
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
        result.map_err(|error| leave(error, function, span))
    }

    #[inline(never)]
    fn end_call(&mut self) {
        self.scopes = None;
        concurrency::leave_call();
    }

    #[inline(always)]
    pub(super) fn body(&mut self, call: &Call, is_settled: bool) -> Result<Value> {
        let definition = call.definition;
        if !is_settled {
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
        if plainly_conforms(&result, &definition.returns) {
            Ok(result)
        } else {
            check_result(definition, result)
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
            (Flow::Next, Some(result)) => self.eval_routed(result),
            _ => Ok(std::mem::take(&mut self.context.returned)),
        }
    }

    #[inline(never)]
    fn silent_body(&mut self, definition: &tree::Function) -> Result<Value> {
        self.silently(|frame| frame.statements_of_body(&definition.body))
    }
}

#[cold]
fn tell_call(function: &Function, &span: &Span) {
    match &function.definition().name {
        Some(name) => concurrency::enter_call(name, span),
        None => concurrency::enter_call(&Name::interned(function.name()), span),
    }
}

/// Records that an error leaves a call. One that has no position yet is the call's own fault.
#[cold]
fn leave(mut error: Error, function: &Function, &span: &Span) -> Error {
    if error.span.is_none() {
        return if span == Span::default() {
            error.at(function.definition().span)
        } else {
            error.at(span)
        };
    }
    error.calls.push(CallSite { callee: [function.name(), "()"].concat(), span });
    error
}
