//! The tree walker.
//!
//! A [`Frame`] is one running page, function or thread body, and each family of constructs adds its
//! methods to it in a file of its own. What lasts as long as the task is in its `Context`.

#![allow(
    clippy::needless_borrows_for_generic_args,
    reason = "hot paths pass a span by reference, so that it is copied only on failure"
)]

mod access;
mod actuals;
mod append;
mod arguments;
mod arithmetic;
mod assign;
mod builtin_call;
pub mod builtins;
mod call;
mod callbacks;
mod caller;
mod components;
mod context;
mod exceptions;
mod expression;
mod flow;
mod frame;
mod functions;
mod glance;
mod host;
mod library;
mod loops;
mod missing;
mod operators;
mod output;
mod overlap;
mod parameters;
mod place;
mod probe;
mod routes;
mod shape;
mod slots;
mod sql;
mod stack;
mod switch;
mod tags;
mod target;
mod threads;
mod types;
mod variables;

use std::sync::Arc;

pub use arguments::{Args, FromValue, Signature, Timeout};
pub use builtins::View;
pub use builtins::java::system;
pub use components::{Classes, Loaded};
pub use frame::Frame;
pub use host::{Head, Host};
pub use library::prepare;
pub use tags::{has_attribute as tag_has_attribute, names as tag_names};
pub use threads::Threads;

use crate::value::Struct;
use context::Context;

/// One request's main task, and its page's `variables`.
pub struct Interpreter {
    host: Arc<dyn Host>,
    context: Context,
    variables: Struct,
}

impl Interpreter {
    pub fn new(host: Arc<dyn Host>) -> Self {
        Self { host, context: Context::default(), variables: Struct::new() }
    }

    /// Runs `job` at the level of the page.
    pub fn enter<T>(&mut self, job: impl FnOnce(&mut Frame) -> T) -> T {
        // At a prompt, files are edited between one input and the next.
        self.context.forget_files();
        Frame::page(&self.host, &mut self.context, &self.variables, None).start(job)
    }

    pub fn variables(&self) -> &Struct {
        &self.variables
    }

    /// What has been written since the last time this was called.
    pub fn take_output(&mut self) -> String {
        std::mem::take(&mut self.context.output.text)
    }

    /// The request's threads, which can outlive it.
    pub fn threads(&self) -> Threads {
        self.context.threads.clone()
    }
}
