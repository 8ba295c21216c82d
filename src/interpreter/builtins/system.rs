//! Output, errors, the clock and threads.

use super::string::check_locale;
use super::{Builtin, builtin, keyword};
use crate::concurrency;
use crate::diagnostic::{Diagnostic, Severity};
use crate::interpreter::exceptions::error_from;
use crate::interpreter::tags::thread;
use crate::interpreter::{Args, Frame};
use crate::syntax::tree::Scope;
use crate::text::Text;
use crate::value::{Array, Error, Result, Struct, Value};

pub const FUNCTIONS: &[Builtin] = &[
    builtin("writeOutput", &["string"], &["encodeFor"], write_output),
    builtin("echo", &["string"], &[], write_output),
    builtin("writeLog", &[], LOG_PARAMETERS, write_log),
    builtin("systemOutput", &["obj"], &["addNewLine", "doErrorStream"], system_output),
    builtin("throw", &[], THROW_PARAMETERS, |_, args| Err(thrown(args)?)),
    builtin("callStackGet", &[], &["type|output", "offset", "maxFrames"], call_stack),
    builtin("sleep", &["duration"], &[], |_, args| {
        thread::sleep(args.get(0)?).map(|()| Value::Null)
    }),
    builtin("getTickCount", &[], &["unit"], tick_count),
    builtin("threadJoin", &[], &["name", "timeout"], thread_join),
    builtin("threadTerminate", &["name"], &[], thread_terminate),
    builtin("threadData", &[], &[], |frame, _| Ok(frame.thread_family().clone().into())),
    builtin("getLocale", &[], &[], |_, _| Ok("english (us)".into())),
    builtin("getLocaleDisplayName", &[], &["locale", "displayLocale|dspLocale"], |_, args| {
        check_locale(args, 0).and(check_locale(args, 1)).map(|()| "English (United States)".into())
    }),
    builtin("setLocale", &["locale|new_locale"], &[], |_, args| {
        check_locale(args, 0).map(|()| "en_US".into())
    }),
    builtin("isDebugMode", &[], &[], |_, _| Ok(false.into())),
    builtin("isInThread", &[], &[], |frame, _| {
        Ok(frame.loaded_scope(Scope::Thread).is_some().into())
    }),
];

pub const THROW_PARAMETERS: &[&str] =
    &["message", "type", "detail", "errorCode", "extendedInfo", "object", "cause"];

pub const LOG_PARAMETERS: &[&str] =
    &["text", "type", "application", "file", "log", "exception", "async"];

fn write_output(frame: &mut Frame, args: &Args) -> Result<Value> {
    match args.values {
        [value] | [value, Value::Null] => frame.print(value)?,
        _ => write_encoded(frame, args)?,
    }
    Ok(true.into())
}

#[cold]
fn write_encoded(frame: &mut Frame, args: &Args) -> Result<()> {
    let values = &[args.value(1).clone(), args.value(0).clone()];
    let encoded = super::encoding::encode_for(frame, &Args { values, ..*args })?;
    frame.print(&encoded)
}

/// No log file is ever written: an entry goes where the engine's other remarks go.
pub fn write_log(frame: &mut Frame, args: &Args) -> Result<Value> {
    let (text, kind): (Option<Text>, Option<Text>) = args.unpack()?;
    let exception =
        args.named::<Option<Struct>>("exception")?.as_ref().map(error_from).transpose()?;
    let text = text.map(|text| text.to_string()).or(exception.map(|error| error.message.clone()));
    let kind = kind.as_deref().unwrap_or("information").to_lowercase();
    frame.host().report(
        Diagnostic::new(Severity::Note, text.unwrap_or_default()).code(format!("log {kind}")),
    );
    Ok(Value::Null)
}

fn system_output(frame: &mut Frame, args: &Args) -> Result<Value> {
    let value = args.value(0);
    let text = value.to_text().map_or_else(|_| value.summary(), |text| text.to_string());
    frame.host().report(Diagnostic::new(Severity::Note, text).code("systemOutput"));
    Ok(true.into())
}

/// The error that `throw` or `cfthrow` means.
pub fn thrown(args: &Args) -> Result<Error> {
    let object = [args.value(5), args.value(0)].into_iter().find_map(Value::as_struct);
    if let Some(exception) = object {
        return error_from(exception);
    }
    let (message, kind, detail, code, info): (Text, Option<Text>, Text, Text, Text) =
        args.unpack()?;
    let error = Error::new(
        kind.as_deref().filter(|kind| !kind.is_empty()).unwrap_or("application"),
        &*message,
    );
    let error = error.detail(&*detail).field("ErrorCode", &code).field("code", code);
    let error = error.field("ExtendedInfo", &info).field("Extended_Info", info);
    Ok(args
        .get::<Option<Value>>(6)?
        .into_iter()
        .fold(error, |error, cause| error.field("Cause", cause)))
}

fn call_stack(frame: &mut Frame, args: &Args) -> Result<Value> {
    let (kind, offset, most): (Text, i64, i64) = args.unpack()?;
    let most = usize::try_from(most).ok().filter(|&most| most > 0).unwrap_or(usize::MAX);
    let places = frame.stack(frame.context.site).filter_map(|(span, function)| {
        span.locate().map(|at| (at.source.path().display().to_string(), at.line(), function))
    });
    let places = places.skip(offset.max(0) as usize).take(most);
    let as_text = |(path, line, function)| match function {
        "" => format!("{path}:{line}"),
        _ => format!("{path}.{function}():{line}"),
    };
    let as_struct = |(path, line, function): (String, usize, &str)| {
        Struct::from([
            ("template", path.into()),
            ("LineNumber", line.into()),
            ("function", Value::from(function)),
        ])
    };
    match keyword(&kind).as_str() {
        "" | "array" => Ok(places.map(as_struct).collect::<Array>().into()),
        "string" | "text" => Ok(Vec::from_iter(places.map(as_text)).join("; ").into()),
        _ => Err(Error::unsupported(format_args!("the type [{kind}] of [callStackGet]"))),
    }
}

fn tick_count(_: &mut Frame, args: &Args) -> Result<Value> {
    let now = concurrency::now();
    let unit = args.get::<Option<Text>>(0)?.map(|unit| unit.to_lowercase());
    let count = match unit.as_deref().unwrap_or("milli") {
        unit if unit.starts_with("nano") => now.as_nanos(),
        unit if unit.starts_with("micro") => now.as_micros(),
        unit if unit.starts_with("milli") => now.as_millis(),
        unit if unit.starts_with('s') => now.as_secs().into(),
        _ => return Err(args.invalid(0, "valid units are [nano, milli, micro, second]")),
    };
    Ok((count as f64).into())
}

fn thread_join(frame: &mut Frame, args: &Args) -> Result<Value> {
    let (names, timeout): (Option<Text>, Option<f64>) = args.unpack()?;
    thread::join(frame, names.as_deref(), timeout, false).map(|()| Value::Null)
}

fn thread_terminate(frame: &mut Frame, args: &Args) -> Result<Value> {
    thread::terminate(frame, &args.get::<Text>(0)?).map(|()| Value::Null)
}
