//! Whether there is the memory to parse a text.
//!
//! pest cannot be stopped half way, and code takes up to 400 times its size to parse. So the need is
//! estimated first, from the number of words and signs. Text between tags takes next to nothing.

use super::Result;
use super::builder::Form;
use crate::diagnostic::{Diagnostic, Source};
use crate::heap::budget;

/// What pest's pairs and the tree take for each word or sign, in the densest code.
const BYTES_PER_TOKEN: usize = 400;

/// A text up to this long fits within any limit, and is not looked at.
const SMALL: usize = 64 << 10;

pub fn ensure_room(source: &Source, form: Form) -> Result<()> {
    let text = source.text();
    if text.len() <= SMALL {
        return Ok(());
    }
    let count = match form {
        Form::Script => tokens(text),
        Form::Tags => tokens_in_tags(text),
    };
    let need = count.saturating_mul(BYTES_PER_TOKEN);
    if budget::has_room_for(need) {
        return Ok(());
    }
    let (name, need, limit) = (source.name(), need >> 20, budget::limit() >> 20);
    let message = format!(
        "parsing {name} would take about {need} MiB, which does not fit in the limit of {limit} MiB of memory"
    );
    let help = "split the code into smaller files, or allow more with `--max-memory`";
    Err(Box::new(Diagnostic::error(message).code(Diagnostic::MEMORY).help(help)))
}

fn tokens(code: &str) -> usize {
    let is_in_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_' || !byte.is_ascii();
    let runs = code.as_bytes().chunk_by(|a, b| is_in_word(a) && is_in_word(b));
    runs.filter(|run| !run[0].is_ascii_whitespace()).count()
}

fn tokens_in_tags(page: &str) -> usize {
    let page = page.to_ascii_lowercase();
    let (mut rest, mut count) = (page.as_str(), 0);
    while let Some(start) = rest.find("<cf") {
        let tag = &rest[start..];
        let length =
            if tag.starts_with("<cfscript") { tag.find("</cfscript") } else { tag_length(tag) };
        let code;
        (code, rest) = tag.split_at(length.unwrap_or(tag.len()));
        count += tokens(code);
    }
    // Each of these may start or end an expression in the text.
    count + 2 * page.matches('#').count()
}

/// Up to the first `>` that is in no string and no brackets.
fn tag_length(tag: &str) -> Option<usize> {
    let (mut quote, mut depth) = (None, 0);
    let last = tag.bytes().position(|byte| {
        match (quote, byte) {
            (Some(open), _) if open == byte => quote = None,
            (None, b'"' | b'\'') => quote = Some(byte),
            (None, b'(' | b'[' | b'{') => depth += 1,
            (None, b')' | b']' | b'}') => depth -= 1,
            _ => {}
        }
        byte == b'>' && quote.is_none() && depth <= 0
    });
    last.map(|at| at + 1)
}
