//! One connection to the model: the locks that it takes, and what it tells the scheduler.

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};

use super::Model;
use super::changes::RowId;
use super::footprint::Footprint;
use super::store::Attempt;
use crate::concurrency::{self, Access, AccessKind, Event, Held, LockMode, Part, Seen};
use crate::database::connection::{Connection, Control, Isolation, Statement};
use crate::database::{Engine, Reply, refusal};
use crate::diagnostic::Span;
use crate::text::Text;
use crate::value::{Error, Result};

pub struct Client {
    model: Arc<Model>,
    transaction: Option<Open>,
}

/// A transaction, or a statement outside one. Dropping it releases its locks.
#[derive(Default)]
struct Open {
    id: u32,
    rows: IndexSet<RowId>,
    /// In the order they were taken, which is the order they are released in.
    held: Vec<Held<'static>>,
    /// Its last write to each table. The scheduler hears of these again when a commit makes them visible.
    written: IndexMap<(String, AccessKind), (Span, String)>,
    /// Whether it holds the lock that [`keys_of`] names.
    holds_keys: bool,
    savepoints: Vec<Savepoint>,
}

/// How much a transaction had locked when it set one.
struct Savepoint {
    rows: usize,
    held: usize,
    holds_keys: bool,
}

impl Open {
    fn new() -> Self {
        Self { id: concurrency::new_identity(), ..Self::default() }
    }

    fn lock_keys(&mut self, model: &Model) -> Result<()> {
        // A lock with no position is the engine's own, which reports leave out.
        let here = concurrency::position();
        concurrency::at(Span::default());
        let held = model.lock(&keys_of(self.id), LockMode::Exclusive, None);
        concurrency::at(here);
        self.held.push(held?);
        self.holds_keys = true;
        Ok(())
    }

    fn save(&mut self, number: usize) {
        let (rows, held, holds_keys) = (self.rows.len(), self.held.len(), self.holds_keys);
        self.savepoints.truncate(number);
        self.savepoints.push(Savepoint { rows, held, holds_keys });
    }

    fn release_since(&mut self, number: usize) {
        let Savepoint { rows, held, holds_keys } = self.savepoints[number];
        self.rows.truncate(rows);
        self.holds_keys = holds_keys;
        self.held.truncate(held);
    }
}

impl Client {
    pub fn new(model: Arc<Model>) -> Self {
        Self { model, transaction: None }
    }

    /// Tries the statement until it has all the locks that it needs.
    ///
    /// The outer error is a wait that failed, which ends the transaction. The inner one is the SQL's.
    fn run_with_locks(
        model: &Model,
        open: &mut Open,
        alone: bool,
        statement: &Statement,
        footprint: &Footprint,
    ) -> Result<Result<Reply>> {
        let timeout = statement.options.timeout;
        loop {
            let holds = |row: &RowId| open.rows.contains(row);
            let attempt =
                model.store.lock().attempt(open.id, alone, statement, footprint, &holds)?;
            match attempt {
                Attempt::Done(reply) => return Ok(reply),
                Attempt::Needs { rows, coarse } => {
                    if let Some(why) = coarse {
                        model.coarse.get_or_init(|| why);
                    }
                    for row in rows {
                        let name = format!("row {} of {}.{}", row.id, model.name, row.table);
                        open.rows.insert(row);
                        open.held.push(model.lock(&name, LockMode::Exclusive, timeout)?);
                    }
                }
                Attempt::Clashes(other) => {
                    drop(model.lock(&keys_of(other), LockMode::ReadOnly, timeout)?);
                }
            }
        }
    }

    fn commit(&mut self) -> Result<()> {
        let Some(open) = &self.transaction else { return Ok(()) };
        let model = &self.model;
        if let Some(((table, kind), _)) = open.written.first() {
            concurrency::about_to(access(model.committed, &table.as_str().into(), *kind));
        }
        model.store.lock().commit(open.id)?;
        let here = concurrency::position();
        for ((table, kind), (span, what)) in &open.written {
            concurrency::at(*span);
            for container in [model.committed, model.uncommitted] {
                let table = table.as_str().into();
                concurrency::did(access(container, &table, *kind), Seen::Committed, &|| {
                    what.clone()
                });
            }
        }
        concurrency::at(here);
        self.transaction = None;
        Ok(())
    }

    fn rollback(&mut self) -> Result<()> {
        let Some(open) = self.transaction.take() else { return Ok(()) };
        self.model.store.lock().rollback(open.id)
    }
}

fn access(container: u32, table: &Text, kind: AccessKind) -> Access<'_> {
    Access { container, part: Part::Key(table), kind }
}

/// The lock that a transaction holds while others may clash with its uncommitted keys.
fn keys_of(transaction: u32) -> String {
    format!("the new keys of transaction {transaction:x}")
}

impl Connection for Client {
    fn run(&mut self, statement: &Statement) -> Result<Reply> {
        let model = self.model.clone();
        let footprint = model.store.lock().footprint(statement);
        let footprint = footprint.map_err(|error| model.unprepared(error, statement))?;
        let accesses = footprint.accesses();

        let (mut single, alone) = (None, self.transaction.is_none());
        let open = self.transaction.as_mut().unwrap_or_else(|| single.insert(Open::new()));
        if !alone && !open.holds_keys && footprint.written().next().is_some() {
            open.lock_keys(&model)?;
        }

        if let Some((table, kind)) = accesses.last() {
            concurrency::about_to(access(model.committed, table, *kind));
        }
        let reply = match Self::run_with_locks(&model, open, alone, statement, &footprint) {
            Ok(reply) => reply,
            Err(error) => return self.rollback().and(Err(error)),
        };
        let count = reply.as_ref().map_or(0, Reply::record_count);
        // What a trigger writes, or a change to the schema, is in no count.
        let is_counted = !footprint.changes_schema && footprint.written().count() == 1;
        let has_written = count > 0 || (reply.is_ok() && !is_counted);
        concurrency::note(Event::Statement(statement.text.to_string()));
        for (table, kind) in &accesses {
            // A write that failed or matched no row has changed nothing, but has learnt of the table.
            let is_declined = *kind != AccessKind::Read && !has_written;
            let (kind, seen) = if is_declined {
                (AccessKind::Read, Seen::Declined)
            } else {
                (*kind, Seen::Size(count))
            };
            let tell = |container| {
                concurrency::did(access(container, table, kind), seen, &|| describe(&reply, kind))
            };
            if alone || kind == AccessKind::Read {
                tell(model.committed);
            }
            if kind != AccessKind::Read {
                tell(model.uncommitted);
                let write = (concurrency::position(), describe(&reply, kind));
                open.written.insert((table.to_string(), kind), write);
            }
        }
        reply.map_err(|error| in_terms_of(model.replaces, error))
    }

    fn control(&mut self, control: Control) -> Result<()> {
        let id = self.transaction.as_ref().map_or(0, |open| open.id);
        match control {
            Control::Begin(isolation, _) => {
                let mut open = Open::new();
                if isolation == Some(Isolation::Serializable) {
                    self.model.coarse.get_or_init(|| "serializable transactions ran one at a time");
                    let name = format!("the serializable transactions of {}", self.model.name);
                    open.held.push(self.model.lock(&name, LockMode::Exclusive, None)?);
                }
                self.transaction = Some(open);
                Ok(())
            }
            Control::Commit => self.commit(),
            Control::Rollback => self.rollback(),
            Control::Save(number) => {
                self.transaction.iter_mut().for_each(|open| open.save(number));
                self.model.store.lock().save(id, number)
            }
            Control::RollbackTo(number) => {
                self.model.store.lock().rollback_to(id, number)?;
                // PostgreSQL gives up the row locks taken since the savepoint, and MySQL keeps them.
                if self.model.replaces != Some(Engine::MySql) {
                    self.transaction.iter_mut().for_each(|open| open.release_since(number));
                }
                Ok(())
            }
        }
    }

    fn kept_transaction(&self) -> bool {
        self.transaction.is_some()
    }
}

fn describe(reply: &Result<Reply>, kind: AccessKind) -> String {
    let Ok(reply) = reply else { return "an error".into() };
    match (reply.record_count(), kind) {
        (1, AccessKind::Read) if !reply.columns.is_empty() => {
            let cells =
                reply.columns.iter().map(|(name, cells)| format!("{name} = {:?}", cells[0]));
            Vec::from_iter(cells.take(3)).join(", ")
        }
        (1, _) => "1 row".into(),
        (count, _) => format!("{count} rows"),
    }
}

/// Pages tell a duplicate key by the codes that their own database gives it.
fn in_terms_of(engine: Option<Engine>, error: Error) -> Error {
    let duplicate = error.message.starts_with("UNIQUE constraint failed");
    match engine {
        Some(Engine::Postgres) if duplicate => refusal(&error.message, "23505", 0),
        Some(Engine::MySql) if duplicate => refusal(&error.message, "23000", 1062),
        _ => error,
    }
}
