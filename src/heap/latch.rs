//! A mutex for what is only ever held for nanoseconds.
//!
//! Leaving one of parking_lot's takes an atomic exchange, to learn whether anybody sleeps. That is half
//! of what a short hold costs. Leaving this one is a plain store, so nobody can be woken: of those who
//! have waited long, one polls, and the others sleep in a queue behind it.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::time::Duration;

use parking_lot::lock_api::{self, GuardNoSend, RawMutex};

pub type Latch<T> = lock_api::Mutex<RawLatch, T>;

pub struct RawLatch {
    pub(super) held: AtomicU32,
    queue: parking_lot::Mutex<()>,
}

// SAFETY: only the thread that turns `held` from 0 to 1 is let in, and `unlock` turns it back.
unsafe impl RawMutex for RawLatch {
    const INIT: Self = Self { held: AtomicU32::new(0), queue: parking_lot::Mutex::new(()) };

    type Guard = GuardNoSend;

    #[inline]
    fn lock(&self) -> GuardNoSend {
        self.try_lock().unwrap_or_else(|| self.wait())
    }

    #[inline]
    fn try_lock(&self) -> Option<GuardNoSend> {
        self.held.compare_exchange(0, 1, Acquire, Relaxed).ok().map(|_| GuardNoSend::new())
    }

    #[inline]
    unsafe fn unlock(&self, _: GuardNoSend) {
        self.held.store(0, Release);
    }

    fn is_locked(&self) -> bool {
        self.held.load(Relaxed) != 0
    }
}

impl RawLatch {
    /// The holder gets on faster alone, so it is left in peace for longer each time.
    #[cold]
    fn wait(&self) -> GuardNoSend {
        let enters = || self.try_lock().is_some();
        let after_a_pause = |round: u32| {
            (0..1 << round).for_each(|_| std::hint::spin_loop());
            enters()
        };
        if !(2..10).any(after_a_pause) {
            let _first = self.queue.lock();
            poll(enters);
        }
        GuardNoSend::new()
    }
}

/// Waits for a thread that has lost its core, or has unusually much to do.
#[cold]
pub(super) fn poll(mut is_done: impl FnMut() -> bool) {
    const YIELDS: u32 = 8;
    const NAP: Duration = Duration::from_micros(50);
    let mut looks = 0_u32;
    while !is_done() {
        if looks < YIELDS {
            std::thread::yield_now();
        } else {
            std::thread::sleep(NAP);
        }
        looks = looks.saturating_add(1);
    }
}
