//! What a container tells the simulation that an access found or left.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;

use super::Value;
use crate::concurrency::{self, Access, Seen};

/// How much of each end of a text tells it from others. Hashing all of it at each append would be
/// quadratic.
const ENDS: usize = 48;

/// How much of a text is kept for a report, which hides the secrets in it before it cuts it shorter.
const KEPT: usize = 1_000;

pub(super) enum Sight {
    Value(Option<Value>),
    /// A method that a component's class provides.
    Method,
    Keys(usize),
    Elements(usize),
    NewKey,
    NewElement,
    KeyRemoved,
}

impl Sight {
    pub fn tell(&self, access: Access) {
        concurrency::did(access, self.seen(), &|| self.words());
    }

    fn seen(&self) -> Seen {
        match self {
            Self::Value(value) => value.as_ref().map_or(Seen::Nothing, seen),
            Self::Method => Seen::Reference(0),
            Self::Keys(count) | Self::Elements(count) => Seen::Size(*count),
            Self::NewKey | Self::NewElement => Seen::Added,
            Self::KeyRemoved => Seen::Removed,
        }
    }

    fn words(&self) -> String {
        match self {
            Self::Value(Some(value)) => value.summary_within(KEPT),
            Self::Value(None) => "nothing".into(),
            Self::Method => "a function".into(),
            Self::Keys(1) => "1 key".into(),
            Self::Keys(count) => format!("{count} keys"),
            Self::Elements(1) => "1 element".into(),
            Self::Elements(count) => format!("{count} elements"),
            Self::NewKey => "a new key".into(),
            Self::NewElement => "a new element".into(),
            Self::KeyRemoved => "a key".into(),
        }
    }
}

fn seen(value: &Value) -> Seen {
    let ends = |bytes: &[u8]| {
        let (length, end) = (bytes.len(), bytes.len().min(ENDS));
        FixedState::default().hash_one((length, &bytes[..end], &bytes[length - end..]))
    };
    match value {
        Value::Null => Seen::Nothing,
        Value::Bool(flag) => Seen::Flag(flag.get()),
        Value::Number(number) => Seen::Number(number.get()),
        Value::Text(text) => Seen::Text(ends(text.as_bytes())),
        Value::Binary(bytes) => Seen::Other(ends(bytes)),
        Value::Date(_) | Value::Timespan(_) => {
            Seen::Other(value.to_number().unwrap_or_default().to_bits())
        }
        reference => Seen::Reference(reference.address().unwrap_or_default()),
    }
}
