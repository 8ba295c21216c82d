//! Binary data to and from text.

use std::borrow::Cow;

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
    base64(&Charset::of(args, 1)?.bytes_of(args.value(0))?)
}

fn base64(bytes: &[u8]) -> Result<Value> {
    Error::check_bytes(bytes.len().div_ceil(3) * 4)?;
    Ok(BASE64_STANDARD.encode(bytes).into())
}

pub fn to_binary(frame: &mut Frame, args: &Args) -> Result<Value> {
    if args.get::<Text>(1)?.is_empty() {
        Ok(binary(args.value(0))?.into_owned().into())
    } else {
        to_bytes(frame, args)
    }
}

/// Where binary data is wanted, text counts as Base64.
fn binary(value: &Value) -> Result<Cow<'_, [u8]>> {
    match value {
        Value::Binary(bytes) => Ok(bytes.as_slice().into()),
        other => from_base64(&other.to_text()?, true)
            .map(Cow::from)
            .ok_or_else(|| Error::expression("cannot convert the input to a binary")),
    }
}

/// Takes either alphabet, with or without padding. Unless `precise`, it skips what is in neither.
fn from_base64(text: &str, precise: bool) -> Option<Vec<u8>> {
    let config = GeneralPurposeConfig::new()
        .with_decode_padding_mode(DecodePaddingMode::Indifferent)
        .with_decode_allow_trailing_bits(true);
    let standard = text.bytes().filter_map(|byte| match byte {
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

/// Whether the second argument asks for hexadecimal digits, as opposed to Base64.
fn is_hex(args: &Args) -> Result<bool> {
    let name: Text = args.get(1)?;
    match keyword(&name).as_str() {
        "hex" => Ok(true),
        "base64" => Ok(false),
        "uu" => Err(Error::unsupported("the binary encoding [uu]")),
        _ => Err(coder_error(format!(
            "Invalid encoding definition [{name}]. Valid encodings are [hex, uu, base64]."
        ))),
    }
}

pub fn encode(_: &mut Frame, args: &Args) -> Result<Value> {
    let bytes = binary(args.value(0))?;
    if !is_hex(args)? {
        return base64(&bytes);
    }
    Error::check_bytes(bytes.len() * 2)?;
    Ok(hexadecimal(&bytes))
}

pub fn hexadecimal(bytes: &[u8]) -> Value {
    let mut digits = vec![0; bytes.len() * 2];
    hex::encode_to_slice(bytes, &mut digits).expect("there are two digits for each byte");
    digits.make_ascii_uppercase();
    String::from_utf8(digits).expect("the digits are ASCII").into()
}

pub fn decode(_: &mut Frame, args: &Args) -> Result<Value> {
    let text: Text = args.get(0)?;
    let bytes = if is_hex(args)? {
        hex::decode(&*text).map_err(|cause| format!("invalid hexadecimal string: {cause}"))
    } else {
        let precise = args.get::<Option<bool>>(2)?.unwrap_or(true);
        from_base64(&text, precise).ok_or_else(|| "cannot convert the input to a binary".into())
    };
    bytes.map(Value::from).map_err(coder_error)
}
