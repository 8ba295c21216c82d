//! CFML's locks: re-entrant read-write locks without upgrade, found by name, scope or call site.
//!
//! The table is split into shards, each a short list of slots under a mutex. A slot that nobody holds
//! or awaits is taken over by the next name that needs one, so names do not pile up, and taking a free
//! lock allocates nothing and seldom reads the clock. `slot` decides who gets a contended lock.

mod slot;

use std::hash::BuildHasher;
use std::time::Duration;

use parking_lot::Mutex;

use self::slot::{Hold, Retry, RetryPolicy, Slots, Woken};
use super::clock::{self, Ticks};
use super::simulation::{self, Action, Next, Wait, is_simulated};
use super::task::{Interrupt, Task, TaskId, current, current_task};
use crate::diagnostic::Span;
use crate::limits;
use crate::text::Text;

const SHARDS: usize = 64;

/// How long a waiter lets newcomers overtake it before it has the lock handed over.
const PATIENCE: Ticks = 1_000_000;

/// How long a newcomer keeps trying before it sleeps. Most blocks are over sooner than a thread wakes.
const LINGER: Ticks = 5_000;

/// How long a waiter spins between two looks at a lock.
const SPIN: Ticks = 2_000;

/// Once it has watched for this long, it sleeps for as long between looks.
const NAP: Ticks = 250_000;

#[derive(Clone, Copy, Debug)]
pub enum LockId<'a> {
    /// Letter case does not matter.
    Named(&'a Text),
    /// The number says which application, session or request.
    Scope(LockScope, u64),
    /// A lock with neither name nor scope.
    Site(Span),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum LockScope {
    Server,
    Application,
    Session,
    Request,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum LockMode {
    Exclusive,
    ReadOnly,
}

impl LockMode {
    /// Whether two tasks cannot hold one lock in these modes at once.
    pub fn excludes(self, other: Self) -> bool {
        self == Self::Exclusive || other == Self::Exclusive
    }
}

#[derive(Clone, Copy, Debug)]
pub struct LockRequest<'a> {
    pub id: LockId<'a>,
    pub mode: LockMode,
    /// Without one, it waits for what is left of the task's time.
    pub timeout: Option<Duration>,
    /// Whether a timeout skips the block instead of throwing.
    pub skippable: bool,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum LockFailure {
    /// `upgrade` is set when the task itself held the lock readonly, so no wait could have helped.
    TimedOut {
        after: Duration,
        holders: Vec<Holder>,
        upgrade: bool,
    },
    Interrupted(Interrupt),
}

#[derive(Clone, Debug)]
pub struct Holder {
    /// The task's name.
    pub task: String,
    pub mode: LockMode,
    pub span: Span,
    pub held_for: Duration,
}

/// The locks of one server.
pub struct LockTable {
    shards: Box<[Shard; SHARDS]>,
}

/// Aligned so that cores using different shards share no cache line.
#[derive(Default)]
#[repr(align(64))]
struct Shard {
    slots: Mutex<Slots>,
}

/// A lock that is held until this is dropped.
#[must_use]
pub struct Held<'a> {
    shard: &'a Shard,
    slot: usize,
    task: TaskId,
    mode: LockMode,
    /// The lock's index in the trace of a simulation.
    traced: usize,
}

impl Default for LockTable {
    fn default() -> Self {
        Self { shards: Box::new(std::array::from_fn(|_| Shard::default())) }
    }
}

impl LockId<'_> {
    #[inline]
    fn hash(self) -> u32 {
        let hasher = foldhash::fast::FixedState::default();
        match self {
            Self::Named(name) => name.key_hash(),
            Self::Scope(scope, which) => hasher.hash_one((scope, which)) as u32,
            Self::Site(span) => hasher.hash_one(span) as u32,
        }
    }
}

impl LockTable {
    #[inline]
    pub fn acquire(&self, request: &LockRequest) -> Result<Held<'_>, LockFailure> {
        let (hash, task, mode) = (request.id.hash(), current(), request.mode);
        let shard = &self.shards[hash as usize % SHARDS];
        let traced = if is_simulated() { self.announce(request) } else { 0 };
        let hold = Hold { task, mode, span: request.span, since: clock::recent_ticks() };
        let slot = match shard.try_enter(request.id, hash, hold) {
            Some(slot) => slot,
            None => shard.contend(request, hash, hold, traced)?,
        };
        simulation::record(Action::Acquire(traced, mode));
        Ok(Held { shard, slot, task, mode, traced })
    }

    /// The switch point before a simulated attempt. Returns the lock's index in the trace.
    #[cold]
    fn announce(&self, request: &LockRequest) -> usize {
        let table = std::ptr::from_ref(&*self.shards).addr();
        let lock = simulation::with(|world| world.approach_lock(table, request));
        simulation::switch_point(Next::Lock(lock));
        lock
    }
}

impl Shard {
    #[inline]
    fn try_enter(&self, id: LockId, hash: u32, hold: Hold) -> Option<usize> {
        let mut slots = self.slots.lock();
        let index = slot::find(&mut slots, id, hash);
        slots[index].try_enter(hold).then_some(index)
    }

    /// Queues for a lock that was busy, and returns its slot once the task holds it.
    #[cold]
    fn contend(
        &self,
        request: &LockRequest,
        hash: u32,
        hold: Hold,
        traced: usize,
    ) -> Result<usize, LockFailure> {
        let me = current_task();
        let timeout = request.timeout.unwrap_or_else(time_left);
        let until = clock::after(Some(timeout));
        let arrived = clock::recent_ticks();
        let index = {
            let mut slots = self.slots.lock();
            let index = slot::find(&mut slots, request.id, hash);
            slots[index].enqueue(me.clone(), hold);
            index
        };
        let LockRequest { mode, skippable, .. } = *request;
        let waited = me.wait(until, Wait::Lock { lock: traced, mode, skippable }, || {
            self.try_again(index, hold.task, arrived)
        });
        if waited == Ok(true) {
            return Ok(index);
        }

        let mut slots = self.slots.lock();
        // It may have been handed the lock since its wait ended.
        let Some(woken) = slots[index].give_up(hold.task) else { return Ok(index) };
        let holds = slots[index].holds().to_vec();
        drop(slots);
        simulation::record(Action::GiveUp(traced));
        wake(woken);
        Err(waited.map_or_else(LockFailure::Interrupted, |_| timed_out(timeout, holds, hold.task)))
    }

    /// Returns whether the waiter has the lock, or else must sleep until it is called.
    fn try_again(&self, index: usize, task: TaskId, arrived: Ticks) -> bool {
        let (simulated, began) = (is_simulated(), clock::recent_ticks());
        loop {
            if !simulated {
                pause(clock::recent_ticks() - began);
            }
            let now = clock::ticks();
            // A simulation hands over in strict order, as Lucee does, since its switches cost nothing.
            let policy = RetryPolicy {
                defers: !simulated && now - began < PATIENCE,
                wants_handover: simulated || now - arrived >= PATIENCE,
            };
            let retry = self.slots.lock()[index].retry(task, now, policy);
            match retry {
                Retry::Entered(woken) => {
                    wake(woken);
                    return true;
                }
                Retry::Blocked if simulated || now - arrived > LINGER => return false,
                Retry::Blocked | Retry::Deferred => {}
            }
        }
    }
}

/// Lets time pass between two looks at a lock, which the waiter has `watched` for so long.
fn pause(watched: Ticks) {
    if watched > NAP {
        return std::thread::sleep(Duration::from_nanos(NAP));
    }
    if watched > LINGER {
        std::thread::yield_now();
    }
    let until = clock::ticks() + SPIN;
    while clock::ticks() < until {
        std::hint::spin_loop();
    }
}

fn time_left() -> Duration {
    /// The wait ends this much sooner, so that the page gets the lock's error and not the request's.
    const MARGIN: Duration = Duration::from_millis(20);
    clock::until_deadline().map_or(limits::REQUEST_TIME, |left| left.saturating_sub(MARGIN))
}

fn timed_out(after: Duration, mut holds: Vec<Hold>, me: TaskId) -> LockFailure {
    let upgrade = holds.iter().any(|hold| hold.task == me);
    let mut listed = foldhash::HashSet::default();
    holds.retain(|hold| listed.insert(hold.task));
    let now = clock::ticks();
    let holders = holds.iter().map(|hold| Holder {
        task: Task::find(hold.task).map(|task| task.name()).unwrap_or_default(),
        mode: hold.mode,
        span: hold.span,
        held_for: Duration::from_nanos(now.saturating_sub(hold.since)),
    });
    LockFailure::TimedOut { after, holders: holders.collect(), upgrade }
}

#[cold]
fn wake(woken: Woken) {
    woken.iter().for_each(Task::wake);
}

impl Drop for Held<'_> {
    fn drop(&mut self) {
        simulation::record(Action::Release(self.traced, self.mode));
        let mut slots = self.shard.slots.lock();
        let slot = &mut slots[self.slot];
        if slot.leave(self.task, self.mode) {
            let woken = slot.admit();
            drop(slots);
            wake(woken);
        }
    }
}
