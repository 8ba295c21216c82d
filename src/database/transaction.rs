//! A `cftransaction` block. Dropping it rolls back whatever has not been committed.

use std::sync::Arc;

use super::connection::{Control, Isolation, Statement};
use super::pool::Lease;
use super::sql::Verb;
use super::{Database, Reply, failure};
use crate::text::caseless_eq;
use crate::value::Result;

pub struct Transaction {
    isolation: Option<Isolation>,
    /// One for each database that it has used since it began, or last committed or rolled back.
    branches: Vec<Branch>,
    savepoints: Vec<String>,
}

/// The part of a transaction that lies in one database.
struct Branch {
    database: Arc<Database>,
    connection: Lease,
    open: bool,
    /// Whether its queries may see rows that are not committed.
    has_written: bool,
    /// Why the database rolled back of its own accord. What follows must not run outside the transaction.
    lost: Option<String>,
}

impl Transaction {
    pub fn new(isolation: Option<Isolation>) -> Self {
        Self { isolation, branches: vec![], savepoints: vec![] }
    }

    pub(super) fn run(&mut self, database: &Arc<Database>, statement: &Statement) -> Result<Reply> {
        let joined =
            self.branches.iter().position(|branch| Arc::ptr_eq(&branch.database, database));
        // SQLite's one lock would make every transaction serializable. Taking it at the first write
        // gives READ COMMITTED, so that a page has the same races there as on other databases.
        let joins_at_first_write =
            database.has_one_lock && self.isolation <= Some(Isolation::ReadCommitted);
        let index = match joined {
            Some(index) => index,
            None if joins_at_first_write && statement.sql.only_reads() => {
                return database.run_alone(statement);
            }
            None => self.join(database, statement)?,
        };
        let branch = &mut self.branches[index];
        branch.has_written |= statement.sql.verb != Verb::Select;
        branch.attempt(|connection| connection.run(statement))
    }

    pub(super) fn has_written(&self, database: &Arc<Database>) -> bool {
        self.branches.iter().any(|it| it.has_written && Arc::ptr_eq(&it.database, database))
    }

    fn join(&mut self, database: &Arc<Database>, statement: &Statement) -> Result<usize> {
        let connection = Lease::new(database.pool.clone(), statement.options.timeout)?;
        let mut branch = Branch {
            database: database.clone(),
            connection,
            open: true,
            has_written: false,
            lost: None,
        };
        branch.control(Control::Begin(self.isolation, statement.options.timeout))?;
        (0..self.savepoints.len()).try_for_each(|number| branch.control(Control::Save(number)))?;
        self.branches.push(branch);
        Ok(self.branches.len() - 1)
    }

    /// Makes the work so far permanent. Further statements start afresh.
    pub fn commit(&mut self) -> Result<()> {
        self.savepoints.clear();
        let branches = std::mem::take(&mut self.branches);
        branches.iter().try_for_each(Branch::check)?;
        branches.into_iter().try_for_each(|mut branch| {
            branch.control(Control::Commit)?;
            branch.open = false;
            Ok(())
        })
    }

    pub fn set_savepoint(&mut self, name: Option<&str>) -> Result<()> {
        self.control(Control::Save(self.savepoints.len()))?;
        self.savepoints.push(name.unwrap_or_default().into());
        Ok(())
    }

    /// Undoes the work since a savepoint, or all of it.
    pub fn rollback(&mut self, savepoint: Option<&str>) -> Result<()> {
        let Some(name) = savepoint.filter(|name| !name.is_empty()) else {
            self.savepoints.clear();
            self.branches.clear();
            return Ok(());
        };
        let number = self.savepoints.iter().rposition(|savepoint| caseless_eq(savepoint, name));
        let unknown = || failure(format!("There are no savepoint with name [{name}] set"));
        let number = number.ok_or_else(unknown)?;
        self.savepoints.truncate(number + 1);
        self.control(Control::RollbackTo(number))
    }

    fn control(&mut self, control: Control) -> Result<()> {
        self.branches.iter_mut().try_for_each(|branch| branch.control(control))
    }
}

impl Branch {
    fn check(&self) -> Result<()> {
        self.lost.as_ref().map_or(Ok(()), |cause| {
            Err(failure("The transaction was rolled back after an earlier error").detail(cause))
        })
    }

    fn attempt<T>(&mut self, action: impl FnOnce(&mut Lease) -> Result<T>) -> Result<T> {
        self.check()?;
        action(&mut self.connection).inspect_err(|error| {
            self.lost = (!self.connection.kept_transaction()).then(|| error.message.clone());
        })
    }

    fn control(&mut self, control: Control) -> Result<()> {
        self.attempt(|connection| connection.control(control))
    }
}

impl Drop for Branch {
    fn drop(&mut self) {
        if self.open {
            // It fails only if the transaction or its connection is gone, and then so is the work.
            let _ = self.connection.control(Control::Rollback);
        }
    }
}
