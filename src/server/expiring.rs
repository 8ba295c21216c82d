//! A bounded table of things that end when they have gone unused for a while.

use std::borrow::Borrow;
use std::hash::Hash;
use std::sync::Arc;
use std::time::Duration;

use foldhash::fast::RandomState;
use indexmap::IndexMap;

use crate::heap::budget;

/// How many entries are compared to choose one to make room with.
const SAMPLE: usize = 24;

/// So few entries are not what fills the memory. With more, those that were never used again make way
/// once it is half used, since each may hold all the variables of the request that made it.
const FEW: usize = 100;

pub struct Expiring<K, V> {
    entries: IndexMap<K, Entry<V>, RandomState>,
    capacity: usize,
}

struct Entry<V> {
    value: Arc<V>,
    expires: Duration,
    /// Whether it has been used since it was made. A load test makes many sessions that never are.
    revisited: bool,
}

/// The copy shares the values.
impl<K: Hash + Eq + Clone, V> Clone for Expiring<K, V> {
    fn clone(&self) -> Self {
        let copy = |(key, entry): (&K, &Entry<V>)| {
            (key.clone(), Entry { value: entry.value.clone(), ..*entry })
        };
        Self { entries: self.entries.iter().map(copy).collect(), capacity: self.capacity }
    }
}

impl<K: Hash + Eq, V> Expiring<K, V> {
    pub fn new(capacity: usize) -> Self {
        Self { entries: IndexMap::default(), capacity }
    }

    /// The entry, unless it has expired. It then lasts until `now + timeout`.
    pub fn renew<Q>(&mut self, key: &Q, now: Duration, timeout: Duration) -> Option<Arc<V>>
    where
        K: Borrow<Q>,
        Q: Hash + Eq + ?Sized,
    {
        let entry = self.entries.get_mut(key).filter(|entry| now <= entry.expires)?;
        (entry.expires, entry.revisited) = (now.saturating_add(timeout), true);
        Some(entry.value.clone())
    }

    pub fn is_live(&self, key: &K, now: Duration) -> bool {
        self.entries.get(key).is_some_and(|entry| now <= entry.expires)
    }

    /// Returns the entry that had to go for it, if any.
    #[must_use]
    pub fn insert(&mut self, key: K, value: Arc<V>, expires: Duration) -> Option<Arc<V>> {
        let displaced = self.remove(&key).or_else(|| self.make_room());
        self.entries.insert(key, Entry { value, expires, revisited: false });
        displaced
    }

    fn make_room(&mut self) -> Option<Arc<V>> {
        let count = self.entries.len();
        let is_full = count >= self.capacity;
        if !is_full && (count < FEW || !budget::is_half_used()) {
            return None;
        }
        let worth = |&index: &usize| (self.entries[index].revisited, self.entries[index].expires);
        let least = (0..SAMPLE).map(|_| fastrand::usize(..count)).min_by_key(worth);
        let least = least.filter(|&index| is_full || !self.entries[index].revisited)?;
        self.entries.swap_remove_index(least).map(|(_, entry)| entry.value)
    }

    pub fn rename(&mut self, old: &K, new: K) {
        if let Some(entry) = self.entries.swap_remove(old) {
            self.entries.insert(new, entry);
        }
    }

    pub fn remove(&mut self, key: &K) -> Option<Arc<V>> {
        self.entries.swap_remove(key).map(|entry| entry.value)
    }

    pub fn remove_expired(&mut self, now: Duration) -> Vec<Arc<V>> {
        let expired = self.entries.extract_if(.., |_, entry| entry.expires < now);
        expired.map(|(_, entry)| entry.value).collect()
    }

    pub fn remove_all(&mut self) -> Vec<Arc<V>> {
        self.entries.drain(..).map(|(_, entry)| entry.value).collect()
    }

    pub fn iter(&self) -> impl Iterator<Item = (&K, &Arc<V>)> {
        self.entries.iter().map(|(key, entry)| (key, &entry.value))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const MINUTE: Duration = Duration::from_secs(60);

    #[test]
    fn a_flood_of_entries_stays_bounded_and_spares_one_in_use() {
        let mut table = Expiring::new(100);
        assert!(table.insert(0, Arc::new(0), MINUTE).is_none());
        table.renew(&0, Duration::ZERO, MINUTE).unwrap();
        let displaced = (1..1000).filter_map(|key| table.insert(key, Arc::new(key), MINUTE * 2));
        assert_eq!(displaced.count(), 900);
        assert!(table.is_live(&0, MINUTE));
    }

    #[test]
    fn use_puts_the_end_off() {
        let mut table = Expiring::new(100);
        assert!(table.insert(0, Arc::new(0), MINUTE).is_none());
        table.renew(&0, MINUTE, MINUTE).unwrap();
        assert!(table.remove_expired(MINUTE * 2).is_empty());
        assert!(table.renew(&0, MINUTE * 3, MINUTE).is_none());
        assert_eq!(table.remove_expired(MINUTE * 3).len(), 1);
    }
}
