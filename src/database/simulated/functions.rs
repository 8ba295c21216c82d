//! SQL's time and random numbers, taken from the simulation so that a run repeats.

use rusqlite::functions::{Context, FunctionFlags};
use rusqlite::types::Value;
use rusqlite::{Connection, Result, params_from_iter};

use crate::value::Date;
use crate::{concurrency, limits};

thread_local! {
    /// Where SQLite's own date functions can still be reached.
    static ORIGINALS: Connection = Connection::open_in_memory().expect("there should be memory");
}

pub fn install(connection: &Connection) -> Result<()> {
    let flags = FunctionFlags::SQLITE_UTF8 | FunctionFlags::SQLITE_INNOCUOUS;
    connection.create_scalar_function("random", 0, flags, |_| Ok(concurrency::random() as i64))?;
    connection.create_scalar_function("randomblob", 1, flags, |call| {
        let length = call.get::<i64>(0)?.max(1);
        if length > limits::TEXT_BYTES as i64 {
            return Err(rusqlite::Error::UserFunctionError("string or blob too big".into()));
        }
        Ok(Vec::from_iter((0..length).map(|_| concurrency::random() as u8)))
    })?;
    let clocks = [
        ("current_timestamp", "datetime"),
        ("now", "datetime"),
        ("current_date", "date"),
        ("current_time", "time"),
    ];
    for (name, original) in clocks {
        connection.create_scalar_function(name, 0, flags, move |call| dated(original, call))?;
    }
    // Indexes and constraints may use these, as they may use the originals.
    let flags = flags | FunctionFlags::SQLITE_DETERMINISTIC;
    for name in ["date", "time", "datetime", "julianday", "unixepoch", "strftime"] {
        connection.create_scalar_function(name, -1, flags, move |call| dated(name, call))?;
    }
    Ok(())
}

/// Calls SQLite's function, with the simulated time in place of `'now'`.
fn dated(function: &str, call: &Context) -> Result<Value> {
    let mut arguments =
        (0..call.len()).map(|index| call.get(index)).collect::<Result<Vec<Value>>>()?;
    let time = usize::from(function == "strftime");
    if arguments.len() == time {
        arguments.push(Value::Text("now".into()));
    }
    if let Some(Value::Text(text)) = arguments.get_mut(time)
        && text.eq_ignore_ascii_case("now")
    {
        *text = Date::now().timestamp().to_string();
    }
    let sql = format!("SELECT {function}({})", vec!["?"; arguments.len()].join(","));
    ORIGINALS.with(|originals| {
        originals.prepare_cached(&sql)?.query_row(params_from_iter(&arguments), |row| row.get(0))
    })
}
