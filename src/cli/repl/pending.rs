//! An input that comes line by line, until it is whole.
//!
//! Only the parser knows when that is, but asking it at each line of a long input would take quadratic
//! time. So a rough count of what is open says at which lines it is worth asking.

use super::first_word;
use crate::syntax::{Dialect, Extent};

/// Up to this length the parser sees every line, so that the count cannot be in its way.
const SHORT: usize = 1_000;

/// What starts a stretch in which nothing counts, and what ends it.
const QUIET_IN_SCRIPT: [(&str, &str); 5] =
    [("\"", "\""), ("'", "'"), ("/*", "*/"), ("//", "\n"), ("<!---", "--->")];
const QUIET_IN_TAGS: [(&str, &str); 1] = [("<!---", "--->")];

/// Tags that always have an end tag.
const BLOCKS: [&str; 11] = [
    "cffunction",
    "cfif",
    "cflock",
    "cfloop",
    "cfoutput",
    "cfquery",
    "cfsavecontent",
    "cfscript",
    "cfsilent",
    "cfswitch",
    "cftry",
];

#[derive(Default)]
pub struct Pending {
    /// As they came, since they may not be UTF-8.
    bytes: Vec<u8>,
    text: String,
    /// Where the first thing that is no comment starts.
    code_start: Option<usize>,
    /// How many brackets or tags are open.
    depth: isize,
    /// What ends the string or comment that is open.
    quiet_until: Option<&'static str>,
    /// The length at which the parser last saw it.
    parsed: usize,
}

impl Pending {
    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub fn is_long(&self) -> bool {
        self.text.len() > SHORT
    }

    pub fn is_tags(&self) -> bool {
        self.text.trim_start().starts_with('<')
    }

    /// The text after any leading comments.
    pub fn code(&self) -> Option<&str> {
        Some(&self.text[self.code_start?..])
    }

    /// That of the first line of code.
    pub fn indentation(&self) -> usize {
        let before = &self.text[..self.code_start.unwrap_or(0)];
        before.len() - before.trim_end_matches([' ', '\t']).len()
    }

    pub fn add(&mut self, line: &[u8]) {
        let start = self.text.len();
        self.bytes.extend(line.iter().chain(b"\n"));
        self.text.extend([&String::from_utf8_lossy(line), "\n"]);
        let is_tags = self.is_tags();
        let quiet = if is_tags { &QUIET_IN_TAGS[..] } else { &QUIET_IN_SCRIPT };
        let mut rest = &self.text[start..];
        while !rest.is_empty() {
            let mut passed = rest.ceil_char_boundary(1);
            let is_blank = |rest: &str| {
                rest.starts_with(char::is_whitespace)
                    || ["/*", "//", "<!---"].iter().any(|comment| rest.starts_with(comment))
            };
            if self.code_start.is_none() && self.quiet_until.is_none() && !is_blank(rest) {
                self.code_start = Some(self.text.len() - rest.len());
            }
            if let Some(end) = self.quiet_until {
                let Some(at) = rest.find(end) else { return };
                (self.quiet_until, passed) = (None, at + end.len());
            } else if let Some(&(start, end)) = quiet.iter().find(|it| rest.starts_with(it.0)) {
                (self.quiet_until, passed) = (Some(end), start.len());
            } else {
                self.depth += if is_tags { opened_by_tag(rest) } else { opened_by_bracket(rest) };
            }
            rest = &rest[passed..];
        }
    }

    pub fn extent(&mut self, dialect: Dialect) -> Extent {
        let looks_open = self.depth > 0 || self.quiet_until.is_some();
        // The count can be wrong, so the parser still has a look each time the text has doubled.
        if looks_open && self.is_long() && self.text.len() < self.parsed * 2 {
            return Extent::Incomplete;
        }
        self.parsed = self.text.len();
        match super::extent(self.text.trim_end(), dialect) {
            // The rest of a block with a mistake in it must not run outside the block.
            Extent::Broken if self.depth > 0 => Extent::Incomplete,
            extent => extent,
        }
    }
}

fn opened_by_bracket(text: &str) -> isize {
    isize::from(text.starts_with(['(', '[', '{'])) - isize::from(text.starts_with([')', ']', '}']))
}

fn opened_by_tag(text: &str) -> isize {
    let (change, name) = match (text.strip_prefix("</"), text.strip_prefix('<')) {
        (Some(name), _) => (-1, name),
        (_, Some(name)) => (1, name),
        _ => return 0,
    };
    if BLOCKS.iter().any(|block| block.eq_ignore_ascii_case(first_word(name))) { change } else { 0 }
}
