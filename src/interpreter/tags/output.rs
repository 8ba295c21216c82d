//! Tags that write, keep or drop output.

use super::rows::query_loop;
use super::{Definition, Target, body, tag};
use crate::interpreter::builtins::dump;
use crate::interpreter::context::Looper;
use crate::interpreter::flow::Flow;
use crate::interpreter::{Args, Frame};
use crate::syntax::tree::Tag;
use crate::text::Text;
use crate::value::Result;

pub(super) const TAGS: &[Definition] = &[
    tag(
        "output",
        &[],
        &["query", "group", "groupCaseSensitive", "startRow", "endRow", "maxRows"],
        output,
    )
    .targets(&["query"]),
    tag("dump", &[], dump::PARAMETERS, |frame, _, args| {
        dump::dump(frame, args).map(|_| Flow::Next)
    }),
    tag("savecontent", &["variable"], &["trim", "append"], save_content).targets(&["variable"]),
    tag("silent", &[], &["bufferOutput"], silent),
    tag("processingdirective", &[], &["pageEncoding", "suppressWhitespace"], directive),
    tag("pageencoding", &["charset"], &[], directive),
];

fn output(frame: &mut Frame, tag: &Tag, args: &Args) -> Result<Flow> {
    let outer = std::mem::replace(&mut frame.context.output.in_cfoutput, true);
    let flow = if (tag.in_query_tag || !args.values.is_empty())
        && let Some(flow) = query_loop(frame, tag, Looper::Output, args, None).transpose()
    {
        flow
    } else {
        frame.block(body(tag))
    };
    frame.context.output.in_cfoutput = outer;
    flow
}

/// Unless `bufferOutput` is false, what was written before an error is shown after all.
fn silent(frame: &mut Frame, tag: &Tag, args: &Args) -> Result<Flow> {
    let (flow, written) = frame.capture(|frame| Ok(frame.block(body(tag))))?;
    if flow.as_ref().is_err_and(|error| error.ending.is_none())
        && args.get::<Option<bool>>(0)? != Some(false)
    {
        frame.write(&written)?;
    }
    flow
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

fn directive(frame: &mut Frame, tag: &Tag, args: &Args) -> Result<Flow> {
    // The encoding did its work when the file was read.
    let (_, suppress): (Option<Text>, Option<bool>) = args.unpack()?;
    if suppress != Some(true) {
        return frame.block(body(tag));
    }
    // The block's outcome waits, so that what was written before an error is kept.
    let (flow, text) = frame.capture(|frame| Ok(frame.block(body(tag))))?;
    frame.write(&squeezed(&text))?;
    flow
}

/// Each run of white space as one character: a line break if it has any.
fn squeezed(text: &str) -> String {
    let runs = text.as_bytes().chunk_by(|a, b| a.is_ascii_whitespace() == b.is_ascii_whitespace());
    let kept = runs.map(|run| match run {
        _ if !run[0].is_ascii_whitespace() => run,
        _ if run.contains(&b'\n') => b"\n",
        _ => &run[..1],
    });
    kept.map(String::from_utf8_lossy).collect()
}
