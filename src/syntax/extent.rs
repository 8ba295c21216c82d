//! Where a piece of code ends, for those who get it line by line.

use pest::Parser;

use super::Dialect;
use super::builder::{Builder, Form, Origin};
use super::error::is_error;
use super::grammar::{Grammar, Pair, Rule, inner};
use super::script::entry_rule;
use super::tree::{Stmt, StmtKind, Tag};
use crate::diagnostic::Source;

/// Tags that parse without a body, but are of no use without one.
const TAGS_AROUND_A_BODY: [&str; 7] =
    ["lock", "loop", "query", "savecontent", "silent", "thread", "transaction"];

/// The words that say of a function more than its type.
const MODIFIERS: [&str; 7] =
    ["abstract", "final", "package", "private", "public", "remote", "static"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    Whole,
    /// It stops in the middle of something that further lines could finish.
    Incomplete,
    /// No further line could mend it.
    Broken,
}

pub fn extent(text: &str, dialect: Dialect) -> Extent {
    let form = if text.trim_start().starts_with('<') { Form::Tags } else { Form::Script };
    let source = Source::new("", text);
    let mut builder = Builder::new(&source, dialect, Origin::Snippet);
    let awaits_body = |statement: &Stmt| {
        matches!(&statement.kind, StmtKind::Tag(tag)
            if lacks_body(tag) && !text[statement.span.range()].ends_with(';'))
    };
    match builder.template(form) {
        Ok(template) if template.body.iter().any(awaits_body) => Extent::Incomplete,
        Ok(_) => Extent::Whole,
        Err(_) if builder.ran_out => Extent::Incomplete,
        Err(_) => Extent::Broken,
    }
}

pub fn is_incomplete(text: &str, dialect: Dialect) -> bool {
    extent(text, dialect) == Extent::Incomplete
}

fn lacks_body(tag: &Tag) -> bool {
    let opens = match tag.attribute("action") {
        Some(it) => it.says("action", "run") || it.says("action", "begin"),
        None => tag.attribute("attributeCollection").is_none(),
    };
    tag.body.is_none() && opens && TAGS_AROUND_A_BODY.iter().any(|name| tag.name.is(name))
}

/// How a file would read further script as part of the statement before it.
pub enum Continuation {
    /// As an operator, an index, a call or a member.
    Expression,
    /// As an attribute of the tag of this name.
    Attribute(String),
    /// As a block, an `else`, a `catch` or the like.
    Clause,
}

/// `None` if `more` starts a statement of its own.
pub fn continuation(script: &str, more: &str, dialect: Dialect) -> Option<Continuation> {
    let (seam, joined) = (script.len(), [script, more].concat());
    let root = Grammar::parse(entry_rule(dialect), &joined).ok()?.next()?;
    let crosses = |pair: &Pair| pair.as_span().start() < seam && seam < pair.as_span().end();
    let innermost = root.into_inner().flatten().filter(crosses).last()?;
    let next = innermost.clone().into_inner().find(|part| part.as_span().start() >= seam);
    let first_word = || inner(innermost.clone()).as_str();
    match (innermost.as_rule(), next.map(|part| part.as_rule())) {
        _ if is_error(&innermost) => None,
        (Rule::expression, _) => Some(Continuation::Expression),
        (Rule::statement_tag | Rule::short_tag, Some(Rule::script_attribute)) => {
            Some(Continuation::Attribute(first_word().into()))
        }
        // A variable's name on the line before a function is not meant as its type.
        (Rule::function, _)
            if first_word() == script.trim()
                && !MODIFIERS.iter().any(|word| word.eq_ignore_ascii_case(first_word())) =>
        {
            None
        }
        _ => Some(Continuation::Clause),
    }
}
