//! `cfmini race`

mod render;

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use clap::Args;
use indicatif::{ProgressBar, ProgressStyle};

use super::messages::note_stand_ins;
use super::output::{file_to_write, print, save};
use super::{Format, Status};
use crate::check;
use crate::database::Datasource;
use crate::diagnostic::Diagnostic;
use crate::race::{self, Options, Program, Progress};
use crate::server::open_pages;
use crate::syntax::Dialect;

const EXAMPLES: &str = "\
Examples:
  cfmini race counter.cfm                          Race a page's threads, or the page against itself
  cfmini race 'buy.cfm?item=A1' restock.cfm --before setup.cfm --after report.cfm
  cfmini race 'POST buy.cfm qty=1' --login 'POST login.cfm user=ann'
  cfmini race submit.http --same-session           A double click
  cfmini race view.cfm --ignore application.views  Accept a race that does no harm";

/// How long a search runs before its progress is shown.
const QUIET: Duration = Duration::from_millis(300);

/// Search for an order of events in which pages go wrong, and explain it
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// The simultaneous requests: 'page.cfm?a=1', 'POST page.cfm a=1' or a .http file
    #[arg(required = true, value_name = "REQUEST")]
    pages: Vec<String>,

    /// A request that runs alone first, to set things up. May be repeated
    #[arg(long, value_name = "REQUEST")]
    before: Vec<String>,

    /// A request that then runs alone in each raced request's session
    #[arg(long, value_name = "REQUEST")]
    login: Option<String>,

    /// A request that runs alone last. Its response is judged instead of the state
    #[arg(long, value_name = "REQUEST")]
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

    /// Fail on warnings too
    #[arg(long)]
    strict: bool,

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
    let Arguments { pages, before, login, after, .. } = &arguments;
    let written = Vec::from_iter(pages.iter().chain(before).chain(login).chain(after));
    let (project, mut pages) = open_pages(&written, dialect).map_err(|report| *report)?;
    let [after, login] = [after, login].map(|given| given.as_ref().and_then(|_| pages.pop()));
    let before = pages.split_off(arguments.pages.len());
    let (same_session, servers) = (arguments.same_session, arguments.servers.get());
    let program = Program {
        project,
        before,
        login,
        pages,
        after,
        same_session,
        servers,
        datasources: datasources.into(),
        caveats: Arc::default(),
    };
    let options = Options {
        command: arguments.command(&program),
        ignore: arguments.ignore,
        schedules: arguments.schedules.map(NonZeroUsize::get),
        seed: arguments.seed,
        replay: arguments.replay,
        timeline: arguments.timeline.is_some(),
        tells_of_skip: Some(Box::new(move |lock| check::tells_of_skip(lock, dialect))),
    };

    let bar = ProgressBar::new(100).with_style(ProgressStyle::with_template("{bar:30} {msg}")?);
    let report = race::examine(&program, &options, &|Progress { schedules, spent }| {
        if bar.elapsed() > QUIET {
            bar.set_message(format!("{schedules} schedules"));
            bar.set_position((spent * 100.0) as u64);
        }
    });
    bar.finish_and_clear();
    note_stand_ins(std::mem::take(&mut program.caveats.lock().replaced));
    let report = report.map_err(|report| *report)?;

    print(match arguments.format {
        Format::Text => render::text(&report, Diagnostic::styled, "\n\n"),
        Format::Github => render::text(&report, Diagnostic::github_annotation, "\n"),
        Format::Json => format!("{:#}\n", render::json(&report)),
    })?;
    if let Some((path, html)) = arguments.timeline.zip(report.timeline) {
        save(&path, &html)?;
    }
    let passes = report.faults.is_empty() && (report.warnings.is_empty() || !arguments.strict);
    Ok(if passes { Status::Success } else { Status::Fault })
}

impl Arguments {
    /// The command that sets up the same race, ready for a shell.
    fn command(&self, program: &Program) -> String {
        let mut words = Vec::from(["cfmini", "race"].map(String::from));
        words.extend(program.pages.iter().map(ToString::to_string));
        let mut add = |option: &str, value: String| words.extend([option.into(), value]);
        program.before.iter().for_each(|page| add("--before", page.to_string()));
        program.login.iter().for_each(|page| add("--login", page.to_string()));
        program.after.iter().for_each(|page| add("--after", page.to_string()));
        if program.servers > 1 {
            add("--servers", program.servers.to_string());
        }
        self.ignore.iter().for_each(|variable| add("--ignore", variable.clone()));
        program.datasources.iter().for_each(|it| add("--datasource", it.without_secrets()));
        let flags = [
            ("--same-session", self.same_session),
            ("--strict", self.strict),
            ("--dialect=article", program.project.dialect() == Dialect::Article),
        ];
        words.extend(flags.iter().filter(|(_, is_on)| *is_on).map(|(flag, _)| flag.to_string()));
        Vec::from_iter(words.iter().map(|word| quoted(word))).join(" ")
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
