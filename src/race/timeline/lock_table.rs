//! For each lock: who held it for how long, and who waited for whom.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::chronicle::{Chronicle, State, duration};
use crate::concurrency::simulation::Wait;
use crate::diagnostic::Escaped;

const ROWS: usize = 24;

/// What one task did with one lock.
#[derive(Default)]
struct Usage {
    holds: usize,
    held: u64,
    /// The entry up to which that has been counted.
    held_until: usize,
    waited: u64,
    blockers: BTreeSet<usize>,
    timed_out: bool,
}

pub fn draw(chronicle: &Chronicle) -> String {
    let mut rows = Vec::from_iter(usages(chronicle));
    if rows.is_empty() {
        return String::new();
    }
    let left_out = match rows.len().saturating_sub(ROWS) {
        0 => String::new(),
        more => format!("<tr><td colspan=\"3\">and {more} more, with shorter waits or none</tr>\n"),
    };
    rows.sort_by_key(|(_, usage)| Reverse((usage.waited, usage.held)));
    rows.truncate(ROWS);
    rows.sort_by_key(|&(key, _)| key);
    let mut html = String::from("<table class=\"locks\">\n");
    for same_lock in rows.chunk_by(|(a, _), (b, _)| a.0 == b.0) {
        let ((lock, _), _) = same_lock[0];
        html +=
            &format!("<tr><th>{}<th>held<th>waited</tr>\n", Escaped(chronicle.scene.lock(lock)));
        html.extend(same_lock.iter().map(|((_, task), usage)| row(chronicle, *task, usage)));
    }
    html + &left_out + "</table>\n"
}

/// By lock and task.
fn usages(chronicle: &Chronicle) -> BTreeMap<(usize, usize), Usage> {
    let mut usages = BTreeMap::<_, Usage>::new();
    for spell in &chronicle.spells {
        match spell.state {
            State::Holding(lock, _) => {
                let usage = usages.entry((lock, spell.task)).or_default();
                usage.holds += 1;
                // A lock that is taken again inside itself is held no longer for that.
                if spell.from >= usage.held_until {
                    usage.held += chronicle.length(spell);
                    usage.held_until = spell.to.unwrap_or(usize::MAX);
                }
            }
            State::Waiting(Wait::Lock { lock, .. }) => {
                let usage = usages.entry((lock, spell.task)).or_default();
                usage.waited += chronicle.length(spell);
                usage.blockers.extend(&spell.blockers);
                usage.timed_out |= chronicle.ran_out(spell);
            }
            State::Waiting(_) => {}
        }
    }
    usages
}

fn row(chronicle: &Chronicle, task: usize, usage: &Usage) -> String {
    let held = match usage.holds {
        0 => "never".into(),
        _ if usage.held == 0 => "an instant".into(),
        1 => duration(usage.held),
        times => format!("{times} times, {} in all", duration(usage.held)),
    };
    let mut waited = if usage.waited == 0 { "no".into() } else { duration(usage.waited) };
    if !usage.blockers.is_empty() {
        waited += &format!(", behind {}", chronicle.names(usage.blockers.iter().copied()));
    }
    if usage.timed_out {
        waited += ", and timed out";
    }
    format!("<tr><td>{}<td>{held}<td>{}</tr>\n", chronicle.who(task), Escaped(waited))
}
