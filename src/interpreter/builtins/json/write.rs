//! Writes values as JSON. Lucee's numbers, escapes and layout are its own, so no library does this.

use std::fmt::Write;

use base64::prelude::{BASE64_STANDARD, Engine};

use super::queries::{Layout, flatten};
use crate::interpreter::Frame;
use crate::interpreter::builtins::encoding::Charset;
use crate::interpreter::components::{flag, text_attribute};
use crate::literal;
use crate::text::Text;
use crate::value::{Component, Error, Result, Struct, Trail, Value};

pub struct Writer<'a, 'f> {
    pub frame: &'a mut Frame<'f>,
    pub out: String,
    pub layout: Layout,
    /// A character that this lacks is escaped.
    pub charset: Charset,
    /// The level of nesting, if each element gets a line.
    pub indent: Option<usize>,
}

impl Writer<'_, '_> {
    pub fn finish(mut self, value: &Value) -> Result<Value> {
        self.value(value, &mut Trail::default())?;
        Error::check_bytes(self.out.len())?;
        Ok(self.out.into())
    }

    #[inline(always)]
    fn value(&mut self, value: &Value, trail: &mut Trail) -> Result<()> {
        match value {
            Value::Text(text) => self.string(text),
            Value::Number(number) if number.get().is_finite() => value.write_to(&mut self.out),
            Value::Bool(truth) => {
                self.out.push_str(if truth.get() { "true" } else { "false" });
                Ok(())
            }
            _ => {
                // As on Lucee, a container that is inside itself is null there.
                if trail.enter(value, |trail| self.other(value, trail))?.is_none() {
                    self.out.push_str("null");
                }
                Ok(())
            }
        }
    }

    #[inline(never)]
    fn other(&mut self, value: &Value, trail: &mut Trail) -> Result<()> {
        self.frame.tick()?;
        match value {
            Value::Array(array) if array.identity().is_none() => self.array(array.iter(), trail),
            Value::Array(array) => self.array(array.steady_vec()?.into_iter(), trail),
            Value::Struct(keys) if let Some(count) = keys.peek_len() => {
                self.object((0..count).map_while(|index| keys.peek_entry(index)), trail)
            }
            Value::Struct(keys) => self.object(keys.steady_entries()?, trail),
            Value::Component(component) if component.this().contains(literal!("_toJson")) => {
                let json = self.frame.invoke(component, literal!("_toJson"), &[])?;
                json.write_to(&mut self.out)
            }
            Value::Component(component) => self.object(data_of(component), trail),
            Value::Function(_) => self.object(Vec::new(), trail),
            Value::Query(query) => self.value(&flatten(query, self.layout), trail),
            Value::Object(object) => self.value(&object.simple().unwrap_or_default(), trail),
            Value::Binary(bytes) => self.string(&BASE64_STANDARD.encode(bytes.as_slice())),
            Value::Timespan(_) => value.write_to(&mut self.out),
            Value::Date(date) => self.string(&date.strftime("%B, %d %Y %T %z")),
            _ => {
                self.out.push_str("null");
                Ok(())
            }
        }
    }

    fn array(&mut self, elements: impl Iterator<Item = Value>, trail: &mut Trail) -> Result<()> {
        self.sequence(['[', ']'], elements, |this, it| it.consume(|it| this.value(it, trail)))
    }

    fn object(
        &mut self,
        entries: impl IntoIterator<Item = (Text, Value)>,
        trail: &mut Trail,
    ) -> Result<()> {
        self.sequence(['{', '}'], entries.into_iter(), |this, (key, value)| {
            this.string(&key)?;
            this.out.push(':');
            if this.indent.is_some() {
                this.out.push(' ');
            }
            value.consume(|value| this.value(value, trail))
        })
    }

    #[inline]
    fn sequence<T>(
        &mut self,
        [open, close]: [char; 2],
        items: impl Iterator<Item = T>,
        mut write: impl FnMut(&mut Self, T) -> Result<()>,
    ) -> Result<()> {
        self.out.push(open);
        let outer = self.indent;
        self.indent = outer.map(|level| level + 1);
        let mut is_empty = true;
        for item in items {
            if !std::mem::take(&mut is_empty) {
                self.out.push(',');
            }
            self.new_line();
            write(self, item)?;
            Error::check_bytes(self.out.len())?;
        }
        self.indent = outer;
        if is_empty && outer.is_some() {
            self.out.push('\n');
        }
        self.new_line();
        self.out.push(close);
        Ok(())
    }

    #[inline]
    fn new_line(&mut self) {
        if let Some(level) = self.indent {
            self.out.push('\n');
            self.out.extend(std::iter::repeat_n("  ", level));
        }
    }

    #[inline]
    fn string(&mut self, text: &str) -> Result<()> {
        self.out.push('"');
        let plain = text.bytes().take_while(|&byte| IS_PLAIN[usize::from(byte)]).count();
        self.out.push_str(&text[..plain]);
        if plain < text.len() {
            self.escaped(&text[plain..])?;
        }
        self.out.push('"');
        Ok(())
    }

    fn escaped(&mut self, text: &str) -> Result<()> {
        let is_known = |c: char| self.charset == Charset::UTF_8 || self.charset.has(c);
        for c in text.chars() {
            // Writing to a string cannot fail.
            let _ = match c {
                '"' | '\\' | '\n' | '\r' | '\t' => write!(self.out, "{}", c.escape_default()),
                '\x08' => self.out.write_str(r"\b"),
                '\x0c' => self.out.write_str(r"\f"),
                ' '..='~' => self.out.write_char(c),
                '\u{a0}'..='\u{ffff}' if is_known(c) => self.out.write_char(c),
                _ => (c.encode_utf16(&mut [0; 2]).iter())
                    .try_for_each(|unit| write!(self.out, r"\u{unit:04x}")),
            };
            Error::check_bytes(self.out.len())?;
        }
        Ok(())
    }
}

/// The bytes that need no escape.
static IS_PLAIN: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], b' ');
    while byte <= b'~' {
        table[byte as usize] = byte != b'"' && byte != b'\\';
        byte += 1;
    }
    table
};

/// What `this` holds besides methods, and then each property that has a value and may be sent.
fn data_of(component: &Component) -> Vec<(Text, Value)> {
    let public = component.this().inspect(usize::MAX).into_iter().map(|(key, _)| key);
    let public = public.filter_map(|key| component.this().get(&key).map(|value| (key, value)));
    let properties = (component.class().declarations())
        .flat_map(|declaration| &declaration.properties)
        .filter(|property| flag(property, "remotingFetch") != Some(false))
        .filter_map(|property| text_attribute(property, "name"))
        .filter_map(|name| component.variables().get(name).map(|value| (name.clone(), value)));
    let data = public.chain(properties).filter(|(_, value)| !matches!(value, Value::Function(_)));
    Struct::from_iter(data).entries()
}
