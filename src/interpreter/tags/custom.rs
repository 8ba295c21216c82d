//! Custom tags: `<cfmodule template="box.cfm">`, and `<cf_box>` for a file beside the page.

use std::sync::Arc;

use super::control::{Exit, find_page, run_page};
use super::{Definition, body, tag};
use crate::interpreter::caller::Caller;
use crate::interpreter::flow::Flow;
use crate::interpreter::{Args, Frame};
use crate::literal;
use crate::syntax::tree::{Tag, Template};
use crate::text::{Hint, Text};
use crate::value::{Error, Result, Struct, Value};

/// What every `cf_name` is bound to.
pub(super) const BY_NAME: &str = "_";

pub(super) const TAGS: &[Definition] =
    &[tag("module", &[], &["template"], module).open(), tag(BY_NAME, &[], &[], by_name).open()];

fn module(frame: &mut Frame, tag: &Tag, args: &Args) -> Result<Flow> {
    let path: Option<Text> = args.get(0)?;
    let path = path.ok_or_else(|| Error::unsupported("a [cfmodule] without a [template]"))?;
    run(frame, tag, args, &find_page(frame, tag, &path)?)
}

fn by_name(frame: &mut Frame, tag: &Tag, args: &Args) -> Result<Flow> {
    let file = format!("{}.cfm", &tag.name.spelled[BY_NAME.len()..]);
    let elsewhere =
        || Error::unsupported(format!("a custom tag whose file [{file}] is not beside the page"));
    let template = frame.host().template(&file, &frame.folder_of(tag.span))?;
    run(frame, tag, args, &template.ok_or_else(elsewhere)?)
}

/// Runs the file with variables of its own. If the tag is closed, its body follows, and the file again.
fn run(frame: &mut Frame, tag: &Tag, args: &Args, template: &Arc<Template>) -> Result<Flow> {
    let (mode, content) = (literal!("executionMode"), literal!("generatedContent"));
    let this_tag = Struct::from([
        (mode.clone(), Value::from("start")),
        (content.clone(), "".into()),
        (literal!("hasEndTag").clone(), tag.body.is_some().into()),
    ]);
    let variables = Struct::from([
        ("ATTRIBUTES", Value::from(Struct::from_iter(args.others.iter().cloned()))),
        ("CALLER", frame.variables.clone().into()),
        ("THISTAG", this_tag.clone().into()),
    ]);
    let caller = Caller::of(frame);
    let run_file = |frame: &mut Frame| {
        let unlisted = Vec::from_iter(caller.locals().filter(|name| !has_variable(frame, name)));
        let outer_exit = frame.context.exit.replace(Exit::Template);
        let outer_caller = frame.context.caller.replace(caller.clone());
        let ran =
            run_page(&mut Frame::page(frame.host, frame.context, &variables, None), tag, template);
        frame.context.caller = outer_caller;
        let exit = std::mem::replace(&mut frame.context.exit, outer_exit);
        ran.and_then(|()| pass_on(frame, &caller, &unlisted)).map(|()| exit)
    };
    if run_file(frame)? == Some(Exit::Tag) || tag.body.is_none() {
        return Ok(Flow::Next);
    }
    this_tag.set(mode, "end")?;
    loop {
        let (flow, written) = frame.capture(|frame| frame.block(body(tag)))?;
        if !flow.is_next() {
            return frame.write(&written).map(|()| flow);
        }
        this_tag.set(content, written)?;
        let (exit, ending) = frame.capture(run_file)?;
        frame.print(&this_tag.get(content).unwrap_or_default())?;
        frame.write(&ending)?;
        if exit != Some(Exit::Loop) {
            return Ok(Flow::Next);
        }
    }
}

fn has_variable(frame: &Frame, name: &Text) -> bool {
    frame.variables.lists(name, &Hint::default())
        || frame.this.is_some_and(|this| this.class().methods.get(name, None).is_some())
}

/// What `structAppend(caller, …)` and its kin have put in `variables` under the name of a local is moved
/// on to that local. In a shared scope another task may have put it there, so there it stays.
fn pass_on(frame: &Frame, caller: &Caller, locals: &[Text]) -> Result<()> {
    for name in locals.iter().filter(|_| frame.variables.identity().is_none()) {
        if let Some((value, scope)) = frame.variables.remove(name)?.zip(caller.holder_of(name)) {
            scope.set(name, value)?;
        }
    }
    Ok(())
}
