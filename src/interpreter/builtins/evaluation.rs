//! `evaluate` and `iIf`, which run code that is given as a string, and `de`, which quotes for them.

use std::sync::Arc;

use super::{Builtin, builtin};
use crate::concurrency;
use crate::diagnostic::{Source, Span};
use crate::interpreter::{Frame, prepare};
use crate::syntax::tree::Template;
use crate::syntax::{self, Dialect};
use crate::text::Text;
use crate::value::{Error, Failure, Result, Value};

pub const FUNCTIONS: &[Builtin] = &[
    builtin("evaluate", &["expression"], &[], |frame, args| {
        args.values.iter().try_fold(Value::Null, |_, code| evaluate(frame, code))
    })
    .open(),
    builtin(
        "iIf",
        &["condition", "expression1|string_expression1", "expression2|string_expression2"],
        &[],
        |frame, args| evaluate(frame, args.value(if args.get(0)? { 1 } else { 2 })),
    ),
    builtin("de", &["string"], &[], |_, args| {
        Ok(["\"", &args.get::<Text>(0)?.replace('"', "\"\""), "\""].concat().into())
    }),
];

fn evaluate(frame: &mut Frame, code: &Value) -> Result<Value> {
    let Value::Text(code) = code else { return Ok(code.clone()) };
    if let Some(value) = constant(code) {
        return Ok(value);
    }
    if let Some(value) = frame.find_path(code)? {
        return Ok(value);
    }
    let (site, template) = (frame.context.site, parsed(frame, code)?);
    frame.deeper(|frame| frame.run(&template)).map_err(|mut error| {
        // The string's own positions go when it does.
        let is_inside =
            |span: &Span| span.locate().is_some_and(|at| Arc::ptr_eq(&at.source, &template.source));
        let Failure { span, calls, .. } = &mut *error;
        span.iter_mut()
            .chain(calls.iter_mut().map(|call| &mut call.span))
            .filter(|span| is_inside(span))
            .for_each(|span| *span = site);
        error
    })
}

/// What `de` mostly gives, which needs no parser, and what has a value only here: `iIf(x, "yes", "")`.
fn constant(code: &str) -> Option<Value> {
    match code.trim_ascii() {
        "" => Some("".into()),
        word if word.eq_ignore_ascii_case("yes") => Some(true.into()),
        word if word.eq_ignore_ascii_case("no") => Some(false.into()),
        code => {
            let quoted = code.strip_prefix('"')?.strip_suffix('"')?;
            (!quoted.contains(['"', '#'])).then(|| quoted.into())
        }
    }
}

/// A loop often evaluates one string again and again, so the latest short ones are kept.
fn parsed(frame: &mut Frame, code: &Text) -> Result<Arc<Template>> {
    const KEPT: usize = 256;
    const LONGEST_KEPT: usize = 1024;
    let key = (frame.context.site, code.clone());
    if let Some(known) = frame.context.evaluated.get(&key) {
        return Ok(known.clone());
    }
    // At the start of a statement, a brace would open a block.
    let is_struct = code.trim_start().starts_with('{');
    let script = if is_struct { format!("({code})") } else { code.to_string() };
    let source = Source::new(frame.template_path(), script);
    let parsed = concurrency::on_os_stack(|| syntax::parse_script(&source, Dialect::Lucee));
    let template = prepare(parsed.map_err(|report| {
        if report.is_about_memory() {
            return report.into();
        }
        Error::expression(format!("Syntax Error, {}", report.message)).detail(code.as_str())
    })?);
    let kept = &mut frame.context.evaluated;
    if kept.len() == KEPT {
        kept.clear();
    }
    if code.len() <= LONGEST_KEPT {
        kept.insert(key, template.clone());
    }
    Ok(template)
}
