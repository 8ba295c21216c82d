//! `runAsync`, and the future that it returns.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use super::{Builtin, builtin};
use crate::concurrency::{self, Event, Task};
use crate::heap::Shared;
use crate::interpreter::{Frame, FromValue};
use crate::literal;
use crate::value::date::DAY_MILLIS;
use crate::value::{Error, Function, Object, Result, Struct, Value};

pub const FUNCTIONS: &[Builtin] =
    &[builtin("runAsync", &["closure|callback|udf|function"], &["timeout"], |frame, args| {
        start(frame, args.get(0)?, Vec::new(), limit(args.get(1)?))
    })];

pub struct Future {
    task: Task,
    /// How long `get` waits, unless it is told.
    timeout: Option<Duration>,
    /// Whichever comes first: the function's end, or `None` for a cancellation. Its values may lead
    /// back to the future, so they lie in the object's state, where the cycle collector sees them.
    outcome: Arc<OnceLock<Option<Result<()>>>>,
    /// Whether anybody has asked for the outcome.
    seen: Arc<AtomicBool>,
}

fn limit(millis: f64) -> Option<Duration> {
    (millis >= 1.0).then(|| Duration::from_millis(millis as u64))
}

fn start(
    frame: &mut Frame,
    function: Function,
    arguments: Vec<Value>,
    timeout: Option<Duration>,
) -> Result<Value> {
    let (outcome, seen) = (Arc::new(OnceLock::new()), Arc::new(AtomicBool::new(false)));
    let (state, slot, witness) = (Struct::new(), outcome.clone(), seen.clone());
    let (call, results) = (Shared::new((function, arguments)), Shared::new(state.clone()));
    let task = frame.fork("runAsync", move |frame: &mut Frame| {
        frame.disown_threads();
        let result = frame.capture(|frame| frame.call(&call.0, &call.1));
        let result = store(&results, result.map(|(result, _output)| result));
        if let Some(Err(error)) = slot.get_or_init(|| Some(result))
            && error.ending.is_none()
        {
            let (span, message) = (error.span.unwrap_or_default(), error.message.clone());
            let (task, kind) = (concurrency::current(), error.kind.to_string());
            concurrency::note(Event::ThreadFailed { task, span, kind, message, seen: witness });
        }
    })?;
    Ok(Object::new("Future", state.into(), Future { task, timeout, outcome, seen }).into())
}

/// Moves the values of an outcome into a future's state: its result, or what its error carries.
fn store(state: &Struct, outcome: Result<Value>) -> Result<()> {
    let mut error = match outcome {
        Ok(result) => return state.set(literal!("result"), result),
        Err(error) => error,
    };
    for (key, value) in &mut error.fields {
        state.set(&(*key).into(), std::mem::take(value).into_inner())?;
    }
    Err(error)
}

/// The outcome as it was before [`store`].
fn restore(state: &Value, outcome: Result<()>) -> Result<Value> {
    let get = |key: &str| state.as_struct().and_then(|it| it.get(&key.into())).unwrap_or_default();
    outcome.map(|()| get("result")).map_err(|mut error| {
        error.fields.iter_mut().for_each(|(key, value)| *value = Shared::new(get(key)));
        error
    })
}

/// An exception of `java.util.concurrent`, whose message is its name.
fn exception(name: &str) -> Error {
    let class = format!("java.util.concurrent.{name}");
    Error::new(&class, &class)
}

impl Future {
    /// `None` if there is no such method. As on Lucee, `then` and `error` wait for the outcome.
    pub fn call(
        &self,
        frame: &mut Frame,
        this: &Object,
        method: &str,
        values: &[Value],
    ) -> Result<Option<Value>> {
        // These timeouts are timespans, though that of `runAsync` is in milliseconds.
        let span = |days: &[Value]| {
            let days = days.first().map_or(Ok(0.0), Value::to_number)?;
            Ok::<_, Error>(limit((days * DAY_MILLIS as f64).round()))
        };
        Ok(Some(match (method, values) {
            ("GET", []) => self.wait(this, self.timeout)?,
            ("GET", [_]) => self.wait(this, span(values)?)?,
            ("THEN", [next, timeout @ ..]) => {
                let (next, result) = (Function::from_value(next)?, self.wait(this, self.timeout)?);
                start(frame, next, vec![result], span(timeout)?)?
            }
            ("ERROR", [handler, timeout @ ..]) => match self.wait(this, None) {
                Ok(_) => this.clone().into(),
                Err(error) if error.ending.is_some() => return Err(error),
                Err(error) => {
                    let caught = frame.exception(&error);
                    start(frame, Function::from_value(handler)?, vec![caught], span(timeout)?)?
                }
            },
            ("CANCEL", []) => {
                let is_in_time = self.outcome.set(None).is_ok();
                if is_in_time {
                    self.task.cancel();
                }
                is_in_time.into()
            }
            ("ISCANCELLED", []) => self.is_cancelled().into(),
            ("ISDONE", []) => (self.is_cancelled() || self.task.is_finished()).into(),
            _ => return Ok(None),
        }))
    }

    fn is_cancelled(&self) -> bool {
        matches!(self.outcome.get(), Some(None))
    }

    fn wait(&self, this: &Object, timeout: Option<Duration>) -> Result<Value> {
        if !self.is_cancelled() && !self.task.join(timeout)? {
            return Err(exception("TimeoutException"));
        }
        self.seen.store(true, Relaxed);
        match self.outcome.get() {
            Some(Some(outcome)) => restore(this.state(), outcome.clone()),
            _ => Err(exception("CancellationException")),
        }
    }
}
