//! `for`, `while` and `do`. Most forms of `cfloop` are tags.

use super::Frame;
use super::assign::is_same_path;
use super::flow::{Flow, turn};
use super::operators::Orderings;
use super::target::{InSlot, InVariable, Target};
use crate::diagnostic::Span;
use crate::syntax::tree::{Expr, ExprKind, Loop, LoopKind, Stmt};
use crate::text::split_at_any;
use crate::value::{At, Result, Value};

/// The head of `for (…; i <= bound; i++)`, with any ordering and either step.
struct Counter<'e> {
    variable: &'e Expr,
    condition: &'e Expr,
    accepted: Orderings,
    bound: &'e Expr,
    step: &'e Expr,
}

impl<'e> Counter<'e> {
    fn of(condition: &'e Option<Expr>, step: &'e Option<Expr>) -> Option<Self> {
        let (condition, step) = condition.as_ref().zip(step.as_ref())?;
        match (&condition.kind, &step.kind) {
            (ExprKind::Compare(op, variable, bound), ExprKind::Increment { target, .. })
                if matches!(variable.kind, ExprKind::Slot(_) | ExprKind::Variable(_))
                    && is_same_path(variable, target) =>
            {
                Some(Self { variable, condition, accepted: Orderings::of(*op)?, bound, step })
            }
            _ => None,
        }
    }
}

/// Runs a loop over the items before the first failure, and then fails with that if it was reached.
pub(super) fn until_failure<T>(
    items: impl Iterator<Item = Result<T>>,
    span: Span,
    run: impl FnOnce(&mut dyn Iterator<Item = T>) -> Result<Flow>,
) -> Result<Flow> {
    let mut failure = None;
    let flow = run(&mut items.map_while(|item| item.map_err(|error| failure = Some(error)).ok()))?;
    failure.map_or(Ok(flow), |error| Err(error.at(span)))
}

impl Frame<'_> {
    #[inline(never)]
    pub(super) fn repeat(
        &mut self,
        Loop { label, kind, body }: &Loop,
        &span: &Span,
    ) -> Result<Flow> {
        let label = label.as_ref().map(|label| label.key.as_str());
        match kind {
            LoopKind::For { start, condition, step } => {
                start.iter().try_for_each(|start| self.effect(start))?;
                if let Some(counter) = Counter::of(condition, step) {
                    return match counter.variable.kind {
                        ExprKind::Slot(_) => self.count::<InSlot>(counter, body, label, &span),
                        _ => self.count::<InVariable>(counter, body, label, &span),
                    };
                }
                while condition.as_ref().map_or(Ok(true), |condition| self.truth(condition))? {
                    turn!(self, body, label, span);
                    if let Some(step) = step {
                        self.effect(step)?;
                    }
                }
            }
            LoopKind::DoWhile { condition } => loop {
                turn!(self, body, label, span);
                if !self.truth(condition)? {
                    break;
                }
            },
            LoopKind::ForIn { target, collection } => {
                return self.for_in(target, collection, body, label);
            }
        }
        Ok(Flow::Next)
    }

    /// Runs a counting loop, whose step and test look at its variable only once where they can.
    #[inline(never)]
    fn count<'e, T: Target<'e>>(
        &mut self,
        Counter { condition, step, accepted, bound, .. }: Counter<'e>,
        body: &[Stmt],
        label: Option<&str>,
        span: &Span,
    ) -> Result<Flow> {
        let mut goes_on = self.truth(condition)?;
        while goes_on {
            turn!(self, body, label, span);
            let Some(count) = self.increment_in_place::<T>(step) else {
                self.effect(step)?;
                goes_on = self.truth(condition)?;
                continue;
            };
            goes_on = self.compare_number(count, accepted, bound, condition)?;
        }
        Ok(Flow::Next)
    }

    #[inline(never)]
    fn for_in(
        &mut self,
        target: &Expr,
        collection: &Expr,
        body: &[Stmt],
        label: Option<&str>,
    ) -> Result<Flow> {
        let span = collection.span;
        let collection = self.eval(collection)?;
        self.now_at(span);
        match collection {
            Value::Array(array) if array.takes_steps() => {
                until_failure(array.walk(), span, |all| {
                    self.each_item(all, target, body, label, span)
                })
            }
            Value::Array(array) => self.each_item(array.iter(), target, body, label, span),
            Value::Query(query) => self.each_row(
                &query,
                None,
                0..usize::MAX,
                None,
                |frame, row| {
                    frame.assign(target, query.row(row).into_ordered().into())?;
                    frame.block(body)
                },
                label,
            ),
            Value::Binary(bytes) => {
                let items = bytes.iter().copied().map(Value::from_byte);
                self.each_item(items, target, body, label, span)
            }
            other => match other.as_struct() {
                Some(structure) => {
                    let keys = structure.keys().into_iter().map(Value::from);
                    self.each_item(keys, target, body, label, span)
                }
                None => {
                    let list = other.to_text().at(span)?;
                    let items = split_at_any(&list, ",").filter(|_| !list.is_empty());
                    self.each_item(items.map(Value::from), target, body, label, span)
                }
            },
        }
    }

    fn each_item(
        &mut self,
        items: impl Iterator<Item = Value>,
        target: &Expr,
        body: &[Stmt],
        label: Option<&str>,
        span: Span,
    ) -> Result<Flow> {
        for item in items {
            self.assign(target, item)?;
            turn!(self, body, label, span);
            self.now_at(span);
        }
        Ok(Flow::Next)
    }
}
