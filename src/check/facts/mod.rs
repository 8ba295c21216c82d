//! What one file does, as flat lists that the rules can query.
//!
//! Every fact carries a [`Context`]: the body it lies in, and the innermost lock, test and loop
//! around it there. Each of those has a context of its own, so they form chains. A [`Route`]
//! continues the chains through the calls in the file.

mod flow;
mod lock;
mod place;
mod route;
mod shape;
mod sharing;

use std::ops::Range;

use foldhash::{HashMap, HashSet};
use indexmap::{IndexMap, IndexSet};

pub use flow::{Flow, Origins, Supplier};
pub use lock::{Identity, Lock, Mode};
pub use place::{Path, Place, Root, Step, Variable, Word};
pub use route::Route;
pub use shape::Shape;
pub use sharing::Role;

use crate::diagnostic::Span;
use crate::limits;
use crate::syntax::Dialect;
use crate::syntax::tree::{self, Catch, Expr, Function, Scope, Tag, Template};

pub type AccessId = usize;
pub type BodyId = usize;
pub type CallId = usize;
type Hasher = foldhash::fast::RandomState;

pub struct Facts<'t> {
    pub template: &'t Template,
    pub dialect: Dialect,
    pub role: Role,
    /// The first is the page itself, or the pseudo-constructor.
    pub bodies: Vec<Body<'t>>,
    pub functions: HashMap<Word<'t>, BodyId>,
    /// Within one body, in the order in which they run.
    pub accesses: Vec<Access<'t>>,
    pub variables: IndexMap<Variable<'t>, Uses, Hasher>,
    pub calls: Vec<Call<'t>>,
    pub guards: Vec<Guard>,
    pub loops: Vec<Loop>,
    pub locks: Vec<Lock<'t>>,
    pub threads: Vec<Thread<'t>>,
    pub joins: Vec<Join<'t>>,
    pub waits: Vec<Wait>,
    pub catches: Vec<&'t Catch>,
    /// The types that the file throws by name.
    pub thrown: HashSet<Word<'t>>,
    pub includes_files: bool,
    pub has_parallel_callbacks: bool,
    /// The names in `variables` that are there on purpose.
    fields: HashSet<Word<'t>>,
    /// For each body, the chains of calls that lead to it, innermost call first.
    callers: Vec<Vec<route::Chain>>,
}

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
    pub returned: Origins,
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

impl<'t> Facts<'t> {
    pub fn new(template: &'t Template, dialect: Dialect) -> Self {
        Self {
            template,
            dialect,
            role: Role::of(template),
            bodies: vec![],
            functions: HashMap::default(),
            accesses: vec![],
            variables: IndexMap::default(),
            calls: vec![],
            guards: vec![],
            loops: vec![],
            locks: vec![],
            threads: vec![],
            joins: vec![],
            waits: vec![],
            catches: vec![],
            thrown: HashSet::default(),
            includes_files: false,
            has_parallel_callbacks: false,
            fields: HashSet::default(),
            callers: vec![],
        }
    }

    /// Works out what needs the whole file to have been seen.
    pub fn complete(mut self) -> Self {
        self.callers = self.find_callers();
        self.fields = self.find_fields();
        for index in 0..self.locks.len() {
            self.locks[index].identity = self.identify(&self.locks[index]);
        }
        self
    }

    pub fn source(&self) -> &'t str {
        self.template.source.text()
    }

    /// The body and those that it is written in, from the inside out.
    pub fn enclosing(&self, body: BodyId) -> impl Iterator<Item = BodyId> {
        std::iter::successors(Some(body), |&body| self.bodies[body].parent)
    }

    /// The body whose local an unscoped name means.
    pub fn owner(&self, body: BodyId, name: Word<'t>) -> Option<BodyId> {
        let mut hidden = None;
        self.enclosing(body).find(|&id| {
            let body = &self.bodies[id];
            let is_visible = hidden != Some(id);
            // A thread cannot see the locals of the function that starts it.
            if let BodyKind::Thread(_) = body.kind {
                hidden = body.parent;
            }
            is_visible && body.locals.contains(&name)
        })
    }

    pub fn resolve(&self, body: BodyId, path: &Path<'t>) -> Place<'t> {
        let mut steps = path.steps.clone();
        let root = match (path.scope, steps.first()) {
            (Some(Scope::Local | Scope::Arguments), _) => Root::Local(body),
            (Some(scope), _) => match self.owner(body, Word(scope.name())) {
                Some(owner) => {
                    steps.insert(0, Step::Key(Word(scope.name())));
                    Root::Local(owner)
                }
                None => Root::Scope(scope),
            },
            (None, Some(Step::Key(name))) => {
                self.owner(body, *name).map_or(Root::Scope(Scope::Variables), Root::Local)
            }
            (None, _) => Root::Scope(Scope::Variables),
        };
        Place { root, steps }
    }

    pub fn reads(&self, variable: Variable<'t>) -> impl DoubleEndedIterator<Item = &Access<'t>> {
        self.listed(self.variables.get(&variable).map_or(&[], |uses| &uses.reads))
    }

    pub fn writes(&self, variable: Variable<'t>) -> impl DoubleEndedIterator<Item = &Access<'t>> {
        self.listed(self.variables.get(&variable).map_or(&[], |uses| &uses.writes))
    }

    /// The writes to the same variable that lie nearest to this access, on both sides.
    pub fn writes_near(&self, access: &Access<'t>) -> impl Iterator<Item = &Access<'t>> {
        let uses = access.place.variable().and_then(|variable| self.variables.get(&variable));
        let writes = uses.map_or(&[][..], |uses| &uses.writes);
        let here = self.id_of(access);
        let first = writes.partition_point(|&id| id < here).saturating_sub(limits::CHECK_BREADTH);
        self.listed(&writes[first..]).take(2 * limits::CHECK_BREADTH)
    }

    pub fn reads_among(
        &self,
        variable: Variable<'t>,
        ids: Range<AccessId>,
    ) -> impl Iterator<Item = &Access<'t>> {
        self.listed(self.variables.get(&variable).map_or(&[], |uses| among(&uses.reads, ids)))
    }

    pub fn writes_among(
        &self,
        variable: Variable<'t>,
        ids: Range<AccessId>,
    ) -> impl Iterator<Item = &Access<'t>> {
        self.listed(self.variables.get(&variable).map_or(&[], |uses| among(&uses.writes, ids)))
    }

    pub fn id_of(&self, access: &Access<'t>) -> AccessId {
        self.accesses.element_offset(access).unwrap_or_default()
    }

    fn listed(&self, ids: &[AccessId]) -> impl DoubleEndedIterator<Item = &Access<'t>> {
        ids.iter().map(|&id| &self.accesses[id])
    }

    pub fn locks_at(&self, context: Context) -> impl Iterator<Item = &Lock<'t>> {
        chain(&self.locks, context.lock, |lock| lock.context.lock)
    }

    pub fn guards_at(&self, context: Context) -> impl Iterator<Item = &Guard> {
        chain(&self.guards, context.guard, |guard| guard.context.guard)
    }

    pub fn loops_at(&self, context: Context) -> impl Iterator<Item = &Loop> {
        chain(&self.loops, context.in_loop, |it| it.context.in_loop)
    }

    /// Whether the two lie in different arms of one `if` or `switch`.
    pub fn exclude_each_other(&self, a: Context, b: Context) -> bool {
        self.guards_at(a)
            .any(|a| self.guards_at(b).any(|b| a.statement == b.statement && !std::ptr::eq(a, b)))
    }
}

fn chain<T>(
    all: &[T],
    first: Option<usize>,
    outer: fn(&T) -> Option<usize>,
) -> impl Iterator<Item = &T> {
    std::iter::successors(first.map(|id| &all[id]), move |it| outer(it).map(|id| &all[id]))
        .take(limits::CHECK_BREADTH)
}

fn among(sorted: &[AccessId], ids: Range<AccessId>) -> &[AccessId] {
    let [first, end] = [ids.start, ids.end].map(|at| sorted.partition_point(|&id| id < at));
    &sorted[first..end]
}
