//! The arguments of a built-in, or the attributes of a tag, and their conversion to Rust types.

use std::mem::ManuallyDrop;
use std::time::Duration;

use crate::heap::Ref;
use crate::text::Text;
use crate::value::{Array, Component, Date, Error, Function, Query, Result, Struct, Value};

/// The parameters of a built-in, or the attributes of a tag. `"a|b"` gives one several names.
#[derive(Clone, Copy)]
pub struct Signature {
    pub name: &'static str,
    pub required: &'static [&'static str],
    pub optional: &'static [&'static str],
    /// Whether it takes further arguments than those that it names.
    pub open: bool,
    pub is_tag: bool,
}

impl Signature {
    #[inline]
    pub fn count(&self) -> usize {
        self.required.len() + self.optional.len()
    }

    #[inline]
    pub fn accepts(&self, count: usize) -> bool {
        count >= self.required.len() && (self.open || count <= self.count())
    }

    /// The first name of each parameter.
    pub fn names(&self) -> impl Iterator<Item = &'static str> {
        self.parameters().map(|names| names.split('|').next().unwrap_or(names))
    }

    pub fn position(&self, name: &str) -> Option<usize> {
        let is_it = |one: &[u8]| one.eq_ignore_ascii_case(name.as_bytes());
        self.parameters()
            .map(str::as_bytes)
            .position(|names| names.len() >= name.len() && names.split(|&c| c == b'|').any(is_it))
    }

    fn parameters(&self) -> impl Iterator<Item = &'static str> {
        self.required.iter().chain(self.optional).copied()
    }
}

/// Room on the stack for the values of [`Args`]. Only those that were set cost anything to drop.
pub(super) struct FewValues<const N: usize> {
    values: ManuallyDrop<[Value; N]>,
    used: usize,
}

impl<const N: usize> Default for FewValues<N> {
    #[inline(always)]
    fn default() -> Self {
        Self { values: ManuallyDrop::new([const { Value::Null }; N]), used: 0 }
    }
}

impl<const N: usize> FewValues<N> {
    #[inline(always)]
    pub fn set(&mut self, index: usize, value: Value) {
        std::mem::replace(&mut self.values[index], value).discard();
        self.used = self.used.max(index + 1);
    }

    #[inline(always)]
    pub fn as_slice(&self) -> &[Value] {
        &self.values[..self.used]
    }
}

impl<const N: usize> Drop for FewValues<N> {
    #[inline(always)]
    fn drop(&mut self) {
        let counted = self.values.iter_mut().take(self.used).filter(|value| value.is_counted());
        counted.for_each(|value| std::mem::take(value).discard());
    }
}

/// Values in the order of a [`Signature`]. One that was not given is null.
pub struct Args<'a> {
    pub signature: &'static Signature,
    /// For an open signature, this goes on with the further positional arguments.
    pub values: &'a [Value],
    /// For an open signature, the further named arguments or attributes.
    pub others: &'a [(Text, Value)],
}

impl Args<'_> {
    #[inline(always)]
    pub fn value(&self, index: usize) -> &Value {
        self.values.get(index).unwrap_or(const { &Value::Null })
    }

    /// One argument, converted. Ask for an `Option` if it is optional.
    #[inline(always)]
    pub fn get<T: FromValue>(&self, index: usize) -> Result<T> {
        let converted = match self.values.get(index) {
            Some(value) => T::from_value(value),
            // Apart, so that the compiler works out what an absent argument gives.
            None => T::from_value(const { &Value::Null }),
        };
        converted.map_err(|cause| self.uncastable(index, cause))
    }

    /// One argument by its name. It searches, so it suits tags with many attributes, not hot paths.
    pub fn named<T: FromValue>(&self, name: &str) -> Result<T> {
        self.get(self.signature.position(name).expect("the name is one of the signature's"))
    }

    /// The first few arguments: `let (text, count): (Text, Option<i64>) = args.unpack()?`.
    #[inline(always)]
    pub fn unpack<T: Unpack>(&self) -> Result<T> {
        T::unpack(self)
    }

    /// An error that names the function and the argument, and says why that will not do.
    #[cold]
    pub fn invalid(&self, index: usize, why: impl std::fmt::Display) -> Error {
        let function = self.signature.name;
        let name = self.signature.names().nth(index).unwrap_or("…");
        let position = match index {
            2 => "third".into(),
            // The misspelling is Lucee's.
            3 => "forth".into(),
            _ => ordinal(index),
        };
        Error::expression(format!(
            "Invalid call of the function [{function}], {position} Argument [{name}] is invalid, {why}"
        ))
    }

    #[cold]
    fn uncastable(&self, index: usize, cause: Error) -> Error {
        if self.signature.is_tag { cause } else { self.invalid(index, &cause.message) }
    }
}

/// `first` for 0, as Lucee's messages count arguments.
pub(super) fn ordinal(index: usize) -> String {
    let words = ["first", "second"];
    words.get(index).map_or_else(|| format!("{}th", index + 1), |word| word.to_string())
}

pub trait FromValue: Sized {
    fn from_value(value: &Value) -> Result<Self>;
}

impl<T: FromValue> FromValue for Option<T> {
    #[inline(always)]
    fn from_value(value: &Value) -> Result<Self> {
        if value.is_null() { Ok(None) } else { T::from_value(value).map(Some) }
    }
}

/// A timeout, which is given as a timespan or as a number of seconds.
#[derive(Clone, Copy)]
pub struct Timeout {
    pub millis: f64,
}

impl Timeout {
    /// `None` if it sets no limit: it is zero, negative or too long to count.
    pub fn limit(self) -> Option<Duration> {
        Duration::try_from_secs_f64(self.millis / 1000.0).ok().filter(|limit| !limit.is_zero())
    }
}

macro_rules! from_value {
    ($($target:ty: |$value:ident| $conversion:expr),* $(,)?) => {$(
        impl FromValue for $target {
            #[inline(always)]
            fn from_value($value: &Value) -> Result<Self> {
                $conversion
            }
        }
    )*};
}

from_value! {
    Value: |value| Ok(value.clone()),
    Text: |value| value.to_text(),
    f64: |value| value.to_number(),
    i64: |value| value.to_number().map(|number| number as i64),
    bool: |value| value.to_bool(),
    Date: |value| value.to_date(),
    Timeout: |value| match value {
        Value::Timespan(span) => Ok(Timeout { millis: span.millis() as f64 }),
        seconds => Ok(Timeout { millis: seconds.to_number()? * 1000.0 }),
    },
    Struct: |value| value.as_struct().cloned().ok_or_else(|| value.cannot_cast("struct")),
    Array: |value| match value {
        Value::Array(array) => Ok(array.clone()),
        other => as_array(other),
    },
    Query: |value| match value {
        Value::Query(query) => Ok(query.clone()),
        other => Err(other.cannot_cast("query")),
    },
    Function: |value| match value {
        Value::Function(function) => Ok(function.clone()),
        other => Err(other.cannot_cast("function")),
    },
    Component: |value| match value {
        Value::Component(component) => Ok(component.clone()),
        other => Err(other.cannot_cast("component")),
    },
    Ref<Vec<u8>>: |value| match value {
        Value::Binary(bytes) => Ok(bytes.clone()),
        other => Err(other.cannot_cast("binary")),
    },
}

/// A copy, as an array, of something that can stand for one.
#[inline(never)]
fn as_array(value: &Value) -> Result<Array> {
    match value {
        Value::Struct(arguments) if arguments.is_arguments() => {
            Ok(arguments.entries().into_iter().map(|(_, value)| value).collect())
        }
        Value::Struct(numbered) => {
            let array = Array::new();
            for (key, element) in numbered.entries() {
                let index = key.parse::<usize>().ok().and_then(|position| position.checked_sub(1));
                array.set(index.ok_or_else(|| value.cannot_cast("array"))?, element)?;
            }
            Ok(array)
        }
        Value::Binary(bytes) => {
            Error::check_elements(bytes.len())?;
            Ok(bytes.iter().copied().map(Value::from_byte).collect())
        }
        other => Err(other.cannot_cast("array")),
    }
}

pub trait Unpack: Sized {
    fn unpack(args: &Args) -> Result<Self>;
}

macro_rules! unpack_tuples {
    ($(($($index:tt $element:ident),*))*) => {$(
        impl<$($element: FromValue),*> Unpack for ($($element,)*) {
            #[inline(always)]
            fn unpack(args: &Args) -> Result<Self> {
                Ok(($(args.get($index)?,)*))
            }
        }
    )*};
}

unpack_tuples! {
    (0 A, 1 B)
    (0 A, 1 B, 2 C)
    (0 A, 1 B, 2 C, 3 D)
    (0 A, 1 B, 2 C, 3 D, 4 E)
    (0 A, 1 B, 2 C, 3 D, 4 E, 5 F)
    (0 A, 1 B, 2 C, 3 D, 4 E, 5 F, 6 G)
}
