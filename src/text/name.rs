//! Names and literals: the text that a syntax tree holds.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::sync::LazyLock;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use compact_str::CompactString;
use foldhash::HashMap;
use parking_lot::Mutex;

use super::case::{caseless_eq, folded};
use super::{Notes, Text};
use crate::heap::{Shared, Str};

/// A `&'static Text` for a string literal, made once: `person.get(literal!("name"))`.
macro_rules! literal {
    ($string:expr) => {{
        static LITERAL: std::sync::LazyLock<$crate::text::Literal> =
            std::sync::LazyLock::new(|| $crate::text::Literal::interned($string));
        &**LITERAL as &'static $crate::text::Text
    }};
}
pub(crate) use literal;

/// Whether a variable's name may have this character in it.
pub fn is_in_name(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '$')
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
        let mut notes = Notes::default();
        if string.len() <= LONGEST_KEY {
            let next = families.len() as u32 + 1;
            notes.family = (*families.entry(folded(string)).or_insert(next)).into();
        }
        let literal = Self(Shared::new(Text(Str::new(string, 0, notes).immortal())));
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
