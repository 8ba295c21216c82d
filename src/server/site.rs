//! A folder of CFML, and how paths lead into it.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::files::Files;
use super::{Memo, Page, paths, request};
use crate::diagnostic::file::unreadable;
use crate::diagnostic::{Diagnostic, Location};
use crate::syntax::Dialect;
use crate::syntax::tree::Template;
use crate::value::Result;

/// It fails if a file or folder cannot be read.
pub(super) type Opened<T> = Result<T, Box<Diagnostic>>;

pub struct Site {
    root: PathBuf,
    /// Whether nobody named the root, so that an application may well begin above or below it.
    root_is_guessed: bool,
    files: Files,
    templates: Memo<Result<Option<Arc<Template>>>>,
    applications: Memo<Option<Arc<Path>>>,
}

impl Site {
    /// A site whose files are read once, and the requests of a command line, such as `buy.cfm?item=A1`.
    /// The root is the working folder if the first page lies inside it, and else that page's folder.
    pub fn for_pages(
        pages: &[impl AsRef<str>],
        dialect: Dialect,
    ) -> Opened<(Arc<Self>, Vec<Arc<Page>>)> {
        let here = working_folder()?;
        let mut root = None;
        let find = |(position, written): (usize, &str)| {
            let (found, message, given) = request::read(written, position, &here)?;
            let root = root.get_or_insert_with(|| {
                if found.file.starts_with(&here) { here.clone() } else { found.folder.clone() }
            });
            let page = Page::at(root, found.file);
            Ok(Arc::new(Page { path_info: found.path_info, message, given, ..page }))
        };
        let pages = pages.iter().map(AsRef::as_ref).enumerate().map(find).collect::<Opened<_>>()?;
        Ok((Self::new(root.unwrap_or(here), true, false, dialect), pages))
    }

    /// The working folder, with edits picked up.
    pub fn interactive(dialect: Dialect) -> Opened<Arc<Self>> {
        Ok(Self::new(working_folder()?, true, true, dialect))
    }

    /// A web root, with edits picked up.
    pub fn served(root: &Path, dialect: Dialect) -> Opened<Arc<Self>> {
        let real = fs::read_dir(root).and_then(|_| root.canonicalize());
        Ok(Self::new(real.map_err(|cause| unreadable(root, &cause))?, false, true, dialect))
    }

    fn new(root: PathBuf, root_is_guessed: bool, watching: bool, dialect: Dialect) -> Arc<Self> {
        Arc::new(Self {
            root,
            root_is_guessed,
            files: Files::new(dialect),
            templates: Memo::new(watching),
            applications: Memo::new(watching),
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

    /// The files that have been run so far.
    pub fn sources(&self) -> Vec<Arc<crate::diagnostic::Source>> {
        self.files.sources()
    }

    /// The file at `path` below `folder`, or `folder` itself for an empty path.
    pub(super) fn template(&self, folder: &Path, path: &str) -> Result<Option<Arc<Template>>> {
        self.templates.get(folder, path, || {
            // A page on the command line may be a pipe. Anywhere else, one could block for ever.
            let may_be_pipe = self.root_is_guessed && path.is_empty();
            let is_source = |file: &PathBuf| file.is_file() || may_be_pipe && !file.is_dir();
            let file = paths::locate(&paths::join(folder, path)).ok().filter(is_source);
            file.map(|file| self.files.load(&file)).transpose()
        })
    }

    /// The file that a path with a leading slash means, for a page of the application at `home`.
    pub(super) fn rooted(&self, path: &str, home: &Path) -> Result<Option<Arc<Template>>> {
        let on_disk = self.root_is_guessed || Path::new(path).starts_with(&self.root);
        let home = self.root_is_guessed.then_some(home);
        let top = on_disk.then(|| self.root.ancestors().last()).flatten();
        let mut folders = [Some(&*self.root), home, top].into_iter().flatten();
        folders.find_map(|folder| self.template(folder, path).transpose()).transpose()
    }

    /// The nearest `Application.cfc` or `Application.cfm`, in `folder` or above.
    pub(super) fn application_file(&self, folder: &Path) -> Option<Arc<Path>> {
        self.applications.get(folder, "", || {
            let in_reach = |above: &&Path| {
                above.starts_with(&self.root)
                    || self.root_is_guessed && (*above == folder || !is_public(above))
            };
            let find = |folder| paths::entry(folder, &["Application.cfc", "Application.cfm"]);
            folder.ancestors().take_while(in_reach).find_map(find).map(Arc::from)
        })
    }
}

fn working_folder() -> Opened<PathBuf> {
    std::env::current_dir().map_err(|cause| unreadable(".".as_ref(), &cause))
}

/// Whether this is a folder such as `/tmp`, where any user could have left an `Application.cfc`.
#[cfg(unix)]
pub(super) fn is_public(folder: &Path) -> bool {
    use std::os::unix::fs::PermissionsExt;
    const STICKY_AND_OPEN: u32 = 0o1002;
    fs::metadata(folder)
        .is_ok_and(|it| it.permissions().mode() & STICKY_AND_OPEN == STICKY_AND_OPEN)
}

#[cfg(not(unix))]
pub(super) fn is_public(_: &Path) -> bool {
    false
}
