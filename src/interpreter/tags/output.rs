//! Tags that write, keep or drop output.

use super::loops::query_loop;
use super::{Definition, Target, body, tag};
use crate::interpreter::builtins::dump;
use crate::interpreter::flow::Flow;
use crate::interpreter::{Args, Frame};
use crate::syntax::tree::Tag;
use crate::value::Result;

pub(super) const TAGS: &[Definition] = &[
    tag(
        "output",
        &[],
        &["query", "group", "groupCaseSensitive", "startRow", "endRow", "maxRows"],
        output,
    ),
    tag("dump", &[], dump::PARAMETERS, |frame, _, args| {
        dump::dump(frame, args).map(|_| Flow::Next)
    }),
    tag("savecontent", &["variable"], &["trim", "append"], save_content).targets(&["variable"]),
    tag("silent", &[], &["bufferOutput"], |frame, tag, _| {
        frame.silently(|frame| frame.block(body(tag)))
    }),
];

fn output(frame: &mut Frame, tag: &Tag, args: &Args) -> Result<Flow> {
    let may_loop = !args.values.is_empty() || !frame.context.query_loops.is_empty();
    match may_loop.then(|| query_loop(frame, tag, args, None)).transpose()?.flatten() {
        Some(flow) => Ok(flow),
        None => frame.block(body(tag)),
    }
}

fn save_content(frame: &mut Frame, tag: &Tag, args: &Args) -> Result<Flow> {
    let (flow, mut content) = frame.capture(|frame| frame.block(body(tag)))?;
    let Some(target) = Target::of(tag, args, 0)? else { return Ok(flow) };
    if args.get::<Option<bool>>(1)? == Some(true) {
        content = content.trim().into();
    }
    if args.get::<Option<bool>>(2)? == Some(true) {
        content.insert_str(0, &target.find(frame)?.unwrap_or_default().to_text()?);
    }
    target.assign(frame, content)?;
    Ok(flow)
}
