//! What one task keeps from call to call.

use std::ops::Range;
use std::sync::Arc;

use foldhash::HashMap;

use super::Threads;
use super::caller::Caller;
use super::output::Output;
use super::stack::Inclusion;
use super::tags::control::Exit;
use crate::concurrency::{self, TaskId};
use crate::diagnostic::Span;
use crate::syntax::tree::{Scope, Template};
use crate::text::{Name, Text};
use crate::value::{Class, Error, Query, Struct, Value};

#[derive(Default)]
pub(super) struct Context {
    pub output: Output,
    /// The scopes that belong to the request or the thread, by [`Scope`], as far as they have been used.
    pub scopes: [Option<Struct>; Scope::ALL.len()],
    pub threads: Threads,
    /// How many of the request's threads this task has joined by joining them all.
    pub joined: usize,
    /// The tasks that this one descends from, and the future that it is or is part of.
    pub ancestors: Vec<TaskId>,
    pub future: Option<TaskId>,
    /// The queries being looped over, outermost first.
    pub query_loops: Vec<QueryLoop>,
    /// How many of those have their columns in scope.
    pub queries_in_scope: usize,
    /// The errors whose `catch` blocks are running, and their structs, for `rethrow`.
    pub caught: Vec<(Error, Value)>,
    /// Whether a `finally` block is running because the task was stopped or timed out.
    pub is_cleaning_up: bool,
    /// The arguments that the body of the innermost `cfinvoke` has given so far.
    pub invoke_arguments: Option<Vec<(Text, Value)>>,
    /// The loop that the `break` or `continue` under way names.
    pub label: Option<Name>,
    /// The class that each path has meant at each place, so that `new` looks for a file only once.
    pub classes: HashMap<(Span, Text), Arc<Class>>,
    /// The same for the files that have been included.
    pub pages: HashMap<(Span, Text), Arc<Template>>,
    /// And for the strings that have been evaluated.
    pub evaluated: HashMap<(Span, Text), Arc<Template>>,
    /// Every file that has been included, for `runOnce`.
    pub included: Vec<Arc<Template>>,
    /// How the file of the running custom tag ends, if one is running.
    pub exit: Option<Exit>,
    /// The code that called the running custom tag.
    pub caller: Option<Caller>,
    /// The file, line and column of places that errors have passed through.
    pub places: HashMap<Span, Option<(Text, usize, usize)>>,
    /// The includes that are running, outermost first.
    pub includes: Vec<Inclusion>,
    /// The result of every lock that succeeded, which is always the same.
    pub lock_success: Option<Struct>,
    /// Where the sequence that `randomize` started has got to.
    pub randomized: Option<u64>,
    pub sql: super::sql::State,
    /// The built-in call or tag that is running.
    pub site: Span,
    /// The latest `push` that is a statement, and so need not read the length that it would give.
    pub unheeded_push: Span,
    /// What the `return` under way gives back.
    pub returned: Value,
    /// The error of the routine that has just failed.
    pub failure: Option<Error>,
    /// Where strings are put together. Each use takes the end of it, so uses can nest.
    pub scratch: String,
    pub depth: usize,
    /// The lowest address at which a call may start.
    pub stack_floor: usize,
    /// Counts loop turns and calls. The scheduler is consulted each time it wraps.
    pub ticks: u8,
    /// Whether the scheduler wants to hear of positions and calls.
    pub simulated: bool,
}

impl Context {
    /// Makes the next `new` or `include` at each place look for its file again.
    pub fn forget_files(&mut self) {
        self.classes.clear();
        self.pages.clear();
    }

    /// Puts the query at the first of `rows`, until [`Self::leave_query`].
    pub fn enter_query(&mut self, query: &Query, looper: Option<Looper>, rows: Range<usize>) {
        let in_scope = looper.is_some()
            || self.query_loops.iter().any(|outer| outer.in_scope && outer.query.is(query));
        let Range { start: row, end } = rows;
        self.queries_in_scope += usize::from(in_scope);
        self.query_loops.push(QueryLoop { query: query.clone(), row, end, looper, in_scope });
    }

    pub fn leave_query(&mut self) {
        let left = self.query_loops.pop();
        self.queries_in_scope -= usize::from(left.is_some_and(|left| left.in_scope));
    }

    /// Takes note of the scheduler and the stack that the running task has.
    pub fn settle_on_this_task(&mut self) {
        // Room for the deepest expression or block that the parser lets through, between two calls.
        let reserve = (concurrency::running_stack_bytes() / 4).max(1 << 20);
        self.simulated = concurrency::is_simulated();
        self.stack_floor =
            concurrency::stack_pointer().saturating_sub(concurrency::stack_left()) + reserve;
    }
}

pub(super) struct QueryLoop {
    pub query: Query,
    pub row: usize,
    /// Where the rows of the current group end, or else those of the loop.
    pub end: usize,
    /// `None` in `for` and the likes of `each`.
    pub looper: Option<Looper>,
    /// Whether the columns can be read as unscoped variables, which only a tag brings about.
    pub in_scope: bool,
}

/// The tag that loops over a query.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Looper {
    Loop,
    Output,
}
