//! Keys and values in insertion order, found without regard to letter case.
//!
//! Most structs have a few keys, which a scan finds faster than a hash table would. A large table
//! leaves a gap where a key is removed, because closing it at once would make draining quadratic.

use std::hash::{BuildHasherDefault, Hash, Hasher};

use indexmap::IndexMap;
use indexmap::map::RawEntryApiV1;

use super::Value;
use crate::heap::{Edit, field, shareable};
use crate::text::{Hint, Text};

const MOST_SCANNED: usize = 24;

/// One of `scanned` and `hashed` holds the entries, and the other is empty.
#[derive(Clone, Default)]
pub(super) struct Table {
    scanned: Vec<(Text, Value)>,
    hashed: Option<Box<Hashed>>,
    /// A bit for the hash of each key that was ever added. A name is often looked for in several
    /// scopes that lack it, and this tells so at once.
    filter: u64,
}

#[derive(Clone, Default)]
struct Hashed {
    entries: IndexMap<Key, Value, BuildHasherDefault<Spread>>,
    gaps: usize,
    case_sensitive: bool,
}

#[derive(Clone)]
enum Key {
    /// A key, and whether its letter case counts.
    Live(Text, bool),
    /// Numbered, since the map's keys must differ.
    Gap(usize),
}

shareable!(struct Table { scanned, hashed, filter });
shareable!(struct Hashed { entries, gaps, case_sensitive });
shareable!(enum Key { Live { 0: text, 1: case_sensitive }, Gap { 0: number } });

#[inline(always)]
fn filter_bit(key: &Text) -> u64 {
    1 << (key.key_hash() % 64)
}

/// Each key in a table has been hashed, for the filter.
#[inline(never)]
fn scan(entries: &[(Text, Value)], key: &Text) -> Option<usize> {
    let hash = key.key_hash();
    entries.iter().position(|(other, _)| other.known_key_hash() == hash && other.same_letters(key))
}

impl Hashed {
    #[inline(never)]
    fn position(&self, key: &Text) -> Option<usize> {
        let hint = key.hint();
        let (hash, guessed) = (key.key_hash(), hint.map_or(usize::MAX, Hint::get));
        if self.entries.get_index(guessed).is_some_and(|(other, _)| other.is(key, hash)) {
            return Some(guessed);
        }
        let index = self.entries.raw_entry_v1().index_from_hash(
            spread(hash),
            #[inline(always)]
            |other| other.is(key, hash),
        )?;
        hint.inspect(|hint| hint.set(index));
        Some(index)
    }
}

impl<'a> Edit<'a, Hashed> {
    #[inline(always)]
    fn entries(self) -> Edit<'a, IndexMap<Key, Value, BuildHasherDefault<Spread>>> {
        field!(self, Hashed.entries)
    }

    fn remove(mut self, index: usize) -> Option<Value> {
        let mut gaps = self.gaps + 1;
        let mut entries = self.reborrow().entries();
        let value = entries.reborrow().value_at(index)?.rewrite(std::mem::take);
        entries.replace_key(index, Key::Gap(index))?;
        if gaps * 2 > entries.len() {
            entries.rewrite(|entries| {
                entries.retain(|key, _| matches!(key, Key::Live(..)));
                entries.shrink_to(entries.len() * 2);
            });
            gaps = 0;
        }
        *field!(self, Hashed.gaps) = gaps;
        Some(value)
    }
}

impl Table {
    pub fn empty(case_sensitive: bool) -> Self {
        let hashed = || Box::new(Hashed { case_sensitive, ..Hashed::default() });
        Self { hashed: case_sensitive.then(hashed), ..Self::default() }
    }

    #[inline(always)]
    pub fn with_room(entries: usize) -> Self {
        Self { scanned: Vec::with_capacity(entries.min(MOST_SCANNED)), ..Self::default() }
    }

    /// Gives this empty table the keys of another, and what `map` gives for each value.
    #[inline(always)]
    pub fn fill_like(&mut self, model: &Self, mut map: impl FnMut(&Value) -> Value) {
        match model.scanned() {
            Some(entries) => {
                self.scanned.extend(entries.iter().map(|(key, value)| (key.clone(), map(value))));
                self.filter = model.filter;
            }
            None => model.iter().for_each(|(key, value)| self.insert(key.clone(), map(value))),
        }
    }

    /// Does what dropping it would, with fewer calls.
    #[inline(always)]
    pub fn drop_entries(&mut self) {
        while let Some((_key, value)) = self.scanned.pop() {
            value.discard();
        }
        self.hashed = None;
    }

    #[inline]
    pub fn is_case_sensitive(&self) -> bool {
        self.hashed.as_ref().is_some_and(|hashed| hashed.case_sensitive)
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.hashed.as_ref().map_or(self.scanned.len(), |hashed| hashed.entries.len() - hashed.gaps)
    }

    #[inline(always)]
    pub fn plainly_lacks(&self, key: &Text) -> bool {
        self.filter & filter_bit(key) == 0
    }

    #[inline(always)]
    fn position(&self, key: &Text) -> Option<usize> {
        match &self.hashed {
            _ if self.plainly_lacks(key) => None,
            None => scan(&self.scanned, key),
            Some(hashed) => hashed.position(key),
        }
    }

    /// The value at `index`, if that is plainly this key's.
    #[inline(always)]
    pub fn guess(&self, key: &Text, index: usize) -> Option<&Value> {
        if let Some((other, value)) = self.scanned.get(index) {
            return other.is_spelling_of(key).then_some(value);
        }
        let (other, value) = self.hashed.as_ref()?.entries.get_index(index)?;
        other.is_plainly(key).then_some(value)
    }

    #[inline(always)]
    pub fn guess_mut(&mut self, key: &Text, index: usize) -> Option<&mut Value> {
        if let Some((other, value)) = self.scanned.get_mut(index) {
            return other.is_spelling_of(key).then_some(value);
        }
        let (other, value) = self.hashed.as_mut()?.entries.get_index_mut(index)?;
        other.is_plainly(key).then_some(value)
    }

    /// The index of a key. Where `hint` points elsewhere, it is corrected.
    #[inline(always)]
    fn find(&self, key: &Text, hint: Option<&Hint>) -> Option<usize> {
        let Some(hint) = hint else { return self.position(key) };
        let guessed = hint.get();
        if self.guess(key, guessed).is_some() {
            return Some(guessed);
        }
        // Threads share the hint, so it is written only when it is wrong.
        self.position(key).inspect(|&index| {
            if index != guessed {
                hint.set(index);
            }
        })
    }

    #[inline(always)]
    pub fn get(&self, key: &Text, hint: Option<&Hint>) -> Option<&Value> {
        if let found @ Some(_) = hint.and_then(|hint| self.guess(key, hint.get())) {
            return found;
        }
        let index = self.find(key, hint)?;
        match &self.hashed {
            None => self.scanned.get(index).map(|(_, value)| value),
            Some(hashed) => hashed.entries.get_index(index).map(|(_, value)| value),
        }
    }

    #[inline(always)]
    pub fn get_mut(&mut self, key: &Text, hint: Option<&Hint>) -> Option<&mut Value> {
        let index = self.find(key, hint)?;
        match &mut self.hashed {
            None => self.scanned.get_mut(index).map(|(_, value)| value),
            Some(hashed) => hashed.entries.get_index_mut(index).map(|(_, value)| value),
        }
    }

    #[inline(always)]
    pub fn insert(&mut self, key: Text, value: Value) {
        Edit::from(self).insert(key, value);
    }

    /// The entries of a small table.
    #[inline(always)]
    pub fn scanned(&self) -> Option<&[(Text, Value)]> {
        self.hashed.is_none().then_some(&self.scanned)
    }

    #[inline]
    pub fn first(&self) -> Option<&Value> {
        let first = self.scanned.first().map(|(_, value)| value);
        first.or_else(|| self.iter().next().map(|(_, value)| value))
    }

    pub fn to_vec(&self) -> Vec<(Text, Value)> {
        let copy = |(key, value): (&Text, &Value)| (key.clone(), value.clone());
        self.scanned().map_or_else(|| self.iter().map(copy).collect(), <[_]>::to_vec)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&Text, &Value)> {
        let hashed = self.hashed.iter().flat_map(|hashed| &hashed.entries);
        let live = hashed.filter_map(|(key, value)| match key {
            Key::Live(key, _) => Some((key, value)),
            Key::Gap(_) => None,
        });
        self.scanned.iter().map(|(key, value)| (key, value)).chain(live)
    }
}

impl<'a> Edit<'a, Table> {
    #[inline(always)]
    fn hashed(self) -> Option<Edit<'a, Hashed>> {
        field!(self, Table.hashed).boxed()
    }

    /// The place of a key's value.
    #[inline(always)]
    pub(super) fn place(self, key: &Text, hint: Option<&Hint>) -> Option<Edit<'a, Value>> {
        let index = self.find(key, hint)?;
        match self.hashed {
            None => field!(self, Table.scanned).value_at(index),
            Some(_) => self.hashed()?.entries().value_at(index),
        }
    }

    /// Adds a key that is not there yet.
    #[inline(always)]
    pub(super) fn push(mut self, key: Text, value: Value) {
        *field!(self.reborrow(), Table.filter) |= filter_bit(&key);
        // A hashed table has no room here. Growing is apart, so that the pair stays in registers.
        if self.scanned.len() < self.scanned.capacity() {
            field!(self, Table.scanned).push(key, value);
        } else {
            self.grow_and_push(key, value);
        }
    }

    #[inline(never)]
    fn grow_and_push(mut self, key: Text, value: Value) {
        let length = self.scanned.len();
        if self.hashed.is_none() && length < MOST_SCANNED {
            return field!(self, Table.scanned).rewrite(|scanned| {
                scanned.reserve_exact(length.max(4).min(MOST_SCANNED - length));
                scanned.push((key, value));
            });
        }
        if self.hashed.is_none() {
            self.rewrite(|table| {
                let scanned = std::mem::take(&mut table.scanned).into_iter();
                let entries = scanned.map(|(key, value)| (Key::Live(key, false), value)).collect();
                table.hashed = Some(Box::new(Hashed { entries, ..Hashed::default() }));
            });
        }
        let hashed = self.hashed().expect("it has just been made");
        let key = Key::Live(key, hashed.case_sensitive);
        hashed.entries().insert(key, value);
    }

    #[inline(always)]
    pub(super) fn insert(self, key: Text, value: Value) {
        #[inline(never)]
        fn replace_or_push(mut table: Edit<Table>, key: Text, value: Value) {
            match table.reborrow().place(&key, None) {
                Some(mut place) => place.rewrite(|old| *old = value),
                None => table.push(key, value),
            }
        }
        if self.plainly_lacks(&key) {
            self.push(key, value)
        } else {
            replace_or_push(self, key, value)
        }
    }

    pub(super) fn remove(self, key: &Text) -> Option<Value> {
        let index = self.position(key)?;
        match self.hashed {
            None => Some(field!(self, Table.scanned).remove(index).1),
            Some(_) => self.hashed()?.remove(index),
        }
    }
}

impl From<Vec<(Text, Value)>> for Table {
    #[inline]
    fn from(entries: Vec<(Text, Value)>) -> Self {
        let mut filter = 0;
        let is_new = |(index, (key, _)): (usize, &(Text, Value))| {
            let bit = filter_bit(key);
            let may_repeat = filter & bit != 0;
            filter |= bit;
            !(may_repeat && scan(&entries[..index], key).is_some())
        };
        if entries.capacity() <= MOST_SCANNED && entries.iter().enumerate().all(is_new) {
            return Self { scanned: entries, hashed: None, filter };
        }
        entries.into_iter().collect()
    }
}

impl FromIterator<(Text, Value)> for Table {
    #[inline]
    fn from_iter<I: IntoIterator<Item = (Text, Value)>>(entries: I) -> Self {
        let entries = entries.into_iter();
        let mut table = Self::with_room(entries.size_hint().0);
        entries.for_each(|(key, value)| table.insert(key, value));
        table
    }
}

impl Key {
    /// `hash` is that of `key`.
    #[inline(always)]
    fn is(&self, key: &Text, hash: u32) -> bool {
        match self {
            Self::Live(text, false) => text.known_key_hash() == hash && text.same_letters(key),
            Self::Live(text, true) => text == key,
            Self::Gap(_) => false,
        }
    }

    #[inline(always)]
    fn is_plainly(&self, key: &Text) -> bool {
        matches!(self, Self::Live(text, false) if text.is_spelling_of(key))
    }
}

impl PartialEq for Key {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Live(text, _), _) => other.is(text, text.key_hash()),
            (Self::Gap(a), Self::Gap(b)) => a == b,
            (Self::Gap(_), Self::Live(..)) => false,
        }
    }
}

impl Eq for Key {}

impl Hash for Key {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            Self::Live(text, _) => state.write_u32(text.key_hash()),
            Self::Gap(number) => number.hash(state),
        }
    }
}

/// A key brings its hash with it, so this only spreads that over a whole word.
#[derive(Default)]
struct Spread(u64);

#[inline(always)]
fn spread(hash: u32) -> u64 {
    u64::from(hash).wrapping_mul(0x9E37_79B9_7F4A_7C15)
}

impl Hasher for Spread {
    #[inline(always)]
    fn write_u32(&mut self, hash: u32) {
        self.0 = spread(self.0 as u32 ^ hash);
    }

    fn write(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.write_u32(byte.into()));
    }

    #[inline(always)]
    fn finish(&self) -> u64 {
        self.0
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
            let key = format!("k{}", random.u8(..80));
            let known = model.iter().position(|other| *other == key);
            let upper = Text::from(key.to_uppercase());
            assert_eq!(table.get(&upper, Some(&hint)).is_some(), known.is_some());
            match known {
                Some(index) => {
                    drop((Edit::from(&mut table).remove(&upper).unwrap(), model.remove(index)))
                }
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
