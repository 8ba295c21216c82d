//! Values that are known to be secret, to be hidden wherever they turn up.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::ops::Range;
use std::sync::OnceLock;

use aho_corasick::AhoCorasick;
use indexmap::IndexMap;

use super::escapes::{ESCAPES, Unescaped};

/// A value with fewer characters is hidden only as a whole word, or little else would be left.
const SHORT: usize = 5;

/// The same for a mix of letters and digits.
const SHORT_CODE: usize = 3;

/// How often a value may have been escaped: in a URL, in JSON and in HTML, say.
const LAYERS: usize = 3;

#[derive(Clone, Default)]
pub struct Secrets {
    /// The placeholder for each value.
    known: IndexMap<String, String>,
    searcher: OnceLock<AhoCorasick>,
}

/// What a report shows in place of the value of `name`.
pub fn placeholder(name: &str) -> String {
    format!("<{name}>")
}

impl Secrets {
    /// Takes `value` for a secret, whatever its name. A value keeps the first name that it is given.
    pub fn add(&mut self, name: &str, value: &str) {
        let value = value.trim();
        // Code takes the scheme off an `Authorization` header, and keeps the rest.
        let credentials = value.split_once(' ').filter(|(scheme, _)| {
            ["bearer", "basic", "token"].iter().any(|known| scheme.eq_ignore_ascii_case(known))
        });
        for value in [value, credentials.map_or("", |(_, rest)| rest.trim())] {
            if !value.is_empty() && !self.known.contains_key(value) {
                self.known.insert(value.into(), placeholder(name));
                self.searcher.take();
            }
        }
    }

    /// Puts `<name>` for each value, however it is escaped. Call it before a text is cut short.
    pub fn hide<'a>(&self, text: &'a str) -> Cow<'a, str> {
        let mut found = if self.known.is_empty() { vec![] } else { self.find(text, LAYERS) };
        if found.is_empty() {
            return text.into();
        }
        found.sort_by_key(|(place, _)| (place.start, Reverse(place.end)));
        let (mut shown, mut copied) = (String::new(), 0);
        for (place, placeholder) in found {
            if place.start >= copied {
                shown.extend([&text[copied..place.start], placeholder]);
            }
            copied = copied.max(place.end);
        }
        (shown + &text[copied..]).into()
    }

    fn find(&self, text: &str, layers: usize) -> Vec<(Range<usize>, &str)> {
        let searcher = self.searcher.get_or_init(|| {
            // CFML changes the case of a value that it uses as a key.
            let built =
                AhoCorasick::builder().ascii_case_insensitive(true).build(self.known.keys());
            built.expect("memory ends before the automaton's states do")
        });
        let matches = searcher.find_overlapping_iter(text).filter_map(|found| {
            let (value, placeholder) = self.known.get_index(found.pattern().as_usize())?;
            let (before, after) = (&text[..found.start()], &text[found.end()..]);
            let is_word = text[found.range()] == **value
                && !before.ends_with(char::is_alphanumeric)
                && !after.starts_with(char::is_alphanumeric);
            let is_hidden =
                before.ends_with('<') && text[found.start() - 1..].starts_with(placeholder);
            let counts = !is_hidden && (is_word || is_distinctive(value));
            counts.then_some((found.range(), placeholder.as_str()))
        });
        let mut found = Vec::from_iter(matches);
        let escapes = ESCAPES.into_iter().filter(|_| layers > 0);
        for plain in escapes.filter_map(|escape| Unescaped::new(text, escape)) {
            found.extend(self.find(&plain.text, layers - 1).into_iter().map(|(place, name)| {
                (plain.original_offset(place.start)..plain.original_offset(place.end), name)
            }));
        }
        found
    }
}

/// Whether a value is unlikely to be part of another word by chance.
fn is_distinctive(value: &str) -> bool {
    let is_code = value.contains(char::is_alphabetic) && value.contains(char::is_numeric);
    value.chars().count() >= if is_code { SHORT_CODE } else { SHORT }
}

#[cfg(test)]
mod tests {
    use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
    use proptest::prelude::*;

    use super::*;
    use crate::diagnostic::Escaped;

    fn secrets(known: &[(&str, &str)]) -> Secrets {
        let mut secrets = Secrets::default();
        known.iter().for_each(|(name, value)| secrets.add(name, value));
        secrets
    }

    proptest! {
        #[test]
        fn a_value_is_hidden_in_every_spelling(value in r#"a[a-c &<"'\\/%+#é😀\n]{4,12}z"#) {
            let json = |text: &str| serde_json::to_string(text).unwrap();
            let inner = |quoted: String| quoted[1..quoted.len() - 1].to_string();
            let units = value.encode_utf16().map(|unit| format!("\\u{unit:04x}"));
            for spelled in [
                value.clone(),
                inner(format!("{value:?}")),
                inner(json(&value)),
                units.collect(),
                value.escape_default().to_string(),
                value.replace('"', "\"\""),
                form_urlencoded::byte_serialize(value.as_bytes()).collect(),
                utf8_percent_encode(&value, NON_ALPHANUMERIC).to_string(),
                Escaped(&value).to_string(),
                Escaped(inner(format!("{:?}", inner(json(&value))))).to_string(),
            ] {
                let text = format!("é%20x{spelled}y&amp;");
                prop_assert_eq!(secrets(&[("key", &value)]).hide(&text), "é%20x<key>y&amp;");
            }
        }
    }

    #[test]
    fn a_short_value_is_hidden_only_as_a_word() {
        let secrets = secrets(&[("pin", "12"), ("blank", " ")]);
        assert_eq!(
            secrets.hide("12 of 120, a12, a%2012, \"12\""),
            "<pin> of 120, a12, a%20<pin>, \"<pin>\""
        );
        assert!(matches!(secrets.hide("312"), Cow::Borrowed("312")));
    }

    #[test]
    fn values_that_overlap_leave_nothing() {
        let secrets = secrets(&[("a", "hunter"), ("b", "hunter22"), ("c", "r22-and-more")]);
        assert_eq!(secrets.hide("hunter22-and-more; HUNTER"), "<b>; <a>");
    }

    #[test]
    fn values_may_be_added_later_and_hidden_twice() {
        let mut secrets = secrets(&[("password", "password")]);
        assert_eq!(secrets.hide(&secrets.hide("is password")), "is <password>");
        secrets.add("authorization", "Bearer abc.def");
        assert_eq!(secrets.hide("saw abc.def"), "saw <authorization>");
    }
}
