//! The command line: one file per command, with arguments in and rendered results out.
//!
//! A page's output, or a report, goes to stdout. All else goes to stderr.

mod check;
mod completions;
mod messages;
mod output;
mod race;
mod repl;
mod run;
mod serve;
mod signals;

use std::process::ExitCode;

use anyhow::Result;
use clap::error::{ContextKind, ContextValue};
use clap::{Parser, Subcommand, ValueEnum};

use crate::database::Datasource;
use crate::diagnostic::Diagnostic;
pub use crate::heap::Allocator;
use crate::heap::budget;
use crate::syntax::Dialect;
use crate::value;

const EXAMPLES: &str = "\
Examples:
  cfmini                                Try CFML interactively
  cfmini run counter.cfm                Run a page on real threads
  cfmini run counter.cfm --seed 1       Run it on simulated threads, the same way each time
  cfmini race 'buy.cfm?item=A1'         Search for a race between two such requests
  cfmini check src                      Apply the locking checklist to a code base
  cfmini serve shop --port 8500         Serve a folder over HTTP

Exit status:
  0  All well
  1  The CFML is at fault: an uncaught error, a syntax error, a race or a finding
  2  cfmini could not do the job: bad usage, an unreadable file or an unsupported feature";

#[derive(Parser)]
#[command(name = "cfmini", version, about, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,

    /// What `#` means in a cfscript string [default: article for run and repl, otherwise lucee]
    #[arg(long, global = true, value_enum, display_order = 100)]
    dialect: Option<DialectName>,

    /// Define a datasource, or replace the application's: shop=jdbc:sqlite:shop.db
    // Plain text, since clap would quote a value that it refuses, password and all.
    #[arg(long = "datasource", global = true, value_name = "NAME=URL", display_order = 100)]
    datasources: Vec<String>,

    /// Stop code that takes the process past this much memory [default: 2048, or half of what
    /// `ulimit` or a container allows]
    #[arg(long, global = true, value_name = "MiB", display_order = 100)]
    #[arg(value_parser = clap::value_parser!(u32).range(32..))]
    max_memory: Option<u32>,
}

#[derive(Subcommand)]
enum Command {
    Repl(repl::Arguments),
    Run(run::Arguments),
    Race(race::Arguments),
    Check(check::Arguments),
    Serve(serve::Arguments),
    Completions(completions::Arguments),
}

#[derive(Clone, Copy, ValueEnum)]
enum DialectName {
    /// An ordinary character
    Article,
    /// It interpolates, as it does in tags
    Lucee,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    /// For people, with the source lines
    Text,
    /// For programs
    Json,
    /// Annotations for GitHub Actions
    Github,
}

/// How a command ended. An `Err` from a command counts as `Unable`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Success = 0,
    /// The CFML is at fault.
    Fault = 1,
    /// cfmini could not do the job.
    Unable = 2,
}

pub fn main() -> ExitCode {
    let cli = Cli::try_parse().unwrap_or_else(|error| suggest_run(error).exit());
    ExitCode::from(cli.run().unwrap_or_else(messages::give_up) as u8)
}

/// For `cfmini page.cfm`, as other interpreters are called.
fn suggest_run(mut error: clap::Error) -> clap::Error {
    if let Some(ContextValue::String(page)) = error.get(ContextKind::InvalidSubcommand)
        && page.to_lowercase().contains(".cf")
    {
        let tip = format!("to run a page, use 'cfmini run {page}'");
        error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
    }
    error
}

impl Cli {
    fn run(self) -> Result<Status> {
        if let Some(mebibytes) = self.max_memory {
            budget::set_limit((mebibytes as usize).saturating_mul(1 << 20));
        }
        let article_dialect = self.dialect.map_or(Dialect::Article, Dialect::from);
        // The tools stand in for a real server, so their verdicts must hold there.
        let dialect = self.dialect.map_or(Dialect::Lucee, Dialect::from);
        let datasources = self.datasources.iter().map(|definition| definition.parse());
        let datasources: Vec<Datasource> =
            datasources.collect::<value::Result<_>>().map_err(|error| error.to_diagnostic())?;
        let runs_code = !matches!(self.command, Some(Command::Check(_) | Command::Completions(_)));
        if runs_code && let Some(name) = value::date::unknown_zone() {
            let report =
                Diagnostic::error(format!("`TZ` is `{name}`, which is no known time zone"))
                    .help("name one such as `Asia/Kuala_Lumpur` or `UTC`, or unset `TZ`")
                    .help("if the name is right, install the system's `tzdata` package");
            return Err(report.into());
        }
        match self.command.unwrap_or(Command::Repl(repl::Arguments {})) {
            Command::Repl(arguments) => repl::run(arguments, article_dialect, &datasources),
            Command::Run(arguments) => run::run(arguments, article_dialect, &datasources),
            Command::Race(arguments) => race::run(arguments, dialect, &datasources),
            Command::Check(arguments) => check::run(arguments, dialect),
            Command::Serve(arguments) => serve::run(arguments, dialect, &datasources),
            Command::Completions(arguments) => completions::run(arguments),
        }
    }
}

impl From<DialectName> for Dialect {
    fn from(name: DialectName) -> Self {
        match name {
            DialectName::Article => Self::Article,
            DialectName::Lucee => Self::Lucee,
        }
    }
}
