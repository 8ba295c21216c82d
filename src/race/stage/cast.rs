//! The servers, databases and visitors of one stage.

use std::collections::BTreeMap;
use std::sync::Arc;

use parking_lot::Mutex;

use crate::concurrency::{self, simulation};
use crate::database::{self, Databases};
use crate::diagnostic::Diagnostic;
use crate::race::Result;
use crate::race::outcome::{Snapshot, State};
use crate::race::program::Program;
use crate::server::{self, ENGINE_KEYS, Extent, Page, Response, Server, SharedScope, Visitor};
use crate::value::{Ending, Struct};

pub struct Cast {
    /// Each has scopes and locks of its own, and they have the databases in common.
    servers: Vec<Arc<Server>>,
    pub databases: Arc<Databases>,
    /// Who sends the `before` and `after` pages.
    pub owner: Visitor,
    /// One for each raced request.
    pub visitors: Vec<Visitor>,
    /// The first unsupported feature that any task has reached.
    unsupported: Arc<Mutex<Option<Diagnostic>>>,
}

pub struct Checkpoint {
    servers: Vec<server::Checkpoint>,
    databases: database::Checkpoint,
}

/// Where a page's task leaves its response.
pub type Pending = Arc<Mutex<Option<Response>>>;

impl Cast {
    pub fn new(program: &Program) -> Self {
        let (databases, unsupported) =
            (Databases::new(&program.datasources), Arc::new(Mutex::new(None)));
        let server = |_| {
            let unsupported = unsupported.clone();
            // Logs and thread errors would repeat with every schedule, and the trace has the errors.
            Server::reporting(&program.project, databases.clone(), move |report| {
                if matches!(report.code.as_deref(), Some("unsupported" | Diagnostic::MEMORY)) {
                    unsupported.lock().get_or_insert(report);
                }
            })
        };
        let servers = (0..program.servers.min(program.requests())).map(server).collect();
        Self { servers, databases, owner: Visitor::new(), visitors: vec![], unsupported }
    }

    pub fn server_count(&self) -> usize {
        self.servers.len()
    }

    pub fn checkpoint(&self) -> Result<Checkpoint> {
        let databases = self.databases.checkpoint().map_err(|error| error.to_diagnostic())?;
        Ok(Checkpoint {
            servers: self.servers.iter().map(server::Checkpoint::of).collect(),
            databases,
        })
    }

    pub fn return_to(&self, checkpoint: &Checkpoint) -> Result<()> {
        checkpoint.servers.iter().for_each(server::Checkpoint::restore);
        Ok(self
            .databases
            .return_to(&checkpoint.databases)
            .map_err(|error| error.to_diagnostic())?)
    }

    /// Starts a task on the server that the raced request of this number is dealt to.
    pub fn start(
        &self,
        number: usize,
        visitor: &Visitor,
        page: Option<&Arc<Page>>,
        extent: Extent,
    ) -> Result<Pending> {
        let pending = Pending::default();
        let (server, response) =
            (self.servers[number % self.servers.len()].clone(), pending.clone());
        let request = page.map(|page| visitor.request(page));
        let job =
            move || *response.lock() = request.map(|request| server.handle_up_to(extent, request));
        let name = page.map(ToString::to_string).unwrap_or_default();
        concurrency::spawn(&name, Box::new(job))
            .map_err(|error| Diagnostic::error(error.to_string()))?;
        Ok(pending)
    }

    /// Waits for the pages and for all their threads.
    pub fn finish(&self, started: Vec<Pending>) -> Result<Vec<Option<Response>>> {
        // If the run is abandoned, its outcome is not looked at.
        let _ = simulation::outlive_others();
        let responses = Vec::from_iter(started.iter().map(|pending| pending.lock().take()));
        let unsupported_in = |response: &Response| {
            let own =
                response.error.clone().filter(|error| error.ending == Some(Ending::CannotRun));
            own.or_else(|| response.threads.check_supported().err())
        };
        let reached = responses.iter().flatten().find_map(unsupported_in);
        match reached.map(|error| error.to_diagnostic()).or_else(|| self.unsupported.lock().take())
        {
            Some(report) => {
                Err(report.note("race gives no verdict on code that it cannot run").into())
            }
            None => Ok(responses),
        }
    }

    pub fn alone(
        &self,
        number: usize,
        visitor: &Visitor,
        page: &Arc<Page>,
        extent: Extent,
    ) -> Result<Option<Response>> {
        Ok(self.finish(vec![self.start(number, visitor, Some(page), extent)?])?.pop().flatten())
    }

    pub fn note_caveats(&self, program: &Program) {
        let mut caveats = program.caveats.lock();
        caveats.replaced.extend(self.databases.replaced());
        caveats.coarse_locks.extend(self.databases.coarse_locks());
        caveats.secrets.extend(self.databases.secrets());
    }

    /// Reads all that outlives a request, and returns the containers that stand for databases.
    pub fn read(
        &self,
        program: &Program,
        visitors: &[Visitor],
        snapshot: &mut Snapshot,
    ) -> Result<Vec<u32>> {
        let ids = Vec::from_iter(visitors.iter().map(Visitor::id));
        let whose = |id: &str| match ids.iter().position(|own| own == id) {
            Some(_) if program.same_session || ids.len() == 1 => String::new(),
            Some(request) => format!(" of request {}", request + 1),
            None => " of another visitor".into(),
        };
        for (number, server) in (1..).zip(&self.servers) {
            let place =
                if self.servers.len() > 1 { format!(" on server {number}") } else { String::new() };
            read_server(server, &place, whose, snapshot);
        }
        let tables = read_tables(&self.databases, snapshot)?;
        Ok(tables
            .into_iter()
            .chain(self.servers.iter().map(|it| it.query_cache().identity()))
            .collect())
    }
}

/// The state of a server that is not being raced on, and the containers that stand for its databases.
pub fn state_of(server: &Server) -> (State, Vec<u32>) {
    let mut snapshot = Snapshot::of_start();
    read_server(server, "", |_| String::new(), &mut snapshot);
    let databases = read_tables(server.databases(), &mut snapshot).unwrap_or_default();
    (snapshot.into_state(), databases)
}

fn read_tables(databases: &Databases, snapshot: &mut Snapshot) -> Result<Vec<u32>> {
    let tables = databases.tables(snapshot.is_of_start()).map_err(|error| error.to_diagnostic())?;
    snapshot.add_tables(&tables);
    Ok(tables
        .chunk_by(|a, b| a.containers == b.containers)
        .flat_map(|it| it[0].containers)
        .collect())
}

/// `whose` says who a session's visitor is.
fn read_server(
    server: &Server,
    place: &str,
    whose: impl Fn(&str) -> String,
    snapshot: &mut Snapshot,
) {
    let shared = server.shared_scopes();
    let has_several = shared.iter().filter(|it| it.name == "application").count() > 1;
    let mut scopes = BTreeMap::<_, Vec<Struct>>::new();
    for SharedScope { name, application, visitor, scope } in shared {
        let application = if has_several && name != "server" {
            format!(" in {application:?}")
        } else {
            String::new()
        };
        let owner =
            [&visitor.map(|id| whose(&id)).unwrap_or_default(), &application, place].concat();
        scopes.entry((name.to_string(), owner)).or_default().push(scope);
    }
    for (class, statics) in server.classes().statics() {
        scopes.entry(("static".into(), format!(" of {class}{place}"))).or_default().push(statics);
    }
    for ((name, owner), scopes) in scopes {
        let hidden = match name.as_str() {
            "session" => &ENGINE_KEYS[..],
            "application" => &["applicationname"],
            "server" => &["system"],
            _ => &[],
        };
        snapshot.add_scopes(&name, &owner, &scopes, hidden);
    }
    let cache = server.query_cache();
    snapshot.add_query_cache(place, cache.identity(), cache.results());
}
