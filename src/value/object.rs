//! Objects that the engine provides: futures, and stand-ins for a few Java classes.

use std::any::Any;

use super::Value;
use crate::heap::Ref;

#[derive(Clone)]
pub struct Object(pub(super) Ref<Parts>);

pub(super) struct Parts {
    class: &'static str,
    state: Value,
    native: Box<dyn Any + Send + Sync>,
}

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
        match self.state() {
            Value::Array(cell) => cell.get(0),
            state => Some(state.clone()).filter(Value::is_simple),
        }
    }

    pub fn native<T: Any>(&self) -> Option<&T> {
        self.0.native.downcast_ref()
    }
}
