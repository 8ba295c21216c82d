//! Which conflicts between the threads of one request are to blame for an outcome that varies.
//!
//! Threads have no one-at-a-time order to be held against, since correct ones share out work, take
//! turns and poll. So an outcome may vary by who comes first at a lock, and by who is turned away.

use crate::concurrency::simulation::Entry;
use crate::concurrency::{AccessKind, Seen};
use crate::race::analysis::{Conflict, History, Interruption, Touch, Use, Uses, claims};
use crate::race::cause::Cause;
use crate::race::run::Run;

pub fn can_blame(uses: &Uses, cause: &Cause) -> bool {
    let entries = cause.entries(&uses.history.trace);
    let request = |&index: &usize| uses.history.request_of(index);
    entries.iter().all(|it| request(it) == request(&entries[0]))
        && match cause {
            Cause::Conflict(conflict) => {
                !is_at_guard(uses, *conflict) && !is_between_atomic_updates(uses, *conflict)
            }
            Cause::Interruption(interruption) => {
                breaks_a_pair(uses, *interruption).unwrap_or(false)
            }
            _ => true,
        }
}

/// A `compareAndSet` that fails is recorded as a read, but it only lost a fair contest.
fn is_between_atomic_updates(uses: &Uses, conflict: Conflict) -> bool {
    let is_atomic =
        |index| uses.at(index).is_some_and(|it| it.touch.commutes() || it.seen == Seen::Declined);
    conflict.stale_use.is_none() && is_atomic(conflict.first) && is_atomic(conflict.second)
}

/// Whether the conflict only decides who gets past a guard that a lock enforces: the first test of
/// double-checked locking, or a busy flag. That would vary just the same if every access were locked.
fn is_at_guard(uses: &Uses, Conflict { first, second, stale_use }: Conflict) -> bool {
    let Some((first, second)) = uses.at(first).zip(uses.at(second)) else { return false };
    claims(uses.beside(first.index)).iter().any(|claim| {
        let is_test = |it: &Use| it.is_read() && claim.tests.contains(&it.span);
        let is_own = |it: &Use| {
            it.index == claim.write.index
                || claim.release.is_some_and(|release| release.index == it.index)
        };
        match stale_use {
            // Whoever is turned away may set the flag to what it already is.
            Some(write) => {
                claim.release.is_some_and(|release| release.index == write)
                    && matches!(second.seen, Seen::Flag(_))
                    && second.seen == claim.write.seen
            }
            None => {
                (is_own(first) && is_test(second))
                    || (claim.release.is_some() && is_test(first) && is_own(second))
            }
        }
    })
}

/// Whether two locked steps that belong together were come between: two values that are read or
/// changed as a pair, a test of one and a change to another, or a setter and its getter.
fn breaks_a_pair(uses: &Uses, interruption: Interruption) -> Option<bool> {
    let [before, follows, precedes, after] = interruption.entries().map(|index| uses.at(index));
    let [before, follows, precedes, after] = [before?, follows?, precedes?, after?];
    let only_reads = |read: &Use| {
        let cells = uses.history.touches(read.index);
        cells
            .iter()
            .flat_map(|&(cell, _)| uses.of_cell(cell))
            .all(|it| it.task != read.task || it.is_read())
    };
    let [one, other] = [before, after].map(|it| uses.history.place_of(it.index));
    if one == other {
        let is_blind =
            !uses.beside(before.index).iter().any(|it| it.is_read() && it.is_with(before));
        let is_set = before.touch == Touch::Write && is_blind;
        return Some(is_set && !follows.is_read() && after.is_read());
    }
    Some(
        only_reads(before) && (only_reads(after) || only_reads(precedes))
            || only_reads(follows) && only_reads(precedes),
    )
}

/// A thread that reads again before it writes, as `stock--` does, may be a worker on a queue, which
/// has tested again. Its stale test is to blame only if the variable then ends otherwise.
pub fn is_mended_by_reading_again(uses: &Uses, cause: &Cause, reversed: &Run) -> bool {
    let Cause::Conflict(Conflict { second, stale_use: Some(write), .. }) = *cause else {
        return false;
    };
    let (history, cell) = (uses.history, uses.beside(write));
    let task = history.trace.entries[write].task;
    let has_read_again = cell
        .iter()
        .any(|it| it.task == task && it.is_read() && (second..write).contains(&it.index));
    let ending = |run: &History| {
        let is_its = |&(index, _): &(usize, _)| run.place_of(index) == history.place_of(write);
        let mut writes = run.raced().rev().filter(is_its).map(|(_, entry)| entry);
        writes
            .find(|it| it.access().is_some_and(|(_, kind)| kind != AccessKind::Read))
            .map(|it| it.seen)
    };
    let count = |run: &History| {
        let is_its = |&(index, entry): &(usize, &Entry)| {
            entry.span == history.trace.entries[write].span
                && run.place_of(index) == history.place_of(write)
        };
        run.raced().filter(is_its).count()
    };
    let is_plain = |seen| matches!(seen, Some(Seen::Number(_) | Seen::Flag(_) | Seen::Size(_)));
    has_read_again
        && if is_plain(ending(history)) {
            ending(history) == ending(reversed)
        } else {
            count(history) == count(reversed)
        }
}
