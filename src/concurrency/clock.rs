//! Two clocks: the date that CFML reads, and the steady ticks that waits are measured in.

use std::cell::Cell;
use std::sync::LazyLock;
use std::time::{Duration, Instant, SystemTime};

use super::simulation::{self, is_simulated};
use super::task::with_current;

/// Nanoseconds since the process or the simulation began.
pub type Ticks = u64;

pub const NEVER: Ticks = Ticks::MAX;

thread_local! {
    static RECENT: Cell<Ticks> = const { Cell::new(0) };
}

/// The time since the Unix epoch.
pub fn now() -> Duration {
    if is_simulated() { simulation::with(|world| world.read_date()) } else { date() }
}

/// The same, for the engine's own use. A virtual clock moves on only for the reads that CFML makes.
fn date() -> Duration {
    if is_simulated() {
        return simulation::with(|world| world.date());
    }
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()
}

/// Sets when the current task is interrupted, on the scale of [`now`].
pub fn set_deadline(deadline: Option<Duration>) {
    let due = after(deadline.map(|deadline| deadline.saturating_sub(date())));
    with_current(|task| task.set_due(due));
}

pub fn deadline() -> Option<Duration> {
    until_deadline().map(|left| date() + left)
}

pub(super) fn until_deadline() -> Option<Duration> {
    let due = with_current(|task| task.due());
    (due != NEVER).then(|| Duration::from_nanos(due.saturating_sub(ticks())))
}

pub(super) fn ticks() -> Ticks {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    if is_simulated() {
        return simulation::with(|world| world.ticks);
    }
    let ticks = span(START.elapsed());
    RECENT.set(ticks);
    ticks
}

/// The ticks at this task's last checkpoint or wait: close enough to date a lock, and nearly free.
#[inline]
pub(super) fn recent_ticks() -> Ticks {
    if is_simulated() { ticks() } else { RECENT.get() }
}

/// When a wait that starts now ends.
pub(super) fn after(timeout: Option<Duration>) -> Ticks {
    ticks().saturating_add(timeout.map_or(NEVER, span))
}

pub(super) fn span(duration: Duration) -> Ticks {
    duration.as_nanos().try_into().unwrap_or(NEVER)
}
