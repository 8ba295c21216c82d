//! An input that comes line by line, until it is whole.
//!
//! Only the parser knows when that is, but asking it at each line of a long input would take quadratic
//! time. So a rough count of what is open says at which lines it is worth asking.

use super::is_incomplete;
use crate::syntax::Dialect;

/// Up to this length the parser sees every line, so that a mistake is reported at once.
const SHORT: usize = 1_000;

/// What starts a stretch in which nothing counts, and what ends it.
const QUIET_IN_SCRIPT: [(&str, &str); 4] = [("\"", "\""), ("'", "'"), ("/*", "*/"), ("//", "\n")];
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
    text: String,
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

    pub fn add(&mut self, line: &str) {
        let start = self.text.len();
        self.text.extend([line, "\n"]);
        let is_tags = self.text.trim_start().starts_with('<');
        let quiet = if is_tags { &QUIET_IN_TAGS[..] } else { &QUIET_IN_SCRIPT };
        let mut rest = &self.text[start..];
        while !rest.is_empty() {
            let mut passed = rest.ceil_char_boundary(1);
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

    pub fn is_whole(&mut self, dialect: Dialect) -> bool {
        let looks_open = self.depth > 0 || self.quiet_until.is_some();
        // The count can be wrong, so the parser still has a look each time the text has doubled.
        if looks_open && self.text.len() > SHORT && self.text.len() < self.parsed * 2 {
            return false;
        }
        self.parsed = self.text.len();
        !is_incomplete(self.text.trim_end(), dialect)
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
    if super::starts_with_word(name, &BLOCKS) { change } else { 0 }
}
