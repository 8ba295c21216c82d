//! `cfmini check`

use std::fmt::Write;
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use clap::Args;
use rayon::prelude::*;
use serde::Serialize;

use super::messages::counted;
use super::output::{file_to_write, print, save, tell};
use super::{Format, Status};
use crate::check::{Baseline, Options, RULES, Report, Rule, check_paths};
use crate::diagnostic::{Diagnostic, Label, Location, Severity};
use crate::syntax::Dialect;

const EXAMPLES: &str = "\
Examples:
  cfmini check src
  cfmini check src --only missing-var,lock-upgrade --format github
  cfmini check src --write-baseline known.json     Accept today's findings...
  cfmini check src --baseline known.json           ...and fail only on new ones
  cfmini check --explain split-update

To silence a rule, write `// cfmini-ignore RULE` on the line or above it,
or `// cfmini-ignore-file RULE` anywhere in the file.";

/// Find locking and threading faults in CFML, without running it
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// Files, and folders to search
    #[arg(value_name = "PATH", required_unless_present_any = ["explain", "list"])]
    paths: Vec<PathBuf>,

    /// How to print the findings
    #[arg(long, value_enum, default_value = "text")]
    format: Format,

    /// Also show notes: things that are often fine. JSON always has them
    #[arg(long)]
    notes: bool,

    /// Apply only these rules
    #[arg(long, value_name = "RULE", value_delimiter = ',', value_parser = Rule::named)]
    only: Vec<&'static Rule>,

    /// Leave these rules out
    #[arg(long, value_name = "RULE", value_delimiter = ',', value_parser = Rule::named)]
    skip: Vec<&'static Rule>,

    /// Leave out the findings recorded in this file
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,

    /// Record the errors and warnings in this file, instead of showing them
    #[arg(long, value_name = "FILE", value_parser = file_to_write(), conflicts_with = "baseline")]
    write_baseline: Option<PathBuf>,

    /// Say what a rule looks for and why, with examples
    #[arg(long, value_name = "RULE", value_parser = Rule::named, conflicts_with = "paths")]
    explain: Option<&'static Rule>,

    /// List the rules
    #[arg(long, conflicts_with_all = ["paths", "explain"])]
    list: bool,
}

pub fn run(arguments: Arguments, dialect: Dialect) -> Result<Status> {
    if let Some(rule) = arguments.explain {
        return print(explanation(rule)).map(|()| Status::Success);
    }
    if arguments.list {
        let row = |rule: &Rule| format!("{:<24} {:<8} {}\n", rule.name, level(rule), rule.what);
        return print(RULES.map(row).concat()).map(|()| Status::Success);
    }
    let options = Options { dialect, rules: &arguments.rules(), local_mode: false };
    let baseline = arguments.baseline.as_ref().map(|path| {
        Baseline::read(path).with_context(|| format!("cannot read the baseline {}", path.display()))
    });
    let baseline = baseline.transpose()?;

    let mut report = check_paths(&arguments.paths, options)?;
    report.failures.iter().for_each(Diagnostic::emit);
    if report.files == 0 && report.failures.is_empty() {
        bail!("there are no CFML files to check; hidden files and those in .gitignore are skipped");
    }
    if let Some(path) = &arguments.write_baseline {
        if !report.failures.is_empty() {
            bail!("the baseline was not written, since it would be incomplete");
        }
        let (text, recorded) = Baseline::of(path, &report.findings)
            .with_context(|| format!("cannot write the baseline {}", path.display()))?;
        save(path, &text)?;
        tell(format!("Recorded {} in {}.", counted(recorded, "finding"), path.display()));
        return Ok(Status::Success);
    }
    let known = baseline.map(|baseline| baseline.filter(&mut report.findings));

    let shows_notes = arguments.notes
        || arguments.format == Format::Json
        || arguments.only.iter().any(|rule| rule.severity == Severity::Note);
    let shown = report.findings.iter().filter(|it| shows_notes || it.severity != Severity::Note);
    print(render(&shown.collect::<Vec<_>>(), arguments.format)?)?;
    tell(summary(&report, known, shows_notes));

    Ok(if !report.failures.is_empty() {
        Status::Unable
    } else if report.findings.iter().any(|finding| finding.severity != Severity::Note) {
        Status::Fault
    } else {
        Status::Success
    })
}

impl Arguments {
    fn rules(&self) -> Vec<&'static Rule> {
        let has = |list: &[&Rule], rule: &Rule| list.iter().any(|it| it.name == rule.name);
        let chosen = RULES.into_iter().filter(|rule| self.only.is_empty() || has(&self.only, rule));
        chosen.filter(|rule| !has(&self.skip, rule)).collect()
    }
}

fn render(findings: &[&Diagnostic], format: Format) -> Result<String> {
    Ok(match format {
        Format::Text => findings.par_iter().map(|it| it.styled() + "\n\n").collect(),
        Format::Github => findings.iter().map(|it| it.github_annotation() + "\n").collect(),
        Format::Json => {
            let all: Vec<_> = findings.iter().map(|finding| to_json(finding)).collect();
            serde_json::to_string_pretty(&all)? + "\n"
        }
    })
}

#[derive(Serialize)]
struct JsonFinding<'f> {
    rule: Option<&'f str>,
    severity: Severity,
    file: Option<String>,
    line: Option<usize>,
    column: Option<usize>,
    message: &'f str,
    related: Vec<JsonLabel<'f>>,
}

#[derive(Serialize)]
struct JsonLabel<'f> {
    line: usize,
    column: usize,
    label: &'f str,
}

fn to_json(finding: &Diagnostic) -> JsonFinding<'_> {
    let at = finding.location();
    let related = finding.labels.iter().skip(1).map(|Label { location, text }| JsonLabel {
        line: location.line(),
        column: location.column(),
        label: text,
    });
    JsonFinding {
        rule: finding.code.as_deref(),
        severity: finding.severity,
        file: at.map(|at| at.source.name()),
        line: at.map(Location::line),
        column: at.map(Location::column),
        message: &finding.message,
        related: related.collect(),
    }
}

fn summary(report: &Report, known: Option<usize>, shows_notes: bool) -> String {
    let total = |severity| report.findings.iter().filter(|it| it.severity == severity).count();
    let notes = total(Severity::Note);
    let mut summary = format!(
        "Checked {}: {}, {}, {}",
        counted(report.files, "file"),
        counted(total(Severity::Error), "error"),
        counted(total(Severity::Warning), "warning"),
        counted(notes, "note"),
    );
    if notes > 0 && !shows_notes {
        summary += " (shown with --notes)";
    }
    if let Some(known) = known {
        let _ = write!(summary, "; {known} more in the baseline");
    }
    summary + "."
}

fn level(rule: &Rule) -> String {
    format!("{:?}", rule.severity).to_lowercase()
}

fn explanation(rule: &Rule) -> String {
    let indented = |code: &str| {
        code.trim().lines().map(|line| ["    ", line, "\n"].concat()).collect::<String>()
    };
    format!(
        "{} ({})\n\n{}\n\nWhy it matters:\n{}\nBad:\n{}\nGood:\n{}",
        rule.name,
        level(rule),
        rule.what,
        indented(rule.why),
        indented(rule.bad),
        indented(rule.good),
    )
}
