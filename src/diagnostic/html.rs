//! For the reports that are web pages.

use std::fmt::{self, Write};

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
