//! Where a file lies in its git repository.

use std::path::{Path, PathBuf};

/// The root of the repository that an absolute path is in. In a work tree, `.git` is a file.
pub fn root(path: &Path) -> Option<&Path> {
    path.ancestors().find(|folder| folder.join(".git").exists())
}

/// A file's path from the root, with forward slashes. The repository of the working folder comes
/// before a submodule's. A checkout that GitHub made without git has no `.git`.
pub fn path_of(file: &Path) -> Option<String> {
    let real = |path: PathBuf| path.canonicalize().ok();
    let (file, here) = (real(file.into())?, real(".".into())?);
    let workspace = std::env::var_os("GITHUB_WORKSPACE").and_then(|it| real(it.into()));
    let mut roots = [root(&here), root(&file), workspace.as_deref()].into_iter().flatten();
    let below = roots.find_map(|root| file.strip_prefix(root).ok())?;
    Some(Vec::from_iter(below.iter().map(|part| part.to_string_lossy())).join("/"))
}
