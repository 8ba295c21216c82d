//! A counted string whose bytes follow its count in one allocation.
//!
//! A `Ref<String>` would take two allocations, and most strings live for a few nanoseconds.

use std::alloc::{self, Layout};
use std::marker::PhantomData;
use std::mem::ManuallyDrop;
use std::ops::RangeInclusive;
use std::ptr::NonNull;

use super::Count;

const CHEAP_TO_COPY: u32 = 256;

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
    /// The layout with room for at least `capacity` bytes, and the room that it has.
    #[inline(always)]
    fn layout(capacity: usize) -> (Layout, u32) {
        assert!(capacity <= i32::MAX as usize, "strings are limited to far less than 2 GiB");
        let size = (size_of::<Head<N>>() + capacity + 15) & !15;
        let layout = Layout::from_size_align(size, align_of::<Head<N>>()).expect("it is small");
        (layout, (size - size_of::<Head<N>>()) as u32)
    }

    /// A copy of `string`, with room for `more` bytes after it.
    #[inline(always)]
    pub fn new(string: &str, more: usize, notes: N) -> Self {
        let (layout, capacity) = Self::layout(string.len() + more);
        let head = Head { count: Count::one(), len: string.len() as u32, capacity, notes };
        // SAFETY: the layout is not empty, and has room for the head and the bytes.
        unsafe {
            let this = Self::at(alloc::alloc(layout), layout);
            this.0.write(head);
            copy(string, this.bytes());
            this
        }
    }

    /// `head` followed by `tail`.
    #[inline(always)]
    pub fn pair(head: &str, tail: &str, notes: N) -> Self {
        let mut pair = Self::new(head, tail.len(), notes);
        // SAFETY: it is new, and has that much room.
        unsafe { pair.push_within(tail) };
        pair
    }

    #[inline(always)]
    fn at(allocation: *mut u8, layout: Layout) -> Self {
        let head = NonNull::new(allocation).unwrap_or_else(|| alloc::handle_alloc_error(layout));
        Self(head.cast(), PhantomData)
    }

    /// Makes this an allocation that is never freed.
    pub fn immortal(self) -> Self {
        self.count().make_immortal();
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
    fn own_layout(&self) -> Layout {
        let size = size_of::<Head<N>>() + self.head().capacity as usize;
        // SAFETY: this is the layout that `layout` checked.
        unsafe { Layout::from_size_align_unchecked(size, align_of::<Head<N>>()) }
    }

    /// # Safety
    ///
    /// `count` must be that of a `Str<N>` whose last holder has gone.
    #[inline(always)]
    unsafe fn destroy(count: NonNull<Count>) {
        let string = ManuallyDrop::new(Self(count.cast(), PhantomData));
        // SAFETY: nothing else points here.
        unsafe { alloc::dealloc(count.as_ptr().cast(), string.own_layout()) }
    }

    #[inline(always)]
    pub fn count(&self) -> &Count {
        &self.head().count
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
        unsafe { str::from_utf8_unchecked(std::slice::from_raw_parts(self.bytes(), len)) }
    }

    /// The string, if nothing else holds it.
    #[inline(always)]
    fn get_mut(&mut self) -> Option<&mut str> {
        let len = self.head().len as usize;
        // SAFETY: as for `as_str`. This is the only pointer, and it is borrowed mutably.
        self.count().has_one_holder().then(|| unsafe {
            str::from_utf8_unchecked_mut(std::slice::from_raw_parts_mut(self.bytes(), len))
        })
    }

    /// Swaps the case of the ASCII letters in `letters`, if nothing else holds this string.
    #[inline(always)]
    pub fn swap_ascii_case(&mut self, letters: RangeInclusive<u8>) {
        const ONES: u64 = u64::MAX / 255;
        let swap = |word: u64| {
            // The sum carries into the top bit of each byte whose lower seven reach `least`.
            let reaches = |least: u8| (word & (ONES * 0x7F)) + ONES * u64::from(0x80 - least);
            let in_range = reaches(*letters.start()) & !reaches(letters.end() + 1);
            let top_bits = in_range & !word & (ONES * 0x80);
            word ^ (top_bits >> 2)
        };
        assert!(letters.start().is_ascii_alphabetic() && letters.end().is_ascii_alphabetic());
        let Some(string) = self.get_mut() else { return };
        // SAFETY: only ASCII bytes change, and into others.
        let (words, rest) = unsafe { string.as_bytes_mut() }.as_chunks_mut();
        words.iter_mut().for_each(|word| *word = swap(u64::from_le_bytes(*word)).to_le_bytes());
        rest.iter_mut().for_each(|byte| *byte ^= u8::from(letters.contains(byte)) << 5);
    }

    /// Replaces each character beyond ASCII where it lies, and returns whether that was possible: if
    /// nothing else holds this string, and `map` gives one of the same length for each.
    #[inline(always)]
    pub fn try_map_non_ascii(&mut self, map: impl Fn(char) -> Option<char>) -> bool {
        let Some(string) = self.get_mut() else { return false };
        let mut at = 0;
        while let Some(&byte) = string.as_bytes().get(at) {
            if byte.is_ascii() {
                at += 1;
                continue;
            }
            let old = string[at..].chars().next().unwrap_or_default();
            match map(old) {
                Some(new) if new == old => {}
                // SAFETY: one whole character takes the place of another.
                Some(new) if new.len_utf8() == old.len_utf8() => unsafe {
                    new.encode_utf8(&mut string.as_bytes_mut()[at..]);
                },
                _ => return false,
            }
            at += old.len_utf8();
        }
        true
    }

    /// Appends `tail` if nothing else holds this string, and returns whether it did.
    #[inline(always)]
    pub fn try_push(&mut self, tail: &str) -> bool {
        if !self.count().has_one_holder() {
            return false;
        }
        let len = self.head().len as usize;
        if tail.len() > self.head().capacity as usize - len {
            self.grow((len + tail.len()).max(len * 2));
        }
        // SAFETY: both have just been seen to.
        unsafe { self.push_within(tail) };
        true
    }

    /// # Safety
    ///
    /// This must be the only holder, and must have room for `tail`.
    #[inline(always)]
    unsafe fn push_within(&mut self, tail: &str) {
        // SAFETY: `tail` lies elsewhere, since this is the only pointer.
        unsafe {
            copy(tail, self.bytes().add(self.head().len as usize));
            self.0.as_mut().len += tail.len() as u32;
        }
    }

    /// Only for the sole holder, since the allocation may move.
    #[inline(never)]
    fn grow(&mut self, capacity: usize) {
        let (layout, capacity) = Self::layout(capacity);
        // SAFETY: the allocation has the old layout, and the new one is larger.
        unsafe {
            let moved = alloc::realloc(self.0.as_ptr().cast(), self.own_layout(), layout.size());
            std::ptr::write(self, Self::at(moved, layout));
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
        // SAFETY: there is room for `tail`, which is UTF-8 and lies elsewhere.
        unsafe {
            let bytes = string.as_mut_vec();
            let end = bytes.as_mut_ptr().add(len);
            bytes.set_len(len + tail.len());
            copy(tail, end);
        }
    }
    has_room
}

/// Calling `memcpy` costs more than copying a few bytes does.
///
/// # Safety
///
/// `to` must have room for `string`, and must not overlap it.
#[inline(always)]
unsafe fn copy(string: &str, to: *mut u8) {
    let (from, len) = (string.as_ptr(), string.len());
    // SAFETY: each arm copies the first and the last `size` bytes, where `size` is at most `len`.
    unsafe {
        let ends = |size: usize| {
            to.copy_from_nonoverlapping(from, size);
            to.add(len - size).copy_from_nonoverlapping(from.add(len - size), size);
        };
        if len >= 8 {
            match len {
                ..=16 => ends(8),
                17..=32 => ends(16),
                _ => to.copy_from_nonoverlapping(from, len),
            }
        } else if len >= 4 {
            ends(4);
        } else if len > 0 {
            ends(1);
            to.add(len / 2).write(from.add(len / 2).read());
        }
    }
}

impl<N> Clone for Str<N> {
    #[inline(always)]
    fn clone(&self) -> Self {
        self.count().retain();
        Self(self.0, PhantomData)
    }
}

impl<N> Drop for Str<N> {
    #[inline(always)]
    fn drop(&mut self) {
        /// Takes the pointer by value, so that the holder need not be in memory.
        #[inline(never)]
        fn release<N>(string: ManuallyDrop<Str<N>>) {
            // A reference that lingers would make the next append copy the string.
            let may_linger = string.head().len <= CHEAP_TO_COPY;
            // SAFETY: this holder is going, and the head starts with the count.
            unsafe { Count::release(string.0.cast(), Str::<N>::destroy, may_linger) }
        }
        // SAFETY: this holder is going.
        if !unsafe { self.count().release_spare() } {
            release(ManuallyDrop::new(Self(self.0, PhantomData)));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_of_every_short_length_is_copied_whole() {
        let letters: String = ('0'..='z').collect();
        for length in 0..letters.len() {
            let (part, mut pushed) = (&letters[..length], String::from("é"));
            push_str(&mut pushed, part);
            assert_eq!(pushed, format!("é{part}"));
            assert_eq!(Str::new(part, 0, ()).as_str(), part);
        }
    }

    #[test]
    fn only_a_sole_mortal_holder_changes_a_string() {
        let (mut string, mut model) = (Str::new("", 0, 7_u64), String::new());
        for size in 0..100 {
            let (tail, other) = ("é".repeat(size), string.clone());
            assert!(!string.try_push(&tail) && string.get_mut().is_none());
            drop(other);
            assert!(string.try_push(&tail));
            model.push_str(&tail);
            assert_eq!((string.as_str(), string.notes()), (model.as_str(), &7));
        }
        assert!(!Str::new("a", 8, ()).immortal().try_push("b"));
    }
}
