//! The way from a scope to a value.

use crate::text::{caseless_eq, is_in_name};

/// How many characters of a path, and of one key in it, are shown.
const LONGEST: usize = 64;
const LONGEST_KEY: usize = 28;

#[derive(Clone, Debug, Default)]
pub struct Path {
    /// As CFML would write it, but with `this` or `variables` after each component.
    full: String,
    /// The innermost component, and where in `full` its own scope begins.
    component: Option<(String, usize)>,
}

impl Path {
    pub fn new(start: impl Into<String>) -> Self {
        Self { full: start.into(), component: None }
    }

    pub fn key(mut self, key: &str) -> Self {
        if key.chars().all(is_in_name) && key.starts_with(|c: char| !c.is_ascii_digit()) {
            self.full.extend([".", key]);
        } else {
            self.full += &format!("[{key:?}]");
        }
        self
    }

    /// `index` counts from 0.
    pub fn element(mut self, index: usize) -> Self {
        self.full += &format!("[{}]", index + 1);
        self
    }

    /// Notes that the next key is a scope of this component.
    pub fn inside(self, component: &str) -> Self {
        Self { component: Some((component.into(), self.full.len() + 1)), ..self }
    }

    pub fn full(&self) -> &str {
        &self.full
    }

    pub fn component(&self) -> Option<&str> {
        self.component.as_ref().map(|(name, _)| name.as_str())
    }

    /// From the scope of the innermost component, if there is one.
    pub fn local(&self) -> &str {
        self.component.as_ref().and_then(|&(_, start)| self.full.get(start..)).unwrap_or(&self.full)
    }

    /// Whether `--ignore` with this pattern means it: by its path, the end of that, or a container on it.
    pub fn matches(&self, pattern: &str) -> bool {
        // A report may have shortened the path that the pattern was copied from.
        let mut wanted = segments(pattern.rsplit_once(".…").map_or(pattern, |(_, end)| end));
        let full = segments(&self.full);
        // A page's variable is known only as it was written, which may be without its scope.
        if let ([scope, name, ..], [first, ..]) = (&wanted[..], &full[..])
            && caseless_eq(scope, "variables")
            && caseless_eq(name, first)
        {
            wanted.remove(0);
        }
        let is_same = |own: &str, wanted: &str| match wanted.strip_suffix('…') {
            Some(start) => own.starts_with(start),
            None => caseless_eq(own, wanted),
        };
        let is_run = |run: &[&str]| run.iter().zip(&wanted).all(|(own, it)| is_same(own, it));
        let from_class = [segments(self.component().unwrap_or_default()), segments(self.local())];
        let mut as_written = full.clone();
        as_written.retain(|segment| *segment != "this");
        !wanted.is_empty()
            && [full, as_written, from_class.concat()]
                .iter()
                .any(|own| own.windows(wanted.len()).any(is_run))
    }
}

fn segments(path: &str) -> Vec<&str> {
    path.split(['.', '[', ']', '"', '\'']).filter(|segment| !segment.is_empty()).collect()
}

/// A path without the middle of it, and without the ends of long keys.
pub fn shorten(path: &str) -> String {
    let mut parts = vec![String::new()];
    let (mut is_quoted, mut previous) = (false, ' ');
    for c in path.chars() {
        is_quoted ^= c == '"' && previous != '\\';
        if !is_quoted && matches!(c, '.' | '[') {
            parts.push(String::new());
        }
        parts.last_mut().expect("there is a first").push(c);
        previous = c;
    }
    let length = |parts: &[String]| parts.iter().map(|part| part.chars().count()).sum::<usize>();
    if length(&parts) <= LONGEST {
        return path.into();
    }
    for part in parts.iter_mut().filter(|part| part.chars().count() > LONGEST_KEY + 4) {
        let end = if part.starts_with('[') { "…\"]" } else { "…" };
        *part = part.chars().take(LONGEST_KEY).chain(end.chars()).collect();
    }
    let fits = |&start: &usize| length(&parts[..1]) + length(&parts[start..]) <= LONGEST;
    match (1..parts.len()).find(fits).unwrap_or(parts.len() - 1) {
        ..=1 => parts.concat(),
        start => format!("{}.…{}", parts[0], parts[start..].concat()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_matches_whole_segments_in_any_case() {
        let path = Path::new("application").key("stats").key("page views");
        for pattern in ["application.stats", "STATS", "stats['page views']", "application"] {
            assert!(path.matches(pattern), "{pattern}");
        }
        for pattern in ["session.stats", "stat", "", "variables.stats"] {
            assert!(!path.matches(pattern), "{pattern}");
        }
    }

    #[test]
    fn a_shortened_path_keeps_its_ends_and_still_matches() {
        let deep = (0..100).fold(Path::new("application"), |path, _| path.key("next")).key("hits");
        let long = Path::new("application").key("cache").key(&"a b".repeat(200));
        for path in [deep, long] {
            let short = shorten(path.full());
            assert!(short.starts_with("application.") && short.chars().count() < 70, "{short}");
            assert!(path.matches(&short), "{short}");
        }
    }
}
