//! One request and its response, as the interpreter sees them.

use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use http::header::{HeaderValue, SET_COOKIE};
use parking_lot::{MappedMutexGuard, Mutex, MutexGuard};

use super::cookies::Jar;
use super::membership::Membership;
use super::response::Draft;
use super::settings::Settings;
use super::{Request, Server, fields, life_cycle, scopes, script_protect};
use crate::concurrency::{self, LockTable};
use crate::database::{Cache, Databases};
use crate::diagnostic::Diagnostic;
use crate::interpreter::{Classes, Frame, Head, Host};
use crate::project::{Lookup, Resolver};
use crate::syntax::tree::Scope;
use crate::text::Text;
use crate::value::{Error, Result, Struct, Value};

/// The request's threads share it, so none of its locks is held while a scope is read or written.
pub struct Exchange {
    pub server: Arc<Server>,
    pub request: Request,
    pub membership: Mutex<Membership>,
    pub draft: Mutex<Draft>,
    started: Duration,
    jar: OnceLock<Jar>,
}

impl Exchange {
    pub fn new(server: &Arc<Server>, request: Request) -> Arc<Self> {
        server.exchanges.fetch_add(1, SeqCst);
        Arc::new(Self {
            server: server.clone(),
            membership: Mutex::new(Membership::new(&request)),
            request,
            draft: Mutex::default(),
            started: concurrency::now(),
            jar: OnceLock::new(),
        })
    }

    pub fn settings(&self) -> Arc<Settings> {
        self.membership.lock().settings.clone()
    }

    /// Adds output to the response, whose head is then settled.
    pub fn write(&self, output: String) -> Result<()> {
        let cookies = self.jar.get().map_or(Ok(vec![]), Jar::changes);
        let mut draft = self.draft.lock();
        if draft.encoding.is_none() {
            draft
                .head
                .headers
                .extend(cookies.iter().flatten().map(|line| (SET_COOKIE, line.clone())));
        }
        draft.write(output);
        cookies.map(drop)
    }

    /// Does nothing once the head has been sent.
    pub fn send_cookie(&self, line: HeaderValue) {
        if let Some(mut head) = self.head() {
            head.headers.append(SET_COOKIE, line);
        }
    }

    fn resolver<'a>(&'a self, settings: &'a Settings) -> Resolver<'a> {
        let (project, page_folder) = (&*self.server.project, self.request.page.folder());
        Resolver { project, mappings: &settings.mappings, page_folder }
    }

    fn jar(&self) -> &Jar {
        let filter = || script_protect::filter(&self.settings(), Scope::Cookie);
        self.jar.get_or_init(|| Jar::new(&self.request.headers, filter()))
    }
}

impl Drop for Exchange {
    fn drop(&mut self) {
        self.server.exchanges.fetch_sub(1, SeqCst);
    }
}

impl Host for Exchange {
    fn locks(&self) -> &LockTable {
        &self.server.locks
    }

    fn databases(&self) -> &Databases {
        &self.server.databases
    }

    fn query_cache(&self) -> &Cache {
        &self.server.query_cache
    }

    fn classes(&self) -> &Classes {
        &self.server.classes
    }

    fn template(&self, path: &str, folder: &Path) -> Lookup {
        self.resolver(&self.settings()).template(path, folder)
    }

    fn component(&self, name: &str, from: Option<&Path>) -> Lookup {
        self.resolver(&self.settings()).component(name, from)
    }

    fn component_names(&self, file: &Path) -> Vec<String> {
        self.resolver(&self.settings()).component_names(file)
    }

    fn root(&self) -> &Path {
        self.server.project.root()
    }

    fn expand_path(&self, path: &str) -> PathBuf {
        self.resolver(&self.settings()).expand(path)
    }

    fn scope(&self, scope: Scope) -> Result<Struct> {
        let is_on = |setting| self.settings().is_on(setting) == Some(true);
        let filter = || script_protect::filter(&self.settings(), scope);
        match scope {
            Scope::Server => Ok(self.server.scope()),
            Scope::Application => Ok(self.application().scope()),
            Scope::Session => Ok(self.session()?.scope()),
            Scope::Url => fields::url(&self.request, is_on("sameUrlFieldsAsArray"), filter()),
            Scope::Form => fields::form(&self.request, is_on("sameFormFieldsAsArray"), filter()),
            Scope::Cookie => Ok(Struct::clone(&self.jar().scope)),
            Scope::Cgi => {
                let cgi = scopes::cgi(&self.request, filter());
                let is_writable = self.settings().is_on("cgiReadOnly") == Some(false);
                Ok(if is_writable { cgi } else { cgi.read_only() })
            }
            other => Err(Error::unsupported(format_args!("the [{}] scope", other.name()))),
        }
    }

    fn report(&self, report: Diagnostic) {
        (self.server.reporter)(report);
    }

    fn page(&self) -> &Path {
        &self.request.page.file
    }

    fn request_data(&self) -> Struct {
        scopes::request_data(&self.request)
    }

    fn set_timeout(&self, timeout: Option<Duration>) {
        concurrency::set_deadline(timeout.map(|timeout| self.started.saturating_add(timeout)));
    }

    fn head(&self) -> Option<MappedMutexGuard<'_, Head>> {
        MutexGuard::try_map(self.draft.lock(), |it| it.encoding.is_none().then_some(&mut it.head))
            .ok()
    }

    fn set_cookie(&self, name: &Text, attributes: &Struct) -> Result<()> {
        self.send_cookie(self.jar().set(name, attributes)?);
        Ok(())
    }

    fn flush(&self, output: String) -> Result<()> {
        self.write(output)?;
        let mut draft = self.draft.lock();
        Error::check_bytes(draft.body.len())?;
        if let Some(sink) = self.request.sink.as_ref().filter(|_| !draft.closed) {
            let body = std::mem::take(&mut draft.body);
            sink.send(&draft.head, body);
        }
        Ok(())
    }

    fn replace_body(&self, body: Vec<u8>) {
        let mut draft = self.draft.lock();
        (draft.body, draft.closed) = (body, true);
    }

    fn setting(&self, name: &str) -> Option<Value> {
        self.settings().get(name)
    }

    fn all_settings(&self) -> Result<Struct> {
        self.settings().to_struct()
    }

    fn configure(&self, attributes: Vec<(Text, Value)>, update: bool) -> Result<()> {
        let old = self.settings();
        let kept = if update { old.given.to_vec() } else { vec![] };
        let folder = old.mappings.application_folder.clone();
        self.join(Settings::read(folder, self.root(), [kept, attributes].concat())?);
        Ok(())
    }

    fn stop_application(&self, frame: &mut Frame) -> Result<()> {
        let application = self.application();
        application.gate.close(&self.server.gates, || {
            let ended = life_cycle::on_application_end(frame, &application);
            application.reset().and(ended)
        })?
    }

    fn invalidate_session(&self) -> Result<()> {
        self.leave_session()
    }

    fn rotate_session(&self) -> Result<()> {
        let session = self.session()?;
        session.relabel(self.change_id()?)
    }
}
