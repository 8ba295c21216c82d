//! The simulated scheduler: tasks are coroutines on one OS thread, and a [`Strategy`] picks who runs.
//!
//! A *step* runs one task from one switch point to its next. There is a switch point before each
//! shared access and each attempt on a lock, at each checkpoint, and wherever a task waits. Nothing
//! else varies, so the same choices always give the same run.

mod calendar;
mod coroutine;
mod seeded;
mod trace;
mod world;

use std::cell::RefCell;

pub use self::calendar::{Calendar, EPOCH};
use self::coroutine::Coroutine;
pub use self::coroutine::is_simulated;
pub(super) use self::coroutine::step_outside;
pub use self::seeded::{Seeded, simulate_seeded};
pub use self::trace::{Action, Entry, LockKind, Place, PlacePart, Trace, Wait};
pub use self::world::{Next, Status, World};
use super::clock::Ticks;
use super::stack;
use super::task::{Interrupt, Job, Task, TooManyTasks, set_current};
use super::{Access, Seen};
use crate::heap::identity;
use crate::limits;

/// The task that [`simulate`] starts, and from which all others descend.
pub const ROOT: usize = 0;

pub trait Strategy {
    /// The task that takes the next step, or `None` to abandon the run.
    fn choose(&mut self, world: &World) -> Option<usize>;
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Settings {
    /// Decides the tasks' random numbers.
    pub seed: u64,
    pub calendar: Calendar,
    pub detail: Detail,
    /// How many entries the trace takes before recording stops.
    pub capacity: Option<usize>,
    pub start: Moment,
}

/// Where one simulation ended. Another that starts there goes on with its date, and gives its tasks
/// new ids, and so new random numbers.
#[derive(Clone, Copy, Debug, Default)]
pub struct Moment {
    elapsed: Ticks,
    children: u64,
}

/// How much goes into the trace.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Detail {
    #[default]
    Nothing,
    Actions,
    /// Values and calls too.
    Everything,
}

pub struct Simulated<R> {
    pub result: R,
    pub trace: Trace,
    pub end: Moment,
}

thread_local! {
    static WORLD: RefCell<Option<World>> = const { RefCell::new(None) };
    /// Tasks started during the current step.
    static STARTED: RefCell<Vec<Job>> = const { RefCell::new(Vec::new()) };
}

/// Runs `job` as the root task, until every task has ended.
pub fn simulate<R>(
    settings: Settings,
    strategy: &mut dyn Strategy,
    job: impl FnOnce() -> R,
) -> Simulated<R> {
    let mut result = None;
    let outer = WORLD.replace(Some(World::new(settings)));
    assert!(outer.is_none(), "simulations do not nest");
    let outside = set_current(Some(with(|world| world.lanes[ROOT].task.clone())));
    drive(strategy, Box::new(|| result = Some(job())));
    set_current(outside);
    let world = WORLD.take().expect("it was set above");
    let (result, end) = (result.expect("the root task has ended"), world.moment());
    Simulated { result, trace: world.trace, end }
}

/// A task gets its stack at its first step, so that many short ones can share a few.
enum Body<'a> {
    Unstarted(Box<dyn FnOnce() + 'a>),
    Suspended(Coroutine<'a>),
}

fn drive(strategy: &mut dyn Strategy, root: Box<dyn FnOnce() + '_>) {
    let mut bodies = vec![Some(Body::Unstarted(root))];
    while let Some(lane) = with(|world| next_step(world, strategy)) {
        let coroutine = match bodies[lane].take().expect("a task that has ended is not chosen") {
            Body::Unstarted(job) => as_task(job),
            Body::Suspended(coroutine) => coroutine,
        };
        identity::count_from(with(|world| world.lanes[lane].last_identity));
        bodies[lane] = coroutine.resume().map(Body::Suspended);
        with(|world| world.lanes[lane].last_identity = identity::count_from(None));
        STARTED.with_borrow_mut(|started| {
            bodies.extend(started.drain(..).map(|job| Some(Body::Unstarted(job))));
        });
    }
}

fn next_step(world: &mut World, strategy: &mut dyn Strategy) -> Option<usize> {
    let &newest = world.live.last()?;
    let choice = if world.abandoned { None } else { strategy.choose(world) };
    world.abandoned = choice.is_none();
    // Once abandoned, no task waits or switches, so each runs straight to its end.
    let lane = choice.unwrap_or(newest);
    if lane != world.current {
        set_current(Some(world.lanes[lane].task.clone()));
    }
    world.enter(lane);
    Some(lane)
}

fn as_task<'a>(job: impl FnOnce() + 'a) -> Coroutine<'a> {
    Coroutine::new(stack::next_coroutine_bytes(), || {
        job();
        super::current_task().finish();
        with(World::end);
    })
}

/// Waits until the calling task is the only one left.
pub fn outlive_others() -> Result<(), Interrupt> {
    let other = |world: &mut World| {
        let lane = world.live.iter().rfind(|&&lane| lane != world.current)?;
        Some(world.lanes[*lane].task.clone())
    };
    while let Some(task) = with(other) {
        task.join(None)?;
    }
    // Those that ended unwatched come before all that follows, too.
    with(|world| (1..world.lanes.len()).for_each(|lane| world.record(Action::Join(lane))));
    Ok(())
}

/// Combines two numbers into one that looks random, in the same way on every machine.
pub fn mix(a: u64, b: u64) -> u64 {
    // The finaliser of SplitMix64.
    let mut z = a.rotate_left(23).wrapping_add(0x9e37_79b9_7f4a_7c15).wrapping_mul(5) ^ b;
    z = (z ^ (z >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    z ^ (z >> 31)
}

#[inline(never)]
pub(super) fn with<R>(f: impl FnOnce(&mut World) -> R) -> R {
    WORLD.with_borrow_mut(|world| f(world.as_mut().expect("a simulation is running")))
}

pub(super) fn spawn(name: &str, job: Job) -> Result<Task, TooManyTasks> {
    if with(|world| world.live.len()) > limits::TASKS {
        return Err(TooManyTasks::OverLimit);
    }
    STARTED.with_borrow_mut(|started| started.push(job));
    Ok(with(|world| world.spawn(name)))
}

#[cold]
pub(super) fn switch_point(next: Next) {
    let abandoned = with(|world| {
        world.running().status = Status::Ready(next);
        world.abandoned
    });
    if !abandoned && !std::thread::panicking() {
        coroutine::suspend();
    }
}

/// Returns whether the task was woken before `until`.
pub(super) fn park(until: Ticks, reason: Wait) -> bool {
    let length = with(|world| {
        world.park(until, reason);
        until.saturating_sub(world.ticks)
    });
    coroutine::suspend();
    with(|world| {
        let expired = world.running().expired;
        if expired {
            world.waited(length);
        }
        !expired
    })
}

#[inline]
pub(super) fn record(action: Action) {
    if is_simulated() {
        with(|world| world.record(action));
    }
}

#[cold]
pub(super) fn record_access(access: Access, seen: Seen, describe: &dyn Fn() -> String) {
    let to_describe = with(|world| {
        let entry = world.is_recording().then_some(world.trace.entries.len())?;
        let place = world.trace.place(access);
        world.record_seen(Action::Access(place, access.kind), seen);
        (world.settings.detail == Detail::Everything).then_some(entry)
    });
    if let Some(entry) = to_describe {
        // From outside, so that looking at the value is no step of the run.
        let value = step_outside(describe);
        with(|world| world.trace.values.insert(entry, value));
    }
}
