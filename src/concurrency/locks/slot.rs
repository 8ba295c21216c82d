//! One lock: who holds it, who waits, and who comes next.
//!
//! Handing a lock to a sleeping thread leaves it unused until that thread wakes, which takes far
//! longer than most blocks. So a release only *calls* the first waiter to try again, and a running
//! task may take the lock before it. A waiter that has been overtaken for too long asks for a
//! *handover*: the next release makes it the holder. Nobody starves, and a busy lock stays busy.
//!
//! Two cores that take turns at a lock in a tight loop are several times slower than one, because the
//! data moves with the lock. So while a lock is being taken in quick succession, the first waiter
//! *defers*: it only watches, until the loop ends or its patience does.

use std::collections::VecDeque;

use compact_str::CompactString;
use smallvec::SmallVec;

use super::LockMode::{Exclusive, ReadOnly};
use super::{LockId, LockMode, LockScope};
use crate::concurrency::clock::{self, Ticks};
use crate::concurrency::{Task, TaskId};
use crate::diagnostic::Span;
use crate::text::caseless_eq;

/// A lock that is taken this often between two looks of a waiter is in a tight loop.
const TIGHT_LOOP: u32 = 3;

/// One slot lies in the shard itself, which spares a cache miss when locks move between cores.
pub type Slots = SmallVec<[Slot; 1]>;

/// The tasks to wake once the shard is unlocked.
pub type Woken = SmallVec<[Task; 2]>;

#[derive(Clone, Copy)]
pub struct Hold {
    pub task: TaskId,
    pub mode: LockMode,
    pub span: Span,
    pub since: Ticks,
}

struct Waiter {
    task: Task,
    hold: Hold,
    /// It is awake, or has been woken, and will try again without being told to.
    called: bool,
    wants_handover: bool,
    /// The slot's `entries` at its last look.
    seen: u32,
}

#[derive(Clone, Copy)]
pub struct RetryPolicy {
    /// The waiter leaves the lock alone if another task is taking it in a tight loop.
    pub defers: bool,
    /// If it fails this time, the next release hands the lock to it.
    pub wants_handover: bool,
}

pub enum Retry {
    /// It holds the lock, and so may these others.
    Entered(Woken),
    /// It will not be woken, and must look again.
    Deferred,
    Blocked,
}

#[derive(Default, PartialEq)]
enum Kind {
    #[default]
    Named,
    Scope(LockScope, u64),
    Site(Span),
}

#[derive(Default)]
pub struct Slot {
    hash: u32,
    kind: Kind,
    name: CompactString,
    /// One for each time the lock was entered, oldest first.
    holds: SmallVec<[Hold; 1]>,
    queue: VecDeque<Waiter>,
    /// Counts the times it has been taken without a wait.
    entries: u32,
}

/// The index of the lock's slot. It stays the same while anybody holds or awaits the lock.
#[inline]
pub fn find(slots: &mut Slots, id: LockId, hash: u32) -> usize {
    let (kind, name) = match id {
        LockId::Named(name) => (Kind::Named, name.as_str()),
        LockId::Scope(scope, which) => (Kind::Scope(scope, which), ""),
        LockId::Site(span) => (Kind::Site(span), ""),
    };
    let same = |slot: &Slot| {
        slot.hash == hash
            && slot.kind == kind
            && (kind != Kind::Named || caseless_eq(&slot.name, name))
    };
    if let Some(index) = slots.iter().position(same) {
        return index;
    }
    let unused = slots.iter().position(|slot| slot.holds.is_empty() && slot.queue.is_empty());
    let index = unused.unwrap_or_else(|| {
        slots.push(Slot::default());
        slots.len() - 1
    });
    let slot = &mut slots[index];
    (slot.hash, slot.kind, slot.name) = (hash, kind, CompactString::new(name));
    index
}

impl Slot {
    pub fn holds(&self) -> &[Hold] {
        &self.holds
    }

    #[inline]
    pub fn try_enter(&mut self, hold: Hold) -> bool {
        let free = self.holds.is_empty() && self.queue.is_empty();
        let may = free || self.reenters(hold) || self.admits(hold.mode, self.queue.len());
        if may {
            self.holds.push(hold);
            self.entries = self.entries.wrapping_add(1);
        }
        may
    }

    fn reenters(&self, hold: Hold) -> bool {
        let covers = |held: &Hold| held.mode == Exclusive || hold.mode == ReadOnly;
        self.holds.iter().any(|held| held.task == hold.task && covers(held))
    }

    fn has_room(&self, mode: LockMode) -> bool {
        self.holds.first().is_none_or(|first| mode == ReadOnly && first.mode == ReadOnly)
    }

    /// Whether a task with `ahead` waiters before it may enter. A writer holds later readers back,
    /// except while it is on its way to try again.
    fn admits(&self, mode: LockMode, ahead: usize) -> bool {
        let holds_back = |waiter: &Waiter| waiter.hold.mode == Exclusive && !waiter.called;
        let first_is_called = self.queue.front().is_some_and(|first| first.called);
        self.has_room(mode)
            && (mode == Exclusive || first_is_called || !self.queue.range(..ahead).any(holds_back))
    }

    pub fn enqueue(&mut self, task: Task, hold: Hold) {
        let called = self.queue.is_empty();
        self.queue.push_back(Waiter {
            task,
            hold,
            called,
            wants_handover: false,
            seen: self.entries,
        });
    }

    fn position(&self, task: TaskId) -> Option<usize> {
        self.queue.iter().position(|waiter| waiter.hold.task == task)
    }

    pub fn retry(&mut self, task: TaskId, now: Ticks, policy: RetryPolicy) -> Retry {
        // A waiter that is no longer queued has been handed the lock.
        let Some(position) = self.position(task) else { return Retry::Entered(Woken::new()) };
        let Waiter { hold, seen, .. } = self.queue[position];
        let defers = policy.defers && self.entries.wrapping_sub(seen) >= TIGHT_LOOP;
        if !defers && self.admits(hold.mode, position) {
            self.queue.remove(position);
            self.holds.push(Hold { since: now, ..hold });
            return Retry::Entered(self.admit());
        }
        let waiter = &mut self.queue[position];
        waiter.seen = self.entries;
        (waiter.called, waiter.wants_handover) =
            (defers && position == 0, policy.wants_handover && !defers);
        if waiter.called { Retry::Deferred } else { Retry::Blocked }
    }

    /// Leaves the queue, or returns `None` if the lock was handed over at the last moment.
    pub fn give_up(&mut self, task: TaskId) -> Option<Woken> {
        self.queue.remove(self.position(task)?);
        Some(self.admit())
    }

    /// Drops a hold, and returns whether there are waiters to [`admit`](Self::admit).
    #[inline]
    pub fn leave(&mut self, task: TaskId, mode: LockMode) -> bool {
        match self.holds.iter().rposition(|hold| hold.task == task && hold.mode == mode) {
            Some(index) if index + 1 < self.holds.len() => drop(self.holds.remove(index)),
            _ => drop(self.holds.pop()),
        }
        self.queue.front().is_some_and(|first| !first.called)
    }

    /// Lets in the first writer, or all the readers before it, if there is room.
    pub fn admit(&mut self) -> Woken {
        let mut woken = Woken::new();
        let mut position = 0;
        while let Some(&Waiter { hold, called, wants_handover, .. }) = self.queue.get(position) {
            if !self.has_room(hold.mode) || (hold.mode == Exclusive && position > 0) {
                break;
            }
            if wants_handover {
                woken.extend(self.queue.remove(position).map(|waiter| waiter.task));
                self.holds.push(Hold { since: clock::recent_ticks(), ..hold });
                continue;
            }
            if !called {
                self.queue[position].called = true;
                woken.push(self.queue[position].task.clone());
            }
            if hold.mode == Exclusive {
                break;
            }
            position += 1;
        }
        woken
    }
}
