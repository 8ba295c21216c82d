//! Which application and session a request belongs to. Each is looked up when it is first needed.

use std::sync::Arc;

use super::application::Application;
use super::exchange::Exchange;
use super::session::{Session, SessionId};
use super::settings::Settings;
use super::{Request, cookies, life_cycle};
use crate::concurrency::{self, AccessKind};
use crate::interpreter::Host;
use crate::literal;
use crate::value::{Date, Error, Result};

pub struct Membership {
    pub settings: Arc<Settings>,
    pub application: Option<Arc<Application>>,
    pub session: Option<Arc<Session>>,
    /// The visitor's id, once it is known to be one that this server issued.
    id: Option<SessionId>,
}

impl Membership {
    pub fn new(request: &Request) -> Self {
        let settings = Arc::new(Settings::new(request.page.folder().into()));
        Self { settings, application: None, session: None, id: request.issued }
    }
}

impl Exchange {
    /// Enters the application that `settings` describe, and keeps the visitor's session there alive.
    pub fn join(&self, settings: Settings) {
        let application = self.server.application(&settings);
        if settings.request_timeout.is_some() {
            self.set_timeout(settings.request_timeout.filter(|timeout| !timeout.is_zero()));
        }
        self.touch_sessions(AccessKind::Read);
        let mut membership = self.membership.lock();
        let resumed = membership.id.into_iter().chain(self.claimed_ids()).find_map(|id| {
            Some((id, self.server.resume_session(&application, id, settings.session_timeout)?))
        });
        let (id, session) = resumed.filter(|_| settings.session_management).unzip();
        let (settings, application) = (Arc::new(settings), Some(application));
        *membership = Membership { settings, application, session, id: id.or(membership.id) };
    }

    pub fn application(&self) -> Arc<Application> {
        let known = self.membership.lock().application.clone();
        known.unwrap_or_else(|| {
            let application = self.server.application(&self.settings());
            self.membership.lock().application.get_or_insert(application).clone()
        })
    }

    pub fn session(&self) -> Result<Arc<Session>> {
        let known = self.membership.lock().session.clone();
        let session = known.map_or_else(|| self.open_session(), Ok)?;
        // To `race`, this write would be a conflict between any two requests of a session.
        if !concurrency::is_simulated() {
            session.scope().set(literal!("lastvisit"), Date::now())?;
        }
        Ok(session)
    }

    fn open_session(&self) -> Result<Arc<Session>> {
        let (application, settings) = (self.application(), self.settings());
        if !settings.session_management {
            let hint = "set `this.sessionManagement = true` in Application.cfc";
            return Err(Error::expression("session scope is not enabled").hint(hint));
        }
        self.touch_sessions(AccessKind::Read);
        let mut membership = self.membership.lock();
        let adopted =
            membership.id.or_else(|| self.claimed_ids().find(|&id| self.server.knows(id)));
        let id = adopted.unwrap_or_else(SessionId::random);
        let (session, displaced) =
            self.server.open_session(&application, id, settings.session_timeout);
        (membership.id, membership.session) = (Some(id), Some(session.clone()));
        drop(membership);
        if let Some(old) = displaced {
            life_cycle::end_session(&self.server, &old);
        }
        if adopted.is_none() {
            self.announce(id)?;
        }
        Ok(session)
    }

    /// Ends the session. The next one has another id.
    pub fn leave_session(&self) -> Result<()> {
        let session = self.session()?;
        let id = self.change_id()?;
        self.membership.lock().session = None;
        self.server.sessions.lock().remove(&(session.application.number, id));
        life_cycle::end_session(&self.server, &session);
        Ok(())
    }

    pub fn change_id(&self) -> Result<SessionId> {
        self.touch_sessions(AccessKind::Write);
        let new = SessionId::random();
        let old = self.membership.lock().id.replace(new);
        if let Some(old) = old {
            self.server.move_sessions(old, new);
        }
        self.announce(new).map(|()| new)
    }

    /// Tells a simulation that it matters which request of a visitor looks for the session first.
    fn touch_sessions(&self, kind: AccessKind) {
        if let Some(id) = self.request.issued {
            concurrency::touch_engine_state(id.number() as u32, kind);
        }
    }

    /// The ids in the request's cookies. A URL or a form is never asked, since links get passed on.
    fn claimed_ids(&self) -> impl Iterator<Item = SessionId> {
        let cookies = cookies::received(&self.request.headers);
        let ours = cookies.filter(|cookie| cookie.name().eq_ignore_ascii_case(cookies::SESSION));
        ours.filter_map(|cookie| cookie.value().parse().ok())
    }

    fn announce(&self, id: SessionId) -> Result<()> {
        let settings = self.settings();
        if settings.is_on("setClientCookies") != Some(false) {
            self.send_cookie(cookies::session(id.to_string(), &settings)?);
        }
        Ok(())
    }
}
