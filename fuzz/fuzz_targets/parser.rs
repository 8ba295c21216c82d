//! Any text gives a tree or a syntax error that can be shown, as every kind of file.
//!
//! ```sh
//! mkdir -p fuzz/corpus/parser
//! cargo +nightly fuzz run parser fuzz/corpus/parser samples tests/cases -- -dict=fuzz/cfml.dict
//! ```

#![no_main]

use cfmini::diagnostic::{Source, Span};
use cfmini::syntax::{Dialect, is_incomplete, parse_file, parse_variable};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let dialect = if text.len().is_multiple_of(2) { Dialect::Lucee } else { Dialect::Article };
    for file in ["page.cfm", "script.cfs", "Component.cfc"] {
        if let Err(error) = parse_file(&Source::new(file, text), dialect) {
            assert!(error.to_string().contains(file), "this error has no place: {error}");
        }
    }
    is_incomplete(text, dialect);
    parse_variable(text, Span::default());
});
