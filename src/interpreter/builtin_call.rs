//! Calling a built-in: putting its arguments in the order of its signature.

use smallvec::SmallVec;

use super::arguments::FewValues;
use super::builtins::{self, Builtin, Evaluation};
use super::functions::Actuals;
use super::{Args, Frame};
use crate::diagnostic::Span;
use crate::syntax::tree::{Argument, Expr, ExprKind};
use crate::value::{At, Error, Result, Value, check_memory};

impl Frame<'_> {
    /// A built-in with `N` positional arguments, which is as many as it may have.
    #[inline(always)]
    pub(super) fn call_plain_builtin<const N: usize>(&mut self, expr: &Expr) -> Result<Value> {
        if let ExprKind::Call(call) = &expr.kind
            && let (Some(binding), Ok(arguments)) =
                (call.binding, <&[Argument; N]>::try_from(&*call.arguments))
        {
            let mut values = FewValues::<N>::default();
            for argument in arguments {
                values.push(self.eval(&argument.value)?);
            }
            let result =
                self.run_builtin(builtins::function(binding), values.as_slice(), &expr.span)?;
            values.discard();
            return Ok(result);
        }
        self.eval_any(expr)
    }

    #[inline(always)]
    fn run_builtin(
        &mut self,
        builtin: &'static Builtin,
        values: &[Value],
        span: &Span,
    ) -> Result<Value> {
        self.enter_site(*span);
        check_memory().at(*span)?;
        (builtin.run)(self, &Args { signature: &builtin.signature, values, others: &[] })
            .map_err(|error| error.at(*span))
    }

    /// Records which built-in call or tag is about to run.
    #[inline(always)]
    pub(super) fn enter_site(&mut self, span: Span) {
        self.context.site = span;
        self.now_at(span);
    }

    /// Calls a built-in. For a member call, `receiver` says which argument is given already.
    #[inline(always)]
    pub(super) fn call_builtin(
        &mut self,
        builtin: &'static Builtin,
        receiver: Option<(usize, Value)>,
        arguments: &[Argument],
        span: Span,
    ) -> Result<Value> {
        const FEW: usize = 4;
        let count = arguments.len() + 1;
        match receiver {
            Some((0, receiver))
                if count <= FEW
                    && builtin.signature.accepts(count)
                    && arguments.first().is_none_or(|first| first.name.is_none()) =>
            {
                let mut values = FewValues::<FEW>::default();
                values.push(receiver);
                for argument in arguments {
                    values.push(self.operand(&argument.value)?);
                }
                let result = self.run_builtin(builtin, values.as_slice(), &span)?;
                values.discard();
                Ok(result)
            }
            _ => self.call_builtin_in_any_way(builtin, receiver, arguments, span),
        }
    }

    #[inline(never)]
    fn call_builtin_in_any_way(
        &mut self,
        builtin: &'static Builtin,
        receiver: Option<(usize, Value)>,
        arguments: &[Argument],
        span: Span,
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
        self.run_builtin(builtin, &values, &span)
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
        self.enter_site(span);
        (builtin.run)(self, &Args { signature, values: &values, others: &others }).at(span)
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
