//! Queries on an in-memory SQLite, from a page and straight through the driver.
//!
//! Each page times itself, so that neither side counts the making of the table. The driver's side
//! keeps its statement in the driver's cache, and copies each cell out, as a page must.

use std::fs;
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use rusqlite::{Connection, Row};

use crate::measure::{heading, median, millis, process, repeat, row};
use crate::{Bench, REPOSITORY};

const TIMING: Duration = Duration::from_secs(2);
const SETUP: &str = "benches/database/setup.cfm";

/// Makes the same calls as a page, and gives the same checksum.
type Calls = fn(&Connection) -> Result<f64>;

pub fn run(bench: &Bench) -> Result<()> {
    let jobs: [(&str, Calls); 2] = [
        ("benches/database/single_rows.cfm", single_rows),
        ("benches/database/large_result.cfm", large_result),
    ];
    let jobs = Vec::from_iter(jobs.into_iter().filter(|(page, _)| bench.wants(page)));
    if !jobs.is_empty() {
        heading("SQLite", &["cfmini", "the driver", "times as long"]);
    }
    for (page, calls) in jobs {
        let pairs = repeat(TIMING, || {
            let ((ours, checksum), (theirs, expected)) = (from_page(bench, page)?, direct(calls)?);
            ensure!(checksum == expected, "{page} gives {checksum}, and the driver {expected}");
            Ok((ours, theirs))
        })?;
        let (ours, theirs): (Vec<_>, Vec<_>) = pairs.into_iter().unzip();
        let (ours, theirs) = (median(ours), median(theirs));
        row(
            page,
            &[&millis(ours), &millis(theirs), &format!("{:.2}x", ours.div_duration_f64(theirs))],
        );
    }
    Ok(())
}

fn from_page(bench: &Bench, page: &str) -> Result<(Duration, f64)> {
    let mut command = bench.cfmini(&["run", "--datasource=db=jdbc:sqlite::memory:", SETUP, page]);
    let output = process(&mut command, 0)?.stdout;
    let (nanos, checksum) = output.trim().split_once(' ').context("no time and checksum")?;
    Ok((Duration::from_nanos(nanos.parse()?), checksum.parse()?))
}

fn direct(calls: Calls) -> Result<(Duration, f64)> {
    let connection = Connection::open_in_memory()?;
    // The page's statements are all that it has between double quotes.
    let setup = fs::read_to_string(Path::new(REPOSITORY).join(SETUP))?;
    setup.split('"').skip(1).step_by(2).try_for_each(|sql| connection.execute_batch(sql))?;
    let start = Instant::now();
    let checksum = calls(&connection)?;
    Ok((start.elapsed(), checksum))
}

fn item(row: &Row) -> rusqlite::Result<(i64, String, f64)> {
    row.try_into()
}

fn single_rows(connection: &Connection) -> Result<f64> {
    let mut total = 0.0;
    for i in 1..=10_000 {
        let mut query =
            connection.prepare_cached("SELECT id, name, price FROM items WHERE id = ?")?;
        total += query.query_one([i * 7], item)?.2;
    }
    Ok(total)
}

fn large_result(connection: &Connection) -> Result<f64> {
    let mut query = connection.prepare("SELECT id, name, price FROM items")?;
    let items = query.query_map([], item)?.collect::<Result<Vec<_>, _>>()?;
    Ok(items.len() as f64 + items[99_999].2)
}
