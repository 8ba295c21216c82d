//! The rules, one to a file. Each is a query over a file's facts, and its own documentation.

mod check_then_act;
mod duplicate_thread_name;
mod early_publish;
mod hash_in_lock_name;
mod ignored_timeout;
mod lock_order;
mod lock_upgrade;
mod mismatched_locks;
mod missing_recheck;
mod missing_timeout;
mod missing_var;
mod name_with_scope;
mod nested_locks;
mod partly_locked;
mod slow_lock;
mod split_update;
mod thread_reads_local;
mod thread_reads_loop_index;
mod unique_lock_name;
mod unlocked_iteration;
mod unlocked_update;
mod unlocked_write;
mod unread_thread_status;
mod write_under_readonly;
mod wrong_catch_type;

pub(super) use self::ignored_timeout::plainly_notices_skip;
use super::facts::Facts;
use crate::diagnostic::{Diagnostic, Severity, nearest};

pub static RULES: [&Rule; 25] = [
    &missing_var::RULE,
    // Shared state
    &unlocked_update::RULE,
    &check_then_act::RULE,
    &write_under_readonly::RULE,
    &mismatched_locks::RULE,
    &partly_locked::RULE,
    &split_update::RULE,
    &missing_recheck::RULE,
    &early_publish::RULE,
    &unlocked_iteration::RULE,
    &unlocked_write::RULE,
    // Locks
    &lock_upgrade::RULE,
    &lock_order::RULE,
    &nested_locks::RULE,
    &name_with_scope::RULE,
    &unique_lock_name::RULE,
    &missing_timeout::RULE,
    &ignored_timeout::RULE,
    &wrong_catch_type::RULE,
    &slow_lock::RULE,
    &hash_in_lock_name::RULE,
    // Threads
    &thread_reads_local::RULE,
    &thread_reads_loop_index::RULE,
    &duplicate_thread_name::RULE,
    &unread_thread_status::RULE,
];

#[derive(Debug)]
pub struct Rule {
    pub name: &'static str,
    /// The most severe that its findings get. A doubtful one is a note.
    pub severity: Severity,
    pub what: &'static str,
    pub why: &'static str,
    /// Code that it flags, and the same code mended.
    pub bad: &'static str,
    pub good: &'static str,
    pub(super) check: fn(&Facts) -> Vec<Diagnostic>,
}

impl Rule {
    pub fn named(name: &str) -> Result<&'static Self, String> {
        RULES.into_iter().find(|rule| rule.name.eq_ignore_ascii_case(name)).ok_or_else(|| {
            match nearest(name, RULES.map(|rule| rule.name)) {
                Some(meant) => format!("there is no rule `{name}`; did you mean `{meant}`?"),
                None => format!("there is no rule `{name}`; `cfmini check --list` shows them all"),
            }
        })
    }

    fn finding(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(self.severity, message).code(self.name)
    }

    /// A finding that is only a note if there is a reason to doubt it.
    fn finding_unless(&self, doubt: Option<&str>, message: impl Into<String>) -> Diagnostic {
        match doubt {
            Some(doubt) => Diagnostic::new(Severity::Note, message).code(self.name).note(doubt),
            None => self.finding(message),
        }
    }
}
