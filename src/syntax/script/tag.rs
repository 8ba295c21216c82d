//! Tags written in script, and what they share with tags proper.

use crate::diagnostic::Span;
use crate::syntax::Result;
use crate::syntax::attribute::{add_missing, name_and_value};
use crate::syntax::builder::{Builder, Context};
use crate::syntax::error::syntax_error;
use crate::syntax::grammar::{Pair, Parts, Rule};
use crate::syntax::tree::{Attribute, Block, Stmt, StmtKind, Tag};
use crate::text::Name;

/// The attributes of `cfparam`. Any other word after `param` is a type or a variable.
const PARAM_ATTRIBUTES: [&str; 8] =
    ["name", "type", "default", "min", "max", "maxLength", "pattern", "attributeCollection"];

impl Builder<'_> {
    pub fn script_tag(&mut self, pair: Pair) -> Result<Stmt> {
        let (rule, text) = (pair.as_rule(), pair.as_str());
        let mut parts = Parts::of(pair);
        if rule == Rule::import {
            let path = self.operand(parts.required())?;
            let attributes = vec![self.unnamed_attribute("import", path)?];
            return self.tag("import", attributes, self.span(text), |_| Ok(None));
        }
        let written = parts.required().as_str();
        let name = if rule == Rule::call_tag { &written["cf".len()..] } else { written };
        let mut head = self.span(written);
        let mut attributes = vec![];
        if let Some(list) = parts.optional(Rule::call_attributes) {
            head = head.to(self.span(list.as_str()));
            attributes = self.attributes(&mut Parts::of(list))?;
        } else {
            if let Some(value) = parts.optional(Rule::expression) {
                let value = self.expression(value)?;
                attributes.push(self.unnamed_attribute(&name.to_ascii_lowercase(), value)?);
            } else if name.eq_ignore_ascii_case("param") {
                attributes = self.short_param(&mut parts)?;
            }
            add_missing(&mut attributes, self.attributes(&mut parts)?);
            head = attributes.last().map_or(head, |last| head.to(last.span));
        }
        let body = parts.next();
        let span = if body.is_some() { head } else { self.span(text) };
        self.tag(name, attributes, span, |this| body.map(|body| this.body(body)).transpose())
    }

    /// Spells out `param x`, `param x = 1` and `param numeric x = 1`.
    fn short_param(&mut self, parts: &mut Parts) -> Result<Vec<Attribute>> {
        let mut next_word = || {
            let next = parts.peek().filter(|next| next.as_rule() == Rule::script_attribute)?;
            let (word, value) = name_and_value(next);
            let is_attribute = PARAM_ATTRIBUTES.iter().any(|name| name.eq_ignore_ascii_case(word));
            if value.is_some() && is_attribute {
                return None;
            }
            parts.next();
            Some((word, value))
        };
        let Some((mut variable, mut default)) = next_word() else { return Ok(vec![]) };
        let mut attributes = vec![];
        if let Some(second) = default.is_none().then(next_word).flatten() {
            attributes.push(self.implied_attribute("type", variable));
            (variable, default) = second;
        }
        attributes.push(self.implied_attribute("name", variable));
        if let Some(default) = default {
            let value = self.expression(default)?;
            let span = value.span;
            attributes.push(self.attribute("default", value, span));
        }
        Ok(attributes)
    }

    /// A tag that has no node of its own, in whichever form it was written.
    pub fn tag(
        &mut self,
        name: &str,
        attributes: Vec<Attribute>,
        span: Span,
        body: impl FnOnce(&mut Self) -> Result<Option<Block>>,
    ) -> Result<Stmt> {
        let name = self.name(name);
        let mut tag = Tag {
            name,
            attributes,
            body: None,
            span,
            binding: None,
            detached: None,
            in_query_tag: false,
        };
        tag.body = if tag.is_loop() {
            let label = tag.attribute("label").map(Attribute::constant).transpose()?;
            let label = label.map(|label| self.name(&label));
            self.within(Context::Loop(label), body)?
        } else if tag.name.is("thread") {
            self.within(Context::Thread, body)?
        } else {
            body(self)?
        };
        Ok(Stmt { kind: StmtKind::Tag(Box::new(tag)), span })
    }

    pub fn script_jump(&mut self, pair: Pair, span: Span) -> Result<Stmt> {
        let mut parts = Parts::of(pair);
        let word = parts.required().as_str().to_ascii_lowercase();
        let label = parts.next().map(|label| self.name(label.as_str().trim_matches(['"', '\''])));
        let word = word.trim_start_matches("cf");
        // In script, a plain `break` or `continue` with nothing to leave leaves the function or page.
        if word != "rethrow" && label.is_none() && !self.can_jump(word, None) {
            return Ok(Stmt { kind: StmtKind::Return(None), span });
        }
        self.jump(word, label, span)
    }

    /// `break`, `continue` or `rethrow`, each of which needs something around it.
    pub fn jump(&mut self, word: &str, label: Option<Name>, span: Span) -> Result<Stmt> {
        if word == "rethrow" {
            if !self.contexts.contains(&Context::Try) {
                return Err(syntax_error(span, "`rethrow` belongs inside a catch"));
            }
            return Ok(Stmt { kind: StmtKind::Rethrow, span });
        }
        if !self.can_jump(word, label.as_ref()) {
            let labelled = label.map(|label| format!(" labelled `{label}`")).unwrap_or_default();
            return Err(syntax_error(span, format!("`{word}` belongs inside a loop{labelled}")));
        }
        let kind = if word == "break" { StmtKind::Break(label) } else { StmtKind::Continue(label) };
        Ok(Stmt { kind, span })
    }

    fn can_jump(&self, word: &str, label: Option<&Name>) -> bool {
        let is_same_task = |it: &&Context| !matches!(it, Context::Function | Context::Thread);
        self.contexts.iter().rev().take_while(is_same_task).any(|context| match context {
            Context::Loop(named) => label.is_none() || named.as_ref() == label,
            Context::Switch => label.is_none() && word == "break",
            _ => false,
        })
    }
}
