//! Where threads say what they are reading, when they read it without its latch.
//!
//! Taking a latch writes to it, so cores that only read one table would still pass its latch around.
//! Here each thread has a seat in a cache line of its own. A writer pays instead, by looking at all the
//! seats. This is BRAVO (Dice and Kogan, 2019), with a seat per thread and not per thread and lock.

use std::cell::Cell;
use std::num::NonZero;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicU32, AtomicUsize};

use super::latch::poll;

#[repr(align(128))]
struct Seat(AtomicU32);

static SEATS: [Seat; 32] = [const { Seat(AtomicU32::new(0)) }; _];

thread_local! {
    static OWN: Cell<Option<&'static Seat>> = const { Cell::new(None) };
}

/// What a seat shows of the thing that is read. Two things may look alike, which only costs a wait.
#[derive(Clone, Copy)]
pub struct Ticket(NonZero<u32>);

impl Ticket {
    #[inline(always)]
    pub fn of(address: usize) -> Self {
        Self(NonZero::<u32>::MIN | address as u32)
    }

    /// Takes this thread's seat, unless another that shares it is there. Storing 0 gives it up.
    #[inline(always)]
    pub fn sit(self) -> Option<&'static AtomicU32> {
        let Seat(seat) = OWN.get().unwrap_or_else(assign_seat);
        seat.compare_exchange(0, self.0.get(), SeqCst, Relaxed).ok().map(|_| seat)
    }

    /// Waits until all who have sat down with this ticket have left.
    #[cold]
    pub fn wait_for_readers(self) {
        for Seat(seat) in &SEATS {
            let has_left = || seat.load(SeqCst) != self.0.get();
            if !(0..100).any(|_| has_left()) {
                poll(|_| has_left());
            }
        }
    }
}

#[cold]
fn assign_seat() -> &'static Seat {
    static NEXT: AtomicUsize = AtomicUsize::new(0);
    let seat = &SEATS[NEXT.fetch_add(1, Relaxed) % SEATS.len()];
    OWN.set(Some(seat));
    seat
}
