//! `cfinvoke` and `cfobject`.

use super::{Definition, Target, body, tag};
use crate::interpreter::actuals::Actuals;
use crate::interpreter::builtins::reflection;
use crate::interpreter::flow::Flow;
use crate::interpreter::{Args, Frame};
use crate::syntax::tree::Tag;
use crate::text::Text;
use crate::value::{Error, Result, Value};

pub(super) const TAGS: &[Definition] = &[
    tag(
        "invoke",
        &["method"],
        &["component", "returnVariable", "argumentCollection", "webservice"],
        invoke,
    )
    .targets(&["returnVariable"])
    .open(),
    tag("invokeargument", &["name"], &["value"], invoke_argument),
    tag("object", &["name"], &["component|class", "type", "action"], object).targets(&["name"]),
];

fn invoke(frame: &mut Frame, tag: &Tag, args: &Args) -> Result<Flow> {
    if !args.value(4).is_null() {
        return Err(Error::unsupported("a call to a web service"));
    }
    let outer = frame.context.invoke_arguments.replace(args.others.to_vec());
    let flow = frame.silently(|frame| frame.block(body(tag)));
    let named = std::mem::replace(&mut frame.context.invoke_arguments, outer);
    if let flow @ (Flow::Break | Flow::Continue | Flow::Return) = flow? {
        return Ok(flow);
    }
    let mut actuals = Actuals { named: named.unwrap_or_default(), ..Actuals::default() };
    actuals.spread(args.value(3))?;
    frame.enter_site(tag.span);
    let result = reflection::invoke_on(frame, args.value(1), &args.get(0)?, actuals)?;
    Target::of(tag, args, 2)?.map_or(Ok(()), |target| target.assign(frame, result))?;
    Ok(Flow::Next)
}

fn invoke_argument(frame: &mut Frame, _: &Tag, args: &Args) -> Result<Flow> {
    let outside = || Error::application("the tag [cfinvokeargument] must be inside a [cfinvoke]");
    frame
        .context
        .invoke_arguments
        .as_mut()
        .ok_or_else(outside)?
        .push(args.unpack::<(Text, Value)>()?);
    Ok(Flow::Next)
}

fn object(frame: &mut Frame, tag: &Tag, args: &Args) -> Result<Flow> {
    let (path, kind): (Text, Option<Text>) = (args.get(1)?, args.get(2)?);
    let object = reflection::create(frame, kind.as_deref().unwrap_or("component"), &path)?;
    Target::of(tag, args, 0)?.map_or(Ok(()), |target| target.assign(frame, object))?;
    Ok(Flow::Next)
}
