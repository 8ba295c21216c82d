//! When each thing happened in a run, and how long each lock was held and each wait lasted.

use crate::concurrency::LockMode;
use crate::concurrency::simulation::{Action, Wait};
use crate::diagnostic::Escaped;
use crate::race::analysis::Locks;
use crate::race::report::scene::{Scene, list};
use crate::race::report::story;

/// How many of those who kept a task waiting are named.
const BLOCKERS: usize = 3;

pub struct Chronicle<'a> {
    pub scene: Scene<'a>,
    /// The entries worth showing.
    pub steps: Vec<usize>,
    /// In the order in which they began.
    pub spells: Vec<Spell>,
    /// For each entry, the nanoseconds since the first step.
    times: Vec<u64>,
}

/// A task holding one lock, or waiting for one thing.
pub struct Spell {
    pub task: usize,
    pub state: State,
    /// The entries at which it began and ended.
    pub from: usize,
    pub to: Option<usize>,
    /// How many locks the task held already.
    pub depth: usize,
    /// The first few tasks that were in the way of a wait.
    pub blockers: Vec<usize>,
}

#[derive(Clone, Copy)]
pub enum State {
    Holding(usize, LockMode),
    Waiting(Wait),
}

impl Spell {
    pub fn class(&self) -> &'static str {
        match self.state {
            State::Holding(_, LockMode::Exclusive) => "exclusive",
            State::Holding(_, LockMode::ReadOnly) => "readonly",
            State::Waiting(Wait::Lock { .. }) => "waiting",
            State::Waiting(_) => "resting",
        }
    }

    /// Whether it is a wait that began at one of these entries.
    pub fn is_among(&self, entries: &[usize]) -> bool {
        matches!(self.state, State::Waiting(_)) && entries.contains(&self.from)
    }

    /// Notes who took the lock that this waits for, and returns whether more are worth noting.
    fn note_holder(&mut self, task: usize, taken: LockMode) -> bool {
        let State::Waiting(Wait::Lock { mode, .. }) = self.state else { return false };
        if self.to.is_none() && mode.excludes(taken) && !self.blockers.contains(&task) {
            self.blockers.push(task);
        }
        self.to.is_none() && self.blockers.len() <= BLOCKERS
    }

    /// Whether it goes on after an entry.
    pub fn outlasts(&self, index: usize) -> bool {
        self.from <= index && self.to.is_none_or(|to| to > index)
    }
}

impl<'a> Chronicle<'a> {
    pub fn new(scene: Scene<'a>) -> Self {
        let steps = story::notable(scene);
        let times = times(scene, steps.first().copied().unwrap_or(0));
        Self { scene, steps, spells: spells(scene), times }
    }

    pub fn time(&self, index: usize) -> u64 {
        self.times[index]
    }

    /// A spell without an end is counted up to the last entry.
    pub fn length(&self, spell: &Spell) -> u64 {
        self.time(spell.to.unwrap_or(self.times.len() - 1)) - self.time(spell.from)
    }

    /// How many steps come before an entry.
    pub fn rank(&self, index: usize) -> usize {
        self.steps.partition_point(|&step| step < index)
    }

    pub fn task_of(&self, index: usize) -> usize {
        self.scene.entry(index).task
    }

    pub fn spell_from(&self, index: usize) -> Option<&Spell> {
        let found = self.spells.binary_search_by_key(&index, |spell| spell.from);
        found.ok().map(|position| &self.spells[position])
    }

    pub fn spells_of(&self, task: usize) -> impl Iterator<Item = &Spell> {
        self.spells.iter().filter(move |spell| spell.task == task)
    }

    /// What the task that made an entry holds and awaits after it.
    pub fn spells_at(&self, index: usize) -> impl Iterator<Item = &Spell> {
        self.spells_of(self.task_of(index)).filter(move |spell| spell.outlasts(index))
    }

    /// Whether a wait ended because its time was up.
    pub fn ran_out(&self, spell: &Spell) -> bool {
        spell.to.is_some_and(|end| matches!(self.scene.entry(end).action, Action::Expire(_)))
    }

    /// "request 1 and request 2".
    pub fn names(&self, tasks: impl IntoIterator<Item = usize>) -> String {
        let mut tasks = tasks.into_iter();
        let mut names =
            Vec::from_iter(tasks.by_ref().take(BLOCKERS).map(|task| self.scene.task(task)));
        names.extend(tasks.next().map(|_| "others".into()));
        list(names)
    }

    /// A task's name and its server, as HTML.
    pub fn who(&self, task: usize) -> String {
        let server =
            self.scene.server(task).map(|it| format!(" <small>on server {}</small>", it + 1));
        format!("<b>{}</b>{}", Escaped(self.scene.task(task)), server.unwrap_or_default())
    }

    /// The same, with the page that a request asked for.
    pub fn heading(&self, task: usize) -> String {
        if self.scene.is_thread(task) || !self.scene.has_several_requests() {
            return self.who(task);
        }
        let page = Escaped(&self.scene.history.trace.tasks[task].name);
        format!("{} <code>{page}</code>", self.who(task))
    }
}

/// To hold one task back, `race` ends another's wait without moving the clock. Here every wait that ran
/// out takes its full time, as it would have to for that order to happen on a real server.
fn times(scene: Scene, first: usize) -> Vec<u64> {
    let trace = &scene.history.trace;
    let mut times = vec![0_u64; trace.entries.len()];
    let mut parked = vec![first; trace.tasks.len()];
    for (index, entry) in trace.entries.iter().enumerate().skip(first + 1) {
        let since = match entry.action {
            Action::Expire(_) => parked[entry.task],
            _ => index - 1,
        };
        let passed = entry.ticks.saturating_sub(trace.entries[since].ticks);
        times[index] = times[since].saturating_add(passed).max(times[index - 1]);
        if let Action::Park(_) = entry.action {
            parked[entry.task] = index;
        }
    }
    times
}

fn spells(scene: Scene) -> Vec<Spell> {
    let mut locks = Locks::before(&scene.history.trace, 0);
    let mut spells: Vec<Spell> = vec![];
    // For each lock, the waits that may yet be overtaken.
    let mut queues = vec![vec![]; scene.history.trace.locks.len()];
    for (index, entry) in scene.history.raced() {
        let task = entry.task;
        locks.advance_to(index);
        let released = match entry.action {
            Action::Release(lock, mode) => {
                locks.held_by(task).into_iter().rfind(|it| (it.lock, it.mode) == (lock, mode))
            }
            _ => None,
        };
        for from in locks.wait_of(task).into_iter().chain(released.map(|hold| hold.taken)) {
            if let Ok(ended) = spells.binary_search_by_key(&from, |spell| spell.from) {
                spells[ended].to = Some(index);
            }
        }
        let state = match entry.action {
            _ if !entry.span.is_in_source() => continue,
            Action::Acquire(lock, mode) => State::Holding(lock, mode),
            Action::Park(wait) => State::Waiting(wait),
            _ => continue,
        };
        let held = locks.held_by(task);
        let depth = held.iter().filter(|hold| scene.entry(hold.taken).span.is_in_source()).count();
        locks.advance_to(index + 1);
        let mut blockers = Vec::from_iter(locks.blockers(task).iter().map(|link| link.by));
        blockers.dedup();
        blockers.truncate(BLOCKERS + 1);
        match state {
            State::Waiting(Wait::Lock { lock, .. }) => queues[lock].push(spells.len()),
            State::Waiting(_) => {}
            State::Holding(lock, mode) => {
                queues[lock].retain(|&wait| spells[wait].note_holder(task, mode));
            }
        }
        spells.push(Spell { task, state, from: index, to: None, depth, blockers });
    }
    spells
}

/// Nanoseconds, to three or four figures.
pub fn duration(nanoseconds: u64) -> String {
    let (size, unit) = match nanoseconds {
        0 => return "0".into(),
        1..999_500 => (1e3, "µs"),
        999_500..999_500_000 => (1e6, "ms"),
        _ => (1e9, "s"),
    };
    let amount = nanoseconds as f64 / size;
    let precision = if amount < 10.0 { 100.0 } else { 10.0 };
    format!("{} {unit}", (amount * precision).round() / precision)
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_duration_takes_the_unit_that_suits_it() {
        let shown =
            [0, 100, 12_340, 999_900, 2_500_000_300, 3_600_000_000_000].map(super::duration);
        assert_eq!(shown, ["0", "0.1 µs", "12.3 µs", "1 ms", "2.5 s", "3600 s"]);
    }
}
