//! Custom tags: `<cfmodule template="box.cfm">`, and `<cf_box>` for a file beside the page.

use std::sync::Arc;

use super::control::{Exit, find_page, run_page};
use super::{Definition, body, tag};
use crate::interpreter::flow::Flow;
use crate::interpreter::{Args, Frame};
use crate::literal;
use crate::syntax::tree::{Scope, Tag, Template};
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
    let run_file = |frame: &mut Frame| {
        let known = frame.variables.inspect(usize::MAX).len();
        let outer = frame.context.exit.replace(Exit::Template);
        let ran =
            run_page(&mut Frame::page(frame.host, frame.context, &variables, None), tag, template);
        let exit = std::mem::replace(&mut frame.context.exit, outer);
        ran.and_then(|()| pass_on(frame, known)).map(|()| exit)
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

/// Lucee finds the calling function's locals, and other scopes such as `request`, through `caller`. Here
/// `caller` is the scope `variables`, so what the file has put there under such a name is moved on.
/// That is among the keys after the first few, which were `known` before it ran.
fn pass_on(frame: &mut Frame, known: usize) -> Result<()> {
    for (name, value) in frame.variables.inspect(usize::MAX).into_iter().skip(known) {
        let lists = |scope: &Struct| scope.lists(&name, &Hint::default());
        let is_local =
            frame.call_scopes().is_some_and(|it| lists(&it.local) || lists(&it.arguments));
        let assignments = match value.as_struct().filter(|_| Scope::named(&name).is_some()) {
            Some(keys) => {
                keys.entries().into_iter().map(|(key, it)| (format!("{name}.{key}"), it)).collect()
            }
            None if is_local => vec![(name.to_string(), value)],
            None => continue,
        };
        // Another task could meet the key on its way, or be the one that made it.
        if frame.variables.identity().is_some() {
            return Err(Error::unsupported(format!(
                "assigning [{name}] through a shared [caller]"
            )));
        }
        frame.variables.remove(&name)?;
        assignments.into_iter().try_for_each(|(path, value)| frame.assign_path(&path, value))?;
    }
    Ok(())
}
