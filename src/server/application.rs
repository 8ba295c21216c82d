//! An application: the requests that gave the same name.

use std::hash::BuildHasher;
use std::sync::Arc;

use foldhash::quality::FixedState;
use parking_lot::Mutex;

use super::gate::Gate;
use super::settings::Settings;
use super::{Server, life_cycle};
use crate::concurrency::{self, LockScope};
use crate::heap::Shared;
use crate::literal;
use crate::value::{Component, Result, Struct};

pub struct Application {
    pub name: String,
    /// Made from the name, so that it is the same under every schedule.
    pub number: u64,
    pub gate: Gate,
    pub end_listener: EndListener,
    scope: Shared<Struct>,
}

/// The `Application.cfc` that must hear of the end of an application or a session.
#[derive(Default)]
pub struct EndListener(Mutex<Option<Listener>>);

pub type Listener = (Shared<Component>, Arc<Settings>);

impl EndListener {
    pub fn set(&self, handlers: &Component, settings: Arc<Settings>) {
        self.restore(Some((Shared::new(handlers.clone()), settings)));
    }

    pub fn get(&self) -> Option<Listener> {
        self.0.lock().clone()
    }

    pub fn restore(&self, listener: Option<Listener>) {
        *self.0.lock() = listener;
    }

    pub fn take(&self) -> Option<(Component, Arc<Settings>)> {
        self.0.lock().take().map(|(handlers, settings)| (handlers.into_inner(), settings))
    }
}

impl Application {
    pub fn scope(&self) -> Struct {
        Struct::clone(&self.scope)
    }

    /// Empties the scope, for a fresh start.
    pub fn reset(&self) -> Result<()> {
        self.scope.clear()?;
        self.scope.set(literal!("applicationname"), self.name.as_str())
    }
}

impl Server {
    /// The application that `settings` name, which is made if need be.
    pub(super) fn application(self: &Arc<Self>, settings: &Settings) -> Arc<Application> {
        let (key, now) = (settings.name.to_lowercase(), concurrency::now());
        let mut applications = self.applications.lock();
        if let Some(running) = applications.renew(&key, now, settings.application_timeout) {
            return running;
        }
        let number = FixedState::default().hash_one(&key);
        let application = Arc::new(Application {
            name: settings.name.to_string(),
            number,
            gate: Gate::new(LockScope::Application, number),
            end_listener: EndListener::default(),
            scope: Shared::new(
                Struct::from([("applicationname", settings.name.as_str().into())]).into_ordered(),
            ),
        });
        let expires = now.saturating_add(settings.application_timeout);
        let displaced = applications.insert(key, application.clone(), expires);
        drop(applications);
        if let Some(old) = displaced {
            life_cycle::end_application(self, &old);
        }
        application
    }
}
