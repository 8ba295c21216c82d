//! Names as CFML compares them.

use std::fmt;
use std::hash::{Hash, Hasher};

use crate::syntax::tree::Expr;
use crate::text::Name;

/// A piece of the source that is compared without regard to letter case.
#[derive(Clone, Copy, Debug)]
pub struct Word<'t>(pub &'t str);

impl<'t> Word<'t> {
    /// The source of an expression, such that `arguments.id` and `id` are the same word.
    pub fn of_expr(expr: &Expr, source: &'t str) -> Self {
        let text = source.get(expr.span.range()).unwrap_or_default().trim_matches(['"', '\'', '#']);
        match text.split_once('.') {
            Some((scope, rest)) if Word(scope).is_any(&["arguments", "local", "variables"]) => {
                Self(rest)
            }
            _ => Self(text),
        }
    }

    pub fn is(self, other: &str) -> bool {
        self.0.eq_ignore_ascii_case(other)
    }

    pub fn is_any(self, others: &[&str]) -> bool {
        others.iter().any(|other| self.is(other))
    }

    pub fn starts_with(self, prefix: &str) -> bool {
        self.0.get(..prefix.len()).is_some_and(|head| Word(head).is(prefix))
    }

    pub fn ends_with(self, suffix: &str) -> bool {
        let start = self.0.len().checked_sub(suffix.len());
        start.and_then(|start| self.0.get(start..)).is_some_and(|tail| Word(tail).is(suffix))
    }

    pub fn contains(self, part: &str) -> bool {
        part.is_empty()
            || self
                .0
                .as_bytes()
                .windows(part.len())
                .any(|run| run.eq_ignore_ascii_case(part.as_bytes()))
    }
}

impl<'t> From<&'t Name> for Word<'t> {
    fn from(name: &'t Name) -> Self {
        Self(name.spelled.as_str())
    }
}

impl PartialEq for Word<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.is(other.0)
    }
}

impl Eq for Word<'_> {}

impl Hash for Word<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.bytes().for_each(|byte| state.write_u8(byte.to_ascii_lowercase()));
    }
}

impl fmt::Display for Word<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0)
    }
}
