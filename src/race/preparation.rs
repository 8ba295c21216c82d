//! What comes before a search or a replay: the requests are run one at a time, to learn what they
//! should give, and whether they can be judged at all.

use super::analysis::deadlock;
use super::baseline::{Baseline, Threads, in_order};
use super::cause::has_plain_fault;
use super::outcome::Subject;
use super::program::Program;
use super::run::{Ending, Result, Run, Runner};
use crate::diagnostic::Diagnostic;
use crate::limits;

/// How many one-at-a-time runs are kept to start the search from, and as many again with a fault.
const STARTING_RUNS: usize = 18;

/// One page is raced against itself, unless it has threads of its own to race.
pub fn with_a_rival(mut program: Program, seed: u64) -> Result<Program> {
    if program.requests() == 1 {
        let alone = in_order(Runner::new(&program, seed), &[0], Threads::Together)?;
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
pub struct Prepared<'a> {
    /// Set to give up on a run that takes much longer than these did.
    pub runner: Runner<'a>,
    pub baseline: Baseline,
    pub runs: Vec<Run>,
    /// The error of a page that fails alone, if the timing of its threads may yet prove to be the cause.
    pub failure: Option<Box<Diagnostic>>,
}

pub fn prepare(runner: Runner) -> Result<Prepared> {
    let (mut kept, mut failure, mut longest) = (vec![], None, 0);
    let baseline = Baseline::take(runner, |order, runs| {
        runs.iter().try_for_each(check_ends)?;
        if let Some(error) = runs.last().and_then(|run| failure_alone(run, order[0])) {
            if runs.iter().all(|run| failure_alone(run, order[0]).is_some()) {
                return Err(error);
            }
            failure.get_or_insert(error);
        }
        longest = runs.iter().map(|run| run.work).fold(longest, usize::max);
        let room = if runs.iter().any(|run| has_plain_fault(&run.trace)) {
            2 * STARTING_RUNS
        } else {
            STARTING_RUNS
        };
        if kept.len() < room {
            kept.extend(runs);
        }
        Ok(())
    })?;
    let runner = Runner { step_limit: 4 * longest + 200_000, ..runner };
    Ok(Prepared { runner, baseline, runs: kept, failure })
}

/// The error of the request that ran `first`, or of the `after` page, unless a deadlock explains it.
fn failure_alone(run: &Run, first: usize) -> Option<Box<Diagnostic>> {
    let ran_alone = [Subject::Response(first), Subject::After];
    let (_, error) = run.results.failures.iter().find(|(page, _)| ran_alone.contains(page))?;
    let note = "this happens even when the page runs alone, so there is no verdict";
    deadlock(&run.trace).is_none().then(|| Box::new(error.clone().note(note)))
}

/// Refuses a one-at-a-time run that does not end, unless that is a deadlock, which is a fault.
fn check_ends(run: &Run) -> Result<()> {
    if run.ending == Ending::Finished || deadlock(&run.trace).is_some() {
        return Ok(());
    }
    let last = run.steps.iter().rev().find(|step| step.span.is_in_source());
    let help = "if it is only long, race a smaller version: \
                a fault seldom needs more than a few turns of a loop";
    let error = Diagnostic::error("the page does not end, even when it runs alone")
        .label(last.map(|step| step.span).unwrap_or_default(), "it had got this far")
        .note(format!("race gives up on a run after {} steps", limits::RACE_RUN_STEPS))
        .help(help);
    Err(error.into())
}
