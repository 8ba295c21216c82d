//! Attributes of tags, functions and components, in every way that they can be written.

use foldhash::HashSet;

use super::Result;
use super::builder::Builder;
use super::error::syntax_error;
use super::grammar::{Pair, Parts, Rule};
use super::tree::{Attribute, Expr, ExprKind};
use crate::diagnostic::{Diagnostic, Span};

impl Builder<'_> {
    pub fn attribute(&mut self, name: &str, value: Expr, span: Span) -> Attribute {
        Attribute { name: self.name(name), value, span, binding: None, target: None }
    }

    /// An attribute that short syntax implies, as `property string id` does a `type` and a `name`.
    pub fn implied_attribute(&mut self, name: &str, text: &str) -> Attribute {
        let span = self.span(text);
        self.attribute(name, self.text(text, span), span)
    }

    /// Takes all the attributes that come next.
    pub fn attributes(&mut self, parts: &mut Parts) -> Result<Vec<Attribute>> {
        let mut attributes = vec![];
        let mut seen = HashSet::default();
        while let Some(pair) = next_attribute(parts) {
            let attribute = self.written_attribute(pair)?;
            if !seen.insert(attribute.name.clone()) {
                let message = format!("the attribute `{}` is given twice", attribute.name);
                return Err(syntax_error(attribute.span, message));
            }
            attributes.push(attribute);
        }
        Ok(attributes)
    }

    pub fn written_attribute(&mut self, pair: Pair) -> Result<Attribute> {
        let span = self.span(pair.as_str());
        let (name, value) = name_and_value(pair);
        let value = match value {
            Some(value) if value.as_rule() == Rule::expression => self.expression(value)?,
            Some(value) => self.operand(value)?,
            None => Expr::new(ExprKind::Bool(true), span),
        };
        Ok(self.attribute(name, value, span))
    }

    /// The one attribute that a tag lets go without its name, as in `include "a.cfm"`.
    pub fn unnamed_attribute(&mut self, tag: &str, value: Expr) -> Result<Attribute> {
        let name = match tag {
            "abort" => "showError",
            "break" | "continue" => "label",
            "dump" => "var",
            "exit" => "method",
            "forward" | "include" => "template",
            "import" => "path",
            "pageencoding" => "charset",
            "silent" => "bufferOutput",
            "sleep" => "time",
            "throw" if matches!(value.kind, ExprKind::Struct { .. }) => "attributeCollection",
            "throw" => "message",
            _ => return Err(syntax_error(value.span, "expected an attribute's name before this")),
        };
        let span = value.span;
        Ok(self.attribute(name, value, span))
    }
}

impl Attribute {
    /// The first of this name.
    pub fn find<'t>(attributes: &'t [Self], name: &str) -> Option<&'t Self> {
        attributes.iter().find(|attribute| attribute.name.is(name))
    }

    /// Whether it is `name="word"`, in any letter case.
    pub fn says(&self, name: &str, word: &str) -> bool {
        self.name.is(name)
            && self.value.as_text().is_some_and(|text| text.eq_ignore_ascii_case(word))
    }

    /// Whether it was written without a value, as `inject` is in `property name="a" inject;`.
    pub fn is_bare(&self) -> bool {
        matches!(self.value.kind, ExprKind::Bool(true)) && self.value.span == self.span
    }

    /// The value, where it must be known before anything runs.
    pub(super) fn constant(&self) -> Result<String> {
        Ok(match &self.value.kind {
            ExprKind::Text(text) => text.trim().into(),
            ExprKind::Bool(value) => value.to_string(),
            ExprKind::Number(value) => value.to_string(),
            _ => return Err(self.must_be("a constant")),
        })
    }

    pub(super) fn constant_boolean(&self) -> Result<bool> {
        boolean(&self.constant()?).ok_or_else(|| self.must_be("true or false"))
    }

    pub(super) fn must_be(&self, what: &str) -> Box<Diagnostic> {
        syntax_error(self.span, format!("the attribute `{}` must be {what}", self.name))
    }
}

pub fn boolean(text: &str) -> Option<bool> {
    match text.to_ascii_lowercase().as_str() {
        "true" | "yes" => Some(true),
        "false" | "no" => Some(false),
        other => other.parse::<f64>().ok().map(|number| number != 0.0),
    }
}

pub fn next_attribute<'i>(parts: &mut Parts<'i>) -> Option<Pair<'i>> {
    use Rule::{call_attribute, constant_attribute, script_attribute, tag_attribute};
    match parts.peek()?.as_rule() {
        tag_attribute | script_attribute | call_attribute | constant_attribute => parts.next(),
        _ => None,
    }
}

pub fn name_and_value(attribute: Pair<'_>) -> (&str, Option<Pair<'_>>) {
    let mut parts = Parts::of(attribute);
    (parts.required().as_str(), parts.next())
}

/// Removes the attribute of this name from a list.
pub fn take(attributes: &mut Vec<Attribute>, name: &str) -> Option<Attribute> {
    let at = attributes.iter().position(|attribute| attribute.name.is(name))?;
    Some(attributes.remove(at))
}

/// The same, for an attribute whose value must be known before anything runs.
pub fn take_constant(attributes: &mut Vec<Attribute>, name: &str) -> Result<Option<String>> {
    take(attributes, name).map(|attribute| attribute.constant()).transpose()
}

/// Adds those of `more` whose names are not there yet. If `more` repeats a name, its last one counts.
pub fn add_missing(attributes: &mut Vec<Attribute>, more: Vec<Attribute>) {
    if more.is_empty() {
        return;
    }
    let mut seen: HashSet<_> = attributes.iter().map(|attribute| attribute.name.clone()).collect();
    let start = attributes.len();
    attributes.extend(more.into_iter().rev().filter(|new| seen.insert(new.name.clone())));
    attributes[start..].reverse();
}
