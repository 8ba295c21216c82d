//! Sessions. A visitor has one id, and under it a session in each application that it has used.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;
use std::time::Duration;

use uuid::Uuid;

use super::Server;
use super::application::{Application, EndListener};
use super::gate::Gate;
use crate::concurrency::{self, LockScope};
use crate::heap::Shared;
use crate::literal;
use crate::text::Text;
use crate::value::{Date, Result, Struct, Value};

/// The keys of a session that the engine fills with its own ids and times.
pub const ENGINE_KEYS: [&str; 6] =
    ["cfid", "cftoken", "sessionid", "urltoken", "timecreated", "lastvisit"];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct SessionId(Uuid);

impl SessionId {
    /// From the operating system's generator, except in a simulation, which must repeat.
    pub fn random() -> Self {
        let mut bytes = [0; 16];
        if concurrency::is_simulated() {
            bytes.fill_with(|| concurrency::random() as u8);
        } else {
            getrandom::fill(&mut bytes).expect("the system should have a random generator");
        }
        Self(uuid::Builder::from_random_bytes(bytes).into_uuid())
    }

    pub(super) fn number(self) -> u64 {
        self.0.as_u64_pair().1
    }
}

impl FromStr for SessionId {
    type Err = uuid::Error;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.parse().map(Self)
    }
}

impl fmt::Display for SessionId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

pub struct Session {
    pub application: Arc<Application>,
    pub gate: Gate,
    pub end_listener: EndListener,
    scope: Shared<Struct>,
}

impl Session {
    fn new(application: &Arc<Application>, id: SessionId) -> Self {
        let now = Value::Date(Date::now());
        let times =
            [(literal!("timecreated").clone(), now.clone()), (literal!("lastvisit").clone(), now)];
        Self {
            application: application.clone(),
            gate: Gate::new(LockScope::Session, application.number ^ id.number()),
            end_listener: EndListener::default(),
            scope: Shared::new(identifiers(application, id).into_iter().chain(times).collect()),
        }
    }

    pub fn scope(&self) -> Struct {
        Struct::clone(&self.scope)
    }

    /// Writes a new id into the scope.
    pub fn relabel(&self, id: SessionId) -> Result<()> {
        let mut entries = identifiers(&self.application, id).into_iter();
        entries.try_for_each(|(key, value)| self.scope.set(&key, value))
    }
}

fn identifiers(application: &Application, id: SessionId) -> [(Text, Value); 4] {
    [
        (literal!("cfid").clone(), id.to_string().into()),
        (literal!("cftoken").clone(), literal!("0").into()),
        (literal!("sessionid").clone(), format!("{}_{id}_0", application.name).into()),
        (literal!("urltoken").clone(), format!("CFID={id}&CFTOKEN=0").into()),
    ]
}

impl Server {
    /// Whether `id` has a session that has not expired, and so is one that this server issued.
    pub(super) fn knows(&self, id: SessionId) -> bool {
        let (numbers, now) = (self.application_numbers(), concurrency::now());
        let sessions = self.sessions.lock();
        numbers.into_iter().any(|number| sessions.is_live(&(number, id), now))
    }

    /// The session of `id`, if it has one in this application.
    pub(super) fn resume_session(
        &self,
        application: &Application,
        id: SessionId,
        timeout: Duration,
    ) -> Option<Arc<Session>> {
        self.sessions.lock().renew(&(application.number, id), concurrency::now(), timeout)
    }

    /// The session of `id`, which is made if need be, and the one that had to end for it.
    pub(super) fn open_session(
        &self,
        application: &Arc<Application>,
        id: SessionId,
        timeout: Duration,
    ) -> (Arc<Session>, Option<Arc<Session>>) {
        let (key, now) = ((application.number, id), concurrency::now());
        let session = Arc::new(Session::new(application, id));
        let mut sessions = self.sessions.lock();
        match sessions.renew(&key, now, timeout) {
            Some(running) => (running, None),
            None => (session.clone(), sessions.insert(key, session, now.saturating_add(timeout))),
        }
    }

    /// Moves a visitor's sessions to a new id, so that the old one opens none of them.
    pub(super) fn move_sessions(&self, old: SessionId, new: SessionId) {
        for number in self.application_numbers() {
            self.sessions.lock().rename(&(number, old), (number, new));
        }
    }

    fn application_numbers(&self) -> Vec<u64> {
        self.applications.lock().iter().map(|(_, application)| application.number).collect()
    }
}
