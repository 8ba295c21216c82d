//! The string type, and the case-insensitive names that syntax and values both use.

mod case;
mod charset;
mod name;
mod position;
mod position_index;
mod split;

use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::{Deref, Range};
use std::sync::OnceLock;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU32, AtomicU64};

use compact_str::CompactString;

use crate::heap::{Str, counted};

pub use case::{caseless_cmp, caseless_eq};
pub use charset::Charset;
pub(crate) use name::literal;
pub use name::{Caseless, Hint, Literal, Name, is_in_name};
pub use split::{Cuts, split_at_any};

/// An immutable string that is cheap to clone and remembers what was worked out about it.
///
/// `==` and `Hash` respect letter case; [`Text::same_key`] and [`Caseless`] ignore it.
#[derive(Clone)]
pub struct Text(Str<Notes>);

#[derive(Default)]
struct Notes {
    /// The hash of the upper-case form, or 0 until it is needed.
    key_hash: AtomicU32,
    /// The length in UTF-16 units, or 0 until it is needed.
    units: AtomicU32,
    /// A number that all spellings of an interned text share, or 0. A key that was computed gets it
    /// when it is first found to be one of them.
    family: AtomicU32,
    /// Where this was last found as the key of a large struct.
    hint: Hint,
    /// The last position looked up, so that a loop over the characters does not start over each time.
    cursor: AtomicU64,
}

counted!(Text);

impl Text {
    /// A new copy of `string`, with room to append `more` bytes.
    #[inline]
    pub fn with_room(string: &str, more: usize) -> Self {
        Self(Str::new(string, more, Notes::default()))
    }

    #[inline(always)]
    pub fn pair(head: &str, tail: &str) -> Self {
        Self(Str::pair(head, tail, Notes::default()))
    }

    /// Code that takes a string apart makes these by the million, so those of Latin-1 are kept.
    #[inline(always)]
    pub fn character(c: char) -> Self {
        static LATIN: [OnceLock<Literal>; 256] = [const { OnceLock::new() }; _];
        #[inline(never)]
        fn make(c: char) -> Text {
            let mut bytes = [0; 4];
            let string = c.encode_utf8(&mut bytes);
            match LATIN.get(c as usize) {
                Some(kept) => Text::clone(kept.get_or_init(|| Literal::interned(string))),
                None => Text::with_room(string, 0),
            }
        }
        LATIN
            .get(c as usize)
            .and_then(OnceLock::get)
            .map_or_else(|| make(c), |kept| Self::clone(kept))
    }

    #[inline(always)]
    pub fn as_str(&self) -> &str {
        self.0.as_str()
    }

    #[inline(always)]
    fn notes(&self) -> &Notes {
        self.0.notes()
    }

    /// The text of some of the bytes.
    #[inline]
    pub fn part(&self, bytes: Range<usize>) -> Self {
        if bytes.len() == self.len() {
            return self.clone();
        }
        let part = match &self[bytes] {
            one if let &[byte] = one.as_bytes() => return Self::character(byte.into()),
            part => Self::with_room(part, 0),
        };
        if self.notes().units.load(Relaxed) as usize == self.len() {
            part.notes().units.store(part.len() as u32, Relaxed);
        }
        part
    }

    /// Appends in place when nothing else holds this string, so building one up takes linear time.
    #[inline]
    pub fn push_str(&mut self, tail: &str) {
        if !self.0.try_push(tail) {
            return self.push_to_copy(tail);
        }
        let Notes { key_hash, units, family, .. } = self.notes();
        key_hash.store(0, Relaxed);
        family.store(0, Relaxed);
        if let counted @ 1.. = units.load(Relaxed) {
            units.store(counted + position::count_units(tail) as u32, Relaxed);
        }
    }

    #[inline(never)]
    fn push_to_copy(&mut self, tail: &str) {
        *self = Self::pair(self, tail);
    }

    /// Whether both are one allocation.
    #[inline]
    pub fn is(&self, other: &Self) -> bool {
        self.0.address() == other.0.address()
    }

    /// Whether both name the same variable or key.
    #[inline(always)]
    pub fn same_key(&self, other: &Self) -> bool {
        self.is(other) || (self.key_hash() == other.key_hash() && self.same_letters(other))
    }

    /// As `same_key`, for two that are most likely interned.
    #[inline(always)]
    pub fn same_name(&self, other: &Self) -> bool {
        match (self.family(), other.family()) {
            (0, _) | (_, 0) => self.same_key(other),
            (one, another) => one == another,
        }
    }

    /// As `same_key`, for when the hashes are known to match.
    #[inline(always)]
    pub fn same_letters(&self, other: &Self) -> bool {
        self.is_spelling_of(other) || self.compare_letters(other)
    }

    #[inline(never)]
    fn compare_letters(&self, other: &Self) -> bool {
        #[inline(never)]
        fn in_other_case(a: &Text, b: &Text) -> bool {
            caseless_cmp(a, b).is_eq() && a.join_family(b)
        }
        if case::same_bytes(self.as_bytes(), other.as_bytes()) {
            self.join_family(other)
        } else {
            in_other_case(self, other)
        }
    }

    /// Notes that both are spellings of one name, and returns true.
    #[inline(always)]
    fn join_family(&self, other: &Self) -> bool {
        match (self.family(), other.family()) {
            (0, family @ 1..) => self.notes().family.store(family, Relaxed),
            (family @ 1.., 0) => other.notes().family.store(family, Relaxed),
            _ => {}
        }
        true
    }

    #[inline(always)]
    fn family(&self) -> u32 {
        self.notes().family.load(Relaxed)
    }

    /// Whether both are plainly one key: one allocation, or interned spellings of one name.
    #[inline(always)]
    pub fn is_spelling_of(&self, other: &Self) -> bool {
        self.is(other) || (self.family() != 0 && self.family() == other.family())
    }

    /// The hint for a key that is computed, and so has no site to keep one. Threads would fight over
    /// that of shared text.
    #[inline(always)]
    pub fn hint(&self) -> Option<&Hint> {
        (!self.0.is_shared()).then(|| &self.notes().hint)
    }

    /// A hash that ignores letter case.
    #[inline]
    pub fn key_hash(&self) -> u32 {
        match self.notes().key_hash.load(Relaxed) {
            0 => self.compute_key_hash(),
            hash => hash,
        }
    }

    /// The same where it has been asked for before, and else 0.
    #[inline(always)]
    pub fn known_key_hash(&self) -> u32 {
        self.notes().key_hash.load(Relaxed)
    }

    #[inline(never)]
    fn compute_key_hash(&self) -> u32 {
        // Seeded per process, because visitors choose keys in `url` and `form`.
        static SEED: std::sync::LazyLock<foldhash::fast::RandomState> =
            std::sync::LazyLock::new(Default::default);
        let hash = (case::hash_folded(self, &*SEED) as u32).max(1);
        self.notes().key_hash.store(hash, Relaxed);
        hash
    }
}

impl Deref for Text {
    type Target = str;

    #[inline(always)]
    fn deref(&self) -> &str {
        self.as_str()
    }
}

impl AsRef<str> for Text {
    fn as_ref(&self) -> &str {
        self
    }
}

impl From<CompactString> for Text {
    #[inline]
    fn from(string: CompactString) -> Self {
        string.as_str().into()
    }
}

impl From<&str> for Text {
    #[inline(never)]
    fn from(string: &str) -> Self {
        match string.as_bytes() {
            &[byte] => Self::character(byte.into()),
            _ => Self::with_room(string, 0),
        }
    }
}

impl From<String> for Text {
    #[inline]
    fn from(string: String) -> Self {
        string.as_str().into()
    }
}

impl Default for Text {
    fn default() -> Self {
        crate::literal!("").clone()
    }
}

impl PartialEq for Text {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.is(other) || self.as_str() == other.as_str()
    }
}

impl Eq for Text {}

impl Hash for Text {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.as_str().hash(state);
    }
}

impl fmt::Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_str().fmt(f)
    }
}

impl fmt::Debug for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_str().fmt(f)
    }
}
