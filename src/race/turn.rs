//! The rules of a run: who may take the next step, and who does unless a chooser says otherwise.
//!
//! A ready task may always run. So may a sleeping one, because `sleep` is no synchronisation, and one
//! that waits for a lock it is willing to skip. Any other wait runs out only when nothing else can
//! happen. Usually the running task carries on until it waits, ends or seems to be spinning.

use smallvec::SmallVec;

use super::run::Ending;
use super::schedule::{Schedule, Switch};
use crate::concurrency::AccessKind;
use crate::concurrency::simulation::{Action, Entry, Next, ROOT, Status, Strategy, Wait, World};
use crate::diagnostic::Span;
use crate::limits;

/// What the private work between two checkpoints counts for, in steps.
pub const CHECKPOINT_WORK: usize = 32;

/// Picks a task at each step of the raced requests.
pub trait Chooser {
    /// One of the turn's options, or `None` to drop the run.
    fn choose(&mut self, turn: &Turn) -> Option<usize>;
}

impl<F: FnMut(&Turn) -> Option<usize>> Chooser for F {
    fn choose(&mut self, turn: &Turn) -> Option<usize> {
        self(turn)
    }
}

#[derive(Clone, Copy)]
pub struct Turn<'a> {
    pub world: &'a World,
    pub options: &'a [usize],
    pub usual: usize,
    /// For each task, the raced request that it belongs to.
    pub requests: &'a [Option<usize>],
    /// Set when the running task seems to be spinning, so that another is owed a turn. Turns go round:
    /// this is the task that had the last such turn.
    pub relief: Option<usize>,
}

#[derive(Clone, Copy)]
pub struct Step {
    pub task: usize,
    pub span: Span,
    /// What the task was about to do, or `None` if its wait was made to run out.
    pub next: Option<Next>,
    /// The index of the options, or `None` outside the raced requests.
    pub options: Option<u32>,
}

pub fn pending(world: &World, task: usize) -> Option<Next> {
    match world.lanes[task].status {
        Status::Ready(next) => Some(next),
        _ => None,
    }
}

pub fn is_sleeping(world: &World, task: usize) -> bool {
    matches!(world.lanes[task].status, Status::Parked { reason: Wait::Sleep, .. })
}

/// Whether the task may take a step without a timeout that throws.
pub fn can_go_on(world: &World, task: usize) -> bool {
    match world.lanes[task].status {
        Status::Parked { reason, .. } => {
            matches!(reason, Wait::Sleep | Wait::Lock { skippable: true, .. })
        }
        status => status != Status::Done,
    }
}

fn options(world: &World) -> Vec<usize> {
    let alarm = world.first_alarm().filter(|_| world.is_idle());
    let may_run =
        |&task: &usize| can_go_on(world, task) || world.is_due(task) || alarm == Some(task);
    world.live.iter().copied().filter(may_run).collect()
}

impl Turn<'_> {
    /// The first of these requests that still has a task.
    pub fn first_unfinished(&self, order: &[usize]) -> Option<usize> {
        let is_live =
            |request| self.world.live.iter().any(|&task| self.requests[task] == Some(request));
        order.iter().copied().find(|&request| is_live(request))
    }

    /// One of the tasks that pass `allowed`, without making any wait but a sleep run out.
    pub fn without_timeouts(&self, allowed: impl Fn(usize) -> bool + Copy) -> Option<usize> {
        let is_fit = |&task: &usize| {
            allowed(task) && (self.world.is_ready(task) || is_sleeping(self.world, task))
        };
        self.usual_among(allowed)
            .filter(is_fit)
            .or_else(|| self.options.iter().copied().find(is_fit))
    }

    /// Who would usually run, if only the tasks that pass `allowed` could.
    pub fn usual_among(&self, allowed: impl Fn(usize) -> bool) -> Option<usize> {
        let (world, current) = (self.world, self.world.current);
        let after = |last: usize| {
            let (earlier, later) =
                self.options.split_at(self.options.partition_point(|&t| t <= last));
            later.iter().chain(earlier).copied().filter(|&task| allowed(task))
        };
        let is_owed =
            |&task: &usize| task != current && (world.is_due(task) || is_sleeping(world, task));
        if let Some(relief) = self.relief.and_then(|last| after(last).find(is_owed)) {
            return Some(relief);
        }
        if world.is_ready(current) && allowed(current) {
            return Some(current);
        }
        let mut ready = after(current).filter(|&task| world.is_ready(task));
        let sibling = ready.clone().find(|&task| self.requests[task] == self.requests[current]);
        sibling.or_else(|| ready.next()).or_else(|| world.first_alarm())
    }
}

/// Notices when tasks make no progress, so that whoever they are waiting for gets to run.
#[derive(Default)]
struct SpinWatch {
    /// The few places that have been read since anything was written.
    places: SmallVec<[usize; Self::PLACES]>,
    repeats: usize,
    /// The work done when a task last started or ended, or was relieved.
    since: usize,
    last_relief: usize,
}

impl SpinWatch {
    const PLACES: usize = 16;
    const REPEATS: usize = 100;
    /// A loop that writes as it spins looks like work, so after this much work another gets a turn too.
    const LONGEST_STINT: usize = 20_000;

    fn observe(&mut self, entry: &Entry, work: usize) {
        match entry.action {
            Action::Access(place, AccessKind::Read) if self.places.contains(&place) => {
                self.repeats += 1
            }
            Action::Access(place, AccessKind::Read) if self.places.len() < Self::PLACES => {
                self.places.push(place);
            }
            Action::Probe(_) => self.repeats += 1,
            Action::Access(..) => self.reset(self.since),
            Action::Spawn(_) | Action::End => self.reset(work),
            _ => {}
        }
    }

    fn reset(&mut self, since: usize) {
        self.places.clear();
        (self.repeats, self.since) = (0, since);
    }

    fn relief(&mut self, work: usize) -> Option<usize> {
        let spinning = self.repeats > Self::REPEATS || work - self.since > Self::LONGEST_STINT;
        spinning.then(|| {
            self.reset(work);
            self.last_relief
        })
    }
}

/// Applies the rules around a chooser, and records what was chosen.
pub struct Recorder<'a> {
    chooser: &'a mut dyn Chooser,
    /// How many requests are raced.
    raced: usize,
    step_limit: usize,
    /// The work after which the chooser has no more say.
    fair_after: usize,
    pages_started: usize,
    entries_seen: usize,
    /// The count of changes to the world when the options were last worked out.
    options_as_of: usize,
    spin: SpinWatch,
    pub steps: Vec<Step>,
    pub option_sets: Vec<Vec<usize>>,
    pub requests: Vec<Option<usize>>,
    pub schedule: Schedule,
    pub ending: Ending,
    pub work: usize,
}

impl<'a> Recorder<'a> {
    pub fn new(
        chooser: &'a mut dyn Chooser,
        raced: usize,
        step_limit: usize,
        fair_after: usize,
    ) -> Self {
        Self {
            chooser,
            raced,
            step_limit,
            fair_after,
            pages_started: 0,
            entries_seen: 0,
            options_as_of: 0,
            spin: SpinWatch::default(),
            steps: vec![],
            option_sets: vec![],
            requests: vec![None],
            schedule: vec![],
            ending: Ending::Finished,
            work: 0,
        }
    }

    /// The root's first children are the raced requests.
    fn catch_up(&mut self, world: &World) {
        for task in &world.trace.tasks[self.requests.len()..] {
            let request = if task.parent == ROOT {
                self.pages_started += 1;
                Some(self.pages_started - 1).filter(|&request| request < self.raced)
            } else {
                self.requests[task.parent]
            };
            self.requests.push(request);
        }
        for entry in &world.trace.entries[self.entries_seen..] {
            self.spin.observe(entry, self.work);
        }
        self.entries_seen = world.trace.entries.len();
    }

    /// The task, and whether it was a raced one.
    fn decide(&mut self, world: &World) -> Result<(usize, bool), Ending> {
        if world.is_ready(ROOT) {
            return Ok((ROOT, false));
        }
        if self.work > self.step_limit || world.lanes.len() > limits::RACE_TASKS {
            return Err(Ending::Endless);
        }
        let relief = self.spin.relief(self.work);
        if self.options_as_of != world.changes || relief.is_some() {
            self.options_as_of = world.changes;
            self.option_sets.push(options(world));
            self.work += world.live.len() / 8;
        }
        let options = self.option_sets.last().map_or(&[][..], Vec::as_slice);
        let mut turn = Turn { world, options, usual: ROOT, requests: &self.requests, relief };
        turn.usual = turn.usual_among(|_| true).ok_or(Ending::Endless)?;
        if relief.is_some() {
            self.spin.last_relief = turn.usual;
        }
        if self.requests[turn.usual].is_none() {
            return Ok((turn.usual, false));
        }
        // A run is endless only if it is so when everybody gets their turn.
        let is_overdue = self.work > self.fair_after;
        let to = if is_overdue {
            turn.usual
        } else {
            self.chooser.choose(&turn).ok_or(Ending::Dropped)?
        };
        if to != turn.usual {
            let task = world.current;
            self.schedule.push(Switch { task, steps: world.lanes[task].steps, to });
        }
        Ok((to, true))
    }
}

impl Strategy for Recorder<'_> {
    fn choose(&mut self, world: &World) -> Option<usize> {
        self.catch_up(world);
        let (task, raced) = self.decide(world).map_err(|ending| self.ending = ending).ok()?;
        let next = pending(world, task);
        self.work += if next == Some(Next::Checkpoint) { CHECKPOINT_WORK } else { 1 };
        self.steps.push(Step {
            task,
            span: world.lanes[task].span,
            next,
            options: raced.then(|| self.option_sets.len() as u32 - 1),
        });
        Some(task)
    }
}
