//! Calling a built-in: putting its arguments in the order of its signature.

use std::borrow::Borrow;
use std::mem::ManuallyDrop;

use smallvec::SmallVec;

use super::actuals::Actuals;
use super::builtins::{self, Builtin, Evaluation, Form};
use super::routes::misrouted;
use super::{Args, Frame};
use crate::diagnostic::Span;
use crate::syntax::tree::{Argument, Expr, ExprKind, Site};
use crate::text::Text;
use crate::value::{At, Error, Result, Value, check_memory, finally};

impl Frame<'_> {
    /// A built-in with `N` positional arguments, which is as many as it may have.
    #[inline(always)]
    pub(super) fn call_plain_builtin<const N: usize>(&mut self, expr: &Expr) -> Result<Value> {
        let (builtin, arguments) = plain_call::<N>(expr);
        let first = self.eval(&arguments[0].value)?;
        self.run_on(builtin, first, &arguments[1..], &expr.span)
    }

    /// `receiver.name(…)` with `N` positional arguments, where `name` is that of a member form.
    #[inline(always)]
    pub(super) fn call_member_form<const N: usize>(&mut self, expr: &Expr) -> Result<Value> {
        let ExprKind::Call(call) = &expr.kind else { misrouted() };
        let (ExprKind::Member { object, site, .. }, Some(binding), Some(arguments)) =
            (&call.callee.kind, call.binding, call.arguments.as_array::<N>())
        else {
            misrouted()
        };
        let receiver = self.eval(object)?;
        if let Value::Component(this) = &receiver {
            self.now_at(&expr.span);
            let result = self.call_method::<N>(this, site, arguments, &expr.span);
            return result.ok_or_else(|| self.take_failure());
        }
        let is_plain = |form: &&Form| form.takes_plainly(N);
        let Some(Form { builtin, member, .. }) = builtins::member(binding, &receiver)
            .filter(is_plain)
            .filter(|_| !self.has_own_function(&receiver, site, &expr.span))
        else {
            return self.call_member(receiver, site, call.binding, arguments, &expr.span);
        };
        let chained = ManuallyDrop::new(member.chains.then(|| receiver.clone()));
        let result = self.run_on(builtin, receiver, arguments, &expr.span);
        let Some(chained) = ManuallyDrop::into_inner(chained) else { return result };
        result?.discard();
        Ok(chained)
    }

    /// A struct's function comes before a built-in member of its name.
    #[inline(always)]
    fn has_own_function(&self, receiver: &Value, site: &Site, span: &Span) -> bool {
        let Value::Struct(keys) = receiver else { return false };
        self.now_at(span);
        let is_function = |own: Value| own.consume(|own| matches!(own, Value::Function(_)));
        keys.lookup(&site.name.key, None).is_some_and(is_function)
    }

    /// Runs a built-in on one value and the arguments after it, of which there are at most three.
    #[inline(always)]
    fn run_on(
        &mut self,
        builtin: &'static Builtin,
        first: Value,
        rest: &[Argument],
        span: &Span,
    ) -> Result<Value> {
        // Each count is written out, so that the values are set and dropped with no loop.
        macro_rules! run {
            ($($argument:ident),*) => {{
                $(let $argument = self.eval(&$argument.value)?;)*
                let values = ManuallyDrop::new([first, $($argument),*]);
                let result = match builtin.shortcut.and_then(|shortcut| shortcut.run(&*values)) {
                    Some(result) => Ok(result),
                    None => self.run_builtin(builtin, &*values, &[], span),
                };
                finally(result, #[inline(always)] || {
                    let [first, $($argument),*] = ManuallyDrop::into_inner(values);
                    first.discard();
                    $($argument.discard();)*
                })
            }};
        }
        match rest {
            [] => run!(),
            [second] => run!(second),
            [second, third] => run!(second, third),
            [second, third, fourth] => run!(second, third, fourth),
            _ => misrouted(),
        }
    }

    #[inline(always)]
    fn run_builtin(
        &mut self,
        builtin: &'static Builtin,
        values: &[Value],
        others: &[(Text, Value)],
        span: &Span,
    ) -> Result<Value> {
        self.enter_site(span);
        let args = Args { signature: &builtin.signature, values, others };
        let result = (builtin.run)(self, &args).at(span)?;
        match check_memory() {
            Ok(()) => Ok(result),
            Err(error) => Err(result.consume(|_| error.at(*span))),
        }
    }

    /// Records which built-in call or tag is about to run.
    #[inline(always)]
    pub(super) fn enter_site(&mut self, span: impl Borrow<Span>) {
        self.context.site = *span.borrow();
        self.now_at(span);
    }

    /// Calls a built-in in any way. For a member call, `receiver` says which argument is given already.
    #[inline(never)]
    pub(super) fn call_builtin(
        &mut self,
        builtin: &'static Builtin,
        receiver: Option<(usize, Value)>,
        arguments: &[Argument],
        &span: &Span,
    ) -> Result<Value> {
        if arguments.first().is_some_and(|first| first.name.is_some()) {
            return self.call_builtin_by_names(builtin, receiver, arguments, span);
        }
        let mut values = SmallVec::<[Value; 4]>::new();
        let mut rest = arguments;
        if let (None, [first, others @ ..]) = (&receiver, arguments)
            && builtin.first_argument != Evaluation::Plain
        {
            values.push(match builtin.first_argument {
                Evaluation::Column => self.column_or_value(&first.value)?,
                _ => self.probe(&first.value)?.unwrap_or_default(),
            });
            rest = others;
        }
        let mut receiver = receiver;
        for argument in rest {
            if let Some((_, value)) = receiver.take_if(|(position, _)| *position == values.len()) {
                values.push(value);
            }
            values.push(self.eval(&argument.value)?);
        }
        if let Some((position, value)) = receiver {
            values.resize(position, Value::Null);
            values.push(value);
        }
        if !builtin.signature.accepts(values.len()) {
            return Err(wrong_count(builtin, values.len()).at(span));
        }
        self.run_builtin(builtin, &values, &[], &span)
    }

    #[inline(never)]
    fn call_builtin_by_names(
        &mut self,
        builtin: &'static Builtin,
        receiver: Option<(usize, Value)>,
        arguments: &[Argument],
        span: Span,
    ) -> Result<Value> {
        let signature = &builtin.signature;
        let function = signature.name;
        let Actuals { positional, named } = self.actuals(arguments)?;
        let mut values: Vec<_> = positional.into_iter().map(Some).collect();
        values.resize(values.len().max(signature.count()), None);
        let mut others = vec![];
        for (name, value) in named {
            match signature.position(&name) {
                Some(index) => values[index] = Some(value),
                None if signature.open => others.push((name, value)),
                None => {
                    let message =
                        format!("the function [{function}] has no argument named [{name}]");
                    return Err(Error::expression(message)
                        .suggest(&name, signature.names())
                        .at(span));
                }
            }
        }
        if let Some((position, value)) = receiver {
            values[position] = Some(value);
        }
        if let Some((name, _)) = signature
            .names()
            .zip(&values)
            .take(signature.required.len())
            .find(|(_, value)| value.is_none())
        {
            let message = format!("missing required argument [{name}] for function [{function}]");
            return Err(Error::expression(message).at(span));
        }
        let values: Vec<_> = values.into_iter().map(Option::unwrap_or_default).collect();
        self.run_builtin(builtin, &values, &others, &span)
    }
}

/// The built-in that a node calls, and its `N` arguments.
#[inline(always)]
pub(super) fn plain_call<const N: usize>(expr: &Expr) -> (&'static Builtin, &[Argument; N]) {
    match &expr.kind {
        ExprKind::Call(call)
            if let (Some(binding), Some(arguments)) = (call.binding, call.arguments.as_array()) =>
        {
            (builtins::function(binding), arguments)
        }
        _ => misrouted(),
    }
}

#[cold]
fn wrong_count(builtin: &Builtin, given: usize) -> Error {
    let signature = &builtin.signature;
    let (function, most) = (signature.name, signature.count());
    let usage = format!("{function}({})", signature.names().collect::<Vec<_>>().join(", "));
    Error::expression(match signature.names().nth(given).filter(|_| given < most) {
        Some(missing) => {
            format!("too few arguments for function [{function}] call, [{missing}] is missing")
        }
        None => {
            format!("too many arguments for function [{function}] call, it takes at most {most}")
        }
    })
    .detail(usage)
}
