//! Cutting text at delimiters, as CFML's lists are.

use std::ops::Range;

use memchr::{memchr, memchr2};

/// The bytes of the parts between any of the delimiters, empty parts included.
pub struct Cuts<'a> {
    text: &'a str,
    delimiters: &'a str,
    /// Where the next part starts. It is past the end of the text once the last has been given.
    start: usize,
}

impl<'a> Cuts<'a> {
    /// The first part starts at the byte `start`.
    #[inline(always)]
    pub fn new(text: &'a str, delimiters: &'a str, start: usize) -> Self {
        Self { text, delimiters, start }
    }
}

impl Iterator for Cuts<'_> {
    type Item = Range<usize>;

    #[inline(always)]
    fn next(&mut self) -> Option<Range<usize>> {
        let (start, rest) = (self.start, self.text.as_bytes().get(self.start..)?);
        let (length, width) = match *self.delimiters.as_bytes() {
            [only] => (memchr(only, rest).unwrap_or(rest.len()), 1),
            [one @ 0..0x80, other] => (memchr2(one, other, rest).unwrap_or(rest.len()), 1),
            _ => first_of(self.text, start, self.delimiters),
        };
        self.start += length + width;
        Some(start..start + length)
    }
}

/// How far from `start` the first of these characters is, and its width. The end counts as one.
#[inline(never)]
fn first_of(text: &str, start: usize, characters: &str) -> (usize, usize) {
    let rest = &text[start..];
    let found = if characters.is_ascii() {
        rest.bytes().position(|byte| characters.bytes().any(|it| it == byte)).map(|at| (at, 1))
    } else {
        rest.match_indices(|c| characters.contains(c)).next().map(|(at, it)| (at, it.len()))
    };
    found.unwrap_or((rest.len(), 1))
}

/// The parts between any of the delimiters, empty ones included.
#[inline(always)]
pub fn split_at_any<'t>(text: &'t str, delimiters: &'t str) -> impl Iterator<Item = &'t str> {
    Cuts::new(text, delimiters, 0).map(
        #[inline(always)]
        |part| &text[part],
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn splits_as_the_standard_library_does() {
        let check = |text: &str, delimiters: &str| {
            assert!(split_at_any(text, delimiters).eq(text.split(|c| delimiters.contains(c))));
        };
        for (text, delimiters) in [("", ","), (",a,,bcdefghijk,", ","), ("aéb;é", "é;"), ("ab", "")]
        {
            check(text, delimiters);
        }
        let mut random = fastrand::Rng::with_seed(1);
        let mut some_text = |length| {
            String::from_iter(
                (0..length).filter_map(|_| random.choice([',', ',', ';', 'a', 'é', 'è'])),
            )
        };
        for round in 0..20_000 {
            check(&some_text(round % 37), &some_text(round % 4));
        }
    }
}
