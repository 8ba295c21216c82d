//! The request, its application and its session.

use super::{Builtin, builtin};
use crate::interpreter::tags::request::redirect;
use crate::interpreter::{Args, Frame};
use crate::literal;
use crate::syntax::tree::Scope;
use crate::value::{Result, Value};

pub const FUNCTIONS: &[Builtin] = &[
    builtin("applicationStop", &[], &[], |frame, _| {
        frame.host().stop_application(frame).map(|()| Value::Null)
    }),
    builtin("getApplicationMetadata", &[], &[], settings),
    builtin("getApplicationSettings", &[], &["suppressFunction", "onlySupported"], settings),
    builtin("getBaseTemplatePath", &[], &[], |frame, _| {
        Ok(frame.host().page().display().to_string().into())
    }),
    builtin("getContextRoot", &[], &[], |_, _| Ok("".into())),
    builtin("getHttpRequestData", &[], &["includeBody"], request_data),
    builtin("getHttpRequestHeaders", &[], &[], |frame, _| {
        Ok(frame.host().request_data().get(literal!("headers")).unwrap_or_default())
    }),
    builtin("isFlushed", &[], &[], |frame, _| Ok(frame.host().head().is_none().into())),
    builtin("location", &["url"], &["addToken", "statusCode"], |frame, args| {
        Err(redirect(frame, args)?)
    }),
    builtin("sessionInvalidate", &[], &[], |frame, _| {
        frame.forget_scope(Scope::Session);
        frame.host().invalidate_session().map(|()| Value::Null)
    }),
    builtin("sessionRotate", &[], &[], |frame, _| {
        frame.host().rotate_session().map(|()| Value::Null)
    }),
];

fn settings(frame: &mut Frame, _: &Args) -> Result<Value> {
    frame.host().all_settings().map(Value::from)
}

fn request_data(frame: &mut Frame, args: &Args) -> Result<Value> {
    let data = frame.host().request_data();
    if args.get::<Option<bool>>(0)? == Some(false) {
        data.remove(literal!("content"))?;
    }
    Ok(data.into())
}
