//! For the reports that are web pages.

use std::fmt::{self, Write};

use super::Location;

/// How many bytes of a long line are kept of a span, and on each side of it.
const MARKED: usize = 200;
const MARGIN: usize = 100;

/// Text that stays text in HTML and SVG, inside an attribute too.
pub struct Escaped<T>(pub T);

impl<T: fmt::Display> fmt::Display for Escaped<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.to_string().chars().try_for_each(|c| match c {
            '&' => f.write_str("&amp;"),
            '<' => f.write_str("&lt;"),
            '>' => f.write_str("&gt;"),
            '"' => f.write_str("&quot;"),
            '\'' => f.write_str("&#39;"),
            _ if c.is_control() && c != '\n' => f.write_char(' '),
            _ => f.write_char(c),
        })
    }
}

/// The line of source on which a span starts, with the span marked. A long line loses its ends.
pub struct MarkedLine<'a>(pub &'a Location);

impl fmt::Display for MarkedLine<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (span, line) = (self.0.span.range(), self.0.line_text());
        let offset = span.start - self.0.source.lines_around(span.start..span.start).start;
        let line = line.trim_end();
        let (before, rest) = line.split_at(line.floor_char_boundary(offset));
        let (marked, after) = rest.split_at(rest.floor_char_boundary(span.len().min(MARKED)));
        let before = before.trim_start();
        let start = before.ceil_char_boundary(before.len().saturating_sub(MARGIN));
        let end = after.floor_char_boundary(MARGIN);
        let [opening, closing] =
            [start > 0, end < after.len()].map(|is_cut| if is_cut { "…" } else { "" });
        let [before, marked, after] = [&before[start..], marked, &after[..end]].map(Escaped);
        write!(f, "<code>{opening}{before}<mark>{marked}</mark>{after}{closing}</code>")
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::diagnostic::Source;

    fn marked(text: &str, part: &str) -> String {
        let (source, start) = (Source::new("a.cfm", text), text.find(part).unwrap());
        MarkedLine(&source.span(start..start + part.len()).locate().unwrap()).to_string()
    }

    #[test]
    fn only_the_first_line_of_a_span_is_shown() {
        assert_eq!(marked("a\n\t<b> c\r\nd", "c\r\nd"), "<code>&lt;b&gt; <mark>c</mark></code>");
        assert_eq!(marked("a  \n", "\n"), "<code>a<mark></mark></code>");
    }

    #[test]
    fn a_long_line_is_cut_around_the_span() {
        let (long, kept) = ("é".repeat(MARGIN), "é".repeat(MARGIN / 2 - 1));
        let expected = format!("<code>…{kept} <mark>x</mark> {kept}…</code>");
        assert_eq!(marked(&format!("{long} x {long}"), "x"), expected);
    }
}
