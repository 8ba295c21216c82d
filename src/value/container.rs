//! What arrays and structs have in common: the access hooks, and the checks on what is stored.

use super::journal::{self, Journaled};
use super::memory::check_ration;
use super::sight::Sight;
use super::{Result, Value, cycles};
use crate::concurrency::{self, Access, AccessKind, Part};
use crate::heap::{Edit, Guarded, Share};
use crate::text::Text;

/// Runs one atomic operation on a container. If that is shared, the scheduler may switch first, and
/// is told afterwards what was read or written.
#[inline(always)]
pub(super) fn step<T: Journaled, R>(
    container: &Guarded<T>,
    (part, kind): (Part, AccessKind),
    operation: impl FnOnce(Edit<T>) -> R,
    describe: impl Fn(&T, &R) -> Sight,
) -> R {
    scheduled(
        container,
        (part, kind),
        #[inline(always)]
        || operation(container.write().edit()),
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

/// A value that may be stored in the container that it was [admitted](admit) to.
pub(super) struct Admitted(Value);

/// Refuses a value that is over the container's ration of memory, and else tells the cycle collector.
#[inline(always)]
pub(super) fn admit<T: cycles::Contents>(container: &Guarded<T>, value: Value) -> Result<Admitted> {
    check_ration(container, &value)?;
    Ok(admit_unrationed(container, value))
}

/// For what the engine stores in the course of a read, which must not fail.
#[inline(always)]
pub(super) fn admit_unrationed<T: cycles::Contents>(
    container: &Guarded<T>,
    value: Value,
) -> Admitted {
    #[inline(never)]
    fn share(value: &Value) {
        value.share();
    }
    if value.is_counted() {
        // The `Edit` would do this too, but under the lock, and the value may be large.
        if container.identity().is_some() {
            share(&value);
        }
        if !matches!(value, Value::Text(_)) && !container.is_watched() {
            cycles::suspect(container);
        }
    }
    Admitted(value)
}

impl Admitted {
    #[inline(always)]
    pub fn into_value(self) -> Value {
        self.0
    }
}

impl Edit<'_, Value> {
    /// Returns the old value, which is best dropped once no lock is held.
    #[inline(always)]
    pub(super) fn store(&mut self, Admitted(value): Admitted) -> Value {
        self.rewrite(|place| std::mem::replace(place, value))
    }

    /// Stores `head` followed by `tail`, and returns that text and the old value. Where this place
    /// still holds `head`, it lets go first, so that the text can grow where it lies.
    #[inline]
    pub(super) fn store_joined(&mut self, mut head: Text, tail: &str) -> (Text, Value) {
        self.rewrite(|place| {
            if matches!(place, Value::Text(current) if current.is(&head)) {
                *place = Value::Null;
            }
            head.push_str(tail);
            (head.clone(), std::mem::replace(place, head.into()))
        })
    }
}

pub(super) fn describe(value: Option<&Value>) -> Sight {
    Sight::Value(value.cloned())
}
