//! Finds concurrency faults in CFML by reading it, without running any.
//!
//! Each file is checked by itself. One pass (`gather`) turns its tree into `facts`, and each of
//! the `rules` is a query over those. Where the file does not show whether code is at fault, a rule
//! stays silent or leaves a note: a warning is meant to be worth acting on.

mod baseline;
mod facts;
mod files;
mod gather;
mod rules;
mod silence;

use std::sync::Arc;

pub use baseline::Baseline;
pub use files::{Report, check_paths};
pub use rules::{RULES, Rule};

use crate::diagnostic::{Diagnostic, Severity, Source, Span};
use crate::syntax::{self, Dialect};

#[derive(Clone, Copy)]
pub struct Options<'r> {
    pub dialect: Dialect,
    pub rules: &'r [&'static Rule],
    /// Every unscoped assignment in a function makes a local, as `this.localMode` can decree.
    pub local_mode: bool,
}

/// Whether the code around a lock finds out that its block was skipped, by a flag or a fallback.
/// `race` cannot see that in a run. It needs the same stack as `check_source`.
pub fn tells_of_skip(lock: Span, dialect: Dialect) -> bool {
    let Some(at) = lock.locate() else { return false };
    syntax::parse_file(&at.source, dialect).is_ok_and(|template| {
        let facts = gather::gather(&template, dialect, false);
        let mut locks = facts.locks.iter();
        locks.any(|it| it.tag.span == lock && rules::plainly_notices_skip(&facts, it))
    })
}

/// The first update in these files that threads could lose. It needs the same stack as `check_source`.
pub fn first_unguarded_update(sources: &[Arc<Source>], dialect: Dialect) -> Option<Span> {
    let names = ["unlocked-update", "split-update", "check-then-act"];
    let rules = Vec::from_iter(RULES.into_iter().filter(|rule| names.contains(&rule.name)));
    let options = Options { dialect, rules: &rules, local_mode: false };
    let mut findings = sources.iter().flat_map(|source| check_source(source, options));
    let is_it = |code: &str| names.contains(&code);
    let first =
        findings.find(|it| it.severity != Severity::Note && it.code.as_deref().is_some_and(is_it));
    Some(first?.location()?.span)
}

/// The findings in one file, in the order of their positions. Like the parser, it needs a stack of
/// [`STACK_BYTES`](crate::limits::STACK_BYTES).
fn check_source(source: &Arc<Source>, options: Options) -> Vec<Diagnostic> {
    let template = match syntax::parse_file(source, options.dialect) {
        Ok(template) => template,
        Err(error) => return vec![*error],
    };
    let (mut findings, mut pending) = (vec![], vec![&template]);
    while let Some(template) = pending.pop() {
        let facts = gather::gather(template, options.dialect, options.local_mode);
        findings.extend(options.rules.iter().flat_map(|rule| (rule.check)(&facts)));
        pending.extend(facts.inline_components);
    }
    let mut findings = silence::apply(source, findings);
    findings.sort_by_key(|it| (it.location().map(|at| at.span), it.code.clone()));
    findings
}
