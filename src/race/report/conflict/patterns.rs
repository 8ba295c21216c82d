//! The well-known mistakes that a conflict may be an instance of. They decide its headline and its fix.

use super::{Case, access};
use crate::concurrency::AccessKind::{Read, Write};
use crate::concurrency::Seen;
use crate::concurrency::simulation::{Action, Entry};
use crate::race::variable::reference_ending_in;

impl Case<'_> {
    /// If the victim picked up a container that the culprit had yet to fill: where the one looked into
    /// it, and where the other then wrote.
    pub(super) fn published_early(&self) -> Option<[usize; 2]> {
        let trace = &self.scene.history.trace;
        let after = |start: usize| {
            (start + 1..trace.entries.len()).filter_map(move |index| match trace.entries[index] {
                Entry { task, action: Action::Access(place, kind), .. }
                    if task == self.task(start) =>
                {
                    Some((index, trace.place_at(place).container, kind))
                }
                _ => None,
            })
        };
        let is_container = matches!(self.scene.entry(self.victim).seen, Seen::Reference(_));
        if !is_container || self.kind(self.victim) != Read || self.victim < self.culprit {
            return None;
        }
        let holder = self.place(self.victim).container;
        let mut fills =
            after(self.culprit).filter(|&(_, into, kind)| kind != Read && into != holder);
        let (write, filled, _) = fills.find(|&(index, ..)| index > self.victim)?;
        let (look, ..) =
            after(self.victim).find(|&(index, into, _)| into == filled && index < write)?;
        Some([look, write])
    }

    /// Whether one of these words comes before the access in its statement.
    fn follows_keyword(&self, index: usize, keywords: &[&str]) -> bool {
        self.scene.entry(index).span.locate().is_some_and(|at| {
            let start = at.span.range().start;
            let before = &at.source.text()[at.source.lines_around(start..start).start..start];
            let before = before.rsplit([';', '{', '}']).next().unwrap_or(before);
            let before = before.rsplit("<cfset").next().unwrap_or(before);
            let mut words = before.split(|c: char| !c.is_alphanumeric());
            words.any(|word| keywords.iter().any(|keyword| word.eq_ignore_ascii_case(keyword)))
        })
    }

    /// Whether the stale read was a loop's look at what to visit.
    pub(super) fn is_walk(&self) -> bool {
        let read = self.conflict.first;
        self.conflict.stale_use.is_some()
            && self.is_whole(read)
            && self.follows_keyword(read, &["for", "cfloop", "loop"])
    }

    /// Whether the stale read decided what to do, rather than what to write.
    pub(super) fn is_test(&self) -> bool {
        let read = self.conflict.first;
        self.follows_keyword(read, &["if", "cfif", "cfelseif", "while", "param", "cfparam"])
            || self.kind(self.victim) != Write
            || self.earlier(self.victim).next_back() != Some(read)
    }

    /// The name, if both tasks use it unscoped as a function's scratch variable.
    pub(super) fn lacks_var(&self) -> Option<String> {
        let name = self.scratch_name(self.victim).and(self.scratch_name(self.culprit));
        name.filter(|_| !self.is_on_table())
    }

    /// The place's bare name, if the entry's task first used it by assigning to that in a function.
    fn scratch_name(&self, index: usize) -> Option<String> {
        let trace = &self.scene.history.trace;
        let is_use = |&other: &usize| {
            self.kind(other) != Read || self.scene.entry(other).seen != Seen::Nothing
        };
        let first = self.earlier(index).find(is_use).unwrap_or(index);
        let entry = self.scene.entry(first);
        let function = &trace.calls[entry.call? as usize].name;
        let at = entry.span.locate().filter(|_| self.kind(first) == Write)?;
        let key = &trace.places[access(self.scene, self.victim).0];
        let name = reference_ending_in(at.text(), key).filter(|name| !name.contains('.'))?;
        // A generated setter is placed at its property, which looks like a bare name.
        let is_setter = function.is(&format!("set{name}"));
        // A closure shares what its enclosing function has declared.
        let is_captured = self.variable.path.component().is_none()
            && at.source.text()[..at.span.range().end].contains(&format!("var {name}"));
        (!is_setter && !is_captured).then(|| name.into())
    }

    /// Where the victim listed the keys of the container that it then read from.
    pub(super) fn start_of_walk(&self) -> Option<usize> {
        (0..self.victim).rfind(|&index| {
            matches!(self.scene.entry(index).action, Action::Access(_, Read))
                && self.task(index) == self.task(self.victim)
                && self.is_whole(index)
                && self.place(index).container == self.place(self.victim).container
        })
    }

    /// Whether a read met a container that was being emptied or filled.
    pub(super) fn is_half_built(&self) -> bool {
        let fills = match self.kind(self.culprit) {
            Write if self.is_whole(self.culprit) => true,
            Write => {
                self.scene.entry(self.victim).seen == Seen::Nothing && self.victim < self.culprit
            }
            _ => false,
        };
        self.conflict.stale_use.is_none() && self.kind(self.victim) == Read && fills
    }

    /// Whether the culprit made the victim's own test just before it wrote.
    pub(super) fn is_test_and_set(&self) -> bool {
        let span = |index| self.scene.entry(index).span;
        self.follows_keyword(self.victim, &["if", "cfif"])
            && self.earlier(self.culprit).next_back().map(span) == Some(span(self.victim))
    }
}
