//! What running code tells the simulation. On real threads each hook is one predictable branch.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::TaskId;
use super::simulation::{self, Next, is_simulated};
use crate::diagnostic::Span;
use crate::text::{Name, Text};

/// One atomic touch of a shared container.
#[derive(Clone, Copy, Debug)]
pub struct Access<'a> {
    /// From [`new_identity`](super::new_identity).
    pub container: u32,
    pub part: Part<'a>,
    pub kind: AccessKind,
}

#[derive(Clone, Copy, Debug)]
pub enum Part<'a> {
    /// A key, present or absent.
    Key(&'a Text),
    /// An element, counted from 0.
    Element(usize),
    /// The set of keys, or the length. Writing it touches every part of the container.
    Shape,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AccessKind {
    Read,
    Write,
    /// A write that does not conflict with others of its kind: an append, or a call on an atomic.
    Commute,
}

/// What an access found or left, in a form that is cheap to keep and to compare.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Seen {
    /// No key, no element, or null.
    #[default]
    Nothing,
    Flag(bool),
    Number(f64),
    /// By its length and a hash of its ends.
    Text(u64),
    /// A container, a component or a function, by its address.
    Reference(usize),
    /// Any other value, by a hash.
    Other(u64),
    /// How many keys or elements there are, or how many rows a statement gave or changed.
    Size(usize),
    /// A key or an element came or went.
    Added,
    Removed,
    /// A guarded write found that its guard did not hold.
    Declined,
    /// A transaction made an earlier write visible.
    Committed,
}

/// Something that the accesses alone do not tell. `seen` turns true when the CFML looks at it.
#[derive(Clone, Debug)]
pub enum Event {
    ThreadFailed {
        task: TaskId,
        span: Span,
        kind: String,
        message: String,
        seen: Arc<AtomicBool>,
    },
    BlockSkipped {
        seen: Arc<AtomicBool>,
    },
    /// The SQL of the accesses that follow.
    Statement(String),
    /// A request went ahead while another was in the `onSessionStart` of its session.
    SessionStartOverlapped,
    /// The container stands for a Java object that two tasks must not use without an order.
    NotThreadSafe {
        container: u32,
        class: &'static str,
    },
}

/// The switch point before an access. Other tasks may run here, so hold no Rust lock.
#[inline]
pub fn about_to(access: Access) {
    if is_simulated() {
        simulation::switch_point(Next::Access(access.kind));
    }
}

/// Records an access or a side effect of one. `describe` puts what was `seen` into words.
#[inline]
pub fn did(access: Access, seen: Seen, describe: &dyn Fn() -> String) {
    if is_simulated() {
        simulation::record_access(access, seen, describe);
    }
}

/// A whole access to state of the engine's own, which reports leave out.
pub fn touch_engine_state(container: u32, kind: AccessKind) {
    let (access, here) = (Access { container, part: Part::Shape, kind }, position());
    at(Span::default());
    about_to(access);
    did(access, Seen::Nothing, &String::new);
    at(here);
}

/// Says that the guarded write just recorded changed nothing, and so was only a read.
pub fn declined(container: Option<u32>) {
    if container.is_some() && is_simulated() {
        simulation::with(|world| world.decline());
    }
}

/// Sets the running task's position in the source.
#[inline]
pub fn at(span: Span) {
    if is_simulated() {
        simulation::with(|world| world.running().span = span);
    }
}

/// What [`at`] last set. Real threads keep no position.
pub fn position() -> Span {
    if is_simulated() { simulation::with(|world| world.running().span) } else { Span::default() }
}

#[inline]
pub fn enter_call(name: &Name, call_site: Span) {
    if is_simulated() {
        simulation::with(|world| world.enter_call(name, call_site));
    }
}

#[inline]
pub fn leave_call() {
    if is_simulated() {
        simulation::with(|world| world.leave_call());
    }
}

pub fn note(event: Event) {
    if is_simulated() {
        simulation::with(|world| world.note(event));
    }
}
