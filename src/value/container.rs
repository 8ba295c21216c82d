//! What arrays and structs have in common: the access hooks, and the barrier on stores.

use super::journal::{self, Journaled};
use super::sight::Sight;
use super::{Value, cycles};
use crate::concurrency::{self, Access, AccessKind, Part};
use crate::heap::{Guarded, Share};
use crate::text::Text;

/// Runs one atomic operation on a container. If that is shared, the scheduler may switch first, and
/// is told afterwards what was read or written.
#[inline(always)]
pub(super) fn step<T: Journaled, R>(
    container: &Guarded<T>,
    (part, kind): (Part, AccessKind),
    operation: impl FnOnce(&mut T) -> R,
    describe: impl Fn(&T, &R) -> Sight,
) -> R {
    scheduled(
        container,
        (part, kind),
        #[inline(always)]
        || operation(&mut container.open()),
        describe,
    )
}

/// A [`step`] that changes nothing, so that other threads may take theirs meanwhile.
#[inline(always)]
pub(super) fn read<T: Journaled, R>(
    container: &Guarded<T>,
    part: Part,
    operation: impl FnOnce(&T) -> R,
    describe: impl Fn(&T, &R) -> Sight,
) -> R {
    scheduled(
        container,
        (part, AccessKind::Read),
        #[inline(always)]
        || operation(&container.read()),
        describe,
    )
}

/// A [`step`] whose operation opens the container itself.
#[inline(always)]
pub(super) fn scheduled<T: Journaled, R>(
    container: &Guarded<T>,
    (part, kind): (Part, AccessKind),
    operation: impl FnOnce() -> R,
    describe: impl Fn(&T, &R) -> Sight,
) -> R {
    let Some(identity) = container.identity().filter(|_| concurrency::is_simulated()) else {
        return operation();
    };
    simulated(move || {
        let access = Access { container: identity, part, kind };
        concurrency::about_to(access);
        if kind != AccessKind::Read {
            journal::before_change(container);
        }
        let result = operation();
        let sight = describe(&container.read(), &result);
        sight.tell(access);
        result
    })
}

/// Keeps what only a simulation needs out of the code that real threads run.
#[cold]
#[inline(never)]
fn simulated<R>(job: impl FnOnce() -> R) -> R {
    job()
}

/// Tells the scheduler of a further part that the last step changed.
#[inline]
pub(super) fn also<T>(container: &Guarded<T>, part: Part, kind: AccessKind, what: Sight) {
    if let Some(container) = container.identity().filter(|_| concurrency::is_simulated()) {
        what.tell(Access { container, part, kind });
    }
}

/// Must come before `value` is stored in `container`: the soundness of `heap` rests on it.
#[inline(always)]
pub(super) fn before_store<T: cycles::Contents>(container: &Guarded<T>, value: &Value) {
    if !value.is_counted() {
        return;
    }
    if container.identity().is_some() {
        value.share();
    }
    if !matches!(value, Value::Text(_)) && !container.is_watched() {
        cycles::suspect(container);
    }
}

/// Puts `head` followed by `tail` in a place of `container`, and returns that text and the old value.
/// Where the place still holds `head`, it lets go first, so that the text can grow where it lies.
#[inline]
pub(super) fn join<T>(
    container: &Guarded<T>,
    place: &mut Value,
    mut head: Text,
    tail: &str,
) -> (Text, Value) {
    if matches!(place, Value::Text(current) if current.is(&head)) {
        *place = Value::Null;
    }
    head.push_str(tail);
    if container.identity().is_some() {
        head.share();
    }
    (head.clone(), std::mem::replace(place, head.into()))
}

pub(super) fn describe(value: Option<&Value>) -> Sight {
    Sight::Value(value.cloned())
}
