//! Tags that steer a page: include, param, throw, abort, exit and log.

use std::sync::Arc;

use super::{Definition, Target, tag};
use crate::interpreter::builtins::{self, system};
use crate::interpreter::flow::Flow;
use crate::interpreter::types::conforms;
use crate::interpreter::{Args, Frame};
use crate::syntax::tree::{Access, Expr, ExprKind, Tag, Template, Type};
use crate::text::Text;
use crate::value::{CallSite, Error, Result, Value};

pub(super) const TAGS: &[Definition] = &[
    tag("include", &["template"], &["runOnce"], include),
    tag("param", &["name"], &["type", "default", "min", "max", "pattern", "maxLength"], param)
        .targets(&["name"])
        .defers("default"),
    tag("throw", &[], system::THROW_PARAMETERS, |_, _, args| Err(system::thrown(args)?)),
    tag("abort", &[], &["showError"], abort),
    tag("exit", &[], &["method"], exit),
    tag("log", &[], system::LOG_PARAMETERS, |frame, _, args| {
        system::write_log(frame, args).map(|_| Flow::Next)
    }),
    tag("sleep", &["time"], &[], |_, _, args| {
        super::thread::sleep(args.get(0)?).map(|()| Flow::Next)
    }),
    // Finding a component reads the imports of the file from its tree.
    tag("import", &["path"], &[], |_, _, _| Ok(Flow::Next)),
];

fn include(frame: &mut Frame, tag: &Tag, args: &Args) -> Result<Flow> {
    let key = (tag.span, args.get::<Text>(0)?);
    let (template, has_run) = match frame.context.pages.get(&key) {
        Some(known) => (known.clone(), true),
        None => {
            let template = find_page(frame, tag, &key.1)?;
            frame.context.pages.insert(key, template.clone());
            let included = &mut frame.context.included;
            let has_run =
                included.iter().any(|earlier| earlier.source.is_same_file(&template.source));
            included.extend((!has_run).then(|| template.clone()));
            (template, has_run)
        }
    };
    if args.get::<Option<bool>>(1)? == Some(true) && has_run {
        return Ok(Flow::Next);
    }
    frame.including(tag.span, |frame| run_page(frame, tag, &template))?;
    publish_functions(frame, &template).map(|()| Flow::Next)
}

pub(super) fn find_page(frame: &Frame, tag: &Tag, path: &str) -> Result<Arc<Template>> {
    frame.host().template(path, &frame.folder_of(tag.span))?.ok_or_else(|| {
        Error::new("missinginclude", format!("Page [{path}] not found"))
            .field("MissingFileName", path)
    })
}

pub(super) fn run_page(frame: &mut Frame, tag: &Tag, template: &Arc<Template>) -> Result<()> {
    frame.deeper(|frame| frame.run(template)).map(drop).map_err(|mut error| {
        if error.span.is_some() {
            error.calls.push(CallSite { callee: template.source.name(), span: tag.span });
        }
        error
    })
}

/// Makes the functions of a page that a component includes its methods.
fn publish_functions(frame: &Frame, template: &Template) -> Result<()> {
    let Some(this) = frame.this else { return Ok(()) };
    let public = template.functions.iter().filter(|it| it.access != Access::Private);
    public.flat_map(|it| &it.name).try_for_each(|name| {
        this.this().set(&name.key, frame.variables.get(&name.key).unwrap_or_default())
    })
}

fn param(frame: &mut Frame, tag: &Tag, args: &Args) -> Result<Flow> {
    let (name, kind, default): (Text, Option<Text>, Option<Value>) = args.unpack()?;
    let target =
        Target::of(tag, args, 0)?.ok_or_else(|| super::missing_attribute("param", "name"))?;
    let found = target.find(frame)?;
    let default = match found.is_none().then(|| tag.attribute("default")).flatten() {
        Some(written) => frame.eval(&written.value)?.defined(),
        None => default,
    };
    let value = match (found, default) {
        (Some(value), _) => value,
        // By its name, a new key keeps its letter case.
        (None, Some(default)) if name.contains('.') => {
            match target {
                Target::Resolved(Expr { kind: ExprKind::Member { object, site, .. }, .. })
                    if let ExprKind::Scope(scope) = object.kind
                        && frame.has_scope(scope)? =>
                {
                    frame.scope(scope)?.set(&site.name.spelled, default.clone())?
                }
                _ => frame.assign_path(&name, default.clone())?,
            }
            default
        }
        (None, Some(default)) => target.assign(frame, default.clone()).map(|()| default)?,
        (None, None) => {
            return Err(Error::expression(format!(
                "The required parameter [{name}] was not provided."
            )));
        }
    };
    kind.map_or(Ok(()), |kind| check_param(&value, &kind.to_lowercase(), args))?;
    Ok(Flow::Next)
}

fn check_param(value: &Value, kind: &str, args: &Args) -> Result<()> {
    match kind {
        "regex" | "regular_expression" => {
            let (text, pattern): (Text, Text) = (value.to_text()?, args.named("pattern")?);
            if !builtins::matches_whole(&pattern, &text)? {
                return Err(Error::expression(format!(
                    "The value [{text}] doesn't match the provided pattern [{pattern}]"
                )));
            }
        }
        "range" => {}
        _ if conforms(value, &Type::named(kind)) => {}
        _ => return Err(value.cannot_cast(kind)),
    }
    // Lucee heeds `min` and `max` with no other type.
    if kind == "range" {
        let (min, max): (Option<f64>, Option<f64>) = (args.named("min")?, args.named("max")?);
        let number = value.to_number()?;
        if let Some(min) = min.filter(|&min| number < min) {
            return Err(Error::expression(format!(
                "The number [{number}] is too small, the number must be at least [{min}]"
            )));
        }
        if let Some(max) = max.filter(|&max| number > max) {
            return Err(Error::expression(format!(
                "The number [{number}] is too big, the number cannot be bigger than [{max}]"
            )));
        }
    }
    match args.get::<Option<i64>>(6)? {
        Some(most)
            if kind == "string"
                && let text = value.to_text()?
                && text.units() as i64 > most =>
        {
            Err(Error::expression(format!(
                "The maximum length of the string is [{most}], but it has [{}] characters",
                text.units()
            )))
        }
        _ => Ok(()),
    }
}

fn abort(_: &mut Frame, _: &Tag, args: &Args) -> Result<Flow> {
    Err(args
        .get::<Option<Text>>(0)?
        .map_or_else(Error::abort, |message| Error::expression(&*message)))
}

/// What follows when the file of a custom tag ends.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::interpreter) enum Exit {
    /// Whatever follows the tag.
    Tag,
    /// Whatever would have followed the file's last line.
    Template,
    /// The tag's body, once more.
    Loop,
}

fn exit(frame: &mut Frame, _: &Tag, args: &Args) -> Result<Flow> {
    let method = match args.get::<Text>(0)?.trim().to_lowercase().as_str() {
        "loop" => Exit::Loop,
        "exittemplate" => Exit::Template,
        _ => Exit::Tag,
    };
    match &mut frame.context.exit {
        Some(exit) => *exit = method,
        None if method == Exit::Loop => {
            let message = "invalid context for the tag exit, method loop can only be used inside a custom tag";
            return Err(Error::new("template", message));
        }
        None => {}
    }
    Ok(Flow::Return)
}
