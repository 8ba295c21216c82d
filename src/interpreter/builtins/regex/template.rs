//! What replaces a match: text, with references to groups.

use smallvec::SmallVec;

use super::pattern::{Groups, Pattern};
use crate::value::{Error, Result, append};

pub enum Template<'a> {
    Plain(&'a str),
    Pieces(SmallVec<[Piece<'a>; 4]>),
}

pub enum Piece<'a> {
    Text(&'a str),
    Group(usize),
    Case(Case),
}

/// How to change the letter case of what follows.
#[derive(Clone, Copy)]
pub enum Case {
    Keep,
    Upper,
    Lower,
    UpperOnce,
    LowerOnce,
}

fn split_digits(text: &str) -> (&str, &str) {
    text.split_at(text.bytes().take_while(u8::is_ascii_digit).count())
}

impl<'a> Template<'a> {
    /// `\1` is a group, and `\u`, `\l`, `\U`, `\L` and `\E` change case. Other backslashes stay.
    #[inline]
    pub fn perl(mut source: &'a str) -> Self {
        if !source.bytes().any(|byte| byte == b'\\') {
            return Self::Plain(source);
        }
        let mut pieces = SmallVec::new();
        while let Some((text, escaped)) = source.split_once('\\') {
            let (digits, after_digits) = split_digits(escaped);
            let case = |case| (Piece::Case(case), &escaped[1..]);
            let piece;
            (piece, source) = match escaped.bytes().next() {
                Some(b'0'..=b'9') => {
                    (Piece::Group(digits.parse().unwrap_or(usize::MAX)), after_digits)
                }
                Some(b'u') => case(Case::UpperOnce),
                Some(b'l') => case(Case::LowerOnce),
                Some(b'U') => case(Case::Upper),
                Some(b'L') => case(Case::Lower),
                Some(b'E') => case(Case::Keep),
                _ => (Piece::Text("\\"), escaped),
            };
            pieces.extend([Piece::Text(text), piece]);
        }
        pieces.push(Piece::Text(source));
        Self::Pieces(pieces)
    }

    /// `$1` or `${name}` is a group, and a backslash quotes the next character.
    pub fn java(mut source: &'a str, pattern: &Pattern) -> Result<Self> {
        let illegal = |why: &str| Error::new("java.lang.IllegalArgumentException", why);
        let mut pieces = SmallVec::new();
        while let Some(at) = source.find(['\\', '$']) {
            pieces.push(Piece::Text(&source[..at]));
            let rest = &source[at + 1..];
            let piece;
            (piece, source) = if source[at..].starts_with('\\') {
                let quoted = rest.chars().next();
                let quoted = quoted.ok_or_else(|| illegal("character to be escaped is missing"))?;
                let (text, rest) = rest.split_at(quoted.len_utf8());
                (Piece::Text(text), rest)
            } else if let Some((name, rest)) =
                rest.strip_prefix('{').and_then(|r| r.split_once('}'))
            {
                let unknown = || illegal(&format!("No group with name {{{name}}}"));
                (Piece::Group(pattern.group_named(name).ok_or_else(unknown)?), rest)
            } else {
                let (digits, _) = split_digits(rest);
                let first = digits.get(..1).ok_or_else(|| illegal("Illegal group reference"))?;
                // The longest number that names a group.
                let (group, length) = (1..=digits.len().min(4))
                    .filter_map(|length| Some((digits[..length].parse().ok()?, length)))
                    .rfind(|&(group, _)| group < pattern.group_count())
                    .ok_or_else(|| {
                        Error::new(
                            "java.lang.IndexOutOfBoundsException",
                            format!("No group {first}"),
                        )
                    })?;
                (Piece::Group(group), &rest[length..])
            };
            pieces.push(piece);
        }
        if pieces.is_empty() {
            return Ok(Self::Plain(source));
        }
        pieces.push(Piece::Text(source));
        Ok(Self::Pieces(pieces))
    }
}

pub fn expand(pieces: &[Piece], text: &str, groups: &Groups, result: &mut String) -> Result<()> {
    let mut case = Case::Keep;
    for piece in pieces {
        let part = match *piece {
            Piece::Text(part) => part,
            Piece::Group(index) => groups.get(index).cloned().flatten().map_or("", |s| &text[s]),
            Piece::Case(next) => {
                case = next;
                continue;
            }
        };
        let (first, rest) = part.split_at(part.ceil_char_boundary(1));
        match case {
            _ if part.is_empty() => continue,
            Case::Keep => append(result, part)?,
            Case::Upper => append(result, &part.to_uppercase())?,
            Case::Lower => append(result, &part.to_lowercase())?,
            Case::UpperOnce => append(result, &(first.to_uppercase() + rest))?,
            Case::LowerOnce => append(result, &(first.to_lowercase() + rest))?,
        }
        if matches!(case, Case::UpperOnce | Case::LowerOnce) {
            case = Case::Keep;
        }
    }
    Ok(())
}
