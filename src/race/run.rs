//! One run of the program under one schedule.

use std::ops::Deref;

use foldhash::HashMap;

use super::analysis::History;
use super::outcome::{Outcome, Subject};
use super::program::{Program, Results};
use super::schedule::{Schedule, Switch, Token};
use super::turn::{Chooser, Recorder, Step, Turn};
use crate::concurrency::simulation::{Action, Calendar, Detail, Entry, Settings, mix, simulate};
use crate::diagnostic::Diagnostic;
use crate::limits;

/// Why `race` cannot give a verdict.
pub type Result<T> = std::result::Result<T, Box<Diagnostic>>;

/// What setting up a run costs, in steps.
const OVERHEAD: usize = 300;

/// Runs the program under fixed conditions, with whatever schedule it is given.
#[derive(Clone, Copy)]
pub struct Runner<'a> {
    pub program: &'a Program,
    pub settings: Settings,
    /// The steps after which a run is taken never to end.
    pub step_limit: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    Finished,
    /// The chooser gave up.
    Dropped,
    /// It ran out of steps, or no task could go on.
    Endless,
}

pub struct Run {
    pub history: History,
    pub steps: Vec<Step>,
    /// The sets of tasks that steps were chosen from.
    pub option_sets: Vec<Vec<usize>>,
    pub schedule: Schedule,
    pub ending: Ending,
    pub results: Results,
    /// What the run cost, in steps.
    pub work: usize,
}

impl<'a> Runner<'a> {
    pub fn new(program: &'a Program, seed: u64) -> Self {
        let settings =
            Settings { seed, calendar: Calendar::PerTask, detail: Detail::Actions, capacity: None };
        Self { program, settings, step_limit: limits::RACE_RUN_STEPS }
    }

    /// The same, recording what a report needs.
    pub fn detailed(self) -> Self {
        Self { settings: Settings { detail: Detail::Everything, ..self.settings }, ..self }
    }

    pub fn frozen(self) -> Self {
        Self { settings: Settings { calendar: Calendar::Frozen, ..self.settings }, ..self }
    }

    pub fn run(&self, chooser: &mut dyn Chooser) -> Result<Run> {
        let mut recorder = Recorder::new(chooser, self.program.requests(), self.step_limit);
        let with_names = self.settings.detail == Detail::Everything;
        let simulated =
            simulate(self.settings, &mut recorder, || self.program.run_once(with_names));
        let Recorder { steps, option_sets, mut requests, schedule, ending, work, .. } = recorder;
        let (trace, mut results) = (simulated.trace, simulated.result?);
        if trace.tasks.len() > limits::RACE_TASKS {
            let message = format!("race can follow at most {} threads", limits::RACE_TASKS);
            return Err(Diagnostic::error(message).help("try the page with fewer").into());
        }
        requests.resize(trace.tasks.len(), None);
        if ending != Ending::Finished {
            results.outcome = Outcome::endless();
        }
        let work = work + OVERHEAD + results.outcome.items().len();
        let has_crash = results.failures.iter().any(|(page, _)| *page != Subject::After);
        let history = History { trace, requests, has_crash };
        Ok(Run { history, steps, option_sets, schedule, ending, results, work })
    }

    /// Runs a schedule. A switch that has become impossible is left out.
    pub fn follow(&self, schedule: &[Switch]) -> Result<Run> {
        let script: HashMap<_, _> = schedule.iter().map(|s| ((s.task, s.steps), s.to)).collect();
        self.run(&mut |turn: &Turn| {
            let current = turn.world.current;
            let planned = script.get(&(current, turn.world.lanes[current].steps));
            Some(planned.copied().filter(|to| turn.options.contains(to)).unwrap_or(turn.usual))
        })
    }
}

impl Deref for Run {
    type Target = History;

    fn deref(&self) -> &History {
        &self.history
    }
}

impl Run {
    pub fn outcome(&self) -> &Outcome {
        &self.results.outcome
    }

    pub fn token(&self, seed: u64) -> Token {
        // Only who did what kind of thing counts, so that a token outlives edits that move code.
        let fold = |sum, (_, entry): (usize, &Entry)| {
            let action = match entry.action {
                Action::Access(_, kind) => kind as u64,
                Action::Acquire(_, mode) => 3 + mode as u64,
                _ => 5,
            };
            mix(sum, (entry.task as u64) << 3 | action)
        };
        Token { seed, checksum: self.raced().fold(0, fold) as u16, schedule: self.schedule.clone() }
    }
}
