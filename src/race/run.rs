//! One run of the raced requests under one schedule.

use std::ops::Deref;
use std::sync::Arc;

use super::Result;
use super::analysis::History;
use super::outcome::{Crash, Names, Outcome, Victim, names};
use super::program::Program;
use super::schedule::{Schedule, Script, Switch, Token};
use super::stage::{Performance, Stages};
use super::turn::{Chooser, Recorder, Step};
use crate::concurrency::Event;
use crate::concurrency::simulation::{Action, Calendar, Detail, Entry, Settings, mix};
use crate::diagnostic::Diagnostic;
use crate::limits;

/// What a run, a task and a statement of SQL cost beside their steps, in steps.
const RUN_WORK: usize = 200;
const TASK_WORK: usize = 20;
const STATEMENT_WORK: usize = 150;

/// Runs the program under fixed conditions, with whatever schedule it is given.
#[derive(Clone, Copy)]
pub struct Runner<'a> {
    pub program: &'a Program,
    pub stages: &'a Stages<'a>,
    pub settings: Settings,
    /// The steps after which a run is taken never to end.
    pub step_limit: usize,
    /// The steps after which every task gets its usual turns, whatever the schedule says.
    pub fair_after: usize,
    /// A bit for each request that is left out.
    pub absent: u32,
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
    pub outcome: Arc<Outcome>,
    /// What the run cost, in steps.
    pub work: usize,
}

impl<'a> Runner<'a> {
    pub fn new(stages: &'a Stages<'a>) -> Self {
        let (seed, calendar, detail) = (stages.seed, Calendar::PerTask, Detail::Actions);
        let settings = Settings { seed, calendar, detail, ..Settings::default() };
        Self {
            program: stages.program,
            stages,
            settings,
            step_limit: limits::RACE_RUN_STEPS,
            fair_after: usize::MAX,
            absent: 0,
        }
    }

    /// The same, recording what a report needs.
    pub fn detailed(self) -> Self {
        Self { settings: Settings { detail: Detail::Everything, ..self.settings }, ..self }
    }

    pub fn frozen(self) -> Self {
        Self { settings: Settings { calendar: Calendar::Frozen, ..self.settings }, ..self }
    }

    pub fn run(&self, chooser: &mut dyn Chooser) -> Result<Run> {
        let mut recorder =
            Recorder::new(chooser, self.program.requests(), self.step_limit, self.fair_after);
        let Performance { trace, mut outcome, databases } =
            self.stages.perform(self.settings, self.absent, &mut recorder)?;
        let Recorder { steps, option_sets, mut requests, schedule, ending, work, .. } = recorder;
        if trace.tasks.len() > limits::RACE_TASKS {
            let message = format!("race can follow at most {} threads", limits::RACE_TASKS);
            return Err(Diagnostic::error(message).help("try the page with fewer").into());
        }
        requests.resize(trace.tasks.len(), None);
        for (_, event) in &trace.notes {
            if let Event::ThreadFailed { task, span, kind, message, .. } = event
                && let Some(task) = trace.tasks.iter().position(|known| known.id == *task)
                && let Some(request) = requests[task]
            {
                let (victim, kind, message) =
                    (Victim::Thread { request, task }, kind.clone(), message.clone());
                outcome.add_thread_crash(Crash { victim, kind, message, span: *span });
            }
        }
        let mut history = History::new(trace, requests);
        history.has_crash = outcome.crashes().any(|crash| crash.victim != Victim::After);
        (history.databases, history.servers) = (databases, self.program.servers);
        let statements =
            history.trace.notes.iter().filter(|(_, it)| matches!(it, Event::Statement(_)));
        let extra = TASK_WORK * history.trace.tasks.len() + STATEMENT_WORK * statements.count();
        let work = work + RUN_WORK + extra + outcome.size();
        let outcome = outcome.into();
        Ok(Run { history, steps, option_sets, schedule, ending, outcome, work })
    }

    pub fn follow(&self, schedule: &[Switch]) -> Result<Run> {
        self.run(&mut Script::new(schedule))
    }
}

impl Deref for Run {
    type Target = History;

    fn deref(&self) -> &History {
        &self.history
    }
}

impl Run {
    /// What the requests have replaced is found in the state that they started from.
    pub fn names(&self) -> Names {
        names(self, &[&self.outcome.state, &self.outcome.start])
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
