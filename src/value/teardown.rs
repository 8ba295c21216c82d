//! Drops values of any depth on a bounded stack.

use std::any::Any;
use std::cell::{Cell, RefCell};

/// How many containers may be in the middle of being dropped before the next one waits its turn.
const DEEPEST: u32 = 64;

thread_local! {
    static DEPTH: Cell<u32> = const { Cell::new(0) };
    static ANY_WAITING: Cell<bool> = const { Cell::new(false) };
    static WAITING: RefCell<Vec<Box<dyn Any>>> = const { RefCell::new(Vec::new()) };
}

/// Empties a container that is being dropped: by `clear`, or later if too many are.
#[inline(always)]
pub(super) fn dispose<T: Default + 'static>(contents: &mut T, clear: impl FnOnce(&mut T)) {
    let depth = DEPTH.get();
    if depth >= DEEPEST {
        return postpone(contents);
    }
    DEPTH.set(depth + 1);
    clear(contents);
    if depth == 0 && ANY_WAITING.get() {
        drop_waiting();
    }
    DEPTH.set(depth);
}

#[cold]
fn postpone<T: Default + 'static>(contents: &mut T) {
    let contents = Box::new(std::mem::take(contents));
    ANY_WAITING.set(true);
    WAITING.with_borrow_mut(|waiting| waiting.push(contents));
}

#[cold]
fn drop_waiting() {
    while let Some(contents) = WAITING.with_borrow_mut(Vec::pop) {
        drop(contents);
    }
    ANY_WAITING.set(false);
}

#[cfg(test)]
mod tests {
    use crate::heap::{Ref, Shared};
    use crate::value::{Array, Value};

    #[test]
    fn a_very_deep_value_is_shared_and_dropped() {
        let innermost = Ref::new(vec![1]);
        let nest = |inner, _| Array::from(vec![inner]).into();
        let deep: Value = (0..200_000).fold(Value::Binary(innermost.clone()), nest);
        drop(Shared::new(deep));
        assert!(innermost.identity().is_some());
        assert_eq!(innermost.holders(), 1);
    }
}
