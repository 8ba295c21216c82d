//! Which reads a value comes from, through locals, arguments and returned values.

use std::collections::VecDeque;

use smallvec::SmallVec;

use super::{Access, AccessId, Action, BodyId, CallId, Context, Guard, Mode, Place, Route, Step};
use crate::limits;

/// Where a value can come from, within one body.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Supplier {
    Read(AccessId),
    Call(CallId),
    Parameter(BodyId, usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Origin {
    pub supplier: Supplier,
    /// The value was computed from the supplier's, and is no mere copy.
    pub changed: bool,
    /// The value is true when the supplier's is false.
    pub negated: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Origins(SmallVec<[Origin; 1]>);

impl Origins {
    pub fn of(supplier: Supplier) -> Self {
        Self([Origin { supplier, changed: false, negated: false }].into())
    }

    pub fn and(mut self, other: Self) -> Self {
        for origin in other.0 {
            if self.0.len() < limits::CHECK_ORIGINS && !self.0.contains(&origin) {
                self.0.push(origin);
            }
        }
        self
    }

    pub fn changed(mut self) -> Self {
        self.0.iter_mut().for_each(|origin| origin.changed = true);
        self
    }

    pub fn negated(mut self) -> Self {
        self.0.iter_mut().for_each(|origin| origin.negated ^= true);
        self
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

/// A read that reaches some value on a route.
#[derive(Clone, Copy)]
pub struct Flow<'f, 't> {
    pub read: &'f Access<'t>,
    pub changed: bool,
    pub negated: bool,
    /// Where the route's own code made the read, or called the function that did.
    pub context: Context,
}

impl<'t> Flow<'_, 't> {
    /// Whether the read is of `place` or of something in it. `user` is the body that names `place`.
    pub fn is_within(&self, place: &Place<'t>, user: BodyId) -> bool {
        if self.read.context.body == user {
            return place.contains(&self.read.place);
        }
        // In `session[key]`, each caller may mean another variable.
        let is_vague = matches!(place.steps[..], [] | [Step::Computed(_)]);
        !is_vague && place.may_contain(&self.read.place)
    }

    /// As a test: it passes when the place does not exist.
    pub fn found_missing(&self) -> bool {
        self.read.action == Action::Probe && self.negated
    }

    /// As a test: it passes when the place exists, whatever it holds.
    pub fn found_present(&self) -> bool {
        self.read.action == Action::Probe && !self.negated
    }
}

impl<'f, 't> Route<'f, 't> {
    /// The reads behind some origins, following calls and parameters as this route makes them.
    pub fn flows(&self, origins: &Origins) -> Vec<Flow<'f, 't>> {
        let mut flows = vec![];
        let mut pending: VecDeque<_> = origins.0.iter().map(|&origin| (origin, None)).collect();
        // The bound also ends the search in a recursive function.
        for _ in 0..limits::CHECK_BREADTH {
            let Some((origin, called_at)) = pending.pop_front() else { break };
            let Origin { supplier, changed, negated } = origin;
            let (further, called_at) = match supplier {
                Supplier::Read(id) => {
                    let read = &self.facts.accesses[id];
                    let context = called_at.unwrap_or(read.context);
                    flows.push(Flow { read, changed, negated, context });
                    continue;
                }
                Supplier::Call(id) => {
                    let call = &self.facts.calls[id];
                    let returned = &self.facts.bodies[call.callee].returned;
                    (Some(returned), called_at.or(Some(call.context)))
                }
                Supplier::Parameter(body, index) => {
                    let call = self.calls().find(|call| call.callee == body);
                    (call.and_then(|call| call.arguments.get(index)), called_at)
                }
            };
            pending.extend(further.iter().flat_map(|origins| &origins.0).map(|inner| {
                let (changed, negated) = (changed || inner.changed, negated != inner.negated);
                (Origin { supplier: inner.supplier, changed, negated }, called_at)
            }));
        }
        flows
    }

    /// The read of the old value, if the write stores something computed from it.
    pub fn old_value(&self, write: &Access<'t>) -> Option<Flow<'f, 't>> {
        if !matches!(write.action, Action::Assign | Action::Update) {
            return None;
        }
        self.flows(&write.origins).into_iter().find(|flow| {
            flow.changed
                && flow.read.action != Action::Probe
                && flow.is_within(&write.place, write.context.body)
        })
    }

    /// The innermost guard that tests what the write then changes.
    pub fn first_test(&self, write: &Access<'t>) -> Option<(&'f Guard, Flow<'f, 't>)> {
        self.guards().find_map(|guard| Some((guard, self.test_of(guard, write)?)))
    }

    /// The read by which a guard tests what the write then changes.
    pub fn test_of(&self, guard: &Guard, write: &Access<'t>) -> Option<Flow<'f, 't>> {
        self.flows(&guard.tested).into_iter().find(|flow| {
            flow.is_within(&write.place, write.context.body)
                && flow.read.action != Action::Invoke
                && !flow.found_present()
                && !self.is_claim(flow.read)
        })
    }

    /// Whether the place is written after the test, under the same exclusive lock. That settles which
    /// request goes on, and a later write by the same request only gives its claim back.
    fn is_claim(&self, test: &Access<'t>) -> bool {
        let facts = self.facts;
        let lock = facts.locks_at(test.context).find(|lock| lock.mode != Mode::ReadOnly);
        lock.zip(test.place.variable()).is_some_and(|(lock, variable)| {
            let mut writes = facts
                .writes_among(variable, facts.id_of(test)..lock.accesses.end)
                .take(limits::CHECK_BREADTH);
            writes.any(|write| write.place.contains(&test.place))
        })
    }
}
