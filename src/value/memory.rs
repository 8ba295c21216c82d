//! The limit on memory, as running code meets it.

use super::Result;
use super::cycles::collect_cycles_early;
use crate::heap::budget;

/// Fails if memory is past its limit, and would be without the cycles that nothing reaches.
#[inline(always)]
pub fn check_memory() -> Result<()> {
    if budget::alarm() == 0 { Ok(()) } else { measure() }
}

#[cold]
fn measure() -> Result<()> {
    if budget::check().is_err() {
        collect_cycles_early();
    }
    Ok(budget::check()?)
}
