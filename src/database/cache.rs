//! The results that `cachedWithin` keeps, for one server.

use std::time::Duration;

use indexmap::IndexMap;
use parking_lot::Mutex;

use super::reply::SharedReply;
use super::{Database, Reply, Statement};
use crate::concurrency::{self, Access, AccessKind, Part, Seen};
use crate::heap::budget;
use crate::limits;
use crate::text::Text;
use crate::value::Result;

/// The cache takes at most one part in so many of the memory.
const LARGEST_SHARE: usize = limits::MEMORY_BYTES / limits::QUERY_CACHE_BYTES;

#[derive(Default)]
pub struct Cache(Mutex<Entries>);

#[derive(Clone, Default)]
struct Entries {
    /// Oldest first, by the database's number and all that shapes the result.
    results: IndexMap<(usize, String), Entry>,
    bytes: usize,
    identity: Option<u32>,
}

#[derive(Clone)]
struct Entry {
    made: Duration,
    bytes: usize,
    reply: SharedReply,
}

impl Cache {
    pub fn copy(&self) -> Self {
        self.identity();
        Self(self.0.lock().clone().into())
    }

    pub fn return_to(&self, copy: &Self) {
        *self.0.lock() = copy.0.lock().clone();
    }

    /// What the scheduler knows it by.
    pub fn identity(&self) -> u32 {
        *self.0.lock().identity.get_or_insert_with(concurrency::new_identity)
    }

    /// Each statement with its parameters, and the result that is kept for it.
    pub fn results(&self) -> Vec<(String, Reply)> {
        let entries = self.0.lock();
        entries
            .results
            .iter()
            .map(|((_, key), it)| (key.clone(), it.reply.clone().into()))
            .collect()
    }

    /// The statement's result if that is young enough, and otherwise what `run` gives.
    pub(super) fn get_or_run(
        &self,
        database: &Database,
        statement: &Statement,
        age: Duration,
        run: impl FnOnce() -> Result<Reply>,
    ) -> Result<Reply> {
        let Statement { text, parameters, options, .. } = statement;
        let key = (database.number, format!("{:?}", (text, parameters, options.max_rows)));
        let name = Text::from(&**text);
        let cached = self.step(&name, AccessKind::Read, |entries| {
            let entry = entries.results.get(&key)?;
            (concurrency::now().saturating_sub(entry.made) < age).then(|| entry.reply.clone())
        });
        if let Some(reply) = cached {
            return Ok(Reply { cached: true, ..reply.into() });
        }
        let reply = run()?;
        self.step(&name, AccessKind::Write, |entries| {
            entries.bytes -= entries.results.shift_remove(&key).map_or(0, |old| old.bytes);
            if !age.is_zero() {
                entries.insert(key, reply.clone());
            }
        });
        Ok(reply)
    }

    /// Requests share the cache, so the scheduler must hear of each use.
    fn step<R>(&self, name: &Text, kind: AccessKind, action: impl FnOnce(&mut Entries) -> R) -> R {
        let access = Access { container: self.identity(), part: Part::Key(name), kind };
        concurrency::about_to(access);
        let result = action(&mut self.0.lock());
        concurrency::did(access, Seen::Other(0), &|| "a cached query".into());
        result
    }
}

impl Entries {
    fn insert(&mut self, key: (usize, String), reply: Reply) {
        let bytes = size_of::<Entry>() + key.1.len() + reply.bytes();
        self.bytes += bytes;
        self.results.insert(key, Entry { made: concurrency::now(), bytes, reply: reply.share() });
        // No page can empty the cache, so it must leave room under a lower limit on memory too.
        let room = budget::limit().min(limits::MEMORY_BYTES) / LARGEST_SHARE;
        // Dropping half at a time keeps the cost of each insert constant.
        while self.bytes > room {
            let oldest = self.results.drain(..self.results.len().div_ceil(2));
            self.bytes -= oldest.map(|(_, entry)| entry.bytes).sum::<usize>();
        }
    }
}
