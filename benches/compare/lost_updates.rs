//! How often, and how much, the article's unlocked counter loses on real threads.

use anyhow::{Context, Result};

use crate::Bench;
use crate::measure::{heading, median, process, row};

const RUNS: usize = 100;

pub fn run(bench: &Bench) -> Result<()> {
    let pages = ["samples/counter.cfm", "samples/counter_locked.cfm"];
    let pages = Vec::from_iter(pages.into_iter().filter(|page| bench.wants(page)));
    if !pages.is_empty() {
        heading(&format!("Updates lost in {RUNS} runs"), &["runs that lose", "median", "most"]);
    }
    for page in pages {
        let losses = (0..RUNS).map(|_| loss(bench, page)).collect::<Result<Vec<_>>>()?;
        let losing = losses.iter().filter(|&&lost| lost > 0).count();
        let most = losses.iter().copied().max().unwrap_or_default();
        row(page, &[&losing.to_string(), &median(losses).to_string(), &most.to_string()]);
    }
    Ok(())
}

fn loss(bench: &Bench, page: &str) -> Result<u32> {
    let output = process(&mut bench.cfmini(&["run", page]), 0)?.stdout;
    let (_, lost) = output.split_once("Hilang:").context("the page should say what it lost")?;
    Ok(lost.trim().parse()?)
}
