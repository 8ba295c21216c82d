//! The database of a simulation: READ COMMITTED, with row locks, on one in-memory SQLite.
//!
//! - Each statement takes effect in one step. It sees the committed rows and its own transaction's,
//!   which `store` arranges.
//! - A write is first tried, to learn which rows it touches. If it lacks the lock on any of them it
//!   is undone, takes the locks and tries again, so it works on what the last holder committed.
//! - Inserts take no row locks. One whose key clashes with an uncommitted row waits for that row's
//!   transaction to end, as it does on PostgreSQL and MySQL.
//! - The locks are ordinary locks of the scheduler, so a cycle with a `cflock` is a deadlock like any
//!   other.
//! - To the scheduler, a table is two places: its committed rows, which queries read, and its
//!   uncommitted ones, which only other writers run into.

mod changes;
mod client;
mod contents;
mod footprint;
mod functions;
mod locking;
mod schema;
mod store;

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use parking_lot::Mutex;

use self::client::Client;
pub use self::contents::Cell;
pub(super) use self::store::Saved;
use self::store::Store;
use super::connection::{Connection, Statement};
use super::{Datasource, Engine, failure};
use crate::concurrency::{self, Held, TaskId};
use crate::concurrency::{LockFailure, LockId, LockMode, LockRequest, LockTable};
use crate::limits;
use crate::text::Text;
use crate::value::{Error, Result};

thread_local! {
    /// A simulation never leaves its OS thread, and has released every lock when the next begins.
    static LOCKS: &'static LockTable = Box::leak(Box::default());
}

pub(super) struct Model {
    pub name: String,
    /// The real database that this stands in for.
    pub replaces: Option<Engine>,
    /// The containers that the scheduler knows the committed and the uncommitted rows by.
    committed: u32,
    uncommitted: u32,
    store: Mutex<Store>,
    /// Why some lock covered more than a real database's would. That matters once two tasks lock.
    coarse: OnceLock<&'static str>,
    first_locker: OnceLock<TaskId>,
    second_locker: OnceLock<TaskId>,
}

/// A table at the end of a simulation.
pub struct Table {
    /// With the table's name as a key, the places that the scheduler knows it as.
    pub containers: [u32; 2],
    pub datasource: String,
    pub name: String,
    pub columns: Vec<String>,
    /// `None` if nothing has written to it since the last checkpoint.
    pub rows: Option<Vec<Vec<Cell>>>,
}

impl Model {
    pub fn new(datasource: &Datasource) -> Result<Arc<Self>> {
        Ok(Arc::new(Self {
            name: datasource.name.clone(),
            replaces: Some(datasource.engine).filter(|_| !datasource.is_in_memory()),
            committed: concurrency::new_identity(),
            uncommitted: concurrency::new_identity(),
            store: Mutex::new(Store::new()?),
            coarse: OnceLock::new(),
            first_locker: OnceLock::new(),
            second_locker: OnceLock::new(),
        }))
    }

    pub fn connect(self: &Arc<Self>) -> Box<dyn Connection> {
        Box::new(Client::new(self.clone()))
    }

    pub fn tables(&self, all_rows: bool) -> Result<Vec<Table>> {
        let (containers, store) = ([self.committed, self.uncommitted], self.store.lock());
        let table = |name: String| {
            let contents =
                (all_rows || store.may_have_changed(&name)).then(|| store.committed(&name));
            let (columns, rows) = contents.transpose()?.unzip();
            let (datasource, columns) = (self.name.clone(), columns.unwrap_or_default());
            Ok(Table { containers, datasource, name, columns, rows })
        };
        store.tables()?.into_iter().map(table).collect()
    }

    pub fn save(&self) -> Result<Saved> {
        self.store.lock().checkpoint()
    }

    pub fn return_to(&self, saved: &Saved) -> Result<()> {
        self.store.lock().return_to(saved)
    }

    pub fn has_changed(&self) -> bool {
        self.store.lock().has_changed()
    }

    pub fn coarse_locks(&self) -> Option<&'static str> {
        self.second_locker.get().and(self.coarse.get().copied())
    }

    fn lock(&self, name: &str, mode: LockMode, timeout: Option<Duration>) -> Result<Held<'static>> {
        let (me, id) = (concurrency::current(), Text::from(name));
        if *self.first_locker.get_or_init(|| me) != me {
            self.second_locker.get_or_init(|| me);
        }
        let timeout = timeout.or(Some(limits::DATABASE_WAIT));
        let span = concurrency::position();
        let request = LockRequest { id: LockId::Named(&id), mode, timeout, skippable: false, span };
        LOCKS.with(|locks| *locks).acquire(&request).map_err(|failed| match failed {
            LockFailure::Interrupted(interrupt) => interrupt.into(),
            LockFailure::TimedOut { holders, .. } => {
                let error = failure(format!("The wait for the lock on {name} timed out"));
                holders.iter().fold(error, |error, holder| {
                    error.label(holder.span, format!("{} took it here", holder.task))
                })
            }
        })
    }

    /// SQL that the real database may well accept must not pass for a failure that a page can catch.
    fn unprepared(&self, error: Error, statement: &Statement) -> Error {
        let drops =
            statement.text.trim_start().get(..4).is_some_and(|it| it.eq_ignore_ascii_case("drop"));
        match self.replaces {
            Some(engine) if error.ending.is_none() && !drops => {
                let what = format!(
                    "on the empty SQLite that stands in for {} here, this query",
                    engine.name()
                );
                Error::unsupported(what).detail(&error.message).hint(
                    "create the tables in a page that runs first, and keep to SQL that SQLite knows",
                )
            }
            _ => error,
        }
    }
}
