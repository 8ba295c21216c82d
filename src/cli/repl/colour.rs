//! Colours for echoed values and for input. It goes by words, since input that is still being typed
//! does not parse.

use std::fmt::Display;

use clap::builder::styling::{AnsiColor, Style};

use crate::text::is_in_name;

pub const PROMPT: Style = AnsiColor::Blue.on_default().bold();
pub const FAINT: Style = Style::new().dimmed();
const TEXT: Style = AnsiColor::Green.on_default();
const CONSTANT: Style = AnsiColor::Yellow.on_default();
const KEYWORD: Style = AnsiColor::Magenta.on_default();

pub const KEYWORDS: [&str; 26] = [
    "break",
    "case",
    "catch",
    "continue",
    "default",
    "do",
    "else",
    "false",
    "finally",
    "for",
    "function",
    "if",
    "in",
    "include",
    "lock",
    "new",
    "rethrow",
    "return",
    "switch",
    "thread",
    "throw",
    "transaction",
    "true",
    "try",
    "var",
    "while",
];

pub fn paint(style: Style, text: impl Display) -> String {
    format!("{style}{text}{style:#}")
}

pub fn highlight(input: &str) -> String {
    let mut coloured = String::new();
    let mut at = 0;
    while at < input.len() {
        let (length, style) = token(&input[..at], &input[at..]);
        coloured += &paint(style, &input[at..at + length]);
        at += length;
    }
    coloured
}

/// The length and the style of what `rest` starts with.
fn token(before: &str, rest: &str) -> (usize, Style) {
    let delimited = [
        ("\"", "\"", TEXT),
        ("'", "'", TEXT),
        ("//", "\n", FAINT),
        ("/*", "*/", FAINT),
        ("<!---", "--->", FAINT),
    ];
    for (open, close, style) in delimited {
        if let Some(inside) = rest.strip_prefix(open) {
            return (
                inside.find(close).map_or(rest.len(), |at| open.len() + at + close.len()),
                style,
            );
        }
    }
    let word = &rest[..rest.find(|letter| !is_in_name(letter)).unwrap_or(rest.len())];
    let is_tag =
        (before.ends_with('<') || before.ends_with("</")) && word.to_lowercase().starts_with("cf");
    let is_keyword = KEYWORDS.iter().any(|keyword| keyword.eq_ignore_ascii_case(word));
    let style = if word.starts_with(|first: char| first.is_ascii_digit()) {
        CONSTANT
    } else if is_tag || is_keyword && !before.ends_with('.') {
        KEYWORD
    } else {
        Style::new()
    };
    (word.len().max(rest.ceil_char_boundary(1)), style)
}
