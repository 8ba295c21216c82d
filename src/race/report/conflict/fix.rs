//! The fix that fits a conflict, going by the locks that each side held.

use super::Case;
use crate::concurrency::AccessKind::{Read, Write};
use crate::concurrency::LockMode;
use crate::race::analysis::Hold;
use crate::race::report::scene::{position, stretch};

impl Case<'_> {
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
        let (mine, theirs) = (self.holds(self.victim), self.holds(self.culprit));
        let common = mine.iter().find(|hold| theirs.iter().any(|other| other.lock == hold.lock));
        if let Some(common) = common {
            let only_reads = |it: &Hold| it.lock != common.lock || it.mode == LockMode::ReadOnly;
            return self.fix_under_one_lock(common.lock, mine.iter().all(only_reads));
        }
        let innermost = |holds: &[Hold]| holds.last().map(|hold| self.scene.lock(hold.lock));
        match (innermost(&mine), innermost(&theirs)) {
            (Some(mine), Some(theirs)) if mine == theirs => format!(
                "each has its own copy of {mine}: \
                 use a lock that both can see, or let the database decide"
            ),
            (Some(mine), Some(theirs)) => format!(
                "{mine} and {theirs} do not exclude each other: take the same one in both places"
            ),
            (Some(mine), None) => format!("take {mine} at {} too", self.position(self.culprit)),
            (None, Some(theirs)) => self.fix_for_unlocked_victim(&theirs),
            (None, None) => self.fix_without_locks().into(),
        }
    }

    fn position(&self, index: usize) -> String {
        position(self.scene.entry(index).span)
    }

    /// The code from an earlier entry up to the victim.
    fn since(&self, start: usize) -> String {
        stretch(self.scene.entry(start).span, self.scene.entry(self.victim).span)
    }

    /// Both sides held the same lock, so it was held too briefly or in the wrong mode.
    fn fix_under_one_lock(&self, lock: usize, is_readonly: bool) -> String {
        let (lock, read) = (self.scene.lock(lock), self.conflict.first);
        let (start, end) = (self.position(read), self.position(self.victim));
        if self.kind(self.victim) == Read && self.conflict.stale_use.is_some() {
            format!("hold {lock} without a break {}", self.since(read))
        } else if is_readonly {
            format!(
                "make {lock} exclusive where it is written: readonly locks do not exclude each other"
            )
        } else if self.is_walk() {
            format!("hold {lock} around the whole loop at {start}")
        } else if self.is_test() {
            format!("test again inside {lock}, just before {end}")
        } else {
            format!(
                "hold {lock} exclusively, without a break, \
                 from the read at {start} to the write at {end}"
            )
        }
    }

    fn fix_for_unlocked_victim(&self, lock: &str) -> String {
        let here = self.position(self.victim);
        if self.is_half_built() {
            format!(
                "build the value in a local variable and assign it last, or take {lock} at {here} too"
            )
        } else if let Some(start) = self.start_of_walk() {
            format!("take {lock} here too, {}", self.since(start))
        } else {
            format!("take {lock} at {here} too")
        }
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
                if self.variable.path.component().is_some()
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
