//! The stack that a task runs on.

use std::cell::Cell;
use std::thread::Builder;

use super::simulation::{self, is_simulated};
use crate::limits::STACK_BYTES;

/// What lies above a thread's first frame, its thread-locals for one, is taken from its stack too.
const HEADROOM: usize = 256 << 10;

thread_local! {
    /// The lowest address that the current stack may reach, or 0 until that is known.
    pub(super) static STACK_END: Cell<usize> = const { Cell::new(0) };
}

#[inline(always)]
pub fn stack_pointer() -> usize {
    let marker = 0u8;
    (&raw const marker).addr()
}

/// How many bytes of stack the current task has left.
#[inline]
pub fn stack_left() -> usize {
    let end = match STACK_END.get() {
        0 => measure_foreign_stack(),
        end => end,
    };
    stack_pointer().saturating_sub(end)
}

#[cold]
fn measure_foreign_stack() -> usize {
    let end = stack_pointer() - stacker::remaining_stack().unwrap_or(HEADROOM);
    STACK_END.set(end);
    end
}

/// Declares that the caller is at the top of a stack of [`STACK_BYTES`].
pub(super) fn mark_top() {
    STACK_END.set(stack_pointer() - STACK_BYTES + HEADROOM);
}

pub(super) fn big_thread() -> Builder {
    Builder::new().stack_size(STACK_BYTES)
}

/// Runs `job` on the OS thread's own stack, which is the one that pest's depth guard measures.
/// Inside it nothing is simulated, so no other task runs meanwhile.
pub fn on_os_stack<R>(job: impl FnOnce() -> R) -> R {
    if is_simulated() { simulation::step_outside(job) } else { job() }
}

/// Runs `job` on this thread, but on a new stack of [`STACK_BYTES`]. That starts sooner than a thread.
pub fn with_big_stack<R>(job: impl FnOnce() -> R) -> R {
    let outer = STACK_END.get();
    let result = stacker::grow(STACK_BYTES, || {
        mark_top();
        job()
    });
    STACK_END.set(outer);
    result
}
