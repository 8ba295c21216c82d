//! What an expression or an attribute says by itself, with no need to follow a variable.

use super::Word;
use crate::syntax::tree::{Attribute, Expr, ExprKind};

/// Whether this value of a `localMode` setting turns it on.
pub fn is_modern(value: &Expr) -> bool {
    truth(value) == Some(true)
        || value.as_text().is_some_and(|mode| Word(mode).is_any(&["modern", "always"]))
}

/// Whether it is `false`, 0 or the empty string.
pub fn is_nothing(value: &Expr) -> bool {
    truth(value) == Some(false) || value.as_text().is_some_and(|text| text.is_empty())
}

/// The truth of a literal.
pub fn truth(value: &Expr) -> Option<bool> {
    match &value.kind {
        ExprKind::Bool(truth) => Some(*truth),
        ExprKind::Number(number) => Some(*number != 0.0),
        ExprKind::Text(text) if Word(text).is_any(&["true", "yes", "1"]) => Some(true),
        ExprKind::Text(text) if Word(text).is_any(&["false", "no", "0"]) => Some(false),
        _ => None,
    }
}

pub fn is_constant(value: &Expr) -> bool {
    matches!(value.kind, ExprKind::Bool(_) | ExprKind::Number(_) | ExprKind::Text(_))
}

/// Whether it is `[]` or `{}`.
pub fn is_empty_collection(value: &Expr) -> bool {
    match &value.kind {
        ExprKind::Array(elements) => elements.is_empty(),
        ExprKind::Struct { entries, .. } => entries.is_empty(),
        _ => false,
    }
}

/// The name of the function in `name(…)`.
pub fn called(expr: &Expr) -> Option<Word<'_>> {
    let ExprKind::Call(call) = &expr.kind else { return None };
    let ExprKind::Variable(site) = &call.callee.kind else { return None };
    Some((&site.name).into())
}

/// The value of the attribute of this name, if it is there and is plain text.
pub fn attribute_text<'t>(attributes: &'t [Attribute], name: &str) -> Option<Word<'t>> {
    Attribute::find(attributes, name)?.value.as_text().map(|text| Word(text.trim()))
}
