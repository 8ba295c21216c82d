//! Conflicts that are part of a correct idiom.
//!
//! Reversing one of these changes who comes first or who is turned away. That shows in the outcome,
//! but it would show just the same if every access were under a lock.

use super::analysis::{Cells, Conflict, History, Hold, Locks};
use crate::concurrency::AccessKind::{self, Read, Write};
use crate::concurrency::LockMode;
use crate::concurrency::phrases::ABSENT;

/// The run must have been recorded in full detail, since values count.
pub fn is_idiom(history: &History, conflict: Conflict) -> bool {
    let view = View(history);
    let Conflict { first, second, stale_use } = conflict;
    match (view.kind(first), view.kind(second), stale_use) {
        _ if history.has_crash => false,
        (Some(Read), Some(Write), Some(release)) => view.is_claim_repeated(first, second, release),
        (Some(Read), Some(Write), None) => {
            view.is_swap(second, first) || view.is_look_at_claim(first, second)
        }
        (Some(Write), Some(Read), None) => {
            view.is_swap(first, second)
                || view.is_early_exit(first, second)
                || view.is_look_at_claim(second, first)
        }
        _ => false,
    }
}

#[derive(Clone, Copy)]
struct View<'a>(&'a History);

/// A task tests and sets a flag under one exclusive lock, and puts the old value back after leaving it.
struct Claim {
    lock: usize,
    test: usize,
    set: usize,
    release: usize,
}

impl<'a> View<'a> {
    fn access(self, index: usize) -> Option<(usize, AccessKind)> {
        self.0.trace.entries[index].access()
    }

    fn kind(self, index: usize) -> Option<AccessKind> {
        self.access(index).map(|(_, kind)| kind)
    }

    fn value(self, index: usize) -> Option<&'a str> {
        self.0.trace.values.get(&index).map(String::as_str)
    }

    /// The locks that the entry's task held at it.
    fn holds(self, index: usize) -> Vec<Hold> {
        Locks::before(&self.0.trace, index).held_by(self.0.trace.entries[index].task)
    }

    /// Every access by the entry's task to the entry's place, in order.
    fn alike(self, index: usize) -> Vec<usize> {
        let key = |it: usize| (self.0.trace.entries[it].task, self.access(it).map(|it| it.0));
        (0..self.0.trace.entries.len()).filter(|&other| key(other) == key(index)).collect()
    }

    /// Whether one request does nothing but store a finished value, which another picks up just once.
    fn is_swap(self, write: usize, look: usize) -> bool {
        let history = self.0;
        let request = |index: usize| history.request_of(index);
        let cells = Cells::contended(history);
        let is_further_use = |index: usize| {
            index != write && !history.is_side_effect(index) && cells.is_contended_step(index)
        };
        request(write) != request(look)
            && self.value(write) != Some(ABSENT)
            && self.alike(look).len() == 1
            && !history.raced().any(|(it, _)| request(it) == request(write) && is_further_use(it))
    }

    /// Whether `look` is the first test of double-checked locking, which the writer passed on its way
    /// to the lock that it held at `write`.
    fn is_first_check(self, look: usize, write: usize) -> bool {
        let entries = &self.0.trace.entries;
        let own = self.alike(write);
        self.holds(write).iter().any(|hold| {
            let (before, inside) = own.split_at(own.partition_point(|&it| it < hold.taken));
            self.kind(inside[0]) == Some(Read)
                && before
                    .iter()
                    .rev()
                    .take_while(|&&it| self.kind(it) == Some(Read))
                    .any(|&it| entries[it].span == entries[look].span)
        })
    }

    /// A first check that comes after the writer has left its lock sees what the second would have.
    fn is_early_exit(self, write: usize, look: usize) -> bool {
        let writer = self.0.trace.entries[write].task;
        let still_held = Locks::before(&self.0.trace, look).held_by(writer);
        still_held.iter().all(|hold| hold.taken > write) && self.is_first_check(look, write)
    }

    /// The claim that a write makes or releases.
    fn claim(self, write: usize) -> Option<Claim> {
        let own = self.alike(write);
        let mut triples = own.array_windows::<3>().filter(|[_, rest @ ..]| rest.contains(&write));
        triples.find_map(|&[test, set, release]| {
            let is_undone = [test, set, release].map(|it| self.kind(it))
                == [Read, Write, Write].map(Some)
                && self.value(release) != self.value(set)
                && (self.value(release) == self.value(test) || self.value(test) == Some(ABSENT));
            let later = self.holds(release);
            let hold = self.holds(set).into_iter().find(|hold| {
                hold.mode == LockMode::Exclusive
                    && hold.taken < test
                    && later.iter().all(|it| it.taken != hold.taken)
            });
            hold.filter(|_| is_undone).map(|hold| Claim { lock: hold.lock, test, set, release })
        })
    }

    /// Whether a rival only tests a claimed flag, under the claim's lock or on its way there.
    fn is_look_at_claim(self, look: usize, write: usize) -> bool {
        self.claim(write).is_some_and(|claim| {
            let saw_claim = self.value(look) == self.value(claim.set);
            self.holds(look).iter().any(|hold| hold.lock == claim.lock)
                || (saw_claim || write == claim.release) && self.is_first_check(look, claim.set)
        })
    }

    /// Whether a rival that was turned away set the flag to what it already was.
    fn is_claim_repeated(self, test: usize, rival: usize, release: usize) -> bool {
        self.claim(release).is_some_and(|claim| {
            claim.test == test
                && matches!(self.value(rival), Some("true" | "false"))
                && self.value(rival) == self.value(claim.set)
        })
    }
}
