//! The state of a simulation: its tasks, its clock and its trace.

use std::time::Duration;

use super::trace::{Action, Call, Entry, TaskInfo, Trace, Wait};
use super::{Detail, Moment, ROOT, Settings, mix};
use crate::concurrency::clock::{self, NEVER, Ticks};
use crate::concurrency::{AccessKind, Event, LockRequest, Seen, Task, TaskId};
use crate::diagnostic::Span;
use crate::text::Name;

/// What each step takes, so that time passes for a task that never waits.
const STEP: Ticks = 100;

/// What the loop turns between two checkpoints take.
const CHECKPOINT: Ticks = 10_000;

/// What a task will do when it is next chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Next {
    /// Begin, or go on after a wait.
    Resume,
    Access(AccessKind),
    Lock(usize),
    /// Ask whether another task has ended.
    Probe,
    Checkpoint,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Ready(Next),
    /// Choosing a parked task makes its wait run out.
    Parked {
        until: Ticks,
        reason: Wait,
    },
    Done,
}

/// A simulated task. Its index among the lanes is what the trace and the strategies know it by.
pub struct Lane {
    pub status: Status,
    pub span: Span,
    /// How many steps it has taken.
    pub steps: usize,
    pub(super) task: Task,
    /// Whether its last wait ran out, as opposed to being ended by a wake.
    pub(super) expired: bool,
    /// Its innermost call, as an index into the trace.
    call: Option<u32>,
    /// The locks that it holds, with where it took them.
    held: Vec<(usize, Span)>,
    /// How many tasks it has started.
    children: u64,
    /// The last identity that it gave to a container.
    pub(super) last_identity: Option<u32>,
    /// How far the date has moved for this task, when each has its own.
    pub(super) elapsed: Ticks,
    pub(super) date_reads: u64,
}

#[derive(Default)]
pub struct World {
    pub lanes: Vec<Lane>,
    /// The tasks that have not ended, in the order they were started.
    pub live: Vec<usize>,
    /// The task that runs, or ran last.
    pub current: usize,
    /// How many choices have been made.
    pub steps: usize,
    /// Goes up whenever a task starts, parks, wakes or ends.
    pub changes: usize,
    pub ticks: Ticks,
    pub trace: Trace,
    pub(in crate::concurrency) abandoned: bool,
    pub(super) settings: Settings,
}

impl Lane {
    /// The position to record for an action. That of a release is the lock's, and not its block's end.
    fn position_for(&mut self, action: Action) -> Span {
        match action {
            Action::Acquire(lock, _) => self.held.push((lock, self.span)),
            Action::Release(lock, _) => {
                if let Some(index) = self.held.iter().rposition(|&(held, _)| held == lock) {
                    return self.held.remove(index).1;
                }
            }
            _ => {}
        }
        self.span
    }
}

impl World {
    pub(super) fn new(settings: Settings) -> Self {
        let mut world = Self { settings, ..Self::default() };
        let Moment { elapsed, children } = settings.start;
        world.add_lane(TaskId(mix(settings.seed, 0)), "the page", elapsed);
        world.lanes[ROOT].children = children;
        world
    }

    /// Where the root task has got to.
    pub(super) fn moment(&self) -> Moment {
        let Lane { elapsed, children, .. } = self.lanes[ROOT];
        Moment { elapsed, children }
    }

    pub(in crate::concurrency) fn has(&self, lane: usize, id: TaskId) -> bool {
        self.lanes.get(lane).is_some_and(|lane| lane.task.id() == id)
    }

    /// Whether it is the root task, or one that the root has started.
    pub fn is_page(&self, lane: usize) -> bool {
        self.trace.tasks[lane].parent == ROOT
    }

    pub fn is_ready(&self, lane: usize) -> bool {
        matches!(self.lanes[lane].status, Status::Ready(_))
    }

    /// Whether the task can run without the clock jumping.
    pub fn is_due(&self, lane: usize) -> bool {
        match self.lanes[lane].status {
            Status::Parked { until, .. } => until <= self.ticks,
            status => status != Status::Done,
        }
    }

    /// The parked task whose wait runs out first.
    pub fn first_alarm(&self) -> Option<usize> {
        let alarm = |&lane: &usize| match self.lanes[lane].status {
            Status::Parked { until, .. } if until != NEVER => Some((until, lane)),
            _ => None,
        };
        self.live.iter().filter_map(alarm).min().map(|(_, lane)| lane)
    }

    /// Whether nothing can happen until time passes. A task that the root has started, and that has
    /// yet to take a step, is a request that has not arrived.
    pub fn is_idle(&self) -> bool {
        let has_arrived = |lane: usize| self.lanes[lane].steps > 0 || !self.is_page(lane);
        !self.live.iter().any(|&lane| self.is_ready(lane) && has_arrived(lane))
    }

    /// Makes `lane` the running task.
    pub(super) fn enter(&mut self, lane: usize) {
        self.current = lane;
        self.steps += 1;
        match self.lanes[lane].status {
            Status::Parked { until, reason } if !self.abandoned => self.expire(until, reason),
            Status::Ready(Next::Checkpoint) => self.ticks += CHECKPOINT,
            _ => self.ticks += STEP,
        }
        self.changes += usize::from(self.running().steps == 0);
        self.running().steps += 1;
        self.running().status = Status::Ready(Next::Resume);
    }

    /// The clock jumps only if nothing else could have happened first. A wait that is cut short, to
    /// hold another task back past it, therefore brings nobody's timeout nearer.
    fn expire(&mut self, until: Ticks, reason: Wait) {
        self.changes += 1;
        if self.is_idle() && self.first_alarm() == Some(self.current) {
            self.ticks = self.ticks.max(until);
        }
        self.running().expired = true;
        self.record(Action::Expire(reason));
    }

    pub(in crate::concurrency) fn running(&mut self) -> &mut Lane {
        &mut self.lanes[self.current]
    }

    fn add_lane(&mut self, id: TaskId, name: &str, elapsed: Ticks) -> Task {
        let lane = self.lanes.len();
        let task = Task::simulated(id, name, lane);
        self.lanes.push(Lane {
            status: Status::Ready(Next::Resume),
            span: Span::default(),
            steps: 0,
            task: task.clone(),
            expired: false,
            call: None,
            held: vec![],
            children: 0,
            // Each task counts from its own point, so that no schedule changes its numbers.
            last_identity: Some((id.0 >> 33) as u32),
            elapsed,
            date_reads: 0,
        });
        self.changes += 1;
        self.live.push(lane);
        self.trace.tasks.push(TaskInfo { id, name: name.into(), parent: self.current });
        task
    }

    pub(super) fn spawn(&mut self, name: &str) -> Task {
        self.record(Action::Spawn(self.lanes.len()));
        let parent = self.running();
        parent.children += 1;
        let (id, elapsed) = (TaskId(mix(parent.task.id().0, parent.children)), parent.elapsed);
        self.add_lane(id, name, elapsed)
    }

    pub(super) fn end(&mut self) {
        self.record(Action::End);
        self.running().status = Status::Done;
        self.changes += 1;
        self.live.retain(|&lane| lane != self.current);
    }

    pub(super) fn park(&mut self, until: Ticks, reason: Wait) {
        self.record(Action::Park(reason));
        if reason == Wait::Sleep {
            self.trace.slept = self.trace.slept.saturating_add(until.saturating_sub(self.ticks));
        }
        self.changes += 1;
        let lane = self.running();
        (lane.status, lane.expired) = (Status::Parked { until, reason }, false);
    }

    pub(in crate::concurrency) fn wake(&mut self, lane: usize) {
        if let Status::Parked { .. } = self.lanes[lane].status {
            self.lanes[lane].status = Status::Ready(Next::Resume);
            self.changes += 1;
        }
    }

    pub(in crate::concurrency) fn find(&self, id: TaskId) -> Option<Task> {
        self.lanes.iter().map(|lane| &lane.task).find(|task| task.id() == id).cloned()
    }

    pub(super) fn is_recording(&self) -> bool {
        let has_room = self.settings.capacity.is_none_or(|most| self.trace.entries.len() < most);
        self.settings.detail != Detail::Nothing && !self.abandoned && has_room
    }

    pub(super) fn record(&mut self, action: Action) {
        self.record_seen(action, Seen::Nothing);
    }

    #[inline]
    pub(super) fn record_seen(&mut self, action: Action, seen: Seen) {
        if let Action::Join(other) = action {
            self.running().elapsed = self.lanes[other].elapsed.max(self.running().elapsed);
        }
        if self.is_recording() {
            let (span, call) = (self.running().position_for(action), self.running().call);
            let (step, task) = (self.steps - 1, self.current);
            let ticks = match self.running().status {
                Status::Parked { until, .. } if until != NEVER => until.max(self.ticks),
                _ => self.ticks,
            };
            self.trace.entries.push(Entry { step, ticks, task, span, call, action, seen });
        }
    }

    pub(in crate::concurrency) fn decline(&mut self) {
        if self.is_recording()
            && let Some(Entry { action: Action::Access(_, kind), seen, .. }) =
                self.trace.entries.last_mut()
        {
            (*kind, *seen) = (AccessKind::Read, Seen::Declined);
        }
    }

    pub(in crate::concurrency) fn may_time_out(&mut self, timeout: Duration) {
        let shortest = self.trace.shortest_timeout.get_or_insert(NEVER);
        *shortest = clock::span(timeout).min(*shortest);
    }

    pub(in crate::concurrency) fn note(&mut self, event: Event) {
        if self.is_recording() {
            self.trace.notes.push((self.trace.entries.len(), event));
        }
    }

    pub(in crate::concurrency) fn approach_lock(
        &mut self,
        table: usize,
        request: &LockRequest,
    ) -> usize {
        self.running().span = request.span;
        if !request.skippable {
            self.may_time_out(request.timeout.unwrap_or(crate::limits::REQUEST_TIME));
        }
        if self.is_recording() { self.trace.lock(table, request) } else { 0 }
    }

    pub(in crate::concurrency) fn enter_call(&mut self, name: &Name, site: Span) {
        if self.settings.detail == Detail::Everything && self.is_recording() {
            let index = self.trace.calls.len() as u32;
            let caller = self.running().call.replace(index);
            self.trace.calls.push(Call { name: name.clone(), site, caller });
        }
    }

    pub(in crate::concurrency) fn leave_call(&mut self) {
        if let Some(call) = self.running().call {
            self.running().call = self.trace.calls[call as usize].caller;
        }
    }
}
