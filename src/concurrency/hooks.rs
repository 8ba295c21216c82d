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
    /// From [`new_identity`].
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

/// Something that is a fault unless the CFML looks at it. `seen` turns true when it does.
#[derive(Clone, Debug)]
pub enum Event {
    ThreadFailed { task: TaskId, span: Span, message: String, seen: Arc<AtomicBool> },
    BlockSkipped { seen: Arc<AtomicBool> },
}

/// The identity of a container that is becoming shared. Only a simulation tells them apart.
#[inline]
pub fn new_identity() -> u32 {
    if is_simulated() { simulation::with(|world| world.new_identity()) } else { 1 }
}

/// The switch point before an access. Other tasks may run here, so hold no Rust lock.
#[inline]
pub fn about_to(access: Access) {
    if is_simulated() {
        simulation::switch_point(Next::Access(access.kind));
    }
}

/// Records an access or a side effect of one. `describe` gives the value read or written, briefly.
#[inline]
pub fn did(access: Access, describe: &dyn Fn() -> String) {
    if is_simulated() {
        simulation::record_access(access, describe);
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

/// Whether a shared struct must list its keys sorted, for `race` to see if their order is all that differs.
#[inline]
pub fn hides_key_order() -> bool {
    is_simulated() && simulation::with(|world| world.hides_key_order())
}

pub fn note(event: Event) {
    if is_simulated() {
        simulation::with(|world| world.note(event));
    }
}
