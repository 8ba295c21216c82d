//! The fix that fits a conflict on a table, going by its statements.

use super::Case;
use crate::concurrency::AccessKind::{Commute, Read};
use crate::concurrency::Seen;
use crate::concurrency::simulation::Action;
use crate::race::analysis::Hold;

impl Case<'_> {
    pub(super) fn is_on_table(&self) -> bool {
        self.scene.history.is_in_database(self.victim)
    }

    pub(super) fn fix_in_database(&self) -> String {
        if self
            .scene
            .statement(self.conflict.first)
            .or(self.scene.statement(self.conflict.second))
            .is_none()
            && self.scene.entry(self.culprit).seen != Seen::Committed
        {
            return "fill the cache and clear it under one lock, with the change to the table inside it".into();
        }
        if let Some(lock) = self.lock_left_before_commit() {
            return format!(
                "{lock} is released before the transaction commits: put the lock around the transaction, and not inside it"
            );
        }
        let read =
            if self.conflict.stale_use.is_some() { self.conflict.first } else { self.victim };
        let fix = match (self.kind(self.victim), self.kind(self.culprit)) {
            (Read, _) if self.writes_before_its_guard() => {
                "make the statement that can be turned down the first write, and do the others only if it succeeds"
            }
            (Read, _) if self.asks_for_largest(read) => {
                "take the new row's key from the INSERT's own result, as `result.generatedKey`, and not from the table"
            }
            _ if self.asks_for_largest(read) => {
                "have it generate the number, with an AUTO_INCREMENT or SERIAL column, and not `MAX(…) + 1`"
            }
            (Commute, _) if self.scene.entry(read).seen == Seen::Declined => {
                "make the key UNIQUE, and replace the UPDATE and the INSERT with one upsert, such as `INSERT … ON CONFLICT … DO UPDATE`"
            }
            (_, Commute) => {
                "add a UNIQUE constraint, or first lock a parent row with `SELECT … FOR UPDATE`"
            }
            (Read, _) => "read it in one statement, and make the changes in one transaction",
            _ => {
                "test and change the row in one UPDATE, or read it in a transaction with `SELECT … FOR UPDATE`"
            }
        };
        format!("{}let the database decide: {fix}", self.copied_lock().unwrap_or_default())
    }

    fn asks_for_largest(&self, index: usize) -> bool {
        let sql = self.scene.statement(index).unwrap_or_default().to_lowercase();
        let sql = String::from_iter(sql.split_whitespace());
        sql.contains("max(") || sql.ends_with("desclimit1")
    }

    /// Whether the victim goes on to change a table, and only then has a guarded write turned down.
    fn writes_before_its_guard(&self) -> bool {
        let (history, task) = (self.scene.history, self.scene.entry(self.victim).task);
        let mut later = history.raced().filter(|&(index, entry)| {
            index > self.victim && entry.task == task && history.is_in_database(index)
        });
        later.any(|(_, entry)| entry.access().is_some_and(|(_, kind)| kind != Read))
            && later.any(|(_, entry)| entry.seen == Seen::Declined)
    }

    /// Says so if each side held its own server's lock of one name.
    fn copied_lock(&self) -> Option<String> {
        let (scene, theirs) = (self.scene, self.holds(self.culprit));
        let is_copy = |hold: &Hold| {
            theirs
                .iter()
                .any(|it| it.lock != hold.lock && scene.lock(it.lock) == scene.lock(hold.lock))
        };
        let lock = scene.lock(self.holds(self.victim).into_iter().find(is_copy)?.lock);
        Some(format!("each server has its own {}, so ", lock.trim_start_matches("the ")))
    }

    /// A lock that the victim read under, and that the culprit let go of between its write and its commit.
    fn lock_left_before_commit(&self) -> Option<String> {
        let (commit, read) = (self.scene.entry(self.culprit), self.conflict.first.min(self.victim));
        let earlier = self.scene.history.trace.entries[..self.culprit].iter().rev();
        let own = earlier.filter(|entry| entry.task == commit.task && entry.step < commit.step);
        let mut since_write =
            own.take_while(|entry| entry.span != commit.span || entry.access().is_none());
        let holds = self.holds(read);
        let is_held = |lock: usize| holds.iter().any(|hold| hold.lock == lock);
        let lock = since_write.find_map(|entry| match entry.action {
            Action::Release(lock, _) if is_held(lock) && commit.seen == Seen::Committed => {
                Some(lock)
            }
            _ => None,
        });
        lock.map(|lock| self.scene.lock(lock))
    }
}
