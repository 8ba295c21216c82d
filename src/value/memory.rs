//! The limit on memory, as running code meets it.

use foldhash::HashSet;

use super::cycles::collect_cycles_early;
use super::{Result, Value};
use crate::heap::budget::{self, Exhausted};
use crate::heap::{Counted, Guarded};

/// Roughly what a key, an element or a container takes besides its contents.
const ENTRY_BYTES: usize = 48;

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

/// Frees the cycles that a request has let go of while memory was short.
pub fn reclaim_if_rationed() {
    if budget::rationed().is_some() {
        collect_cycles_early();
        budget::ration();
    }
}

/// Refuses to let a shared container grow by more than its [ration](budget::ration).
#[inline(always)]
pub(super) fn check_growth<T>(container: &Guarded<T>, bytes: usize) -> Result<()> {
    match container.identity().and_then(|_| budget::rationed()) {
        Some(ration) if bytes + ENTRY_BYTES > ration => Err(Exhausted.into()),
        _ => Ok(()),
    }
}

/// The same, for storing a value. What is shared already takes no more memory.
#[inline(always)]
pub(super) fn check_ration<T>(container: &Guarded<T>, value: &Value) -> Result<()> {
    match container.identity().and_then(|_| budget::rationed()) {
        Some(ration) if !fits(value, ration) => Err(Exhausted.into()),
        _ => Ok(()),
    }
}

#[cold]
fn fits(value: &Value, ration: usize) -> bool {
    let (mut pending, mut seen, mut bytes) = (vec![value.clone()], HashSet::default(), 0);
    while let Some(value) = pending.pop().filter(|_| bytes <= ration) {
        let is_new = value.count().is_some_and(|count| count.identity().is_none());
        if !is_new || value.address().is_some_and(|address| !seen.insert(address)) {
            continue;
        }
        let before = pending.len();
        match &value {
            Value::Text(text) => bytes += text.len(),
            Value::Binary(data) => bytes += data.len(),
            Value::Array(array) => pending.extend(array.inspect()),
            Value::Struct(keys) => {
                pending.extend(
                    keys.inspect(ration).into_iter().flat_map(|(key, it)| [key.into(), it]),
                );
            }
            other => other.fixed_parts(|part| pending.push(part)),
        }
        bytes += (pending.len() - before) * ENTRY_BYTES / 2;
    }
    bytes <= ration
}
