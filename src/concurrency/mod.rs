//! The scheduler seam: everything that depends on timing goes through here.
//!
//! A *task* is a request or a thread. The free functions act on the current one, which they find
//! through a thread-local; an OS thread that was not started here counts as a real task of its own.
//!
//! There are two schedulers. The real one (`pool`) gives each task an OS thread. The simulated one
//! ([`simulation`]) runs tasks as coroutines on one OS thread, under a virtual clock, and lets a
//! strategy choose who runs at each shared access. They differ only in how a task is started, parked
//! and woken and in what the clock says, so joins, sleeps and locks are written once.

mod clock;
mod hooks;
mod locks;
mod pool;
pub mod simulation;
mod stack;
mod task;
#[cfg(test)]
mod tests;

pub use clock::{deadline, now, set_deadline};
pub use hooks::{Access, AccessKind, Event, Part, Seen};
pub use hooks::{
    about_to, at, declined, did, enter_call, leave_call, note, position, touch_engine_state,
};
pub use locks::{Held, Holder, LockFailure, LockId, LockMode, LockRequest, LockScope, LockTable};
pub use simulation::{is_simulated, simulate_seeded};
pub use stack::{
    on_os_stack, running_stack_bytes, spawn_thread, stack_left, stack_pointer, threads_allowed,
    with_big_stack, workers,
};
pub use task::{Interrupt, Task, TaskId};
pub use task::{checkpoint, current, current_task, enqueue, name_current, random, sleep, spawn};

pub use crate::heap::identity::next as new_identity;
