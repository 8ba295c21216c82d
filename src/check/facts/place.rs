//! Which variable, key or element an expression names.

use std::fmt;

use smallvec::SmallVec;

use super::{BodyId, TOP, Word};
use crate::limits;
use crate::syntax::tree::{Expr, ExprKind, Scope};
use crate::text::is_in_name;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Step<'t> {
    Key(Word<'t>),
    /// A key that is known only by the source of its expression.
    Computed(Word<'t>),
}

impl<'t> Step<'t> {
    pub fn of_index(index: &'t Expr, source: &'t str) -> Self {
        match index.as_text() {
            Some(key) => Self::Key(Word(key.as_str())),
            None => Self::Computed(Word::of_expr(index, source)),
        }
    }

    pub fn is_computed(&self) -> bool {
        matches!(self, Self::Computed(_))
    }
}

pub type Steps<'t> = SmallVec<[Step<'t>; 2]>;

/// A variable and the keys below it, as written.
#[derive(Clone, Debug, Default)]
pub struct Path<'t> {
    pub scope: Option<Scope>,
    pub steps: Steps<'t>,
    /// It starts with `var`.
    pub declares: bool,
}

impl<'t> Path<'t> {
    pub fn of_expr(mut expr: &'t Expr, source: &'t str) -> Option<Self> {
        let mut path = Self::default();
        while path.steps.len() < limits::CHECK_BREADTH {
            match &expr.kind {
                ExprKind::Member { object, site, .. } => {
                    path.steps.push(Step::Key((&site.name).into()));
                    expr = object;
                    continue;
                }
                ExprKind::Index { object, index } => {
                    path.steps.push(Step::of_index(index, source));
                    expr = object;
                    continue;
                }
                ExprKind::Declare(inner) => {
                    path.declares = true;
                    expr = inner;
                    continue;
                }
                ExprKind::Variable(site) => path.steps.push(Step::Key((&site.name).into())),
                ExprKind::Scope(scope) => path.scope = Some(*scope),
                _ => return None,
            }
            path.steps.reverse();
            return Some(path);
        }
        None
    }

    /// A variable that a string spells out, as in `isDefined("a.b")` or `index="local.i"`.
    pub fn of_text(text: &'t str) -> Option<Self> {
        let (dotted, index) = text.trim().split_once('[').unwrap_or((text.trim(), ""));
        let is_name = |name: &str| !name.is_empty() && name.chars().all(is_in_name);
        let mut names = dotted.split('.').take(limits::CHECK_BREADTH).peekable();
        if !names.clone().all(is_name) {
            return None;
        }
        let scope = Scope::named(names.peek()?);
        let keys = names.skip(scope.iter().count()).map(|name| Step::Key(Word(name)));
        let computed = index.strip_suffix(']').map(|index| Step::Computed(Word(index)));
        Some(Self { scope, steps: keys.chain(computed).collect(), declares: false })
    }

    pub fn join(mut self, step: Step<'t>) -> Self {
        self.steps.push(step);
        self
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Root {
    Scope(Scope),
    /// The locals and arguments of one function, closure or thread.
    Local(BodyId),
}

/// A place without the keys below its variable.
pub type Variable<'t> = (Root, Word<'t>);

/// A path whose scope has been worked out.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Place<'t> {
    pub root: Root,
    pub steps: Steps<'t>,
}

impl<'t> Place<'t> {
    pub fn variable(&self) -> Option<Variable<'t>> {
        self.steps.first().map(|(Step::Key(word) | Step::Computed(word))| (self.root, *word))
    }

    /// Whether this is a variable itself, and not a key or an element of one.
    pub fn is_whole(&self) -> bool {
        matches!(self.steps[..], [Step::Key(_)])
    }

    pub fn has_computed_key(&self) -> bool {
        self.steps.iter().any(Step::is_computed)
    }

    /// Whether it lies in a scope that simultaneous requests share.
    pub fn is_global(&self) -> bool {
        matches!(
            self.root,
            Root::Scope(Scope::Application | Scope::Session | Scope::Server | Scope::Static)
        )
    }

    pub fn prefix(&self, length: usize) -> Self {
        Self { root: self.root, steps: self.steps[..length].into() }
    }

    /// For messages about code that does not write the scope.
    pub fn without_scope(&self) -> String {
        Self { root: Root::Local(TOP), steps: self.steps.clone() }.to_string()
    }

    /// Whether `inner` is this place or lies below it.
    pub fn contains(&self, inner: &Self) -> bool {
        self.root == inner.root && inner.steps.starts_with(&self.steps)
    }

    /// Like [`Self::contains`], between functions, which may spell one key in different ways.
    pub fn may_contain(&self, inner: &Self) -> bool {
        let alike = |(a, b): (&Step, &Step)| a == b || a.is_computed() && b.is_computed();
        self.variable() == inner.variable()
            && self.steps.len() <= inner.steps.len()
            && self.steps.iter().zip(&inner.steps).all(alike)
    }

    /// The same place, or a collection and any one of its entries.
    pub fn is_same_data(&self, other: &Self) -> bool {
        let holds = |all: &Self, entry: &Self| {
            all.may_contain(entry) && entry.steps.get(all.steps.len()).is_none_or(Step::is_computed)
        };
        holds(self, other) || holds(other, self)
    }

    pub fn may_equal(&self, other: &Self) -> bool {
        self.steps.len() == other.steps.len() && self.may_contain(other)
    }
}

impl fmt::Display for Place<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut dot = "";
        if let Root::Scope(scope) = self.root {
            f.write_str(scope.name())?;
            dot = ".";
        }
        for step in &self.steps {
            match step {
                Step::Key(key) => write!(f, "{dot}{key}")?,
                Step::Computed(key) if key.0.contains(['"', '\'', '#', '\n']) => write!(f, "[…]")?,
                Step::Computed(key) => write!(f, "[{key}]")?,
            }
            dot = ".";
        }
        Ok(())
    }
}
