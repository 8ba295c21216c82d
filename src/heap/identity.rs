//! The numbers by which a simulation tells shared containers apart.

use std::cell::Cell;

thread_local! {
    static LAST: Cell<Option<u32>> = const { Cell::new(None) };
}

/// The next number, or 1 while this thread is not counting.
#[inline]
pub fn next() -> u32 {
    LAST.set(LAST.get().map(|last| last.wrapping_add(1)));
    LAST.get().unwrap_or(1)
}

/// Makes this thread count on from `last`, or stop counting, and returns where it had got to.
pub fn count_from(last: Option<u32>) -> Option<u32> {
    LAST.replace(last)
}
