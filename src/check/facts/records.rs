//! The kinds of fact.

use std::ops::Range;

use indexmap::IndexSet;

use super::{AccessId, BodyId, Hasher, Origins, Place, Word};
use crate::diagnostic::Span;
use crate::syntax::tree::{self, Expr, Function, Scope, Tag};

/// Where a fact lies: its body, and by their indexes the innermost lock, guard and loop around it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Context {
    pub body: BodyId,
    pub lock: Option<usize>,
    pub guard: Option<usize>,
    pub in_loop: Option<usize>,
}

/// Code with locals of its own.
pub struct Body<'t> {
    pub kind: BodyKind<'t>,
    /// The body in which a closure or a thread is written.
    pub parent: Option<BodyId>,
    pub locals: IndexSet<Word<'t>, Hasher>,
    /// Assigning to an unscoped name makes a local.
    pub local_mode: bool,
    /// It has a `cflock`.
    pub takes_lock: bool,
    /// It calls `lock()` or `acquire()` on some object.
    pub takes_foreign_lock: bool,
    /// Where the values that it returns come from.
    pub returned: Origins,
    /// The expression of each `return`.
    pub results: Vec<&'t Expr>,
}

#[derive(Clone, Copy)]
pub enum BodyKind<'t> {
    Top,
    Function(&'t Function),
    Closure(&'t Function),
    /// The callback of a parallel `each`, `map` or the like.
    Parallel(&'t Function),
    /// With its index among the threads.
    Thread(usize),
}

impl<'t> Body<'t> {
    pub fn function(&self) -> Option<&'t Function> {
        match self.kind {
            BodyKind::Function(it) | BodyKind::Closure(it) | BodyKind::Parallel(it) => Some(it),
            BodyKind::Top | BodyKind::Thread(_) => None,
        }
    }

    pub fn has_parameter(&self, name: Word) -> bool {
        self.function().is_some_and(|it| it.parameters.iter().any(|it| it.name.is(name.0)))
    }

    pub fn is_public(&self) -> bool {
        matches!(self.kind, BodyKind::Function(it) if it.access != tree::Access::Private)
    }

    pub fn name(&self) -> Option<Word<'t>> {
        self.function()?.name.as_ref().map(Word::from)
    }
}

pub struct Access<'t> {
    pub place: Place<'t>,
    pub action: Action,
    /// The scope as written, if any.
    pub scope: Option<Scope>,
    pub span: Span,
    pub context: Context,
    /// What a plain assignment stores.
    pub value: Option<&'t Expr>,
    /// The reads that the stored value comes from.
    pub origins: Origins,
    /// It is part of a condition.
    pub is_tested: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Read,
    /// Asks only whether the place exists.
    Probe,
    /// Calls a method of the object in the place.
    Invoke,
    /// Loops over the keys or the elements.
    Walk,
    Assign,
    /// `+=`, `++` and their kin.
    Update,
    LoopIndex,
    TagResult,
    /// `cfparam` with a default.
    Default,
    /// Changes a collection in place, as `arrayAppend` does.
    Mutate,
    /// Empties a collection.
    Clear,
    Delete,
}

impl Action {
    pub fn writes(self) -> bool {
        !matches!(self, Self::Read | Self::Probe | Self::Invoke | Self::Walk)
    }

    /// Whether it works on the inside of a collection, and leaves the variable as it is.
    pub fn is_in_place(self) -> bool {
        matches!(self, Self::Mutate | Self::Clear | Self::Walk)
    }

    /// Whether it stores a value without needing one to be there.
    pub fn defines(self) -> bool {
        matches!(self, Self::Assign | Self::LoopIndex | Self::TagResult | Self::Default)
    }
}

#[derive(Default)]
pub struct Uses {
    pub reads: Vec<AccessId>,
    pub writes: Vec<AccessId>,
}

/// A call to a function of this file, or a closure that is handed to any function.
pub struct Call<'t> {
    pub callee: BodyId,
    /// The function that was handed the callee, or its name, and calls it in turn.
    pub through: Option<Word<'t>>,
    /// By parameter.
    pub arguments: Vec<Origins>,
    pub span: Span,
    pub context: Context,
}

/// Code that runs only after a test: an arm of an `if`, or what follows `if (…) return`.
pub struct Guard {
    pub tested: Origins,
    /// The condition.
    pub span: Span,
    /// The statement. Two guards of one statement exclude each other.
    pub statement: Span,
    /// The guarded code calls a function or a tag that may have effects.
    pub has_effects: bool,
    pub context: Context,
}

pub struct Loop {
    pub span: Span,
    /// Unscoped names in it may be the columns of a query.
    pub over_query: bool,
    /// The read of what it walks.
    pub collection: Option<AccessId>,
    pub accesses: Range<AccessId>,
    pub has_join: bool,
    pub context: Context,
}

pub struct Thread<'t> {
    pub tag: &'t Tag,
    pub body: BodyId,
    pub context: Context,
}

pub struct Join<'t> {
    pub tag: &'t Tag,
    pub context: Context,
}

/// Something that can take seconds.
pub struct Wait {
    pub what: &'static str,
    pub span: Span,
    pub context: Context,
}
