//! Cloning and dropping values.

use std::mem::ManuallyDrop;

use super::{Date, Timespan, Value, Word};
use crate::heap::{self, Counted, counted, shareable};

shareable!(thread_safe Word<bool>, Word<f64>, Date, Timespan);

counted!(enum Value {
    Text, Binary, Array, Struct, Query, Function, Component, Object;
    Null, Bool(truth), Number(number), Date(date), Timespan(span)
});

impl Value {
    #[inline(always)]
    pub fn is_counted(&self) -> bool {
        self.count().is_some()
    }

    /// Drops the value, with no call unless it is freed or shared. For the hottest paths.
    #[inline(always)]
    pub fn discard(self) {
        heap::discard(self);
    }

    /// Runs `look`, and then discards the value.
    #[inline(always)]
    pub fn consume<R>(self, look: impl FnOnce(&Self) -> R) -> R {
        let this = ManuallyDrop::new(self);
        let result = look(&this);
        ManuallyDrop::into_inner(this).discard();
        result
    }

    /// The number that this is, or else itself. A `match` would leave a call to drop the number.
    #[inline(always)]
    pub fn into_number(self) -> Result<f64, Self> {
        let Self::Number(number) = self else { return Err(self) };
        std::mem::forget(self);
        Ok(number.get())
    }

    #[inline(always)]
    pub fn into_bool(self) -> Result<bool, Self> {
        let Self::Bool(truth) = self else { return Err(self) };
        std::mem::forget(self);
        Ok(truth.get())
    }
}

impl Clone for Value {
    #[inline(always)]
    fn clone(&self) -> Self {
        heap::clone(self)
    }
}
