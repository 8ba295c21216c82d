//! `cfmini run`

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use clap::Args;

use super::Status;
use super::messages::{no_overlap_note, note_stand_ins, plain_hash_note, report};
use super::output::{Stdout, file_to_write, save};
use crate::database::{Databases, Datasource};
use crate::interpreter::Threads;
use crate::project::Project;
use crate::race::timeline;
use crate::server::{Page, Server, Visitor, open_pages};
use crate::syntax::Dialect;
use crate::value::Error;
use crate::{check, concurrency};

const EXAMPLES: &str = "\
Examples:
  cfmini run counter.cfm
  cfmini run counter.cfm --seed 7
  cfmini run setup.cfm 'buy.cfm?item=A1' report.cfm --dialect lucee
  cfmini run 'POST login.cfm user=ann' index.cfm/orders/7
  cfmini run 'PUT stock.cfm {\"item\": \"A1\"}' buy.http";

/// Run pages in order, on one server and in one session
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A request: a page with any path info and query string, 'METHOD PAGE BODY', or a .http file
    #[arg(required = true, value_name = "PAGE")]
    pages: Vec<String>,

    /// Simulate the threads and the clock: the same seed gives the same output
    #[arg(long, value_name = "N")]
    seed: Option<u64>,

    /// Draw the run in a web page. This simulates it, with seed 1 unless another is given
    #[arg(long, value_name = "FILE.html", value_parser = file_to_write())]
    timeline: Option<PathBuf>,
}

pub fn run(arguments: Arguments, dialect: Dialect, datasources: &[Datasource]) -> Result<Status> {
    let (project, pages) = open_pages(&arguments.pages, dialect).map_err(|report| *report)?;
    let databases = Databases::new(datasources);
    let server = Server::new(&project, databases.clone());
    let job = || run_pages(&project, &server, &pages);
    let status = concurrency::with_big_stack(|| match (&arguments.timeline, arguments.seed) {
        (Some(file), seed) => {
            let seed = seed.unwrap_or(1);
            let shown = Vec::from_iter(pages.iter().map(ToString::to_string));
            let title = format!("cfmini run {} --seed {seed}", shown.join(" "));
            let (status, html) = timeline::record(&title, seed, &server, job);
            save(file, &html.map_err(|report| *report)?).map(|()| status)
        }
        (None, Some(seed)) => Ok(concurrency::simulate_seeded(seed, job).0),
        (None, None) => Ok(job().0),
    })?;
    note_stand_ins(databases.replaced());
    if let Some(location) = project.plain_hash() {
        plain_hash_note(location.span).emit();
    }
    // Freeing every tree would only delay the end of the process.
    std::mem::forget(project);
    Ok(status)
}

/// Stops at the first page that fails. Until then, threads outlive their page, as on a server.
fn run_pages(
    project: &Project,
    server: &Arc<Server>,
    pages: &[Arc<Page>],
) -> (Status, Option<Error>) {
    let stdout = Arc::new(Stdout::default());
    let mut visitor = Visitor::new();
    let mut threads: Vec<Threads> = vec![];
    let served = pages.iter().try_for_each(|page| {
        let mut request = visitor.request(page);
        request.sink = Some(stdout.clone());
        let response = server.handle(request);
        visitor.remember(&response);
        stdout.write(&response.body);
        if io::stdout().is_terminal() {
            stdout.end_line();
        }
        threads.push(response.threads);
        response.error.map_or(Ok(()), Err)
    });
    let outcome = served.and_then(|()| threads.iter().try_for_each(Threads::wait));
    // A thread may be waiting for something that the failed page will now never do.
    if outcome.is_err() {
        threads.iter().for_each(Threads::cancel);
    }
    threads.iter().for_each(Threads::report_unread_errors);
    if outcome.is_ok()
        && !concurrency::is_simulated()
        && threads.iter().any(Threads::never_overlapped)
        && let Some(update) = check::first_unguarded_update(&project.sources(), project.dialect())
    {
        no_overlap_note(update).emit();
    }
    std::mem::forget(server.clone());
    (outcome.as_ref().map_or_else(report, |()| Status::Success), outcome.err())
}
