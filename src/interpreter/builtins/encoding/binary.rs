//! Binary data to and from text.

use std::borrow::Cow;
use std::iter::{repeat, repeat_with};

use base64::alphabet;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use base64::prelude::{BASE64_STANDARD, Engine};

use super::Charset;
use crate::interpreter::builtins::keyword;
use crate::interpreter::{Args, Frame};
use crate::text::Text;
use crate::value::{Error, Result, Value};

pub fn to_bytes(_: &mut Frame, args: &Args) -> Result<Value> {
    let bytes = Charset::of(args, 1)?.encode(&args.get::<Text>(0)?).into_owned();
    Error::check_bytes(bytes.len())?;
    Ok(bytes.into())
}

pub fn to_text(_: &mut Frame, args: &Args) -> Result<Value> {
    let bytes = binary(args.value(0))?;
    let text = Charset::of(args, 1)?.decode(&bytes);
    Error::check_bytes(text.len())?;
    Ok(Value::from(&*text))
}

pub fn to_string(frame: &mut Frame, args: &Args) -> Result<Value> {
    match args.value(0) {
        Value::Binary(_) => to_text(frame, args),
        other => other.to_text().map(Value::from),
    }
}

pub fn to_base64(_: &mut Frame, args: &Args) -> Result<Value> {
    Notation::Base64.write(&Charset::of(args, 1)?.bytes_of(args.value(0))?)
}

pub fn to_binary(frame: &mut Frame, args: &Args) -> Result<Value> {
    if args.get::<Text>(1)?.is_empty() {
        Ok(binary(args.value(0))?.into_owned().into())
    } else {
        to_bytes(frame, args)
    }
}

/// Where binary data is wanted, text counts as Base64.
pub fn binary(value: &Value) -> Result<Cow<'_, [u8]>> {
    match value {
        Value::Binary(bytes) => Ok(bytes.as_slice().into()),
        other => from_base64(&other.to_text()?, true)
            .map(Cow::from)
            .ok_or_else(|| Error::expression("cannot convert the input to a binary")),
    }
}

/// Takes either alphabet, with or without padding. Unless `precise`, it skips what is in neither.
pub fn from_base64(text: &str, precise: bool) -> Option<Vec<u8>> {
    let config = GeneralPurposeConfig::new()
        .with_decode_padding_mode(DecodePaddingMode::Indifferent)
        .with_decode_allow_trailing_bits(true);
    let standard = text.trim_end().trim_end_matches('=').bytes().filter_map(|byte| match byte {
        b'-' => Some(b'+'),
        b'_' => Some(b'/'),
        b'+' | b'/' => Some(byte),
        _ if byte.is_ascii_alphanumeric() => Some(byte),
        _ => (precise && !byte.is_ascii_whitespace()).then_some(byte),
    });
    GeneralPurpose::new(&alphabet::STANDARD, config).decode(Vec::from_iter(standard)).ok()
}

fn coder_error(message: String) -> Error {
    Error::new("lucee.runtime.coder.CoderException", message)
}

/// A way to write bytes as text.
#[derive(Clone, Copy)]
pub enum Notation {
    Hex,
    Base64,
    Uu,
}

impl Notation {
    pub fn of(args: &Args, index: usize) -> Result<Self> {
        let Some(name) = args.get::<Option<Text>>(index)? else { return Ok(Self::Uu) };
        match keyword(&name).as_str() {
            "hex" => Ok(Self::Hex),
            "base64" => Ok(Self::Base64),
            "uu" => Ok(Self::Uu),
            _ => Err(coder_error(format!(
                "Invalid encoding definition [{name}]. Valid encodings are [hex, uu, base64]."
            ))),
        }
    }

    pub fn write(self, bytes: &[u8]) -> Result<Value> {
        let text = match self {
            Self::Hex => hexadecimal(bytes),
            Self::Base64 => BASE64_STANDARD.encode(bytes),
            Self::Uu => to_uu(bytes),
        };
        Error::check_bytes(text.len())?;
        Ok(text.into())
    }

    pub fn read(self, text: &str, precise: bool) -> Result<Vec<u8>> {
        let (bytes, name) = match self {
            Self::Hex => (hex::decode(text).ok(), "hexadecimal"),
            Self::Base64 => (from_base64(text, precise), "Base64"),
            Self::Uu => (from_uu(text), "uuencoded"),
        };
        bytes.ok_or_else(|| coder_error(format!("the input is not valid {name} text")))
    }
}

pub fn encode(_: &mut Frame, args: &Args) -> Result<Value> {
    Notation::of(args, 1)?.write(&binary(args.value(0))?)
}

pub fn decode(_: &mut Frame, args: &Args) -> Result<Value> {
    let precise = args.get::<Option<bool>>(2)?.unwrap_or(true);
    Notation::of(args, 1)?.read(&args.get::<Text>(0)?, precise).map(Value::from)
}

pub fn hexadecimal(bytes: &[u8]) -> String {
    let mut digits = vec![0; bytes.len() * 2];
    hex::encode_to_slice(bytes, &mut digits).expect("there are two digits for each byte");
    digits.make_ascii_uppercase();
    String::from_utf8(digits).expect("the digits are ASCII")
}

/// Each uuencoded line starts with its count of bytes, and the last is not full.
const UU_LINE: usize = 45;

fn to_uu(bytes: &[u8]) -> String {
    let symbol = |bits: u32| char::from(b' ' + bits as u8 % 64);
    let last = bytes.len().is_multiple_of(UU_LINE).then_some(&[][..]);
    let mut text = String::new();
    for line in bytes.chunks(UU_LINE).chain(last) {
        text.push(symbol(line.len() as u32));
        for three in line.chunks(3) {
            let bits =
                (0..3).fold(0, |bits, at| bits << 8 | u32::from(*three.get(at).unwrap_or(&0)));
            text.extend([18, 12, 6, 0].map(|shift| symbol(bits >> shift)));
        }
        text.push('\n');
    }
    text
}

fn from_uu(text: &str) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    for line in text.lines() {
        // Spaces stand for zeros, and those at the end may have been trimmed.
        let mut digits = line.bytes().chain(repeat(b' ')).map(|byte| byte.wrapping_sub(b' ') % 64);
        let count = digits.next().map(usize::from).filter(|&count| count <= UU_LINE)?;
        let threes = repeat_with(|| digits.by_ref().take(4).fold(0, |n, d| n << 6 | u32::from(d)));
        bytes.extend(threes.flat_map(|bits| bits.to_be_bytes().into_iter().skip(1)).take(count));
    }
    Some(bytes)
}
