//! The small blocks that a thread has just freed, kept for its next allocations.
//!
//! Most strings and structs are freed before many more are made. Taking the last one back is a few
//! instructions in line, where mimalloc is a call into C, and the block is still in the cache.

use std::alloc::{GlobalAlloc, Layout};
use std::cell::Cell;
use std::ptr::NonNull;

use mimalloc::MiMalloc;

/// Sizes are rounded up to a multiple of this, so that all blocks of one class are alike.
const GRAIN: usize = 16;
const LARGEST: usize = 256;
const CLASSES: usize = LARGEST / GRAIN;
const KEPT_PER_CLASS: usize = 32;

/// A free block, which starts with the link to the next.
type Link = Option<NonNull<Block>>;

struct Block(Link);

struct Pile {
    top: Cell<Link>,
    /// How many more it takes.
    room: Cell<usize>,
}

/// While this exists, its thread's piles take blocks.
struct Keeper;

thread_local! {
    static PILES: [Pile; CLASSES] =
        const { [const { Pile { top: Cell::new(None), room: Cell::new(0) } }; CLASSES] };
    static KEEPER: Keeper = {
        PILES.with(|piles| piles.iter().for_each(|pile| pile.room.set(KEPT_PER_CLASS)));
        Keeper
    };
}

/// Makes this thread keep blocks from now until it ends.
pub fn begin() {
    KEEPER.with(|_| ());
}

impl Drop for Keeper {
    fn drop(&mut self) {
        for class in (0..CLASSES).map(Class) {
            while let Some(block) = class.take() {
                // SAFETY: the block is free, and came from mimalloc with this layout.
                unsafe { MiMalloc.dealloc(block.as_ptr(), class.layout()) };
            }
            PILES.with(|piles| piles[class.0].room.set(0));
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Class(usize);

impl Class {
    #[inline(always)]
    pub fn of(layout: Layout) -> Option<Self> {
        let class = layout.size().wrapping_sub(1) / GRAIN;
        (class < CLASSES && layout.align() <= align_of::<Block>()).then_some(Self(class))
    }

    /// What mimalloc is asked for, whatever the size within the class.
    #[inline(always)]
    pub fn layout(self) -> Layout {
        // SAFETY: the size is small, and the alignment is a type's.
        unsafe { Layout::from_size_align_unchecked((self.0 + 1) * GRAIN, align_of::<Block>()) }
    }

    #[inline(always)]
    pub fn take(self) -> Option<NonNull<u8>> {
        PILES.with(|piles| {
            let Pile { top, room } = &piles[self.0];
            let block = top.get()?;
            // SAFETY: `keep` wrote the link, and nothing else has had the block since.
            top.set(unsafe { block.read() }.0);
            room.set(room.get() + 1);
            Some(block.cast())
        })
    }

    /// Returns whether there was room for the block.
    ///
    /// # Safety
    ///
    /// The block must have come from mimalloc with this class's layout, and must be free.
    #[inline(always)]
    pub unsafe fn keep(self, block: *mut u8) -> bool {
        PILES.with(|piles| {
            let Pile { top, room } = &piles[self.0];
            let Some(less) = room.get().checked_sub(1) else { return false };
            // SAFETY: it is not null, and is large and aligned enough for a link.
            unsafe {
                let block = NonNull::new_unchecked(block).cast();
                block.write(Block(top.replace(Some(block))));
            }
            room.set(less);
            true
        })
    }
}
