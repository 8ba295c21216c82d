//! Many open transactions on one SQLite connection.
//!
//! At most one is *in* the database, as SQLite's own open transaction. When another has its turn,
//! that one's rows are read out and rolled back, to be put in again before its next statement.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use parking_lot::Mutex;
use rusqlite::backup::Backup;
use rusqlite::hooks::{Action, AuthContext};
use rusqlite::{Connection, ErrorCode};

use super::changes::{Changes, RowId, Touched};
use super::contents::Contents;
use super::footprint::Footprint;
use super::{contents, functions, locking, schema};
use crate::database::heading::Epoch;
use crate::database::sqlite::{self, INSTRUCTIONS_PER_CHECK};
use crate::database::{Reply, Statement, failure};
use crate::limits;
use crate::value::{Error, Result};

/// The table that a change to the schema writes.
const SCHEMA: &str = "sqlite_schema";

pub struct Store {
    connection: Connection,
    heard: Arc<Mutex<Heard>>,
    inside: Option<Inside>,
    /// The work of the other open transactions.
    aside: BTreeMap<u32, Changes>,
    savepoints: BTreeMap<u32, Vec<Changes>>,
    /// Each table whose keys the database has chosen, and its key column.
    generated: BTreeMap<String, String>,
    /// The tables that statements have tried to write since the last checkpoint.
    written: BTreeSet<String>,
}

/// A copy of a store in which no transaction is open.
pub struct Saved {
    connection: Mutex<Connection>,
    generated: BTreeMap<String, String>,
}

fn copy(from: &Connection, to: &mut Connection) -> Result<()> {
    const ALL_PAGES: i32 = -1;
    Ok(Backup::new(from, to)?.step(ALL_PAGES).map(drop)?)
}

/// What SQLite's callbacks have said since the statement began.
#[derive(Default)]
struct Heard {
    footprint: Footprint,
    rows: Vec<(Action, RowId)>,
    instructions: u64,
}

/// The transaction whose rows are in the database.
struct Inside {
    transaction: u32,
    touched: Touched,
    /// Whether it has done something that rows cannot describe, so that it cannot be set aside.
    pinned: bool,
}

pub enum Attempt {
    Done(Result<Reply>),
    /// Nothing has changed, since it lacks these locks. `coarse` says why, if they are too many.
    Needs {
        rows: Vec<RowId>,
        coarse: Option<&'static str>,
    },
    /// Nothing has changed, since a key clashes with one that this transaction has not committed.
    Clashes(u32),
}

impl Store {
    pub fn new() -> Result<Self> {
        let mut connection = Connection::open_in_memory()?;
        functions::install(&connection)?;
        let heard = Arc::<Mutex<Heard>>::default();
        let [authorizer, updates, progress] = [(); 3].map(|()| heard.clone());
        connection
            .authorizer(Some(move |it: AuthContext| authorizer.lock().footprint.note(it.action)))?;
        connection.update_hook(Some(move |action, _: &str, table: &str, id| {
            updates.lock().rows.push((action, RowId { table: table.into(), id }));
        }))?;
        connection.progress_handler(
            INSTRUCTIONS_PER_CHECK.into(),
            Some(move || {
                let mut heard = progress.lock();
                heard.instructions += u64::from(INSTRUCTIONS_PER_CHECK);
                heard.instructions > limits::SIMULATED_SQL_INSTRUCTIONS
                    || sqlite::is_out_of_memory()
            }),
        )?;
        Ok(Self {
            connection,
            heard,
            inside: None,
            aside: BTreeMap::new(),
            savepoints: BTreeMap::new(),
            generated: BTreeMap::new(),
            written: BTreeSet::new(),
        })
    }

    fn take_heard(&self) -> Heard {
        std::mem::take(&mut self.heard.lock())
    }

    pub fn footprint(&self, statement: &Statement) -> Result<Footprint> {
        self.take_heard();
        match self.prepare(statement) {
            Err(error)
                if error.sqlite_error_code()
                    == Some(ErrorCode::AuthorizationForStatementDenied) =>
            {
                Err(Error::unsupported("in a simulation, SQL that opens a file"))
            }
            Err(error) => Err(error.into()),
            Ok(_) => Ok(self.take_heard().footprint),
        }
    }

    fn prepare(&self, statement: &Statement) -> rusqlite::Result<rusqlite::Statement<'_>> {
        // SQLite refuses a sequence for a key that is no single integer, and such a key needs none.
        let rewritten =
            schema::with_sequence(&statement.text).map(|sql| self.connection.prepare(&sql));
        rewritten.and_then(Result::ok).map_or_else(|| self.connection.prepare(&statement.text), Ok)
    }

    /// Tries a statement of `transaction`. With `alone`, the transaction is just this one statement.
    pub fn attempt(
        &mut self,
        transaction: u32,
        alone: bool,
        statement: &Statement,
        footprint: &Footprint,
        holds: &dyn Fn(&RowId) -> bool,
    ) -> Result<Attempt> {
        let needs_no_locks = footprint.written().next().is_none() && !statement.sql.for_update;
        if needs_no_locks && !footprint.changes_schema {
            if alone {
                self.set_aside()?
            } else {
                self.enter(transaction)?
            }
            return Ok(Attempt::Done(self.execute(statement)));
        }
        self.written.extend(footprint.written().cloned());
        if footprint.changes_schema {
            self.written.insert(SCHEMA.into());
        }
        self.enter(transaction)?;
        self.connection.execute_batch("SAVEPOINT attempt")?;
        let attempt = self.write(statement, footprint, holds)?;
        if self.connection.is_autocommit() {
            // `OR ROLLBACK`, or an interrupt, has ended the whole transaction.
            self.inside = None;
            return Err(match attempt {
                Attempt::Done(Err(error)) => error,
                _ => failure("The statement ended its transaction"),
            });
        }
        if !matches!(attempt, Attempt::Done(Ok(_))) {
            self.connection.execute_batch("ROLLBACK TO attempt")?;
        }
        self.connection.execute_batch("RELEASE attempt")?;
        match attempt {
            Attempt::Done(Ok(_)) if alone => {
                self.commit(transaction).inspect_err(|_| drop(self.rollback(transaction)))?
            }
            _ if alone => self.rollback(transaction)?,
            _ => {}
        }
        Ok(attempt)
    }

    fn execute(&self, statement: &Statement) -> Result<Reply> {
        self.take_heard();
        let (mut prepared, before) =
            (self.prepare(statement)?, self.connection.last_insert_rowid());
        let reply =
            sqlite::execute(&self.connection, &mut Epoch::begin(), &mut prepared, statement);
        if std::mem::take(&mut self.heard.lock().instructions) > limits::SIMULATED_SQL_INSTRUCTIONS
        {
            return Err(Error::unsupported("in a simulation, a query that runs this long"));
        }
        let mut reply = reply?;
        if sqlite::wants_key(statement) {
            let repeats = |(action, row): &(Action, RowId)| {
                *action == Action::SQLITE_INSERT && row.id == before
            };
            let again = self.heard.lock().rows.iter().any(repeats);
            sqlite::add_key(&mut reply, (before, self.connection.last_insert_rowid()), again);
        }
        Ok(reply)
    }

    /// Runs a statement, and says whether it may stand. If not, the caller undoes it.
    fn write(
        &mut self,
        statement: &Statement,
        footprint: &Footprint,
        holds: &dyn Fn(&RowId) -> bool,
    ) -> Result<Attempt> {
        let (foreseen, coarse) = locking::foresee(&self.connection, statement, footprint)?;
        let reply = match self.execute(statement) {
            Ok(reply) => reply,
            failed => return Ok(Attempt::Done(failed)),
        };
        let inside = self.inside.as_ref().expect("the transaction has entered");
        let mut touched = Touched { old: foreseen, new: BTreeSet::new() };
        for (action, row) in self.take_heard().rows {
            // Where whole tables were foreseen, an id that is not among them is a new one.
            if action == Action::SQLITE_INSERT || coarse.is_some() && !touched.old.contains(&row) {
                touched.new.insert(row);
            } else if !touched.new.contains(&row) {
                touched.old.insert(row);
            }
        }
        touched.old.retain(|row| !inside.touched.new.contains(row));
        let rows = Vec::from_iter(touched.old.iter().filter(|row| !holds(row)).cloned());
        if !rows.is_empty() {
            return Ok(Attempt::Needs { rows, coarse });
        }
        if let Some(other) = self.clash(footprint)? {
            return Ok(Attempt::Clashes(other));
        }
        self.keep(statement, footprint, touched)?;
        Ok(Attempt::Done(Ok(reply)))
    }

    /// Adds a statement that has succeeded to the work of its transaction.
    fn keep(
        &mut self,
        statement: &Statement,
        footprint: &Footprint,
        touched: Touched,
    ) -> Result<()> {
        for table in &footprint.inserted {
            let key = schema::row_key(&self.connection, table)?;
            let generated = key.filter(|key| schema::leaves_out(&statement.text, key));
            self.generated.extend(generated.map(|key| (table.clone(), key)));
        }
        let mut pinned = footprint.changes_schema;
        for table in footprint.written() {
            pinned |= !schema::is_ordinary(&self.connection, table)?;
        }
        let inside = self.inside.as_mut().expect("the transaction has entered");
        inside.pinned |= pinned;
        inside.touched.old.extend(touched.old);
        let new = touched.new.into_iter().filter(|row| !inside.touched.old.contains(row));
        inside.touched.new.extend(new);
        Ok(())
    }

    /// Another transaction whose rows would no longer fit beside this one's.
    fn clash(&self, footprint: &Footprint) -> Result<Option<u32>> {
        for (&other, changes) in &self.aside {
            if footprint.written().any(|table| changes.touches(table)) {
                self.connection.execute_batch("SAVEPOINT clash")?;
                let applied = changes.apply(&self.connection);
                self.connection.execute_batch("ROLLBACK TO clash; RELEASE clash")?;
                if applied.is_err() {
                    return Ok(Some(other));
                }
            }
        }
        Ok(None)
    }

    fn is_inside(&self, transaction: u32) -> bool {
        self.inside.as_ref().is_some_and(|inside| inside.transaction == transaction)
    }

    fn enter(&mut self, transaction: u32) -> Result<()> {
        if self.is_inside(transaction) {
            return Ok(());
        }
        self.set_aside()?;
        self.connection.execute_batch("BEGIN")?;
        let inside =
            self.inside.insert(Inside { transaction, touched: Touched::default(), pinned: false });
        inside.touched =
            self.aside.remove(&transaction).unwrap_or_default().apply(&self.connection)?;
        Ok(())
    }

    fn changes_inside(&self, inside: &Inside) -> Result<Changes> {
        if inside.pinned {
            return Err(Error::unsupported(
                "in a simulation, overlap or a savepoint in a transaction that changes the schema, a virtual table or a table without row ids",
            ));
        }
        Ok(Changes::read(&self.connection, &inside.touched)?)
    }

    fn set_aside(&mut self) -> Result<()> {
        let Some(inside) = &self.inside else { return Ok(()) };
        self.aside.insert(inside.transaction, self.changes_inside(inside)?);
        self.undo()
    }

    /// Rolls back all but the sequences, which never give a key twice.
    fn undo(&mut self) -> Result<()> {
        let inserted =
            self.inside.take().is_some_and(|it| !it.touched.new.is_empty() && !it.pinned);
        let mut sequences: Vec<(String, i64)> = vec![];
        if inserted && self.connection.table_exists(None, "sqlite_sequence")? {
            let mut query =
                self.connection.prepare_cached("SELECT name, seq FROM sqlite_sequence")?;
            sequences = query.query_map([], |row| row.try_into())?.collect::<Result<_, _>>()?;
        }
        self.connection.execute_batch("ROLLBACK")?;
        if !sequences.is_empty() {
            self.connection.execute_batch("DELETE FROM sqlite_sequence")?;
        }
        for sequence in sequences {
            self.connection.execute("INSERT INTO sqlite_sequence VALUES (?, ?)", sequence)?;
        }
        Ok(())
    }

    pub fn commit(&mut self, transaction: u32) -> Result<()> {
        self.enter(transaction)?;
        self.connection.execute_batch("COMMIT")?;
        self.inside = None;
        self.savepoints.remove(&transaction);
        Ok(())
    }

    pub fn rollback(&mut self, transaction: u32) -> Result<()> {
        self.savepoints.remove(&transaction);
        self.aside.remove(&transaction);
        if self.is_inside(transaction) { self.undo() } else { Ok(()) }
    }

    pub fn save(&mut self, transaction: u32, number: usize) -> Result<()> {
        let changes = match &self.inside {
            Some(inside) if inside.transaction == transaction => self.changes_inside(inside)?,
            _ => self.aside.get(&transaction).cloned().unwrap_or_default(),
        };
        let savepoints = self.savepoints.entry(transaction).or_default();
        savepoints.truncate(number);
        savepoints.push(changes);
        Ok(())
    }

    pub fn rollback_to(&mut self, transaction: u32, number: usize) -> Result<()> {
        if self.is_inside(transaction) {
            self.undo()?;
        }
        self.aside.insert(transaction, self.savepoints[&transaction][number].clone());
        Ok(())
    }

    pub fn tables(&self) -> Result<Vec<String>> {
        Ok(schema::tables(&self.connection)?)
    }

    /// What a table holds, once every transaction has ended.
    pub fn committed(&self, table: &str) -> Result<Contents> {
        Ok(contents::read(&self.connection, table, self.generated.get(table))?)
    }

    pub fn may_have_changed(&self, table: &str) -> bool {
        self.written.contains(table) || self.written.contains(SCHEMA)
    }

    pub fn has_changed(&self) -> bool {
        !self.written.is_empty()
    }

    pub fn checkpoint(&mut self) -> Result<Saved> {
        let mut connection = Connection::open_in_memory()?;
        copy(&self.connection, &mut connection)?;
        self.written.clear();
        Ok(Saved { connection: connection.into(), generated: self.generated.clone() })
    }

    pub fn return_to(&mut self, saved: &Saved) -> Result<()> {
        if self.has_changed() {
            copy(&saved.connection.lock(), &mut self.connection)?;
            self.generated.clone_from(&saved.generated);
            self.written.clear();
        }
        Ok(())
    }
}
