//! Tags that shape the response, and that set up the request and its application.

use http::StatusCode;
use http::header::{self, HeaderName, HeaderValue};
use percent_encoding::{CONTROLS, utf8_percent_encode};

use super::{Definition, tag};
use crate::heap::Ref;
use crate::interpreter::flow::Flow;
use crate::interpreter::{Args, Frame, Timeout};
use crate::syntax::tree::{Scope, Tag};
use crate::text::Text;
use crate::value::{Error, Result, Value};

pub(super) const TAGS: &[Definition] = &[
    tag("header", &[], &["name", "value", "statusCode", "statusText", "charset"], header),
    tag("content", &[], &["type", "reset", "variable"], content),
    tag("location", &["url"], &["addToken", "statusCode"], |frame, _, args| {
        Err(redirect(frame, args)?)
    }),
    tag("cookie", &["name"], COOKIE_ATTRIBUTES, cookie),
    tag("flush", &[], &[], flush),
    tag("setting", &[], &["requestTimeout", "enableCFOutputOnly", "showDebugOutput"], setting),
    tag("application", &[], APPLICATION_ATTRIBUTES, application),
];

const COOKIE_ATTRIBUTES: &[&str] = &[
    "value",
    "expires",
    "domain",
    "path",
    "secure",
    "httpOnly",
    "sameSite",
    "partitioned",
    "preserveCase",
    "encodeValue",
];

const APPLICATION_ATTRIBUTES: &[&str] = &[
    "action",
    "name",
    "applicationTimeout",
    "sessionManagement",
    "sessionTimeout",
    "sessionCookie",
    "clientManagement",
    "setClientCookies",
    "requestTimeout",
    "mappings",
    "datasource",
    "datasources",
    "defaultDatasource",
    "sameFormFieldsAsArray",
    "sameUrlFieldsAsArray",
    "sessionCluster",
    "clientCluster",
    "cgiReadOnly",
    "componentPaths",
    "searchImplicitScopes",
    "locale",
    "timeZone",
    "scriptProtect",
];

/// How a body is delimited is the server's business. A wrong value would garble the next response.
const FRAMING: [HeaderName; 2] = [header::CONTENT_LENGTH, header::TRANSFER_ENCODING];

fn header(frame: &mut Frame, _: &Tag, args: &Args) -> Result<Flow> {
    let (name, value, code): (Option<Text>, Text, Option<i64>) = args.unpack()?;
    let committed =
        || Error::new("template", "can't assign value to header, header is already committed");
    let mut head = frame.host().head().ok_or_else(committed)?;
    if let Some(name) = name {
        let invalid = |_| Error::application(format!("[{name}] is not the name of a header"));
        match HeaderName::try_from(name.trim()).map_err(invalid)? {
            name if FRAMING.contains(&name) => {}
            name @ (header::CONTENT_TYPE | header::LOCATION) => {
                _ = head.headers.insert(name, header_value(&value))
            }
            name => {
                _ = head
                    .headers
                    .try_append(name, header_value(&value))
                    .map_err(|_| Error::application("the response has too many headers"))?
            }
        }
    }
    head.status = code.map_or(Ok(head.status), status)?;
    Ok(Flow::Next)
}

/// Line breaks become spaces, as on Lucee, so that no text can add a header of its own.
fn header_value(text: &str) -> HeaderValue {
    text.replace(char::is_control, " ")
        .into_bytes()
        .try_into()
        .expect("only control characters are invalid")
}

fn status(code: i64) -> Result<StatusCode> {
    let status = u16::try_from(code).ok().and_then(|code| StatusCode::from_u16(code).ok());
    let invalid = || Error::application(format!("[{code}] is not the status of a response"));
    status.filter(|status| !status.is_informational()).ok_or_else(invalid)
}

fn content(frame: &mut Frame, _: &Tag, args: &Args) -> Result<Flow> {
    let (kind, reset, variable): (Option<Text>, Option<bool>, Option<Value>) = args.unpack()?;
    let body = match variable {
        Some(Value::Text(path)) => frame.find_path(&path)?.or(Some(path.into())),
        other => other,
    };
    let body = body
        .as_ref()
        .map(<Ref<Vec<u8>> as crate::interpreter::FromValue>::from_value)
        .transpose()?;
    let mut head =
        frame.host().head().ok_or_else(|| Error::application("Content was already flushed"))?;
    if let Some(kind) = kind.filter(|kind| !kind.trim().is_empty()) {
        head.headers.insert(header::CONTENT_TYPE, header_value(kind.trim()));
    }
    drop(head);
    if reset != Some(false) {
        frame.context.output.text.clear();
    }
    let Some(body) = body else { return Ok(Flow::Next) };
    frame.host().replace_body(body.to_vec());
    Err(Error::abort())
}

/// Sets a redirect up, and gives the error that ends the request. No session id is ever added to a URL.
pub fn redirect(frame: &mut Frame, args: &Args) -> Result<Error> {
    let (url, _, code): (Text, Option<bool>, Option<i64>) = args.unpack()?;
    let status = status(code.unwrap_or(302))?;
    if !status.is_redirection() {
        let message = format!("invalid value for attribute statuscode [{}]", status.as_u16());
        return Err(Error::application(message).detail(
            "attribute must have one of the following values [300|301|302|303|304|305|307|308]",
        ));
    }
    let flushed = || Error::new("java.io.IOException", "Response buffer is already flushed");
    let mut head = frame.host().head().ok_or_else(flushed)?;
    let location = utf8_percent_encode(url.trim(), CONTROLS).to_string().replace(' ', "%20");
    head.status = status;
    head.headers.insert(header::LOCATION, header_value(&location));
    drop(head);
    frame.host().replace_body(vec![]);
    Ok(Error::abort())
}

fn cookie(frame: &mut Frame, _: &Tag, args: &Args) -> Result<Flow> {
    frame.host().set_cookie(&args.get(0)?, &given(args).collect())?;
    Ok(Flow::Next)
}

fn flush(frame: &mut Frame, _: &Tag, _: &Args) -> Result<Flow> {
    if frame.context.output.captures == 0 && frame.loaded_scope(Scope::Thread).is_none() {
        frame.host().flush(std::mem::take(&mut frame.context.output.text))?;
    }
    Ok(Flow::Next)
}

fn setting(frame: &mut Frame, _: &Tag, args: &Args) -> Result<Flow> {
    let (timeout, only_in_cfoutput): (Option<Timeout>, Option<Value>) = args.unpack()?;
    if let Some(timeout) = timeout {
        frame.host().set_timeout(timeout.limit());
    }
    let count = &mut frame.context.output.only_in_cfoutput;
    *count = match only_in_cfoutput {
        None => *count,
        Some(Value::Text(word)) if word.eq_ignore_ascii_case("reset") => 0,
        Some(switch) => count.saturating_add_signed(if switch.to_bool()? { 1 } else { -1 }),
    };
    Ok(Flow::Next)
}

fn application(frame: &mut Frame, _: &Tag, args: &Args) -> Result<Flow> {
    let update = match args
        .get::<Option<Text>>(0)?
        .map(|action| action.trim().to_lowercase())
        .as_deref()
    {
        None | Some("create") => false,
        Some("update") => true,
        Some(other) => {
            return Err(Error::application(format!(
                "invalid action definition [{other}] for tag application, valid values are [create,update]"
            )));
        }
    };
    frame
        .host()
        .configure(given(args).filter(|(name, _)| **name != *"action").collect(), update)?;
    frame.forget_application();
    Ok(Flow::Next)
}

/// The attributes that were given, by name.
fn given<'a>(args: &'a Args) -> impl Iterator<Item = (Text, Value)> + 'a {
    let all = args.signature.names().zip(args.values);
    all.filter(|(_, value)| !value.is_null()).map(|(name, value)| (name.into(), value.clone()))
}
