//! Objects that the engine provides: futures, and stand-ins for a few Java classes.

use std::any::Any;

use super::Value;
use crate::concurrency::{self, Event};
use crate::heap::{Ref, counted, shareable};

#[derive(Clone)]
pub struct Object(pub(super) Ref<Parts>);

pub(super) struct Parts {
    class: &'static str,
    state: Value,
    native: Box<dyn Any + Send + Sync>,
}

counted!(Object);
shareable!(struct Parts { class, state, native });

/// The native part of an object whose Java class is not made for several threads.
pub struct NotThreadSafe;

impl Object {
    /// Whatever changes belongs in an array or a struct given as `state`, where the scheduler and
    /// the cycle collector see it. `native` is for the rest, such as a task's handle.
    pub fn new(class: &'static str, state: Value, native: impl Any + Send + Sync) -> Self {
        Self(Ref::new(Parts { class, state, native: Box::new(native) }))
    }

    pub fn class(&self) -> &'static str {
        self.0.class
    }

    pub fn state(&self) -> &Value {
        &self.0.state
    }

    /// The simple value that this stands for in a cast, as an atomic does for its number. That is
    /// its state, or the one element of its state.
    pub fn simple(&self) -> Option<Value> {
        self.note_use();
        match self.state() {
            Value::Array(cell) => cell.get(0),
            state => Some(state.clone()).filter(Value::is_simple),
        }
    }

    /// Tells a simulation that the state is about to be used, if it is shared and not thread-safe.
    #[inline]
    pub fn note_use(&self) {
        if concurrency::is_simulated()
            && let Value::Array(cell) = self.state()
            && let Some(container) = cell.identity()
            && self.native::<NotThreadSafe>().is_some()
        {
            concurrency::note(Event::NotThreadSafe { container, class: self.class() });
        }
    }

    pub fn native<T: Any>(&self) -> Option<&T> {
        self.0.native.downcast_ref()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::concurrency::simulation::{Detail, Seeded, Settings, simulate};
    use crate::heap::Share;
    use crate::value::{Array, Role, Struct};

    /// The classes that are noted as not thread-safe while `job` runs.
    fn noted(job: impl FnOnce()) -> Vec<&'static str> {
        let settings = Settings { detail: Detail::Actions, ..Settings::default() };
        let notes = simulate(settings, &mut Seeded::new(1), job).trace.notes;
        let class = |(_, event): &(_, Event)| match event {
            Event::NotThreadSafe { class, .. } => Some(*class),
            _ => None,
        };
        notes.iter().filter_map(class).collect()
    }

    #[test]
    fn only_shared_objects_that_are_not_thread_safe_are_noted() {
        let classes = noted(|| {
            let cell = || Array::from_iter([0]).into();
            let objects =
                [Object::new("builder", cell(), NotThreadSafe), Object::new("atomic", cell(), ())];
            for object in objects {
                object.simple();
                object.state().share();
                object.simple();
            }
            for role in [Role::HASH_MAP, Role::ORDERED] {
                let map = Struct::with_role(role, []);
                map.share();
                map.set(&"key".into(), 1).unwrap();
            }
        });
        assert_eq!(classes, ["builder", "java.util.HashMap"]);
    }
}
