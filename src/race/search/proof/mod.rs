//! Tries one schedule of each kind that can differ, and knows when it has had them all.
//!
//! This is source-set partial-order reduction with sleep sets (Abdulla et al., 2014). It goes depth
//! first, so it keeps one path and no more. For each race of a run it notes, at the step before the
//! race, a task that leads to the other order. Where several would do, the paper skips the race if any
//! of them is noted already; this looks only at the earliest, which costs runs but loses none.
//!
//! Time and cancelling are outside that model. A program in which they can matter is never complete.

mod sleep_set;

use std::collections::BTreeMap;

use self::sleep_set::{Footprint, SleepSet};
use super::Explorer;
use crate::concurrency::simulation::Action;
use crate::race::Result;
use crate::race::analysis::{Race, each_race};
use crate::race::run::{Ending, Run, Runner};
use crate::race::turn::{Chooser, Turn, can_go_on};

/// With more choices than this still to make on one path, the end is out of reach.
const WITHIN_REACH: usize = 200;

/// A step at which more than one task must be tried.
#[derive(Default)]
struct Fork {
    /// The tasks that have had their turn here, with what each then did.
    done: Vec<(usize, Footprint)>,
    pending: Vec<usize>,
}

pub struct Proof {
    /// The task of each step of the last run.
    path: Vec<u32>,
    forks: BTreeMap<usize, Fork>,
    /// A run of more steps than this may have a task that spins, and so no end of schedules.
    patience: usize,
    /// Whether some run did what the model leaves out.
    has_gap: bool,
}

impl Proof {
    pub fn after(first: &Run) -> Self {
        let mut proof = Self {
            path: vec![],
            forks: BTreeMap::new(),
            patience: 2 * first.steps.len() + 1_000,
            has_gap: false,
        };
        proof.learn(first, 0, &SleepSet::default());
        proof
    }

    pub fn is_complete(&self) -> bool {
        !self.has_gap && self.forks.values().all(|fork| fork.pending.is_empty())
    }

    pub fn is_within_reach(&self) -> bool {
        !self.has_gap && self.forks.len() <= WITHIN_REACH
    }

    /// Notes the choices that reverse the races of a run that is new from the step `from` on.
    fn learn(&mut self, run: &Run, from: usize, sleep_set: &SleepSet) {
        self.path = run.steps.iter().map(|step| step.task as u32).collect();
        self.has_gap |= run.ending == Ending::Endless
            || run.steps.len() > self.patience
            || run.trace.could_time_out()
            || run.meetings().any(|(_, entry)| matches!(entry.action, Action::Cancel(_)));

        let (entries, mut steps_of) = (&run.trace.entries, vec![vec![]; run.trace.tasks.len()]);
        (0..)
            .zip(&self.path)
            .for_each(|(step, &task): (u32, _)| steps_of[task as usize].push(step));
        each_race(run, |race @ Race { early, late, .. }| {
            let step = entries[early].step;
            let is_new = entries[late].step >= from && step < self.patience;
            let Some(options) = run.steps[step].options.filter(|_| is_new) else {
                return;
            };
            let (options, first) =
                (&run.option_sets[options as usize], first_to_go(run, &steps_of, &race));
            let tasks = if options.contains(&first) { &[first][..] } else { options };
            for &task in tasks.iter().filter(|&&task| !sleep_set.had(task, step)) {
                self.add_choice(run, step, task);
            }
        });
        if let Some(fork) = self.forks.get_mut(&from).filter(|_| from < run.steps.len()) {
            let task = run.steps[from].task;
            if !fork.done.iter().any(|(done, _)| *done == task) {
                fork.done.push((task, Footprint::of_step(&run.trace, from)));
            }
        }
    }

    fn add_choice(&mut self, run: &Run, step: usize, task: usize) {
        let taken = run.steps[step].task;
        if task == taken {
            return;
        }
        let fork = self.forks.entry(step).or_insert_with(|| Fork {
            done: vec![(taken, Footprint::of_step(&run.trace, step))],
            pending: vec![],
        });
        if !fork.pending.contains(&task) && !fork.done.iter().any(|(done, _)| *done == task) {
            fork.pending.push(task);
        }
    }
}

/// The task with the earliest step, after that of the race's first entry, that its second depends on.
fn first_to_go(run: &Run, steps_of: &[Vec<u32>], &Race { early, late, past }: &Race) -> usize {
    let (entries, own) = (&run.trace.entries, run.trace.entries[late].task);
    let needed =
        past.iter().enumerate().filter(|&(task, &known)| known as usize > early && task != own);
    let last_needed = needed.map(|(task, &known)| (task, known as usize - 1)).chain([(own, late)]);
    let firsts = last_needed.filter_map(|(task, last)| {
        let steps = &steps_of[task];
        let first =
            *steps.get(steps.partition_point(|&step| step as usize <= entries[early].step))?;
        (first as usize <= entries[last].step).then_some((first, task))
    });
    firsts.min().map_or(own, |(_, task)| task)
}

impl Explorer for Proof {
    fn explore(&mut self, runner: Runner) -> Result<Option<Run>> {
        let (step, task) = loop {
            let Some(mut deepest) = self.forks.last_entry() else { return Ok(None) };
            match deepest.get_mut().pending.pop() {
                Some(task) => break (*deepest.key(), task),
                None => drop(deepest.remove()),
            }
        };
        self.path.truncate(step);
        self.path.push(task as u32);
        let mut descent = Descent { proof: self, sleep_set: SleepSet::default() };
        let run = runner.run(&mut descent)?;
        let sleep_set = descent.sleep_set;
        self.learn(&run, step, &sleep_set);
        Ok(Some(run))
    }
}

/// Follows the path, and then goes on with any task that is not asleep.
struct Descent<'a> {
    proof: &'a Proof,
    sleep_set: SleepSet,
}

impl Chooser for Descent<'_> {
    fn choose(&mut self, turn: &Turn) -> Option<usize> {
        let (step, sleep_set) = (turn.world.steps, &mut self.sleep_set);
        sleep_set.catch_up(&turn.world.trace, step);
        if let Some(&task) = self.proof.path.get(step) {
            let tried = self.proof.forks.get(&step).into_iter().flat_map(|fork| &fork.done);
            for (other, footprint) in tried.filter(|(other, _)| *other != task as usize) {
                sleep_set.add(*other, footprint, step);
            }
            return Some(task as usize);
        }
        // A task that spins may be waiting for one that is asleep.
        if step > self.proof.patience {
            sleep_set.wake_all(step);
        }
        let is_awake = |task: usize| !sleep_set.has(task);
        if is_awake(turn.usual) {
            return Some(turn.usual);
        }
        let skipper =
            || turn.options.iter().copied().find(|&it| is_awake(it) && can_go_on(turn.world, it));
        turn.without_timeouts(is_awake).or_else(skipper)
    }
}
