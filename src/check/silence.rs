//! Comments that silence rules: `cfmini-ignore` for a line, and `cfmini-ignore-file`.

use foldhash::HashSet;

use super::Rule;
use crate::diagnostic::{Diagnostic, Severity, Source};

const MARKER: &str = "cfmini-ignore";
const COMMENT_OPENERS: [&str; 4] = ["<!---", "//", "/*", "*"];

/// Drops the findings that a comment silences, and adds one for each unknown rule in a comment.
pub fn apply(source: &Source, mut findings: Vec<Diagnostic>) -> Vec<Diagnostic> {
    let text = source.text();
    // `None` stands for every line, and for every rule.
    let mut silenced: HashSet<(Option<usize>, Option<&str>)> = HashSet::default();
    let mut mistakes = vec![];
    for at in memchr::memmem::find_iter(text.as_bytes(), MARKER) {
        let line = source.lines_around(at..at);
        let before = text[line.start..at].trim_end();
        let Some(code) = COMMENT_OPENERS.iter().find_map(|it| before.strip_suffix(it)) else {
            continue;
        };
        let after = &text[at + MARKER.len()..line.end];
        let (list, line) = match after.strip_prefix("-file") {
            Some(list) => (list, None),
            // A comment on a line of its own speaks of the next line.
            None => (after, Some(source.line(at) + usize::from(code.trim().is_empty()))),
        };
        let mut names = rule_names(list).peekable();
        if names.peek().is_none() {
            silenced.insert((line, None));
        }
        for name in names {
            match Rule::named(name) {
                Ok(rule) => drop(silenced.insert((line, Some(rule.name)))),
                Err(message) => mistakes.push(
                    Diagnostic::new(Severity::Warning, message)
                        .code("unknown-rule")
                        .at(source.span(at..at + MARKER.len())),
                ),
            }
        }
    }
    findings.retain(|finding| {
        let (line, rule) = (finding.location().map(|at| at.line()), finding.code.as_deref());
        let keys = [(line, rule), (line, None), (None, rule), (None, None)];
        !keys.iter().any(|key| silenced.contains(key))
    });
    findings.extend(mistakes);
    findings
}

/// The names run up to the end of the comment, or to a reason that starts with `--`.
fn rule_names(list: &str) -> impl Iterator<Item = &str> {
    let end = ["--", "*/"].iter().filter_map(|end| list.find(end)).min().unwrap_or(list.len());
    list[..end]
        .split(|c: char| c == ',' || c == ':' || c.is_whitespace())
        .filter(|it| !it.is_empty())
}
