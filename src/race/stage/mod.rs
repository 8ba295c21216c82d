//! The servers that the requests are raced on. Start-up runs once, and each run is undone afterwards.

mod cast;
mod start;

use parking_lot::Mutex;

pub use self::cast::state_of;
use self::cast::{Cast, Checkpoint};
use super::Result;
use super::outcome::{Answer, Baseline, Outcome, Snapshot};
use super::program::Program;
use crate::concurrency;
use crate::concurrency::simulation::{Moment, Settings, Strategy, Trace, simulate};
use crate::server::Extent;
use crate::value::Journal;

/// Start-up is the same wherever it runs, so each core can have a stage of its own.
pub struct Stages<'a> {
    pub program: &'a Program,
    pub seed: u64,
    idle: Mutex<Vec<Stage>>,
}

struct Stage {
    cast: Cast,
    checkpoint: Checkpoint,
    baseline: Baseline,
    moment: Moment,
}

pub struct Performance {
    pub trace: Trace,
    pub outcome: Outcome,
    /// The containers whose keys are tables or cached queries.
    pub databases: Vec<u32>,
}

impl<'a> Stages<'a> {
    pub fn new(program: &'a Program, seed: u64) -> Self {
        Self { program, seed, idle: Mutex::default() }
    }

    /// Runs the raced requests, but for those with a bit in `absent`, and then the `after` page.
    pub fn perform(
        &self,
        settings: Settings,
        absent: u32,
        strategy: &mut dyn Strategy,
    ) -> Result<Performance> {
        let idle = self.idle.lock().pop();
        let stage = idle.map_or_else(|| start::set_up(self.program, self.seed), Ok)?;
        let journal = Journal::begin();
        let settings = Settings { start: stage.moment, ..settings };
        let simulated = simulate(settings, strategy, || stage.race(self.program, absent, &journal));
        stage.cast.note_caveats(self.program);
        let (outcome, databases) = simulated.result?;
        journal.undo();
        stage.cast.return_to(&stage.checkpoint)?;
        self.idle.lock().push(stage);
        Ok(Performance { trace: simulated.trace, outcome, databases })
    }
}

impl Stage {
    /// The root task. Each request gets a task of its own, even if it is absent.
    fn race(
        &self,
        program: &Program,
        absent: u32,
        journal: &Journal,
    ) -> Result<(Outcome, Vec<u32>)> {
        let cast = &self.cast;
        let start = |(request, page): (usize, _)| {
            let page = Some(page).filter(|_| absent & (1 << request) == 0);
            cast.start(request, &cast.visitors[request], page, Extent::Page)
        };
        let responses =
            cast.finish(program.pages.iter().enumerate().map(start).collect::<Result<_>>()?)?;

        let mut visitors = cast.visitors.clone();
        for (visitor, response) in visitors.iter_mut().zip(&responses) {
            response.iter().for_each(|response| visitor.remember(response));
        }
        let mut snapshot = Snapshot::since(&self.baseline, journal.changed());
        let databases = concurrency::on_os_stack(|| cast.read(program, &visitors, &mut snapshot))?;

        let after =
            program.after.as_ref().map(|page| cast.alone(0, &cast.owner, page, Extent::Page));
        let after = after.transpose()?.flatten().map(|response| Answer::new(&response));
        let answers = responses.iter().map(|it| it.as_ref().map(Answer::new).unwrap_or_default());
        let start = self.baseline.state.clone();
        Ok((Outcome::new(answers.collect(), after, snapshot.into_state(), start), databases))
    }
}
