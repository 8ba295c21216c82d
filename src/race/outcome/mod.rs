//! What a run leaves behind for the world to see.

mod answer;
mod compare;
mod datum;
mod names;
mod snapshot;
mod words;

use std::sync::{Arc, OnceLock};

use foldhash::HashSet;

pub use self::answer::Answer;
pub use self::compare::{Difference, Leeway, Subject};
pub use self::datum::{Datum, Kind, State};
pub use self::names::{Names, names};
pub use self::snapshot::{Baseline, Snapshot};
pub use self::words::words;
use crate::concurrency::simulation::mix;
use crate::diagnostic::Span;

#[derive(Default)]
pub struct Outcome {
    /// One for each raced request.
    pub answers: Vec<Answer>,
    pub after: Option<Answer>,
    pub state: Arc<State>,
    /// The state before the raced requests.
    pub start: Arc<State>,
    /// The threads that ended in an error, whether or not that was noticed.
    pub thread_crashes: Vec<Crash>,
    /// Equal for outcomes that are the same in every way that is judged.
    pub fingerprint: u64,
    ids: OnceLock<HashSet<String>>,
}

/// An error that nothing caught, or the status of a server error.
#[derive(Clone)]
pub struct Crash {
    pub victim: Victim,
    pub kind: String,
    pub message: String,
    pub span: Span,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Victim {
    Request(usize),
    Thread { request: usize, task: usize },
    After,
}

impl Crash {
    /// Whether it is the same failure, though its message may hold other values.
    pub fn is_like(&self, other: &Self) -> bool {
        let same_victim = match (self.victim, other.victim) {
            (Victim::Thread { request, .. }, Victim::Thread { request: other, .. }) => {
                request == other
            }
            (own, other) => own == other,
        };
        same_victim && self.kind == other.kind && self.span == other.span
    }
}

impl Outcome {
    pub fn new(
        answers: Vec<Answer>,
        after: Option<Answer>,
        state: State,
        start: Arc<State>,
    ) -> Self {
        let judged_state = after.as_ref().map_or(state.digest(), |after| after.digest);
        let fingerprint = answers.iter().fold(judged_state, |sum, answer| mix(sum, answer.digest));
        Self { answers, after, state: state.into(), start, fingerprint, ..Self::default() }
    }

    pub fn of_state(state: Arc<State>) -> Self {
        Self { state, ..Self::default() }
    }

    pub fn add_thread_crash(&mut self, crash: Crash) {
        let start = crash.span.range().start as u64;
        self.fingerprint = self.fingerprint.wrapping_add(mix(start, 1));
        self.thread_crashes.push(crash);
    }

    /// Each raced request's answer, and then that of the `after` page.
    pub fn pages(&self) -> impl Iterator<Item = (Victim, &Answer)> {
        let raced = (0..).map(Victim::Request).zip(&self.answers);
        raced.chain(self.after.iter().map(|after| (Victim::After, after)))
    }

    /// What it costs to read and to compare, in steps.
    pub fn size(&self) -> usize {
        self.state.work / 2 + self.pages().map(|(_, answer)| answer.text.len() / 32).sum::<usize>()
    }

    pub fn crashes(&self) -> impl Iterator<Item = Crash> {
        let pages = self.pages().filter_map(|(victim, answer)| answer.crash(victim));
        self.thread_crashes.iter().cloned().chain(pages)
    }

    /// The UUIDs in the answers, and in the state that the raced requests changed.
    fn ids(&self) -> &HashSet<String> {
        self.ids.get_or_init(|| {
            let mut ids = HashSet::default();
            let mut add = |text: &str| ids.extend(words::ids(text).map(String::from));
            self.pages().for_each(|(_, answer)| add(&answer.text));
            self.state.each_new_text(add);
            ids
        })
    }
}
