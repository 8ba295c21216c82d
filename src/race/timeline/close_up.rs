//! A few steps from top to bottom, each with its line of source, beside a rail for each task.

use std::collections::BTreeSet;

use indexmap::IndexSet;

use super::chronicle::{Chronicle, Spell, State, duration};
use super::finding::Finding;
use crate::concurrency::AccessKind;
use crate::concurrency::simulation::{Action, Wait};
use crate::diagnostic::{Escaped, MarkedLine};
use crate::race::report::scene::position;

/// How many steps are shown on either side of each that matters.
const CONTEXT: usize = 2;

/// How many are shown before a failure that nothing else explains.
const LEAD_UP: usize = 10;

/// How much is shown of a run with nothing to point at.
const OPENING_STEPS: usize = 30;

/// With more tasks than this, a column for each would be too narrow to read.
const COLUMNS: usize = 3;

/// With more than this, rails would leave no room for the words, so each row has only its own.
const RAILS: usize = 8;

const CALLS: usize = 2;

struct CloseUp<'a> {
    chronicle: &'a Chronicle<'a>,
    finding: Option<&'a Finding<'a>>,
    /// Those that take part, in order.
    tasks: Vec<usize>,
}

pub fn draw(chronicle: &Chronicle, finding: Option<&Finding>) -> String {
    let rows = match finding {
        Some(finding) if !finding.key.is_empty() => around_key(chronicle, finding),
        Some(Finding { failures, .. }) if !failures.is_empty() => {
            let end = chronicle.rank(failures[0] + 1);
            chronicle.steps[end.saturating_sub(LEAD_UP)..end].iter().copied().collect()
        }
        _ => opening(chronicle),
    };
    let tasks = BTreeSet::from_iter(rows.iter().map(|&index| chronicle.task_of(index)));
    let close_up = CloseUp { chronicle, finding, tasks: Vec::from_iter(tasks) };

    let layout = if close_up.tasks.len() > COLUMNS { "steps" } else { "steps columns" };
    let mut html = format!("<ol class=\"{layout}\">\n{}", close_up.headings());
    let mut previous = None;
    for &index in &rows {
        if let Some(previous) = previous.replace(index) {
            html += &close_up.gap(previous, index);
        }
        html += &close_up.step(index);
    }
    if let Some(&last) = close_up.deadlock().last() {
        html +=
            &close_up.row("gap", "∞", last, close_up.tasks[0], "Only a timeout ends these waits.");
    }
    html + "</ol>\n"
}

fn opening(chronicle: &Chronicle) -> BTreeSet<usize> {
    let mut tasks = IndexSet::new();
    let has_a_rail = |&index: &usize| tasks.insert_full(chronicle.task_of(index)).0 < RAILS;
    chronicle.steps.iter().copied().take(OPENING_STEPS).take_while(has_a_rail).collect()
}

/// The key entries with their neighbours, the locks that were held at them, and any failure.
fn around_key(chronicle: &Chronicle, finding: &Finding) -> BTreeSet<usize> {
    let tasks = BTreeSet::from_iter(finding.key.iter().map(|&index| chronicle.task_of(index)));
    let is_theirs = |index: &&usize| tasks.contains(&chronicle.task_of(**index));
    let mut rows = BTreeSet::from_iter(finding.key.iter().chain(&finding.failures).copied());
    for &index in finding.key {
        let (before, after) = chronicle.steps.split_at(chronicle.rank(index));
        rows.extend(before.iter().rev().filter(is_theirs).take(CONTEXT));
        rows.extend(after.iter().filter(is_theirs).take(CONTEXT + 1));
        for spell in chronicle.spells_at(index) {
            rows.extend(spell.to.into_iter().chain([spell.from]));
        }
    }
    if let Some(last) = finding.deadlock().last() {
        rows.retain(|index| index <= last);
    }
    rows
}

impl CloseUp<'_> {
    /// Where a step stands among the key entries, counted from 1.
    fn number(&self, index: usize) -> Option<usize> {
        Some(self.finding?.key.iter().position(|&key| key == index)? + 1)
    }

    fn deadlock(&self) -> &[usize] {
        self.finding.map_or(&[], Finding::deadlock)
    }

    fn is_stuck(&self, spell: &Spell) -> bool {
        spell.is_among(self.deadlock())
    }

    fn headings(&self) -> String {
        let cell = |&task: &usize| {
            format!("<i class=\"spacer\"></i><div>{}</div>", self.chronicle.heading(task))
        };
        format!(
            "<li class=\"headings\"><time></time>{}</li>\n",
            String::from_iter(self.tasks.iter().map(cell))
        )
    }

    /// The rails as they are after an entry, with `content` beside that of `owner`.
    fn row(&self, class: &str, time: &str, index: usize, owner: usize, content: &str) -> String {
        let mut html = format!("<li class=\"{class}\"><time>{time}</time>");
        let railed = if self.tasks.len() > RAILS { &[owner] } else { &self.tasks[..] };
        for &task in railed {
            let spells = self.chronicle.spells_of(task).filter(|spell| spell.outlasts(index));
            // What a task holds matters more than that it sleeps.
            let rail = match spells.max_by_key(|it| (self.is_stuck(it), it.class() != "resting")) {
                Some(spell) if self.is_stuck(spell) => "stuck",
                spell => spell.map_or("", Spell::class),
            };
            let (own, content) = if task == owner { (" own", content) } else { ("", "") };
            html += &format!("<i class=\"rail {rail}{own}\"></i><div>{content}</div>");
        }
        html + "</li>\n"
    }

    fn gap(&self, previous: usize, next: usize) -> String {
        let words = match self.chronicle.rank(next) - self.chronicle.rank(previous + 1) {
            0 => return String::new(),
            1 => "⋮ 1 more step".into(),
            skipped => format!("⋮ {skipped} more steps"),
        };
        self.row("gap", "", previous, self.tasks[0], &words)
    }

    fn step(&self, index: usize) -> String {
        let (chronicle, entry) = (self.chronicle, self.chronicle.scene.entry(index));
        let has_failed = self.finding.is_some_and(|finding| finding.failures.contains(&index));
        let mark = match (self.finding, self.number(index)) {
            (Some(Finding { id, .. }), Some(number)) => {
                format!("<span class=\"mark\" id=\"{id}-{number}\">{number}</span> ")
            }
            (Some(Finding { id, .. }), _) if has_failed => {
                format!("<span class=\"mark\" id=\"{id}-failed-{}\">✕</span> ", entry.task)
            }
            _ => String::new(),
        };
        let deed = if has_failed { "failed".into() } else { chronicle.scene.action(index) };
        let mut html = format!(
            "<p>{mark}<span class=\"who\">{} </span><span class=\"deed\">{}</span> <small>{}</small></p>",
            chronicle.who(entry.task),
            Escaped(deed),
            Escaped(self.circumstances(index)),
        );
        // The end of a wait or a hold has the same line as its start.
        let is_end = matches!(entry.action, Action::End | Action::Expire(_) | Action::Release(..));
        if let Some(at) = entry.span.locate().filter(|_| !is_end) {
            let (place, line) = (Escaped(position(entry.span)), MarkedLine(&at));
            html += &format!("<p class=\"source\">{place} {line}</p>");
        }
        if self.number(index).is_some() {
            for call in chronicle.scene.calls(index).take(CALLS) {
                html += &format!("<p class=\"source\">{}</p>", Escaped(call));
            }
            html.extend(
                self.meaning(index).map(|it| format!("<p class=\"meaning\">{}</p>", Escaped(it))),
            );
        }
        let class = if mark.is_empty() { "step" } else { "step key" };
        self.row(class, &duration(chronicle.time(index)), index, entry.task, &html)
    }

    /// How long a hold or a wait lasted, or under which locks a key access was made.
    fn circumstances(&self, index: usize) -> String {
        let chronicle = self.chronicle;
        if let Some(spell) = chronicle.spell_from(index) {
            let length = duration(chronicle.length(spell));
            let blockers = chronicle.names(spell.blockers.iter().copied());
            return match spell.state {
                _ if spell.to.is_none() || chronicle.length(spell) == 0 => String::new(),
                _ if self.deadlock().last().is_some_and(|&last| spell.outlasts(last)) => {
                    String::new()
                }
                State::Holding(..) => format!("and held it for {length}"),
                State::Waiting(Wait::Lock { .. }) if !blockers.is_empty() => {
                    format!("for {length}, behind {blockers}")
                }
                State::Waiting(_) => format!("for {length}"),
            };
        }
        if self.number(index).and(chronicle.scene.entry(index).access()).is_none() {
            return String::new();
        }
        let locks = chronicle.spells_at(index).filter_map(|spell| match spell.state {
            State::Holding(lock, mode) => Some(chronicle.scene.lock_in(lock, mode)),
            State::Waiting(_) => None,
        });
        match Vec::from_iter(locks) {
            locks if locks.is_empty() => "with no lock".into(),
            locks => format!("under {}", locks.join(" and ")),
        }
    }

    /// What a key step has to do with the others.
    fn meaning(&self, index: usize) -> Option<String> {
        let Some(wait) = self.chronicle.spell_from(index).filter(|spell| self.is_stuck(spell))
        else {
            return self.meaning_of_access(index);
        };
        if wait.blockers.contains(&wait.task) {
            return Some("It is in its own way.".into());
        }
        let blocker = wait.blockers.iter().find(|task| self.tasks.contains(task))?;
        Some(format!("It cannot go on until {} does.", self.chronicle.scene.task(*blocker)))
    }

    fn meaning_of_access(&self, index: usize) -> Option<String> {
        let (scene, key) = (self.chronicle.scene, self.finding?.key);
        let (task, (place, kind)) = (scene.entry(index).task, scene.entry(index).access()?);
        // The latest key access of a kind to the same place before this one: its number, and who made it.
        let latest = |is_own: bool, is_read: bool| {
            let position = key.iter().rposition(|&other| {
                let entry = scene.entry(other);
                let access = entry.access().map(|(place, kind)| (place, kind == AccessKind::Read));
                other < index && (entry.task == task) == is_own && access == Some((place, is_read))
            })?;
            Some((position + 1, scene.who(key[position])))
        };
        let change = |(step, who)| format!("the change that {who} made at step {step}");
        let is_write = kind != AccessKind::Read;
        Some(match (latest(true, true), latest(false, true), latest(false, false)) {
            (Some((read, _)), _, Some(write)) if is_write && read < write.0 => {
                format!("It acts on what it read at step {read}, which lacks {}.", change(write))
            }
            (_, Some((read, who)), _) if is_write => {
                format!("What {who} read at step {read} is now out of date.")
            }
            // The task's own write in between has said so already.
            (.., write) if latest(true, false) > write => return None,
            (.., write) => format!("This comes after {}.", change(write?)),
        })
    }
}
