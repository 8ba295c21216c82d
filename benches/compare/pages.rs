//! Pages: the whole cfmini process, start-up included, beside one request to a warm Lucee.

use std::fs;
use std::path::Path;
use std::time::Duration;

use anyhow::{Result, ensure};

use crate::lucee::Lucee;
use crate::measure::{geometric_mean, heading, median, millis, process, repeat, row};
use crate::{Bench, REPOSITORY, list};

const TIMING: Duration = Duration::from_secs(2);

pub fn run(bench: &Bench, lucee: Option<&Lucee>) -> Result<()> {
    let article = ["samples/counter_locked.cfm", "samples/stock.cfm"].map(String::from).to_vec();
    let (threaded, plain) = pages_in("benches/pages")?;
    let (threaded_applications, applications) = pages_in("benches/applications")?;
    let groups = [
        ("The article", article),
        ("Pages without threads", plain),
        ("Pages with threads", threaded),
        ("Applications without threads", applications),
        ("Applications with threads", threaded_applications),
    ];

    let mut failures = 0;
    for (title, mut pages) in groups {
        pages.retain(|page| bench.wants(page));
        if pages.is_empty() {
            continue;
        }
        let columns = ["cfmini", "peak memory", "warm Lucee", "ratio"];
        heading(title, if lucee.is_some() { &columns } else { &columns[..2] });
        let mut ratios = vec![];
        for page in &pages {
            match compare(bench, lucee, page) {
                Ok(ratio) => ratios.extend(ratio),
                Err(error) => {
                    row(page, &[&format!("FAILED: {error:#}")]);
                    failures += 1;
                }
            }
        }
        if ratios.len() > 1 {
            let mean = format!("{:.1}x", geometric_mean(&ratios));
            row(&format!("geometric mean of {}", ratios.len()), &["", "", "", &mean]);
        }
    }
    ensure!(failures == 0, "{failures} of the pages failed");
    Ok(())
}

/// Prints the page's row, and returns how many times faster cfmini is, if there is a Lucee.
fn compare(bench: &Bench, lucee: Option<&Lucee>, page: &str) -> Result<Option<f64>> {
    let run = || process(&mut bench.cfmini(&["run", "--dialect=lucee", page]), 0);
    let output = &run()?.stdout;
    // No more outputs are kept, since a child's peak memory starts at that of its parent.
    let runs = repeat(TIMING, || {
        let run = run()?;
        ensure!(run.stdout == *output, "its output varies");
        Ok((run.time, run.peak_bytes))
    })?;
    let time = median(runs.iter().map(|&(time, _)| time));
    let peak = runs.iter().map(|&(_, peak)| peak).max().unwrap_or_default();
    let memory = format!("{:.1} MB", peak as f64 / 1e6);

    let Some(lucee) = lucee else {
        row(page, &[&millis(time), &memory]);
        return Ok(None);
    };
    let (lucee_time, lucee_output) = lucee.time(page)?;
    ensure!(*output == lucee_output, "cfmini prints {output:?}, and Lucee {lucee_output:?}");
    let ratio = lucee_time.div_duration_f64(time);
    row(page, &[&millis(time), &memory, &millis(lucee_time), &format!("{ratio:.1}x")]);
    Ok(Some(ratio))
}

/// Those that start threads, and the others. A file named `inc_…` is only for including.
fn pages_in(folder: &str) -> Result<(Vec<String>, Vec<String>)> {
    let is_page = |path: &String| path.ends_with(".cfm") && !path.contains("/inc_");
    Ok(list(folder)?.into_iter().filter(is_page).partition(|page| starts_threads(page)))
}

fn starts_threads(page: &str) -> bool {
    let source = fs::read_to_string(Path::new(REPOSITORY).join(page)).unwrap_or_default();
    let text = format!("{page} {source}").to_lowercase();
    let mut words = text.split(|letter: char| !letter.is_alphanumeric());
    words.any(|word| matches!(word, "thread" | "cfthread" | "runasync" | "parallel"))
}
