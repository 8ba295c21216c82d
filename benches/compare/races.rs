//! How long `cfmini race` takes to reach each verdict in `tests/cases`.

use std::fs;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};
use serde::Deserialize;

use crate::measure::{heading, median, millis, process, repeat, row};
use crate::{Bench, REPOSITORY, list};

const TIMING: Duration = Duration::from_millis(300);

#[derive(Deserialize)]
struct Case {
    before: Option<String>,
    login: Option<String>,
    requests: Vec<String>,
    servers: Option<u32>,
    after: Option<String>,
    same_session: bool,
    verdict: String,
}

#[derive(Deserialize)]
struct Report {
    schedules: u64,
}

pub fn run(bench: &Bench) -> Result<()> {
    let mut cases = vec![];
    for folder in
        list("tests/cases")?.iter().map(|family| list(family)).collect::<Result<Vec<_>>>()?.concat()
    {
        let file = Path::new(REPOSITORY).join(&folder).join("case.json");
        let case: Case = serde_json::from_slice(&fs::read(file)?)?;
        if case.verdict != "static" {
            cases.push((folder, case));
        }
    }
    cases.retain(|(folder, _)| bench.wants(&format!("race {folder}")));
    if cases.is_empty() {
        return Ok(());
    }

    heading("Race verdicts", &["verdict", "time", "schedules", "per second"]);
    let (mut times, mut all_schedules) = (vec![], 0);
    for (folder, case) in &cases {
        let (time, schedules) = judge(bench, folder, case).with_context(|| folder.clone())?;
        row(
            folder,
            &[&case.verdict, &millis(time), &schedules.to_string(), &rate(schedules, time)],
        );
        times.push(time);
        all_schedules += schedules;
    }
    let total = times.iter().sum();
    row("all", &["", &millis(total), &all_schedules.to_string(), &rate(all_schedules, total)]);
    row("slowest", &["", &millis(times.iter().copied().max().unwrap_or_default())]);
    row("median", &["", &millis(median(times))]);
    Ok(())
}

/// The time to the verdict, which must be the right one, and the schedules that it took.
fn judge(bench: &Bench, folder: &str, case: &Case) -> Result<(Duration, u64)> {
    let mut command = bench.cfmini(&["race", "--format=json"]);
    command.current_dir(Path::new(REPOSITORY).join(folder)).args(&case.requests);
    command.args(case.before.iter().flat_map(|page| ["--before", page]));
    command.args(case.login.iter().flat_map(|page| ["--login", page]));
    command.args(case.servers.map(|count| format!("--servers={count}")));
    command.args(case.after.iter().flat_map(|page| ["--after", page]));
    command.args(case.same_session.then_some("--same-session"));
    let runs = repeat(TIMING, || process(&mut command, (case.verdict == "fault").into()))?;
    let report: Report = serde_json::from_str(&runs[0].stdout)?;
    Ok((median(runs.iter().map(|run| run.time)), report.schedules))
}

fn rate(schedules: u64, time: Duration) -> String {
    format!("{:.0}", schedules as f64 / time.as_secs_f64())
}
