//! Statements, and the flow of control between them.

use super::Frame;
use super::assign::is_same_path;
use super::operators::Orderings;
use super::target::{InSlot, InVariable, Target};
use crate::diagnostic::Span;
use crate::syntax::tree::{Block, Case, Expr, ExprKind, Loop, LoopKind, Stmt, StmtKind, Switch};
use crate::text::{Literal, Name, split_at_any};
use crate::value::{At, Result, Value};

/// How a statement ended. It is a whole word, so that a `Result<Flow>` comes back in registers.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(usize)]
#[must_use]
pub(super) enum Flow {
    Next,
    Break,
    Continue,
    /// The value waits in the context.
    Return,
}

impl Flow {
    #[inline(always)]
    pub fn is_next(self) -> bool {
        self == Self::Next
    }
}

/// Runs a loop's body once, and leaves the enclosing function if the loop is over.
macro_rules! turn {
    ($frame:expr, $body:expr, $label:expr, $span:expr) => {
        let flow = $frame.block($body)?;
        if !flow.is_next()
            && let Some(flow) = $frame.flow_out_of_loop(flow, $label)
        {
            return Ok(flow);
        }
        $crate::value::At::at($frame.tick(), $span)?;
    };
}
pub(super) use turn;

/// The head of `for (…; i <= bound; i++)`, with any comparison and step.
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

impl Frame<'_> {
    #[inline(always)]
    pub(super) fn block(&mut self, block: &[Stmt]) -> Result<Flow> {
        for statement in block {
            if let StmtKind::Expr(expr) = &statement.kind {
                self.effect(expr)?;
                continue;
            }
            let flow = match &statement.kind {
                StmtKind::If { branches, otherwise } => match self.choose(branches, otherwise)? {
                    [] => continue,
                    [Stmt { kind: StmtKind::Expr(expr), .. }] => {
                        self.effect(expr).map(|()| Flow::Next)
                    }
                    [only] => self.statement(only),
                    body => self.nested_block(body),
                },
                _ => self.statement(statement),
            }?;
            if !flow.is_next() {
                return Ok(flow);
            }
        }
        Ok(Flow::Next)
    }

    /// Each arm is one call, so that this function needs no stack frame of its own.
    #[inline(never)]
    fn statement(&mut self, statement: &Stmt) -> Result<Flow> {
        match &statement.kind {
            StmtKind::Text { text, in_output } => {
                self.text_statement(text, *in_output, &statement.span)
            }
            StmtKind::Print(expr) => self.print_statement(expr),
            StmtKind::Switch(switch) => self.switch(switch),
            StmtKind::Loop(repeat) => self.repeat(repeat, &statement.span),
            StmtKind::Try(attempt) => self.attempt(attempt),
            StmtKind::Return(value) => self.return_statement(value.as_ref()),
            StmtKind::Tag(tag) => self.tag(tag),
            StmtKind::If { .. } => self.nested_block(std::slice::from_ref(statement)),
            _ => self.rarer_statement(statement),
        }
    }

    #[inline(never)]
    fn rarer_statement(&mut self, statement: &Stmt) -> Result<Flow> {
        match &statement.kind {
            StmtKind::Break(label) => Ok(self.jump(Flow::Break, label)),
            StmtKind::Continue(label) => Ok(self.jump(Flow::Continue, label)),
            StmtKind::Rethrow => Err(self.rethrow().at(statement.span)),
            _ => self.nested_block(std::slice::from_ref(statement)),
        }
    }

    #[inline(never)]
    fn text_statement(&mut self, text: &Literal, in_output: bool, span: &Span) -> Result<Flow> {
        if in_output || self.context.output.only_in_cfoutput == 0 {
            self.write(text).at(span)?;
        }
        Ok(Flow::Next)
    }

    #[inline(never)]
    fn print_statement(&mut self, expr: &Expr) -> Result<Flow> {
        let value = self.eval_routed(expr)?;
        let printed = match self.context.sql.body {
            Some(_) => self.print_in_query(expr, &value),
            None => self.print(&value),
        };
        value.discard();
        printed.map(|()| Flow::Next).at(&expr.span)
    }

    /// The block that an `if` runs.
    #[inline(always)]
    fn choose<'b>(
        &mut self,
        branches: &'b [(Expr, Block)],
        otherwise: &'b [Stmt],
    ) -> Result<&'b [Stmt]> {
        for (condition, body) in branches {
            if self.truth(condition)? {
                return Ok(body);
            }
        }
        Ok(otherwise)
    }

    #[inline(never)]
    fn nested_block(&mut self, block: &[Stmt]) -> Result<Flow> {
        self.block(block)
    }

    #[inline(never)]
    fn return_statement(&mut self, value: Option<&Expr>) -> Result<Flow> {
        if let Some(value) = value {
            let value = self.eval_routed(value)?;
            std::mem::replace(&mut self.context.returned, value).discard();
        }
        Ok(Flow::Return)
    }

    fn jump(&mut self, flow: Flow, label: &Option<Name>) -> Flow {
        self.context.label.clone_from(label);
        flow
    }

    /// What a loop gives its surroundings after its body ended with `flow`, or `None` to go on.
    pub(super) fn flow_out_of_loop(&mut self, flow: Flow, label: Option<&str>) -> Option<Flow> {
        let named = self.context.label.as_ref();
        if flow == Flow::Return
            || named.is_some_and(|named| !label.is_some_and(|own| named.is(own)))
        {
            return Some(flow);
        }
        self.context.label = None;
        (flow == Flow::Break).then_some(Flow::Next)
    }

    #[inline(never)]
    fn repeat(&mut self, Loop { label, kind, body }: &Loop, &span: &Span) -> Result<Flow> {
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
        let items: Vec<Value> = match collection {
            Value::Array(array) => return self.each_item(array.iter(), target, body, label, span),
            Value::Query(query) => {
                return self.each_row(
                    &query,
                    0..usize::MAX,
                    None,
                    |frame, row| {
                        frame.assign(target, query.row(row).into())?;
                        frame.block(body)
                    },
                    label,
                );
            }
            Value::Binary(bytes) => {
                let items = bytes.iter().map(|&byte| i32::from(byte as i8).into());
                return self.each_item(items, target, body, label, span);
            }
            other => match other.as_struct() {
                Some(structure) => structure.keys().into_iter().map(Value::from).collect(),
                None => {
                    let list = other.to_text().at(span)?;
                    let items = list.split(',').filter(|_| !list.is_empty());
                    items.map(Value::from).collect()
                }
            },
        };
        self.each_item(items.into_iter(), target, body, label, span)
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

    #[inline(never)]
    fn switch(&mut self, Switch { subject, cases }: &Switch) -> Result<Flow> {
        let subject = self.eval(subject)?;
        let mut start = None;
        for (index, case) in cases.iter().enumerate() {
            if self.case_matches(case, &subject)? {
                start = Some(index);
                break;
            }
        }
        // Lucee runs the default case after all the others, wherever it stands.
        let matched =
            cases[start.unwrap_or(cases.len())..].iter().filter(|case| case.value.is_some());
        for case in matched.chain(cases.iter().filter(|case| case.value.is_none())) {
            match self.block(&case.body)? {
                flow if case.ends_switch => return Ok(flow),
                Flow::Next => {}
                Flow::Break if self.context.label.is_none() => break,
                flow => return Ok(flow),
            }
        }
        Ok(Flow::Next)
    }

    #[inline(always)]
    fn case_matches(&mut self, case: &Case, subject: &Value) -> Result<bool> {
        let Some(expr) = &case.value else { return Ok(false) };
        let value = self.eval_routed(expr)?;
        let matches = match (&case.delimiters, &value) {
            (Some(delimiters), Value::Text(list)) => {
                is_listed(subject, list, &self.text(delimiters)?)
            }
            _ => subject.equals(&value),
        };
        value.discard();
        matches.at(&expr.span)
    }
}

#[inline(never)]
fn is_listed(subject: &Value, list: &str, delimiters: &str) -> Result<bool> {
    for item in split_at_any(list, delimiters) {
        if subject.equals_text(item)? {
            return Ok(true);
        }
    }
    Ok(false)
}
