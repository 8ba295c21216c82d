//! The tags that branch, loop and catch, which become the same nodes as their script forms.

use std::mem;

use super::markup::{Opening, Piece};
use super::{after_name, no_more, siblings};
use crate::diagnostic::Span;
use crate::syntax::attribute::{name_and_value, next_attribute, take, take_constant};
use crate::syntax::builder::{Builder, Context};
use crate::syntax::error::syntax_error;
use crate::syntax::expression::undouble;
use crate::syntax::grammar::{Pair, Rule, inner};
use crate::syntax::script::{switch, while_loop};
use crate::syntax::tree::{Case, Catch, Expr, ExprKind, Loop, Stmt, StmtKind, Try};
use crate::syntax::{Result, parse_variable};

impl Builder<'_> {
    pub(super) fn if_tag(&mut self, tag: &Opening, body: &[Piece], span: Span) -> Result<Stmt> {
        let mut branches = vec![];
        let (mut condition, mut block) = (Some(self.tag_value(tag)?), vec![]);
        for run in siblings(body) {
            let Some(next) = run[0].tag_among(&["else", "elseif"]) else {
                self.piece(run, &mut block)?;
                continue;
            };
            let Some(finished) = condition.take() else {
                return Err(self.error(next.pair.as_str(), "no branch can follow `<cfelse>`"));
            };
            branches.push((finished, mem::take(&mut block)));
            if next.name == "elseif" {
                condition = Some(self.tag_value(next)?);
            } else {
                no_more(self.tag_attributes(next)?, next)?;
            }
        }
        if let Some(last) = condition {
            branches.push((last, mem::take(&mut block)));
        }
        Ok(Stmt { kind: StmtKind::If { branches, otherwise: block }, span })
    }

    pub(super) fn switch_tag(&mut self, tag: &Opening, body: &[Piece], span: Span) -> Result<Stmt> {
        let mut attributes = self.tag_attributes(tag)?;
        let subject = self.required(&mut attributes, "expression", tag)?.value;
        no_more(attributes, tag)?;
        let mut cases = vec![];
        for run in siblings(body) {
            // Nothing between the cases ever runs.
            let Some(case) = run[0].tag_among(&["case", "defaultcase"]) else { continue };
            let mut attributes = self.tag_attributes(case)?;
            let (mut value, mut delimiters) = (None, None);
            if case.name == "case" {
                value = Some(self.required(&mut attributes, "value", case)?.value);
                let given = take(&mut attributes, "delimiters")
                    .or_else(|| take(&mut attributes, "delimiter"));
                delimiters = Some(given.map_or_else(|| self.text(",", span), |it| it.value));
            }
            no_more(attributes, case)?;
            cases.push(Case {
                value,
                delimiters,
                body: self.pieces(&run[1..])?,
                ends_switch: true,
            });
        }
        switch(subject, cases, span)
    }

    pub(super) fn try_tag(&mut self, body: &[Piece], span: Span) -> Result<Stmt> {
        let mut attempt = Try { body: vec![], catches: vec![], finally: vec![] };
        let mut has_handler = false;
        for run in siblings(body) {
            let handler = run[0].tag_among(&["catch", "finally"]);
            has_handler |= handler.is_some();
            match handler {
                None => self.piece(run, &mut attempt.body)?,
                Some(tag) if tag.name == "catch" => {
                    attempt.catches.push(self.catch_tag(tag, &run[1..])?);
                }
                Some(tag) => {
                    no_more(self.tag_attributes(tag)?, tag)?;
                    attempt.finally.extend(self.pieces(&run[1..])?);
                }
            }
        }
        if !has_handler {
            return Err(syntax_error(span, "`<cftry>` needs a `<cfcatch>` or a `<cffinally>`"));
        }
        Ok(Stmt { kind: StmtKind::Try(Box::new(attempt)), span })
    }

    fn catch_tag(&mut self, tag: &Opening, body: &[Piece]) -> Result<Catch> {
        let span = self.span(tag.pair.as_str());
        let mut attributes = self.tag_attributes(tag)?;
        let kind = take_constant(&mut attributes, "type")?;
        let kind = self.name(kind.as_deref().unwrap_or("any"));
        let name = self.name("cfcatch");
        let cfcatch = || Expr::new(ExprKind::Variable(name.clone().into()), span);
        let mut block = vec![];
        // `name` gives the error a second name.
        if let Some(alias) = take(&mut attributes, "name") {
            let target = parse_variable(&alias.constant()?, alias.span)
                .ok_or_else(|| alias.must_be("a variable's name"))?;
            let kind = ExprKind::Assign { target: Box::new(target), value: Box::new(cfcatch()) };
            block.push(Stmt { kind: StmtKind::Expr(Expr::new(kind, span)), span });
        }
        block.extend(self.pieces(body)?);
        Ok(Catch { kind, target: cfcatch(), body: block, span })
    }

    pub(super) fn loop_tag(&mut self, tag: &Opening, body: &[Piece], span: Span) -> Result<Stmt> {
        let mut parts = after_name(tag);
        let (mut condition, mut others) = (None, vec![]);
        while let Some(attribute) = next_attribute(&mut parts) {
            match name_and_value(attribute.clone()) {
                (name, Some(value)) if name.eq_ignore_ascii_case("condition") => {
                    condition = Some(value);
                }
                _ => others.push(attribute),
            }
        }
        let condition = match condition {
            Some(value) => self.loop_condition(value)?,
            None if tag.name == "while" => self.tag_value(tag)?,
            None => return self.general_tag(tag, body, span),
        };
        let mut others =
            others.into_iter().map(|it| self.written_attribute(it)).collect::<Result<Vec<_>>>()?;
        let label = take_constant(&mut others, "label")?.map(|label| self.name(&label));
        no_more(others, tag)?;
        let body = self.within(Context::Loop(label.clone()), |this| this.pieces(body))?;
        let kind = while_loop(condition);
        Ok(Stmt { kind: StmtKind::Loop(Box::new(Loop { label, kind, body })), span })
    }

    /// The text between the quotes is itself an expression.
    fn loop_condition(&mut self, value: Pair) -> Result<Expr> {
        let text = value.as_str();
        let code = match value.as_rule() {
            Rule::string => undouble(&text[1..text.len() - 1], &text[..1]),
            _ => text.into(),
        };
        let place = self.span(text);
        let outer = mem::replace(&mut self.copied_from, place);
        let read = self.read(Rule::loop_condition, &code);
        // The text ends at a quote, so no further line of input could finish it.
        self.ran_out = false;
        let condition = self.expression(inner(read?));
        self.copied_from = outer;
        condition
    }

    pub(super) fn jump_tag(&mut self, tag: &Opening, span: Span) -> Result<Stmt> {
        // The label may be written as `<cfbreak outer>`, `<cfbreak "outer">` or in full.
        let label = match self.tag_attributes(tag)?.pop() {
            Some(label) if label.name.is("label") => Some(self.name(&label.constant()?)),
            other => other.map(|word| word.name),
        };
        self.jump(&tag.name, label, span)
    }
}
