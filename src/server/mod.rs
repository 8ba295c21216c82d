//! Applications, sessions and the life cycle of a request, for `run`, `serve` and `race` alike.
//!
//! A [`Project`] is what lies on disk, and many servers may share one. A [`Server`] is what requests
//! share while they run: scopes, locks and loaded components. Each request sees both through an
//! `Exchange`, which is the interpreter's `Host`.

mod application;
mod checkpoint;
mod cookies;
mod exchange;
mod expiring;
mod fields;
mod gate;
mod life_cycle;
mod membership;
mod open;
mod request;
mod response;
mod scopes;
mod script_protect;
mod session;
mod settings;

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Arc, OnceLock};

pub use checkpoint::Checkpoint;
pub use cookies::SESSION as SESSION_COOKIE;
pub use life_cycle::Extent;
pub use open::{open_pages, open_web_root, open_working_folder};
use parking_lot::Mutex;
pub use request::{Page, Request, Visitor};
pub use response::{Response, Sink};
pub use session::{ENGINE_KEYS, SessionId};

use self::application::Application;
use self::exchange::Exchange;
use self::expiring::Expiring;
use self::session::Session;
use crate::concurrency::{self, LockTable};
use crate::database::{Cache, Databases};
use crate::diagnostic::Diagnostic;
use crate::heap::{Shared, budget};
use crate::interpreter::{Classes, Interpreter};
use crate::limits;
use crate::project::Project;
use crate::value::{self, Struct};

pub struct Server {
    project: Arc<Project>,
    locks: LockTable,
    /// The engine's own locks, apart from those that CFML can name.
    gates: LockTable,
    classes: Classes,
    /// Several simulated servers may share them.
    databases: Arc<Databases>,
    query_cache: Cache,
    scope: OnceLock<Shared<Struct>>,
    /// By name, in lower case.
    applications: Mutex<Expiring<String, Application>>,
    /// By the application's number and the visitor's id.
    sessions: Mutex<Expiring<(u64, SessionId), Session>>,
    /// How many requests are running, or have a thread that is.
    exchanges: AtomicUsize,
    reporter: Box<dyn Fn(Diagnostic) + Send + Sync>,
}

/// A scope that outlives its requests.
pub struct SharedScope {
    /// `server`, `application` or `session`.
    pub name: &'static str,
    pub application: String,
    /// For a session, the [`Visitor::id`] that it belongs to.
    pub visitor: Option<String>,
    pub scope: Struct,
}

impl Server {
    /// A server that prints what is no part of a response on stderr.
    pub fn new(project: &Arc<Project>, databases: Arc<Databases>) -> Arc<Self> {
        Self::reporting(project, databases, |report| report.emit())
    }

    pub fn reporting(
        project: &Arc<Project>,
        databases: Arc<Databases>,
        reporter: impl Fn(Diagnostic) + Send + Sync + 'static,
    ) -> Arc<Self> {
        Arc::new(Self {
            project: project.clone(),
            locks: LockTable::default(),
            gates: LockTable::default(),
            classes: Classes::default(),
            databases,
            query_cache: Cache::default(),
            scope: OnceLock::new(),
            applications: Mutex::new(Expiring::new(limits::APPLICATIONS)),
            sessions: Mutex::new(Expiring::new(limits::SESSIONS)),
            exchanges: 0.into(),
            reporter: Box::new(reporter),
        })
    }

    /// Runs a request on the current task. Threads that it did not join go on afterwards.
    pub fn handle(self: &Arc<Self>, request: Request) -> Response {
        self.handle_up_to(Extent::Page, request)
    }

    pub fn handle_up_to(self: &Arc<Self>, extent: Extent, request: Request) -> Response {
        budget::begin_job();
        let response = life_cycle::run(&Exchange::new(self, request), extent);
        concurrency::set_deadline(None);
        value::collect_cycles();
        response
    }

    /// An interpreter for a request that has no page and no end, as the REPL's.
    pub fn interpreter(self: &Arc<Self>, sink: Arc<dyn Sink>) -> Interpreter {
        let page = Arc::new(Page::at(self.project.root(), self.project.root().join("repl")));
        let request = Request { sink: Some(sink), ..Visitor::new().request(&page) };
        Interpreter::new(Exchange::new(self, request))
    }

    pub fn classes(&self) -> &Classes {
        &self.classes
    }

    pub fn query_cache(&self) -> &Cache {
        &self.query_cache
    }

    pub fn databases(&self) -> &Databases {
        &self.databases
    }

    /// Whether every request has ended, and every thread that one started.
    pub fn is_idle(&self) -> bool {
        self.exchanges.load(SeqCst) == 0
    }

    /// Ends the sessions and applications that have not been used for their timeout.
    pub fn expire(self: &Arc<Self>) {
        let now = concurrency::now();
        let sessions = self.sessions.lock().remove_expired(now);
        sessions.iter().for_each(|session| life_cycle::end_session(self, session));
        let applications = self.applications.lock().remove_expired(now);
        applications.iter().for_each(|application| life_cycle::end_application(self, application));
    }

    /// Ends every session and application.
    pub fn shut_down(self: &Arc<Self>) {
        let sessions = self.sessions.lock().remove_all();
        for session in sessions {
            budget::begin_job();
            life_cycle::end_session(self, &session);
        }
        let applications = self.applications.lock().remove_all();
        applications.iter().for_each(|application| life_cycle::end_application(self, application));
    }

    /// The shared scopes that requests have made, in an order that does not depend on theirs.
    pub fn shared_scopes(&self) -> Vec<SharedScope> {
        let entry = |name, application: &str, visitor, scope| SharedScope {
            name,
            application: application.into(),
            visitor,
            scope,
        };
        let mut all: Vec<_> = self
            .scope
            .get()
            .into_iter()
            .map(|scope| entry("server", "", None, Struct::clone(scope)))
            .collect();
        for (_, application) in self.applications.lock().iter() {
            all.push(entry("application", &application.name, None, application.scope()));
        }
        for ((_, id), session) in self.sessions.lock().iter() {
            let application = &session.application.name;
            all.push(entry("session", application, Some(id.to_string()), session.scope()));
        }
        all.sort_by_cached_key(|it| (it.name, it.application.clone(), it.visitor.clone()));
        all
    }

    fn scope(&self) -> Struct {
        Struct::clone(self.scope.get_or_init(|| Shared::new(scopes::server(self.project.root()))))
    }
}
