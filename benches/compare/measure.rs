//! Timing a process, repeating a measurement, and summing the results up.

use std::io::read_to_string;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use wait4::Wait4;

/// One process, from its start to its end.
pub struct Run {
    pub time: Duration,
    pub peak_bytes: u64,
    pub stdout: String,
}

/// Runs a command, which must end with `status`.
pub fn process(command: &mut Command, status: i32) -> Result<Run> {
    let start = Instant::now();
    let spawned = command.stdin(Stdio::null()).stdout(Stdio::piped()).spawn();
    let mut child = spawned.with_context(|| format!("cannot start {command:?}"))?;
    let stdout = read_to_string(child.stdout.take().expect("stdout is piped"))?;
    let ended = child.wait4()?;
    let time = start.elapsed();
    ensure!(ended.status.code() == Some(status), "it ended with {}", ended.status);
    Ok(Run { time, peak_bytes: ended.rusage.maxrss, stdout })
}

/// Measures once, and then again until the time is spent.
pub fn repeat<T>(budget: Duration, mut measure: impl FnMut() -> Result<T>) -> Result<Vec<T>> {
    let start = Instant::now();
    let mut results = vec![measure()?];
    while start.elapsed() < budget {
        results.push(measure()?);
    }
    Ok(results)
}

pub fn median<T: Ord + Copy>(values: impl IntoIterator<Item = T>) -> T {
    let mut values = Vec::from_iter(values);
    values.sort();
    values[values.len() / 2]
}

pub fn geometric_mean(values: &[f64]) -> f64 {
    (values.iter().map(|value| value.ln()).sum::<f64>() / values.len() as f64).exp()
}

pub fn millis(time: Duration) -> String {
    format!("{:.2} ms", time.as_secs_f64() * 1e3)
}

/// Prints a row of a table: a name on the left, and figures on the right.
pub fn row(name: &str, cells: &[&str]) {
    let cells: String = cells.iter().map(|cell| format!("{cell:>14}")).collect();
    println!("{name:<46}{cells}");
}

pub fn heading(title: &str, columns: &[&str]) {
    println!();
    row(title, columns);
}
