//! Finds races on purpose: runs the same pages under many schedules, and explains those that go wrong.
//!
//! | Step | Modules |
//! |---|---|
//! | Run the pages once, under one schedule | `program`, `turn`, `run` |
//! | Learn what they give one at a time | `preparation`, `baseline`, `outcome`, `snapshot` |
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
mod preparation;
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
pub use search::{Coverage, Progress};

use self::judge::Judge;
use self::preparation::{Prepared, prepare, with_a_rival};
use self::report::Reporter;
use self::run::{Result, Runner};
use self::schedule::Token;
use self::search::Search;
use crate::diagnostic::{Diagnostic, Span};
use crate::{concurrency, limits};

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
    /// Whether the code around a lock finds out that its block was skipped. `check` can tell.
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
    let workers = concurrency::workers().map_err(|cause| Diagnostic::error(cause.to_string()))?;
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
    let Prepared { runner, baseline, runs, failure } =
        prepare(Runner::new(&program, options.seed))?;
    let judge = Judge::new(runner, &baseline, options);
    let mut search = Search::new(runner, &baseline, judge, options.schedules, on_progress);
    let coverage = search.run(runs)?;
    if let Some(failure) = failure.filter(|_| search.judge.findings.is_empty()) {
        return Err(failure);
    }
    let report = Reporter { runner, baseline: &baseline, options }.report(search.judge, None)?;
    let has_coarse_locks = !program.caveats.lock().coarse_locks.is_empty();
    let coverage = match coverage {
        Coverage::Exhaustive if has_coarse_locks => Coverage::CoarseLocks,
        other => other,
    };
    Ok(Report { schedules: search.schedules, coverage, ..report })
}

fn replay(program: Program, options: &Options, token: &str) -> Result<Report> {
    let Some(token) = Token::decode(token) else {
        let error = Diagnostic::error(format!("{token:?} is not a replay token"));
        return Err(error.help("copy the whole command from the end of a report").into());
    };
    let program = with_a_rival(program, token.seed)?;
    let Prepared { runner, baseline, failure, .. } = prepare(Runner::new(&program, token.seed))?;
    let run = runner.follow(&token.schedule)?;
    if run.token(token.seed) != token {
        let note = "the pages, or the options, have changed since it was made, \
                    so its schedule cannot happen";
        let error = Diagnostic::error("this token no longer fits the code")
            .note(note)
            .help("run the same command without `--replay` to search afresh");
        return Err(error.into());
    }
    let mut judge = Judge::new(runner, &baseline, options).without_shrinking();
    judge.examine(run)?;
    if let Some(failure) = failure.filter(|_| judge.findings.is_empty()) {
        return Err(failure);
    }
    Reporter { runner, baseline: &baseline, options }.report(judge, Some(&token.schedule))
}
