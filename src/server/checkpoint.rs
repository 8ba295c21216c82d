//! Returning a server to an earlier time, for `race`. What its scopes hold is a `Journal`'s business.

use std::sync::Arc;

use super::Server;
use super::application::{Application, EndListener, Listener};
use super::expiring::Expiring;
use super::gate::Gate;
use super::session::{Session, SessionId};
use crate::database::Cache;
use crate::interpreter::Loaded;

/// A server on which no request or thread is running.
pub struct Checkpoint {
    pub server: Arc<Server>,
    applications: Expiring<String, Application>,
    sessions: Expiring<(u64, SessionId), Session>,
    /// For each of those applications and sessions, whether it has started, and who hears of its end.
    stages: Vec<(bool, Option<Listener>)>,
    classes: Loaded,
    query_cache: Cache,
}

impl Checkpoint {
    pub fn of(server: &Arc<Server>) -> Self {
        // Made now, so that it does not belong to whichever request first asks for it.
        server.scope();
        let mut checkpoint = Self {
            server: server.clone(),
            applications: server.applications.lock().clone(),
            sessions: server.sessions.lock().clone(),
            stages: vec![],
            classes: server.classes.loaded(),
            query_cache: server.query_cache.copy(),
        };
        let stages = checkpoint.life_cycles().map(|(gate, end)| (gate.has_opened(), end.get()));
        checkpoint.stages = stages.collect();
        checkpoint
    }

    pub fn restore(&self) {
        let server = &self.server;
        *server.applications.lock() = self.applications.clone();
        *server.sessions.lock() = self.sessions.clone();
        for ((gate, end), (has_opened, listener)) in self.life_cycles().zip(&self.stages) {
            gate.restore(*has_opened);
            end.restore(listener.clone());
        }
        server.classes.return_to(&self.classes);
        server.query_cache.return_to(&self.query_cache);
    }

    fn life_cycles(&self) -> impl Iterator<Item = (&Gate, &EndListener)> {
        let applications = self.applications.iter().map(|(_, it)| (&it.gate, &it.end_listener));
        applications.chain(self.sessions.iter().map(|(_, it)| (&it.gate, &it.end_listener)))
    }
}
