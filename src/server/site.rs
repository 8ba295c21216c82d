//! A folder of CFML, and how paths lead into it.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::files::Files;
use super::{Memo, Page, paths};
use crate::diagnostic::file::{check_size, unreadable};
use crate::diagnostic::{Diagnostic, Location, nearest};
use crate::syntax::Dialect;
use crate::syntax::tree::Template;
use crate::value::Result;

/// It fails if a file or folder cannot be read.
type Opened<T> = Result<T, Box<Diagnostic>>;

pub struct Site {
    root: PathBuf,
    /// Whether nobody named the root, so that an application may well begin above or below it.
    root_is_guessed: bool,
    files: Files,
    templates: Memo<Result<Option<Arc<Template>>>>,
    applications: Memo<Option<Arc<Path>>>,
}

impl Site {
    /// A site whose files are read once, and the pages of a command line, such as `buy.cfm?item=A1`.
    /// The root is the working folder if the first page lies inside it, and else that page's folder.
    pub fn for_pages(
        pages: &[impl AsRef<str>],
        dialect: Dialect,
    ) -> Opened<(Arc<Self>, Vec<Arc<Page>>)> {
        let here = working_folder()?;
        let mut root = None;
        let find = |written: &str| {
            let (path, query) = split_query(written);
            let file = paths::normalize(&here.join(path));
            let file = paths::locate(&file).unwrap_or(file);
            check_page(path, &file)?;
            let root = root.get_or_insert_with(|| match file.parent() {
                Some(folder) if !file.starts_with(&here) => folder.to_path_buf(),
                _ => here.clone(),
            });
            Ok(Arc::new(Page {
                written: written.into(),
                query: query.into(),
                ..Page::at(root, file)
            }))
        };
        let pages = pages.iter().map(AsRef::as_ref).map(find).collect::<Opened<_>>()?;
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

/// The query string starts at the first `?` that is not in the name of a folder.
fn split_query(written: &str) -> (&str, &str) {
    let mut folders = written.rmatch_indices('/').map(|(at, _)| at);
    let name = folders.find(|&at| Path::new(&written[..at]).is_dir()).unwrap_or(0);
    written[name..]
        .split_once('?')
        .map_or((written, ""), |(file, query)| (&written[..name + file.len()], query))
}

fn working_folder() -> Opened<PathBuf> {
    std::env::current_dir().map_err(|cause| unreadable(".".as_ref(), &cause))
}

fn check_page(written: &str, file: &Path) -> Opened<()> {
    check_readable(file).map_err(|cause| {
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        let siblings = file.parent().into_iter().flat_map(paths::list).filter(|_| !file.exists());
        let meant = nearest(&name, siblings).map(|name| format!("did you mean `{name}`?"));
        meant.into_iter().fold(*unreadable(written.as_ref(), &cause), Diagnostic::help)
    })?;
    // None of its functions would run, and `race` would find no fault in them.
    if paths::has_extension(file, &["cfc"]) {
        let report = Diagnostic::error(format!("{written} is a component, and not a page"));
        return Err(report.help("name a page that makes it with `new` and calls it").into());
    }
    Ok(())
}

fn check_readable(file: &Path) -> io::Result<()> {
    let metadata = fs::metadata(file)?;
    if metadata.is_dir() {
        return Err(io::Error::other("it is a folder"));
    }
    // Opening and closing a pipe would end what is written to it.
    if metadata.is_file() {
        File::open(file)?;
    }
    check_size(metadata.len())
}

/// Whether this is a folder such as `/tmp`, where any user could have left an `Application.cfc`.
#[cfg(unix)]
fn is_public(folder: &Path) -> bool {
    use std::os::unix::fs::PermissionsExt;
    const STICKY_AND_OPEN: u32 = 0o1002;
    fs::metadata(folder)
        .is_ok_and(|it| it.permissions().mode() & STICKY_AND_OPEN == STICKY_AND_OPEN)
}

#[cfg(not(unix))]
fn is_public(_: &Path) -> bool {
    false
}
