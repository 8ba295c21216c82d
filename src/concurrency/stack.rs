//! The stack that a task runs on.

use std::cell::Cell;
use std::sync::LazyLock;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::{io, thread};

use corosensei::stack::DefaultStack;
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::simulation::{self, is_simulated};
use crate::diagnostic::Diagnostic;
use crate::heap::budget::address_limit;
use crate::limits;

/// What lies above a thread's first frame, its thread-locals for one, is taken from its stack too.
const HEADROOM: usize = 256 << 10;

thread_local! {
    /// The lowest address that the current stack may reach, or 0 until that is known.
    pub(super) static STACK_END: Cell<usize> = const { Cell::new(0) };
}

/// The size of every stack that runs or parses code.
#[inline]
pub fn stack_bytes() -> usize {
    if address_limit().is_some() { limits::CAPPED_STACK_BYTES } else { limits::STACK_BYTES }
}

/// The same for the running task. A raced request may have hundreds of threads at once, so under
/// `ulimit -v` theirs are smaller.
pub fn running_stack_bytes() -> usize {
    address_limit().filter(|_| is_simulated()).map_or(stack_bytes(), simulated_stack_bytes)
}

pub(super) fn next_coroutine_bytes() -> usize {
    address_limit().map_or(stack_bytes(), simulated_stack_bytes)
}

fn simulated_stack_bytes(room: usize) -> usize {
    if simulation::with(|world| world.is_page(world.current)) {
        return stack_bytes();
    }
    (room / limits::CAPPED_RACE_THREADS).next_multiple_of(1 << 16).clamp(2 << 20, stack_bytes())
}

#[inline(always)]
pub fn stack_pointer() -> usize {
    let marker = 0u8;
    (&raw const marker).addr()
}

/// How many bytes of stack the current task has left.
#[inline]
pub fn stack_left() -> usize {
    let end = match STACK_END.get() {
        0 => measure_foreign_stack(),
        end => end,
    };
    stack_pointer().saturating_sub(end)
}

#[cold]
fn measure_foreign_stack() -> usize {
    let end = stack_pointer() - stacker::remaining_stack().unwrap_or(HEADROOM);
    STACK_END.set(end);
    end
}

/// Declares that the caller is at the top of a stack of this size.
pub(super) fn mark_top(bytes: usize) {
    STACK_END.set(stack_pointer() - bytes + HEADROOM);
}

/// A new stack. Without room for it the process ends, since an error in the page
/// would pass for a verdict on its code.
pub(super) fn map_stack(bytes: usize) -> DefaultStack {
    DefaultStack::new(bytes).unwrap_or_else(|_| {
        let size = bytes >> 20;
        Diagnostic::error("the operating system has no room for the stack of a request or thread")
            .code(Diagnostic::MEMORY)
            .note(format!("each one reserves {size} MiB, though it uses little of that"))
            .help("raise `ulimit -v` and `ulimit -d`, or start fewer threads")
            .emit();
        std::process::exit(2)
    })
}

/// Starts a thread with a stack of [`stack_bytes`]. Under `ulimit -v` such stacks get half of the
/// room, since the process would end if they left none for values.
pub fn spawn_thread(job: impl FnOnce() + Send + 'static) -> io::Result<()> {
    static THREADS: AtomicUsize = AtomicUsize::new(0);
    struct Counted;
    impl Drop for Counted {
        fn drop(&mut self) {
            THREADS.fetch_sub(1, Relaxed);
        }
    }
    let (others, counted) = (THREADS.fetch_add(1, Relaxed), Counted);
    if stacks_allowed().is_some_and(|allowed| others >= allowed) {
        return Err(io::Error::other("`ulimit` leaves no room for the stack of another thread"));
    }
    let run = move || {
        let _counted = counted;
        mark_top(stack_bytes());
        job();
    };
    thread::Builder::new().stack_size(stack_bytes()).spawn(run).map(drop)
}

fn stacks_allowed() -> Option<usize> {
    address_limit().map(|room| room / 2 / stack_bytes())
}

/// How many threads a `ulimit` can be relied on to leave. `ulimit -u` also counts the user's other
/// threads, which are taken to need up to half of it.
pub fn threads_allowed() -> usize {
    static ALLOWED: LazyLock<usize> = LazyLock::new(|| {
        let allowed = stacks_allowed().unwrap_or(usize::MAX);
        #[cfg(target_os = "linux")]
        if let Ok(threads) = rlimit::Resource::NPROC.get_soft() {
            return allowed.min(usize::try_from(threads / 2).unwrap_or(usize::MAX));
        }
        allowed
    });
    *ALLOWED
}

/// Whether a `ulimit` may leave too few threads for so many tasks.
pub(super) fn may_run_short(tasks: usize) -> bool {
    tasks >= threads_allowed() || address_limit().is_some()
}

/// Threads with such stacks for a tool's own work: one for each core, or fewer under `ulimit -v`.
pub fn workers() -> io::Result<ThreadPool> {
    /// One worker of `race` needs a stack for each task of the schedule that it runs.
    const ROOM_EACH: usize = 1 << 30;
    let cores = thread::available_parallelism().map_or(1, usize::from);
    // With zero, rayon decides.
    let count = address_limit().map_or(0, |room| (room / ROOM_EACH).clamp(1, cores));
    let pool = ThreadPoolBuilder::new().num_threads(count).stack_size(stack_bytes()).build();
    pool.map_err(|cause| io::Error::other(format!("cannot start a thread: {cause}")))
}

/// Runs `job` on the OS thread's own stack, which is the one that pest's depth guard measures.
/// Inside it nothing is simulated, so no other task runs meanwhile.
pub fn on_os_stack<R>(job: impl FnOnce() -> R) -> R {
    if is_simulated() { simulation::step_outside(job) } else { job() }
}

/// Runs `job` on this thread, but on a new stack of [`stack_bytes`]. That starts sooner than a thread.
pub fn with_big_stack<R>(job: impl FnOnce() -> R) -> R {
    // stacker would panic if there were no room.
    if address_limit().is_some() {
        drop(map_stack(stack_bytes()));
    }
    let outer = STACK_END.get();
    let result = stacker::grow(stack_bytes(), || {
        mark_top(stack_bytes());
        job()
    });
    STACK_END.set(outer);
    result
}
