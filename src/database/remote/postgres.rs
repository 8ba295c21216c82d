//! PostgreSQL.

use std::sync::Arc;

use foldhash::HashMap;
use postgres::config::SslMode;
use postgres::error::{Severity, SqlState};
use postgres::fallible_iterator::FallibleIterator;
use postgres::types::Type;
use postgres::{Client, Config, Statement};

use super::address::{Address, Tls};
use super::postgres_types::{Cell, declared_type};
use super::{Driver, Request, Stopper, postgres_tls};
use crate::database::connection::Control;
use crate::database::{Parameter, Reply, failure, refusal};
use crate::value::{Error, Result};
use crate::{limits, value};

const STATEMENTS_REMEMBERED: usize = 256;

pub struct Postgres {
    client: Client,
    /// Whether a statement has failed since the transaction began.
    failed: bool,
    in_transaction: bool,
    /// Statements that the server has accepted, each with the parameters that it needed a type for.
    known: HashMap<String, Vec<usize>>,
    broken: bool,
}

impl Driver for Postgres {
    fn connect(address: &Arc<Address>) -> Result<(Self, Stopper)> {
        let mut config = Config::new();
        config.host(&address.host).port(address.port).application_name("cfmini");
        config.connect_timeout(limits::CONNECT_WAIT).ssl_mode(match address.tls {
            Tls::Off => SslMode::Disable,
            Tls::IfOffered => SslMode::Prefer,
            _ => SslMode::Require,
        });
        if let Some(database) = &address.database {
            config.dbname(database);
        }
        if let Some(user) = &address.user {
            config.user(user);
        }
        if let Some(password) = &address.password {
            config.password(password);
        }
        // Quoting relies on the first setting, and local times on the second, which JDBC makes too.
        let zone = value::date::time_zone();
        let zone = zone.iana_name().map(|name| format!(" -c TimeZone={name}")).unwrap_or_default();
        config.options(&format!("-c standard_conforming_strings=on{zone}"));

        let tls = postgres_tls::connector(address)?;
        let client = config.connect(tls.clone())?;
        let token = client.cancel_token();
        let stopper = Box::new(move || drop(token.cancel_query(tls)));
        let known = HashMap::default();
        Ok((Self { client, failed: false, in_transaction: false, known, broken: false }, stopper))
    }

    fn run(&mut self, request: &Request) -> Result<Reply> {
        self.query(request).unwrap_or_else(|error| {
            // After a fatal error the server hangs up, though the client may not have noticed yet.
            let severity = error.as_db_error().and_then(|error| error.parsed_severity());
            self.broken |= matches!(severity, Some(Severity::Fatal | Severity::Panic));
            self.failed = true;
            Err(error.into())
        })
    }

    fn control(&mut self, control: Control) -> Result<()> {
        self.in_transaction = !matches!(control, Control::Commit | Control::Rollback);
        match control {
            Control::Begin(..) => self.failed = false,
            // To commit a transaction that has failed is to roll it back, without a word.
            Control::Commit if self.failed && self.client.batch_execute("SELECT").is_err() => {
                return Err(failure("The transaction was rolled back after an earlier error")
                    .detail(
                        "PostgreSQL lets a transaction outlive an error only through a savepoint.",
                    ));
            }
            _ => {}
        }
        Ok(self.client.batch_execute(&control.standard_sql())?)
    }

    fn ping(&mut self) -> Result<()> {
        Ok(self.client.check_connection()?)
    }

    fn is_sound(&self) -> bool {
        !self.broken && !self.client.is_closed()
    }
}

impl Postgres {
    /// Where the server cannot tell a parameter's type, as in `? IS NULL` or `concat(?, a)`, it is text.
    fn prepare(
        &mut self,
        sql: String,
        parameters: &[Parameter],
    ) -> Result<Statement, postgres::Error> {
        let mut types = Vec::from_iter(parameters.iter().map(declared_type));
        // Only a refusal says which those are, and a refusal would end the transaction.
        let guarded =
            self.in_transaction && types.contains(&Type::UNKNOWN) && !self.known.contains_key(&sql);
        let mut texts = self.known.remove(&sql).unwrap_or_default();
        if guarded {
            self.client.batch_execute("SAVEPOINT cfmini_types")?;
        }
        let prepared = loop {
            for &index in &texts {
                if types[index] == Type::UNKNOWN {
                    types[index] = Type::TEXT;
                }
            }
            let error = match self.client.prepare_typed(&sql, &types) {
                Ok(prepared) => break prepared,
                Err(error) => error,
            };
            let index =
                untyped_parameter(&error).filter(|&index| types.get(index) == Some(&Type::UNKNOWN));
            texts.push(index.filter(|_| guarded || !self.in_transaction).ok_or(error)?);
            if guarded {
                self.client.batch_execute("ROLLBACK TO cfmini_types")?;
            }
        };
        if guarded {
            self.client.batch_execute("RELEASE cfmini_types")?;
        }
        if self.known.len() == STATEMENTS_REMEMBERED {
            self.known.clear();
        }
        self.known.insert(sql, texts);
        Ok(prepared)
    }

    /// The outer error is the server's. The inner one is a cell that CFML cannot hold.
    fn query(&mut self, request: &Request) -> Result<Result<Reply>, postgres::Error> {
        let returning = if request.wants_keys { " RETURNING *" } else { "" };
        let prepared = self.prepare(format!("{}{returning}", request.sql), &request.parameters)?;
        let columns =
            prepared.columns().iter().map(|column| (column.name().into(), value::Cells::new()));
        let mut reply = Reply { columns: columns.collect(), ..Reply::default() };

        let most = if request.wants_keys { 1 } else { request.max_rows };
        let mut rows = self.client.query_raw(&prepared, &request.parameters)?;
        while let Some(row) = rows.next()? {
            let cell = |index| match row.try_get(index) {
                Ok(Cell(value)) => Ok(value),
                // The page did not ask for these columns, so it must not fail for one of them.
                Err(_) if request.wants_keys => Ok(value::Value::Null),
                Err(error) => Err(failure(with_causes(&error))),
            };
            if reply.record_count() < most
                && let Err(error) = reply.push_row(cell)
            {
                return Ok(Err(error));
            }
        }
        reply.affected = rows.rows_affected().unwrap_or(0);
        if request.wants_keys {
            move_row_to_keys(&mut reply);
        }
        Ok(Ok(reply))
    }
}

/// The row that `RETURNING *` gave is no result to the page, but tells it the generated key.
fn move_row_to_keys(reply: &mut Reply) {
    let columns = std::mem::take(&mut reply.columns).into_iter();
    let row = Vec::from_iter(columns.filter_map(|(name, mut cells)| Some((name, cells.pop()?))));
    let key = row.iter().find(|(name, _)| name.as_str() == "id").or(row.first());
    reply.generated.extend(key.map(|(_, key)| ("generatedKey".into(), key.clone())));
    reply.generated.extend(row);
}

/// The place of the parameter in "could not determine data type of parameter $1", in any language.
fn untyped_parameter(error: &postgres::Error) -> Option<usize> {
    let error =
        error.as_db_error().filter(|error| *error.code() == SqlState::INDETERMINATE_DATATYPE)?;
    let (_, number) = error.message().split_once('$')?;
    number
        .split(|letter: char| !letter.is_ascii_digit())
        .next()?
        .parse::<usize>()
        .ok()?
        .checked_sub(1)
}

impl From<postgres::Error> for Error {
    fn from(error: postgres::Error) -> Self {
        match error.as_db_error() {
            Some(error) => refusal(error.message(), error.code().code(), 0)
                .detail(error.detail().or(error.hint()).unwrap_or_default()),
            None => failure(with_causes(&error)),
        }
    }
}

/// An error with its causes, which is where the driver keeps the reason.
fn with_causes(error: &dyn std::error::Error) -> String {
    let causes = std::iter::successors(Some(error), |error| error.source());
    Vec::from_iter(causes.map(ToString::to_string)).join(": ")
}
