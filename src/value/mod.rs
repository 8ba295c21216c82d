//! Values, their conversions, and the containers that tasks share.
//!
//! One read or one write of a key or element is atomic, and nothing larger is. The containers call
//! the scheduler's access hooks themselves, so code above this layer takes part in `race` unawares.

mod array;
mod compare;
mod component;
mod container;
mod convert;
mod counting;
mod cycles;
pub mod date;
mod duplicate;
mod error;
mod function;
mod journal;
mod memory;
pub mod number;
mod object;
mod query;
mod sight;
mod structure;
mod table;
mod teardown;
mod timespan;
mod walk;
mod word;

pub use array::Array;
pub use compare::plain_equality;
pub use component::{Blueprint, Class, Component, Methods};
pub use convert::append;
pub use cycles::{collect_cycles, collect_cycles_if_due};
pub use date::Date;
pub use error::{At, CallSite, Ending, Error, Failure, Result, finally};
pub use function::{Captured, Function};
pub use journal::Journal;
pub use memory::{check_memory, reclaim_if_rationed};
pub use object::{NotThreadSafe, Object};
pub use query::{Cells, Query};
pub use structure::{Draft, Role, Struct, Watch};
pub use timespan::Timespan;
pub use walk::Trail;
pub use word::Word;

use crate::heap::Ref;
use crate::text::Text;

/// A CFML value. It stays on its thread unless it is wrapped in [`Shared`](crate::heap::Shared).
#[derive(Default)]
#[repr(u64)]
pub enum Value {
    #[default]
    Null,
    Bool(Word<bool>),
    Number(Word<f64>),
    Date(Date),
    Timespan(Timespan),
    Text(Text),
    Binary(Ref<Vec<u8>>),
    Array(Array),
    Struct(Struct),
    Query(Query),
    Function(Function),
    Component(Component),
    Object(Object),
}

impl Value {
    /// A byte of binary data, which is signed as in Java.
    pub fn from_byte(byte: u8) -> Self {
        i32::from(byte.cast_signed()).into()
    }

    #[inline]
    pub fn is_null(&self) -> bool {
        matches!(self, Self::Null)
    }

    /// `None` for null, which in CFML is the same as not existing.
    #[inline(always)]
    pub fn defined(self) -> Option<Self> {
        if !self.is_null() {
            return Some(self);
        }
        // Dropping it would be a call.
        std::mem::forget(self);
        None
    }

    pub fn is_simple(&self) -> bool {
        matches!(
            self,
            Self::Bool(_) | Self::Number(_) | Self::Date(_) | Self::Timespan(_) | Self::Text(_)
        )
    }

    /// What tells one array, struct or other reference value from another.
    #[inline]
    pub fn address(&self) -> Option<usize> {
        Some(match self {
            Self::Array(array) => array.0.address(),
            Self::Struct(structure) => structure.0.address(),
            Self::Query(query) => query.0.address(),
            Self::Function(function) => function.0.address(),
            Self::Component(component) => component.0.address(),
            Self::Object(object) => object.0.address(),
            _ => return None,
        })
    }

    /// The number that this is, with no conversion.
    #[inline(always)]
    pub fn exact_number(&self) -> Option<f64> {
        let Self::Number(number) = self else {
            std::hint::cold_path();
            return None;
        };
        Some(number.get())
    }

    #[inline(always)]
    pub fn as_text(&self) -> Option<&Text> {
        match self {
            Self::Text(text) => Some(text),
            _ => None,
        }
    }

    /// The keys of a struct, or the `this` scope of a component.
    #[inline]
    pub fn as_struct(&self) -> Option<&Struct> {
        match self {
            Self::Struct(structure) => Some(structure),
            Self::Component(component) => Some(component.this()),
            _ => None,
        }
    }

    /// The type as Lucee's messages name it.
    pub fn type_name(&self) -> &'static str {
        match self {
            Self::Null => "null",
            Self::Bool(_) => "Boolean",
            Self::Number(_) => "Number",
            Self::Date(_) => "DateTime",
            Self::Timespan(_) => "TimeSpan",
            Self::Text(_) => "String",
            Self::Binary(_) => "Binary",
            Self::Array(_) => "Array",
            Self::Struct(_) => "Struct",
            Self::Query(_) => "Query",
            Self::Function(_) => "Function",
            Self::Component(_) => "Component",
            Self::Object(object) => object.class(),
        }
    }

    /// A few words for a report. It looks inside no container, so it is not an access.
    pub fn summary(&self) -> String {
        self.summary_within(60)
    }

    /// The same, with up to so many characters of a text.
    pub fn summary_within(&self, longest: usize) -> String {
        match self {
            Self::Text(text) => match text.char_indices().nth(longest) {
                Some((cut, _)) => format!("{:?}…", &text[..cut]),
                None => format!("{text:?}"),
            },
            Self::Null => "null".into(),
            Self::Array(_) => "an array".into(),
            Self::Component(component) => format!("an instance of {}", component.class().name()),
            Self::Object(object) => format!("an instance of {}", object.class()),
            Self::Binary(_) => "binary data".into(),
            other => match other.to_text() {
                Ok(text) => text.to_string(),
                Err(_) => format!("a {}", other.type_name().to_lowercase()),
            },
        }
    }
}

impl std::fmt::Debug for Value {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.summary())
    }
}

macro_rules! value_from {
    ($($source:ty => $make:expr),* $(,)?) => {$(
        impl From<$source> for Value {
            #[inline]
            fn from(source: $source) -> Self {
                $make(source)
            }
        }
    )*};
}

value_from! {
    bool => |truth| Value::Bool(Word::from(truth)),
    f64 => |number| Value::Number(Word::from(number)),
    i32 => |number| Value::from(f64::from(number)),
    i64 => |number| Value::from(number as f64),
    // Counts are far below the sign bit, and a signed number converts in one instruction.
    usize => |number| Value::from(number as isize as f64),
    Date => Value::Date,
    Timespan => Value::Timespan,
    Text => Value::Text,
    &Text => |text: &Text| Value::Text(text.clone()),
    &str => |text| Value::Text(Text::from(text)),
    String => |text| Value::Text(Text::from(text)),
    compact_str::CompactString => |text| Value::Text(Text::from(text)),
    Vec<u8> => |bytes| Value::Binary(Ref::new(bytes)),
    Array => Value::Array,
    Struct => Value::Struct,
    Query => Value::Query,
    Function => Value::Function,
    Component => Value::Component,
    Object => Value::Object,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_and_its_wrappers_take_two_words() {
        assert_eq!(size_of::<Value>(), 16);
        assert_eq!(size_of::<Option<Value>>(), 16);
        assert_eq!(size_of::<Result<Value>>(), 16);
    }
}
