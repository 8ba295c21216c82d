//! The fix that fits a conflict, going by the locks that each side held.

use super::{Case, access};
use crate::concurrency::AccessKind::{Commute, Read, Write};
use crate::concurrency::LockMode;
use crate::concurrency::simulation::Action;
use crate::race::analysis::Hold;
use crate::race::report::scene::{position, stretch};

impl Case<'_> {
    fn is_on_table(&self) -> bool {
        let place = self.scene.history.trace.place_at(access(self.scene, self.victim).0);
        self.scene.names.get(&place.container).is_some_and(|container| container.is_database)
    }

    fn fix_in_database(&self) -> String {
        let scene = self.scene;
        let (mine, theirs) = (self.holds(self.victim), self.holds(self.culprit));
        let is_copy = |hold: &&Hold| {
            theirs
                .iter()
                .any(|it| it.lock != hold.lock && scene.lock(it.lock) == scene.lock(hold.lock))
        };
        let cause = mine.iter().find(is_copy).map(|hold| {
            format!(
                "each server has its own {}, so ",
                scene.lock(hold.lock).trim_start_matches("the ")
            )
        });
        let fix = match (self.kind(self.victim), self.kind(self.culprit)) {
            (_, Commute) => {
                "add a UNIQUE constraint, or first lock a parent row with `SELECT … FOR UPDATE`"
            }
            (Read, _) => "read it in one statement, or in a transaction with `SELECT … FOR UPDATE`",
            _ => {
                "test and change the row in one UPDATE, or read it in a transaction with `SELECT … FOR UPDATE`"
            }
        };
        format!("{}let the database decide: {fix}", cause.unwrap_or_default())
    }

    pub(super) fn fix(&self) -> String {
        if self.is_on_table() {
            return self.fix_in_database();
        }
        if let Some(name) = self.lacks_var() {
            return format!("declare it as `var {name}`, so that each call has its own");
        }
        if self.published_early().is_some() {
            return "build it in a local variable, and assign that only when it is complete".into();
        }
        let scene = self.scene;
        let (mine, theirs) = (self.holds(self.victim), self.holds(self.culprit));
        let shared = mine.iter().find(|hold| theirs.iter().any(|other| other.lock == hold.lock));
        let at = |index: usize| position(scene.entry(index).span);
        let since = |start: usize| stretch(scene.entry(start).span, scene.entry(self.victim).span);
        let read = self.conflict.first;
        match (shared, mine.last(), theirs.last()) {
            (Some(hold), ..)
                if self.kind(self.victim) == Read && self.conflict.stale_use.is_some() =>
            {
                format!("hold {} without a break {}", scene.lock(hold.lock), since(read))
            }
            (Some(hold), ..)
                if mine.iter().all(|it| it.lock != hold.lock || it.mode == LockMode::ReadOnly) =>
            {
                format!(
                    "make {} exclusive where it is written: readonly locks do not exclude each other",
                    scene.lock(hold.lock)
                )
            }
            (Some(hold), ..) if self.is_walk() => {
                format!("hold {} around the whole loop at {}", scene.lock(hold.lock), at(read))
            }
            (Some(hold), ..) if self.is_test() => {
                format!(
                    "test again inside {}, just before {}",
                    scene.lock(hold.lock),
                    at(self.victim)
                )
            }
            (Some(hold), ..) => {
                format!(
                    "hold {} exclusively, without a break, from the read at {} to the write at {}",
                    scene.lock(hold.lock),
                    at(read),
                    at(self.victim)
                )
            }
            (None, Some(mine), Some(theirs))
                if scene.lock(mine.lock) == scene.lock(theirs.lock) =>
            {
                let wider = "use a lock that both can see, or let the database decide";
                format!("each has its own copy of {}: {wider}", scene.lock(mine.lock))
            }
            (None, Some(mine), Some(theirs)) => {
                format!(
                    "{} and {} do not exclude each other: take the same one in both places",
                    scene.lock(mine.lock),
                    scene.lock(theirs.lock)
                )
            }
            (None, None, Some(hold)) if self.is_half_built() => {
                format!(
                    "build the value in a local variable and assign it last, or take {} at {} too",
                    scene.lock(hold.lock),
                    at(self.victim)
                )
            }
            (None, None, Some(hold)) => {
                let (lock, here) = (scene.lock(hold.lock), at(self.victim));
                match self.start_of_walk() {
                    Some(start) => {
                        format!("take {lock} here too, {}", since(start))
                    }
                    None => format!("take {lock} at {here} too"),
                }
            }
            (None, Some(hold), None) => {
                format!("take {} at {} too", scene.lock(hold.lock), at(self.culprit))
            }
            (None, None, None) => self.fix_without_locks().into(),
        }
    }

    /// Where the victim listed the keys of the container that it then read from.
    fn start_of_walk(&self) -> Option<usize> {
        let container =
            |index| self.scene.history.trace.place_at(access(self.scene, index).0).container;
        (0..self.victim).rfind(|&index| {
            matches!(self.scene.entry(index).action, Action::Access(_, Read))
                && self.task(index) == self.task(self.victim)
                && self.is_whole(index)
                && container(index) == container(self.victim)
        })
    }

    /// Whether a read met a container that was being emptied or filled.
    fn is_half_built(&self) -> bool {
        let fills = match self.kind(self.culprit) {
            Write if self.is_whole(self.culprit) => true,
            Write => self.scene.value(self.victim) == "nothing" && self.victim < self.culprit,
            _ => false,
        };
        self.conflict.stale_use.is_none() && self.kind(self.victim) == Read && fills
    }

    /// Whether the culprit made the victim's own test just before it wrote.
    fn is_test_and_set(&self) -> bool {
        let span = |index| self.scene.entry(index).span;
        self.follows_keyword(self.victim, &["if", "cfif"])
            && self.earlier(self.culprit).next_back().map(span) == Some(span(self.victim))
    }

    fn fix_without_locks(&self) -> &'static str {
        let parent = |index| self.scene.history.trace.tasks[self.task(index)].parent;
        match (self.conflict.stale_use, self.kind(self.victim)) {
            (Some(_), _) if self.is_test() => {
                "put the test and the change inside one exclusive lock"
            }
            (Some(_), _) => "put the read and the write inside one exclusive lock",
            (None, Read) if self.is_test_and_set() => {
                "put the test and the change inside one exclusive lock"
            }
            (None, Read) if parent(self.victim) == self.task(self.culprit) => {
                "pass the value to the thread as an attribute, which is copied when it starts"
            }
            (None, Read) if parent(self.culprit) == self.task(self.victim) => {
                "join the thread before reading this: a sleep does not wait for it"
            }
            (None, Read)
                if self.variable.component.is_some()
                    && self
                        .earlier(self.victim)
                        .next()
                        .is_some_and(|first| self.kind(first) == Write) =>
            {
                "this object is shared: pass what belongs to one call as an argument, or give each caller an instance"
            }
            (None, Read) if self.is_half_built() => {
                "build the new value in a local variable and assign it once, or put both sides inside one lock"
            }
            _ => "put all that each does with it inside one exclusive lock, or give each its own",
        }
    }
}
