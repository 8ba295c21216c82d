//! The words for the tasks, locks and actions of one run.

use indexmap::IndexSet;

use crate::concurrency::simulation::{Action, Entry, LockKind, PlacePart, ROOT, Wait};
use crate::concurrency::{AccessKind, Event, LockMode, LockScope, Seen};
use crate::diagnostic::secrets::{Secrets, is_secret_name, placeholder};
use crate::diagnostic::{Diagnostic, Span};
use crate::race::analysis::{History, Hold, Locks};
use crate::race::outcome::Names;
use crate::race::variable::Variable;

/// How many characters of a value are shown.
const LONGEST_VALUE: usize = 62;

/// A run that was recorded in full detail.
#[derive(Clone, Copy)]
pub struct Scene<'a> {
    pub history: &'a History,
    pub names: &'a Names,
    pub secrets: &'a Secrets,
}

/// `file:line`, with the file as short as it can be and still be found.
pub fn position(span: Span) -> String {
    let Some(at) = span.locate() else { return String::new() };
    format!("{}:{}", at.source.short_name(), at.line())
}

/// "from a.cfm:2 to a.cfm:5".
pub fn stretch(start: Span, end: Span) -> String {
    match [start, end].map(position) {
        [start, end] if start == end => format!("around all of {start}"),
        [start, end] => format!("from {start} to {end}"),
    }
}

/// The start of a text, with a mark if that is not all of it.
pub fn cut(text: &str, longest: usize) -> String {
    text.char_indices()
        .nth(longest)
        .map_or_else(|| text.into(), |(end, _)| format!("{}…", &text[..end]))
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

    /// The server that a task ran on, counted from 0, if there are several.
    pub fn server(&self, task: usize) -> Option<usize> {
        let servers = self.history.servers;
        self.history.requests[task].filter(|_| servers > 1).map(|request| request % servers)
    }

    pub fn task(&self, task: usize) -> String {
        let name = &self.history.trace.tasks[task].name;
        let request = self.history.requests[task].filter(|_| self.has_several_requests());
        // The engine's own threads, such as those of a parallel loop, have descriptions for names.
        let mut thread = if name.contains(' ') {
            name.to_string()
        } else {
            format!("thread {}", self.hide(name))
        };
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
            LockKind::Named(_) => format!("the lock {:?}", self.hide(name)),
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

    /// The locks that the CFML, or its SQL, held at an entry.
    pub fn held_at(&self, index: usize) -> Vec<Hold> {
        let mut holds = Locks::before(&self.history.trace, index).held_by(self.entry(index).task);
        holds.retain(|hold| self.entry(hold.taken).span.is_in_source());
        holds
    }

    /// Who made an entry, under which locks and in which calls.
    pub fn whereabouts(&self, index: usize) -> String {
        const CALLS_SHOWN: usize = 6;
        let mut calls: Vec<_> = self.calls(index).take(CALLS_SHOWN + 1).collect();
        calls.iter_mut().skip(CALLS_SHOWN).for_each(|call| *call = "…".into());
        let (who, locks) = (self.who(index), self.holds(&self.held_at(index)));
        let calls: String = calls.iter().map(|call| format!("\n  {call}")).collect();
        format!("{who} held {locks} at {}{calls}", position(self.entry(index).span))
    }

    /// "one request" and "another", or the names of two tasks.
    pub fn parties(&self, one: usize, other: usize) -> (String, String) {
        let [one, other] = [one, other].map(|index| self.entry(index).task);
        match [one, other].map(|task| self.is_thread(task)) {
            [false, false] => ("one request".into(), "another".into()),
            [true, true] => ("one thread".into(), "another".into()),
            _ => (self.task(one), self.task(other)),
        }
    }

    /// Says at each place in the source what was done there, starting with that of `first`.
    pub fn label(&self, mut diagnostic: Diagnostic, first: usize, key: &[usize]) -> Diagnostic {
        let span = |index: usize| self.entry(index).span;
        for place in IndexSet::<_>::from_iter([first].iter().chain(key).map(|&index| span(index))) {
            let mut deeds: Vec<(String, String)> = vec![];
            for &index in key.iter().filter(|&&index| span(index) == place) {
                let (who, deed) = (self.who(index), self.deed(index).0);
                match deeds.iter_mut().find(|(_, same)| *same == deed) {
                    Some((whose, _)) if *whose != who => *whose = "both".into(),
                    Some(_) => {}
                    None => deeds.push((who, deed)),
                }
            }
            let deeds: Vec<_> = deeds.iter().map(|(who, deed)| format!("{who} {deed}")).collect();
            diagnostic = diagnostic.label(place, deeds.join(", then "));
        }
        diagnostic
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

    pub fn hide(&self, text: &str) -> String {
        self.secrets.hide(text).into()
    }

    pub fn variable(&self, index: usize) -> Variable {
        Variable::of_entry(self.history, self.names, index)
    }

    pub fn name(&self, variable: &Variable) -> String {
        variable.name(|path| self.hide(path))
    }

    /// The same in backticks, with the component that it belongs to.
    pub fn mention(&self, variable: &Variable) -> String {
        let owner = variable.path.component().map(|name| format!(" of {name}"));
        format!("`{}`{}", self.name(variable), owner.unwrap_or_default())
    }

    /// The SQL that made an access, if any did.
    pub fn statement(&self, index: usize) -> Option<&'a str> {
        let notes = &self.history.trace.notes;
        let earlier = &notes[..notes.partition_point(|&(position, _)| position <= index)];
        let (position, Event::Statement(sql)) = earlier.last()? else { return None };
        (self.entry(*position).step == self.entry(index).step).then_some(sql)
    }

    /// What an access read or wrote, unless that is a secret.
    pub fn value(&self, index: usize) -> String {
        let (trace, entry) = (&self.history.trace, self.entry(index));
        let key = entry.access().map_or("", |(place, _)| &trace.places[place]);
        let is_telling = matches!(entry.seen, Seen::Text(_) | Seen::Number(_));
        if is_telling && is_secret_name(key) {
            return placeholder(&key.to_lowercase());
        }
        cut(&self.hide(trace.values.get(&index).map_or("", String::as_str)), LONGEST_VALUE)
    }

    /// What an access did, and the word that leads from that to the variable.
    pub fn deed(&self, index: usize) -> (String, &'static str) {
        let Entry { action: Action::Access(place, kind), seen, .. } = *self.entry(index) else {
            return (self.action(index), "");
        };
        let (whole, value) =
            (self.history.trace.place_at(place).part == PlacePart::Shape, self.value(index));
        let is_table = self.history.is_in_database(index);
        match (kind, seen) {
            (_, Seen::Committed) => ("committed its change".into(), " to"),
            (_, Seen::Declined) if is_table => ("changed no row".into(), " of"),
            (_, Seen::Declined) => (format!("found {value} and changed nothing"), " in"),
            (AccessKind::Read, Seen::Nothing) => ("found nothing".into(), " in"),
            (AccessKind::Read, _) if whole => (format!("saw {value}"), " in"),
            (AccessKind::Read, _) => (format!("read {value}"), " from"),
            (AccessKind::Write, Seen::Size(_)) if is_table => (format!("changed {value}"), " of"),
            (AccessKind::Commute, _) if is_table => (format!("inserted {value}"), " into"),
            (AccessKind::Write, Seen::Nothing) if value != "null" => ("deleted the key".into(), ""),
            (AccessKind::Write, Seen::Size(0)) => ("removed everything".into(), " from"),
            (AccessKind::Write, _) if whole => (format!("left {value}"), " in"),
            (_, Seen::Removed) => (format!("removed {value}"), " from"),
            (_, Seen::Added) => (format!("added {value}"), " to"),
            (AccessKind::Commute, _) if whole => (format!("appended {value}"), " to"),
            _ => (format!("wrote {value}"), " to"),
        }
    }

    /// What an entry did, as the rest of a sentence about its task.
    pub fn action(&self, index: usize) -> String {
        match self.entry(index).action {
            Action::Access(..) => {
                let (deed, link) = self.deed(index);
                format!("{deed}{link} {}", self.name(&self.variable(index)))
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
            Action::Probe(task) => format!("asked whether {} had ended", self.task(task)),
            Action::Cancel(task) => format!("terminated {}", self.task(task)),
            Action::End => "ended".into(),
        }
    }
}
