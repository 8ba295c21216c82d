//! The systematic search: schedules that are yet to be tried, the simplest first.
//!
//! Each run is followed by a survey of the choices that it did not make. Two things keep that small:
//!
//! - A task is preempted only before a *racy site*, one that has been seen unordered with another
//!   task's access. A switch anywhere else can be moved to the next such site without changing what any
//!   task sees (Musuvathi and Qadeer, 2007). The search starts over whenever it learns of new sites.
//! - A choice is tried once per *state*. A task's state is decided by which writes it has read from, so
//!   that is what gets hashed, and schedules that differ only in the order of independent steps meet.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::state::State;
use crate::concurrency::simulation::{Action, Entry};
use crate::diagnostic::Span;
use crate::race::analysis::Site;
use crate::race::run::Run;
use crate::race::schedule::{Schedule, Switch};

/// What a preemption adds to a schedule's cost. A choice made where a task waits or ends adds one.
const PREEMPTION: u32 = 5;

/// The most branches kept from one run. A run with more has far too many schedules to exhaust.
const BRANCHES: usize = 1_000;

/// The most alternatives considered at one step.
const ALTERNATIVES: usize = 16;

struct Branch {
    /// The state, and the task chosen in it.
    edge: u64,
    cost: u32,
    switch: Switch,
}

/// The choices of one run, after the last one that was prescribed.
#[derive(Default)]
pub struct Survey {
    taken: Vec<u64>,
    branches: Vec<Branch>,
    truncated: bool,
}

pub fn survey(run: &Run, racy: &HashSet<Site>) -> Survey {
    let mut survey = Survey::default();
    let mut state = State::new(run);
    let mut entries = run.trace.entries.iter().enumerate().peekable();
    let mut taken = vec![0; run.trace.tasks.len()];
    let mut repeats = HashMap::<(usize, Span), u32>::default();
    let mut prescribed = run.schedule.iter().peekable();
    // Whether the running task has done anything yet that is worth interrupting it after.
    let (mut current, mut has_acted, mut holds_skippable) = (0, false, false);
    let mut free_choices = 0u32;
    for (index, step) in run.steps.iter().enumerate() {
        let own = std::iter::from_fn(|| entries.next_if(|(_, entry)| entry.step == index));
        let own: smallvec::SmallVec<[(usize, &Entry); 4]> = own.collect();
        let is_racy = own.iter().any(|(_, entry)| match entry.action {
            Action::Probe(_) | Action::Cancel(_) => true,
            _ => Site::of(entry, &run.trace).is_some_and(|site| racy.contains(&site)),
        });
        let is_open = prescribed.peek().is_none();
        prescribed.next_if(|switch| (switch.task, switch.steps) == (current, taken[current]));

        let options = step.options.map_or(&[][..], |set| &run.option_sets[set as usize]);
        let cost = if options.len() < 2 {
            None
        } else if !step.could_continue {
            free_choices += 1;
            Some(1 + free_choices.ilog2().min(3))
        } else if step.task != current {
            Some(2 * PREEMPTION)
        } else if has_acted && (is_racy || holds_skippable) {
            // The thousandth turn of a loop seldom shows what the first did not.
            let repeats = repeats.entry((current, step.span)).or_default();
            *repeats += 1;
            Some(PREEMPTION + repeats.ilog2())
        } else {
            None
        };
        if let Some(cost) = cost.filter(|_| is_open) {
            let switch = Switch { task: current, steps: taken[current], to: step.task };
            survey.add(&state, switch, options, cost);
        }

        has_acted = (has_acted && step.task == current) || is_racy;
        holds_skippable = false;
        for (index, entry) in own {
            has_acted |= !matches!(entry.action, Action::Access(..));
            // Whoever would skip this lock must get the chance to find it taken.
            holds_skippable |= matches!(entry.action, Action::Acquire(lock, _) if run.trace.skippable.contains(&lock));
            state.advance(index);
        }
        current = step.task;
        taken[current] += 1;
    }
    survey.trim();
    survey
}

impl Survey {
    fn add(&mut self, state: &State, made: Switch, options: &[usize], cost: u32) {
        if self.taken.len() < BRANCHES {
            self.taken.push(state.edge(made.to));
        }
        let (earlier, later) = options.split_at(options.partition_point(|&task| task <= made.to));
        let others = later.iter().chain(earlier).filter(|&&task| task != made.to);
        for (cost, &to) in (cost..).zip(others.take(ALTERNATIVES)) {
            self.branches.push(Branch {
                edge: state.edge(to),
                cost,
                switch: Switch { to, ..made },
            });
        }
        self.truncated |= options.len() > ALTERNATIVES + 1;
    }

    fn trim(&mut self) {
        if self.branches.len() > BRANCHES {
            self.branches.select_nth_unstable_by_key(BRANCHES, |branch| {
                (branch.cost, Reverse(branch.switch.steps), branch.edge)
            });
            self.branches.truncate(BRANCHES);
            self.truncated = true;
        }
    }
}

/// A schedule to try: another's, and one more switch.
struct Candidate {
    edge: u64,
    base: Arc<Schedule>,
    switch: Switch,
}

#[derive(Default)]
pub struct Frontier {
    /// By cost, and then in the order they were found.
    waiting: BTreeMap<(u32, usize), Candidate>,
    found: usize,
    /// The lowest cost at which each edge waits, or `TRIED`.
    edges: HashMap<u64, u32>,
    started: bool,
    truncated: bool,
}

const TRIED: u32 = 0;

impl Frontier {
    /// The cheapest schedule that is left, and its cost.
    pub fn pop(&mut self) -> Option<(Schedule, u32)> {
        if !std::mem::replace(&mut self.started, true) {
            return Some((vec![], 0));
        }
        loop {
            let ((cost, _), Candidate { edge, base, switch }) = self.waiting.pop_first()?;
            if self.edges.insert(edge, TRIED) != Some(TRIED) {
                return Some(([&base[..], &[switch]].concat(), cost));
            }
        }
    }

    pub fn extend(&mut self, schedule: Schedule, cost: u32, survey: Survey) {
        self.truncated |= survey.truncated;
        self.edges.extend(survey.taken.into_iter().map(|edge| (edge, TRIED)));
        let base = Arc::new(schedule);
        for Branch { edge, cost: extra, switch } in survey.branches {
            let lowest = self.edges.entry(edge).or_insert(u32::MAX);
            if cost + extra < *lowest {
                *lowest = cost + extra;
                self.found += 1;
                self.waiting
                    .insert((*lowest, self.found), Candidate { edge, base: base.clone(), switch });
            }
        }
    }

    /// Whether no branch had to be left out.
    pub fn is_whole(&self) -> bool {
        !self.truncated
    }
}
