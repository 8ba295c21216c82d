//! The report of a conflict: what kind it is, and who did what.

mod database;
mod fix;
mod patterns;

use super::scene::Scene;
use super::{Account, story};
use crate::concurrency::AccessKind::{self, Read, Write};
use crate::concurrency::simulation::{Action, Place, PlacePart};
use crate::diagnostic::Diagnostic;
use crate::race::analysis::{Conflict, Hold};
use crate::race::variable::Variable;

/// One conflict, seen from the side that suffered.
struct Case<'a> {
    scene: Scene<'a>,
    conflict: Conflict,
    variable: Variable,
    /// The access that suffered: the stale write, or else the read, or else the later write.
    victim: usize,
    /// The other task's write.
    culprit: usize,
}

pub fn account(scene: Scene, mut conflict: Conflict) -> Account {
    // A whole burst of writes may have been reversed, but a read finds only the last.
    let first = scene.entry(conflict.first);
    if access(scene, conflict.second).1 == Read {
        let is_alike = |&index: &usize| {
            (scene.entry(index).task, scene.entry(index).action) == (first.task, first.action)
        };
        conflict.first =
            (conflict.first..conflict.second).rfind(is_alike).unwrap_or(conflict.first);
    }
    let variable = Variable::of_conflict(scene.history, scene.names, conflict);
    let (victim, culprit) = match conflict.stale_use {
        Some(write) => (write, conflict.second),
        None if access(scene, conflict.first).1 == Read => (conflict.first, conflict.second),
        None => (conflict.second, conflict.first),
    };
    let case = Case { scene, conflict, variable, victim, culprit };
    let (kind, message) = case.headline();
    let key = case.key_entries();
    let mut diagnostic = scene.label(Diagnostic::error(message).code(kind), victim, &key);
    diagnostic = diagnostic.footer("steps", story::tell(scene, &story::with_locks(scene, &key)));
    let mut sides = [victim, culprit];
    sides.sort_by_key(|&index| scene.entry(index).task);
    diagnostic = diagnostic.footer("where", sides.map(|index| scene.whereabouts(index)).join("\n"));
    Account { diagnostic, help: case.fix(), key, variable: Some(scene.name(&case.variable)) }
}

pub fn unsafe_object(scene: Scene, conflict: Conflict, class: &str) -> Account {
    let mut account = account(scene, conflict);
    let (one, other) = scene.parties(conflict.first, conflict.second);
    account.diagnostic.message =
        format!("{one} and {other} use a {class} at once, and it is not thread-safe");
    account.diagnostic.code = Some("not-thread-safe".into());
    account.help = "give each its own, or put every use of it inside one exclusive lock".into();
    account
}

fn access(scene: Scene, index: usize) -> (usize, AccessKind) {
    scene.entry(index).access().expect("a conflict is between accesses")
}

impl Case<'_> {
    fn task(&self, index: usize) -> usize {
        self.scene.entry(index).task
    }

    fn kind(&self, index: usize) -> AccessKind {
        access(self.scene, index).1
    }

    fn place(&self, index: usize) -> Place {
        self.scene.history.trace.place_at(access(self.scene, index).0)
    }

    fn is_whole(&self, index: usize) -> bool {
        self.place(index).part == PlacePart::Shape
    }

    fn holds(&self, index: usize) -> Vec<Hold> {
        self.scene.held_at(index)
    }

    /// The same task's accesses to the same place before this one, oldest first.
    fn earlier(&self, index: usize) -> impl DoubleEndedIterator<Item = usize> {
        let (task, place) = (self.task(index), access(self.scene, index).0);
        (0..index).filter(move |&other| {
            let entry = self.scene.entry(other);
            entry.task == task && matches!(entry.action, Action::Access(same, _) if same == place)
        })
    }

    /// The conflict, with the accesses that make sense of it.
    fn key_entries(&self) -> Vec<usize> {
        let mut key: Vec<_> = self.conflict.entries().collect();
        if self.conflict.stale_use.is_some() {
            key.extend(
                self.earlier(self.culprit).next_back().filter(|&read| self.kind(read) == Read),
            );
        } else if self.kind(self.victim) == Read {
            let last_write = |index| self.earlier(index).rfind(|&write| self.kind(write) == Write);
            key.extend(last_write(self.victim));
            // A read that came too early may have fallen between two writes.
            key.extend(
                last_write(self.culprit)
                    .filter(|&write| write < self.victim && self.victim < self.culprit),
            );
        }
        key.extend(self.published_early().into_iter().flatten());
        key.sort_unstable();
        key.dedup();
        key
    }

    fn headline(&self) -> (&'static str, String) {
        let (one, other) = self.scene.parties(self.victim, self.culprit);
        let variable = self.scene.mention(&self.variable);
        if let Some(name) = self.lacks_var() {
            return (
                "missing-var",
                format!("`{name}` has no `var`, so {one} shared it with {other}"),
            );
        }
        if self.published_early().is_some() {
            return (
                "racing-read",
                format!("{one} used {variable} before {other} had finished building it"),
            );
        }
        match (self.conflict.stale_use, self.kind(self.victim)) {
            _ if self.is_walk() => {
                ("racing-read", format!("{one} walked {variable} while {other} changed it"))
            }
            (Some(_), _) if self.is_test() => (
                "check-then-act",
                format!(
                    "{one} tested {variable}, and {other} changed it before the first had acted"
                ),
            ),
            (Some(_), _) => {
                ("lost-update", format!("{one} overwrote a change that {other} made to {variable}"))
            }
            (None, Read) => (
                "racing-read",
                format!("what {one} finds in {variable} depends on how far {other} has got"),
            ),
            (None, _) => {
                ("racing-writes", format!("{one} and {other} change {variable} in no fixed order"))
            }
        }
    }
}
