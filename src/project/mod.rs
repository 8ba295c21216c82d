//! A folder of CFML: its files, and the paths and names that lead to them. Nothing here runs code.
//!
//! A [`Project`] is what lies on disk, and many servers may share one. A [`Resolver`] adds one
//! application's [`Mappings`] to it, and says which file a path or a component's name means.

mod cache;
mod components;
mod files;
mod identity;
mod mappings;
pub mod paths;
mod public_folders;
mod resolver;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use cache::DiskCache;
pub use files::Prepare;
pub use mappings::Mappings;
pub use public_folders::is_public;
pub use resolver::Resolver;

use self::files::Files;
use crate::diagnostic::{Location, Source};
use crate::syntax::Dialect;
use crate::syntax::tree::Template;
use crate::value::Result;

/// A parsed file, or `None` if there is no such file. It fails if the file cannot be read or parsed.
pub type Lookup = Result<Option<Arc<Template>>>;

pub struct Options {
    /// An absolute path.
    pub root: PathBuf,
    /// Whether nobody named the root, so that an application may well begin above or below it.
    pub root_is_guessed: bool,
    /// Whether edits are picked up. If not, each file is read once.
    pub follows_edits: bool,
    pub dialect: Dialect,
    pub prepare: Prepare,
}

pub struct Project {
    root: PathBuf,
    root_is_guessed: bool,
    files: Files,
    templates: DiskCache<Lookup>,
    application_files: DiskCache<Option<Arc<Path>>>,
}

impl Project {
    pub fn new(options: Options) -> Arc<Self> {
        Arc::new(Self {
            root: options.root,
            root_is_guessed: options.root_is_guessed,
            files: Files::new(options.dialect, options.prepare),
            templates: DiskCache::new(options.follows_edits),
            application_files: DiskCache::new(options.follows_edits),
        })
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn dialect(&self) -> Dialect {
        self.files.dialect
    }

    /// In the article dialect, the first script string so far that looks meant to interpolate.
    pub fn plain_hash(&self) -> Option<Location> {
        self.files.plain_hash.get().cloned()
    }

    /// The files that have been parsed so far.
    pub fn sources(&self) -> Vec<Arc<Source>> {
        self.files.sources()
    }

    /// The file at an absolute path.
    pub fn template_at(&self, file: &Path) -> Lookup {
        self.templates.get(file, "", || {
            // A page on the command line may be a pipe. Anywhere else, one could block for ever.
            let is_source = |file: &Path| file.is_file() || self.root_is_guessed && !file.is_dir();
            self.load(&paths::normalize(file), &self.root, is_source)
        })
    }

    /// The file at `path` below `folder`.
    pub fn template_in(&self, folder: &Path, path: &str) -> Lookup {
        if path.is_empty() {
            return self.template_at(folder);
        }
        self.templates
            .get(folder, path, || self.load(&paths::join(folder, path), folder, Path::is_file))
    }

    /// The nearest `Application.cfc` or `Application.cfm`, in `folder` or above.
    pub fn application_file(&self, folder: &Path) -> Option<Arc<Path>> {
        self.application_files.get(folder, "", || {
            let in_reach = |above: &&Path| {
                self.contains(above)
                    || self.root_is_guessed && (*above == folder || !is_public(above))
            };
            let find = |folder| paths::entry(folder, &["Application.cfc", "Application.cfm"]);
            folder.ancestors().take_while(in_reach).find_map(find).map(Arc::from)
        })
    }

    /// The file that a rooted path means on disk. A named root allows none outside itself.
    fn template_on_disk(&self, path: &str) -> Lookup {
        self.templates.get(Path::new(""), path, || {
            let file = paths::on_disk(&self.root, path);
            // As with a relative path, `..` may lead out of the root.
            if !self.root_is_guessed && !self.contains(&file) && !self.contains(path.as_ref()) {
                return Ok(None);
            }
            self.load(&file, &self.root, Path::is_file)
        })
    }

    fn contains(&self, path: &Path) -> bool {
        paths::below(&self.root, path).is_some()
    }

    /// The file is named as the disk spells it, but for the part of its path that is also `start`'s.
    fn load(&self, path: &Path, start: &Path, is_source: impl Fn(&Path) -> bool) -> Lookup {
        let Some(mut file) = paths::locate(path).ok().filter(|file| is_source(file)) else {
            return Ok(None);
        };
        if !self.files.has(&file) {
            file = paths::with_case_on_disk(file, start);
        }
        self.files.load(&file).map(Some)
    }
}
