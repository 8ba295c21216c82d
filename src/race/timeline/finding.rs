//! One fault in words: what went wrong, what came of it, and how to fix it.

use super::chronicle::Chronicle;
use super::overview::Mark;
use crate::concurrency::simulation::Action;
use crate::diagnostic::{Diagnostic, Escaped, Label, MarkedLine, Severity};
use crate::race::report::scene::position;

/// The footers of a report that the drawings stand in for.
const DRAWN: [&str; 3] = ["steps", "where", "help"];

/// A fault's report, its fix and its key entries.
pub type Parts<'a> = (&'a Diagnostic, &'a str, &'a [usize]);

pub struct Finding<'a> {
    /// Unique in the page.
    pub id: String,
    diagnostic: &'a Diagnostic,
    help: &'a str,
    /// The entries that make up the fault, in order.
    pub key: &'a [usize],
    /// The last entry of each task that ended in an error.
    pub failures: Vec<usize>,
}

impl<'a> Finding<'a> {
    pub fn new(id: String, chronicle: &Chronicle, (diagnostic, help, key): Parts<'a>) -> Self {
        let errors = diagnostic.footers.iter().filter(|(heading, _)| *heading == "error");
        let sentences = errors.flat_map(|(_, text)| text.lines()).chain([&*diagnostic.message]);
        let failed = Vec::from_iter(sentences.filter_map(|it| Some(it.split_once(" failed")?.0)));
        let scene = chronicle.scene;
        let is_failure = |&index: &usize| {
            let entry = scene.entry(index);
            // A request that is alone is "the page" in its lane.
            let is_alone = || !scene.is_thread(entry.task) && !scene.has_several_requests();
            let is_it = |&who: &&str| who == scene.who(index) || who == "request 1" && is_alone();
            entry.action == Action::End && failed.iter().any(is_it)
        };
        let failures = chronicle.steps.iter().copied().filter(is_failure).collect();
        Self { id, diagnostic, help, key, failures }
    }

    /// The key entries, if they are those of a deadlock.
    pub fn deadlock(&self) -> &'a [usize] {
        match self.diagnostic.code.as_deref() {
            Some("deadlock" | "lock-upgrade") => self.key,
            _ => &[],
        }
    }

    /// Its key entries by number, and its failures, each leading to its step in the close-up.
    pub fn marks(&self, chronicle: &Chronicle) -> Vec<Mark> {
        let id = &self.id;
        let numbered = self.key.iter().zip(1..).map(|(&index, number): (_, usize)| Mark {
            index,
            text: number.to_string(),
            target: format!("{id}-{number}"),
        });
        let failures = self.failures.iter().filter(|_| self.deadlock().is_empty());
        let failures = failures.map(|&index| Mark {
            index,
            text: "✕".into(),
            target: format!("{id}-failed-{}", chronicle.task_of(index)),
        });
        numbered.chain(failures).collect()
    }

    /// The headline, which starts with the HTML of `lead`, and the consequences.
    pub fn summary(&self, lead: &str) -> String {
        let Diagnostic { severity, code, message, labels, footers } = self.diagnostic;
        let (class, prefix) = match severity {
            Severity::Error => ("error", ""),
            Severity::Warning => ("warning", "warning: "),
            Severity::Note => ("warning", "note: "),
        };
        let (id, kind) = (&self.id, Escaped(code.as_deref().unwrap_or("error")));
        let mut html = format!(
            "<h2 id=\"{id}\">{lead}<span class=\"kind {class}\">{prefix}{kind}</span> {}</h2>\n",
            prose(message)
        );
        // Without key entries, no step shows these lines.
        for Label { location, text } in labels.iter().filter(|_| self.key.is_empty()) {
            let (place, line) = (Escaped(position(location.span)), MarkedLine(location));
            let text = Escaped(text);
            html +=
                &format!("<div class=\"box\">{text}<p class=\"source\">{place} {line}</p></div>\n");
        }
        for (heading, text) in footers.iter().filter(|(heading, _)| !DRAWN.contains(heading)) {
            html += &match *heading {
                "outcome" => outcome(text),
                "error" => format!("<p class=\"box crash\">{}</p>\n", Escaped(text)),
                "replay" => {
                    format!("<p class=\"source\">Replay: <code>{}</code></p>\n", Escaped(text))
                }
                _ => format!("<p class=\"box\">{}</p>\n", prose(text)),
            };
        }
        html
    }

    pub fn fix(&self) -> String {
        if self.help.is_empty() {
            return String::new();
        }
        format!("<p class=\"fix\"><b>To fix it:</b> {}.</p>\n", prose(self.help))
    }
}

/// Each subject on a line of its own, with the values that are indented below it side by side.
fn outcome(text: &str) -> String {
    let line = |line: &str| match line.strip_prefix(' ').and_then(|it| it.trim().split_once(':')) {
        Some((when, value)) => {
            let class = if when == "in this schedule" { "wrong" } else { "right" };
            let (when, value) = (Escaped(when), Escaped(value.trim()));
            format!("<div class=\"{class}\"><small>{when}</small> <code>{value}</code></div>\n")
        }
        None => format!("<p>{}</p>\n", Escaped(line)),
    };
    format!("<div class=\"outcome\">\n{}</div>\n", String::from_iter(text.lines().map(line)))
}

/// A sentence of a report, with what it has in backticks set as code.
fn prose(text: &str) -> String {
    let tags = [("", ""), ("<code>", "</code>")].into_iter().cycle();
    text.split('`')
        .zip(tags)
        .map(|(part, (open, close))| format!("{open}{}{close}", Escaped(part)))
        .collect()
}
