//! Finds races on purpose: runs the same pages under many schedules, and explains those that go wrong.
//!
//! | Step | Modules |
//! |---|---|
//! | Run the pages once, under one schedule | `program`, `turn`, `run` |
//! | Learn what they give one at a time | `baseline`, `outcome`, `snapshot` |
//! | Choose the schedules to try | `search` |
//! | Find the conflict behind an unexpected outcome | `analysis`, `reversal`, `idioms`, `judge` |
//! | Tell it | `report`, `timeline` |
//!
//! `docs/race.md` says what counts as a fault.

mod analysis;
mod baseline;
mod cause;
mod idioms;
mod judge;
mod outcome;
mod program;
mod report;
mod reversal;
mod run;
mod schedule;
mod search;
mod snapshot;
#[cfg(test)]
mod tests;
pub mod timeline;
mod turn;

pub use program::Program;
pub use report::Report;
pub use search::Progress;

use self::analysis::deadlock;
use self::baseline::{Baseline, Threads, in_order};
use self::cause::unnoticed;
use self::judge::Judge;
use self::outcome::Subject;
use self::report::Reporter;
use self::run::{Ending, Result, Run, Stage};
use self::schedule::Token;
use self::search::Search;
use crate::diagnostic::{Diagnostic, Span};
use crate::limits;

/// How many one-at-a-time runs are kept to start the search from, and as many again with a fault.
const STARTING_RUNS: usize = 18;

#[derive(Default)]
pub struct Options {
    /// The variables whose races are accepted.
    pub ignore: Vec<String>,
    /// How many schedules to try, instead of the usual budget.
    pub schedules: Option<usize>,
    pub seed: u64,
    /// A token, to run that schedule instead of searching.
    pub replay: Option<String>,
    pub timeline: bool,
    /// What comes before `--replay` in the command that repeats a fault.
    pub command: String,
    /// Whether the code around a lock tells by a sign of its own that the block was skipped.
    pub tells_of_skip: Option<Box<dyn Fn(Span) -> bool + Sync>>,
}

/// Gives the verdict on a program, or the reason why there can be none.
pub fn examine(
    program: Program,
    options: &Options,
    on_progress: &(dyn Fn(Progress) + Sync),
) -> Result<Report> {
    if program.requests() > limits::RACE_REQUESTS {
        let message = format!("race runs at most {} requests at once", limits::RACE_REQUESTS);
        return Err(Diagnostic::error(message)
            .help("nearly every fault shows with two or three")
            .into());
    }
    let workers = rayon::ThreadPoolBuilder::new().stack_size(limits::STACK_BYTES).build();
    let workers = workers.map_err(|cause| Diagnostic::error(cause.to_string()))?;
    workers.install(|| match &options.replay {
        Some(token) => replay(program, options, token),
        None => search(program, options, on_progress),
    })
}

fn search(
    program: Program,
    options: &Options,
    on_progress: &(dyn Fn(Progress) + Sync),
) -> Result<Report> {
    let program = with_a_rival(program, options.seed)?;
    let Rehearsal { stage, baseline, runs, failure } =
        rehearse(Stage::new(&program, options.seed))?;
    let judge = Judge::new(stage, &baseline, options);
    let mut search = Search::new(stage, &baseline, judge, options.schedules, on_progress);
    let exhaustive = search.run(runs)?;
    if let Some(failure) = failure.filter(|_| search.judge.findings.is_empty()) {
        return Err(failure);
    }
    let report = Reporter { stage, baseline: &baseline, options }.report(search.judge, None)?;
    Ok(Report { schedules: search.schedules, exhaustive, ..report })
}

fn replay(program: Program, options: &Options, token: &str) -> Result<Report> {
    let Some(token) = Token::decode(token) else {
        let error = Diagnostic::error(format!("{token:?} is not a replay token"));
        return Err(error.help("copy the whole command from the end of a report").into());
    };
    let program = with_a_rival(program, token.seed)?;
    let Rehearsal { stage, baseline, failure, .. } = rehearse(Stage::new(&program, token.seed))?;
    let run = stage.follow(&token.schedule)?;
    if run.token(token.seed) != token {
        let error = Diagnostic::error("this token no longer fits the code")
            .note("the pages, or the options, have changed since it was made, so its schedule cannot happen")
            .help("run the same command without `--replay` to search afresh");
        return Err(error.into());
    }
    let mut judge = Judge::new(stage, &baseline, options).without_shrinking();
    judge.examine(run)?;
    if let Some(failure) = failure.filter(|_| judge.findings.is_empty()) {
        return Err(failure);
    }
    Reporter { stage, baseline: &baseline, options }.report(judge, Some(&token.schedule))
}

/// One page is raced against itself, unless it has threads of its own to race.
fn with_a_rival(mut program: Program, seed: u64) -> Result<Program> {
    if program.requests() == 1 {
        let alone = in_order(Stage::new(&program, seed), &[0], Threads::Together)?;
        check_ends(&alone)?;
        if !alone.has_threads() || program.servers > 1 {
            program
                .pages
                .resize(program.servers.clamp(2, limits::RACE_REQUESTS), program.pages[0].clone());
        }
    }
    Ok(program)
}

/// What is known once the requests have run one at a time.
struct Rehearsal<'a> {
    /// Set to give up on a run that takes much longer than these did.
    stage: Stage<'a>,
    baseline: Baseline,
    runs: Vec<Run>,
    /// The error of a page that fails alone, if the timing of its threads may yet prove to be the cause.
    failure: Option<Box<Diagnostic>>,
}

fn rehearse(stage: Stage) -> Result<Rehearsal> {
    let (mut kept, mut failure, mut longest) = (vec![], None, 0);
    let baseline = Baseline::take(stage, |order, runs| {
        runs.iter().try_for_each(check_ends)?;
        let fails_alone = |run: &Run| {
            let ran_alone = [Subject::Response(order[0]), Subject::After];
            let (_, error) =
                run.performance.failures.iter().find(|(subject, _)| ran_alone.contains(subject))?;
            let error = error
                .clone()
                .note("this happens even when the page runs alone, so there is no verdict");
            deadlock(&run.trace).is_none().then(|| Box::new(error))
        };
        if let Some(error) = runs.last().and_then(fails_alone) {
            if runs.iter().all(|run| fails_alone(run).is_some()) {
                return Err(error);
            }
            failure.get_or_insert(error);
        }
        longest = runs.iter().map(|run| run.work).fold(longest, usize::max);
        let has_fault =
            |run: &Run| deadlock(&run.trace).is_some() || unnoticed(&run.trace).next().is_some();
        if kept.len() < STARTING_RUNS * if runs.iter().any(has_fault) { 2 } else { 1 } {
            kept.extend(runs);
        }
        Ok(())
    })?;
    let stage = Stage { patience: 4 * longest + 200_000, ..stage };
    Ok(Rehearsal { stage, baseline, runs: kept, failure })
}

/// Refuses a one-at-a-time run that does not end, unless that is a deadlock, which is a fault.
fn check_ends(run: &Run) -> Result<()> {
    if run.ending == Ending::Finished || deadlock(&run.trace).is_some() {
        return Ok(());
    }
    let last = run.steps.iter().rev().find(|step| step.span.locate().is_some());
    let error = Diagnostic::error("the page does not end, even when it runs alone")
        .label(last.map(|step| step.span).unwrap_or_default(), "it had got this far")
        .note(format!("race gives up on a run after {} steps", limits::RACE_RUN_STEPS))
        .help("if it is only long, race a smaller version: a fault seldom needs more than a few turns of a loop");
    Err(error.into())
}
