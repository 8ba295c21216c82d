//! What one file does, as flat lists that the rules can query.
//!
//! Every fact carries a [`Context`]: the body it lies in, and the innermost lock, test and loop
//! around it there. Each of those has a context of its own, so they form chains. A [`Route`]
//! continues the chains through the calls in the file.

mod fields;
mod flow;
pub mod literal;
mod lock;
mod place;
mod records;
mod role;
mod route;
mod shape;
mod sharing;
mod word;

use std::ops::Range;

use foldhash::{HashMap, HashSet};
use indexmap::IndexMap;

pub use flow::{Flow, Origins, Supplier};
pub use lock::{Identity, Lock, Mode};
pub use place::{Path, Place, Root, Step, Variable};
pub use records::{
    Access, Action, Body, BodyKind, Call, Context, Guard, Join, Loop, Thread, Uses, Wait,
};
pub use role::Role;
pub use route::Route;
pub use shape::Shape;
pub use word::Word;

use crate::limits;
use crate::syntax::Dialect;
use crate::syntax::tree::{Catch, Scope, Template};

pub type AccessId = usize;
pub type BodyId = usize;
pub type CallId = usize;
type Hasher = foldhash::fast::RandomState;

/// The body of the page itself, or of the pseudo-constructor.
pub const TOP: BodyId = 0;

pub struct Facts<'t> {
    pub template: &'t Template,
    pub dialect: Dialect,
    pub role: Role,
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
    /// Each has scopes of its own, and so is checked like another file.
    pub inline_components: Vec<&'t Template>,
    /// The types that the file throws by name.
    pub thrown: HashSet<Word<'t>>,
    pub includes_files: bool,
    pub has_parallel_callbacks: bool,
    properties: HashSet<Word<'t>>,
    /// The names in `variables` that are there on purpose.
    fields: HashSet<Word<'t>>,
    /// For each body, the chains of calls that lead to it, innermost call first.
    callers: Vec<Vec<route::Chain>>,
    /// The shared writes that a lock guards, each with the rank of the first route on which it does.
    guarded: HashMap<AccessId, usize>,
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
            inline_components: vec![],
            thrown: HashSet::default(),
            includes_files: false,
            has_parallel_callbacks: false,
            fields: HashSet::default(),
            callers: vec![],
            properties: HashSet::default(),
            guarded: HashMap::default(),
        }
    }

    /// Works out what needs the whole file to have been seen.
    pub fn complete(mut self) -> Self {
        self.callers = self.find_callers();
        self.properties = self.find_properties();
        self.fields = self.find_fields();
        for index in 0..self.locks.len() {
            self.locks[index].identity = self.identify(&self.locks[index]);
        }
        self.guarded = self.find_guarded();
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

/// Follows the links from one fact outwards.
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
