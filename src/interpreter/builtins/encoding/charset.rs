//! Character sets as the arguments of built-ins.

use std::borrow::Cow;

use crate::interpreter::Args;
use crate::text::{Charset, Text};
use crate::value::{Result, Value};

impl Charset {
    /// The one that an argument names, or UTF-8 if it is absent or empty.
    pub fn of(args: &Args, index: usize) -> Result<Self> {
        let Some(name) = args.get::<Option<Text>>(index)? else { return Ok(Self::UTF_8) };
        Self::named(&name)
            .ok_or_else(|| args.invalid(index, format_args!("there is no character set [{name}]")))
    }

    /// Binary data as it is, and any other value as text in this set.
    pub fn bytes_of(self, value: &Value) -> Result<Cow<'_, [u8]>> {
        Ok(match value {
            Value::Binary(bytes) => bytes.as_slice().into(),
            Value::Text(text) => self.encode(text),
            other => self.encode(&other.to_text()?).into_owned().into(),
        })
    }
}
