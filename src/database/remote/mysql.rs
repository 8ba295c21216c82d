//! MySQL and MariaDB.

use std::sync::Arc;

use jiff::SignedDuration;
use jiff::civil::DateTime;
use mysql::consts::{CapabilityFlags, ColumnType};
use mysql::prelude::Queryable;
use mysql::{Column, Conn, DriverError, OptsBuilder, SslOpts};

use super::address::{Address, Tls};
use super::{Driver, Request, Stopper, cells};
use crate::database::connection::Control;
use crate::database::{Parameter, Reply, failure, refusal, reply};
use crate::limits;
use crate::value::date::DAY_ZERO;
use crate::value::{Cells, Date, Error, Result, Value};

/// The number of the character set that means "not text".
const BINARY: u16 = 63;

/// Quoting relies on what a backslash means by default.
const SET_UP: &str =
    "SET autocommit = 1, sql_mode = REPLACE(@@sql_mode, 'NO_BACKSLASH_ESCAPES', '')";

pub struct MySql {
    connection: Conn,
    broken: bool,
}

fn connect(address: &Address) -> mysql::Result<Conn> {
    let plain = OptsBuilder::new()
        .ip_or_hostname(Some(&address.host))
        .tcp_port(address.port)
        .db_name(address.database.as_ref())
        .user(address.user.as_ref())
        .pass(address.password.as_ref())
        .tcp_connect_timeout(Some(limits::CONNECT_WAIT))
        // Or else the driver moves from a local TCP connection to a socket, and drops TLS there.
        .prefer_socket(false)
        // An update counts the rows that it matched, as with JDBC, and not only those that it changed.
        .additional_capabilities(CapabilityFlags::CLIENT_FOUND_ROWS)
        .init(vec![SET_UP]);
    let tls = SslOpts::default()
        .with_root_cert_path(address.authorities.clone())
        .with_danger_accept_invalid_certs(address.tls < Tls::VerifyAuthority)
        .with_danger_skip_domain_validation(address.tls < Tls::VerifyHost);
    match Conn::new(plain.clone().ssl_opts((address.tls != Tls::Off).then_some(tls))) {
        Err(mysql::Error::DriverError(DriverError::TlsNotSupported))
            if address.tls == Tls::IfOffered =>
        {
            Conn::new(plain)
        }
        connection => connection,
    }
}

impl Driver for MySql {
    fn connect(address: &Arc<Address>) -> Result<(Self, Stopper)> {
        let connection = connect(address)?;
        let (address, kill) = (address.clone(), format!("KILL {}", connection.connection_id()));
        let stopper = move || drop(connect(&address).and_then(|mut other| other.query_drop(kill)));
        Ok((Self { connection, broken: false }, Box::new(stopper)))
    }

    fn run(&mut self, request: &Request) -> Result<Reply> {
        self.query(request).unwrap_or_else(|error| {
            // A deadlock (class 40) undoes the whole transaction, and so may a lock wait that timed
            // out (1205) or a changed record (1020). Classes 08 and 70 mean that the server hung up.
            self.broken = !matches!(&error, mysql::Error::MySqlError(error)
                if !["40", "08", "70"].iter().any(|class| error.state.starts_with(class))
                    && ![1020, 1205].contains(&error.code));
            Err(error.into())
        })
    }

    fn control(&mut self, control: Control) -> Result<()> {
        // `START TRANSACTION` would not do: after DDL, which commits, each statement would commit too.
        let statements = match control {
            Control::Begin(level, _) => {
                let level =
                    level.map(|level| format!("SET TRANSACTION ISOLATION LEVEL {}", level.sql()));
                level.into_iter().chain(["SET autocommit = 0".into()]).collect()
            }
            Control::Commit | Control::Rollback => {
                vec![control.standard_sql(), "SET autocommit = 1".into()]
            }
            _ => vec![control.standard_sql()],
        };
        Ok(statements.iter().try_for_each(|sql| self.connection.query_drop(sql))?)
    }

    fn ping(&mut self) -> Result<()> {
        Ok(self.connection.ping()?)
    }

    fn is_sound(&self) -> bool {
        !self.broken
    }
}

impl MySql {
    /// The outer error is the server's. The inner one is a cell that CFML cannot hold.
    fn query(&mut self, request: &Request) -> mysql::Result<Result<Reply>> {
        let parameters = Vec::from_iter(request.parameters.iter().map(parameter));
        let mut result = self.connection.exec_iter(&request.sql, parameters)?;
        let columns = result.columns().as_ref().to_vec();
        let key = result.last_insert_id().filter(|_| request.wants_keys).map(reply::integer);
        let names = ["generatedKey", "GENERATED_KEY"].into_iter();
        let mut reply = Reply {
            columns: columns
                .iter()
                .map(|column| ((*column.name_str()).into(), Cells::new()))
                .collect(),
            affected: result.affected_rows(),
            generated: names.filter_map(|name| Some((name.into(), key.clone()?))).collect(),
            cached: false,
        };
        for row in result.by_ref() {
            let row = row?;
            if reply.record_count() < request.max_rows
                && let Err(error) = reply.push_row(|index| cell(&row[index], &columns[index]))
            {
                return Ok(Err(error));
            }
        }
        Ok(Ok(reply))
    }
}

fn parameter(parameter: &Parameter) -> mysql::Value {
    match parameter {
        Parameter::Null => mysql::Value::NULL,
        Parameter::Bool(bool) => bool.into(),
        Parameter::Integer(integer) => integer.into(),
        Parameter::Float(number) => number.into(),
        Parameter::Binary(bytes) => bytes.into(),
        // An untyped number too, as on Lucee: compared as a number, 0 would equal most text.
        other => other.to_string().into(),
    }
}

fn cell(value: &mysql::Value, column: &Column) -> Result<Value> {
    use ColumnType::*;
    let date =
        |civil: Option<DateTime>| civil.and_then(Date::from_civil).map_or(Value::Null, Value::Date);
    Ok(match *value {
        mysql::Value::NULL => Value::Null,
        mysql::Value::Int(integer) => reply::integer(integer),
        mysql::Value::UInt(integer) => reply::integer(integer),
        mysql::Value::Float(number) => cells::single(number),
        mysql::Value::Double(number) => number.into(),
        // MySQL's "zero date" is no date, and reads as null.
        mysql::Value::Date(year, month, day, hour, minute, second, micros) => {
            let [month, day, hour, minute, second] =
                [month, day, hour, minute, second].map(u8::cast_signed);
            let nanos = micros.cast_signed() * 1000;
            date(DateTime::new(year.cast_signed(), month, day, hour, minute, second, nanos).ok())
        }
        mysql::Value::Time(negative, days, hours, minutes, seconds, micros) => {
            let minutes = (i64::from(days) * 24 + i64::from(hours)) * 60 + i64::from(minutes);
            let time =
                SignedDuration::new(minutes * 60 + i64::from(seconds), micros.cast_signed() * 1000);
            date(DateTime::from(DAY_ZERO).checked_add(if negative { -time } else { time }).ok())
        }
        mysql::Value::Bytes(ref bytes) => match column.column_type() {
            MYSQL_TYPE_DECIMAL | MYSQL_TYPE_NEWDECIMAL => {
                cells::decimal(&String::from_utf8_lossy(bytes))
            }
            MYSQL_TYPE_BIT => {
                reply::integer(bytes.iter().fold(0, |bits, &byte| bits << 8 | u64::from(byte)))
            }
            kind if kind != MYSQL_TYPE_JSON && column.character_set() == BINARY => {
                reply::binary(bytes)?
            }
            _ => reply::text(bytes)?,
        },
    })
}

impl From<mysql::Error> for Error {
    fn from(error: mysql::Error) -> Self {
        match error {
            mysql::Error::MySqlError(error) => {
                refusal(error.message, &error.state, error.code.into())
            }
            mysql::Error::DriverError(DriverError::TlsNotSupported) => {
                failure("server does not support TLS")
            }
            other => failure(other.to_string()),
        }
    }
}
