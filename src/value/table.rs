//! Keys and values in insertion order, found without regard to letter case.
//!
//! Most structs have a few keys, which a scan finds faster than a hash table would. A large table
//! leaves a gap where a key is removed, because closing it at once would make draining quadratic.

use std::hash::{BuildHasherDefault, Hash, Hasher};

use indexmap::{Equivalent, IndexMap};

use super::Value;
use crate::text::{Hint, Text};

const MOST_SCANNED: usize = 8;

pub(super) enum Table {
    Scanned(Vec<(Text, Value)>),
    Hashed(Box<Hashed>),
}

#[derive(Default)]
pub(super) struct Hashed {
    entries: IndexMap<Key, Value, BuildHasherDefault<Spread>>,
    gaps: usize,
    case_sensitive: bool,
}

enum Key {
    /// A key, and whether its letter case counts.
    Live(Text, bool),
    /// Numbered, since the map's keys must differ.
    Gap(usize),
}

#[inline(never)]
fn scan(entries: &[(Text, Value)], key: &Text) -> Option<usize> {
    let hash = key.key_hash();
    entries.iter().position(|(other, _)| other.key_hash() == hash && other.same_letters(key))
}

impl Hashed {
    #[inline(never)]
    fn position(&self, key: &Text) -> Option<usize> {
        let Some(hint) = key.hint() else { return self.entries.get_index_of(&Probe(key)) };
        if self.entries.get_index(hint.get()).is_some_and(|(other, _)| Probe(key).equivalent(other))
        {
            return Some(hint.get());
        }
        self.entries.get_index_of(&Probe(key)).inspect(|&index| hint.set(index))
    }
}

impl Default for Table {
    fn default() -> Self {
        Self::Scanned(Vec::new())
    }
}

impl Table {
    pub fn empty(case_sensitive: bool) -> Self {
        let hashed = || Self::Hashed(Box::new(Hashed { case_sensitive, ..Hashed::default() }));
        case_sensitive.then(hashed).unwrap_or_default()
    }

    #[inline]
    pub fn is_case_sensitive(&self) -> bool {
        matches!(self, Self::Hashed(hashed) if hashed.case_sensitive)
    }

    pub fn len(&self) -> usize {
        match self {
            Self::Scanned(entries) => entries.len(),
            Self::Hashed(hashed) => hashed.entries.len() - hashed.gaps,
        }
    }

    #[inline(always)]
    fn position(&self, key: &Text) -> Option<usize> {
        match self {
            Self::Scanned(entries) if entries.is_empty() => None,
            Self::Scanned(entries) => scan(entries, key),
            Self::Hashed(hashed) => hashed.position(key),
        }
    }

    #[inline(always)]
    fn entry(&self, index: usize) -> Option<(&Text, &Value)> {
        match self {
            Self::Scanned(entries) => entries.get(index).map(|(key, value)| (key, value)),
            Self::Hashed(hashed) => match hashed.entries.get_index(index)? {
                (Key::Live(key, _), value) => Some((key, value)),
                (Key::Gap(_), _) => None,
            },
        }
    }

    #[inline(always)]
    fn entry_mut(&mut self, index: usize) -> Option<(&Text, &mut Value)> {
        match self {
            Self::Scanned(entries) => entries.get_mut(index).map(|(key, value)| (&*key, value)),
            Self::Hashed(hashed) => match hashed.entries.get_index_mut(index)? {
                (Key::Live(key, _), value) => Some((key, value)),
                (Key::Gap(_), _) => None,
            },
        }
    }

    /// The value where `hint` points, if that is plainly this key.
    #[inline(always)]
    pub fn guess(&self, key: &Text, hint: &Hint) -> Option<&Value> {
        match self {
            Self::Scanned(entries) => entries
                .get(hint.get())
                .filter(|(other, _)| other.is_spelling_of(key))
                .map(|(_, value)| value),
            Self::Hashed(hashed) => hashed
                .entries
                .get_index(hint.get())
                .filter(|(other, _)| other.is_plainly(key))
                .map(|(_, value)| value),
        }
    }

    #[inline(always)]
    pub fn guess_mut(&mut self, key: &Text, hint: &Hint) -> Option<&mut Value> {
        match self {
            Self::Scanned(entries) => entries
                .get_mut(hint.get())
                .filter(|(other, _)| other.is_spelling_of(key))
                .map(|(_, value)| value),
            Self::Hashed(hashed) => hashed
                .entries
                .get_index_mut(hint.get())
                .filter(|(other, _)| other.is_plainly(key))
                .map(|(_, value)| value),
        }
    }

    #[inline(always)]
    fn find(&self, key: &Text, hint: Option<&Hint>) -> Option<usize> {
        let Some(hint) = hint else { return self.position(key) };
        if self.guess(key, hint).is_some() {
            Some(hint.get())
        } else {
            self.search(key, Some(hint))
        }
    }

    /// Finds a key that `hint` does not point to, and corrects that.
    #[inline(always)]
    fn search(&self, key: &Text, hint: Option<&Hint>) -> Option<usize> {
        // Threads share the hint, so it is written only when it is wrong.
        self.position(key).inspect(|&index| {
            if let Some(hint) = hint
                && index != hint.get()
            {
                hint.set(index);
            }
        })
    }

    #[inline(always)]
    pub fn get(&self, key: &Text, hint: Option<&Hint>) -> Option<&Value> {
        match hint.and_then(|hint| self.guess(key, hint)) {
            None => self.entry(self.search(key, hint)?).map(|(_, value)| value),
            guessed => guessed,
        }
    }

    #[inline(always)]
    pub fn get_mut(&mut self, key: &Text, hint: Option<&Hint>) -> Option<&mut Value> {
        self.entry_mut(self.find(key, hint)?).map(|(_, value)| value)
    }

    /// Adds a key that is not there yet.
    #[inline(always)]
    pub fn push(&mut self, key: Text, value: Value) {
        match self {
            Self::Scanned(entries) if entries.len() < MOST_SCANNED => entries.push((key, value)),
            _ => self.push_hashed(key, value),
        }
    }

    fn push_hashed(&mut self, key: Text, value: Value) {
        match self {
            Self::Hashed(hashed) => {
                drop(hashed.entries.insert(Key::Live(key, hashed.case_sensitive), value))
            }
            Self::Scanned(entries) => {
                let all = entries.drain(..).chain([(key, value)]);
                let entries = all.map(|(key, value)| (Key::Live(key, false), value)).collect();
                *self = Self::Hashed(Box::new(Hashed { entries, ..Hashed::default() }));
            }
        }
    }

    #[inline(always)]
    pub fn insert(&mut self, key: Text, value: Value) {
        match self.get_mut(&key, None) {
            Some(old) => *old = value,
            None => self.push(key, value),
        }
    }

    pub fn remove(&mut self, key: &Text) -> Option<Value> {
        let index = self.position(key)?;
        let hashed = match self {
            Self::Scanned(entries) => return Some(entries.remove(index).1),
            Self::Hashed(hashed) => hashed,
        };
        let value = std::mem::take(&mut hashed.entries[index]);
        hashed.entries.replace_index(index, Key::Gap(index)).ok()?;
        hashed.gaps += 1;
        if hashed.gaps * 2 > hashed.entries.len() {
            hashed.entries.retain(|key, _| matches!(key, Key::Live(..)));
            hashed.entries.shrink_to(hashed.entries.len() * 2);
            hashed.gaps = 0;
        }
        Some(value)
    }

    /// The entries of a small table.
    #[inline(always)]
    pub fn scanned(&self) -> Option<&[(Text, Value)]> {
        match self {
            Self::Scanned(entries) => Some(entries),
            Self::Hashed(_) => None,
        }
    }

    pub fn to_vec(&self) -> Vec<(Text, Value)> {
        let copy = |(key, value): (&Text, &Value)| (key.clone(), value.clone());
        match self {
            Self::Scanned(entries) => {
                entries.iter().map(|(key, value)| copy((key, value))).collect()
            }
            Self::Hashed(_) => self.iter().map(copy).collect(),
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = (&Text, &Value)> {
        let end = match self {
            Self::Scanned(entries) => entries.len(),
            Self::Hashed(hashed) => hashed.entries.len(),
        };
        (0..end).filter_map(|index| self.entry(index))
    }
}

impl FromIterator<(Text, Value)> for Table {
    #[inline]
    fn from_iter<I: IntoIterator<Item = (Text, Value)>>(entries: I) -> Self {
        let entries: Vec<_> = entries.into_iter().collect();
        let is_new = |(index, (key, _)): (usize, &(Text, Value))| {
            !entries[..index].iter().any(|(other, _)| other.same_key(key))
        };
        if entries.len() <= MOST_SCANNED && entries.iter().enumerate().all(is_new) {
            return Self::Scanned(entries);
        }
        let mut table = Self::default();
        entries.into_iter().for_each(|(key, value)| table.insert(key, value));
        table
    }
}

impl Key {
    #[inline(always)]
    fn is_plainly(&self, key: &Text) -> bool {
        matches!(self, Self::Live(text, false) if text.is_spelling_of(key))
    }
}

impl PartialEq for Key {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Live(text, _), _) => Probe(text).equivalent(other),
            (Self::Gap(a), Self::Gap(b)) => a == b,
            (Self::Gap(_), Self::Live(..)) => false,
        }
    }
}

impl Eq for Key {}

impl Hash for Key {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            Self::Live(text, _) => Probe(text).hash(state),
            Self::Gap(number) => number.hash(state),
        }
    }
}

/// A key brings its hash with it, so this only spreads that over a whole word.
#[derive(Default)]
struct Spread(u64);

impl Hasher for Spread {
    #[inline(always)]
    fn write_u32(&mut self, hash: u32) {
        self.0 = (self.0 ^ u64::from(hash)).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    }

    fn write(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.write_u32(byte.into()));
    }

    #[inline(always)]
    fn finish(&self) -> u64 {
        self.0
    }
}

/// A borrowed key to look up with.
struct Probe<'a>(&'a Text);

impl Hash for Probe<'_> {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u32(self.0.key_hash());
    }
}

impl Equivalent<Key> for Probe<'_> {
    #[inline(always)]
    fn equivalent(&self, key: &Key) -> bool {
        match key {
            Key::Live(text, false) => text.same_key(self.0),
            Key::Live(text, true) => text == self.0,
            Key::Gap(_) => false,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn behaves_as_a_list_of_pairs_through_growth_and_removal() {
        let mut random = fastrand::Rng::with_seed(1);
        let (mut table, mut model) = (Table::default(), Vec::<String>::new());
        let hint = Hint::default();
        for _ in 0..3000 {
            let key = format!("k{}", random.u8(..40));
            let known = model.iter().position(|other| *other == key);
            let upper = Text::from(key.to_uppercase());
            assert_eq!(table.get(&upper, Some(&hint)).is_some(), known.is_some());
            match known {
                Some(index) => drop((table.remove(&upper).unwrap(), model.remove(index))),
                None => {
                    table.insert(key.as_str().into(), Value::Null);
                    model.push(key);
                }
            }
            assert!(table.iter().map(|(key, _)| key.as_str()).eq(model.iter()));
            assert_eq!(table.len(), model.len());
        }
    }
}
