//! `cfthread`.

use std::sync::atomic::Ordering;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use super::{Definition, missing_attribute, tag};
use crate::concurrency::{self, AccessKind, Event, Interrupt};
use crate::diagnostic::Span;
use crate::heap::Shared;
use crate::interpreter::context::Context;
use crate::interpreter::flow::Flow;
use crate::interpreter::frame::{Call, Surplus};
use crate::interpreter::slots::with_slots;
use crate::interpreter::threads::{Fate, Thread};
use crate::interpreter::{Args, Frame};
use crate::literal;
use crate::syntax::tree::{self, Scope, Tag};
use crate::text::{Literal, Text};
use crate::value::{Date, Ending, Error, Result, Role, Struct, Value, Watch};

pub(super) const TAGS: &[Definition] = &[tag(
    "thread",
    &[],
    &["action", "name", "timeout", "throwOnError", "duration", "priority", "type"],
    thread,
)
.open()];

fn thread(frame: &mut Frame, tag: &Tag, args: &Args) -> Result<Flow> {
    let (action, name): (Option<Text>, Option<Text>) = args.unpack()?;
    let action = action.as_ref().map_or("run", |action| action.trim());
    let is = |word: &str| action.eq_ignore_ascii_case(word);
    if is("run") {
        start(frame, tag, name, args)?;
    } else if is("join") {
        join(frame, name.as_deref(), args.get(2)?, args.get::<Option<bool>>(3)? == Some(true))?;
    } else if is("sleep") {
        sleep(args.get::<Option<f64>>(4)?.ok_or_else(|| missing_attribute("thread", "duration"))?)?;
    } else if is("terminate") {
        terminate(frame, &name.ok_or_else(|| missing_attribute("thread", "name"))?)?;
    } else if is("interrupt") {
        return Err(Error::unsupported("the action [interrupt] of the tag [cfthread]"));
    } else {
        let error = Error::application(format!("Invalid value [{action}] for attribute [action]"));
        return Err(
            error.detail("values for attribute [action] are: [join, run, sleep, terminate]")
        );
    }
    Ok(Flow::Next)
}

pub(in crate::interpreter) fn sleep(millis: f64) -> Result<()> {
    if millis < 0.0 {
        return Err(Error::expression("the time to sleep must be greater or equal to 0"));
    }
    Ok(concurrency::sleep(Duration::from_millis(millis as u64))?)
}

fn start(frame: &mut Frame, tag: &Tag, name: Option<Text>, args: &Args) -> Result<()> {
    if args.named::<Option<Text>>("type")?.is_some_and(|kind| kind.eq_ignore_ascii_case("task")) {
        return Err(Error::unsupported("a thread of the type [task]"));
    }
    let name = name.filter(|name| !name.is_empty());
    let name = name.unwrap_or_else(|| format!("thread{:016x}", concurrency::random()).into());
    let fate = Arc::new(Fate::default());
    let watch = Arc::new(Watch {
        keys: &["status", "error"],
        seen: fate.seen.clone(),
        owner: OnceLock::new(),
    });
    let priority = args
        .get::<Option<Text>>(5)?
        .map_or_else(|| literal!("NORMAL").into(), |given| given.to_uppercase().into());
    let entries = [
        (literal!("NAME"), Value::from(&name)),
        (literal!("STATUS"), literal!("RUNNING").into()),
        (literal!("OUTPUT"), Text::default().into()),
        (literal!("STARTTIME"), Date::now().into()),
        (literal!("ELAPSEDTIME"), Value::Null),
        (literal!("PRIORITY"), priority),
    ];
    let scope = Struct::with_role(
        Role::Watched(watch.clone()),
        entries.map(|(key, value)| (key.clone(), value)),
    );
    let is_free = |taken: Option<&Value>| taken.is_none();
    if frame
        .thread_family()
        .set_if(&name, scope.clone().into(), AccessKind::Commute, is_free)?
        .is_some()
    {
        return Err(Error::application(format!(
            "Unable to create thread [{name}], as a thread with this name already exists, threads names must be unique within a request"
        )));
    }

    let attributes = Struct::with_role(Role::Arguments, args.others.iter().cloned());
    let scopes = Shared::new((scope, attributes));
    let (body, own_fate, own_watch) = (tag.detached.clone(), fate.clone(), watch.clone());
    let (listed, future) = (Literal::new(&name), frame.context.future);
    let entry = move |task| Thread { name: listed, task, future, fate };
    let own_entry = entry.clone();
    frame.context.threads.overlap().inspect(|overlap| overlap.note_start());
    let started = frame.fork(&name, move |frame| {
        let threads = frame.context.threads.clone();
        threads.add(own_entry(concurrency::current_task()));
        own_watch.owner.get_or_init(concurrency::current);
        let (scope, attributes) = scopes.into_inner();
        // A copy is private to the thread, which can then read it without a lock.
        let attributes = Struct::with_role(Role::Arguments, attributes.inspect(usize::MAX));
        frame.context.scopes[Scope::Thread as usize] = Some(scope.clone());
        let began = concurrency::now();
        let outcome = body.zip(threads.overlap()).map_or(Ok(()), |(body, overlap)| {
            overlap.watch(|| run_body(frame, &body, &attributes))
        });
        // The thread owns its scope, and no scope is full, so this cannot fail.
        let _ = record_ending(frame, &scope, &own_fate, outcome, began);
    });
    let task = started.inspect_err(|_| drop(frame.thread_family().remove(&name)))?;
    watch.owner.get_or_init(|| task.id());
    frame.context.threads.add(entry(task));
    Ok(())
}

/// A thread's scope lists `elapsedTime` with null until the thread ends, and reading it gives this.
pub(in crate::interpreter) fn time_so_far(
    frame: &Frame,
    scope: &Struct,
    key: &Text,
) -> Option<Value> {
    if !key.same_key(literal!("ELAPSEDTIME")) {
        return None;
    }
    frame.context.threads.scope()?;
    let start = scope.get(literal!("STARTTIME"))?.as_date()?;
    Some(((Date::now().millis() - start.millis()) as f64).into())
}

fn run_body(frame: &mut Frame, definition: &tree::Function, attributes: &Struct) -> Result<()> {
    let surplus = &Surplus::Attributes(attributes);
    let call = Call { definition, called_as: None, span: &Span::default(), outer: None, surplus };
    with_slots(definition, |slots| {
        // The resolve pass gives `attributes` the first slot.
        slots[0] = Some(attributes.clone().into());
        let captured =
            if attributes.inspect(1).is_empty() { &[] } else { std::slice::from_ref(attributes) };
        let page = Frame::page(frame.host, frame.context, frame.variables, frame.this);
        Frame { home: frame.home, ..page }
            .of_call(&call, captured, slots)
            .body(&call, true)
            .map(drop)
    })
}

fn record_ending(
    frame: &mut Frame,
    scope: &Struct,
    fate: &Fate,
    outcome: Result<()>,
    began: Duration,
) -> Result<()> {
    // What is shared already is stored even when memory is short.
    let exempt = |value: Value| Shared::new(value).into_inner();
    frame.now_at(frame.context.site);
    let output = std::mem::take(&mut frame.context.output.text);
    if !output.is_empty() {
        scope.set(literal!("OUTPUT"), exempt(output.into()))?;
    }
    scope.set(
        literal!("ELAPSEDTIME"),
        concurrency::now().saturating_sub(began).as_millis() as f64,
    )?;
    let error = match outcome {
        Err(error) if error.ending != Some(Ending::Abort) => error,
        _ => return scope.set(literal!("STATUS"), literal!("COMPLETED")),
    };
    frame.context.threads.note_if_unsupported(&error);
    if !matches!(
        error.ending,
        Some(Ending::CannotRun | Ending::Interrupted(Interrupt::Cancelled | Interrupt::Abandoned))
    ) {
        // A look at the status while it was still `RUNNING` saw nothing of this.
        fate.seen.store(false, Ordering::Relaxed);
        let (span, message, seen) =
            (error.span.unwrap_or_default(), error.message.clone(), fate.seen.clone());
        concurrency::note(Event::ThreadFailed {
            task: concurrency::current(),
            span,
            kind: error.kind.to_string(),
            message,
            seen,
        });
        scope.set(literal!("ERROR"), exempt(frame.exception(&error)))?;
        frame.context.threads.note_failure(fate, error);
    } else {
        let stopped = Error::new("java.lang.InterruptedException", &error.message);
        scope.set(literal!("ERROR"), exempt(frame.exception(&stopped)))?;
    }
    scope.set(literal!("STATUS"), literal!("TERMINATED"))
}

/// Waits for the named threads, or for all but this task's ancestors. The timeout covers them together.
pub(in crate::interpreter) fn join(
    frame: &mut Frame,
    names: Option<&str>,
    millis: Option<f64>,
    throw_on_error: bool,
) -> Result<()> {
    let timeout =
        millis.filter(|&millis| millis > 0.0).map(|millis| Duration::from_millis(millis as u64));
    let end = timeout.map(|timeout| concurrency::now().saturating_add(timeout));
    let me = concurrency::current();
    frame.context.threads.overlap().inspect(|overlap| overlap.note_join());
    let mut threads: Vec<Thread> = match names.filter(|names| !names.trim().is_empty()) {
        Some(names) => {
            let names = names.split(',').map(str::trim).filter(|name| !name.is_empty());
            names.map(|name| find(frame, name)).collect::<Result<_>>()?
        }
        None => {
            let skipped = if throw_on_error { 0 } else { frame.context.joined };
            let mut threads = frame.context.threads.since(skipped);
            if end.is_none() {
                frame.context.joined = skipped + threads.len();
            }
            let Context { ancestors, future, .. } = &*frame.context;
            threads.retain(|it| it.future == *future && !ancestors.contains(&it.task.id()));
            threads
        }
    };
    threads.retain(|thread| thread.task.id() != me);
    for thread in &threads {
        thread.task.join(end.map(|end| end.saturating_sub(concurrency::now())))?;
    }
    frame.context.threads.check_supported()?;
    let mut first_error = None;
    for Thread { fate, .. } in threads.iter().filter(|_| throw_on_error) {
        if let Some(error) = fate.error.get() {
            fate.seen.store(true, Ordering::Relaxed);
            first_error.get_or_insert_with(|| error.clone());
        }
    }
    first_error.map_or(Ok(()), Err)
}

pub(in crate::interpreter) fn terminate(frame: &mut Frame, name: &str) -> Result<()> {
    let Thread { task, .. } = find(frame, name.trim())?;
    task.cancel();
    if task.id() == concurrency::current() {
        return Err(Interrupt::Cancelled.into());
    }
    Ok(task.join(None).map(drop)?)
}

fn find(frame: &Frame, name: &str) -> Result<Thread> {
    frame.context.threads.named(name).ok_or_else(|| {
        let known: Vec<_> =
            frame.context.threads.since(0).iter().map(|thread| thread.name.to_string()).collect();
        Error::application(format!("There is no thread running with the name [{name}], "))
            .detail(format!("The existing threads are [{}]", known.join(", ")))
            .suggest(name, known)
    })
}
