//! What each driver provides, and what it is given.

use std::borrow::Cow;
use std::time::{Duration, Instant};

use smallvec::SmallVec;

use super::{Parameter, Reply, Sql, failure};
use crate::concurrency;
use crate::value::{Error, Result};

pub trait Connection: Send {
    fn run(&mut self, statement: &Statement) -> Result<Reply>;

    fn control(&mut self, control: Control) -> Result<()>;

    /// Whether the transaction is still there, asked after one of its statements failed.
    fn kept_transaction(&self) -> bool;

    /// Whether it can be used again, asked after it has lain in the pool.
    fn is_alive(&mut self) -> bool {
        true
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Control {
    /// With the timeout of its first statement, since in SQLite it is this that waits for the lock.
    Begin(Option<Isolation>, Option<Duration>),
    Commit,
    Rollback,
    /// Savepoints are numbered from 0, so that no name from a page reaches the SQL.
    Save(usize),
    RollbackTo(usize),
}

impl Control {
    pub fn standard_sql(self) -> String {
        match self {
            Self::Begin(None, _) => "START TRANSACTION".into(),
            Self::Begin(Some(level), _) => {
                format!("START TRANSACTION ISOLATION LEVEL {}", level.sql())
            }
            Self::Commit => "COMMIT".into(),
            Self::Rollback => "ROLLBACK".into(),
            Self::Save(number) => format!("SAVEPOINT cfmini_{number}"),
            Self::RollbackTo(number) => format!("ROLLBACK TO SAVEPOINT cfmini_{number}"),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Isolation {
    ReadUncommitted,
    ReadCommitted,
    RepeatableRead,
    Serializable,
}

impl Isolation {
    /// `none` leaves the choice to the database.
    pub fn named(name: &str) -> Result<Option<Self>> {
        Ok(Some(match name.trim().to_ascii_lowercase().as_str() {
            "none" => return Ok(None),
            "read_uncommitted" => Self::ReadUncommitted,
            "read_committed" => Self::ReadCommitted,
            "repeatable_read" => Self::RepeatableRead,
            "serializable" => Self::Serializable,
            _ => {
                return Err(failure(format!(
                    "Transaction has an invalid isolation level, attribute [isolation] was [{name}]"
                ))
                .detail("The levels are read_uncommitted, read_committed, repeatable_read, serializable and none."));
            }
        }))
    }

    pub(super) fn sql(self) -> &'static str {
        match self {
            Self::ReadUncommitted => "READ UNCOMMITTED",
            Self::ReadCommitted => "READ COMMITTED",
            Self::RepeatableRead => "REPEATABLE READ",
            Self::Serializable => "SERIALIZABLE",
        }
    }
}

/// SQL with its values, ready to run.
pub struct Statement<'a> {
    pub(super) sql: &'a Sql,
    /// The SQL as the driver gets it.
    pub text: Cow<'a, str>,
    pub parameters: SmallVec<[Parameter; 4]>,
    pub options: Options,
}

#[derive(Clone, Copy, Default)]
pub struct Options {
    pub max_rows: Option<usize>,
    pub timeout: Option<Duration>,
    /// How old a cached result may be. Zero throws the cached one away.
    pub cached_within: Option<Duration>,
    /// Whether anybody will look at [`Reply::generated`].
    pub wants_keys: bool,
}

impl<'a> Statement<'a> {
    /// `bind` adds the value for a placeholder, or the several values of a list.
    #[inline]
    pub fn new(
        sql: &'a Sql,
        options: Options,
        mut bind: impl FnMut(&super::Placeholder, &mut dyn FnMut(Parameter)) -> Result<()>,
    ) -> Result<Self> {
        let mut parameters = SmallVec::new();
        let mut counts = SmallVec::<[usize; 8]>::new();
        for placeholder in sql.placeholders() {
            let before = parameters.len();
            bind(placeholder, &mut |parameter| parameters.push(parameter))?;
            counts.push(parameters.len() - before);
        }
        Ok(Self { sql, text: sql.expand(&counts), parameters, options })
    }

    pub(super) fn max_rows(&self) -> usize {
        self.options.max_rows.unwrap_or(usize::MAX)
    }
}

/// How long a real wait or a real statement may go on.
#[derive(Clone, Copy, Default)]
pub(super) struct Patience(Option<(Instant, Duration)>);

impl Patience {
    /// How often a wait looks whether its task has been cancelled or has run out of time.
    pub const POLL: Duration = Duration::from_millis(20);

    pub fn new(timeout: Option<Duration>) -> Self {
        Self(timeout.map(|timeout| (Instant::now(), timeout)))
    }

    /// Whether a wait for a lock may go on after so long. A query's own timeout replaces the limit.
    pub fn outlasts(self, waited: Duration) -> bool {
        waited < self.0.map_or(crate::limits::DATABASE_WAIT, |(_, timeout)| timeout)
    }

    pub fn check(self) -> Result<()> {
        concurrency::checkpoint()?;
        match self.0 {
            Some((start, timeout)) if start.elapsed() >= timeout => Err(timed_out(timeout)),
            _ => Ok(()),
        }
    }
}

pub(super) fn timed_out(timeout: Duration) -> Error {
    failure(format!("The database did not answer within {} s", timeout.as_secs_f64()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::limits::DATABASE_WAIT;

    #[test]
    fn a_long_timeout_outlasts_the_usual_wait_for_a_lock() {
        assert!(!Patience::new(None).outlasts(DATABASE_WAIT));
        assert!(Patience::new(Some(DATABASE_WAIT * 2)).outlasts(DATABASE_WAIT));
    }
}
