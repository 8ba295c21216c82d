//! Escaping for HTML, XML, JavaScript and CSS. The `encodeFor` functions follow OWASP's ESAPI.

use std::fmt::{self, Write};

use super::entities;
use crate::heap::push_str;
use crate::interpreter::builtins::keyword;
use crate::interpreter::{Args, Frame};
use crate::text::Text;
use crate::value::{Error, Result, Value, append};

/// The first argument, in which `write` puts something else for each character that `is_special`.
#[inline]
fn escape(
    args: &Args,
    is_special: impl Fn(char) -> bool,
    write: impl Fn(&mut String, char) -> fmt::Result,
) -> Result<Value> {
    let text: Text = args.get(0)?;
    let (mut result, mut copied) = (String::with_capacity(256), 0);
    for (at, c) in text.char_indices().filter(|&(_, c)| is_special(c)) {
        append(&mut result, &text[copied..at])?;
        // Writing to a string cannot fail.
        let _ = write(&mut result, c);
        Error::check_bytes(result.len())?;
        copied = at + c.len_utf8();
    }
    if copied == 0 {
        return Ok(text.into());
    }
    append(&mut result, &text[copied..])?;
    Ok(result.into())
}

fn is_markup(c: char) -> bool {
    matches!(c, '<' | '>' | '&' | '"')
}

fn html_entity(out: &mut String, c: char) -> fmt::Result {
    let Some(name) = entities::name(c) else { return xml_entity(out, c) };
    ["&", name, ";"].into_iter().for_each(|part| push_str(out, part));
    Ok(())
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
fn encode(
    args: &Args,
    safe: &str,
    write: impl Fn(&mut String, char) -> fmt::Result,
) -> Result<Value> {
    refuse_canonicalize(args)?;
    escape(args, |c| !c.is_ascii_alphanumeric() && !safe.contains(c), write)
}

/// As `encode`, but what lies beyond Unicode's basic plane, such as an emoji, is left alone.
fn encode_basic(
    args: &Args,
    safe: &str,
    write: fn(&mut String, char) -> fmt::Result,
) -> Result<Value> {
    encode(args, safe, |out, c| if c.len_utf16() == 1 { write(out, c) } else { out.write_char(c) })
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
    encode_basic(args, " \t,.-_", xml_entity)
}

pub fn for_xpath(_: &mut Frame, args: &Args) -> Result<Value> {
    encode(args, " ,.-_", safe_html)
}

pub fn for_ldap(_: &mut Frame, args: &Args) -> Result<Value> {
    refuse_canonicalize(args)?;
    escape(args, |c| "\\*()\0".contains(c), |out, c| write!(out, r"\{:02x}", u32::from(c)))
}

pub fn for_distinguished_name(_: &mut Frame, args: &Args) -> Result<Value> {
    refuse_canonicalize(args)?;
    let escaped = escape(args, |c| "\\,+\"<>;".contains(c), |out, c| write!(out, r"\{c}"))?;
    let mut name = escaped.to_text()?.to_string();
    if name.len() > 1 && name.ends_with(' ') {
        name.insert(name.len() - 1, '\\');
    }
    if name.starts_with([' ', '#']) {
        name.insert(0, '\\');
    }
    Ok(name.into())
}

pub fn from_html(_: &mut Frame, args: &Args) -> Result<Value> {
    let text: Text = args.get(0)?;
    let mut parts = text.split('&');
    let mut result = String::from(parts.next().unwrap_or_default());
    for part in parts {
        let (character, rest) = entities::read(part).unwrap_or(('&', part));
        result.push(character);
        result.push_str(rest);
    }
    Ok(result.into())
}

pub fn for_javascript(_: &mut Frame, args: &Args) -> Result<Value> {
    encode_basic(args, ",._", |out, c| match u32::from(c) {
        code @ ..=0xff => write!(out, r"\x{code:02X}"),
        code => write!(out, r"\u{code:04X}"),
    })
}

pub fn for_css(_: &mut Frame, args: &Args) -> Result<Value> {
    encode_basic(args, "#", |out, c| write!(out, r"\{:x} ", u32::from(c)))
}

/// `esapiEncode("html", text)` is `encodeForHTML(text)`.
pub fn for_named(frame: &mut Frame, args: &Args) -> Result<Value> {
    let target: Text = args.get(0)?;
    let encode = match keyword(&target).replace(['_', '-', ' '], "").as_str() {
        "" | "none" => return args.get::<Text>(1).map(Value::from),
        "css" => for_css,
        "dn" => for_distinguished_name,
        "html" => for_html,
        "htmlattr" | "htmlattribute" | "htmlattributes" => for_html_attribute,
        "javascript" | "js" => for_javascript,
        "ldap" => for_ldap,
        "url" => super::url::for_url,
        "xml" | "xmlattr" | "xmlattribute" | "xmlattributes" => for_xml,
        "xpath" => for_xpath,
        _ => return Err(Error::unsupported(format_args!("encoding for [{target}]"))),
    };
    encode(frame, &Args { values: &args.values[1..], ..*args })
}
