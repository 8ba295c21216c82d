//! Percent-encoding.

use percent_encoding::{NON_ALPHANUMERIC, percent_decode, percent_encode};

use super::Charset;
use super::markup::refuse_canonicalize;
use crate::interpreter::{Args, Frame};
use crate::text::Text;
use crate::value::{Error, Result, Value, append};

/// `urlEncodedFormat` spares only letters and digits.
pub fn strict(_: &mut Frame, args: &Args) -> Result<Value> {
    encode(args, |bytes| collect(percent_encode(bytes, NON_ALPHANUMERIC)))
}

/// `urlEncode` writes what a browser does for a form.
pub fn form(_: &mut Frame, args: &Args) -> Result<Value> {
    encode(args, |bytes| collect(form_urlencoded::byte_serialize(bytes)))
}

pub fn for_url(_: &mut Frame, args: &Args) -> Result<Value> {
    refuse_canonicalize(args)?;
    collect(form_urlencoded::byte_serialize(args.get::<Text>(0)?.as_bytes()))
}

fn collect<'a>(mut parts: impl Iterator<Item = &'a str>) -> Result<Value> {
    let mut result = String::new();
    parts.try_for_each(|part| append(&mut result, part))?;
    Ok(result.into())
}

fn encode(args: &Args, write: fn(&[u8]) -> Result<Value>) -> Result<Value> {
    let text: Text = args.get(0)?;
    let is_safe = |byte: u8| byte.is_ascii_alphanumeric() || b"-_.*+%".contains(&byte);
    let is_forced = args.get::<Option<bool>>(2)?.unwrap_or(true);
    if !is_forced && text.bytes().all(is_safe) && has_sound_escapes(&text) {
        return Ok(text.into());
    }
    write(&Charset::of(args, 1)?.encode(&text))
}

fn has_sound_escapes(text: &str) -> bool {
    let is_hex = |digits: &[u8]| digits.iter().all(u8::is_ascii_hexdigit);
    text.split('%').skip(1).all(|after| after.as_bytes().get(..2).is_some_and(is_hex))
}

pub fn decode(_: &mut Frame, args: &Args) -> Result<Value> {
    let (text, charset): (Text, _) = (args.get(0)?, Charset::of(args, 1)?);
    if !has_sound_escapes(&text) {
        return Err(Error::application(format!("Invalid URL encoding in string [{text}]")));
    }
    // Only what was escaped is in that character set.
    let (spaced, mut result) = (text.replace('+', " "), String::new());
    let mut rest = spaced.as_str();
    while let Some(start) = rest.find('%') {
        let escapes = rest[start..].bytes().step_by(3).take_while(|&byte| byte == b'%').count();
        let end = start + escapes * 3;
        let bytes = Vec::from_iter(percent_decode(&rest.as_bytes()[start..end]));
        result.extend([&rest[..start], &charset.decode(&bytes)]);
        rest = &rest[end..];
    }
    Ok((result + rest).into())
}
