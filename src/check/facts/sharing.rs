//! Which places are shared, and which code cannot run twice at once.

use foldhash::HashMap;

use super::literal::truth;
use super::role::file_stem;
use super::{
    Access, AccessId, Action, BodyId, BodyKind, Facts, Lock, Mode, Role, Root, Route, TOP, Thread,
    Word,
};
use crate::limits;
use crate::syntax::tree::Scope;

/// Events that the engine runs while nobody else can use the scope, and frameworks' names for them.
const SERIALISED_EVENTS: [(Scope, &[&str]); 3] = [
    (Scope::Application, &["onApplicationStart", "onApplicationEnd", "setupApplication"]),
    (Scope::Session, &["onSessionStart", "onSessionEnd", "setupSession"]),
    (Scope::Server, &["onServerStart"]),
];

impl<'t> Facts<'t> {
    /// Whether several copies of a body surely run at once.
    pub fn runs_in_parallel(&self, body: BodyId) -> bool {
        match self.bodies[body].kind {
            BodyKind::Parallel(_) => true,
            BodyKind::Thread(thread) => {
                self.loops_at(self.threads[thread].context).next().is_some_and(|it| !it.has_join)
            }
            _ => false,
        }
    }

    pub fn may_be_shared(&self, access: &Access<'t>) -> bool {
        let Some((root, name)) = access.place.variable() else { return false };
        let has_threads = || !self.threads.is_empty() || self.has_parallel_callbacks;
        match root {
            _ if access.place.is_global() => true,
            Root::Scope(Scope::Variables) if !self.is_field(name) => false,
            Root::Scope(Scope::Variables | Scope::This) => {
                self.role == Role::Service || has_threads()
            }
            Root::Scope(Scope::Request) => has_threads(),
            Root::Scope(_) => false,
            Root::Local(owner) => {
                let mut inner = self.enclosing(access.context.body).take_while(|&it| it != owner);
                inner.any(|body| self.runs_in_parallel(body))
            }
        }
    }

    pub fn shared_writes(&self) -> impl Iterator<Item = &Access<'t>> {
        let writes = self.accesses.iter().filter(|access| access.action.writes());
        writes.filter(|write| write.action != Action::Default && self.may_be_shared(write))
    }

    /// The routes to an access on which nothing but a `cflock` keeps others out.
    pub fn contended_routes(&self, access: &Access<'t>) -> impl Iterator<Item = Route<'_, 't>> {
        self.routes(access.context).filter(|route| route.is_contended(access))
    }

    /// The writes that touch what this access does, each with a route on which it is locked.
    pub fn locked_writes_to<'f>(
        &'f self,
        access: &'f Access<'t>,
    ) -> impl Iterator<Item = (&'f Access<'t>, Route<'f, 't>)> {
        self.writes_near(access).filter_map(|write| {
            let rank = *self.guarded.get(&self.id_of(write))?;
            let route = self.routes(write.context).nth(rank)?;
            write.place.is_same_data(&access.place).then_some((write, route))
        })
    }

    pub(super) fn find_guarded(&self) -> HashMap<AccessId, usize> {
        let guarded = self.shared_writes().filter_map(|write| {
            let is_guarded = |route: Route<'_, 't>| {
                route.is_contended(write) && route.guarding_lock(write).is_some()
            };
            Some((self.id_of(write), self.routes(write.context).position(is_guarded)?))
        });
        guarded.collect()
    }

    /// The reads made in the bodies of threads, each with its thread and its variable's name.
    pub fn thread_reads(&self) -> impl Iterator<Item = (&Access<'t>, &Thread<'t>, Word<'t>)> {
        self.accesses.iter().filter(|access| !access.action.writes()).filter_map(|read| {
            let thread = self.enclosing(read.context.body).find_map(|body| {
                match self.bodies[body].kind {
                    BodyKind::Thread(thread) => Some(&self.threads[thread]),
                    _ => None,
                }
            })?;
            // A collection of attributes may hold the very names that the thread reads.
            let is_known = thread.tag.attribute("attributeCollection").is_none();
            is_known.then_some((read, thread, read.place.variable()?.1))
        })
    }
}

impl<'f, 't> Route<'f, 't> {
    /// The locks held that keep other writers away from the place.
    pub fn protection(self, access: &Access<'t>) -> impl Iterator<Item = &'f Lock<'t>> {
        self.write_locks().filter(|lock| lock.can_protect(&access.place))
    }

    /// The innermost lock that is there for the sake of this write. A public method that is only
    /// sometimes called under a lock is not what that lock is for.
    pub fn guarding_lock(self, write: &Access<'t>) -> Option<&'f Lock<'t>> {
        let facts = self.facts;
        let lock = self.protection(write).next()?;
        let mut helpers = self.contexts().take_while(|it| it.body != lock.context.body);
        let is_internal =
            helpers.all(|it| facts.role == Role::Page || !facts.bodies[it.body].is_public());
        let is_always_locked = || facts.contended_routes(write).all(|it| !it.is_unlocked(write));
        (is_internal || is_always_locked()).then_some(lock)
    }

    /// Whether no lock at all, readonly or not, stands between the access and others.
    pub fn is_unlocked(self, access: &Access<'t>) -> bool {
        !self.locks().any(|lock| lock.can_protect(&access.place))
    }

    /// Whether others surely reach the place at the same time. That is not known of a component's
    /// variables, since the instance may be private to one request.
    pub fn is_surely_shared(self, access: &Access<'t>) -> bool {
        (access.place.is_global() || self.facts.runs_in_parallel(self.entry()))
            && !self.is_behind_busy_flag(access)
    }

    /// Whether a flag keeps others out: an exclusive lock before the access tests and raises it, a test
    /// leads to the access, and later code lowers it.
    fn is_behind_busy_flag(self, access: &Access<'t>) -> bool {
        let (facts, id) = (self.facts, self.facts.id_of(access));
        let earlier = &facts.locks[..facts.locks.partition_point(|it| it.accesses.start <= id)];
        self.guards().next().is_some()
            && earlier.iter().rev().take(limits::CHECK_ROUTES).any(|lock| {
                lock.context.body == access.context.body
                    && lock.mode == Mode::Exclusive
                    && lock.can_protect(&access.place)
                    && raises_flag_for(facts, lock, access)
            })
    }

    fn is_contended(self, access: &Access<'t>) -> bool {
        !self.is_serialised(access.place.root) && !self.has_hidden_lock()
    }

    /// Whether the route starts in code that runs while nobody else can use this scope.
    fn is_serialised(self, root: Root) -> bool {
        let facts = self.facts;
        let entry = self.entry();
        if matches!(facts.bodies[entry].kind, BodyKind::Thread(_) | BodyKind::Parallel(_)) {
            return false;
        }
        // A file named after an event is where a framework keeps that event's code.
        let handles = |event: &&str| {
            file_stem(facts.template).starts_with(event)
                || self.bodies().filter_map(|body| body.name()).any(|name| name.is(event))
        };
        let events = SERIALISED_EVENTS.iter().find(|(scope, _)| root == Root::Scope(*scope));
        facts.role == Role::Test
            || match events {
                Some((_, events)) => events.iter().any(handles),
                None => entry == TOP || facts.is_constructor(entry),
            }
    }
}

/// Whether the lock's block tests and raises a flag in the access's scope, which is lowered after it.
fn raises_flag_for<'t>(facts: &Facts<'t>, lock: &Lock<'t>, access: &Access<'t>) -> bool {
    let sets = |write: &Access, state| write.value.and_then(truth) == Some(state);
    let inside = &facts.accesses[lock.accesses.clone()];
    let inside = &inside[..inside.len().min(limits::CHECK_BREADTH)];
    inside.iter().filter(|it| sets(it, true)).any(|flag| {
        let Some(variable) = flag.place.variable() else { return false };
        let later = facts.writes_among(variable, facts.id_of(access) + 1..facts.accesses.len());
        flag.place.root == access.place.root
            && !flag.place.has_computed_key()
            && inside.iter().any(|it| !it.action.writes() && it.place == flag.place)
            && later.take(limits::CHECK_BREADTH).any(|it| {
                it.place == flag.place && (sets(it, false) || it.action == Action::Delete)
            })
    })
}
