//! What comes before a search or a replay: the requests are run one at a time, to learn what they
//! should give, and whether they can be judged at all.

use super::analysis::deadlock;
use super::cause::plain_faults;
use super::orders::{Orders, Threads, in_order};
use super::run::{Ending, Run, Runner};
use super::stage::Stages;
use super::{Result, endless};
use crate::concurrency::simulation::{Action, Entry, Wait};
use crate::limits;

/// The steps of the one-at-a-time runs that are kept to start the search from. Two are always kept.
const STARTING_STEPS: usize = 100_000;
const STARTING_RUNS: usize = 18;

/// The handlers whose code is the application's, and not that of the page that was asked for.
const HANDLERS: [&str; 4] =
    ["onApplicationStart", "onSessionStart", "onRequestStart", "onRequestEnd"];

/// Whether the first request's own code joins threads.
pub fn tests_its_threads(runner: Runner) -> Result<bool> {
    let order = Vec::from_iter(0..runner.program.requests());
    let alone = in_order(Runner { absent: !1, ..runner.detailed() }, &order, Threads::Together)?;
    check_ends(&alone)?;
    let calls = &alone.trace.calls;
    let is_own_join = |entry: &Entry| {
        let mut stack = std::iter::successors(entry.call, |&call| calls[call as usize].caller);
        matches!(entry.action, Action::Join(_) | Action::Park(Wait::Join(_)))
            && !stack.any(|call| HANDLERS.iter().any(|name| calls[call as usize].name.is(name)))
    };
    Ok(alone.meetings().any(|(_, entry)| is_own_join(entry)))
}

/// What is known once the requests have run one at a time.
pub struct Prepared<'a> {
    /// Set to give up on a run that takes much longer than these did.
    pub runner: Runner<'a>,
    pub orders: Orders<'a>,
    /// The first has the requests in the order they were given, and their threads side by side.
    pub runs: Vec<Run>,
}

pub fn prepare<'a>(stages: &'a Stages<'a>) -> Result<Prepared<'a>> {
    let (runner, mut kept, mut longest) = (Runner::new(stages), Vec::<Run>::new(), 0);
    let orders = Orders::take(runner, |runs| {
        for run in runs.into_iter().rev() {
            check_ends(&run)?;
            longest = run.work.max(longest);
            let has_room = kept.len() < STARTING_RUNS.min(STARTING_STEPS / longest).max(2);
            let is_faulty = run.has_crash || !plain_faults(&run).is_empty();
            if has_room || (is_faulty && kept.len() < 2 * STARTING_RUNS) {
                kept.push(run);
            }
        }
        Ok(())
    })?;
    let (step_limit, fair_after) = (6 * longest + 200_000, 3 * longest + 100_000);
    Ok(Prepared { runner: Runner { step_limit, fair_after, ..runner }, orders, runs: kept })
}

/// Refuses a one-at-a-time run that does not end, unless that is a deadlock, which is a fault.
fn check_ends(run: &Run) -> Result<()> {
    if run.ending == Ending::Finished || deadlock(&run.trace).is_some() {
        return Ok(());
    }
    let last = run.steps.iter().rev().find(|step| step.span.is_in_source());
    Err(endless("the page", last.map(|step| step.span).unwrap_or_default(), limits::RACE_RUN_STEPS))
}
