//! Tasks, and the waits that both schedulers share.

use std::cell::{Cell, RefCell};
use std::fmt;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, LazyLock, Weak};
use std::time::Duration;

use compact_str::CompactString;
use foldhash::HashMap;
use parking_lot::{Condvar, Mutex};
use smallvec::SmallVec;

use super::clock::{self, NEVER, Ticks};
use super::pool;
use super::simulation::{self, Action, Wait, is_simulated};
use crate::limits;

/// In a simulation, a task has the same id under every schedule.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TaskId(pub(super) u64);

impl TaskId {
    pub fn number(self) -> u64 {
        self.0
    }
}

/// Why a task must stop what it is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Interrupt {
    Cancelled,
    Deadline,
    /// The simulation is being torn down.
    Abandoned,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TooManyTasks {
    OverLimit,
    RefusedBySystem,
}

impl fmt::Display for TooManyTasks {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::OverLimit => {
                write!(f, "no more than {} threads can run at once", limits::TASKS)
            }
            Self::RefusedBySystem => {
                f.write_str("the operating system has no room for another thread; see `ulimit`")
            }
        }
    }
}

impl std::error::Error for TooManyTasks {}

pub(super) type Job = Box<dyn FnOnce() + Send>;

#[derive(Clone)]
pub struct Task(Arc<State>);

struct State {
    id: TaskId,
    name: Mutex<CompactString>,
    /// Its index in the simulation, if it is simulated.
    lane: Option<usize>,
    /// Its deadline, or `NEVER`.
    due: AtomicU64,
    /// The state of its random stream, or 0 until that is needed.
    random: AtomicU64,
    cancelled: AtomicBool,
    finished: AtomicBool,
    joiners: Mutex<SmallVec<[Task; 1]>>,
    /// Whether a wake has come since the last park.
    woken: Mutex<bool>,
    wakeup: Condvar,
}

/// The real tasks, so that a lock can note its holder by id alone.
static REAL_TASKS: LazyLock<Mutex<HashMap<TaskId, Weak<State>>>> = LazyLock::new(Default::default);

thread_local! {
    static CURRENT: RefCell<Option<Task>> = const { RefCell::new(None) };
    /// The id of `CURRENT`, where it is quicker to reach.
    static CURRENT_ID: Cell<Option<TaskId>> = const { Cell::new(None) };
}

impl Task {
    fn new(id: TaskId, name: &str, lane: Option<usize>, seed: u64) -> Self {
        Self(Arc::new(State {
            id,
            name: Mutex::new(name.into()),
            lane,
            due: NEVER.into(),
            random: seed.into(),
            cancelled: false.into(),
            finished: false.into(),
            joiners: Mutex::default(),
            woken: Mutex::new(false),
            wakeup: Condvar::new(),
        }))
    }

    fn real(name: &str) -> Self {
        static NEXT_ID: AtomicU64 = AtomicU64::new(1);
        let task = Self::new(TaskId(NEXT_ID.fetch_add(1, Relaxed)), name, None, 0);
        REAL_TASKS.lock().insert(task.id(), Arc::downgrade(&task.0));
        task
    }

    pub(super) fn simulated(id: TaskId, name: &str, lane: usize) -> Self {
        Self::new(id, name, Some(lane), id.0 | 1)
    }

    pub(super) fn find(id: TaskId) -> Option<Self> {
        if is_simulated() {
            return simulation::with(|world| world.find(id));
        }
        REAL_TASKS.lock().get(&id)?.upgrade().map(Self)
    }

    pub fn id(&self) -> TaskId {
        self.0.id
    }

    pub fn name(&self) -> String {
        self.0.name.lock().to_string()
    }

    /// Ends the task's wait, and fails its checkpoints from now on.
    pub fn cancel(&self) {
        self.0.cancelled.store(true, Release);
        self.record(Action::Cancel);
        self.wake();
    }

    /// Lets a cancelled task carry on, as the REPL's does after Ctrl-C.
    pub fn clear_cancel(&self) {
        self.0.cancelled.store(false, Release);
    }

    /// Whether the task has ended by now, which depends on the schedule.
    pub fn is_finished(&self) -> bool {
        if is_simulated() {
            simulation::switch_point(simulation::Next::Probe);
        }
        self.record(Action::Probe);
        self.has_ended()
    }

    fn has_ended(&self) -> bool {
        let finished = self.0.finished.load(Acquire);
        if finished {
            self.record(Action::Join);
        }
        finished
    }

    /// Waits for the task to end, and returns false if the timeout came first.
    pub fn join(&self, timeout: Option<Duration>) -> Result<bool, Interrupt> {
        if let Some(timeout) = timeout.filter(|_| is_simulated()) {
            simulation::with(|world| world.may_time_out(timeout));
        }
        let finished = || self.0.finished.load(Acquire);
        if !finished() {
            let (me, until) = (current_task(), clock::after(timeout));
            self.0.joiners.lock().push(me.clone());
            let waited = me.wait(until, Wait::Join(self.0.lane.unwrap_or(0)), finished);
            self.0.joiners.lock().retain(|joiner| joiner.id() != me.id());
            waited?;
        }
        Ok(self.has_ended())
    }

    pub(super) fn finish(&self) {
        self.0.finished.store(true, Release);
        let joiners = std::mem::take(&mut *self.0.joiners.lock());
        joiners.iter().for_each(Self::wake);
    }

    /// Its lane, if it belongs to the running simulation. A future may outlive an earlier one.
    fn lane(&self) -> Option<usize> {
        let is_own = |&lane: &usize| simulation::with(|world| world.has(lane, self.id()));
        self.0.lane.filter(|lane| is_simulated() && is_own(lane))
    }

    /// Records what the running task did to this one, if that is simulated.
    fn record(&self, action: fn(usize) -> Action) {
        if let Some(lane) = self.lane() {
            simulation::record(action(lane));
        }
    }

    pub(super) fn due(&self) -> Ticks {
        self.0.due.load(Relaxed)
    }

    pub(super) fn set_due(&self, due: Ticks) {
        self.0.due.store(due, Relaxed);
    }

    fn check(&self) -> Result<(), Interrupt> {
        if is_simulated() && simulation::with(|world| world.abandoned) {
            Err(Interrupt::Abandoned)
        } else if self.0.cancelled.load(Acquire) {
            Err(Interrupt::Cancelled)
        } else if clock::ticks() >= self.due() {
            Err(Interrupt::Deadline)
        } else {
            Ok(())
        }
    }

    /// Parks this task, the current one, until `ready` holds. Returns false if `until` came first.
    pub(super) fn wait(
        &self,
        until: Ticks,
        reason: Wait,
        mut ready: impl FnMut() -> bool,
    ) -> Result<bool, Interrupt> {
        let mut expired = false;
        loop {
            let interrupt = self.check();
            if ready() {
                return Ok(true);
            }
            if expired {
                return Ok(false);
            }
            interrupt?;
            let due = self.due();
            expired = !self.park(until.min(due), reason) && until <= due;
        }
    }

    /// Returns whether it was woken before `until`.
    fn park(&self, until: Ticks, reason: Wait) -> bool {
        if is_simulated() {
            return simulation::park(until, reason);
        }
        pool::offer_core();
        let left = Duration::from_nanos(until.saturating_sub(clock::ticks()));
        let mut woken = self.0.woken.lock();
        self.0.wakeup.wait_while_for(&mut woken, |woken| !*woken, left);
        std::mem::take(&mut woken)
    }

    pub(super) fn wake(&self) {
        match self.lane() {
            Some(lane) => simulation::with(|world| world.wake(lane)),
            None => {
                *self.0.woken.lock() = true;
                self.0.wakeup.notify_one();
            }
        }
    }
}

impl Drop for State {
    fn drop(&mut self) {
        if self.lane.is_none() {
            REAL_TASKS.lock().remove(&self.id);
        }
    }
}

impl fmt::Debug for Task {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Task").field(&self.name()).finish()
    }
}

/// Makes `task` the one that this OS thread runs, and returns the one before.
pub(super) fn set_current(task: Option<Task>) -> Option<Task> {
    CURRENT_ID.set(task.as_ref().map(Task::id));
    CURRENT.replace(task)
}

pub(super) fn with_current<R>(f: impl FnOnce(&Task) -> R) -> R {
    current();
    CURRENT.with_borrow(|task| f(task.as_ref().expect("`current` sets a task up")))
}

#[inline]
pub fn current() -> TaskId {
    #[cold]
    fn adopt_thread() -> TaskId {
        let task = Task::real("the page");
        let id = task.id();
        set_current(Some(task));
        clock::ticks();
        id
    }
    CURRENT_ID.get().unwrap_or_else(adopt_thread)
}

pub fn current_task() -> Task {
    with_current(Task::clone)
}

/// Sets what messages call the current task.
pub fn name_current(name: &str) {
    with_current(|task| *task.0.name.lock() = name.into());
}

/// Starts a task, with no deadline.
pub fn spawn(name: &str, job: Box<dyn FnOnce() + Send>) -> Result<Task, TooManyTasks> {
    if is_simulated() {
        return simulation::spawn(name, job);
    }
    let task = Task::real(name);
    pool::submit(task.clone(), job)?;
    Ok(task)
}

/// Starts a real task, for a caller that must not block. If there is no thread for the task, it is up
/// to the caller how long that may wait for one.
pub fn enqueue(name: &str, job: Job) -> Result<Option<pool::Waiting>, TooManyTasks> {
    pool::enqueue(Task::real(name), job)
}

/// Where a busy task learns that it must stop.
pub fn checkpoint() -> Result<(), Interrupt> {
    if is_simulated() {
        simulation::switch_point(simulation::Next::Checkpoint);
    }
    with_current(Task::check)
}

pub fn sleep(duration: Duration) -> Result<(), Interrupt> {
    let until = clock::after(Some(duration));
    current_task().wait(until, Wait::Sleep, || false).map(drop)
}

/// The next number of the current task's own stream. It is not fit for secrets.
pub fn random() -> u64 {
    with_current(|task| {
        let mut stream = match task.0.random.load(Relaxed) {
            0 => fastrand::Rng::with_seed(getrandom::u64().unwrap_or_else(|_| fastrand::u64(..))),
            state => fastrand::Rng::with_seed(state),
        };
        let number = stream.u64(..);
        task.0.random.store(stream.get_seed(), Relaxed);
        number
    })
}
