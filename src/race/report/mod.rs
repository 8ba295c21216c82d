//! Turns what the judge found into words.

mod conflict;
mod contrast;
mod interruption;
pub(super) mod scene;
pub(super) mod story;
mod variable;
mod waits;

use self::contrast::contrast;
use self::scene::Scene;
pub(super) use self::variable::Variable;
use super::baseline::Baseline;
use super::cause::Cause;
use super::judge::{Finding, Judge};
use super::run::{Result, Run, Runner};
use super::schedule::Switch;
use super::timeline;
use super::{Coverage, Options};
use crate::diagnostic::{Diagnostic, Severity, Span};

pub struct Report {
    pub faults: Vec<Fault>,
    /// What is worth knowing, but no fault.
    pub notes: Vec<Diagnostic>,
    pub schedules: usize,
    pub coverage: Coverage,
    /// How many requests ran at once.
    pub requests: usize,
    /// The variables on which races were found and ignored.
    pub ignored: Vec<String>,
    /// The steps of a replay.
    pub story: Option<String>,
    /// A page of HTML, if it was asked for.
    pub timeline: Option<String>,
}

pub struct Fault {
    /// Its code is the kind of fault.
    pub diagnostic: Diagnostic,
    pub variable: Option<String>,
    pub replay: String,
}

/// The part of a fault's report that depends on its kind.
pub(super) struct Account {
    pub diagnostic: Diagnostic,
    pub help: String,
    /// The entries that make up the fault, in order.
    pub key: Vec<usize>,
    variable: Option<Variable>,
}

impl Account {
    pub fn of(scene: Scene, cause: &Cause) -> Self {
        match cause {
            Cause::Conflict(conflict) => conflict::account(scene, *conflict),
            Cause::Deadlock(cycle) => waits::deadlock(scene, cycle),
            Cause::LostError { task, span, message } => {
                waits::lost_error(scene, *task, *span, message)
            }
            Cause::SkippedBlock { wait, given_up } => waits::skipped_block(scene, *wait, *given_up),
        }
    }
}

pub(super) struct Reporter<'a> {
    pub runner: Runner<'a>,
    pub baseline: &'a Baseline,
    pub options: &'a Options,
}

fn scene(run: &Run) -> Scene<'_> {
    Scene { history: run, names: &run.results.names }
}

fn coarse_locks_note(cause: &str) -> Diagnostic {
    let message = "this verdict rests on coarser locks than a real database takes";
    let effect =
        "a real database allows schedules that were not tried, and may avoid a deadlock seen here";
    Diagnostic::new(Severity::Note, message).code("coarse-locks").note(cause).note(effect)
}

impl Reporter<'_> {
    /// `replayed` is the schedule, if the judge saw just that one.
    pub fn report(&self, judge: Judge, replayed: Option<&[Switch]>) -> Result<Report> {
        let accounts: Vec<_> =
            judge.findings.iter().map(|it| Account::of(scene(&it.run), &it.cause)).collect();
        let is_clean = accounts.is_empty() && judge.ignored.is_empty();
        let unexplained = judge.unexplained.as_ref().filter(|_| is_clean);

        // Without a fault to show, the story and the timeline are of the next most telling run.
        let wants_a_run = accounts.is_empty() && (replayed.is_some() || self.options.timeline);
        let schedule = replayed.or(unexplained.map(|run| &run.schedule[..])).unwrap_or_default();
        let plain = wants_a_run.then(|| self.runner.detailed().follow(schedule)).transpose()?;
        let scenes = judge
            .findings
            .iter()
            .zip(&accounts)
            .map(|(it, account)| (scene(&it.run), std::slice::from_ref(account)));
        let scenes: Vec<_> = scenes.chain(plain.iter().map(|run| (scene(run), &[][..]))).collect();
        let key: Vec<_> = accounts.iter().flat_map(|account| account.key.iter().copied()).collect();
        let story = replayed.map(|_| story::tell_all(scenes[0].0, &key));
        let timeline =
            self.options.timeline.then(|| timeline::page(&self.options.command, &scenes));

        let mut notes = Vec::from_iter(unexplained.map(|run| self.note(run)).transpose()?);
        let caveats = self.runner.program.caveats.lock();
        notes.extend(caveats.coarse_locks.iter().copied().map(coarse_locks_note));

        Ok(Report {
            faults: judge
                .findings
                .iter()
                .zip(accounts)
                .map(|(it, account)| self.fault(it, account))
                .collect(),
            notes,
            schedules: 1,
            coverage: Coverage::Partial,
            requests: self.runner.program.requests(),
            ignored: judge.ignored.into_iter().collect(),
            story,
            timeline,
        })
    }

    fn fault(&self, Finding { run, cause, .. }: &Finding, account: Account) -> Fault {
        let mut diagnostic = account.diagnostic;
        if matches!(cause, Cause::Conflict(_) | Cause::SkippedBlock { .. }) {
            diagnostic = self.with_outcome(diagnostic, run);
        }
        let (diagnostic, replay) = self.with_replay(diagnostic.help(account.help), run);
        Fault { diagnostic, variable: account.variable.map(|variable| variable.path), replay }
    }

    fn note(&self, run: &Run) -> Result<Diagnostic> {
        let mut note = Diagnostic::new(
            Severity::Note,
            "the outcome depends on timing, though no conflict is to blame",
        );
        if let Some(at) = run.results.failures.first().and_then(|(_, error)| error.location()) {
            note = note.label(at.span, "this failed");
        }
        let detailed = self.runner.detailed().follow(&run.schedule)?;
        let note = interruption::point_out(note, scene(&detailed));
        Ok(self.with_replay(self.with_outcome(note, run), run).0)
    }

    fn with_outcome(&self, diagnostic: Diagnostic, run: &Run) -> Diagnostic {
        // A variable's spelling is looked for in the fault's own files, and then in all that ran.
        let mut spans: Vec<_> = run.trace.entries.iter().map(|entry| entry.span).collect();
        spans.sort_unstable();
        spans.dedup();
        let mut others: Vec<_> = spans.into_iter().filter_map(Span::locate).collect();
        others.dedup_by(|a, b| a.source.path() == b.source.path());
        others.sort_by(|a, b| a.source.path().cmp(b.source.path()));
        let locations = diagnostic.labels.iter().map(|label| &label.location).chain(&others);
        let sources: Vec<_> = locations.map(|location| location.source.text()).collect();
        let expected = self.baseline.nearest(run.outcome()).1;
        let outcome = contrast(self.runner.program, run.outcome(), expected, &sources);
        diagnostic.footer("outcome", outcome)
    }

    fn with_replay(&self, diagnostic: Diagnostic, run: &Run) -> (Diagnostic, String) {
        let token = run.token(self.runner.settings.seed).encode();
        (diagnostic.footer("replay", format!("{} --replay {token}", self.options.command)), token)
    }
}
