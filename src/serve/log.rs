//! What the server says on stderr. No visitor's text can move the cursor or pass for another entry.

use std::io::Write;
use std::time::Duration;

use http::{Method, StatusCode, Uri};

use crate::diagnostic::Diagnostic;

pub fn request(method: &Method, uri: &Uri, status: StatusCode, taken: Duration) {
    let (status, millis) = (status.as_u16(), taken.as_secs_f64() * 1000.0);
    let line = format!("{status} {millis:7.1} ms  {method} {}\n", printable(&uri.to_string()));
    // With stderr closed there is nobody left to tell.
    let _ = std::io::stderr().write_all(line.as_bytes());
}

pub fn report(mut report: Diagnostic) {
    let labels = report.labels.iter_mut().map(|label| &mut label.text);
    let footers = report.footers.iter_mut().map(|(_, text)| text);
    for text in labels.chain(footers).chain(&mut report.code).chain([&mut report.message]) {
        *text = printable(text);
    }
    report.emit();
}

fn printable(text: &str) -> String {
    let mut safe = String::new();
    for c in text.chars() {
        let breaks_or_reverses = matches!(c, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}');
        if c.is_control() || breaks_or_reverses {
            safe.extend(c.escape_default())
        } else {
            safe.push(c)
        }
    }
    safe
}
