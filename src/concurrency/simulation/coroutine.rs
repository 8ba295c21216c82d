//! Coroutines that can be suspended from anywhere in the code they run.
//!
//! # Why this is sound
//!
//! `YIELDER` points to the yielder of the coroutine that is running on this OS thread, which lives on
//! that coroutine's stack. It is set whenever control enters a coroutine and cleared whenever control
//! leaves one, so it is never followed from another stack or after its coroutine has ended.

#![allow(unsafe_code)]

use std::cell::{Cell, RefCell};
use std::marker::PhantomData;
use std::ptr;

use corosensei::stack::DefaultStack;
use corosensei::{CoroutineResult, Yielder};

use crate::concurrency::stack::{self, STACK_END};

/// Mapping a stack costs more than running a small schedule, so this many are kept for the next.
const SPARE_STACKS: usize = 128;

thread_local! {
    static YIELDER: Cell<*const Yielder<(), ()>> = const { Cell::new(ptr::null()) };
    /// Each with its size.
    static SPARE: RefCell<Vec<(usize, DefaultStack)>> = const { RefCell::new(Vec::new()) };
}

/// Whether the current task is simulated.
#[inline(always)]
pub fn is_simulated() -> bool {
    !YIELDER.get().is_null()
}

pub struct Coroutine<'a> {
    inner: corosensei::Coroutine<(), (), (), DefaultStack>,
    stack_bytes: usize,
    job: PhantomData<&'a ()>,
}

/// The thread-locals that belong to a stack. Dropping this puts them back.
struct Saved {
    yielder: *const Yielder<(), ()>,
    stack_end: usize,
}

impl Saved {
    fn take() -> Self {
        Self { yielder: YIELDER.replace(ptr::null()), stack_end: STACK_END.replace(0) }
    }
}

impl Drop for Saved {
    fn drop(&mut self) {
        YIELDER.set(self.yielder);
        STACK_END.set(self.stack_end);
    }
}

impl<'a> Coroutine<'a> {
    pub(super) fn new(stack_bytes: usize, job: impl FnOnce() + 'a) -> Self {
        let spare = SPARE.with_borrow_mut(|spare| {
            let fitting = spare.iter().rposition(|(size, _)| *size == stack_bytes)?;
            Some(spare.swap_remove(fitting).1)
        });
        let stack = spare.unwrap_or_else(|| stack::map_stack(stack_bytes));
        let body = move |yielder: &Yielder<(), ()>, ()| {
            let _outside = Saved::take();
            YIELDER.set(yielder);
            stack::mark_top(stack_bytes);
            job();
        };
        // SAFETY: the lifetime keeps what `job` borrows alive until this is dropped, which unwinds it.
        // The type is private to the simulation, which never leaks one.
        let inner = unsafe { corosensei::Coroutine::with_stack_unchecked(stack, body) };
        Self { inner, stack_bytes, job: PhantomData }
    }

    /// Runs until the next suspension, and returns `None` if the job ended instead.
    pub(super) fn resume(mut self) -> Option<Self> {
        let _outside = Saved::take();
        if let CoroutineResult::Yield(()) = self.inner.resume(()) {
            return Some(self);
        }
        SPARE.with_borrow_mut(|spare| {
            if spare.len() < SPARE_STACKS {
                spare.push((self.stack_bytes, self.inner.into_stack()));
            }
        });
        None
    }
}

fn leave<R>(by: impl FnOnce(&Yielder<(), ()>) -> R) -> R {
    let inside = Saved::take();
    // SAFETY: see the module's comment.
    by(unsafe { inside.yielder.as_ref() }.expect("only a simulated task leaves its coroutine"))
}

pub fn suspend() {
    leave(|yielder| yielder.suspend(()));
}

/// Runs `job` on the stack of whoever resumed this coroutine.
pub fn step_outside<R>(job: impl FnOnce() -> R) -> R {
    struct SameThread<F>(F);
    // SAFETY: corosensei asks for `Send` only to keep the yielder out of the closure. The thread stays
    // the same, and `leave` has hidden the yielder.
    unsafe impl<F> Send for SameThread<F> {}
    let job = SameThread(job);
    // The braces move the whole wrapper into the closure, and not just its field.
    leave(|yielder| yielder.on_parent_stack(move || ({ job }.0)()))
}
