//! What several commands tell the user.

use super::Status;
use crate::diagnostic::{Diagnostic, Severity, Span};
use crate::value::{self, Ending};

/// "1 file", "2 files".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

pub fn give_up(error: anyhow::Error) -> Status {
    let report = error.downcast::<Diagnostic>();
    report.unwrap_or_else(|error| Diagnostic::error(format!("{error:#}"))).emit();
    Status::Unable
}

/// Shows an error that nothing caught, and says whose fault it is.
pub fn report(error: &value::Error) -> Status {
    let report = error.to_diagnostic();
    report.emit();
    let unreadable = error.report.is_some() && report.code.is_none_or(|code| code == "encoding");
    if unreadable || error.ending == Some(Ending::CannotRun) {
        Status::Unable
    } else {
        Status::Fault
    }
}

/// Says which real datasources a simulation did not open.
pub fn note_stand_ins(names: impl IntoIterator<Item = String>) {
    for name in names {
        let message =
            format!("datasource [{name}] was not opened: an in-memory SQLite stood in for it");
        Diagnostic::new(Severity::Note, message).emit();
    }
}

/// For a script string that looks meant to interpolate, in the dialect where it does not.
pub fn plain_hash_note(span: Span) -> Diagnostic {
    Diagnostic::new(Severity::Note, "`#` is an ordinary character in a cfscript string")
        .label(span, "nothing is interpolated here")
        .help("join the parts with `&`, as in \"stock-\" & id")
        .help("or use `--dialect lucee`, where `#` interpolates in script too")
}

/// For a run whose right result is no sign that its code is right.
pub fn no_overlap_note(update: Span) -> Diagnostic {
    let message = "the threads never overlapped, so this run could not show a race between them";
    Diagnostic::new(Severity::Note, message)
        .label(update, "this can go wrong when they do")
        .note("on one core or a busy machine, each thread can end before the next one starts")
        .help("`--seed 1` makes them take turns, and `cfmini race` searches for a bad order")
}
