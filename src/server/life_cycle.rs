//! The order in which a request runs `Application.cfc` or `Application.cfm`, and its page.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use http::StatusCode;

use super::application::Application;
use super::exchange::Exchange;
use super::session::Session;
use super::settings::Settings;
use super::{Page, Response, Server, Visitor, fields};
use crate::concurrency::{self, Interrupt};
use crate::interpreter::{Frame, Host, Interpreter};
use crate::project::paths;
use crate::syntax::tree::Template;
use crate::text::Text;
use crate::value::{self, Component, Ending, Error, Result, Value};
use crate::{limits, literal};

/// How long `onError` may take after the request's own time has run out.
const GRACE: Duration = Duration::from_secs(5);

/// How much of a request is run.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    /// The code of `Application.cfc` that is outside its functions.
    Constructor,
    /// That, and `onApplicationStart`. It fails if the application does not start.
    ApplicationStart,
    Page,
}

pub fn run(exchange: &Arc<Exchange>, extent: Extent) -> Response {
    exchange.set_timeout(Some(limits::REQUEST_TIME));
    let mut interpreter = Interpreter::new(exchange.clone());
    let mut cycle = LifeCycle { exchange, extent, event: None, handled: None, missing: false };
    let outcome = interpreter.enter(|frame| cycle.run(frame));
    let written = exchange.write(interpreter.take_output());
    let threads = interpreter.threads();
    let error = threads.check_supported().and(unless_aborted(outcome)).and(written).err();

    let mut draft = exchange.draft.lock();
    let (mut head, body) = (std::mem::take(&mut draft.head), std::mem::take(&mut draft.body));
    draft.closed = true;
    head.status = match &error {
        None => head.status,
        Some(_) if cycle.missing => StatusCode::NOT_FOUND,
        Some(error) if error.kind == fields::BAD_REQUEST => StatusCode::BAD_REQUEST,
        Some(_) => StatusCode::INTERNAL_SERVER_ERROR,
    };
    Response { head, body, error, handled: cycle.handled, threads }
}

struct LifeCycle<'a> {
    exchange: &'a Exchange,
    extent: Extent,
    /// The handler that failed.
    event: Option<&'static Text>,
    handled: Option<Error>,
    /// Whether the page does not exist.
    missing: bool,
}

impl LifeCycle<'_> {
    fn run(&mut self, frame: &mut Frame) -> Result<()> {
        let exchange = self.exchange;
        let project = &exchange.server.project;
        let file = project.application_file(exchange.request.page.folder());
        let template = file.map(|file| project.template_at(&file)).transpose()?.flatten();
        let is_component = |it: &Arc<Template>| paths::has_extension(it.source.path(), &["cfc"]);
        if self.extent != Extent::Page && !template.as_ref().is_some_and(is_component) {
            return Ok(());
        }
        let Some(template) = template else { return self.page(frame) };
        let path = template.source.path();
        let folder: Arc<Path> = path.parent().unwrap_or(path).into();
        exchange.membership.lock().settings = Arc::new(Settings::new(folder.clone()));
        if is_component(&template) {
            return self.with_handlers(frame, &template, folder);
        }
        frame.run(&template)?;
        self.page(frame)?;
        project
            .template_in(&folder, "OnRequestEnd.cfm")?
            .map_or(Ok(()), |end| frame.run(&end).map(drop))
    }

    fn with_handlers(
        &mut self,
        frame: &mut Frame,
        template: &Arc<Template>,
        folder: Arc<Path>,
    ) -> Result<()> {
        let handlers = frame.instantiate(template)?;
        let given = handlers.this().inspect(usize::MAX);
        self.exchange.join(Settings::read(folder, self.exchange.root(), given)?);
        frame.forget_application();

        let outcome = match self.extent {
            Extent::Constructor => return Ok(()),
            Extent::ApplicationStart => {
                let refusal = || Error::application("the application did not start");
                return self.start_application(frame, &handlers)?.then_some(()).ok_or_else(refusal);
            }
            Extent::Page => self.events(frame, &handlers),
        };
        let outcome = match outcome {
            Err(error) if error.ending == Some(Ending::Abort) => {
                self.fire(frame, &handlers, literal!("onAbort"), &[self.target()]).map(drop)
            }
            outcome => outcome,
        };
        unless_aborted(outcome).or_else(|error| self.on_error(frame, &handlers, error))
    }

    fn events(&mut self, frame: &mut Frame, handlers: &Component) -> Result<()> {
        if !self.start_application(frame, handlers)? {
            return Ok(());
        }
        self.start_session(frame, handlers)?;
        let target = [self.target()];
        if !self.fire(frame, handlers, literal!("onRequestStart"), &target)? {
            return Ok(());
        }
        let on_missing = literal!("onMissingTemplate");
        if has(handlers, on_missing) && self.template()?.is_none() {
            let answered = self.fire(frame, handlers, on_missing, &target)?;
            return if answered { Ok(()) } else { self.page(frame) };
        }
        if has(handlers, literal!("onRequest")) {
            self.fire(frame, handlers, literal!("onRequest"), &target).inspect_err(|error| {
                self.missing =
                    error.kind == "missinginclude" && matches!(self.template(), Ok(None));
            })?;
        } else {
            self.page(frame)?;
        }
        self.fire(frame, handlers, literal!("onRequestEnd"), &target).map(drop)
    }

    fn start_application(&mut self, frame: &mut Frame, handlers: &Component) -> Result<bool> {
        let (exchange, start) = (self.exchange, literal!("onApplicationStart"));
        let listens = has(handlers, literal!("onApplicationEnd"));
        if !listens && !has(handlers, start) {
            return Ok(true);
        }
        let application = exchange.application();
        application.gate.pass(&exchange.server.gates, || {
            let started = unless_aborted(self.fire(frame, handlers, start, &[]));
            match started {
                Ok(true) if listens => application.end_listener.set(handlers, exchange.settings()),
                Ok(true) => {}
                _ => application.reset()?,
            }
            started
        })
    }

    fn start_session(&mut self, frame: &mut Frame, handlers: &Component) -> Result<()> {
        let (exchange, start) = (self.exchange, literal!("onSessionStart"));
        let listens = has(handlers, literal!("onSessionEnd"));
        if !(listens || has(handlers, start)) || !exchange.settings().session_management {
            return Ok(());
        }
        let session = exchange.session()?;
        let started = session.gate.pass_or_overlap(&exchange.server.gates, || {
            unless_aborted(self.fire(frame, handlers, start, &[]))?;
            if listens {
                session.end_listener.set(handlers, exchange.settings());
            }
            Ok(true)
        });
        started.map(drop)
    }

    fn on_error(&mut self, frame: &mut Frame, handlers: &Component, error: Error) -> Result<()> {
        let timed_out = error.ending == Some(Ending::Interrupted(Interrupt::Deadline));
        if !has(handlers, literal!("onError")) || error.ending.is_some() && !timed_out {
            return Err(error);
        }
        let grace = concurrency::now() + GRACE;
        concurrency::set_deadline(concurrency::deadline().map(|deadline| deadline.max(grace)));
        let exception = frame.exception(&error);
        if let (Some(event), Some(keys)) = (self.event, exception.as_struct()) {
            keys.set(literal!("name"), event)?;
            keys.set(literal!("rootCause"), frame.exception(&error))?;
        }
        let event = self.event.cloned().unwrap_or_default();
        self.handled = Some(error);
        frame.invoke(handlers, literal!("onError"), &[exception, event.into()]).map(drop)
    }

    /// Calls a handler if there is one. Returns false if that does.
    fn fire(
        &mut self,
        frame: &mut Frame,
        handlers: &Component,
        event: &'static Text,
        arguments: &[Value],
    ) -> Result<bool> {
        if !has(handlers, event) {
            return Ok(true);
        }
        let result = frame.invoke(handlers, event, arguments).inspect_err(|error| {
            self.event = Some(event).filter(|_| error.ending != Some(Ending::Abort));
        })?;
        Ok(result.is_null() || result.as_bool() != Some(false))
    }

    fn page(&mut self, frame: &mut Frame) -> Result<()> {
        let Some(template) = self.template()? else {
            self.missing = true;
            let Page { script_name, file, .. } = &*self.exchange.request.page;
            let message = format!("Page [{script_name}] [{}] not found", file.display());
            return Err(Error::new("missinginclude", message));
        };
        frame.run(&template).map(drop)
    }

    fn template(&self) -> Result<Option<Arc<Template>>> {
        self.exchange.server.project.template_at(&self.exchange.request.page.file)
    }

    fn target(&self) -> Value {
        self.exchange.request.page.script_name.as_str().into()
    }
}

/// A private function is no handler, and a closure in `this` is one.
fn has(handlers: &Component, event: &Text) -> bool {
    matches!(handlers.this().get(event), Some(Value::Function(_)))
}

fn unless_aborted<T: Default>(outcome: Result<T>) -> Result<T> {
    outcome.or_else(
        |error| if error.ending == Some(Ending::Abort) { Ok(T::default()) } else { Err(error) },
    )
}

pub fn on_application_end(frame: &mut Frame, application: &Application) -> Result<()> {
    let Some((handlers, _)) = application.end_listener.take() else { return Ok(()) };
    let scope = application.scope().into();
    unless_aborted(frame.invoke(&handlers, literal!("onApplicationEnd"), &[scope]).map(drop))
}

pub fn end_application(server: &Arc<Server>, application: &Arc<Application>) {
    if let Some(listener) = application.end_listener.take() {
        let scopes = [application.scope().into()];
        call_alone(server, listener, (application, None), literal!("onApplicationEnd"), &scopes);
    }
}

pub fn end_session(server: &Arc<Server>, session: &Arc<Session>) {
    if let Some(listener) = session.end_listener.take() {
        let application = &session.application;
        let scopes = [session.scope().into(), application.scope().into()];
        call_alone(
            server,
            listener,
            (application, Some(session)),
            literal!("onSessionEnd"),
            &scopes,
        );
    }
}

/// Calls a handler in a request of its own, whose output goes nowhere.
fn call_alone(
    server: &Arc<Server>,
    (handlers, settings): (Component, Arc<Settings>),
    (application, session): (&Arc<Application>, Option<&Arc<Session>>),
    event: &Text,
    arguments: &[Value],
) {
    let file = handlers.class().blueprint.template.source.path();
    let page = Arc::new(Page::at(server.project.root(), file.into()));
    let exchange = Exchange::new(server, Visitor::new().request(&page));
    {
        let mut membership = exchange.membership.lock();
        membership.settings = settings;
        (membership.application, membership.session) =
            (Some(application.clone()), session.cloned());
    }
    let outer_deadline = concurrency::deadline();
    exchange.set_timeout(Some(limits::REQUEST_TIME));
    let outcome =
        Interpreter::new(exchange.clone()).enter(|frame| frame.invoke(&handlers, event, arguments));
    concurrency::set_deadline(outer_deadline);
    if let Err(error) = unless_aborted(outcome) {
        exchange.report(error.to_diagnostic());
    }
    value::collect_cycles_if_due();
}
