//! Remembers what the disk said, so that a busy server seldom asks it.

use std::ffi::{OsStr, OsString};
use std::path::Path;
use std::time::{Duration, Instant};

use foldhash::fast::RandomState;
use indexmap::{Equivalent, IndexMap};
use parking_lot::RwLock;

/// An answer is trusted for this many times as long as it took to get. So the disk takes a few
/// percent of a server's time at most, and yet an edit shows sooner than anybody can ask for it.
const TRUST_FACTOR: u32 = 50;
const LONGEST_TRUST: Duration = Duration::from_millis(200);

/// Visitors choose the paths, so the table starts afresh when it is full, and skips long ones.
const CAPACITY: usize = 10_000;
const LONGEST_PATH: usize = 1_024;

/// Answers by a folder and a path within it.
pub struct DiskCache<V> {
    answers: RwLock<IndexMap<(OsString, String), Answer<V>, RandomState>>,
    /// Whether the disk may change. If not, each question is asked once.
    follows_edits: bool,
}

struct Answer<V> {
    value: V,
    trusted_until: Option<Instant>,
}

#[derive(Hash)]
struct Question<'a>(&'a OsStr, &'a str);

impl Equivalent<(OsString, String)> for Question<'_> {
    fn equivalent(&self, (folder, path): &(OsString, String)) -> bool {
        // An empty string points to no memory, and that makes some processors' `memcmp` very slow.
        let same = |a: &OsStr, b: &OsStr| a.len() == b.len() && (a.is_empty() || a == b);
        same(self.0, folder) && same(self.1.as_ref(), path.as_ref())
    }
}

impl<V: Clone> DiskCache<V> {
    pub fn new(follows_edits: bool) -> Self {
        Self { answers: RwLock::default(), follows_edits }
    }

    pub fn get(&self, folder: &Path, path: &str, ask: impl FnOnce() -> V) -> V {
        let now = self.follows_edits.then(Instant::now);
        if let Some(answer) = self.answers.read().get(&Question(folder.as_os_str(), path))
            && now <= answer.trusted_until
        {
            return answer.value.clone();
        }
        let value = ask();
        if path.len() <= LONGEST_PATH {
            let trusted_until =
                now.map(|now| now + LONGEST_TRUST.min(now.elapsed() * TRUST_FACTOR));
            let mut answers = self.answers.write();
            if answers.len() >= CAPACITY {
                answers.clear();
            }
            answers.insert(
                (folder.into(), path.into()),
                Answer { value: value.clone(), trusted_until },
            );
        }
        value
    }
}
