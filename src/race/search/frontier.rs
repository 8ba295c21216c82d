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
use crate::concurrency::simulation::{Action, Entry, Trace};
use crate::diagnostic::Span;
use crate::race::analysis::Site;
use crate::race::run::Run;
use crate::race::schedule::{Schedule, Switch};
use crate::race::turn::Step;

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

/// The choices that one run made, and those that it passed over, once its schedule had ended.
#[derive(Default)]
pub struct Survey {
    taken: Vec<u64>,
    branches: Vec<Branch>,
    truncated: bool,
}

/// Follows a run step by step, to say what choosing another task at each would cost.
#[derive(Default)]
struct Pricing {
    /// The task that took the last step.
    current: usize,
    /// Whether it has done anything yet that is worth interrupting it after.
    has_acted: bool,
    /// Whether it has just taken a lock that another would skip. That one must get to find it taken.
    holds_skippable: bool,
    /// How many choices were made where no task was interrupted.
    free_choices: u32,
    /// How often each task could have been interrupted at each position.
    repeats: HashMap<(usize, Span), u32>,
}

impl Pricing {
    /// `None` if there is nothing to learn from another choice.
    fn cost(&mut self, step: &Step, is_racy: bool) -> Option<u32> {
        if !step.could_continue {
            self.free_choices += 1;
            Some(1 + self.free_choices.ilog2().min(3))
        } else if step.task != self.current {
            Some(2 * PREEMPTION)
        } else if self.has_acted && (is_racy || self.holds_skippable) {
            // The thousandth turn of a loop seldom shows what the first did not.
            let repeats = self.repeats.entry((self.current, step.span)).or_default();
            *repeats += 1;
            Some(PREEMPTION + repeats.ilog2())
        } else {
            None
        }
    }

    /// `own` are the entries that the step made.
    fn advance(&mut self, step: &Step, is_racy: bool, own: &[Entry], trace: &Trace) {
        self.has_acted = (self.has_acted && step.task == self.current)
            || is_racy
            || own.iter().any(|entry| entry.access().is_none());
        self.holds_skippable = own.iter().any(|entry| {
            matches!(entry.action, Action::Acquire(lock, _) if trace.skippable.contains(&lock))
        });
        self.current = step.task;
    }
}

pub fn survey(run: &Run, racy: &HashSet<Site>) -> Survey {
    let (mut survey, mut state, mut pricing) =
        (Survey::default(), State::new(run), Pricing::default());
    let mut steps_taken = vec![0; run.trace.tasks.len()];
    let mut prescribed = run.schedule.iter().peekable();
    let mut first_entry = 0;
    for (index, step) in run.steps.iter().enumerate() {
        let rest = &run.trace.entries[first_entry..];
        let own = &rest[..rest.iter().take_while(|entry| entry.step == index).count()];
        let is_racy = own.iter().any(|entry| match entry.action {
            Action::Probe(_) | Action::Cancel(_) => true,
            _ => Site::of(entry, &run.trace).is_some_and(|site| racy.contains(&site)),
        });
        let (task, steps) = (pricing.current, steps_taken[pricing.current]);
        let is_open = prescribed.peek().is_none();
        prescribed.next_if(|switch| (switch.task, switch.steps) == (task, steps));

        let options = step.options.map_or(&[][..], |set| &run.option_sets[set as usize]);
        if options.len() > 1
            && let Some(cost) = pricing.cost(step, is_racy)
            && is_open
        {
            survey.add(&state, Switch { task, steps, to: step.task }, options, cost);
        }

        pricing.advance(step, is_racy, own, &run.trace);
        (first_entry..first_entry + own.len()).for_each(|entry| state.advance(entry));
        first_entry += own.len();
        steps_taken[step.task] += 1;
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
