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
use super::recycling::Class;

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

/// The layout that mimalloc knows a block by.
#[inline(always)]
fn rounded(layout: Layout) -> Layout {
    Class::of(layout).map_or(layout, Class::layout)
}

// SAFETY: every block comes from mimalloc and goes back to it with the same rounded layout, which is
// no smaller than the one asked for. Nothing here unwinds.
unsafe impl GlobalAlloc for Allocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        #[inline(never)]
        unsafe fn alloc_anew(layout: Layout) -> *mut u8 {
            counted(layout.size(), || unsafe { MiMalloc.alloc(rounded(layout)) })
        }
        match Class::of(layout).and_then(Class::take) {
            Some(block) => block.as_ptr(),
            None => unsafe { alloc_anew(layout) },
        }
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        counted(layout.size(), || unsafe { MiMalloc.alloc_zeroed(rounded(layout)) })
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, old: Layout, size: usize) -> *mut u8 {
        unsafe {
            let new = Layout::from_size_align_unchecked(size, old.align());
            if Class::of(old).or(Class::of(new)).is_none() {
                return counted(size, || MiMalloc.realloc(block, old, size));
            }
            let moved = self.alloc(new);
            moved.copy_from_nonoverlapping(block, size.min(old.size()));
            self.dealloc(block, old);
            moved
        }
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        #[inline(never)]
        unsafe fn give_back(block: *mut u8, layout: Layout) {
            unsafe { MiMalloc.dealloc(block, rounded(layout)) }
        }
        unsafe {
            if !Class::of(layout).is_some_and(|class| class.keep(block)) {
                give_back(block, layout);
            }
        }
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn blocks_keep_their_bytes_through_recycling_and_resizing() {
        crate::heap::recycling::begin();
        let (mut random, mut blocks) = (fastrand::Rng::with_seed(1), vec![]);
        for filling in (0..5_000).map(|round| round as u8) {
            let (size, align) = (random.usize(1..400), 1 << random.usize(..6));
            let layout = Layout::from_size_align(size, align).unwrap();
            // SAFETY: each block is used within its layout, and freed once.
            unsafe {
                let block = Allocator.alloc(layout);
                block.write_bytes(filling, size);
                blocks.push((block, layout, filling));
                if blocks.len() > 100 {
                    let (block, old, filling) = blocks.swap_remove(random.usize(..100));
                    let moved = Allocator.realloc(block, old, size);
                    let kept = std::slice::from_raw_parts(moved, size.min(old.size()));
                    assert!(moved.addr().is_multiple_of(old.align()));
                    assert!(kept.iter().all(|&byte| byte == filling));
                    Allocator.dealloc(moved, Layout::from_size_align(size, old.align()).unwrap());
                }
            }
        }
    }
}
