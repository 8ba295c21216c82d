//! Cloning and dropping values.
//!
//! Every allocation starts with its [`Count`], so both take a few instructions. Derived, each is
//! a call and a jump on the kind of value.

#![allow(unsafe_code)]

use std::mem::ManuallyDrop;

use super::Value;
use crate::heap::Count;

impl Value {
    /// The count of the allocation that this points to, if it points to one.
    #[inline(always)]
    pub(super) fn count(&self) -> Option<&Count> {
        if !self.is_counted() {
            return None;
        }
        Some(match self {
            Self::Text(text) => text.count(),
            Self::Binary(bytes) => bytes.count(),
            Self::Array(array) => array.0.count(),
            Self::Struct(structure) => structure.0.count(),
            Self::Query(query) => query.0.count(),
            Self::Function(function) => function.0.count(),
            Self::Component(component) => component.0.count(),
            Self::Object(object) => object.0.count(),
            Self::Null | Self::Bool(_) | Self::Number(_) | Self::Date(_) | Self::Timespan(_) => {
                unreachable!()
            }
        })
    }

    #[inline(always)]
    pub fn is_counted(&self) -> bool {
        !matches!(
            self,
            Self::Null | Self::Bool(_) | Self::Number(_) | Self::Date(_) | Self::Timespan(_)
        )
    }

    /// Drops the value, with no call unless it is freed or shared. For the hottest paths.
    #[inline(always)]
    pub fn discard(self) {
        // SAFETY: the value is a holder, and is forgotten if it was counted off.
        if self.count().is_none_or(|count| unsafe { count.release_spare() }) {
            std::mem::forget(self);
        } else {
            drop(self);
        }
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
        // SAFETY: a value is plain data or one counted pointer, and the copy is counted below.
        let copy = unsafe { std::ptr::read(self) };
        if let Some(count) = copy.count() {
            count.retain();
        }
        copy
    }
}
