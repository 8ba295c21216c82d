//! The project that each command works on, with its files made ready to run.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Page, request};
use crate::diagnostic::Diagnostic;
use crate::diagnostic::file::unreadable;
use crate::interpreter::prepare;
use crate::project::{Options, Project, paths};
use crate::syntax::Dialect;

/// It fails if a file or folder cannot be read.
pub(super) type Opened<T> = Result<T, Box<Diagnostic>>;

/// A project whose files are read once, and the requests of a command line, such as `buy.cfm?item=A1`.
/// The root is the working folder if the first page lies inside it, and else that page's folder.
pub fn open_pages(
    pages: &[impl AsRef<str>],
    dialect: Dialect,
) -> Opened<(Arc<Project>, Vec<Arc<Page>>)> {
    let here = working_folder()?;
    let mut root = None;
    let find = |(position, written): (usize, &str)| {
        let (found, message, given) = request::read(written, position, &here)?;
        let root = root.get_or_insert_with(|| {
            if paths::below(&here, &found.file).is_some() { here.clone() } else { found.folder }
        });
        let page = Page::at(root, found.file);
        Ok(Arc::new(Page { path_info: found.path_info, message, given, ..page }))
    };
    let pages = pages.iter().map(AsRef::as_ref).enumerate().map(find).collect::<Opened<_>>()?;
    let root = root.unwrap_or(here);
    let options = Options { root, root_is_guessed: true, follows_edits: false, dialect, prepare };
    Ok((Project::new(options), pages))
}

/// The working folder, with edits picked up.
pub fn open_working_folder(dialect: Dialect) -> Opened<Arc<Project>> {
    let root = working_folder()?;
    Ok(Project::new(Options { root, root_is_guessed: true, follows_edits: true, dialect, prepare }))
}

/// A web root, with edits picked up.
pub fn open_web_root(root: &Path, dialect: Dialect) -> Opened<Arc<Project>> {
    let real = fs::read_dir(root).and_then(|_| paths::real(root));
    let root = real.map_err(|cause| unreadable(root, &cause))?;
    Ok(Project::new(Options {
        root,
        root_is_guessed: false,
        follows_edits: true,
        dialect,
        prepare,
    }))
}

fn working_folder() -> Opened<PathBuf> {
    let here = std::env::current_dir().map_err(|cause| unreadable(".".as_ref(), &cause))?;
    Ok(paths::normalize(&here))
}
