//! Which file a path means, for the pages of one application.

use std::path::{MAIN_SEPARATOR_STR, Path, PathBuf};

use super::paths::{self, SLASHES};
use super::{Lookup, Mappings, Project};

pub struct Resolver<'a> {
    pub project: &'a Project,
    pub mappings: &'a Mappings,
    /// The folder of the page that was asked for, where `expandPath` starts a relative path.
    pub page_folder: &'a Path,
}

impl Resolver<'_> {
    /// A relative path starts in `folder`. Any other starts at a mapping or the root, or is a path
    /// on disk.
    pub fn template(&self, path: &str, folder: &Path) -> Lookup {
        let project = self.project;
        if !paths::is_rooted(path) {
            return project.template_in(folder, path);
        }
        let application_folder = &*self.mappings.application_folder;
        let roots = [Some(project.root()), project.root_is_guessed.then_some(application_folder)];
        let roots = roots.into_iter().flatten().map(|root| (root, path));
        for (folder, rest) in self.mappings.matches(path).chain(roots) {
            if let Some(found) = project.template_in(folder, rest)? {
                return Ok(Some(found));
            }
        }
        project.template_on_disk(path)
    }

    /// A path on disk, as `expandPath` gives it.
    pub fn expand(&self, path: &str) -> PathBuf {
        let mut expanded = if paths::is_rooted(path) {
            self.expand_rooted(path)
        } else {
            paths::join(self.page_folder, path)
        };
        if path.ends_with(SLASHES) && expanded.parent().is_some() {
            expanded.as_mut_os_string().push(MAIN_SEPARATOR_STR);
        }
        expanded
    }

    /// The first meaning of the path that exists, or else the first of all.
    fn expand_rooted(&self, path: &str) -> PathBuf {
        let root = self.project.root();
        let on_disk = paths::on_disk(root, path);
        if !path.starts_with(SLASHES) {
            return on_disk;
        }
        let mapped = self.mappings.matches(path).map(|(folder, rest)| paths::join(folder, rest));
        let mut meanings = Vec::from_iter(mapped);
        if self.project.contains(&on_disk) {
            meanings.push(on_disk.clone());
        }
        meanings.push(paths::join(root, path));
        let existing = meanings.iter().chain([&on_disk]).find(|meaning| meaning.exists());
        existing.unwrap_or(&meanings[0]).clone()
    }
}
