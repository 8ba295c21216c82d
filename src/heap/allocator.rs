//! mimalloc, which here also tells the [`budget`] when a thread has taken more memory.
//!
//! A small block is handed out with no counting at all. mimalloc takes its slow path for each new page
//! of those and calls back after a thousand such turns, which is often enough.

use std::alloc::{GlobalAlloc, Layout};
use std::ffi::{c_ulonglong, c_void};
use std::io::Write;
use std::ptr;

use mimalloc::{MiMalloc, sys};

use super::budget;

/// What one call back is taken to stand for.
const BYTES_PER_HEARTBEAT: usize = 1 << 20;

pub struct Allocator;

impl Allocator {
    /// Until this is called, only large blocks count towards the budget.
    pub fn count_small_blocks() {
        extern "C" fn heartbeat(is_forced: bool, _: c_ulonglong, _: *mut c_void) {
            if !is_forced {
                budget::spend(BYTES_PER_HEARTBEAT);
            }
        }
        // SAFETY: the callback allocates nothing, and ignores its argument.
        unsafe { sys::mi_register_deferred_free(Some(heartbeat), ptr::null_mut()) }
    }
}

/// mimalloc reserves a gibibyte at a time, which under `ulimit -v` would leave none for stacks. The C
/// library reserves 64 MiB for each thread. This is a constructor, since the standard library
/// allocates before `main`.
#[cfg(all(target_os = "linux", not(miri)))]
#[used]
// SAFETY: it needs nothing of the standard library's start-up, and does not unwind.
#[unsafe(link_section = ".init_array")]
static RESERVE_SPARINGLY: extern "C" fn() = {
    extern "C" fn reserve_sparingly() {
        if rlimit::Resource::AS.get_soft().is_ok_and(|bytes| bytes != rlimit::INFINITY) {
            let kibibytes = 32 << 10;
            mimalloc::option_set(sys::mi_option_arena_reserve, kibibytes);
            // SAFETY: no other thread has started yet.
            #[cfg(target_env = "gnu")]
            unsafe {
                libc::mallopt(libc::M_ARENA_MAX, 1)
            };
        }
    }
    reserve_sparingly
};

#[inline(always)]
fn counted(size: usize, allocate: impl FnOnce() -> *mut u8) -> *mut u8 {
    if size > sys::MI_SMALL_SIZE_MAX {
        budget::spend(size);
    }
    let block = allocate();
    if block.is_null() { out_of_memory() } else { block }
}

// SAFETY: every block comes from mimalloc and goes back to it, and nothing here unwinds.
unsafe impl GlobalAlloc for Allocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promises are the same.
        counted(layout.size(), || unsafe { MiMalloc.alloc(layout) })
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as above.
        counted(layout.size(), || unsafe { MiMalloc.alloc_zeroed(layout) })
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, old: Layout, size: usize) -> *mut u8 {
        // SAFETY: as above, and the copy is no longer than either block.
        unsafe {
            if size > sys::MI_SMALL_SIZE_MAX {
                return counted(size, || MiMalloc.realloc(block, old, size));
            }
            // A small block seldom has room to grow, and asking costs more than moving it.
            let moved = self.alloc(Layout::from_size_align_unchecked(size, old.align()));
            moved.copy_from_nonoverlapping(block, size.min(old.size()));
            self.dealloc(block, old);
            moved
        }
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: as above.
        unsafe { MiMalloc.dealloc(block, layout) }
    }
}

/// Ends the process, for when the system refuses memory that the budget still allowed.
#[cold]
fn out_of_memory() -> ! {
    let message = b"error[memory]: the operating system has no more memory for cfmini\n";
    // If stderr is closed, the exit status is all that can be said.
    let _ = std::io::stderr().write_all(message);
    std::process::exit(2)
}

/// How much of the process is in physical memory.
pub(super) fn resident_bytes() -> usize {
    let (mut bytes, no) = (0, ptr::null_mut());
    // SAFETY: mimalloc skips each figure whose pointer is null.
    unsafe { sys::mi_process_info(no, no, no, &mut bytes, no, no, no, no) };
    bytes
}
