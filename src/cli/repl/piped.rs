//! The session on a pipe, where only the lines that follow an input can tell that it has ended.
//!
//! Running half of a statement is worse than any error: the block of a `lock` would run with no lock.

use anyhow::Result;

use super::first_word;
use super::lines::{Ahead, Lines};
use super::pending::Pending;
use super::session::Session;
use crate::cli::Status;
use crate::interpreter::tag_has_attribute;
use crate::syntax::{self, Continuation, Dialect, Extent};

/// How many lines are searched for the end tag of a tag that may do without one.
const LINES_TO_END_TAG: usize = 10_000;

/// What follows an input that could end where it is.
enum Sequel {
    /// This many lines belong to it.
    Lines(usize),
    Nothing,
    /// Nothing so far, and the writer may be waiting for its answer.
    Pause,
}

/// The status is the worst of the inputs'.
pub fn run(mut session: Session) -> Result<Status> {
    let (mut lines, dialect) = (Lines::of_stdin()?, session.dialect());
    // The last input, if it was run without a look at the next line.
    let mut hurried: Option<Pending> = None;
    loop {
        let mut input = Pending::default();
        let is_late = match hurried.take() {
            Some(last) => matches!(sequel(&last, &mut lines, true, dialect)?, Sequel::Lines(_)),
            None => false,
        };
        let has_paused = gather(&mut input, &mut lines, dialect)?;
        if input.text().is_empty() {
            session.wait_for_threads();
            return Ok(session.status());
        }
        if is_late {
            session.refuse_late(input.text());
        } else if session.enter_bytes(input.bytes())?.is_break() {
            return Ok(session.status());
        }
        hurried = (has_paused && !input.is_tags()).then_some(input);
    }
}

/// Reads one input, and returns whether a pause ended it.
fn gather(input: &mut Pending, lines: &mut Lines, dialect: Dialect) -> Result<bool> {
    let mut wanted = 1;
    while let Some(line) = lines.take()? {
        input.add(&line);
        wanted -= 1;
        if wanted > 0 {
            continue;
        }
        // Asking the parser at each link of a long chain would take quadratic time.
        if input.is_long() && matches!(lines.peek(0, false)?, Ahead::Line(next) if is_link(next)) {
            wanted = 1;
            continue;
        }
        wanted = match input.extent(dialect) {
            Extent::Incomplete => 1,
            _ => match sequel(input, lines, false, dialect)? {
                Sequel::Lines(count) => count,
                Sequel::Nothing => break,
                Sequel::Pause => return Ok(true),
            },
        };
    }
    Ok(false)
}

/// Whether a line starts as no input can.
fn is_link(line: &[u8]) -> bool {
    match line.trim_ascii_start() {
        [b'&' | b'|' | b'*' | b'?', ..] | [b'+' | b'-', b' ', ..] => true,
        [b'.', next, ..] => next.is_ascii_alphabetic(),
        line => line.starts_with(b"else "),
    }
}

fn sequel(input: &Pending, lines: &mut Lines, patient: bool, dialect: Dialect) -> Result<Sequel> {
    if input.is_tags() {
        return up_to_end_tag(input.text(), lines);
    }
    if input.text().trim_start().starts_with(':') || input.text().trim().is_empty() {
        return Ok(Sequel::Nothing);
    }
    let mut next = Pending::default();
    let mut count = 0;
    while next.code().is_none() {
        match lines.peek(count, patient)? {
            Ahead::Line(line) => next.add(line),
            Ahead::End => return Ok(Sequel::Nothing),
            Ahead::Pause if may_branch(input.text(), dialect) => {
                return sequel(input, lines, true, dialect);
            }
            Ahead::Pause => return Ok(Sequel::Pause),
        }
        count += 1;
    }
    Ok(if continues(input, &next, dialect) { Sequel::Lines(count) } else { Sequel::Nothing })
}

fn may_branch(script: &str, dialect: Dialect) -> bool {
    let takes = |more| syntax::continuation(script, more, dialect);
    ["else {}", "finally {}"].into_iter().any(|it| matches!(takes(it), Some(Continuation::Clause)))
}

fn continues(input: &Pending, next: &Pending, dialect: Dialect) -> bool {
    let code = next.code().unwrap_or_default();
    let is_command = code.strip_prefix(':').is_some_and(|name| !first_word(name).is_empty());
    if is_command || code.get(..3).is_some_and(|start| start.eq_ignore_ascii_case("<cf")) {
        return false;
    }
    if input.code().is_none() {
        return input.text().contains("/**");
    }
    let is_indented = next.indentation() > input.indentation();
    match syntax::continuation(input.text(), next.text(), dialect) {
        Some(Continuation::Clause) => true,
        Some(Continuation::Expression) => is_indented || !could_start_input(code),
        Some(Continuation::Attribute(tag)) => {
            is_indented || tag_has_attribute(&tag, first_word(code))
        }
        // The block of a statement with a mistake in its head must not run by itself.
        None => code.starts_with('{') && super::extent(input.text(), dialect) == Extent::Broken,
    }
}

/// Whether a line such as `-x`, `[1].len()` or `exp(1)` is as likely to be meant by itself.
fn could_start_input(code: &str) -> bool {
    let word = first_word(code);
    match code.as_bytes() {
        [b'(' | b'[', ..] | [b'.', b'0'..=b'9', ..] => true,
        [b'+' | b'-', next, ..] => !next.is_ascii_whitespace() && *next != b'=',
        _ => !word.is_empty() && !code[word.len()..].starts_with([' ', '\t']),
    }
}

/// `<cfinvoke>` or a custom tag has a body if its end tag comes before another tag of its name.
fn up_to_end_tag(tags: &str, lines: &mut Lines) -> Result<Sequel> {
    let mut open = vec![];
    for (is_end, name) in tag_names(tags) {
        match open.iter().rposition(|it| *it == name) {
            Some(index) if is_end => open.truncate(index),
            _ => open.extend((!is_end).then_some(name)),
        }
    }
    for skipped in 0..LINES_TO_END_TAG {
        if open.is_empty() {
            break;
        }
        let Ahead::Line(line) = lines.peek(skipped, false)? else { break };
        for (is_end, name) in tag_names(&String::from_utf8_lossy(line)) {
            if is_end && open.contains(&name) {
                return Ok(Sequel::Lines(skipped + 1));
            }
            open.retain(|it| *it != name);
        }
    }
    Ok(Sequel::Nothing)
}

/// The name of each CFML tag in lower case, and whether it is an end tag.
fn tag_names(text: &str) -> impl Iterator<Item = (bool, String)> {
    let tags = text.split('<').skip(1).map(|tag| {
        (tag.starts_with('/'), first_word(tag.trim_start_matches('/')).to_ascii_lowercase())
    });
    tags.filter(|(_, name)| name.starts_with("cf"))
}
