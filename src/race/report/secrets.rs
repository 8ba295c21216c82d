//! Gathers the values that no report may show. A value is hidden wherever it has been copied to.

use std::path::Path;

use crate::concurrency::Seen;
use crate::diagnostic::secrets::{Secrets, is_secret_name};
use crate::diagnostic::{Diagnostic, Source};
use crate::race::analysis::History;
use crate::race::outcome::{Datum, Kind, Outcome, State};
use crate::race::program::Program;
use crate::race::run::Run;
use crate::text::Text;
use crate::value::Value;

/// A shorter value from the environment is a setting such as `1` or `true`, unless its name says
/// otherwise. Hiding those would leave little of a report.
const SHORTEST_SETTING: usize = 8;

/// How much of a long secret is enough to find it in a value that the trace has cut short.
const START: usize = 200;

/// A number with fewer digits is hidden only where it stands under its name, since counts look alike.
const SHORTEST_CODE: usize = 4;

/// How deep inside a secret its parts are looked for.
const LEVELS: usize = 3;

fn add(secrets: &mut Secrets, name: &str, value: &str) {
    secrets.add(name, value);
    secrets.add(name, &value[..value.floor_char_boundary(START)]);
}

/// Those of the environment, and these parts of the datasources' settings.
pub fn of_machine(datasources: impl IntoIterator<Item = String>) -> Secrets {
    let mut secrets = Secrets::default();
    let mut environment = Vec::from_iter(std::env::vars_os());
    environment.sort_by_key(|(name, _)| (!is_secret_name(&name.to_string_lossy()), name.clone()));
    for (name, value) in environment {
        let (name, value) = (name.to_string_lossy(), value.to_string_lossy());
        let is_read_by_name = || value.len() > 1 && Source::any_mentions(&name);
        // Code that walks the whole environment names none of it.
        let is_telling = value.len() >= SHORTEST_SETTING
            && !value.chars().all(char::is_alphabetic)
            && !Path::new(&*value).is_dir();
        let is_switch = value.len() < 4 || ["true", "false"].contains(&&*value);
        if (is_secret_name(&name) && !is_switch) || is_telling || is_read_by_name() {
            add(&mut secrets, &name, &value);
        }
    }
    datasources.into_iter().for_each(|part| add(&mut secrets, "datasource", &part));
    secrets
}

/// Adds each text that stood under a secret name, during a run or in one of its states.
pub fn add_from_run(secrets: &mut Secrets, history: &History, states: &[&State]) {
    let trace = &history.trace;
    let is_secret = Vec::from_iter(trace.places.values().map(|key| is_secret_name(key)));
    for (&index, words) in &trace.values {
        let entry = &trace.entries[index];
        if let (Some((place, _)), Seen::Text(_)) = (entry.access(), entry.seen)
            && is_secret[place]
        {
            let text = words.trim_end_matches('…').trim_matches('"');
            add(secrets, &trace.places[place].to_lowercase(), text);
        }
    }
    states.iter().for_each(|state| add_from_state(secrets, state, true));
}

fn add_from_state(secrets: &mut Secrets, state: &State, with_original: bool) {
    let mut verdicts = foldhash::HashMap::default();
    state.each_member(
        |group| with_original || !group.is_original,
        |member| {
            if let Some(key) = &member.key
                && *verdicts.entry(key.key_hash()).or_insert_with(|| is_secret_name(key))
            {
                add_within(secrets, &key.to_lowercase(), &member.datum, LEVELS);
            }
        },
    );
}

/// All that a secret holds is secret, and so are the tokens that it is keyed by.
fn add_within(secrets: &mut Secrets, name: &str, datum: &Datum, levels: usize) {
    match datum.value() {
        Some(Value::Text(text)) => add(secrets, name, text),
        Some(Value::Number(_)) if datum.to_string().len() >= SHORTEST_CODE => {
            add(secrets, name, &datum.to_string())
        }
        _ => {}
    }
    let group = datum.group().filter(|it| levels > 0 && !matches!(it.kind, Kind::Component(_)));
    for member in group.iter().flat_map(|group| &group.members) {
        let is_token = |key: &&Text| key.len() > 5 && key.contains(|c: char| c.is_ascii_digit());
        member.key.as_deref().filter(is_token).iter().for_each(|key| add(secrets, name, key));
        add_within(secrets, name, &member.datum, levels - 1);
    }
}

/// All that these runs, and the outcomes that they are held against, could give away.
pub fn of_race<'a>(
    program: &Program,
    runs: &[&'a Run],
    expected: impl Iterator<Item = &'a Outcome>,
) -> Secrets {
    let mut secrets = of_machine(program.caveats.lock().secrets.iter().cloned());
    program.all_pages().for_each(|page| page.add_secrets(&mut secrets));
    let outcomes = runs.iter().map(|run| &*run.outcome).chain(expected);
    for (position, outcome) in outcomes.enumerate() {
        if position == 0 {
            add_from_state(&mut secrets, &outcome.start, true);
        }
        add_from_state(&mut secrets, &outcome.state, false);
        let fields = outcome.pages().flat_map(|(_, answer)| &answer.fields);
        fields
            .filter(|(name, _)| is_secret_name(name))
            .for_each(|(name, value)| add(&mut secrets, name, value));
    }
    runs.iter().for_each(|run| add_from_run(&mut secrets, run, &[]));
    secrets
}

/// The reason why there is no verdict, which may quote an exception's message.
pub fn hide_in<'a>(
    mut refusal: Box<Diagnostic>,
    program: &Program,
    outcomes: impl IntoIterator<Item = &'a Outcome>,
) -> Box<Diagnostic> {
    let secrets = of_race(program, &[], outcomes.into_iter());
    let labels = refusal.labels.iter_mut().map(|label| &mut label.text);
    let footers = refusal.footers.iter_mut().map(|(_, text)| text);
    for text in labels.chain(footers).chain([&mut refusal.message]) {
        *text = secrets.hide(text).into();
    }
    refusal
}
