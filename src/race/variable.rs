//! The name that a developer would use for a place.

use super::analysis::{Conflict, History};
use super::cause::Cause;
use super::outcome::Names;
use super::path::{Path, shorten};
use crate::concurrency::simulation::PlacePart;
use crate::diagnostic::Span;
use crate::text::{caseless_eq, is_in_name};

#[derive(Clone, Debug)]
pub struct Variable {
    pub path: Path,
    /// Where it was used, which is where to look for its spelling.
    span: Span,
}

impl Variable {
    /// Names the place of an access by its path from a shared scope, or else as the source does.
    pub fn of_entry(history: &History, names: &Names, index: usize) -> Self {
        let entry = &history.trace.entries[index];
        let (place, _) = entry.access().expect("only an access has a place");
        let (key, place) = (&history.trace.places[place], history.trace.place_at(place));
        let path = match (names.get(&place.container).cloned(), place.part) {
            (Some(container), PlacePart::Key(_)) => container.key(key),
            (Some(container), PlacePart::Element(index)) => container.element(index),
            (Some(container), PlacePart::Shape) => container,
            (None, part) => {
                let location = entry.span.locate();
                let code = location.as_ref().map_or("", |at| at.text());
                let written =
                    matches!(part, PlacePart::Key(_)).then(|| reference_ending_in(code, key));
                Path::new(written.flatten().or_else(|| references(code).next()).unwrap_or(key))
            }
        };
        Self { path, span: entry.span }
    }

    /// Where a whole container and one key of it conflict, this is the key.
    pub fn of_conflict(history: &History, names: &Names, conflict: Conflict) -> Self {
        let is_part = |&index: &usize| {
            history.place_of(index).is_some_and(|place| place.part != PlacePart::Shape)
        };
        Self::of_entry(history, names, conflict.entries().find(is_part).unwrap_or(conflict.second))
    }

    /// The one or two variables that a cause is about, if it is about any.
    pub fn all_of(history: &History, names: &Names, cause: &Cause) -> Vec<Self> {
        let of_pair = |first, second| {
            Self::of_conflict(history, names, Conflict { first, second, stale_use: None })
        };
        let mut all = match *cause {
            Cause::Conflict(conflict) | Cause::UnsafeObject(conflict, _) => {
                vec![Self::of_conflict(history, names, conflict)]
            }
            Cause::Interruption(it) => {
                vec![of_pair(it.before, it.follows), of_pair(it.precedes, it.after)]
            }
            _ => vec![],
        };
        all.dedup();
        all
    }

    /// Such as `application.stock.A1`, or `variables.total` for a component's. `hide` takes the
    /// secrets out of it before it is shortened.
    pub fn name(&self, hide: impl Fn(&str) -> String) -> String {
        let location = self.span.locate();
        let sources = location.as_ref().map_or([""; 2], |at| [at.text(), at.source.text()]);
        shorten(&hide(&respell(self.path.local(), &sources)))
    }
}

impl PartialEq for Variable {
    fn eq(&self, other: &Self) -> bool {
        caseless_eq(self.path.local(), other.path.local())
            && self.path.component() == other.path.component()
    }
}

/// The dotted names in some code, such as `a.b` and `c` in `a.b[c]`, without those of functions.
fn references(code: &str) -> impl Iterator<Item = &str> {
    code.split_inclusive(|c| !is_in_name(c) && c != '.').filter_map(|piece| {
        let name = piece.trim_end_matches(|c| !is_in_name(c));
        let name = if piece.ends_with('(') { name.rsplit_once('.')?.0 } else { name };
        name.starts_with(|c: char| is_in_name(c) && !c.is_ascii_digit()).then_some(name)
    })
}

/// How the code spells the way to `key`.
pub fn reference_ending_in<'a>(code: &'a str, key: &str) -> Option<&'a str> {
    references(code).find_map(|reference| {
        let mut end = 0;
        reference.split('.').find_map(|segment| {
            end += segment.len() + 1;
            caseless_eq(segment, key).then(|| &reference[..end - 1])
        })
    })
}

/// CFML stores an unquoted key in upper case. This puts back the spelling that the code has.
pub fn respell(path: &str, sources: &[&str]) -> String {
    let spelling = |word: &str| {
        let mut written = sources.iter().flat_map(|text| text.split(|c| !is_in_name(c)));
        let is_folded = !word.contains(char::is_lowercase) && word.contains(char::is_uppercase);
        is_folded.then(|| written.find(|candidate| caseless_eq(candidate, word))).flatten()
    };
    let respelled = path.split_inclusive(['.', '[']).flat_map(|piece| {
        let word = piece.trim_end_matches(['.', '[']);
        [spelling(word).unwrap_or(word), &piece[word.len()..]]
    });
    respelled.collect()
}
