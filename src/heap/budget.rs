//! The limit on the memory of the whole process.
//!
//! Nothing adds up the live values. The allocator marks a *look* as due on a thread each time that it
//! has taken some more memory, and that thread compares the process's size with the limit where it can
//! next fail: at a loop turn, a call, or the growth of a large value.
//!
//! So only code that is taking memory is ever stopped. Just past the limit even that is spared if it
//! takes little, so that a request or an input can still let go of what fills the memory.

use std::cell::Cell;
use std::fmt;
use std::sync::OnceLock;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::allocator::resident_bytes;
use crate::limits;

/// How much a thread takes between two looks.
const STRIDE: usize = 256 << 10;

/// How long one measurement is used for. It takes three system calls.
const FRESH: Duration = Duration::from_millis(2);

/// Below this the system is not even asked what it allows, so a small page starts sooner.
const LEAST_LIMIT: usize = 32 << 20;

thread_local! {
    /// What the running job has asked for. What it frees is not taken off.
    static SPENT: Cell<usize> = const { Cell::new(0) };
    static ALARM: Cell<u8> = const { Cell::new(0) };
}

static LIMIT: OnceLock<usize> = OnceLock::new();

/// How many bytes one store may add to what is shared. See [`ration`].
static RATION: AtomicUsize = AtomicUsize::new(usize::MAX);

/// The process is larger than its limit.
#[derive(Clone, Copy, Debug)]
pub struct Exhausted;

impl fmt::Display for Exhausted {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "cfmini has used up its limit of {} MiB of memory", limit() >> 20)
    }
}

/// Replaces the default. It must come before any code runs.
pub fn set_limit(bytes: usize) {
    LIMIT.get_or_init(|| bytes.max(LEAST_LIMIT));
}

pub fn limit() -> usize {
    // The other half is for stacks, for room reserved but not yet used, and for the last large value.
    *LIMIT.get_or_init(|| limits::MEMORY_BYTES.min(system_limit() / 2).max(LEAST_LIMIT))
}

/// Past this, nothing is spared.
fn ceiling() -> usize {
    limit().saturating_add(limit() / 4)
}

/// What `ulimit -v` or `ulimit -d` allows. Unlike a container, these count memory that is only
/// reserved, as most of a stack is.
pub fn address_limit() -> Option<usize> {
    #[cfg(unix)]
    {
        use rlimit::Resource;
        static BYTES: OnceLock<Option<usize>> = OnceLock::new();
        *BYTES.get_or_init(|| {
            let limits = [Resource::AS, Resource::DATA].map(|resource| resource.get_soft().ok());
            let least = limits.into_iter().flatten().min()?;
            least.try_into().ok().filter(|_| least != rlimit::INFINITY)
        })
    }
    #[cfg(not(unix))]
    None
}

/// What `ulimit` or a container allows.
fn system_limit() -> usize {
    let of_container = ["/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"]
        .into_iter()
        .filter_map(|file| std::fs::read_to_string(file).ok()?.trim().parse().ok());
    of_container.chain(address_limit()).min().unwrap_or(usize::MAX)
}

/// Starts this thread's count again, for a new request or input.
pub fn begin_job() {
    SPENT.set(0);
    ALARM.set(0);
}

#[inline]
pub fn spend(bytes: usize) {
    let before = SPENT.replace(SPENT.get().wrapping_add(bytes));
    if before / STRIDE != SPENT.get() / STRIDE {
        ALARM.set(u8::MAX);
    }
}

/// Makes a look due, for where memory may have grown without the allocator's knowledge.
pub fn look_soon() {
    spend(STRIDE);
}

/// `u8::MAX` if a look is due and otherwise 0, so that a loop can test it and its own count at once.
#[inline(always)]
pub fn alarm() -> u8 {
    ALARM.get()
}

/// Fails if a look is due, and finds that this job must stop.
#[inline]
pub fn check() -> Result<(), Exhausted> {
    if alarm() == 0 { Ok(()) } else { look() }
}

#[cold]
fn look() -> Result<(), Exhausted> {
    let is_small = SPENT.get() < limits::SPARED_BYTES;
    if is_past(if is_small { ceiling } else { limit }) {
        return Err(Exhausted);
    }
    ALARM.set(0);
    Ok(())
}

/// Whether there is no room even for a small job.
pub fn is_full() -> bool {
    is_past(ceiling)
}

/// For a server, before each request. Requests that each take little would fill the scopes to the
/// ceiling, where nobody can be served. So past the limit, a store may add only a small share of the
/// room that is left, which therefore never runs out.
pub fn ration() {
    const SHARES: usize = 4096;
    let bytes =
        if is_past(limit) { ceiling().saturating_sub(size(FRESH)) / SHARES } else { usize::MAX };
    // Writing the same again would slow every core that reads it.
    if RATION.load(Relaxed) != bytes {
        RATION.store(bytes, Relaxed);
    }
}

/// What one store may add to shared data, if memory is short.
#[inline]
pub fn rationed() -> Option<usize> {
    Some(RATION.load(Relaxed)).filter(|&bytes| bytes != usize::MAX)
}

/// Whether the process could grow by so much, for work that cannot be stopped once it has begun.
pub fn has_room_for(bytes: usize) -> bool {
    !is_past(|| limit().saturating_sub(bytes)) && bytes < limit()
}

/// Whether it is time to let go of what can be spared.
pub fn is_half_used() -> bool {
    let bytes = size(FRESH);
    bytes > LEAST_LIMIT && bytes > limit() / 2
}

fn is_past(bound: impl Fn() -> usize) -> bool {
    let is_past = |bytes: usize| bytes > LEAST_LIMIT && bytes > bound();
    if !is_past(size(FRESH)) {
        return false;
    }
    // Freed memory stays with the process for a while, unless it is given back.
    mimalloc::collect(true);
    is_past(size(Duration::ZERO))
}

/// The size of the process, as measured less than `age` ago.
fn size(age: Duration) -> usize {
    static LAST: Mutex<Option<(Instant, usize)>> = Mutex::new(None);
    let mut last = LAST.lock();
    let recent = last.filter(|(when, _)| when.elapsed() < age);
    last.insert(recent.unwrap_or_else(|| (Instant::now(), resident_bytes()))).1
}

/// For the end of a job: if it took much, gives what is free back to the system.
pub fn end_job() {
    if SPENT.get() > LEAST_LIMIT && size(FRESH) > limit() / 4 {
        mimalloc::collect(true);
    }
}
