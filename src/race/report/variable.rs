//! The name that a developer would use for a place.

use std::fmt;

use crate::concurrency::simulation::PlacePart;
use crate::race::analysis::{Conflict, History};
use crate::race::snapshot::{Names, push_key};
use crate::text::{caseless_eq, is_in_name};

#[derive(Clone, Debug)]
pub struct Variable {
    /// Such as `application.stock.A1`, or `variables.total` for a component's.
    pub path: String,
    pub component: Option<String>,
}

impl Variable {
    /// Names the place of an access by its path from a shared scope, or else as the source does.
    pub fn of_entry(history: &History, names: &Names, index: usize) -> Self {
        let entry = &history.trace.entries[index];
        let (place, _) = entry.access().expect("only an access has a place");
        let (key, place) = (&history.trace.places[place], history.trace.place_at(place));
        let location = entry.span.locate();
        let (code, file) = location.as_ref().map_or(("", ""), |at| (at.text(), at.source.text()));
        let Some(container) = names.get(&place.container) else {
            let written =
                matches!(place.part, PlacePart::Key(_)).then(|| reference_ending_in(code, key));
            let path = written.flatten().or_else(|| references(code).next()).unwrap_or(key);
            return Self { path: path.into(), component: None };
        };
        let mut path = container.path.clone();
        match place.part {
            PlacePart::Key(_) => push_key(&mut path, key),
            PlacePart::Element(index) => path += &format!("[{}]", index + 1),
            PlacePart::Shape => {}
        }
        Self { path: respell(&path, &[code, file]), component: container.component.clone() }
    }

    /// Where a whole container and one key of it conflict, this is the key.
    pub fn of_conflict(history: &History, names: &Names, conflict: Conflict) -> Self {
        let is_part = |&index: &usize| {
            history.place_of(index).is_some_and(|place| place.part != PlacePart::Shape)
        };
        Self::of_entry(history, names, conflict.entries().find(is_part).unwrap_or(conflict.second))
    }

    /// Whether `--ignore` with this pattern means it: by its path, the end of that, or a container on it.
    pub fn matches(&self, pattern: &str) -> bool {
        let (own, mut wanted) = (segments(&self.path), segments(pattern));
        // A page's variable is known only as it was written, which may be without its scope.
        if wanted.len() > 1
            && caseless_eq(wanted[0], "variables")
            && caseless_eq(wanted[1], own.first().unwrap_or(&""))
        {
            wanted.remove(0);
        }
        let own: Vec<_> =
            self.component.iter().flat_map(|name| segments(name)).chain(own).collect();
        let same = |run: &[&str]| run.iter().zip(&wanted).all(|(a, b)| caseless_eq(a, b));
        !wanted.is_empty() && own.windows(wanted.len()).any(same)
    }
}

impl PartialEq for Variable {
    fn eq(&self, other: &Self) -> bool {
        caseless_eq(&self.path, &other.path) && self.component == other.component
    }
}

impl fmt::Display for Variable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.path)?;
        self.component.iter().try_for_each(|component| write!(f, " in {component}"))
    }
}

fn segments(path: &str) -> Vec<&str> {
    path.split(['.', '[', ']', '"', '\'']).filter(|segment| !segment.is_empty()).collect()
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_matches_whole_segments_in_any_case() {
        let variable =
            Variable { path: "application.stats[\"page views\"]".into(), component: None };
        for pattern in ["application.stats", "STATS", "stats['page views']", "application"] {
            assert!(variable.matches(pattern), "{pattern}");
        }
        for pattern in ["session.stats", "stat", "", "variables.stats"] {
            assert!(!variable.matches(pattern), "{pattern}");
        }
    }
}
