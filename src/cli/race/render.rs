//! The report of `cfmini race`, for people and for programs.

use serde_json::json;

use crate::cli::messages::counted;
use crate::diagnostic::Diagnostic;
use crate::race::{Coverage, Fault, Report};

/// How many of the variables that requests shared are named.
const SHARED_SHOWN: usize = 6;

pub fn text(report: &Report, render: fn(&Diagnostic) -> String, separator: &str) -> String {
    let findings = report.faults.iter().chain(&report.warnings).map(|it| &it.diagnostic);
    let diagnostics = findings.chain(&report.notes).map(render);
    let parts = report.story.iter().cloned().chain(diagnostics).chain([summary(report)]);
    Vec::from_iter(parts).join(separator) + "\n"
}

fn summary(report: &Report) -> String {
    let (is_clean, is_alone) = (report.faults.is_empty(), report.answers.len() == 1);
    let mut lines = vec![];
    if is_clean && !is_alone && report.shared.is_empty() {
        lines.push(
            "The requests wrote nothing that another reads, so they had nothing to race on.".into(),
        );
    }
    lines.push(verdict(report));
    if is_clean && report.story.is_none() {
        for (number, (request, statuses)) in (1..).zip(&report.answers) {
            let statuses = Vec::from_iter(statuses.iter().map(u16::to_string)).join(" or ");
            lines.push(format!("  request {number}, {request}: status {statuses}"));
        }
        if !report.shared.is_empty() {
            let more = report.shared.len().saturating_sub(SHARED_SHOWN);
            let more = if more > 0 { format!(" and {more} more") } else { String::new() };
            lines.push(format!(
                "  shared: {}{more}",
                report.shared[..report.shared.len().min(SHARED_SHOWN)].join(", ")
            ));
        }
    }
    if !report.ignored.is_empty() {
        lines.push(format!("Races were ignored on {}.", report.ignored.join(", ")));
    }
    if is_alone && report.story.is_none() {
        lines.push(
            "Its threads were raced, but requests were not: name the page twice for that.".into(),
        );
    }
    lines.join("\n")
}

fn verdict(report: &Report) -> String {
    let mut found = match report.faults.len() {
        0 => "No fault".into(),
        faults => counted(faults, "fault"),
    };
    if !report.warnings.is_empty() {
        found += &format!(" and {}", counted(report.warnings.len(), "warning"));
    }
    let coverage = match report.coverage {
        _ if !report.faults.is_empty() => "",
        Coverage::Exhaustive => " The search was exhaustive.",
        Coverage::Partial => " The search was not exhaustive; `--schedules N` goes further.",
        Coverage::CoarseLocks => {
            " The search was not exhaustive, since a real database allows more."
        }
    };
    match report.story {
        Some(_) => format!("{found} in this schedule."),
        None => format!("{found} found in {}.{coverage}", counted(report.schedules, "schedule")),
    }
}

pub fn json(report: &Report) -> serde_json::Value {
    let describe = |diagnostic: &Diagnostic| {
        let places = diagnostic.labels.iter().map(|label| {
            let at = &label.location;
            json!({ "file": at.source.name(), "line": at.line(), "column": at.column(), "label": label.text })
        });
        let details =
            diagnostic.footers.iter().map(|(heading, text)| (heading.to_string(), json!(text)));
        json!({
            "kind": diagnostic.code.as_deref().unwrap_or("timing"),
            "message": diagnostic.message,
            "places": places.collect::<Vec<_>>(),
            "details": details.collect::<serde_json::Map<_, _>>(),
        })
    };
    let describe_fault = |fault: &Fault| {
        let mut described = describe(&fault.diagnostic);
        described["variable"] = json!(fault.variable);
        described["replay"] = json!(fault.replay);
        described
    };
    let answers = report.answers.iter().map(|(request, statuses)| {
        json!({ "request": request, "status": statuses.first(), "statuses": statuses })
    });
    json!({
        "schedules": report.schedules,
        "exhaustive": report.coverage == Coverage::Exhaustive,
        "requests": report.answers.len(),
        "responses": answers.collect::<Vec<_>>(),
        "shared": report.shared,
        "faults": report.faults.iter().map(describe_fault).collect::<Vec<_>>(),
        "warnings": report.warnings.iter().map(describe_fault).collect::<Vec<_>>(),
        "notes": report.notes.iter().map(describe).collect::<Vec<_>>(),
        "ignored": report.ignored,
        "story": report.story,
    })
}
