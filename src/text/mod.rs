//! The string type, and the case-insensitive names that syntax and values both use.

mod name;
mod position;

use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU32, AtomicU64};

use compact_str::CompactString;

use crate::heap::{Ref, Share};

pub use name::{Caseless, Hint, Literal, Name, caseless_cmp, caseless_eq};

/// An immutable string that is cheap to clone and remembers what was worked out about it.
///
/// `==` and `Hash` respect letter case; [`Text::same_key`] and [`Caseless`] ignore it.
#[derive(Clone)]
pub struct Text(Ref<Contents>);

struct Contents {
    string: CompactString,
    /// The hash of the upper-case form, or 0 until it is needed.
    key_hash: AtomicU32,
    /// The length in UTF-16 units, or `UNCOUNTED` until it is needed.
    units: AtomicU32,
    /// For interned text, a number that all its spellings share. Otherwise 0.
    family: u32,
    /// Where this was last found as the key of a large struct.
    hint: Hint,
    /// The last position looked up, so that a loop over the characters does not start over each time.
    cursor: AtomicU64,
}

const UNCOUNTED: u32 = u32::MAX;

impl Contents {
    #[inline]
    fn new(string: CompactString) -> Self {
        Self {
            string,
            key_hash: 0.into(),
            family: 0,
            hint: Hint::default(),
            units: UNCOUNTED.into(),
            cursor: 0.into(),
        }
    }
}

// SAFETY: shares its one allocation, whose contents are `Send` and `Sync`.
#[allow(unsafe_code)]
unsafe impl Share for Text {
    #[inline]
    fn share(&self) {
        self.0.share();
    }
}

impl Text {
    #[inline]
    pub fn as_str(&self) -> &str {
        &self.0.string
    }

    /// A copy of `string`, changed where it lies.
    #[inline]
    pub fn edited(string: &str, edit: impl FnOnce(&mut str)) -> Self {
        let mut copy = Self::from(string);
        if let Some(contents) = copy.0.get_mut() {
            edit(&mut contents.string);
        }
        copy
    }

    /// Appends in place when nothing else holds this string, so building one up takes linear time.
    pub fn push_str(&mut self, tail: &str) {
        match self.0.get_mut() {
            Some(contents) => {
                contents.string.push_str(tail);
                *contents.key_hash.get_mut() = 0;
                let units = contents.units.get_mut();
                if *units != UNCOUNTED {
                    *units += position::count_units(tail) as u32;
                }
            }
            None => {
                let mut string = CompactString::with_capacity(self.len() + tail.len());
                string.push_str(self);
                string.push_str(tail);
                *self = string.into();
            }
        }
    }

    /// Whether both are one allocation.
    #[inline]
    pub fn is(&self, other: &Self) -> bool {
        self.0.address() == other.0.address()
    }

    /// Whether both name the same variable or key.
    #[inline]
    pub fn same_key(&self, other: &Self) -> bool {
        self.is(other) || (self.key_hash() == other.key_hash() && self.same_letters(other))
    }

    /// As `same_key`, for when the hashes are known to match.
    #[inline(always)]
    pub fn same_letters(&self, other: &Self) -> bool {
        self.is_spelling_of(other) || caseless_eq(self, other)
    }

    /// Whether both are plainly one key: one allocation, or interned spellings of one name.
    #[inline(always)]
    pub fn is_spelling_of(&self, other: &Self) -> bool {
        self.is(other) || (self.0.family != 0 && self.0.family == other.0.family)
    }

    /// The hint for a key that is computed, and so has no site to keep one. Threads would fight over
    /// that of shared text.
    #[inline(always)]
    pub fn hint(&self) -> Option<&Hint> {
        self.0.identity().is_none().then(|| &self.0.hint)
    }

    /// A hash that ignores letter case.
    #[inline]
    pub fn key_hash(&self) -> u32 {
        match self.0.key_hash.load(Relaxed) {
            0 => self.compute_key_hash(),
            hash => hash,
        }
    }

    #[inline(never)]
    fn compute_key_hash(&self) -> u32 {
        // Seeded per process, because visitors choose keys in `url` and `form`.
        static SEED: std::sync::LazyLock<foldhash::fast::RandomState> =
            std::sync::LazyLock::new(Default::default);
        let hash = (name::hash_folded(self, &*SEED) as u32).max(1);
        self.0.key_hash.store(hash, Relaxed);
        hash
    }
}

impl Deref for Text {
    type Target = str;

    #[inline]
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
        Self(Ref::new(Contents::new(string)))
    }
}

impl From<&str> for Text {
    #[inline]
    fn from(string: &str) -> Self {
        CompactString::from(string).into()
    }
}

impl From<String> for Text {
    #[inline]
    fn from(string: String) -> Self {
        CompactString::from(string).into()
    }
}

impl Default for Text {
    fn default() -> Self {
        crate::literal!("").clone()
    }
}

impl PartialEq for Text {
    fn eq(&self, other: &Self) -> bool {
        self.as_str() == other.as_str()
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
