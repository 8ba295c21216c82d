//! Any text gives a tree or a syntax error that can be shown, as tags, script or a component.
//! See `.fuzz/README.md`.

#![no_main]

use cfmini::diagnostic::{Source, Span};
use cfmini::syntax::{
    Dialect, is_incomplete, parse_file, parse_script, parse_tags, parse_variable,
};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let dialect = if text.len().is_multiple_of(2) { Dialect::Lucee } else { Dialect::Article };
    let source = Source::new("Fuzz.cfc", text);
    for parse in [parse_tags, parse_script, parse_file] {
        if let Err(error) = parse(&source, dialect) {
            assert!(error.to_string().contains("Fuzz.cfc"), "this error has no place: {error}");
        }
    }
    is_incomplete(text, dialect);
    parse_variable(text, Span::default());
});
