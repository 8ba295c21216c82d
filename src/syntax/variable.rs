//! Variable paths in strings, such as a loop's `index` or the argument of `isDefined`.

use super::tree::{Expr, ExprKind, Scope};
use crate::diagnostic::Span;
use crate::limits::TREE_DEPTH;
use crate::text::{Literal, Name};

/// Parses a path such as `a.b["c"][1]`, giving every node the same span.
///
/// An index is a constant, or a path that has no index itself. This runs while pages do, so it
/// does without pest.
pub fn parse_variable(text: &str, span: Span) -> Option<Expr> {
    let node = |kind| Expr::new(kind, span);
    let (root, mut rest) = split_name(text.trim())?;
    if root.starts_with(|c: char| c.is_ascii_digit()) {
        return None;
    }
    let mut path = node(match Scope::named(root) {
        Some(scope) => ExprKind::Scope(scope),
        None => ExprKind::Variable(Name::new(root).into()),
    });
    for _ in 0..TREE_DEPTH {
        if rest.is_empty() {
            return Some(path);
        }
        let object = Box::new(path);
        path = node(if let Some(after_dot) = rest.strip_prefix('.') {
            let name;
            (name, rest) = split_name(after_dot)?;
            ExprKind::Member { object, site: Name::new(name).into(), safe: false }
        } else {
            let index;
            (index, rest) = split_index(rest.strip_prefix('[')?.trim_start(), span)?;
            rest = rest.trim_start().strip_prefix(']')?;
            ExprKind::Index { object, index: Box::new(node(index)) }
        });
    }
    None
}

fn split_name(text: &str) -> Option<(&str, &str)> {
    let rest = text.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || "_$€£".contains(c));
    (rest.len() < text.len()).then(|| text.split_at(text.len() - rest.len()))
}

fn split_index(text: &str, span: Span) -> Option<(ExprKind, &str)> {
    let Some(quote) = text.chars().next().filter(|c| matches!(c, '"' | '\'')) else {
        let (index, rest) = text.split_at(text.find(['[', ']'])?);
        let number = index.trim_end().parse::<u32>().map(|number| ExprKind::Number(number.into()));
        return Some((number.ok().or_else(|| Some(parse_variable(index, span)?.kind))?, rest));
    };
    let (mut key, mut rest) = (String::new(), text);
    loop {
        let part;
        (part, rest) = rest[1..].split_once(quote)?;
        key.push_str(part);
        if !rest.starts_with(quote) {
            return Some((ExprKind::Text(Literal::new(&key)), rest));
        }
        key.push(quote);
    }
}
