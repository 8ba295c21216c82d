//! The words for the tasks, locks and actions of one run.

use super::Variable;
use crate::concurrency::phrases::{
    ABSENT, KEY_REMOVED, NEW_ELEMENT, NEW_KEY, NO_ELEMENTS, NO_KEYS,
};
use crate::concurrency::simulation::{Action, Entry, LockKind, PlacePart, ROOT, Wait};
use crate::concurrency::{AccessKind, LockMode, LockScope};
use crate::diagnostic::Span;
use crate::race::analysis::{History, Hold};
use crate::race::snapshot::Names;

/// A run that was recorded in full detail.
#[derive(Clone, Copy)]
pub struct Scene<'a> {
    pub history: &'a History,
    pub names: &'a Names,
}

/// `file:line`, with the file as short as it can be and still be found.
pub fn position(span: Span) -> String {
    let Some(at) = span.locate() else { return String::new() };
    format!("{}:{}", at.source.path().file_name().unwrap_or_default().display(), at.line())
}

/// "from a.cfm:2 to a.cfm:5".
pub fn stretch(start: Span, end: Span) -> String {
    match [start, end].map(position) {
        [start, end] if start == end => format!("around all of {start}"),
        [start, end] => format!("from {start} to {end}"),
    }
}

pub fn mode_name(mode: LockMode) -> &'static str {
    match mode {
        LockMode::Exclusive => "exclusive",
        LockMode::ReadOnly => "readonly",
    }
}

/// "a, b and c".
pub fn list(mut items: Vec<String>) -> String {
    match items.pop() {
        Some(last) if !items.is_empty() => format!("{} and {last}", items.join(", ")),
        last => last.unwrap_or_default(),
    }
}

impl<'a> Scene<'a> {
    pub fn entry(&self, index: usize) -> &'a Entry {
        &self.history.trace.entries[index]
    }

    pub fn is_thread(&self, task: usize) -> bool {
        let parent = self.history.trace.tasks[task].parent;
        // Under `run`, the root task is the page. Under `race`, its children are.
        parent != ROOT || (task != ROOT && self.history.requests[ROOT].is_some())
    }

    pub fn has_several_requests(&self) -> bool {
        self.history.requests.contains(&Some(1))
    }

    pub fn task(&self, task: usize) -> String {
        let name = &self.history.trace.tasks[task].name;
        let request = self.history.requests[task].filter(|_| self.has_several_requests());
        // The engine's own threads, such as those of a parallel loop, have descriptions for names.
        let mut thread =
            if name.contains(' ') { name.to_string() } else { format!("thread {name}") };
        let (tasks, requests) = (&self.history.trace.tasks, &self.history.requests);
        let twins =
            (0..tasks.len()).filter(|&it| tasks[it].name == name && requests[it] == requests[task]);
        if twins.clone().count() > 1 {
            thread += &format!(" #{}", twins.take_while(|&twin| twin <= task).count());
        }
        match (self.is_thread(task), request) {
            (true, Some(request)) => format!("{thread} of request {}", request + 1),
            (true, None) => thread,
            (false, Some(request)) => format!("request {}", request + 1),
            (false, None) if self.history.requests[task].is_some() => "the page".into(),
            (false, None) => name.to_string(),
        }
    }

    pub fn who(&self, index: usize) -> String {
        self.task(self.entry(index).task)
    }

    pub fn lock(&self, lock: usize) -> String {
        let (id, name) =
            self.history.trace.locks.get_index(lock).expect("entries name known locks");
        match id.kind {
            LockKind::Named(_) => format!("the lock {:?}", name.as_str()),
            LockKind::Site(span) => format!("the unnamed lock at {}", position(span)),
            LockKind::Scope(LockScope::Server, _) => "the server lock".into(),
            LockKind::Scope(LockScope::Application, _) => "the application lock".into(),
            LockKind::Scope(LockScope::Session, _) => "the session lock".into(),
            LockKind::Scope(LockScope::Request, _) => "the request lock".into(),
        }
    }

    pub fn lock_in(&self, lock: usize, mode: LockMode) -> String {
        format!("{} ({})", self.lock(lock), mode_name(mode))
    }

    pub fn holds(&self, holds: &[Hold]) -> String {
        let locks = list(holds.iter().map(|hold| self.lock_in(hold.lock, hold.mode)).collect());
        if locks.is_empty() { "no lock".into() } else { locks }
    }

    /// The calls that an entry was made in, innermost first.
    pub fn calls(&self, index: usize) -> impl Iterator<Item = String> {
        let calls = &self.history.trace.calls;
        let call = |index: Option<u32>| calls.get(index? as usize);
        std::iter::successors(call(self.entry(index).call), move |inner| call(inner.caller)).map(
            |call| {
                let brackets = if call.name.spelled.contains('.') { "" } else { "()" };
                match position(call.site) {
                    site if site.is_empty() => format!("in {}{brackets}", call.name),
                    site => format!("in {}{brackets}, called from {site}", call.name),
                }
            },
        )
    }

    pub fn value(&self, index: usize) -> &'a str {
        self.history.trace.values.get(&index).map_or("", String::as_str)
    }

    /// What an access did, and the word that leads from that to the variable.
    pub fn deed(&self, index: usize) -> (String, &'static str) {
        let Action::Access(place, kind) = self.entry(index).action else {
            return (self.action(index), "");
        };
        let whole = self.history.trace.place_at(place).part == PlacePart::Shape;
        match (kind, self.value(index)) {
            (AccessKind::Read, ABSENT) => ("found nothing".into(), " in"),
            (AccessKind::Read, value) if whole => (format!("saw {value}"), " in"),
            (AccessKind::Read, value) => (format!("read {value}"), " from"),
            (AccessKind::Write, ABSENT) => ("deleted the key".into(), ""),
            (AccessKind::Write, NO_KEYS | NO_ELEMENTS) if whole => {
                ("removed everything".into(), " from")
            }
            (AccessKind::Write, value) if whole => (format!("left {value}"), " in"),
            (AccessKind::Commute, KEY_REMOVED) => ("removed a key".into(), " from"),
            (AccessKind::Commute, value @ (NEW_KEY | NEW_ELEMENT)) => {
                (format!("added {value}"), " to")
            }
            (AccessKind::Commute, value) if whole => (format!("appended {value}"), " to"),
            (_, value) => (format!("wrote {value}"), " to"),
        }
    }

    /// What an entry did, as the rest of a sentence about its task.
    pub fn action(&self, index: usize) -> String {
        match self.entry(index).action {
            Action::Access(..) => {
                let (deed, link) = self.deed(index);
                format!("{deed}{link} {}", Variable::of_entry(self.history, self.names, index).path)
            }
            Action::Acquire(lock, mode) => format!("took {}", self.lock_in(lock, mode)),
            Action::Release(lock, _) => format!("released {}", self.lock(lock)),
            Action::Park(Wait::Lock { lock, mode, .. }) => {
                format!("waited for {}", self.lock_in(lock, mode))
            }
            Action::Park(Wait::Join(task)) => format!("waited for {} to end", self.task(task)),
            Action::Park(Wait::Sleep) => "went to sleep".into(),
            Action::Expire(Wait::Sleep) => "woke up".into(),
            Action::Expire(_) => "ran out of time".into(),
            Action::GiveUp(lock) => format!("gave up on {}", self.lock(lock)),
            Action::Spawn(task) => format!("started {}", self.task(task)),
            Action::Join(task) => format!("saw that {} had ended", self.task(task)),
            Action::Probe(task) => format!("saw that {} had not ended", self.task(task)),
            Action::Cancel(task) => format!("terminated {}", self.task(task)),
            Action::End => "ended".into(),
        }
    }
}
