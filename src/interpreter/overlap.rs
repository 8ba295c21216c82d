//! Whether the threads of a request really ran side by side.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};

#[derive(Default)]
pub(super) struct Overlap {
    /// Whether a thread has started since the last join.
    has_unjoined: AtomicBool,
    was_meant: AtomicBool,
    running: AtomicUsize,
    happened: AtomicBool,
}

impl Overlap {
    pub fn note_start(&self) {
        self.was_meant.fetch_or(self.has_unjoined.swap(true, Relaxed), Relaxed);
    }

    pub fn note_join(&self) {
        self.has_unjoined.store(false, Relaxed);
    }

    /// Runs a thread's body.
    pub fn watch<T>(&self, body: impl FnOnce() -> T) -> T {
        self.happened.fetch_or(self.running.fetch_add(1, Relaxed) > 0, Relaxed);
        let result = body();
        self.running.fetch_sub(1, Relaxed);
        result
    }

    pub fn was_missed(&self) -> bool {
        self.was_meant.load(Relaxed) && !self.happened.load(Relaxed)
    }
}
