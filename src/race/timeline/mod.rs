//! A run as a page of HTML that needs nothing else, not even a script: each fault in words, an overview
//! of every lane, and a close-up of the steps that matter. `style.css` fits it to the window.

mod axis;
mod chronicle;
mod close_up;
mod finding;
mod lock_table;
mod overview;

use std::sync::Arc;

use self::chronicle::Chronicle;
use self::finding::{Finding, Parts};
use self::overview::{Mark, Overview};
use super::analysis::{History, conflicts};
use super::cause::{Cause, plain_faults};
use super::outcome::names;
use super::report::scene::Scene;
use super::report::{Account, secrets};
use super::stage::state_of;
use crate::concurrency::simulation::{Detail, Seeded, Settings, simulate};
use crate::diagnostic::{Diagnostic, Escaped};
use crate::limits;
use crate::server::Server;
use crate::value::Error;

/// How many faults of a plain run get a close-up.
const CLOSE_UPS: usize = 6;

/// Runs `job` as `run --seed` does, and draws it. No outcome is known to hold the run against, so its
/// conflicts are shown whether or not they matter. `job` also gives the error that it ended in.
pub fn record<R>(
    title: &str,
    seed: u64,
    server: &Arc<Server>,
    job: impl FnOnce() -> (R, Option<Error>),
) -> (R, Result<String, Box<Diagnostic>>) {
    let capacity = Some(limits::TIMELINE_ACTIONS);
    let settings = Settings { seed, detail: Detail::Everything, capacity, ..Settings::default() };
    let simulated = simulate(settings, &mut Seeded::new(seed), job);
    let (result, error) = simulated.result;
    if simulated.trace.tasks.len() > limits::RACE_TASKS {
        let message = format!("a timeline can show at most {} threads", limits::RACE_TASKS);
        return (result, Err(Diagnostic::error(message).into()));
    }
    let requests = vec![Some(0); simulated.trace.tasks.len()];
    let (mut history, (state, databases)) =
        (History::new(simulated.trace, requests), state_of(server));
    history.databases = databases;
    let (names, mut secrets) =
        (names(&history, &[&state]), secrets::of_machine(server.databases().secrets()));
    secrets::add_from_run(&mut secrets, &history, &[&state]);
    let scene = Scene { history: &history, names: &names, secrets: &secrets };

    let plain = plain_faults(&history).into_iter().take(1);
    let mut accounts: Vec<_> = plain.map(|cause| Account::of(scene, &cause)).collect();
    let mut shown = vec![];
    for (signature, instances) in conflicts(&history) {
        if accounts.len() < CLOSE_UPS && !signature.spans().any(|span| shown.contains(&span)) {
            shown.extend(signature.spans());
            let mut account = Account::of(scene, &Cause::Conflict(instances.samples()[0]));
            if instances.count > 1 {
                account.diagnostic.message += &format!(" ({} times)", instances.count);
            }
            accounts.push(account);
        }
    }
    let crash = error.as_ref().map(crash);
    let faults = accounts.iter().map(parts).chain(crash.iter().map(|crash| (crash, "", &[][..])));
    (result, Ok(document(title, &section(1, scene, faults))))
}

/// Only the type and the place. The message may hold any value, and stderr has it.
fn crash(error: &Error) -> Diagnostic {
    let message = format!("the page failed with an error of type `{}`", error.kind);
    Diagnostic::error(message).code("crash").at(error.span.unwrap_or_default())
}

/// A section for each run, with the faults that it shows.
pub(super) fn page(title: &str, runs: &[(Scene, &[Account])]) -> String {
    let sections = runs
        .iter()
        .zip(1..)
        .map(|(&(scene, accounts), number)| section(number, scene, accounts.iter().map(parts)));
    document(title, &String::from_iter(sections))
}

fn parts(account: &Account) -> Parts<'_> {
    (&account.diagnostic, &account.help, &account.key)
}

fn document(title: &str, body: &str) -> String {
    format!(
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <meta name=\"generator\" content=\"cfmini\">\n\
         <title>{title}</title>\n<style>\n{style}</style>\n<h1>{title}</h1>\n{body}</html>\n",
        title = Escaped(title),
        style = include_str!("style.css"),
    )
}

fn section<'a>(number: usize, scene: Scene, faults: impl Iterator<Item = Parts<'a>>) -> String {
    let chronicle = &Chronicle::new(scene);
    let finding =
        |(parts, count)| Finding::new(format!("fault-{number}-{count}"), chronicle, parts);
    let findings = Vec::from_iter(faults.zip(1..).map(finding));
    let html = match &findings[..] {
        [] => format!(
            "<h2>No conflict to show</h2>\n{}<h3>The first steps</h3>\n{}",
            whole_run(chronicle, &[]),
            close_up::draw(chronicle, None)
        ),
        [only] if only.deadlock().is_empty() => {
            fault(chronicle, only, "", &whole_run(chronicle, &only.marks(chronicle)))
        }
        [only] => fault(chronicle, only, "", ""),
        several => several_faults(chronicle, several),
    };
    format!("<section>\n{html}</section>\n")
}

/// Each has a letter, by which the one overview points to it.
fn several_faults(chronicle: &Chronicle, findings: &[Finding]) -> String {
    let (mut marks, mut faults) = (vec![], String::new());
    for (finding, letter) in findings.iter().zip(('A'..='Z').cycle()) {
        marks.extend(finding.marks(chronicle).into_iter().map(|Mark { index, .. }| Mark {
            index,
            text: letter.into(),
            target: finding.id.clone(),
        }));
        faults += &fault(chronicle, finding, &format!("<span class=\"mark\">{letter}</span> "), "");
    }
    whole_run(chronicle, &marks) + &faults
}

fn fault(chronicle: &Chronicle, finding: &Finding, lead: &str, overview: &str) -> String {
    let mut html = finding.summary(lead) + overview;
    if !finding.deadlock().is_empty() {
        html += "<h3>The run up to the deadlock</h3>\n";
        html += &Overview::new(chronicle, finding.deadlock()).draw(&finding.marks(chronicle));
    }
    html + "<h3>Step by step</h3>\n" + &close_up::draw(chronicle, Some(finding)) + &finding.fix()
}

fn whole_run(chronicle: &Chronicle, marks: &[Mark]) -> String {
    let mut html = format!("<h3>The whole run</h3>\n{}", Overview::new(chronicle, &[]).draw(marks));
    if chronicle.scene.history.trace.entries.len() >= limits::TIMELINE_ACTIONS {
        html += "<p>The run went on for longer than a timeline can show.</p>\n";
    }
    html + &lock_table::draw(chronicle)
}
