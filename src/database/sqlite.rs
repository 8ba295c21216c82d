//! The embedded SQLite.
//!
//! An in-memory database is one connection, in a pool of one. Holding that connection is holding the
//! write lock, which is how `FOR UPDATE` works; on a file, `BEGIN IMMEDIATE` takes it.

use std::cell::Cell;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use rusqlite::hooks::Action;
use rusqlite::types::{Assign, Null, ValueRef};
use rusqlite::{ErrorCode, ToSql, ffi};

use super::connection::{Connection, Control, Patience, Statement};
use super::heading::Epoch;
use super::sql::Verb;
use super::{Datasource, Parameter, Reply, refusal, reply};
use crate::heap::budget::{self, Exhausted};
use crate::value::{Cells, Error, Result, Value};

/// How many of SQLite's instructions pass between two looks at whether to stop.
pub const INSTRUCTIONS_PER_CHECK: u16 = 20_000;

const PREPARED_STATEMENTS: usize = 128;

thread_local! {
    /// That of the running statement, for SQLite's callbacks.
    static PATIENCE: Cell<Patience> = Cell::default();
    /// Set while a statement is being stopped for want of memory, which its rollback may then free.
    static EXHAUSTED: Cell<Option<Exhausted>> = const { Cell::new(None) };
}

/// For a progress handler, since SQLite does not use cfmini's allocator.
pub fn is_out_of_memory() -> bool {
    budget::look_soon();
    EXHAUSTED.set(budget::check().err());
    EXHAUSTED.get().is_some()
}

pub struct Sqlite {
    connection: rusqlite::Connection,
    epoch: Epoch,
}

impl Sqlite {
    pub fn open(datasource: &Datasource) -> Result<Self> {
        let path = if datasource.is_in_memory() { ":memory:" } else { &datasource.address };
        if path.contains('?') && !path.starts_with("file:") {
            return Err(Error::unsupported("an option after an SQLite file's name")
                .hint("SQLite's own options go in a URI: jdbc:sqlite:file:shop.db?mode=ro"));
        }
        let mut connection = rusqlite::Connection::open(path).map_err(|error| {
            // The driver's message quotes the path, and with it the options of a URI.
            let options = path.find('?').map_or("", |at| &path[at..]);
            refusal(error.to_string().replace(options, ""), "", ffi::SQLITE_CANTOPEN)
        })?;
        connection.set_prepared_statement_cache_capacity(PREPARED_STATEMENTS);
        let must_stop = || PATIENCE.get().check().is_err();
        connection.progress_handler(
            INSTRUCTIONS_PER_CHECK.into(),
            Some(move || must_stop() || is_out_of_memory()),
        )?;
        let mut since = Instant::now();
        connection.busy_handler(Some(move |tries| {
            if tries == 0 {
                since = Instant::now();
            }
            std::thread::sleep(Duration::from_millis(1));
            !must_stop() && PATIENCE.get().outlasts(since.elapsed())
        }))?;
        Ok(Self { connection, epoch: Epoch::begin() })
    }

    fn execute(&mut self, statement: &Statement) -> Result<Reply> {
        let mut prepared = self.connection.prepare_cached(&statement.text)?;
        execute(&self.connection, &mut self.epoch, &mut prepared, statement)
    }

    fn insert(&mut self, statement: &Statement) -> Result<Reply> {
        let (before, again) = (self.connection.last_insert_rowid(), Arc::<AtomicBool>::default());
        let seen = again.clone();
        self.connection.update_hook(Some(move |action, _: &str, _: &str, id| {
            seen.fetch_or(action == Action::SQLITE_INSERT && id == before, Relaxed);
        }))?;
        let reply = self.execute(statement);
        self.connection.update_hook(None::<fn(Action, &str, &str, i64)>)?;
        let mut reply = reply?;
        add_key(&mut reply, (before, self.connection.last_insert_rowid()), again.load(Relaxed));
        Ok(reply)
    }

    #[inline]
    fn patiently<T>(patience: Patience, action: impl FnOnce() -> Result<T>) -> Result<T> {
        PATIENCE.set(patience);
        // SQLite says only that it was interrupted, and not why.
        action().map_err(|error| patience.check().err().unwrap_or(error))
    }
}

impl Connection for Sqlite {
    fn run(&mut self, statement: &Statement) -> Result<Reply> {
        Self::patiently(Patience::new(statement.options.timeout), || {
            if statement.sql.for_update && self.connection.is_autocommit() {
                self.connection.execute_batch("BEGIN IMMEDIATE; ROLLBACK")?;
            }
            if wants_key(statement) { self.insert(statement) } else { self.execute(statement) }
        })
    }

    fn control(&mut self, control: Control) -> Result<()> {
        let (sql, timeout) = match control {
            Control::Begin(_, timeout) => ("BEGIN IMMEDIATE".into(), timeout),
            other => (other.standard_sql(), None),
        };
        Self::patiently(Patience::new(timeout), || Ok(self.connection.execute_batch(&sql)?))
    }

    fn kept_transaction(&self) -> bool {
        !self.connection.is_autocommit()
    }
}

pub fn execute(
    connection: &rusqlite::Connection,
    epoch: &mut Epoch,
    prepared: &mut rusqlite::Statement,
    statement: &Statement,
) -> Result<Reply> {
    let verb = statement.sql.verb;
    let (mut reply, mut heading) = (Reply::default(), statement.sql.heading.borrow_mut());
    epoch.end_if_new(prepared);
    let mut start_columns = |prepared: &rusqlite::Statement| {
        epoch.end_if_recompiled(prepared);
        heading.refresh(prepared, &statement.text, *epoch);
        Vec::from_iter(heading.names.iter().map(|name| (name.clone(), Cells::new())))
    };
    let mut rows = prepared.query(rusqlite::params_from_iter(&statement.parameters))?;
    // The columns are certain only after the first step, since the schema may have changed.
    while let Some(row) = rows.next()? {
        if reply.columns.is_empty() {
            reply.columns = start_columns(row.as_ref());
        }
        if reply.record_count() < statement.max_rows() {
            reply.push_row(|index| cell(row.get_ref_unwrap(index)))?;
        } else if verb == Verb::Select {
            break;
        }
    }
    drop(rows);
    if reply.columns.is_empty() {
        reply.columns = start_columns(prepared);
    }
    for &index in &heading.dates {
        reply.columns[index].1.iter_mut().for_each(read_as_date);
    }

    if matches!(verb, Verb::Insert | Verb::Change) {
        reply.affected = connection.changes();
    }
    Ok(reply)
}

/// Whether the statement may make a key that somebody will look at.
pub fn wants_key(statement: &Statement) -> bool {
    statement.sql.verb == Verb::Insert && statement.options.wants_keys
}

/// Adds the key that an insert made, given the connection's last one from before and after it.
///
/// An upsert that updates, or a table without row ids, leaves that of some earlier insert, which
/// may be another request's. So an unchanged key counts only if it was seen to be inserted `again`.
pub fn add_key(reply: &mut Reply, (before, after): (i64, i64), again: bool) {
    if reply.affected > 0 && (after != before || again) {
        reply.generated.push(("generatedKey".into(), reply::integer(after)));
    }
}

#[inline]
fn cell(value: ValueRef) -> Result<Value> {
    Ok(match value {
        ValueRef::Null => Value::Null,
        ValueRef::Integer(integer) => reply::integer(integer),
        ValueRef::Real(number) => number.into(),
        ValueRef::Text(bytes) => reply::text(bytes)?,
        ValueRef::Blob(bytes) => reply::binary(bytes)?,
    })
}

fn read_as_date(cell: &mut Value) {
    if let Value::Text(text) = cell {
        *cell = reply::date(text);
    }
}

impl ToSql for Parameter {
    fn to_sql(&self, slot: Assign) -> rusqlite::Result<()> {
        match self {
            Self::Null => Null.to_sql(slot),
            Self::Bool(bool) => bool.to_sql(slot),
            Self::Integer(integer) => integer.to_sql(slot),
            Self::Untyped(whole) if *whole as i64 as f64 == *whole => (*whole as i64).to_sql(slot),
            Self::Float(number) | Self::Untyped(number) => number.to_sql(slot),
            Self::Decimal(digits) => match digits.parse::<i64>() {
                Ok(whole) => whole.to_sql(slot),
                Err(_) => digits.parse::<f64>().ok().to_sql(slot),
            },
            Self::Text(text) => text.as_str().to_sql(slot),
            Self::Binary(bytes) => bytes.to_sql(slot),
            Self::Date(_) | Self::Time(_) | Self::Timestamp(_) => self.to_string().to_sql(slot),
        }
    }
}

impl From<rusqlite::Error> for Error {
    #[cold]
    fn from(error: rusqlite::Error) -> Self {
        if let Some(exhausted) = EXHAUSTED.take() {
            return exhausted.into();
        }
        let (cause, message) = match error {
            rusqlite::Error::SqlInputError { error, msg, .. } => (Some(error), msg),
            other => (other.sqlite_error().copied(), other.to_string()),
        };
        let violation = cause.is_some_and(|cause| cause.code == ErrorCode::ConstraintViolation);
        // JDBC gives the primary result code, which is the low byte of the extended one.
        let code = cause.map_or(0, |cause| cause.extended_code.get() & 0xff);
        refusal(message, if violation { "23000" } else { "" }, code)
    }
}
