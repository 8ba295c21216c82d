//! Requests that never get as far as the code that was to be tested. They have no verdict.

use super::Result;
use super::orders::Orders;
use super::outcome::{Answer, Leeway, Outcome, Subject, Victim};
use super::program::Program;
use crate::diagnostic::Diagnostic;

/// A bit for each page of an outcome that did what it was asked to.
pub fn successes(outcome: &Outcome) -> u32 {
    // An `after` page that redirects has shown nothing of the state.
    let is_success = |(victim, answer): (Victim, &Answer)| {
        answer.is_success() && (victim != Victim::After || answer.location.is_none())
    };
    outcome
        .pages()
        .enumerate()
        .fold(0, |bits, (bit, page)| bits | u32::from(is_success(page)) << bit)
}

/// Refuses a program of which some page succeeded in no order, and in none of the schedules that
/// gave `successes`.
pub fn check_each_succeeds(program: &Program, orders: &Orders, in_schedules: u32) -> Result<()> {
    let ever = orders.all().fold(in_schedules, |bits, outcome| bits | successes(outcome));
    let first = orders.plain().next().expect("there is at least one order");
    let mut pages = program.pages.iter().chain(&program.after).zip(first.pages()).enumerate();
    let Some((_, (page, (_, answer)))) = pages.find(|(bit, _)| ever & (1 << bit) == 0) else {
        return Ok(());
    };
    let report = match (&answer.error, &answer.location) {
        (Some(error), _) => error.to_diagnostic(),
        (None, Some(target)) => Diagnostic::error(format!("{page} only redirects, to {target}")),
        (None, None) => Diagnostic::error(format!("{page} answers {}", answer.status)),
    };
    let note =
        "this happens even when the page runs alone, and in every schedule, so there is no verdict";
    let help = "give it what it needs, with `--before`, `--login`, or a request such as 'POST buy.cfm qty=1'";
    let report = report.note(note);
    Err(if answer.error.is_some() { report } else { report.help(help) }.into())
}

/// Refuses a program whose requests all only redirect, as they do to a login page.
pub fn check_one_does_more_than_redirect(orders: &Orders) -> Result<()> {
    let only_redirects = |outcome: &Outcome| {
        outcome.answers.iter().all(|it| it.location.is_some() && !it.sets_cookie)
            && !has_lasting_change(outcome)
    };
    let first = orders.plain().next().filter(|_| orders.all().all(only_redirects));
    let Some(target) = first.and_then(|outcome| outcome.answers[0].location.as_ref()) else {
        return Ok(());
    };
    let report = Diagnostic::error(format!("every request only redirects, to {target}"))
        .note("none of them changes anything that lasts, so there is no verdict")
        .help("if that is a login page, name a request that logs in: `--login 'POST login.cfm user=ann'`");
    Err(report.into())
}

/// Whether the state has changed, other than in a session that is new.
fn has_lasting_change(outcome: &Outcome) -> bool {
    let start = Outcome::of_state(outcome.start.clone());
    let changes = Leeway::default().compare_states(outcome, &start, usize::MAX).differences;
    let was_there =
        |owner: &str| start.state.roots.iter().any(|it| it.name == "session" && it.owner == owner);
    changes.iter().any(|change| match &change.subject {
        Subject::Variable(path, owner) if path.full().starts_with("session") => was_there(owner),
        _ => true,
    })
}
