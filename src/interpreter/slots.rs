//! The slots in which a call keeps its parameters and then its locals.

use std::mem::ManuallyDrop;

use crate::syntax::tree;
use crate::value::{Result, Value, finally};

/// How many slots a call has room for on the stack.
pub(super) const ROOM: usize = 10;

#[inline(always)]
pub(super) fn slot_count(definition: &tree::Function) -> usize {
    definition.parameters.len() + definition.locals.len()
}

/// Runs `job` with empty slots, which are on the stack unless there are very many.
#[inline(always)]
pub(super) fn with_slots<T>(
    definition: &tree::Function,
    job: impl FnOnce(&mut [Option<Value>]) -> Result<T>,
) -> Result<T> {
    let mut few = ManuallyDrop::new([const { None }; ROOM]);
    let mut many = None;
    let slots = match few.get_mut(..slot_count(definition)) {
        Some(slots) => slots,
        None => many.insert(vec![None; slot_count(definition)]),
    };
    finally(
        job(slots),
        #[inline(always)]
        || clear(slots),
    )
}

/// Most slots hold numbers, which need no dropping.
#[inline(always)]
pub(super) fn clear(slots: &mut [Option<Value>]) {
    for slot in slots {
        if let Some(value) = slot.take_if(|value| value.is_counted()) {
            value.discard();
        }
    }
}

/// Fills a slot that is known to be empty.
#[inline(always)]
pub(super) fn first_fill(slot: &mut Option<Value>, value: Value) {
    std::mem::forget(slot.replace(value));
}

#[inline(always)]
pub(super) fn fill(slot: &mut Option<Value>, value: Value) {
    if let Some(old) = slot.replace(value) {
        old.discard();
    }
}
