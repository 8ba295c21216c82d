//! Noticing when cores spend their time passing locks to each other, and letting one run alone.
//!
//! Threads that take many different locks in a tight loop seldom wait for one, so nothing holds them
//! back. Yet each lock, and the data under it, has to come over from the core that had it last. Where
//! cores lie far apart, two of them then get less done than one. So each thread times a sample of its
//! entries, and one that loses much of its time that way rests for a moment, between two locks. Only
//! one rests at a time.

use std::cell::Cell;
use std::sync::LazyLock;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU32, AtomicU64};

use crate::concurrency::clock::{self, Ticks};

/// The entries that are judged together, and one in how many of them is timed.
const WINDOW: u32 = 256;
const SAMPLED: u32 = 32;

/// A thread rests if fetching locks took more than one part in this many of its time. The data that
/// follows a lock is not seen here, and costs several times as much.
const PARTS: Ticks = 8;

/// A rest lasts as long as this many windows, and no longer than `LONGEST_REST`.
const REST_WINDOWS: Ticks = 8;
const LONGEST_REST: Ticks = 1_000_000;

static HAS_OTHER_CORES: LazyLock<bool> =
    LazyLock::new(|| std::thread::available_parallelism().is_ok_and(|cores| cores.get() > 1));

struct Gauge {
    /// How many locks the thread holds.
    held: Cell<u32>,
    entries: Cell<u32>,
    /// The entries that came after another thread's, and the quickest of those that were timed.
    fetches: Cell<u32>,
    quickest_fetch: Cell<Option<Ticks>>,
    since: Cell<Ticks>,
}

thread_local! {
    static GAUGE: Gauge = const {
        Gauge {
            held: Cell::new(0),
            entries: Cell::new(0),
            fetches: Cell::new(0),
            quickest_fetch: Cell::new(None),
            since: Cell::new(0),
        }
    };
}

/// The OS thread that was the last to use a part of the lock table. Tasks that follow each other on
/// one thread fetch nothing.
#[derive(Default)]
pub struct LastUser(AtomicU32);

/// An attempt to enter a lock, with its start if it is being timed.
pub struct Attempt(Option<Ticks>);

impl Attempt {
    #[inline(always)]
    pub fn begin() -> Self {
        let entries =
            GAUGE.with(|gauge| gauge.entries.replace(gauge.entries.get().wrapping_add(1)));
        Self(entries.is_multiple_of(SAMPLED).then(|| GAUGE.with(Gauge::begin_sample)).flatten())
    }

    /// One that is neither timed nor judged, as in a simulation.
    pub const UNWATCHED: Self = Self(None);

    #[inline]
    pub fn end(self, LastUser(last_user): &LastUser) {
        GAUGE.with(|gauge| {
            let this_thread = std::ptr::from_ref(gauge).addr() as u32;
            if last_user.load(Relaxed) == this_thread {
                return;
            }
            last_user.store(this_thread, Relaxed);
            gauge.fetches.set(gauge.fetches.get().saturating_add(1));
            if let Some(took) = self.0.map(|start| clock::ticks() - start) {
                let quickest = gauge.quickest_fetch.get().map_or(took, |other| other.min(took));
                gauge.quickest_fetch.set(Some(quickest));
            }
        });
    }
}

#[inline(always)]
pub fn entered() {
    GAUGE.with(|gauge| gauge.held.set(gauge.held.get().wrapping_add(1)));
}

#[inline(always)]
pub fn left() {
    GAUGE.with(|gauge| gauge.held.set(gauge.held.get().wrapping_sub(1)));
}

impl Gauge {
    #[cold]
    fn begin_sample(&self) -> Option<Ticks> {
        if self.entries.get() < WINDOW {
            return Some(clock::ticks());
        }
        // A rest inside a lock would keep others waiting, so the window ends at a later entry.
        if self.held.get() > 0 {
            self.entries.set(WINDOW);
            return None;
        }
        let now = clock::ticks();
        let window = now.saturating_sub(self.since.get());
        let lost = self.quickest_fetch.take().unwrap_or(0) * Ticks::from(self.fetches.take());
        if lost * PARTS > window && *HAS_OTHER_CORES {
            rest(now, now + LONGEST_REST.min(window * REST_WINDOWS));
        }
        self.entries.set(1);
        self.since.set(clock::ticks());
        Some(self.since.get())
    }
}

/// It spins, since a thread that slept would give its core to another that does the same work.
fn rest(now: Ticks, until: Ticks) {
    static RESTING_UNTIL: AtomicU64 = AtomicU64::new(0);
    if RESTING_UNTIL.fetch_update(Relaxed, Relaxed, |end| (end <= now).then_some(until)).is_ok() {
        super::spin_until(until);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::concurrency::task::set_current;
    use crate::concurrency::{LockId, LockMode, LockRequest, LockTable};

    #[test]
    fn a_lock_is_fetched_from_another_thread_and_not_from_an_earlier_task() {
        let table = LockTable::default();
        let fetches_after_an_entry = || {
            let (span, mode) = (Default::default(), LockMode::Exclusive);
            let id = LockId::Site(span);
            drop(table.acquire(&LockRequest { id, mode, timeout: None, skippable: false, span }));
            GAUGE.with(|gauge| gauge.fetches.get())
        };
        let first = fetches_after_an_entry();
        set_current(None);
        assert_eq!(fetches_after_an_entry(), first);
        std::thread::scope(|scope| drop(scope.spawn(fetches_after_an_entry)));
        assert_eq!(fetches_after_an_entry(), first + 1);
    }
}
