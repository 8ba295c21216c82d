//! Escaping for HTML, XML, JavaScript and CSS. The `encodeFor` functions follow OWASP's ESAPI.

use std::fmt::{self, Write};

use super::entities;
use crate::interpreter::builtins::keyword;
use crate::interpreter::{Args, Frame};
use crate::text::Text;
use crate::value::{Error, Result, Value};

/// The first argument, in which `write` puts something else for each character that `is_special`.
#[inline]
fn escape(
    args: &Args,
    is_special: impl Fn(char) -> bool,
    write: impl Fn(&mut String, char) -> fmt::Result,
) -> Result<Value> {
    let text: Text = args.get(0)?;
    let Some(first) = text.find(&is_special) else { return Ok(text.into()) };
    let mut result = String::with_capacity(text.len() + 32);
    result.push_str(&text[..first]);
    for c in text[first..].chars() {
        // Writing to a string cannot fail.
        let _ = if is_special(c) { write(&mut result, c) } else { result.write_char(c) };
        Error::check_bytes(result.len())?;
    }
    Ok(result.into())
}

fn is_markup(c: char) -> bool {
    matches!(c, '<' | '>' | '&' | '"')
}

fn html_entity(out: &mut String, c: char) -> fmt::Result {
    match entities::name(c) {
        Some(name) => ["&", name, ";"].into_iter().try_for_each(|part| out.write_str(part)),
        None => xml_entity(out, c),
    }
}

fn xml_entity(out: &mut String, c: char) -> fmt::Result {
    write!(out, "&#x{:x};", u32::from(c))
}

/// Drops carriage returns. Only version 4 of HTML has entities for letters.
fn html(args: &Args, default_version: f64) -> Result<Value> {
    let all = args.get::<Option<f64>>(1)?.unwrap_or(default_version) == 4.0;
    let is_special = |c| is_markup(c) || c == '\r' || (all && entities::name(c).is_some());
    escape(args, is_special, |out, c| if c == '\r' { Ok(()) } else { html_entity(out, c) })
}

pub fn html_edit(_: &mut Frame, args: &Args) -> Result<Value> {
    html(args, 2.0)
}

pub fn html_code(_: &mut Frame, args: &Args) -> Result<Value> {
    Ok(format!("<pre>{}</pre>", html(args, 4.0)?.to_text()?).into())
}

pub fn xml(_: &mut Frame, args: &Args) -> Result<Value> {
    let write = |out: &mut String, c| match c {
        '\'' => out.write_str("&apos;"),
        _ => html_entity(out, c),
    };
    escape(args, |c| is_markup(c) || c == '\'', write)
}

pub fn js_string(_: &mut Frame, args: &Args) -> Result<Value> {
    let is_special = |c| matches!(c, '\\' | '"' | '\'' | '\n' | '\r' | '\t' | '\x08' | '\x0c');
    escape(args, is_special, |out, c| match c {
        '\x08' => out.write_str(r"\b"),
        '\x0c' => out.write_str(r"\f"),
        _ => write!(out, "{}", c.escape_default()),
    })
}

pub fn refuse_canonicalize(args: &Args) -> Result<()> {
    if args.get(1)? {
        let function = args.signature.name;
        return Err(Error::unsupported(format_args!(
            "the argument [canonicalize] of [{function}]"
        )));
    }
    Ok(())
}

/// Escapes all but ASCII letters and digits, and the characters that are `safe`.
#[inline]
fn encode(args: &Args, safe: &str, write: fn(&mut String, char) -> fmt::Result) -> Result<Value> {
    refuse_canonicalize(args)?;
    escape(args, |c| !c.is_ascii_alphanumeric() && !safe.contains(c), write)
}

fn is_forbidden(c: char) -> bool {
    c.is_control() && !matches!(c, '\t' | '\n' | '\r')
}

fn safe_html(out: &mut String, c: char) -> fmt::Result {
    html_entity(out, if is_forbidden(c) { char::REPLACEMENT_CHARACTER } else { c })
}

pub fn for_html(_: &mut Frame, args: &Args) -> Result<Value> {
    encode(args, " ,.-_", safe_html)
}

pub fn for_html_attribute(_: &mut Frame, args: &Args) -> Result<Value> {
    encode(args, ",.-_", safe_html)
}

pub fn for_xml(_: &mut Frame, args: &Args) -> Result<Value> {
    encode(args, " ,.-_", xml_entity)
}

pub fn for_xml_attribute(_: &mut Frame, args: &Args) -> Result<Value> {
    encode(args, ",.-_", xml_entity)
}

pub fn for_javascript(_: &mut Frame, args: &Args) -> Result<Value> {
    encode(args, ",._", |out, c| match u8::try_from(c) {
        Ok(byte) => write!(out, r"\x{byte:02X}"),
        Err(_) => c.encode_utf16(&mut [0; 2]).iter().try_for_each(|u| write!(out, r"\u{u:04X}")),
    })
}

pub fn for_css(_: &mut Frame, args: &Args) -> Result<Value> {
    encode(args, "#", |out, c| write!(out, r"\{:x} ", u32::from(c)))
}

/// `esapiEncode("html", text)` is `encodeForHTML(text)`.
pub fn for_named(frame: &mut Frame, args: &Args) -> Result<Value> {
    let target: Text = args.get(0)?;
    let encode = match keyword(&target).as_str() {
        "css" => for_css,
        "html" => for_html,
        "html_attr" | "html_attribute" | "htmlattribute" => for_html_attribute,
        "javascript" | "js" => for_javascript,
        "url" => super::url::for_url,
        "xml" => for_xml,
        "xml_attr" | "xml_attribute" | "xmlattribute" => for_xml_attribute,
        _ => return Err(Error::unsupported(format_args!("encoding for [{target}]"))),
    };
    encode(frame, &Args { values: &args.values[1..], ..*args })
}
