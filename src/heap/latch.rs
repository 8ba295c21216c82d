//! A mutex for what is nearly always held for nanoseconds.
//!
//! Leaving one of parking_lot's takes an atomic exchange, to learn whether anybody sleeps. That is half
//! of what a short hold costs. Leaving this one is a plain store, so nobody can be woken: of those who
//! have waited long, one polls, and the others sleep in a queue behind it.
//!
//! Polling would seldom catch the gap between two long holds, so in the end it *reserves* the latch.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU8, AtomicU32};
use std::time::Duration;

use parking_lot::lock_api::{self, GuardNoSend, RawMutex};

const FREE: u8 = 0;
const HELD: u32 = 1;
/// A value that `held` never has.
const RESERVED: u8 = 2;

/// How often [`poll`] yields before it naps, and its shortest nap.
const YIELDS: u32 = 8;
const NAP: Duration = Duration::from_micros(50);

/// After this many looks, the thread that polls reserves the latch.
const PATIENCE: u32 = YIELDS + 4;

/// It takes no notice of a reservation, so it is for holds that are always short.
pub type Latch<T> = lock_api::Mutex<RawLatch, T>;

pub struct RawLatch {
    pub(super) held: AtomicU32,
    /// What a newcomer must find in `held`: `FREE`, or else `RESERVED`. That spares it a branch.
    expected: AtomicU8,
    queue: parking_lot::Mutex<()>,
}

// SAFETY: only the thread that turns `held` from `FREE` to `HELD` is let in, and `unlock` turns it back.
unsafe impl RawMutex for RawLatch {
    const INIT: Self = Self {
        held: AtomicU32::new(FREE as u32),
        expected: AtomicU8::new(FREE),
        queue: parking_lot::Mutex::new(()),
    };

    type Guard = GuardNoSend;

    #[inline]
    fn lock(&self) -> GuardNoSend {
        self.try_lock().unwrap_or_else(|| self.wait())
    }

    #[inline]
    fn try_lock(&self) -> Option<GuardNoSend> {
        self.enter_if(FREE)
    }

    #[inline]
    unsafe fn unlock(&self, _: GuardNoSend) {
        self.held.store(FREE.into(), Release);
    }

    fn is_locked(&self) -> bool {
        self.held.load(Relaxed) == HELD
    }
}

impl RawLatch {
    /// As `lock`, but after a thread that has reserved the latch.
    #[inline]
    pub(super) fn lock_in_turn(&self) -> GuardNoSend {
        self.enter_if(self.expected.load(Relaxed)).unwrap_or_else(|| self.wait())
    }

    #[inline]
    fn enter_if(&self, expected: u8) -> Option<GuardNoSend> {
        let found = self.held.compare_exchange(expected.into(), HELD, Acquire, Relaxed);
        found.ok().map(|_| GuardNoSend::new())
    }

    /// The holder gets on faster alone, so it is left in peace for longer each time.
    #[cold]
    fn wait(&self) -> GuardNoSend {
        let after_a_pause = |round: u32| {
            (0..1 << round).for_each(|_| std::hint::spin_loop());
            self.enter_if(self.expected.load(Relaxed))
        };
        (2..10).find_map(after_a_pause).unwrap_or_else(|| {
            let _first = self.queue.lock();
            poll(|looks| {
                if looks == PATIENCE {
                    self.expected.store(RESERVED, Relaxed);
                }
                self.try_lock().is_some()
            });
            self.expected.store(FREE, Relaxed);
            GuardNoSend::new()
        })
    }
}

/// Waits for a thread that has lost its core, or has unusually much to do. `is_done` is told how often
/// it has been asked before.
///
/// The cycle collector can keep thousands of threads waiting, each at a latch of its own. So naps grow
/// until all who poll wake no more often than one would, or they would leave it no core.
#[cold]
pub(super) fn poll(mut is_done: impl FnMut(u32) -> bool) {
    static POLLING: AtomicU32 = AtomicU32::new(0);
    POLLING.fetch_add(1, Relaxed);
    let (mut looks, mut nap) = (0, NAP);
    while !is_done(looks) {
        if looks < YIELDS {
            std::thread::yield_now();
        } else {
            std::thread::sleep(nap);
            nap = (nap * 2).min(NAP * POLLING.load(Relaxed));
        }
        looks = looks.saturating_add(1);
    }
    POLLING.fetch_sub(1, Relaxed);
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;
    use std::sync::atomic::AtomicBool;
    use std::thread;
    use std::time::Instant;

    use super::*;

    #[test]
    fn a_holder_that_comes_straight_back_follows_one_that_has_waited_long() {
        let (latch, has_had_it) = (RawLatch::INIT, AtomicBool::new(false));
        // SAFETY: the guard is this latch's.
        let leave = |guard| unsafe { latch.unlock(guard) };
        let guard = latch.lock_in_turn();
        thread::scope(|scope| {
            scope.spawn(|| {
                let guard = latch.lock_in_turn();
                has_had_it.store(true, Relaxed);
                leave(guard);
            });
            poll(|_| latch.expected.load(Relaxed) == RESERVED);
            leave(guard);
            let guard = latch.lock_in_turn();
            let was_second = has_had_it.load(Relaxed);
            leave(guard);
            assert!(was_second);
        });
    }

    #[test]
    #[cfg_attr(miri, ignore = "it has no unsafe code, and many threads")]
    fn a_crowd_polls_about_as_often_as_one_thread() {
        const CROWD: u32 = 50;
        let (all_in, is_over) = (Barrier::new(CROWD as usize + 1), AtomicBool::new(false));
        let (all_looks, start) = (AtomicU32::new(0), Instant::now());
        let look = |looks| {
            if looks == 0 {
                all_in.wait();
            }
            all_looks.fetch_add(1, Relaxed);
            is_over.load(Relaxed)
        };
        thread::scope(|scope| {
            (0..CROWD).for_each(|_| drop(scope.spawn(|| poll(look))));
            all_in.wait();
            thread::sleep(Duration::from_millis(50));
            is_over.store(true, Relaxed);
        });
        let (of_one, while_naps_grow) = (start.elapsed().div_duration_f64(NAP) as u32, 20);
        assert!(all_looks.into_inner() <= of_one + CROWD * while_naps_grow);
    }
}
