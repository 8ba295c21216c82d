//! The folders that an application adds to the web root as places to look for files.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::paths::{self, SLASHES};
use crate::text::caseless_eq;

pub struct Mappings {
    /// The folder of the application's file, or of the page if there is none.
    pub application_folder: Arc<Path>,
    /// The application's `componentPaths`, as they were written.
    pub component_folders: Vec<String>,
    /// The longest prefix comes first.
    entries: Vec<Mapping>,
}

struct Mapping {
    /// Without its slashes.
    prefix: String,
    folder: PathBuf,
    /// Its place in the order in which the application gave them.
    position: usize,
}

impl Mappings {
    pub fn new(application_folder: Arc<Path>) -> Self {
        Self { application_folder, component_folders: vec![], entries: vec![] }
    }

    /// Forgets every prefix.
    pub fn clear(&mut self) {
        self.entries.clear();
    }

    /// Makes the paths that start with `prefix` lead into `target`.
    pub fn add(&mut self, prefix: &str, target: &str, root: &Path) {
        let prefix = prefix.trim_matches(SLASHES);
        if !Path::new(target).has_root() {
            return self.insert(prefix, paths::join(&self.application_folder, target));
        }
        // It may be a path on disk or one from the root, and lookups try both.
        let on_disk = paths::on_disk(root, target);
        let may_be_from_root =
            target.starts_with(SLASHES) && paths::below(root, &on_disk).is_none();
        self.insert(prefix, on_disk);
        if may_be_from_root {
            self.insert(prefix, paths::join(root, target));
        }
    }

    /// Each prefix without its slashes, and a folder that it leads into. The longest comes first.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &Path)> {
        self.entries.iter().map(|mapping| (mapping.prefix.as_str(), mapping.folder.as_path()))
    }

    /// The prefixes, in the order in which the application gave them.
    pub(super) fn prefixes(&self) -> Vec<&str> {
        let mut entries = Vec::from_iter(&self.entries);
        entries.sort_by_key(|mapping| mapping.position);
        entries.dedup_by(|a, b| a.prefix == b.prefix);
        entries.into_iter().map(|mapping| mapping.prefix.as_str()).collect()
    }

    /// Each folder that a path with a leading slash may lead into, with the rest of the path.
    pub(super) fn matches<'a>(
        &'a self,
        path: &'a str,
    ) -> impl Iterator<Item = (&'a Path, &'a str)> {
        let path = path.trim_start_matches(SLASHES);
        self.iter().filter_map(move |(prefix, folder)| {
            let (start, rest) = path.split_at_checked(prefix.len())?;
            let whole = prefix.is_empty() || rest.is_empty() || rest.starts_with(SLASHES);
            (whole && caseless_eq(start, prefix)).then_some((folder, rest))
        })
    }

    fn insert(&mut self, prefix: &str, folder: PathBuf) {
        let index = self.entries.partition_point(|other| other.prefix.len() >= prefix.len());
        let position = self.entries.len();
        self.entries.insert(index, Mapping { prefix: prefix.into(), folder, position });
    }
}
