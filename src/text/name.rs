//! Names, literals, and comparison that ignores letter case.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{BuildHasher, Hash, Hasher};
use std::ops::Deref;
use std::sync::LazyLock;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use compact_str::CompactString;
use foldhash::HashMap;
use parking_lot::Mutex;

use super::{Contents, Text};
use crate::heap::{Ref, Shared};

/// A `&'static Text` for a string literal, made once: `person.get(literal!("name"))`.
#[macro_export]
macro_rules! literal {
    ($string:expr) => {{
        static LITERAL: std::sync::LazyLock<$crate::text::Literal> =
            std::sync::LazyLock::new(|| $crate::text::Literal::interned($string));
        &**LITERAL as &'static $crate::text::Text
    }};
}

/// Text in a syntax tree, which threads share.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Literal(Shared<Text>);

#[derive(Default)]
struct Interned {
    literals: HashMap<CompactString, Literal>,
    /// By the upper-case form.
    families: HashMap<CompactString, u32>,
}

impl Literal {
    pub fn new(string: &str) -> Self {
        Self(Shared::new(string.into()))
    }

    /// The one immortal copy of this text: free to clone, and equal to its twins by address.
    pub fn interned(string: &str) -> Self {
        /// Longer text is seldom a key, and is not worth folding.
        const LONGEST_KEY: usize = 64;
        static INTERNED: LazyLock<Mutex<Interned>> = LazyLock::new(Default::default);
        let Interned { literals, families } = &mut *INTERNED.lock();
        if let Some(literal) = literals.get(string) {
            return literal.clone();
        }
        let mut contents = Contents::new(string.into());
        if string.len() <= LONGEST_KEY {
            let next = families.len() as u32 + 1;
            contents.family = *families.entry(folded(string)).or_insert(next);
        }
        let literal = Self(Shared::new(Text(Ref::immortal(contents))));
        literals.insert(string.into(), literal.clone());
        literal
    }
}

impl Deref for Literal {
    type Target = Text;

    #[inline]
    fn deref(&self) -> &Text {
        &self.0
    }
}

impl fmt::Debug for Literal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// An identifier. It is compared and hashed without regard to case, and displayed as written.
#[derive(Clone)]
pub struct Name {
    /// In upper case, which is how CFML stores a key that was not quoted.
    pub key: Literal,
    pub spelled: Literal,
}

impl Name {
    pub fn new(spelled: &str) -> Self {
        Self { key: Literal::new(&folded(spelled)), spelled: Literal::new(spelled) }
    }

    pub fn interned(spelled: &str) -> Self {
        Self { key: Literal::interned(&folded(spelled)), spelled: Literal::interned(spelled) }
    }

    pub fn is(&self, word: &str) -> bool {
        caseless_eq(&self.key, word)
    }
}

impl PartialEq for Name {
    fn eq(&self, other: &Self) -> bool {
        self.key == other.key
    }
}

impl Eq for Name {}

impl Hash for Name {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.key.hash(state);
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.spelled)
    }
}

impl fmt::Debug for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.spelled)
    }
}

/// Where an access site last found its key. It is only a guess, and is checked on each use.
#[derive(Debug, Default)]
pub struct Hint(AtomicU32);

impl Hint {
    #[inline]
    pub fn get(&self) -> usize {
        self.0.load(Relaxed) as usize
    }

    #[inline]
    pub fn set(&self, index: usize) {
        self.0.store(index as u32, Relaxed);
    }
}

/// Text as the key of a hash map that ignores letter case.
#[derive(Clone, Debug)]
pub struct Caseless<T>(pub T);

impl<T: Deref<Target = Text>> PartialEq for Caseless<T> {
    fn eq(&self, other: &Self) -> bool {
        self.0.same_key(&other.0)
    }
}

impl<T: Deref<Target = Text>> Eq for Caseless<T> {}

impl<T: Deref<Target = Text>> Hash for Caseless<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u32(self.0.key_hash());
    }
}

/// One character for one, as Java folds case: `ß` stays `ß`.
fn fold(c: char) -> char {
    let mut upper = c.to_uppercase();
    if upper.len() == 1 { upper.next().unwrap_or(c) } else { c }
}

fn folded(string: &str) -> CompactString {
    string.chars().map(fold).collect()
}

/// Setting this bit in every byte maps both cases of an ASCII letter to one.
const CASE_BITS: u64 = 0x2020_2020_2020_2020;
const NON_ASCII_BITS: u64 = 0x8080_8080_8080_8080;

/// Visits words that together hold every byte. They may overlap.
#[inline(always)]
fn for_each_word(bytes: &[u8], mut visit: impl FnMut(u64)) {
    if let Some(last) = bytes.last_chunk() {
        bytes[..bytes.len() - 1]
            .as_chunks()
            .0
            .iter()
            .for_each(|word| visit(u64::from_le_bytes(*word)));
        visit(u64::from_le_bytes(*last));
    } else if let (Some(first), Some(last)) = (bytes.first_chunk(), bytes.last_chunk()) {
        visit(u64::from(u32::from_le_bytes(*first)) << 32 | u64::from(u32::from_le_bytes(*last)));
    } else {
        visit(bytes.iter().fold(0, |word, &byte| word << 8 | u64::from(byte)));
    }
}

/// `str::is_ascii` goes a byte at a time through a short string.
#[inline(always)]
pub(super) fn is_ascii(string: &str) -> bool {
    let mut seen = 0;
    for_each_word(string.as_bytes(), |word| seen |= word);
    seen & NON_ASCII_BITS == 0
}

#[inline(always)]
pub(super) fn hash_folded(string: &str, seed: &impl BuildHasher) -> u64 {
    let hash = |string: &str| {
        let (mut hasher, mut seen) = (seed.build_hasher(), 0);
        hasher.write_usize(string.len());
        for_each_word(string.as_bytes(), |word| {
            seen |= word;
            hasher.write_u64(word | CASE_BITS);
        });
        (hasher.finish(), seen & NON_ASCII_BITS == 0)
    };
    match hash(string) {
        (hash, true) => hash,
        _ => hash(&folded(string)).0,
    }
}

#[inline]
pub fn caseless_eq(a: &str, b: &str) -> bool {
    a == b || caseless_cmp(a, b).is_eq()
}

pub fn caseless_cmp(a: &str, b: &str) -> Ordering {
    for (index, (x, y)) in a.bytes().zip(b.bytes()).enumerate() {
        if !(x | y).is_ascii() {
            let lower = |c| fold(c).to_lowercase().next();
            return a[index..].chars().map(lower).cmp(b[index..].chars().map(lower));
        }
        match x.to_ascii_lowercase().cmp(&y.to_ascii_lowercase()) {
            Ordering::Equal => {}
            order => return order,
        }
    }
    a.len().cmp(&b.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_ignore_case_in_any_alphabet() {
        for (a, b) in [("userName_1", "USERNAME_1"), ("café", "CAFÉ"), ("ıd", "ID")] {
            assert!(Text::from(a).same_key(&b.into()), "{a} and {b}");
        }
        for (a, b) in [("a[", "a{"), ("café", "cafe"), ("straße", "STRASSE")] {
            assert!(!Text::from(a).same_key(&b.into()), "{a} and {b}");
        }
    }
}
