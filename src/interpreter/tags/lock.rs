//! `cflock`.

use std::sync::atomic::AtomicBool;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use super::{Definition, Target, body, tag};
use crate::concurrency::{
    self, Event, Held, Holder, LockFailure, LockId, LockMode, LockRequest, LockScope,
};
use crate::diagnostic::Span;
use crate::heap::Share;
use crate::interpreter::flow::Flow;
use crate::interpreter::{Args, Frame, Timeout};
use crate::literal;
use crate::syntax::tree::{Scope, Tag};
use crate::text::Text;
use crate::value::{Component, Error, Result, Role, Struct, Value, Watch};

pub(super) const TAGS: &[Definition] =
    &[tag("lock", &[], &["name", "type", "scope", "timeout", "throwOnTimeout", "result"], lock)
        .targets(&["result"])];

const RESULT: usize = 5;

/// Runs the body while holding the lock, or reports the timeout as Lucee does.
fn lock(frame: &mut Frame, tag: &Tag, args: &Args) -> Result<Flow> {
    let (name, kind, scope): (Option<Text>, Option<Text>, Option<Text>) = args.unpack()?;
    let (wait, throw_on_timeout): (Option<Timeout>, Option<bool>) = (args.get(3)?, args.get(4)?);
    let name = name.map(checked_name).transpose()?;
    let id = match (&name, &scope) {
        (Some(name), None) => LockId::Named(name),
        (None, Some(scope)) => scope_lock(frame, scope)?,
        (None, None) => LockId::Site(tag.span.original()),
        (Some(_), Some(_)) => {
            let error = Error::new("lock", "invalid attribute combination")
                .field("LockOperation", "Create");
            return Err(error.detail("attribute [name] and [scope] can't be used together"));
        }
    };
    let mode = kind.map_or(Ok(LockMode::Exclusive), |kind| mode(&kind))?;
    let skippable = throw_on_timeout == Some(false);
    let request =
        LockRequest { id, mode, timeout: wait.and_then(timeout), skippable, span: tag.span };

    match frame.host().locks().acquire(&request) {
        Ok(_held) => {
            let success =
                frame.context.lock_success.get_or_insert_with(|| outcome(Role::Plain, "")).clone();
            set_result(frame, tag, args, success)?;
            frame.block(body(tag))
        }
        Err(LockFailure::Interrupted(interrupt)) => Err(interrupt.into()),
        Err(LockFailure::TimedOut { after, holders, upgrade }) => {
            let error = timed_out(&request, after, &holders, upgrade);
            let seen = Arc::new(AtomicBool::new(false));
            let watch = Watch {
                keys: &["succeeded", "errortext"],
                seen: seen.clone(),
                owner: OnceLock::new(),
            };
            set_result(frame, tag, args, outcome(Role::Watched(watch.into()), &error.message))?;
            if !skippable {
                return Err(error);
            }
            concurrency::note(Event::BlockSkipped { seen });
            Ok(Flow::Next)
        }
    }
}

#[inline]
fn checked_name(name: Text) -> Result<Text> {
    match name.trim_ascii() {
        "" => Err(Error::application("invalid attribute definition")
            .detail("attribute [name] can't be an empty string")),
        trimmed if trimmed.len() < name.len() => Ok(trimmed.into()),
        _ => Ok(name),
    }
}

#[inline]
fn mode(kind: &str) -> Result<LockMode> {
    match kind {
        "exclusive" => Ok(LockMode::Exclusive),
        "readonly" => Ok(LockMode::ReadOnly),
        other => loosely_spelled_mode(other.trim_ascii()),
    }
}

fn loosely_spelled_mode(kind: &str) -> Result<LockMode> {
    if kind.eq_ignore_ascii_case("exclusive") {
        Ok(LockMode::Exclusive)
    } else if kind.get(..4).is_some_and(|start| start.eq_ignore_ascii_case("read")) {
        Ok(LockMode::ReadOnly)
    } else {
        Err(invalid_value("type", kind, "exclusive,read-only"))
    }
}

fn scope_lock(frame: &mut Frame, name: &str) -> Result<LockId<'static>> {
    let kinds = [
        (Scope::Application, LockScope::Application),
        (Scope::Session, LockScope::Session),
        (Scope::Server, LockScope::Server),
        (Scope::Request, LockScope::Request),
    ];
    let named =
        kinds.into_iter().find(|(scope, _)| scope.name().eq_ignore_ascii_case(name.trim_ascii()));
    let (scope, kind) =
        named.ok_or_else(|| invalid_value("scope", name, "server,application,session"))?;
    frame.scope(scope)?;
    Ok(LockId::Scope(kind, frame.loaded_scope(scope).map_or(0, |it| frame.lock_number(it))))
}

impl<'a> Frame<'a> {
    /// Takes the lock that calls on one instance of a `synchronized` component share.
    pub(in crate::interpreter) fn take_turn(
        &self,
        this: &Component,
        span: Span,
    ) -> Result<Held<'a>> {
        self.hold_object(this.class().name(), this.this(), span)
    }

    /// Takes the lock of the one object of its kind that `part` belongs to.
    pub(in crate::interpreter) fn hold_object(
        &self,
        kind: impl std::fmt::Display,
        part: &Struct,
        span: Span,
    ) -> Result<Held<'a>> {
        let name = format!("{kind} {}", self.lock_number(part));
        self.hold(LockId::Named(&name.into()), span)
    }

    /// Takes an exclusive lock for the engine, waiting as long as the request may.
    pub(in crate::interpreter) fn hold(&self, id: LockId, span: Span) -> Result<Held<'a>> {
        let (mode, timeout) = (LockMode::Exclusive, None);
        let request = LockRequest { id, mode, timeout, skippable: false, span };
        self.host().locks().acquire(&request).map_err(|failure| match failure {
            LockFailure::Interrupted(interrupt) => interrupt.into(),
            LockFailure::TimedOut { after, holders, .. } => {
                timed_out(&request, after, &holders, false).at(span)
            }
        })
    }

    /// What tells the lock of one scope from that of another.
    fn lock_number(&self, scope: &Struct) -> u64 {
        if !self.context.simulated {
            return scope.address() as u64;
        }
        // An address differs from one schedule to the next, and an identity does not.
        scope.share();
        scope.identity().unwrap_or_default().into()
    }
}

#[cold]
fn invalid_value(attribute: &str, value: &str, valid: &str) -> Error {
    let value = value.to_lowercase();
    Error::application(format!(
        "invalid value [{value}] for attribute [{attribute}] from tag [lock]"
    ))
    .detail(format!("valid values are [{valid}]"))
}

/// As on Lucee, it counts whole milliseconds, and 0 is no timeout.
#[inline]
fn timeout(given: Timeout) -> Option<Duration> {
    let millis = given.millis as i32;
    (millis > 0).then(|| Duration::from_millis(millis as u64))
}

fn outcome(role: Role, error_text: &str) -> Struct {
    let succeeded = (literal!("succeeded").clone(), Value::from(error_text.is_empty()));
    Struct::with_role(role, [succeeded, (literal!("errortext").clone(), error_text.into())])
}

#[inline]
fn set_result(frame: &mut Frame, tag: &Tag, args: &Args, result: Struct) -> Result<()> {
    match Target::of(tag, args, RESULT)? {
        Some(target) => target.assign(frame, result),
        None => frame.swap_provided(literal!("CFLOCK"), Some(result.into())).map(drop),
    }
}

#[cold]
fn timed_out(request: &LockRequest, after: Duration, holders: &[Holder], upgrade: bool) -> Error {
    let waited = match after.as_millis() {
        1000 => "1 second".into(),
        millis if millis % 1000 == 0 => format!("{} seconds", millis / 1000),
        1 => "1 millisecond".into(),
        millis => format!("{millis} milliseconds"),
    };
    let mode_name = |mode| if mode == LockMode::Exclusive { "exclusive" } else { "read-only" };
    let (lock, name) = match request.id {
        LockId::Named(name) => (format!("lock with name [{name}]"), name.to_string()),
        LockId::Scope(scope, _) => {
            (format!("[{scope:?}] scope lock").to_lowercase(), String::new())
        }
        LockId::Site(_) => ("lock with name [anonymous]".into(), String::new()),
    };
    let only_readers =
        !holders.is_empty() && holders.iter().all(|holder| holder.mode == LockMode::ReadOnly);
    let ending = match (only_readers || upgrade, request.mode) {
        (false, _) => ".",
        (true, LockMode::ReadOnly) => " on an existing read lock.",
        (true, LockMode::Exclusive) => {
            r#" on an existing read lock. You cannot upgrade an existing lock from "read" to "exclusive"."#
        }
    };
    let mode = mode_name(request.mode);
    let mut error = Error::new(
        "lock",
        format!("a timeout occurred after {waited} trying to acquire a {mode} {lock}{ending}"),
    )
    .field("LockOperation", "Timeout")
    .field("LockName", name);
    for Holder { task, mode, span, held_for } in holders {
        let (mode, seconds) = (mode_name(*mode), held_for.as_secs_f64());
        error = error.label(
            *span,
            format!("[{task}] took the lock here ({mode}), and had held it for {seconds:.1} s"),
        );
    }
    if upgrade {
        error.hint("leave the readonly lock before you take the exclusive one")
    } else {
        error
    }
}
