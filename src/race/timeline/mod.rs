//! A run as a page of HTML that needs nothing else: an overview of every lane, and a close-up of each
//! conflict.

mod close_up;
mod overview;
mod svg;

use std::sync::Arc;

use super::analysis::{History, conflicts, deadlock};
use super::cause::Cause;
use super::outcome::names;
use super::report::scene::Scene;
use super::report::{Account, secrets, story};
use super::stage::state_of;
use crate::concurrency::simulation::{Detail, Seeded, Settings, simulate};
use crate::diagnostic::{Diagnostic, Escaped};
use crate::limits;
use crate::server::Server;

/// How many conflicts of a plain run get a close-up.
const CLOSE_UPS: usize = 6;

/// A sentence of a report, with what it has in backticks set as code.
fn prose(text: &str) -> String {
    let tags = [("", ""), ("<code>", "</code>")].into_iter().cycle();
    text.split('`')
        .zip(tags)
        .map(|(part, (open, close))| format!("{open}{}{close}", Escaped(part)))
        .collect()
}

/// Runs `job` as `run --seed` does, and draws it. No outcome is known to hold the run against, so its
/// conflicts are shown whether or not they matter.
pub fn record<R>(
    title: &str,
    seed: u64,
    server: &Arc<Server>,
    job: impl FnOnce() -> R,
) -> (R, Result<String, Box<Diagnostic>>) {
    let capacity = Some(limits::TIMELINE_ACTIONS);
    let settings = Settings { seed, detail: Detail::Everything, capacity, ..Settings::default() };
    let simulated = simulate(settings, &mut Seeded::new(seed), job);
    if simulated.trace.tasks.len() > limits::RACE_TASKS {
        let message = format!("a timeline can show at most {} threads", limits::RACE_TASKS);
        return (simulated.result, Err(Diagnostic::error(message).into()));
    }
    let requests = vec![Some(0); simulated.trace.tasks.len()];
    let (mut history, (state, databases)) =
        (History::new(simulated.trace, requests), state_of(server));
    history.databases = databases;
    let (names, mut secrets) =
        (names(&history, &[&state]), secrets::of_machine(server.databases().secrets()));
    secrets::add_from_run(&mut secrets, &history, &[&state]);
    let scene = Scene { history: &history, names: &names, secrets: &secrets };

    let cycle = deadlock(&history.trace).map(|cycle| Account::of(scene, &Cause::Deadlock(cycle)));
    let mut accounts: Vec<_> = cycle.into_iter().collect();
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
    (simulated.result, Ok(page(title, &[(scene, &accounts)])))
}

/// A section for each run, with the faults that it shows.
pub(super) fn page(title: &str, runs: &[(Scene, &[Account])]) -> String {
    let sections: String = runs
        .iter()
        .enumerate()
        .map(|(number, (scene, accounts))| section(number, *scene, accounts))
        .collect();
    format!(
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <title>{title}</title>\n<style>\n{style}</style>\n<h1>{title}</h1>\n{sections}</html>\n",
        title = Escaped(title),
        style = include_str!("style.css"),
    )
}

fn section(number: usize, scene: Scene, accounts: &[Account]) -> String {
    let steps = story::notable(scene);
    let anchor = |index: usize| format!("conflict-{}-{}", number + 1, index + 1);
    let marks: Vec<_> =
        accounts.iter().enumerate().map(|(index, it)| (anchor(index), &it.key[..])).collect();
    let mut html = format!("<section>\n{}", overview::draw(scene, &steps, &marks));
    if scene.history.trace.entries.len() >= limits::TIMELINE_ACTIONS {
        html += "<p>The run went on for longer than a timeline can show.</p>\n";
    }
    for (index, Account { diagnostic, help, key, .. }) in accounts.iter().enumerate() {
        let kind = Escaped(diagnostic.code.as_deref().unwrap_or_default());
        let (anchor, message) = (anchor(index), prose(&diagnostic.message));
        html += &format!("<h2 id=\"{anchor}\"><span class=\"kind\">{kind}</span> {message}</h2>\n");
        html += &close_up::draw(scene, &steps, key);
        html += &format!("<p><b>To fix it,</b> {}.</p>\n", prose(help));
    }
    if accounts.is_empty() {
        html += "<h2>No conflict to show. These are the first steps.</h2>\n";
        html += &close_up::draw(scene, &steps, &[]);
    }
    html + "</section>\n"
}
