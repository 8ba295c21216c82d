//! From a file's bytes to its text: by its byte order mark, else its `pageEncoding`, else as UTF-8.
//!
//! Only the parser can tell a comment from a string, or a declaration from one that is commented out.
//! So the rare file for which that matters is parsed once more, as a *survey*.

use std::path::Path;
use std::sync::Arc;

use super::attribute::name_and_value;
use super::builder::{Builder, Form, Origin};
use super::error::{first_token, is_error};
use super::grammar::{Pair, Parts, Rule};
use super::{Dialect, Result, kind_of_file, size};
use crate::diagnostic::{Diagnostic, Source, Span};
use crate::text::Charset;

/// What bytes that are no text become.
const REPLACEMENT: char = char::REPLACEMENT_CHARACTER;

#[derive(Default)]
pub struct Survey {
    /// The value of the first `pageEncoding`.
    declared: Option<Span>,
    /// The first replacement character that is in no comment.
    misread: Option<Span>,
}

/// The text, and the first place outside its comments where the bytes were not valid.
pub fn decode(path: &Path, bytes: &[u8], dialect: Dialect) -> Result<(Arc<Source>, Option<Span>)> {
    let (text, _, mut is_malformed) = encoding_rs::UTF_8.decode(bytes);
    let mut source = Source::new(path, text);
    // UTF-16 without a mark, and most binary files, are valid UTF-8 that is full of NULs.
    if let Some(at) = source.text().find('\0') {
        let span = source.span(at..at + 1);
        return Ok((source, Some(span)));
    }
    if !bytes.is_ascii()
        && encoding_rs::Encoding::for_bom(bytes).is_none()
        && let Some(charset) = declared_charset(&source, dialect)?
    {
        source = Source::new(path, charset.decode(bytes));
        is_malformed = source.text().contains(REPLACEMENT);
    }
    let misread = if is_malformed { survey(&source, dialect)?.misread } else { None };
    Ok((source, misread))
}

/// As [`decode`], for code that is to run, in which no character may change.
pub fn decode_strictly(path: &Path, bytes: &[u8], dialect: Dialect) -> Result<Arc<Source>> {
    let (source, misread) = decode(path, bytes, dialect)?;
    let Some(span) = misread else { return Ok(source) };
    let report = Diagnostic::error("this file is not valid text")
        .code("encoding")
        .label(span, "this is not a character in the file's encoding")
        .help("save the file as UTF-8, or as UTF-16 with a byte order mark")
        .help("or name its encoding: <cfprocessingdirective pageEncoding=\"windows-1252\">");
    Err(Box::new(report))
}

/// `None` for any form of Unicode: a declaration that could be read as UTF-8 is in that.
fn declared_charset(source: &Arc<Source>, dialect: Dialect) -> Result<Option<Charset>> {
    if !source.text().to_ascii_lowercase().contains("pageencoding") {
        return Ok(None);
    }
    let Some(span) = survey(source, dialect)?.declared else { return Ok(None) };
    let name = source.text()[span.range()].trim_matches(['"', '\'']).trim();
    if name.to_ascii_lowercase().starts_with("utf") {
        return Ok(None);
    }
    let unknown = || Diagnostic::error(format!("there is no character set [{name}]"));
    Ok(Some(Charset::named(name).ok_or_else(|| unknown().code("encoding").at(span))?))
}

fn survey(source: &Arc<Source>, dialect: Dialect) -> Result<Survey> {
    let (origin, form) = match source.path().extension() {
        // An input of the REPL.
        None if !source.text().trim_start().starts_with('<') => (Origin::Snippet, Form::Script),
        _ => kind_of_file(source),
    };
    size::ensure_room(source, form)?;
    let mut builder = Builder::new(source, dialect, origin);
    builder.survey = Some(Survey::default());
    // The parse that counts will meet any error again.
    let _ = builder.template(form);
    Ok(builder.survey.unwrap_or_default())
}

impl Builder<'_> {
    /// Takes note of what has just been read, if this is a survey.
    pub fn survey(&mut self, read: &Pair) {
        let Some(mut survey) = self.survey.take() else { return };
        for pair in read.clone().into_inner().flatten() {
            survey.declared = survey.declared.or_else(|| Some(self.span(declaration(&pair)?)));
            survey.misread = survey.misread.or_else(|| Some(self.span(replacement(&pair)?)));
        }
        self.survey = Some(survey);
    }
}

/// The encoding that a tag declares, as it is written.
fn declaration<'i>(tag: &Pair<'i>) -> Option<&'i str> {
    use Rule::{call_tag, opening_tag, short_tag, statement_tag};
    if !matches!(tag.as_rule(), opening_tag | call_tag | statement_tag | short_tag) {
        return None;
    }
    let mut parts = Parts::of(tag.clone());
    let value = match parts.required().as_str().to_ascii_lowercase().trim_start_matches("cf") {
        "pageencoding" => parts.optional(Rule::expression)?,
        "processingdirective" => {
            let attributes = parts.optional(Rule::call_attributes).map_or(parts, Parts::of);
            let attributes = attributes.filter(|it| {
                use Rule::{call_attribute, script_attribute, tag_attribute};
                matches!(it.as_rule(), tag_attribute | call_attribute | script_attribute)
            });
            let is_it = |(name, _): &(&str, _)| name.eq_ignore_ascii_case("pageEncoding");
            attributes.map(name_and_value).find(is_it)?.1?
        }
        _ => return None,
    };
    Some(value.as_str())
}

/// A replacement character that is part of the page's text, of a string, or of its code.
fn replacement<'i>(pair: &Pair<'i>) -> Option<&'i str> {
    let text = match pair.as_rule() {
        Rule::text
        | Rule::output_text
        | Rule::double_quoted
        | Rule::single_quoted
        | Rule::plain_double_quoted
        | Rule::plain_single_quoted
        | Rule::unquoted
        | Rule::constant => pair.as_str(),
        _ if is_error(pair) => first_token(pair.as_str()),
        _ => return None,
    };
    text.matches(REPLACEMENT).next()
}
