//! Finds races on purpose: runs the same requests under many schedules, and explains those that go wrong.
//!
//! | Step | Modules |
//! |---|---|
//! | Start the application, and return to that state after each run | `program`, `stage` |
//! | Run the requests under one schedule | `turn`, `schedule`, `run`, `outcome` |
//! | Learn what they give one at a time | `preparation`, `orders`, `untested` |
//! | Choose the schedules to try | `search` |
//! | Decide whether one is wrong, and what is to blame | `analysis`, `reversal`, `cause`, `judge` |
//! | Tell it | `report`, `timeline` |
//!
//! `docs/race.md` says what counts as a fault.

mod analysis;
mod cause;
mod judge;
mod orders;
mod outcome;
mod path;
mod preparation;
mod program;
mod report;
mod reversal;
mod run;
mod schedule;
mod search;
mod stage;
#[cfg(test)]
mod tests;
pub mod timeline;
mod turn;
mod untested;
mod variable;

pub use program::Program;
pub use report::{Fault, Report};
pub use search::{Coverage, Progress};

use self::judge::Judge;
use self::orders::Orders;
use self::preparation::{Prepared, prepare, tests_its_threads};
use self::report::Reporter;
use self::run::Runner;
use self::schedule::Token;
use self::search::Search;
use self::stage::Stages;
use crate::diagnostic::{Diagnostic, Span};
use crate::{concurrency, limits};

/// The error is why `race` cannot give a verdict.
type Result<T> = std::result::Result<T, Box<Diagnostic>>;

type OnProgress<'a> = &'a (dyn Fn(Progress) + Sync);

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
pub fn examine(program: &Program, options: &Options, on_progress: OnProgress) -> Result<Report> {
    if program.requests() > limits::RACE_REQUESTS {
        let message = format!("race runs at most {} requests at once", limits::RACE_REQUESTS);
        return Err(Diagnostic::error(message)
            .help("nearly every fault shows with two or three")
            .into());
    }
    let token = options.replay.as_deref().map(Token::parse).transpose()?;
    let seed = token.as_ref().map_or(options.seed, |token| token.seed);
    let judge = |stages: &Stages| match &token {
        Some(token) => replay(prepare(stages)?, options, token),
        None => search(prepare(stages)?, options, on_progress),
    };
    let workers = concurrency::workers().map_err(|cause| Diagnostic::error(cause.to_string()))?;
    let verdict = workers.install(|| {
        let rivals = program.with_a_rival();
        let stages = Stages::new(&rivals, seed);
        let may_be_alone = program.requests() == 1 && program.servers == 1;
        if may_be_alone && tests_its_threads(Runner::new(&stages))? {
            drop(stages);
            return judge(&Stages::new(program, seed));
        }
        judge(&stages)
    });
    verdict.map_err(|refusal| report::secrets::hide_in(refusal, program, []))
}

fn search(prepared: Prepared, options: &Options, on_progress: OnProgress) -> Result<Report> {
    let Prepared { runner, orders, runs } = prepared;
    let hide =
        |refusal, orders: &Orders| report::secrets::hide_in(refusal, runner.program, orders.all());
    untested::check_one_does_more_than_redirect(&orders).map_err(|it| hide(it, &orders))?;
    let shared = report::shared_variables(&runs);
    let mut search =
        Search::new(runner, Judge::new(runner, orders, options), options.schedules, on_progress);
    let coverage = search.run(runs)?;
    search.judge.check_tested().map_err(|it| hide(it, search.judge.orders()))?;
    let has_coarse_locks = !runner.program.caveats.lock().coarse_locks.is_empty();
    let coverage = match coverage {
        Coverage::Exhaustive if has_coarse_locks => Coverage::CoarseLocks,
        other => other,
    };
    let report = Reporter { runner, options }.report(search.judge, shared, None)?;
    Ok(Report { schedules: search.schedules, coverage, ..report })
}

fn replay(prepared: Prepared, options: &Options, token: &Token) -> Result<Report> {
    let Prepared { runner, orders, runs } = prepared;
    let run = runner.follow(&token.schedule)?;
    if run.token(token.seed) != *token {
        let note = "the pages, or the options, have changed since it was made, \
                    so its schedule cannot happen";
        let error = Diagnostic::error("this token no longer fits the code")
            .note(note)
            .help("run the same command without `--replay` to search afresh");
        return Err(error.into());
    }
    let mut judge = Judge::new(runner, orders, options).without_shrinking();
    judge.examine(run)?;
    if !judge.has_fault() {
        judge.check_tested()?;
    }
    Reporter { runner, options }.report(
        judge,
        report::shared_variables(&runs),
        Some(&token.schedule),
    )
}

/// The refusal of something that runs alone and does not end.
fn endless(what: &str, last: Span, steps: usize) -> Box<Diagnostic> {
    let help = "if it is only long, race a smaller version: \
                a fault seldom needs more than a few turns of a loop";
    let error = Diagnostic::error(format!("{what} does not end, even when it runs alone"))
        .label(last, "it had got this far")
        .note(format!("race gives up on it after {steps} steps"));
    error.help(help).into()
}
