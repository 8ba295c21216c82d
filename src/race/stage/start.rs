//! Start-up: the `before` pages, `onApplicationStart` and the logins.

use std::sync::Arc;

use super::Stage;
use super::cast::Cast;
use crate::concurrency;
use crate::concurrency::simulation::{Next, Settings, Status, Strategy, World, simulate};
use crate::diagnostic::{Diagnostic, Span};
use crate::limits;
use crate::race::outcome::{Answer, Snapshot};
use crate::race::program::Program;
use crate::race::turn::CHECKPOINT_WORK;
use crate::race::{Result, endless};
use crate::server::{Extent, Page, Visitor};
use crate::value::Journal;

/// Runs each task until it waits, or until it has had a long turn.
#[derive(Default)]
struct InTurn {
    work: usize,
    /// Where the last task was, if it all went on for too long.
    gave_up_at: Option<Span>,
}

impl Strategy for InTurn {
    fn choose(&mut self, world: &World) -> Option<usize> {
        const TURN: usize = 1_000;
        let (current, lane) = (world.current, &world.lanes[world.current]);
        self.work +=
            if lane.status == Status::Ready(Next::Checkpoint) { CHECKPOINT_WORK } else { 1 };
        let first = if world.steps.is_multiple_of(TURN) { current + 1 } else { current };
        let (earlier, later) =
            world.live.split_at(world.live.partition_point(|&task| task < first));
        let next = later.iter().chain(earlier).copied().find(|&task| world.is_due(task));
        let next =
            next.or_else(|| world.first_alarm()).filter(|_| self.work < limits::RACE_START_STEPS);
        self.gave_up_at = next.is_none().then_some(lane.span);
        next
    }
}

pub fn set_up(program: &Program, seed: u64) -> Result<Stage> {
    let mut strategy = InTurn::default();
    let simulated = simulate(Settings { seed, ..Settings::default() }, &mut strategy, || {
        let mut cast = Cast::new(program);
        let prepared = prepare(&mut cast, program);
        cast.note_caveats(program);
        prepared?;
        let mut snapshot = Snapshot::of_start();
        let checkpoint = cast.checkpoint()?;
        concurrency::on_os_stack(|| cast.read(program, &cast.visitors, &mut snapshot))?;
        Result::Ok((checkpoint, snapshot.into_baseline(), cast))
    });
    if let Some(span) = strategy.gave_up_at {
        return Err(endless("the set-up", span, limits::RACE_START_STEPS));
    }
    let (checkpoint, baseline, cast) = simulated.result?;
    Ok(Stage { cast, checkpoint, baseline, moment: simulated.end })
}

fn prepare(cast: &mut Cast, program: &Program) -> Result<()> {
    for page in &program.before {
        cast.owner = must_succeed(cast, 0, cast.owner.clone(), page, "--before")?;
    }
    for (number, page) in program.pages.iter().enumerate() {
        start_application(cast, number, page)?;
    }
    for number in 0..program.requests() {
        let mut visitor = if program.same_session { cast.owner.clone() } else { Visitor::new() };
        let is_new_session = !program.same_session || number < cast.server_count();
        if let Some(login) = program.login.as_ref().filter(|_| is_new_session) {
            visitor = must_succeed(cast, number, visitor, login, "--login")?;
        }
        if program.same_session {
            cast.owner = visitor.clone();
        }
        cast.visitors.push(visitor);
    }
    Ok(())
}

/// Returns the visitor with the cookies that it was given.
fn must_succeed(
    cast: &Cast,
    number: usize,
    mut visitor: Visitor,
    page: &Arc<Page>,
    option: &str,
) -> Result<Visitor> {
    let Some(response) = cast.alone(number, &visitor, page, Extent::Page)? else {
        return Ok(visitor);
    };
    let answer = Answer::new(&response);
    if !answer.is_success() {
        let refusal = || Diagnostic::error(format!("{page} answers {}", answer.status));
        let report = answer.error.as_ref().map_or_else(refusal, |error| error.to_diagnostic());
        return Err(report.note(format!("the `{option}` request must succeed")).into());
    }
    visitor.remember(&response);
    Ok(visitor)
}

/// The engine lets one request run `onApplicationStart` while the others wait, so it can run ahead of
/// them all. It is left to the raced requests if that would hide a race: one with a thread that it
/// starts, one in the constructor of `Application.cfc`, which they all run first, or one between
/// servers that each fill the database.
fn start_application(cast: &Cast, number: usize, page: &Arc<Page>) -> Result<()> {
    for extent in [Extent::Constructor, Extent::ApplicationStart] {
        let (checkpoint, journal) = (cast.checkpoint()?, Journal::begin());
        let response = cast.alone(number, &Visitor::new(), page, extent)?;
        let is_plain = response.is_some_and(|it| it.error.is_none() && it.threads.is_empty());
        let has_written = !journal.changed().is_empty() || cast.databases.has_changed();
        let meets_a_server = cast.server_count() > 1 && cast.databases.has_changed();
        if !is_plain || meets_a_server || (extent == Extent::Constructor && has_written) {
            journal.undo();
            return cast.return_to(&checkpoint);
        }
    }
    Ok(())
}
