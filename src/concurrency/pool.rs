//! The real scheduler: a pool of OS threads that grows until every task has one.
//!
//! Starting or waking a thread costs more than a small task does, so only one worker is *called* at a
//! time. When it arrives and takes a task, it calls the next if more are queued. Tasks that block
//! thus all get a thread, one after another, while a stream of tiny ones is served by a few.
//!
//! A called worker may be stuck behind a busy one on the same core. So a task that is about to wait,
//! and thus to free a core, calls one more.

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use parking_lot::{Condvar, Mutex, MutexGuard};

use super::task::{Job, Task, TaskId, TooManyTasks, set_current};
use super::{clock, stack};
use crate::limits;

/// How long a worker waits for a task before it gives its memory back.
const IDLE_LIFE: Duration = Duration::from_secs(10);

struct Pool {
    queue: VecDeque<(Task, Job)>,
    running: usize,
    /// How many workers are on their way to the queue.
    called: usize,
    /// Whether the system has ever refused a thread.
    was_refused: bool,
}

static POOL: Mutex<Pool> =
    Mutex::new(Pool { queue: VecDeque::new(), running: 0, called: 0, was_refused: false });
static IDLE: Condvar = Condvar::new();
/// Tells those who wait for a thread that a task has left the queue.
static STARTED: Condvar = Condvar::new();

/// A task that is queued with no thread on its way, because the system has no more.
pub struct Waiting(TaskId);

impl Waiting {
    /// Takes the task off the queue. Returns false if it has started meanwhile.
    pub fn withdraw(self) -> bool {
        let mut pool = POOL.lock();
        let withdrawn = self.index(&pool).and_then(|index| pool.queue.remove(index));
        // Dropping a job may run any code.
        drop(pool);
        withdrawn.is_some()
    }

    fn index(&self, pool: &Pool) -> Option<usize> {
        pool.queue.iter().position(|(task, _)| task.id() == self.0)
    }
}

/// Queues a task. If there is no thread for it, waits a while for one to come free.
pub(super) fn submit(task: Task, job: Job) -> Result<(), TooManyTasks> {
    let Some(waiting) = enqueue(task, job)? else { return Ok(()) };
    let is_queued = |pool: &mut Pool| waiting.index(pool).is_some();
    STARTED.wait_while_for(&mut POOL.lock(), is_queued, limits::THREAD_WAIT);
    if waiting.withdraw() { Err(TooManyTasks::RefusedBySystem) } else { Ok(()) }
}

pub(super) fn enqueue(task: Task, job: Job) -> Result<Option<Waiting>, TooManyTasks> {
    let mut pool = POOL.lock();
    while pool.running + pool.queue.len() >= limits::TASKS {
        if pool.called == 0 {
            return Err(TooManyTasks::OverLimit);
        }
        // The queued tasks may be short, so let them start before refusing this one.
        MutexGuard::unlocked(&mut pool, std::thread::yield_now);
    }
    let id = task.id();
    pool.queue.push_back((task, job));
    // Where threads are scarce, a task that is left for a later call may never get one.
    let is_scarce = pool.was_refused || stack::may_run_short(pool.running + pool.queue.len());
    let is_called = if is_scarce { call_for_each(pool) } else { call_worker(pool, 1) };
    Ok((!is_called).then_some(Waiting(id)))
}

/// For a task that is about to wait.
pub(super) fn offer_core() {
    call_worker(POOL.lock(), 2);
}

/// Calls a worker for each queued task that has none coming.
fn call_for_each(pool: MutexGuard<Pool>) -> bool {
    let missing = pool.queue.len().saturating_sub(pool.called);
    drop(pool);
    (0..missing).all(|_| call_worker(POOL.lock(), usize::MAX))
}

/// Calls a worker for what is queued, unless `enough` are coming already. Returns false if the system
/// has no more threads.
fn call_worker(mut pool: MutexGuard<Pool>, enough: usize) -> bool {
    if pool.called >= enough.min(pool.queue.len()) {
        return true;
    }
    pool.called += 1;
    drop(pool);
    let coming = IDLE.notify_one() || stack::spawn_thread(work).is_ok();
    if !coming {
        let mut pool = POOL.lock();
        pool.called -= 1;
        pool.was_refused = true;
    }
    coming
}

fn work() {
    let mut pool = POOL.lock();
    loop {
        pool.called -= 1;
        while let Some((task, job)) = pool.queue.pop_front() {
            pool.running += 1;
            if pool.was_refused {
                STARTED.notify_all();
            }
            call_worker(pool, 1);
            run(task, job);
            pool = POOL.lock();
            pool.running -= 1;
        }
        if IDLE.wait_for(&mut pool, IDLE_LIFE).timed_out() {
            return;
        }
    }
}

fn run(task: Task, job: Job) {
    set_current(Some(task));
    clock::ticks();
    // The panic hook has told of it already, and whoever joins the task must not hang.
    let _ = catch_unwind(AssertUnwindSafe(job));
    set_current(None).inspect(Task::finish);
}
