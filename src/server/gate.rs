//! Start-up code that runs once, while the other requests wait.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::{Acquire, Release};
use std::time::Duration;

use crate::concurrency::{
    self, AccessKind, Event, Held, Interrupt, LockFailure, LockId, LockMode, LockRequest, LockTable,
};
use crate::diagnostic::Span;
use crate::value::Result;

/// It waits on a lock of the scheduler, so `race` sees that start-up comes before what follows it.
pub struct Gate {
    lock: (concurrency::LockScope, u64),
    open: AtomicBool,
    /// Whether a simulated request is running the start-up code.
    is_starting: AtomicBool,
}

impl Gate {
    pub fn new(scope: concurrency::LockScope, number: u64) -> Self {
        Self { lock: (scope, number), open: false.into(), is_starting: false.into() }
    }

    pub fn has_opened(&self) -> bool {
        self.open.load(Acquire)
    }

    pub fn restore(&self, has_opened: bool) {
        self.open.store(has_opened, Release);
    }

    /// As `pass`, but a simulated request may also go ahead while another runs `start`. Lucee allows
    /// that of a session's requests, and Adobe's engine does not.
    pub fn pass_or_overlap(
        &self,
        locks: &LockTable,
        start: impl FnOnce() -> Result<bool>,
    ) -> Result<bool> {
        let touch = |kind| concurrency::touch_engine_state(self.lock.1 as u32, kind);
        touch(AccessKind::Read);
        if self.is_starting.load(Acquire) {
            concurrency::note(Event::SessionStartOverlapped);
            return Ok(true);
        }
        self.pass(locks, || {
            touch(AccessKind::Write);
            self.is_starting.store(concurrency::is_simulated(), Release);
            let started = start();
            touch(AccessKind::Write);
            self.is_starting.store(false, Release);
            started
        })
    }

    /// Runs `start` unless that has succeeded before, and returns whether the request may go on.
    pub fn pass(&self, locks: &LockTable, start: impl FnOnce() -> Result<bool>) -> Result<bool> {
        if self.is_open(locks)? {
            return Ok(true);
        }
        let _alone = self.hold(locks, LockMode::Exclusive)?;
        let open = self.open.load(Acquire) || start()?;
        self.open.store(open, Release);
        Ok(open)
    }

    /// Makes the next request start again, once `stop` has run.
    pub fn close<R>(&self, locks: &LockTable, stop: impl FnOnce() -> R) -> Result<R> {
        let _alone = self.hold(locks, LockMode::Exclusive)?;
        self.open.store(false, Release);
        Ok(stop())
    }

    /// A real server only reads the flag. In a simulation the lock is taken too, for `race` to see.
    fn is_open(&self, locks: &LockTable) -> Result<bool> {
        let held = concurrency::is_simulated().then(|| self.hold(locks, LockMode::ReadOnly));
        let _held = held.transpose()?;
        Ok(self.open.load(Acquire))
    }

    fn hold<'a>(&self, locks: &'a LockTable, mode: LockMode) -> Result<Held<'a>, Interrupt> {
        let id = LockId::Scope(self.lock.0, self.lock.1);
        // The request's own deadline bounds the wait.
        let timeout = Some(Duration::MAX);
        let request = LockRequest { id, mode, timeout, skippable: false, span: Span::default() };
        locks.acquire(&request).map_err(|failure| match failure {
            LockFailure::Interrupted(interrupt) => interrupt,
            LockFailure::TimedOut { .. } => Interrupt::Deadline,
        })
    }
}
