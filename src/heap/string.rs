//! A counted string whose bytes follow its count in one allocation.
//!
//! A `Ref<String>` would take two allocations, and most strings live for a few nanoseconds.

use std::alloc::{self, Layout};
use std::marker::PhantomData;
use std::mem::{ManuallyDrop, MaybeUninit};
use std::ptr::NonNull;
use std::slice;

use super::Count;

/// The bytes follow: `capacity` of them, of which the first `len` are UTF-8.
#[repr(C)]
struct Head<N> {
    count: Count,
    len: u32,
    capacity: u32,
    notes: N,
}

/// A string, and `notes` that its holders keep about it. Those are never dropped.
pub struct Str<N>(NonNull<Head<N>>, PhantomData<N>);

impl<N> Str<N> {
    /// The room to allocate for at least so many bytes.
    #[inline(always)]
    fn capacity_for(bytes: usize) -> u32 {
        assert!(bytes <= i32::MAX as usize, "strings are limited to far less than 2 GiB");
        (((size_of::<Head<N>>() + bytes + 15) & !15) - size_of::<Head<N>>()) as u32
    }

    #[inline(always)]
    fn layout(capacity: u32) -> Layout {
        let size = size_of::<Head<N>>() + capacity as usize;
        Layout::from_size_align(size, align_of::<Head<N>>()).expect("it is small")
    }

    #[inline(always)]
    fn allocated(block: *mut u8, layout: Layout) -> NonNull<Head<N>> {
        NonNull::new(block).unwrap_or_else(|| alloc::handle_alloc_error(layout)).cast()
    }

    /// A copy of `string`, with room for `more` bytes after it.
    #[inline(always)]
    pub fn new(string: &str, more: usize, notes: N) -> Self {
        let capacity = Self::capacity_for(string.len().saturating_add(more));
        let layout = Self::layout(capacity);
        // SAFETY: the layout is not empty, and starts with room for the head.
        let head = unsafe {
            let head = Self::allocated(alloc::alloc(layout), layout);
            head.write(Head { count: Count::one(), len: 0, capacity, notes });
            head
        };
        let mut this = ManuallyDrop::new(Self(head, PhantomData));
        this.push_as_sole_holder(string);
        ManuallyDrop::into_inner(this)
    }

    /// `head` followed by `tail`.
    #[inline(always)]
    pub fn pair(head: &str, tail: &str, notes: N) -> Self {
        let mut pair = Self::new(head, tail.len(), notes);
        pair.push_as_sole_holder(tail);
        pair
    }

    /// Makes this an allocation that is never freed.
    pub fn immortal(self) -> Self {
        self.own_count().make_immortal();
        self
    }

    #[inline(always)]
    fn head(&self) -> &Head<N> {
        // SAFETY: a `Str` keeps the allocation alive.
        unsafe { self.0.as_ref() }
    }

    #[inline(always)]
    fn bytes(&self) -> *mut u8 {
        self.0.as_ptr().wrapping_add(1).cast()
    }

    #[inline(always)]
    pub(super) fn own_count(&self) -> &Count {
        &self.head().count
    }

    #[inline(always)]
    pub fn is_shared(&self) -> bool {
        self.own_count().identity().is_some()
    }

    #[inline(always)]
    pub fn notes(&self) -> &N {
        &self.head().notes
    }

    #[inline(always)]
    pub fn address(&self) -> usize {
        self.0.addr().get()
    }

    #[inline(always)]
    pub fn as_str(&self) -> &str {
        let len = self.head().len as usize;
        // SAFETY: the first `len` bytes are UTF-8, and change only through a sole `&mut Str`.
        unsafe { str::from_utf8_unchecked(slice::from_raw_parts(self.bytes(), len)) }
    }

    /// The string, if nothing else holds it.
    #[inline(always)]
    pub fn get_mut(&mut self) -> Option<&mut str> {
        let len = self.head().len as usize;
        // SAFETY: as for `as_str`. This is the only pointer, and it is borrowed mutably.
        self.own_count().has_one_holder().then(|| unsafe {
            str::from_utf8_unchecked_mut(slice::from_raw_parts_mut(self.bytes(), len))
        })
    }

    /// Appends `tail` if nothing else holds this string, and returns whether it did.
    #[inline(always)]
    pub fn try_push(&mut self, tail: &str) -> bool {
        if !self.own_count().has_one_holder() {
            return false;
        }
        let len = self.head().len as usize;
        if tail.len() > self.head().capacity as usize - len {
            self.grow_as_sole_holder(len.saturating_add(tail.len().max(len)));
        }
        self.push_as_sole_holder(tail);
        true
    }

    /// It panics if there is no room.
    #[inline(always)]
    fn push_as_sole_holder(&mut self, tail: &str) {
        let (len, capacity) = (self.head().len as usize, self.head().capacity as usize);
        // SAFETY: the callers have made sure that no other pointer leads here, the slice is the room
        // that is left, and the length grows by the UTF-8 that was copied there.
        unsafe {
            copy(tail, slice::from_raw_parts_mut(self.bytes().add(len).cast(), capacity - len));
            self.0.as_mut().len = (len + tail.len()) as u32;
        }
    }

    #[inline(never)]
    fn grow_as_sole_holder(&mut self, bytes: usize) {
        let capacity = Self::capacity_for(bytes);
        let (old, new) = (Self::layout(self.head().capacity), Self::layout(capacity));
        // SAFETY: the allocation has the old layout, and no other pointer is left behind if it moves.
        unsafe {
            self.0 = Self::allocated(alloc::realloc(self.0.as_ptr().cast(), old, new.size()), new);
            self.0.as_mut().capacity = capacity;
        }
    }
}

/// `String::push_str`, but quicker for the short pieces that pages are made of.
#[inline(always)]
pub fn push_str(string: &mut String, tail: &str) {
    #[cold]
    fn grow_and_push(string: &mut String, tail: &str) {
        string.push_str(tail);
    }
    if !push_if_room(string, tail) {
        grow_and_push(string, tail);
    }
}

/// As [`push_str`], unless the string would have to grow. Returns whether it did.
#[inline(always)]
pub fn push_if_room(string: &mut String, tail: &str) -> bool {
    let len = string.len();
    let has_room = string.capacity() - len >= tail.len();
    if has_room {
        // SAFETY: the length grows by the UTF-8 that was copied.
        unsafe {
            let bytes = string.as_mut_vec();
            copy(tail, bytes.spare_capacity_mut());
            bytes.set_len(len + tail.len());
        }
    }
    has_room
}

/// Copies a string to the start of `room`. For a few bytes, calling `memcpy` costs more than two
/// copies of a fixed size that may overlap.
#[inline(always)]
fn copy(string: &str, room: &mut [MaybeUninit<u8>]) {
    #[inline(always)]
    fn ends<const SIZE: usize>(from: &[u8], to: &mut [MaybeUninit<u8>]) {
        let last = from.len() - SIZE;
        to[..SIZE].write_copy_of_slice(&from[..SIZE]);
        to[last..].write_copy_of_slice(&from[last..]);
    }
    let (from, len) = (string.as_bytes(), string.len());
    let to = &mut room[..len];
    if len >= 8 {
        match len {
            ..=16 => ends::<8>(from, to),
            17..=32 => ends::<16>(from, to),
            _ => _ = to.write_copy_of_slice(from),
        }
    } else if len >= 4 {
        ends::<4>(from, to);
    } else if len > 0 {
        ends::<1>(from, to);
        to[len / 2].write(from[len / 2]);
    }
}

impl<N> Clone for Str<N> {
    #[inline(always)]
    fn clone(&self) -> Self {
        self.own_count().retain();
        Self(self.0, PhantomData)
    }
}

impl<N> Drop for Str<N> {
    #[inline(always)]
    fn drop(&mut self) {
        /// Takes the pointer by value, so that the holder need not be in memory.
        #[inline(never)]
        fn release<N>(string: ManuallyDrop<Str<N>>) {
            if string.own_count().release() {
                let layout = Str::<N>::layout(string.head().capacity);
                // SAFETY: the last holder has gone, and this is the layout that it was given.
                unsafe { alloc::dealloc(string.0.as_ptr().cast(), layout) }
            }
        }
        if !self.own_count().try_release_cheaply() {
            release(ManuallyDrop::new(Self(self.0, PhantomData)));
        }
    }
}
