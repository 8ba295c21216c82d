//! Builds values straight from the JSON parser's events.

use std::fmt;

use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};

use crate::heap::budget::{self, Exhausted};
use crate::limits;
use crate::text::Text;
use crate::value::{Array, Error, Role, Struct, Value};

/// The outer error says nothing about the text, and so must not pass for a fault in it.
pub fn parse(text: &str) -> Result<serde_json::Result<Value>, Exhausted> {
    let mut parser = serde_json::Deserializer::from_str(text);
    // `Builder::descend` has the limit that all values have.
    parser.disable_recursion_limit();
    let mut builder = Builder::default();
    let value = builder.deserialize(&mut parser).and_then(|value| parser.end().map(|()| value));
    builder.exhausted.map_or(Ok(value), Err)
}

#[derive(Default)]
struct Builder {
    depth: usize,
    /// The parts of all unfinished containers, so that each is allocated once, at its final size.
    elements: Vec<Value>,
    names: Vec<Text>,
    keys: Keys,
    exhausted: Option<Exhausted>,
}

impl Builder {
    #[inline]
    fn descend<E: de::Error>(&mut self) -> Result<(), E> {
        self.depth += 1;
        let limit = limits::VALUE_DEPTH;
        if self.depth > limit {
            return Err(E::custom(format_args!(
                "it nests deeper than the limit of {limit} levels"
            )));
        }
        Ok(())
    }

    #[inline]
    fn check_size<E: de::Error>(&mut self, count: usize) -> Result<(), E> {
        budget::check().map_err(|exhausted| E::custom(self.exhausted.insert(exhausted)))?;
        Error::check_elements(count).map_err(|error| E::custom(&error.message))
    }
}

impl<'de> DeserializeSeed<'de> for &mut Builder {
    type Value = Value;

    #[inline]
    fn deserialize<D: Deserializer<'de>>(self, parser: D) -> Result<Value, D::Error> {
        parser.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for &mut Builder {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a value")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_bool<E>(self, truth: bool) -> Result<Value, E> {
        Ok(truth.into())
    }

    fn visit_u64<E>(self, number: u64) -> Result<Value, E> {
        Ok((number as f64).into())
    }

    fn visit_i64<E>(self, number: i64) -> Result<Value, E> {
        Ok(number.into())
    }

    fn visit_f64<E>(self, number: f64) -> Result<Value, E> {
        Ok(number.into())
    }

    fn visit_str<E>(self, text: &str) -> Result<Value, E> {
        Ok(text.into())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut array: A) -> Result<Value, A::Error> {
        self.descend()?;
        let start = self.elements.len();
        while let Some(element) = array.next_element_seed(&mut *self)? {
            self.elements.push(element);
            self.check_size(self.elements.len() - start)?;
        }
        self.depth -= 1;
        Ok(Array::from(self.elements.split_off(start)).into())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut object: A) -> Result<Value, A::Error> {
        self.descend()?;
        let (first_name, start) = (self.names.len(), self.elements.len());
        while let Some(key) = object.next_key_seed(&mut self.keys)? {
            self.names.push(key);
            let value = object.next_value_seed(&mut *self)?;
            self.elements.push(value);
            self.check_size(self.elements.len() - start)?;
        }
        self.depth -= 1;
        let entries = self.names.drain(first_name..).zip(self.elements.drain(start..));
        Ok(Struct::with_role(Role::ORDERED, entries).into())
    }
}

/// Recent keys, since the records of a document repeat them. A clash only costs an allocation.
struct Keys([Option<Text>; 64]);

impl Default for Keys {
    fn default() -> Self {
        Self([const { None }; _])
    }
}

impl<'de> DeserializeSeed<'de> for &mut Keys {
    type Value = Text;

    #[inline]
    fn deserialize<D: Deserializer<'de>>(self, parser: D) -> Result<Text, D::Error> {
        parser.deserialize_str(self)
    }
}

impl Visitor<'_> for &mut Keys {
    type Value = Text;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a key")
    }

    #[inline]
    fn visit_str<E>(self, key: &str) -> Result<Text, E> {
        let mix = |hash: usize, byte| hash.wrapping_mul(31).wrapping_add(usize::from(byte));
        Ok(match &mut self.0[key.bytes().fold(0, mix) % self.0.len()] {
            Some(known) if known.as_str() == key => known.clone(),
            slot => slot.insert(key.into()).clone(),
        })
    }
}
