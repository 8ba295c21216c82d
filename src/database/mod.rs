//! Datasources, their drivers, and transactions.
//!
//! Every driver is a `Connection` in a `Pool`, and a [`Transaction`] keeps the connections that it
//! has used. In a simulation no real database is opened: `simulated` stands in for each of them.

mod cache;
mod connection;
mod datasource;
mod heading;
mod parameter;
mod pool;
#[cfg(any(feature = "postgres", feature = "mysql"))]
mod remote;
mod reply;
mod simulated;
mod sql;
mod sqlite;
mod tokens;
mod transaction;

use std::sync::Arc;
use std::time::Duration;

pub use cache::Cache;
pub use connection::{Isolation, Options, Statement};
pub use datasource::{Datasource, Engine};
use indexmap::{IndexMap, IndexSet};
pub use parameter::{Parameter, SqlType};
use parking_lot::Mutex;
use pool::{Connect, Lease, Pool};
pub use reply::Reply;
pub use simulated::{Cell, Table};
use simulated::{Model, Saved};
pub use sql::{Placeholder, Sql};
use tokens::tokens;
pub use transaction::Transaction;

use crate::text::Text;
use crate::value::{Error, Result};
use crate::{concurrency, limits};

/// The databases that one server has used, or that several simulated servers share.
#[derive(Default)]
pub struct Databases {
    /// From the command line. They win over an application's datasources of the same name.
    given: Vec<Datasource>,
    open: Mutex<IndexMap<Datasource, Arc<Database>>>,
    /// The settings of those, with their credentials.
    seen: Mutex<IndexSet<Datasource>>,
}

pub struct Checkpoint(Vec<Saved>);

pub struct Database {
    name: String,
    /// Tells it from the server's other databases.
    number: usize,
    /// Whose SQL it speaks.
    engine: Engine,
    pool: Arc<Pool>,
    has_one_lock: bool,
    model: Option<Arc<Model>>,
}

impl Databases {
    pub fn new(given: &[Datasource]) -> Arc<Self> {
        Arc::new(Self { given: given.to_vec(), ..Self::default() })
    }

    pub fn given(&self) -> &[Datasource] {
        &self.given
    }

    /// The database of a datasource. Nothing connects to it before its first statement.
    pub fn open(&self, datasource: &Datasource) -> Result<Arc<Database>> {
        let mut open = self.open.lock();
        let key = identity(datasource);
        if let Some(database) = open.get(&key) {
            return Ok(database.clone());
        }
        let database = Arc::new(Database::new(datasource, open.len())?);
        self.seen.lock().insert(datasource.clone());
        open.insert(key, database.clone());
        Ok(database)
    }

    /// The tables of a simulation's databases. Those that are as at the last checkpoint come without
    /// their rows, unless `all_rows` is set.
    pub fn tables(&self, all_rows: bool) -> Result<Vec<Table>> {
        let tables =
            self.models().iter().map(|model| model.tables(all_rows)).collect::<Result<Vec<_>>>()?;
        Ok(tables.into_iter().flatten().collect())
    }

    /// A simulation's databases as they stand, with no transaction open.
    pub fn checkpoint(&self) -> Result<Checkpoint> {
        self.models().iter().map(|model| model.save()).collect::<Result<_>>().map(Checkpoint)
    }

    pub fn return_to(&self, Checkpoint(saved): &Checkpoint) -> Result<()> {
        self.open.lock().truncate(saved.len());
        self.models().iter().zip(saved).try_for_each(|(model, saved)| model.return_to(saved))
    }

    /// Whether a simulation has written to any table since the last checkpoint.
    pub fn has_changed(&self) -> bool {
        self.models().iter().any(|model| model.has_changed())
    }

    /// The parts of the datasources' settings that no report may show.
    pub fn secrets(&self) -> Vec<String> {
        self.given.iter().chain(&*self.seen.lock()).flat_map(Datasource::secrets).collect()
    }

    /// Why tasks in a simulation had to wait for more than they would have on a real database.
    pub fn coarse_locks(&self) -> Option<&'static str> {
        self.models().iter().find_map(|model| model.coarse_locks())
    }

    /// The names of the real datasources that a simulation stood in for.
    pub fn replaced(&self) -> Vec<String> {
        let models = self.models().into_iter().filter(|model| model.replaces.is_some());
        models.map(|model| model.name.clone()).collect()
    }

    fn models(&self) -> Vec<Arc<Model>> {
        self.open.lock().values().filter_map(|database| database.model.clone()).collect()
    }
}

/// What decides whether two datasources are one database: the name in memory, and else the address.
fn identity(datasource: &Datasource) -> Datasource {
    let mut key = datasource.clone();
    if datasource.is_in_memory() {
        (key.name, key.address) = (key.name.to_lowercase(), String::new());
    } else if concurrency::is_simulated() {
        key.name.clear();
    }
    if datasource.engine == Engine::Sqlite || concurrency::is_simulated() {
        (key.username, key.password) = (None, None);
    }
    key
}

impl Database {
    fn new(datasource: &Datasource, number: usize) -> Result<Self> {
        let model = concurrency::is_simulated().then(|| Model::new(datasource)).transpose()?;
        let (engine, pool) = match model.clone() {
            Some(model) => {
                (Engine::Sqlite, Pool::new(usize::MAX, Box::new(move || Ok(model.connect()))))
            }
            None if datasource.is_in_memory() => {
                (Engine::Sqlite, Pool::new(1, driver(datasource)?))
            }
            None => {
                (datasource.engine, Pool::new(limits::DATABASE_CONNECTIONS, driver(datasource)?))
            }
        };
        let has_one_lock = engine == Engine::Sqlite && model.is_none();
        Ok(Self { name: datasource.name.clone(), number, engine, pool, has_one_lock, model })
    }

    pub fn parse(&self, sql: &Text) -> Result<Sql> {
        Sql::parse(sql, self.engine).map_err(|error| self.explain(error, sql))
    }

    /// Makes text safe between single quotes in this database's SQL.
    pub fn escape(&self, text: &str) -> String {
        let text = text.replace('\'', "''");
        if self.engine == Engine::MySql { text.replace('\\', "\\\\") } else { text }
    }

    /// Whether `sql` stops inside a quoted string, and `text` would end that string.
    pub fn breaks_out(&self, sql: &str, text: &str) -> bool {
        let quoted = format!("'{text}' end");
        let stays_inside = || tokens(&quoted, self.engine)[0].end() == text.len() + 2;
        // Outside a string, the added quote starts a token of its own.
        let ends_inside = || {
            tokens(&format!("{sql} '"), self.engine)
                .last()
                .is_some_and(|last| last.start < sql.len())
        };
        !stays_inside() && ends_inside()
    }

    pub fn run(
        self: &Arc<Self>,
        statement: &Statement,
        transaction: Option<&mut Transaction>,
        cache: &Cache,
    ) -> Result<Reply> {
        // A write or a lock that was answered from the cache would never have happened.
        let age = statement.options.cached_within.filter(|_| statement.sql.only_reads());
        // Uncommitted rows must not reach other requests, so such a query only drops the old result.
        let is_private = || transaction.as_ref().is_some_and(|it| it.has_written(self));
        let age = age.map(|age| if is_private() { Duration::ZERO } else { age });
        let run = || match transaction {
            Some(transaction) => transaction.run(self, statement),
            None => self.run_alone(statement),
        };
        let reply = match age {
            Some(age) => cache.get_or_run(self, statement, age, run),
            None => run(),
        };
        reply.map_err(|error| self.explain(error, &statement.text))
    }

    fn run_alone(&self, statement: &Statement) -> Result<Reply> {
        Lease::new(&*self.pool, statement.options.timeout)?.run(statement)
    }

    fn explain(&self, error: Error, sql: &str) -> Error {
        error.field("sql", sql).field("dataSource", self.name.as_str())
    }
}

fn driver(datasource: &Datasource) -> Result<Connect> {
    let datasource = datasource.clone();
    match datasource.engine {
        Engine::Sqlite => Ok(Box::new(move || Ok(Box::new(sqlite::Sqlite::open(&datasource)?)))),
        #[cfg(feature = "postgres")]
        Engine::Postgres => remote::driver::<remote::postgres::Postgres>(&datasource),
        #[cfg(feature = "mysql")]
        Engine::MySql => remote::driver::<remote::mysql::MySql>(&datasource),
        #[cfg(not(all(feature = "postgres", feature = "mysql")))]
        engine => {
            let feature = if engine == Engine::MySql { "mysql" } else { "postgres" };
            Err(Error::unsupported(format_args!("in this build of cfmini, {}", engine.name()))
                .hint(format!("install cfmini again with `cargo install --features {feature} …`")))
        }
    }
}

/// An error of the catch type `database`.
pub fn failure(message: impl Into<String>) -> Error {
    refusal(message, "", -1)
}

/// The same, from the database itself.
fn refusal(message: impl Into<String>, state: &str, code: i32) -> Error {
    let error = Error::new("database", message);
    let message = error.message.clone();
    error.field("sqlState", state).field("nativeErrorCode", code).field("queryError", message)
}
