//! Recognises a file that has already been read by another path.
//!
//! A page sees the path that led to it, and its relative paths start there. So a file behind a
//! symbolic link is parsed once for each path. The later sources are aliases of the first, and
//! [`Span::original`](crate::diagnostic::Span::original) gives one answer for them all.

use std::path::Path;
use std::sync::{Arc, Weak};

use foldhash::HashMap;
use parking_lot::Mutex;

use super::paths;
use crate::diagnostic::Source;

/// The sources that are no aliases, by their real path in lower case.
#[derive(Default)]
pub struct Originals(Mutex<HashMap<String, Vec<Weak<Source>>>>);

impl Originals {
    /// `source` itself, or an alias if the same text has been read from the same file before.
    pub fn identify(&self, source: Arc<Source>, real_path: &Path) -> Arc<Source> {
        let mut originals = self.0.lock();
        // Only the system knows whether this disk ignores letter case, so it has the last word.
        let candidates = originals.entry(real_path.to_string_lossy().to_lowercase()).or_default();
        candidates.retain(|candidate| candidate.strong_count() > 0);
        let is_same = |other: &Arc<Source>| {
            other.text() == source.text() && paths::is_same(other.path(), source.path())
        };
        if let Some(original) = candidates.iter().filter_map(Weak::upgrade).find(is_same) {
            return original.alias(source.path());
        }
        candidates.push(Arc::downgrade(&source));
        source
    }
}
