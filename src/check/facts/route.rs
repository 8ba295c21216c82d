//! The ways in which control reaches a piece of code from within its file.
//!
//! A function that the file calls is taken to be called from nowhere else, so that a helper used
//! only under a lock counts as locked. A thread or a parallel callback starts a route afresh.

use smallvec::SmallVec;

use super::{Body, BodyId, Call, CallId, Context, Facts, Flow, Guard, Lock, Mode, Word};
use crate::limits;

pub(super) type Chain = SmallVec<[CallId; 2]>;

#[derive(Clone, Copy)]
pub struct Route<'f, 't> {
    pub facts: &'f Facts<'t>,
    end: Context,
    chain: &'f [CallId],
}

impl<'t> Facts<'t> {
    pub fn routes(&self, end: Context) -> impl Iterator<Item = Route<'_, 't>> {
        self.callers[end.body].iter().map(move |chain| Route { facts: self, end, chain })
    }

    pub(super) fn find_callers(&self) -> Vec<Vec<Chain>> {
        let mut calls_to = vec![vec![]; self.bodies.len()];
        for (id, call) in self.calls.iter().enumerate() {
            calls_to[call.callee].push(id);
        }
        let mut found = vec![None; self.bodies.len()];
        for body in 0..self.bodies.len() {
            self.trace(body, &calls_to, &mut found, 0);
        }
        found.into_iter().flatten().collect()
    }

    /// Finds the chains of calls that lead to `body`, and to its callers on the way.
    fn trace(
        &self,
        body: BodyId,
        calls_to: &[Vec<CallId>],
        found: &mut [Option<Vec<Chain>>],
        depth: usize,
    ) {
        if found[body].is_some() || depth > limits::CHECK_BREADTH {
            return;
        }
        // While it is being traced a body has no chains, which leaves recursive calls out.
        found[body] = Some(vec![]);
        let mut by_call = vec![];
        for &id in calls_to[body].iter().take(limits::CHECK_BREADTH) {
            let caller = self.calls[id].context.body;
            self.trace(caller, calls_to, found, depth + 1);
            by_call.push((id, caller));
        }
        // Each call gets a chain before any gets a second one.
        let ranks =
            (0..limits::CHECK_ROUTES).flat_map(|rank| by_call.iter().map(move |it| (rank, it)));
        let mut chains: Vec<Chain> = ranks
            .filter_map(|(rank, &(id, caller))| {
                let outer = found[caller].as_ref()?.get(rank)?.iter().copied();
                Some(std::iter::once(id).chain(outer).take(limits::CHECK_ROUTES).collect())
            })
            .take(limits::CHECK_ROUTES)
            .collect();
        if chains.is_empty() {
            chains.push(Chain::new());
        }
        found[body] = Some(chains);
    }
}

impl<'f, 't> Route<'f, 't> {
    /// The calls on the way, innermost first. The other lists of a route have the same order.
    pub fn calls(self) -> impl Iterator<Item = &'f Call<'t>> {
        self.chain.iter().map(move |&id| &self.facts.calls[id])
    }

    pub fn contexts(self) -> impl Iterator<Item = Context> {
        std::iter::once(self.end).chain(self.calls().map(|call| call.context))
    }

    pub fn bodies(self) -> impl Iterator<Item = &'f Body<'t>> {
        self.contexts().map(move |context| &self.facts.bodies[context.body])
    }

    /// Where the route starts.
    pub fn entry(self) -> BodyId {
        self.contexts().last().unwrap_or(self.end).body
    }

    pub fn locks(self) -> impl Iterator<Item = &'f Lock<'t>> {
        self.contexts().flat_map(move |context| self.facts.locks_at(context))
    }

    /// The locks that may be exclusive.
    pub fn write_locks(self) -> impl Iterator<Item = &'f Lock<'t>> {
        self.locks().filter(|lock| lock.mode != Mode::ReadOnly)
    }

    pub fn guards(self) -> impl Iterator<Item = &'f Guard> {
        let all = self.contexts().flat_map(move |context| self.facts.guards_at(context));
        all.take(limits::CHECK_BREADTH)
    }

    /// The guards that are tested while `lock` is held, and those tested before it is taken.
    pub fn guards_around(self, lock: &Lock) -> (Vec<&'f Guard>, Vec<&'f Guard>) {
        let level = |context: Context| self.contexts().position(|it| it.body == context.body);
        self.guards().partition(|guard| {
            if guard.context.body == lock.context.body {
                guard.span > lock.tag.span
            } else {
                level(guard.context) < level(lock.context)
            }
        })
    }

    /// Whether `lock`, which is held at the end of the route, was already held for the read.
    pub fn held_since(self, lock: &Lock<'t>, flow: &Flow) -> bool {
        let outer = self.contexts().skip_while(|it| it.body != flow.context.body).skip(1);
        let mut held =
            std::iter::once(flow.context).chain(outer).flat_map(|it| self.facts.locks_at(it));
        held.any(|held| std::ptr::eq(held, lock))
    }

    /// Whether some lock other than a visible `cflock` seems to be held: a Java lock, or one that
    /// a helper such as `withLock(callback)` takes.
    pub fn has_hidden_lock(self) -> bool {
        let takes_lock = |helper: Word<'t>| match self.facts.functions.get(&helper) {
            Some(&body) if self.facts.bodies[body].takes_lock => true,
            _ => helper.suggests_locking(),
        };
        self.bodies().any(|body| body.takes_foreign_lock)
            || self.calls().filter_map(|call| call.through).any(takes_lock)
    }
}

impl Word<'_> {
    /// Whether a function of this name is likely to run a callback under a lock.
    pub fn suggests_locking(self) -> bool {
        self.contains("lock") && !self.contains("block") && !self.contains("clock")
            || self.contains("synchroni")
            || self.contains("mutex")
    }
}
