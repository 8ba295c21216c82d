//! Rewrites the near-JSON that Lucee accepts as JSON. What is wrong in other ways stays wrong.

use crate::value::number;

/// Always: control characters and unknown escapes in strings, loose numbers and any letter case in
/// `true`. With `json5` also comments, single quotes, bare keys, `=`, and a comma at the end.
pub fn tidy(text: &str, json5: bool) -> String {
    let mut out = String::with_capacity(text.len() + 16);
    let mut rest = skip_blank(text, json5);
    while let Some(c) = rest.chars().next() {
        let word = rest.find(|c| !is_in_word(c)).map_or(rest, |end| &rest[..end]);
        let after = &rest[word.len().max(c.len_utf8())..];
        if c == '"' || (json5 && c == '\'') {
            rest = skip_blank(string(after, c, &mut out), json5);
            continue;
        }
        rest = skip_blank(after, json5);
        match c {
            ',' if json5 && rest.starts_with([']', '}']) && !out.ends_with(['[', '{', ',']) => {}
            '=' if json5 => out.push(':'),
            _ if word.is_empty() => out.push(c),
            _ if json5 && rest.starts_with([':', '=']) => out.extend(["\"", word, "\""]),
            _ => match number::parse(word).filter(|_| !word.ends_with('.')) {
                Some(number) => out.push_str(&format!("{number:e} ")),
                None => out.extend([&word.to_ascii_lowercase(), " "]),
            },
        }
    }
    out
}

fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '_' | '$' | '.' | '+' | '-')
}

fn skip_blank(mut text: &str, with_comments: bool) -> &str {
    loop {
        text = text.trim_start_matches(|c: char| c.is_ascii_whitespace() || c == '\u{feff}');
        text = match text.get(..2).filter(|_| with_comments) {
            Some("//") => text.split_once('\n').map_or("", |(_, rest)| rest),
            Some("/*") => text[2..].split_once("*/").map_or("?", |(_, rest)| rest),
            _ => return text,
        };
    }
}

/// Copies a string that starts after its opening quote, and returns what follows it.
fn string<'a>(text: &'a str, quote: char, out: &mut String) -> &'a str {
    out.push('"');
    let mut rest = text.chars();
    while let Some(c) = rest.next() {
        match (c, rest.as_str().bytes().next()) {
            _ if c == quote => {
                out.push('"');
                break;
            }
            ('\\', Some(b'\'')) => out.extend(rest.next()),
            ('\\', Some(b'u')) if let Some((units, after)) = escaped_units(rest.as_str()) => {
                // Half of a surrogate pair cannot be kept.
                let text = String::from_utf16_lossy(&units);
                text.encode_utf16().for_each(|unit| out.push_str(&format!(r"\u{unit:04x}")));
                rest = after.chars();
            }
            ('\\', Some(next)) if br#""\/bfnrtu"#.contains(&next) => {
                out.push(c);
                out.extend(rest.next());
            }
            ('\\' | '"' | ..' ', _) => out.push_str(&format!(r"\u{:04x}", u32::from(c))),
            _ => out.push(c),
        }
    }
    rest.as_str()
}

/// Reads a run of `\u0000` escapes, from just after its first backslash.
fn escaped_units(text: &str) -> Option<(Vec<u16>, &str)> {
    let unit = |text: &str| u16::from_str_radix(text.strip_prefix('u')?.get(..4)?, 16).ok();
    let (mut units, mut rest) = (vec![unit(text)?], &text[5..]);
    while let Some(next) = rest.strip_prefix('\\').and_then(unit) {
        units.push(next);
        rest = &rest[6..];
    }
    Some((units, rest))
}
