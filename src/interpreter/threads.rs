//! The threads of one request: starting them, and keeping track of how they ended.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use foldhash::HashMap;
use parking_lot::Mutex;

use super::context::Context;
use super::overlap::Overlap;
use super::variables::VISITOR_SCOPES;
use super::{Frame, Host};
use crate::concurrency::{self, Task, TaskId};
use crate::diagnostic::{Diagnostic, Severity};
use crate::heap::{Shared, budget};
use crate::syntax::tree::Scope;
use crate::text::{Caseless, Literal};
use crate::value::{self, Ending, Error, Result, Struct};

/// A handle to a request's threads. It costs nothing until the first one starts.
#[derive(Clone, Default)]
pub struct Threads(Option<Arc<Family>>);

struct Family {
    host: Arc<dyn Host>,
    /// The `cfthread` scope.
    scope: Shared<Struct>,
    started: Mutex<Started>,
    /// What a thread reached that is outside the subset. It fails the request, joined or not.
    unsupported: OnceLock<Error>,
    /// Whether a thread has failed since the errors were last reported.
    has_new_error: AtomicBool,
    overlap: Overlap,
}

#[derive(Default)]
struct Started {
    /// Each `cfthread`, in order.
    threads: Vec<Thread>,
    by_name: HashMap<Caseless<Literal>, usize>,
    /// Every task, parallel callbacks included, that may still be running.
    tasks: Vec<Task>,
}

/// One `cfthread`.
#[derive(Clone)]
pub(super) struct Thread {
    pub name: Literal,
    pub task: Task,
    /// The future in which it was started, if any.
    pub future: Option<TaskId>,
    pub fate: Arc<Fate>,
}

#[derive(Default)]
pub(super) struct Fate {
    pub error: OnceLock<Error>,
    /// Whether the page has looked at the error.
    pub seen: Arc<AtomicBool>,
    reported: AtomicBool,
}

impl Threads {
    /// Whether the request has started none.
    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    /// Waits until every thread has ended, and fails if one reached something unsupported.
    pub fn wait(&self) -> Result<()> {
        let Some(family) = &self.0 else { return Ok(()) };
        let running = || family.started.lock().tasks.last().cloned();
        while let Some(task) = running() {
            self.check_supported()?;
            task.join(None)?;
            let tasks = &mut family.started.lock().tasks;
            if let Some(index) = tasks.iter().rposition(|other| other.id() == task.id()) {
                tasks.remove(index);
            }
        }
        self.check_supported()
    }

    pub fn cancel(&self) {
        let tasks = self.0.iter().flat_map(|family| family.started.lock().tasks.clone());
        tasks.for_each(|task| task.cancel());
    }

    /// Reports each error that nothing has looked at. This happens anyway when the request and all
    /// its threads have ended.
    pub fn report_unread_errors(&self) {
        self.0.iter().for_each(|family| family.report_unread_errors());
    }

    /// Whether threads that were started to run side by side happened to run one after another.
    pub fn never_overlapped(&self) -> bool {
        self.overlap().is_some_and(Overlap::was_missed)
    }

    pub(super) fn overlap(&self) -> Option<&Overlap> {
        self.0.as_ref().map(|family| &family.overlap)
    }

    pub(super) fn scope(&self) -> Option<&Struct> {
        self.0.as_ref().map(|family| &*family.scope)
    }

    pub(super) fn note_if_unsupported(&self, error: &Error) {
        if let (Some(family), Some(Ending::CannotRun)) = (&self.0, error.ending) {
            family.unsupported.get_or_init(|| error.clone());
        }
    }

    pub(super) fn note_failure(&self, fate: &Fate, error: Error) {
        fate.error.get_or_init(|| error);
        self.0.iter().for_each(|family| family.has_new_error.store(true, Ordering::Release));
    }

    pub fn check_supported(&self) -> Result<()> {
        self.0.as_ref().and_then(|family| family.unsupported.get()).cloned().map_or(Ok(()), Err)
    }

    /// Both a thread and its parent do this, since either may be the first to use its name.
    pub(super) fn add(&self, thread: Thread) {
        let Some(family) = &self.0 else { return };
        let mut started = family.started.lock();
        let (index, name) = (started.threads.len(), Caseless(thread.name.clone()));
        let known = started.by_name.get(&name).map(|&index| started.threads[index].task.id());
        if known != Some(thread.task.id()) {
            started.by_name.insert(name, index);
            started.threads.push(thread);
        }
    }

    pub(super) fn named(&self, name: &str) -> Option<Thread> {
        let started = self.0.as_ref()?.started.lock();
        started
            .by_name
            .get(&Caseless(Literal::new(name)))
            .map(|&index| started.threads[index].clone())
    }

    /// The threads in the order they were started, but for the first `skipped`.
    pub(super) fn since(&self, skipped: usize) -> Vec<Thread> {
        self.0.iter().flat_map(|family| family.started.lock().threads[skipped..].to_vec()).collect()
    }
}

impl Family {
    fn report_unread_errors(&self) {
        if !self.has_new_error.swap(false, Ordering::Acquire) {
            return;
        }
        let threads = self.started.lock().threads.clone();
        for Thread { name, fate, .. } in threads {
            if let Some(error) = fate.error.get()
                && !fate.seen.load(Ordering::Relaxed)
                && !fate.reported.swap(true, Ordering::Relaxed)
            {
                let name = name.as_str();
                let report = Diagnostic { severity: Severity::Warning, ..error.to_diagnostic() }
                    .note(format!(
                        "this ended the thread [{name}], and nothing read its status or error"
                    ));
                self.host.report(report);
            }
        }
    }
}

impl Drop for Family {
    fn drop(&mut self) {
        self.report_unread_errors();
    }
}

impl Frame<'_> {
    /// The `cfthread` scope, which is made if this request has started no thread yet.
    pub(super) fn thread_family(&mut self) -> &Struct {
        let host = self.host;
        let family = self.context.threads.0.get_or_insert_with(|| {
            Arc::new(Family {
                host: host.clone(),
                scope: Shared::default(),
                started: Mutex::default(),
                unsupported: OnceLock::new(),
                has_new_error: false.into(),
                overlap: Overlap::default(),
            })
        });
        &family.scope
    }

    /// On Lucee, a future and its request do not wait for each other's threads when they join all.
    pub fn disown_threads(&mut self) {
        self.context.future = Some(concurrency::current());
    }

    /// Runs `job` on a new task of this request, with the same `variables` and `this`.
    pub fn fork(
        &mut self,
        name: &str,
        job: impl FnOnce(&mut Frame) + Send + 'static,
    ) -> Result<Task> {
        /// Roughly what a thread takes before it has done anything.
        const STACK: usize = 64 << 10;
        budget::spend(STACK);
        budget::check()?;
        self.thread_family();
        // These belong to the request, so the new task must not make its own.
        for scope in VISITOR_SCOPES.into_iter().chain([Scope::Request]) {
            self.scope(scope)?;
        }
        let inherited = Shared::new((
            self.context.scopes.to_vec(),
            (self.variables.clone(), self.this.cloned()),
        ));
        let (host, threads, home) =
            (self.host.clone(), self.context.threads.clone(), self.home.cloned());
        let (site, future) = (self.context.site, self.context.future);
        let mut ancestors = self.context.ancestors.clone();
        ancestors.push(concurrency::current());
        let run = move || {
            let (scopes, (variables, this)) = inherited.into_inner();
            let mut context = Context { threads, ancestors, future, site, ..Context::default() };
            context.scopes.iter_mut().zip(scopes).for_each(|(own, scope)| *own = scope);
            let page = Frame::page(&host, &mut context, &variables, this.as_ref());
            Frame { home: home.as_ref(), ..page }.start(job);
        };
        let run_and_collect = move || {
            run();
            value::collect_cycles();
        };
        let task = concurrency::spawn(name, Box::new(run_and_collect))
            .map_err(|refusal| Error::application(refusal.to_string()))?;
        if let Some(family) = &self.context.threads.0 {
            let tasks = &mut family.started.lock().tasks;
            // A simulation must see each task joined, since that orders it before what follows.
            if tasks.len() == tasks.capacity() && !self.context.simulated {
                tasks.retain(|task| !task.is_finished());
                tasks.reserve(tasks.len());
            }
            tasks.push(task.clone());
        }
        Ok(task)
    }
}
