//! Script statements.

mod tag;

use super::builder::{Builder, Context, Origin};
use super::error::{first_token, syntax_error};
use super::function::unsupported;
use super::grammar::{Pair, Parts, Rule, inner};
use super::tree::{
    Block, Case, Catch, Expr, ExprKind, Loop, LoopKind, Stmt, StmtKind, Switch, Try,
};
use super::{Dialect, Result};
use crate::diagnostic::Span;

pub fn entry_rule(dialect: Dialect) -> Rule {
    match dialect {
        Dialect::Article => Rule::article_script,
        Dialect::Lucee => Rule::script,
    }
}

impl Builder<'_> {
    /// Reads script up to `</cfscript>` or the end of the text.
    pub fn read_script<'i>(&mut self, text: &'i str) -> Result<Pair<'i>> {
        self.read(entry_rule(self.dialect), text)
    }

    pub fn whole_script(&mut self, text: &str) -> Result<Block> {
        let script = self.read_script(text)?;
        match first_token(&text[script.as_str().len()..]) {
            "" => self.block(Parts::of(script)),
            stray => Err(self.error(stray, "this `</cfscript>` closes nothing")),
        }
    }

    /// One statement, or one pair of braces, as the body of another statement.
    pub fn body(&mut self, statement: Pair) -> Result<Block> {
        self.nested(self.span(first_token(statement.as_str())), |this| match statement.as_rule() {
            Rule::block => this.block(Parts::of(statement)),
            _ => this.block(std::iter::once(statement)),
        })
    }

    pub fn block<'i>(&mut self, statements: impl Iterator<Item = Pair<'i>>) -> Result<Block> {
        let mut block = vec![];
        let mut doc_comment = None;
        for pair in statements {
            if pair.as_rule() == Rule::doc_comment {
                doc_comment = Some(pair.as_str());
            } else {
                self.statement(pair, doc_comment.take(), &mut block)?;
            }
        }
        Ok(block)
    }

    fn statement(
        &mut self,
        pair: Pair,
        doc_comment: Option<&str>,
        block: &mut Block,
    ) -> Result<()> {
        let span = self.span(pair.as_str());
        match pair.as_rule() {
            Rule::expression_statement => block.push(self.expression_statement(pair, span)?),
            Rule::return_statement => {
                let value = self.optional_expression(&mut Parts::of(pair))?;
                block.push(Stmt { kind: StmtKind::Return(value), span });
            }
            Rule::if_statement => block.push(self.if_statement(pair, span)?),
            Rule::switch_statement => block.push(self.switch_statement(pair, span)?),
            Rule::loop_statement => block.push(self.loop_statement(pair, span)?),
            Rule::try_statement => block.push(self.try_statement(pair)?),
            Rule::jump => block.push(self.script_jump(pair, span)?),
            Rule::block => block.extend(self.body(pair)?),
            Rule::island => block.extend(self.island(pair)?),
            Rule::function => block.extend(self.named_function(pair, doc_comment)?),
            Rule::component => self.script_component(pair, doc_comment)?,
            Rule::property => self.script_property(pair, doc_comment)?,
            Rule::static_block => self.static_block(span, |this| this.body(inner(pair)))?,
            Rule::empty_statement => {}
            _ => block.push(self.script_tag(pair)?),
        }
        Ok(())
    }

    fn expression_statement(&mut self, pair: Pair, span: Span) -> Result<Stmt> {
        let mut parts = Parts::of(pair);
        let modifiers =
            Vec::from_iter(std::iter::from_fn(|| parts.optional(Rule::variable_modifier)));
        let mut expr = self.expression(parts.required())?;
        let mut unsupported_part = None;
        for modifier in modifiers {
            if !self.variable_modifier(modifier.as_str(), &expr)? {
                unsupported_part = Some("an access modifier on a key of `this`");
            }
        }
        if parts.optional(Rule::listener).is_some() {
            if !self.written(&expr).ends_with(')') {
                return Err(syntax_error(expr.span, "only a loop can have a label"));
            }
            unsupported_part = Some("a listener on a call");
        }
        if let Some(what) = unsupported_part {
            return Ok(unsupported(what, span));
        }
        // In a file, `x;` and `var x;` make the variable an empty string.
        if self.origin != Origin::Snippet && is_plain_path(&expr) {
            let (at, value) = (expr.span, Box::new(self.text("", expr.span)));
            expr = Expr::new(ExprKind::Assign { target: Box::new(expr), value }, at);
        }
        Ok(Stmt { kind: StmtKind::Expr(expr), span })
    }

    fn if_statement(&mut self, pair: Pair, whole: Span) -> Result<Stmt> {
        let mut parts = Parts::of(pair);
        let span = self.head(whole, &parts);
        let mut branches = vec![];
        while let Some(condition) = parts.optional(Rule::condition) {
            branches.push((self.expression(inner(condition))?, self.body(parts.required())?));
        }
        let otherwise = parts.next().map(|body| self.body(body)).transpose()?.unwrap_or_default();
        Ok(Stmt { kind: StmtKind::If { branches, otherwise }, span })
    }

    fn switch_statement(&mut self, pair: Pair, whole: Span) -> Result<Stmt> {
        let mut parts = Parts::of(pair);
        let span = self.head(whole, &parts);
        let subject = self.expression(inner(parts.required()))?;
        let mut cases = vec![];
        for case in Parts::of(parts.required()) {
            let mut parts = Parts::of(case);
            let value = self.optional_expression(&mut parts)?;
            let body =
                self.nested(span, |this| this.within(Context::Switch, |this| this.block(parts)))?;
            cases.push(Case { value, delimiters: None, body, ends_switch: false });
        }
        switch(subject, cases, span)
    }

    fn loop_statement(&mut self, pair: Pair, whole: Span) -> Result<Stmt> {
        let mut parts = Parts::of(pair);
        let label = parts.optional(Rule::name).map(|label| self.name(label.as_str()));
        let form = parts.required();
        let (rule, keyword) = (form.as_rule(), self.span(first_token(form.as_str())));
        let mut parts = Parts::of(form);
        let span = if rule == Rule::do_loop { keyword } else { self.head(whole, &parts) };
        let (first, second) = (parts.required(), parts.required());
        let (kind, body) = match rule {
            Rule::for_loop => (self.for_head(first)?, second),
            Rule::while_loop => (while_loop(self.expression(inner(first))?), second),
            _ => (LoopKind::DoWhile { condition: self.expression(inner(second))? }, first),
        };
        let body = self.within(Context::Loop(label.clone()), |this| this.body(body))?;
        Ok(Stmt { kind: StmtKind::Loop(Box::new(Loop { label, kind, body })), span })
    }

    fn for_head(&mut self, pair: Pair) -> Result<LoopKind> {
        let mut parts = Parts::of(pair);
        let start = self.optional_expression(&mut parts)?;
        let mut clause =
            |rule| parts.optional(rule).map(|it| self.expression(inner(it))).transpose();
        match (start, clause(Rule::for_collection)?) {
            (Some(target), Some(collection)) => {
                Ok(LoopKind::ForIn { target: *self.target(target)?, collection })
            }
            (start, _) => {
                let condition = clause(Rule::for_condition)?;
                Ok(LoopKind::For { start, condition, step: clause(Rule::for_step)? })
            }
        }
    }

    fn try_statement(&mut self, pair: Pair) -> Result<Stmt> {
        let span = self.span(first_token(pair.as_str()));
        let mut parts = Parts::of(pair);
        self.within(Context::Try, |this| {
            let body = this.body(parts.required())?;
            let mut catches = vec![];
            while let Some(catch) = parts.optional(Rule::catch) {
                catches.push(this.catch(catch)?);
            }
            let finally = parts.next().map(|it| this.body(inner(it))).transpose()?;
            let attempt = Try { body, catches, finally: finally.unwrap_or_default() };
            Ok(Stmt { kind: StmtKind::Try(Box::new(attempt)), span })
        })
    }

    fn catch(&mut self, pair: Pair) -> Result<Catch> {
        let whole = self.span(pair.as_str());
        let mut parts = Parts::of(pair);
        let span = self.head(whole, &parts);
        let mut head = Parts::of(parts.required());
        let (kind, target) = match (head.required(), head.next()) {
            (target, None) => (self.name("any"), target),
            (kind, Some(target)) => {
                let kind = self.operand(kind)?;
                let text = kind.as_text();
                let text =
                    text.ok_or_else(|| syntax_error(kind.span, "a catch type is a constant"));
                (self.name(text?), target)
            }
        };
        let target = self.expression(target)?;
        Ok(Catch { kind, target: *self.target(target)?, body: self.body(parts.required())?, span })
    }

    /// From the start of a statement to the end of its next part.
    fn head(&self, whole: Span, parts: &Parts) -> Span {
        parts.peek().map_or(whole, |part| whole.to(self.span(part.as_str())))
    }
}

pub fn while_loop(condition: Expr) -> LoopKind {
    LoopKind::For { start: None, condition: Some(condition), step: None }
}

pub fn switch(subject: Expr, cases: Vec<Case>, span: Span) -> Result<Stmt> {
    if cases.iter().filter(|case| case.value.is_none()).count() > 1 {
        return Err(syntax_error(span, "this switch has more than one default case"));
    }
    let by_text = cases.iter().any(|case| case.delimiters.is_some());
    Ok(Stmt { kind: StmtKind::Switch(Box::new(Switch { subject, cases, by_text })), span })
}

fn is_plain_path(mut expr: &Expr) -> bool {
    loop {
        match &expr.kind {
            ExprKind::Member { object, .. }
            | ExprKind::Index { object, .. }
            | ExprKind::Declare(object) => match object.kind {
                ExprKind::Scope(_) => return true,
                _ => expr = object,
            },
            other => return matches!(other, ExprKind::Variable(_)),
        }
    }
}
