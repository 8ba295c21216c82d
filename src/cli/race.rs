//! `cfmini race`

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use clap::Args;
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::json;

use super::messages::{counted, note_stand_ins};
use super::output::{file_to_write, print, save};
use super::{Format, Status};
use crate::check;
use crate::database::Datasource;
use crate::diagnostic::Diagnostic;
use crate::race::{self, Coverage, Options, Program, Progress, Report};
use crate::server::Site;
use crate::syntax::Dialect;

const EXAMPLES: &str = "\
Examples:
  cfmini race counter.cfm                          Race a page's threads, or the page against itself
  cfmini race 'buy.cfm?item=A1' restock.cfm --before setup.cfm --after report.cfm
  cfmini race submit.cfm --same-session            A double click
  cfmini race view.cfm --ignore application.views  Accept a race that does no harm";

/// How long a search runs before its progress is shown.
const QUIET: Duration = Duration::from_millis(300);

/// Search for an order of events in which pages go wrong, and explain it
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// The simultaneous requests. Name a page twice to run it twice
    #[arg(required = true, value_name = "PAGE")]
    pages: Vec<String>,

    /// A page that runs alone first, to set things up
    #[arg(long, value_name = "PAGE")]
    before: Option<String>,

    /// A page that runs alone last. Its output is judged instead of the shared scopes
    #[arg(long, value_name = "PAGE")]
    after: Option<String>,

    /// Run all the pages in one session
    #[arg(long)]
    same_session: bool,

    /// Deal the requests out to this many servers, each with its own scopes and locks
    #[arg(long, value_name = "N", default_value = "1")]
    servers: NonZeroUsize,

    /// Accept races on this variable, and on all that it holds. May be repeated
    #[arg(long, value_name = "VARIABLE")]
    ignore: Vec<String>,

    /// Try this many schedules, instead of about a second's worth
    #[arg(long, value_name = "N")]
    schedules: Option<NonZeroUsize>,

    /// Decides the random schedules, and the random numbers that the pages get
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,

    /// Run the one schedule that a report names, and tell it step by step
    #[arg(long, value_name = "TOKEN", conflicts_with = "schedules")]
    replay: Option<String>,

    /// Draw the faulty schedules in a web page
    #[arg(long, value_name = "FILE.html", value_parser = file_to_write())]
    timeline: Option<PathBuf>,

    /// How to print the report
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
}

pub fn run(arguments: Arguments, dialect: Dialect, datasources: &[Datasource]) -> Result<Status> {
    let written: Vec<_> =
        arguments.pages.iter().chain(&arguments.before).chain(&arguments.after).collect();
    let (site, mut pages) = Site::for_pages(&written, dialect).map_err(|report| *report)?;
    let after = arguments.after.as_ref().and_then(|_| pages.pop());
    let before = arguments.before.as_ref().and_then(|_| pages.pop());
    let (same_session, servers) = (arguments.same_session, arguments.servers.get());
    let program = Program {
        site,
        before,
        pages,
        after,
        same_session,
        servers,
        datasources: datasources.into(),
        caveats: Arc::default(),
    };
    let caveats = program.caveats.clone();
    let options = Options {
        command: arguments.command(dialect, datasources),
        ignore: arguments.ignore,
        schedules: arguments.schedules.map(NonZeroUsize::get),
        seed: arguments.seed,
        replay: arguments.replay,
        timeline: arguments.timeline.is_some(),
        tells_of_skip: Some(Box::new(move |lock| check::tells_of_skip(lock, dialect))),
    };

    let bar = ProgressBar::new(100).with_style(ProgressStyle::with_template("{bar:30} {msg}")?);
    let report = race::examine(program, &options, &|Progress { schedules, spent }| {
        if bar.elapsed() > QUIET {
            bar.set_message(format!("{schedules} schedules"));
            bar.set_position((spent * 100.0) as u64);
        }
    });
    bar.finish_and_clear();
    note_stand_ins(std::mem::take(&mut caveats.lock().replaced));
    let report = report.map_err(|report| *report)?;

    print(match arguments.format {
        Format::Text => text(&report, Diagnostic::styled, "\n\n"),
        Format::Github => text(&report, Diagnostic::github_annotation, "\n"),
        Format::Json => format!("{:#}\n", json(&report)),
    })?;
    if let Some((path, html)) = arguments.timeline.zip(report.timeline) {
        save(&path, &html)?;
    }
    Ok(if report.faults.is_empty() { Status::Success } else { Status::Fault })
}

impl Arguments {
    /// The command that sets up the same race, ready for a shell.
    fn command(&self, dialect: Dialect, datasources: &[Datasource]) -> String {
        let servers = self.servers.to_string();
        let mut words: Vec<&str> = vec!["cfmini", "race"];
        words.extend(self.pages.iter().map(String::as_str));
        words.extend(self.before.iter().flat_map(|page| ["--before", page]));
        words.extend(self.after.iter().flat_map(|page| ["--after", page]));
        words.extend(self.same_session.then_some("--same-session"));
        words.extend(
            (self.servers.get() > 1).then_some(["--servers", &servers]).into_iter().flatten(),
        );
        words.extend(self.ignore.iter().flat_map(|variable| ["--ignore", variable]));
        words.extend((dialect == Dialect::Article).then_some("--dialect=article"));
        let datasources = Vec::from_iter(datasources.iter().map(Datasource::without_secrets));
        words.extend(datasources.iter().flat_map(|definition| ["--datasource", definition]));
        words.into_iter().map(quoted).collect::<Vec<_>>().join(" ")
    }
}

fn quoted(word: &str) -> String {
    let is_plain = word.chars().all(|c| c.is_alphanumeric() || "-_./=".contains(c));
    if is_plain && !word.is_empty() {
        word.into()
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}

fn text(report: &Report, render: fn(&Diagnostic) -> String, separator: &str) -> String {
    let diagnostics = report.faults.iter().map(|fault| &fault.diagnostic).chain(&report.notes);
    let parts: Vec<_> = report
        .story
        .iter()
        .cloned()
        .chain(diagnostics.map(render))
        .chain([summary(report)])
        .collect();
    parts.join(separator) + "\n"
}

fn summary(report: &Report) -> String {
    let (schedules, faults) = (counted(report.schedules, "schedule"), report.faults.len());
    let mut lines = vec![match (faults, &report.story) {
        (0, Some(_)) => "No fault in this schedule.".into(),
        (_, Some(_)) => format!("{} in this schedule.", counted(faults, "fault")),
        (0, None) => format!("No fault found in {schedules}. {}", coverage(report.coverage)),
        (_, None) => format!("{} found in {schedules}.", counted(faults, "fault")),
    }];
    if !report.ignored.is_empty() {
        lines.push(format!("Races were ignored on {}.", report.ignored.join(", ")));
    }
    if report.requests == 1 && report.story.is_none() {
        lines.push(
            "Its threads were raced, but requests were not: name the page twice for that.".into(),
        );
    }
    lines.join("\n")
}

fn coverage(coverage: Coverage) -> &'static str {
    match coverage {
        Coverage::Exhaustive => "The search was exhaustive.",
        Coverage::Partial => "The search was not exhaustive; `--schedules N` goes further.",
        Coverage::CutShort => "The search was not exhaustive, since some schedules did not end.",
        Coverage::CoarseLocks => {
            "The search was not exhaustive, since a real database allows more."
        }
    }
}

fn json(report: &Report) -> serde_json::Value {
    let describe = |diagnostic: &Diagnostic| {
        let places = diagnostic.labels.iter().map(|label| {
            let at = &label.location;
            json!({ "file": at.source.name(), "line": at.line(), "column": at.column(), "label": label.text })
        });
        let details =
            diagnostic.footers.iter().map(|(heading, text)| (heading.to_string(), json!(text)));
        json!({
            "kind": diagnostic.code.as_deref().unwrap_or("timing"),
            "message": diagnostic.message,
            "places": places.collect::<Vec<_>>(),
            "details": details.collect::<serde_json::Map<_, _>>(),
        })
    };
    let faults = report.faults.iter().map(|fault| {
        let mut described = describe(&fault.diagnostic);
        described["variable"] = json!(fault.variable);
        described["replay"] = json!(fault.replay);
        described
    });
    json!({
        "schedules": report.schedules,
        "exhaustive": report.coverage == Coverage::Exhaustive,
        "requests": report.requests,
        "faults": faults.collect::<Vec<_>>(),
        "notes": report.notes.iter().map(describe).collect::<Vec<_>>(),
        "ignored": report.ignored,
        "story": report.story,
    })
}
