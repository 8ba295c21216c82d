//! Runs the callbacks of a walk on several threads. Their output and results keep the items' order.

use std::ops::ControlFlow::{self, Continue};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};

use super::Walk;
use crate::concurrency::Task;
use crate::heap::Shared;
use crate::interpreter::Frame;
use crate::value::{Function, Result, Value};

struct Call {
    arguments: Shared<Vec<Value>>,
    /// Its result and its output.
    outcome: OnceLock<Result<(Shared<Value>, String)>>,
}

struct Work {
    callback: Shared<Function>,
    calls: Vec<Call>,
    /// The first call that no thread has taken.
    next: AtomicUsize,
}

type Take<'a> = dyn FnMut(&[Value], Value) -> Result<ControlFlow<()>> + 'a;

pub fn run(frame: &mut Frame, walk: &Walk, take: &mut Take) -> Result<ControlFlow<()>> {
    let mut calls = Vec::new();
    let _ = walk.items.visit(frame, |_, arguments| {
        calls.push(Call {
            arguments: Shared::new(arguments[1..].to_vec()),
            outcome: OnceLock::new(),
        });
        Ok(Continue(()))
    })?;
    let threads = walk.threads.min(calls.len());
    let callback = Shared::new(walk.callback.clone());
    let work = Arc::new(Work { callback, calls, next: threads.into() });

    let mut tasks = Vec::with_capacity(threads);
    start_and_join(frame, &work, threads, &mut tasks)
        .inspect_err(|_| tasks.iter().for_each(Task::cancel))?;

    let outcomes = || work.calls.iter().filter_map(|call| Some((call, call.outcome.get()?)));
    // What no `catch` may stop must not hide behind an earlier error.
    let mut errors = outcomes().filter_map(|(_, outcome)| outcome.as_ref().err());
    if let Some(error) = errors.find(|error| error.ending.is_some()) {
        return Err(error.clone());
    }
    let mut flow = Continue(());
    for (call, outcome) in outcomes() {
        let (result, output) = outcome.as_ref().map_err(Clone::clone)?;
        frame.write(output)?;
        if flow.is_continue() {
            flow = take(&call.arguments, Value::clone(result))?;
        }
    }
    Ok(flow)
}

fn start_and_join(
    frame: &mut Frame,
    work: &Arc<Work>,
    threads: usize,
    tasks: &mut Vec<Task>,
) -> Result<()> {
    // Each thread has a first call of its own, so that none can do all the work before the others start.
    for first in 0..threads {
        let work = work.clone();
        let name = format!("parallel callback {}", first + 1);
        tasks.push(frame.fork(&name, move |frame: &mut Frame| work.serve(frame, first))?);
    }
    for task in tasks {
        task.join(None)?;
    }
    Ok(())
}

impl Work {
    fn serve(&self, frame: &mut Frame, first: usize) {
        let mut index = first;
        while let Some(call) = self.calls.get(index) {
            let outcome = frame.capture(|frame| frame.call(&self.callback, &call.arguments));
            let outcome = outcome.map(|(result, output)| (Shared::new(result), output));
            if matches!(call.outcome.get_or_init(|| outcome), Err(error) if error.ending.is_some())
            {
                return self.next.store(self.calls.len(), Relaxed);
            }
            index = self.next.fetch_add(1, Relaxed);
        }
    }
}
