//! The parser alone: the tree that each piece of syntax gives, and the error that each mistake does.

mod errors;
mod expressions;
mod limits;
mod script;
mod sketch;
mod tags;

use cfmini::diagnostic::{Diagnostic, Source};
use cfmini::syntax::tree::Template;
use cfmini::syntax::{Dialect, parse_file};

const SCRIPT: &str = "test.cfs";
const PAGE: &str = "test.cfm";
const COMPONENT: &str = "Test.cfc";

fn parse(file: &str, code: &str) -> Result<Template, Box<Diagnostic>> {
    parse_file(&Source::new(file, code), Dialect::Lucee)
}

/// Checks that each piece of code gives the tree beside it, as [`sketch`] draws it.
#[track_caller]
fn check(file: &str, cases: &[(&str, &str)]) {
    let wrong = cases.iter().filter_map(|(code, expected)| {
        let found = parse(file, code).map_or_else(|it| it.to_string(), |it| sketch::template(&it));
        (found != *expected)
            .then(|| format!("\n    code: {code}\nexpected: {expected}\n   found: {found}\n"))
    });
    let wrong: String = wrong.collect();
    assert!(wrong.is_empty(), "{wrong}");
}
