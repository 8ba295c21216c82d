//! The pages under test, and how one run of them goes.

use std::collections::BTreeSet;
use std::sync::Arc;

use parking_lot::Mutex;

use super::outcome::{Item, Outcome, Subject};
use super::run::Result;
use super::snapshot::{Names, Snapshot};
use crate::concurrency::{self, simulation};
use crate::database::{Databases, Datasource};
use crate::diagnostic::Diagnostic;
use crate::server::{ENGINE_KEYS, Page, Response, Server, Site, Visitor};
use crate::value::{Ending, Error};

#[derive(Clone)]
pub struct Program {
    pub site: Arc<Site>,
    pub before: Option<Arc<Page>>,
    /// The simultaneous requests.
    pub pages: Vec<Arc<Page>>,
    pub after: Option<Arc<Page>>,
    pub same_session: bool,
    /// How many servers the requests are dealt out to.
    pub servers: usize,
    /// Those from the command line.
    pub datasources: Vec<Datasource>,
    pub caveats: Arc<Mutex<Caveats>>,
}

/// How the simulated databases have differed from real ones, in any run so far.
#[derive(Default)]
pub struct Caveats {
    /// The real datasources that were not opened.
    pub replaced: BTreeSet<String>,
    /// Why tasks waited for more than they would have on a real database.
    pub coarse_locks: BTreeSet<&'static str>,
}

/// What one run gave.
#[derive(Default)]
pub struct Results {
    pub outcome: Outcome,
    /// The errors that pages ended in.
    pub failures: Vec<(Subject, Diagnostic)>,
    pub names: Names,
}

/// The first unsupported feature that any task has reached.
type Unsupported = Arc<Mutex<Option<Diagnostic>>>;

/// Where a page's task leaves its response.
type Pending = Arc<Mutex<Option<Response>>>;

impl Program {
    pub fn requests(&self) -> usize {
        self.pages.len()
    }

    /// Runs everything once, on fresh servers, as the root task of a simulation. Each page gets a task
    /// of its own, and `before` has one even if there is no such page.
    pub(super) fn run_once(&self, with_names: bool) -> Result<Results> {
        let unsupported = Unsupported::default();
        let databases = Databases::new(&self.datasources);
        let servers = self.fresh_servers(&databases, &unsupported);
        let mut owner = Visitor::new();
        let mut snapshot = Snapshot::new(with_names);

        let before = finish(vec![start(&servers[0], &owner, self.before.as_ref())?], &unsupported)?;
        if let Some(before) = before.first() {
            if let Some(error) = error_of(before).filter(|error| !is_abandoned(error.ending)) {
                return Err(error.to_diagnostic().note("the `--before` page must succeed").into());
            }
            owner.remember(before);
        }
        let visitor = |_| if self.same_session { owner.clone() } else { Visitor::new() };
        let visitors: Vec<_> = self.pages.iter().map(visitor).collect();
        if with_names {
            // What the requests replace cannot be found afterwards.
            self.take_scopes(&servers, &visitors, &mut snapshot);
            snapshot.items.clear();
        }

        let dealt = self.pages.iter().zip(&visitors).zip(servers.iter().cycle());
        let started = dealt.map(|((page, visitor), server)| start(server, visitor, Some(page)));
        let responses = finish(started.collect::<Result<_>>()?, &unsupported)?;
        let mut answers: Vec<_> = (0..).map(Subject::Response).zip(responses).collect();
        if with_names || self.after.is_none() {
            self.take_scopes(&servers, &visitors, &mut snapshot);
        }
        if self.after.is_some() {
            snapshot.items.clear();
        }
        self.take_tables(&databases, &mut snapshot)?;
        if self.after.is_some() {
            let after =
                finish(vec![start(&servers[0], &owner, self.after.as_ref())?], &unsupported)?;
            answers.extend(after.into_iter().map(|response| (Subject::After, response)));
        }

        let failure = |(subject, response): &(Subject, Response)| {
            Some((subject.clone(), error_of(response)?.to_diagnostic()))
        };
        let failures = answers.iter().filter_map(failure).collect();
        let items = answers
            .into_iter()
            .map(|(subject, response)| Item { subject, value: summarise(&response) });
        let outcome = Outcome::new(items.chain(snapshot.items).collect());
        Ok(Results { outcome, failures, names: snapshot.names.unwrap_or_default() })
    }

    /// Servers with scopes and locks of their own, and the databases in common.
    fn fresh_servers(
        &self,
        databases: &Arc<Databases>,
        unsupported: &Unsupported,
    ) -> Vec<Arc<Server>> {
        let fresh = |_| {
            let unsupported = unsupported.clone();
            // Logs and thread errors would repeat with every schedule, and the trace has the errors.
            Server::reporting(&self.site, databases.clone(), move |report| {
                if matches!(report.code.as_deref(), Some("unsupported" | Diagnostic::MEMORY)) {
                    unsupported.lock().get_or_insert(report);
                }
            })
        };
        (0..self.servers.min(self.requests())).map(fresh).collect()
    }

    fn take_tables(&self, databases: &Databases, snapshot: &mut Snapshot) -> Result<()> {
        let mut caveats = self.caveats.lock();
        caveats.replaced.extend(databases.replaced());
        caveats.coarse_locks.extend(databases.coarse_locks());
        drop(caveats);
        let tables = databases.tables().map_err(|error| error.to_diagnostic())?;
        tables.into_iter().for_each(|table| snapshot.add_table(table));
        Ok(())
    }

    fn take_scopes(&self, servers: &[Arc<Server>], visitors: &[Visitor], snapshot: &mut Snapshot) {
        for (number, server) in (1..).zip(servers) {
            let scopes = server.shared_scopes();
            let several_applications =
                scopes.iter().filter(|it| it.name == "application").count() > 1;
            for shared in scopes {
                let is_theirs = |visitor: &Visitor| {
                    shared.visitor.as_ref().is_some_and(|id| *id == visitor.id())
                };
                let request = visitors
                    .iter()
                    .position(is_theirs)
                    .filter(|_| !self.same_session && visitors.len() > 1);
                let owners = [
                    request.map(|request| format!(" of request {}", request + 1)),
                    (several_applications && shared.name != "server")
                        .then(|| format!(" in {:?}", shared.application)),
                    (servers.len() > 1).then(|| format!(" on server {number}")),
                ];
                let hidden = match shared.name {
                    "session" => &ENGINE_KEYS[..],
                    // The size of the environment must not count towards the budget of steps.
                    "server" => &["system"],
                    _ => &[],
                };
                let owner: String = owners.into_iter().flatten().collect();
                snapshot.add_scope(shared.name, &owner, &shared.scope, hidden);
            }
        }
    }
}

/// A page has failed even if `onError` has handled the error.
fn error_of(response: &Response) -> Option<&Error> {
    response.error.as_ref().or(response.handled.as_ref())
}

fn is_abandoned(ending: Option<Ending>) -> bool {
    ending == Some(Ending::Interrupted(concurrency::Interrupt::Abandoned))
}

fn start(server: &Arc<Server>, visitor: &Visitor, page: Option<&Arc<Page>>) -> Result<Pending> {
    let pending = Pending::default();
    let (server, response) = (server.clone(), pending.clone());
    let request = page.map(|page| visitor.request(page));
    let job = move || *response.lock() = request.map(|request| server.handle(request));
    let name = page.map(ToString::to_string).unwrap_or_default();
    concurrency::spawn(&name, Box::new(job))
        .map_err(|error| Diagnostic::error(error.to_string()))?;
    Ok(pending)
}

/// Waits for the pages and for all their threads.
fn finish(started: Vec<Pending>, unsupported: &Unsupported) -> Result<Vec<Response>> {
    // If the run is abandoned, its outcome is not looked at.
    let _ = simulation::outlive_others();
    let responses: Vec<_> = started.iter().filter_map(|pending| pending.lock().take()).collect();
    let unsupported_in = |response: &Response| {
        let own = response.error.clone().filter(|error| error.ending == Some(Ending::CannotRun));
        own.or_else(|| response.threads.check_supported().err())
    };
    let reached = responses.iter().find_map(unsupported_in);
    match reached.map(|error| error.to_diagnostic()).or_else(|| unsupported.lock().take()) {
        Some(report) => Err(report.note("race gives no verdict on code that it cannot run").into()),
        None => Ok(responses),
    }
}

/// All of a response that a visitor would notice.
fn summarise(response: &Response) -> String {
    if let Some(error) = error_of(response) {
        return format!("error: {}", error.message);
    }
    // The indentation of tags is output too, and shows which branches ran.
    let mut summary = response.text().split_whitespace().collect::<Vec<_>>().join(" ");
    if !response.head.status.is_success() {
        summary += &format!(" [status {}]", response.head.status.as_u16());
    }
    for (name, value) in &response.head.headers {
        // Which request is handed the session's cookie is the engine's business.
        if !["content-type", "set-cookie"].contains(&name.as_str()) {
            summary += &format!(" [{name}: {}]", String::from_utf8_lossy(value.as_bytes()));
        }
    }
    summary
}
