//! Statements, and the flow of control between them.

use super::Frame;
use crate::diagnostic::Span;
use crate::syntax::tree::{Block, Expr, Stmt, StmtKind};
use crate::text::{Literal, Name};
use crate::value::{At, Result};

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
            StmtKind::Text { text } => self.text_statement(text, &statement.span),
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
    fn text_statement(&mut self, text: &Literal, span: &Span) -> Result<Flow> {
        if self.context.output.takes_markup() {
            self.write(text).at(span)?;
        }
        Ok(Flow::Next)
    }

    #[inline(never)]
    fn print_statement(&mut self, expr: &Expr) -> Result<Flow> {
        let value = self.eval_routed(expr)?;
        let printed = match self.context.sql.body {
            Some(_) => self.print_in_query(expr, &value),
            None if self.context.output.takes_markup() => self.print(&value),
            None => Ok(()),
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
}
