//! Lock sites, and when two of them take the same lock.

use std::fmt;
use std::ops::Range;

use super::{AccessId, Context, Facts, Place, Root, Shape, Word};
use crate::syntax::tree::{Scope, Tag};

pub struct Lock<'t> {
    pub tag: &'t Tag,
    pub mode: Mode,
    pub identity: Identity<'t>,
    /// The accesses in its block.
    pub accesses: Range<AccessId>,
    /// Its block always returns, and the code after it is what happens if the block is skipped.
    pub has_fallback: bool,
    pub context: Context,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Exclusive,
    ReadOnly,
    Computed,
}

impl Mode {
    pub fn of(tag: &Tag) -> Self {
        match tag.attribute("type").map(|attribute| attribute.value.as_text()) {
            None if tag.attribute("attributeCollection").is_some() => Self::Computed,
            None => Self::Exclusive,
            Some(Some(mode)) if Word(mode.trim()).starts_with("read") => Self::ReadOnly,
            Some(Some(_)) => Self::Exclusive,
            Some(None) => Self::Computed,
        }
    }
}

pub enum Identity<'t> {
    Named(Shape<'t>),
    Scope(Scope),
    /// With neither name nor scope, a lock belongs to its call site.
    Site,
    Unknown,
}

impl<'t> Facts<'t> {
    pub(super) fn identify(&self, lock: &Lock<'t>) -> Identity<'t> {
        let value = |name| lock.tag.attribute(name).map(|attribute| &attribute.value);
        match (value("name"), value("scope"), value("attributeCollection")) {
            (Some(name), None, _) => Identity::Named(self.shape(name, lock.context.body)),
            (None, Some(scope), _) => {
                let scope = scope.as_text().and_then(|name| Scope::named(name.trim()));
                scope.map_or(Identity::Unknown, Identity::Scope)
            }
            (None, None, None) => Identity::Site,
            _ => Identity::Unknown,
        }
    }
}

impl Lock<'_> {
    /// Equal for locks that are the same but for what fills the holes in their names.
    pub fn family(&self) -> String {
        match &self.identity {
            Identity::Named(shape) => format!("name {}", shape.outline()),
            Identity::Scope(scope) => format!("scope {}", scope.name()),
            Identity::Site | Identity::Unknown => format!("site {}", self.tag.span.range().start),
        }
    }

    /// Surely the same lock. Some pairs are neither that nor surely different.
    pub fn is_same(&self, other: &Self) -> bool {
        match (&self.identity, &other.identity) {
            (Identity::Named(a), Identity::Named(b)) => a.is_same(b),
            (Identity::Scope(a), Identity::Scope(b)) => a == b,
            _ => self.tag.span == other.tag.span,
        }
    }

    pub fn differs_from(&self, other: &Self) -> bool {
        match (&self.identity, &other.identity) {
            (Identity::Unknown, _) | (_, Identity::Unknown) => false,
            (Identity::Named(a), Identity::Named(b)) => a.differs_from(b),
            _ => !self.is_same(other),
        }
    }

    /// A request's or a session's lock does nothing for a variable that others share too.
    pub fn can_protect(&self, place: &Place) -> bool {
        match self.identity {
            Identity::Scope(Scope::Request) => !place.is_global(),
            Identity::Scope(Scope::Session) => {
                !matches!(place.root, Root::Scope(Scope::Application | Scope::Server))
            }
            _ => true,
        }
    }
}

impl fmt::Display for Lock<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.identity {
            Identity::Named(shape) => write!(f, "the lock \"{shape}\""),
            Identity::Scope(scope) => write!(f, "the {} lock", scope.name()),
            Identity::Site => f.write_str("an unnamed lock"),
            Identity::Unknown => f.write_str("a lock"),
        }
    }
}
