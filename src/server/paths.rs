//! Paths as CFML writes them: with either kind of slash, and in any letter case.

use std::fs;
use std::path::{Component, Path, PathBuf};

use crate::text::caseless_eq;

pub const SLASHES: [char; 2] = ['/', '\\'];

/// `path` below `folder`, with `.` and `..` worked out. A leading slash changes nothing.
pub fn join(folder: &Path, path: &str) -> PathBuf {
    normalize(&folder.join(path.split(SLASHES).collect::<PathBuf>()))
}

pub fn normalize(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for part in path.components() {
        match part {
            Component::ParentDir => _ = normal.pop(),
            part => normal.push(part),
        }
    }
    normal
}

/// The file or folder at an absolute path, as the disk spells it; an exact match wins. If there is
/// none, the error is as much of the path as does exist.
pub fn locate(path: &Path) -> Result<PathBuf, PathBuf> {
    if path.exists() {
        return Ok(path.into());
    }
    path.iter().try_fold(PathBuf::new(), |folder, name| {
        let exact = Some(folder.join(name)).filter(|exact| exact.exists());
        exact.or_else(|| entry(&folder, &[name.to_str()?])).ok_or(folder)
    })
}

/// The entry of `folder` that has the earliest of `names`, in whichever letter case.
pub fn entry(folder: &Path, names: &[&str]) -> Option<PathBuf> {
    let ranked = fs::read_dir(folder).ok()?.filter_map(|entry| {
        let found = entry.ok()?.file_name().into_string().ok()?;
        let rank = names.iter().position(|name| caseless_eq(name, &found))?;
        Some((rank, found != names[rank], found))
    });
    ranked.min().map(|(.., found)| folder.join(found))
}

pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| extensions.iter().any(|one| own.eq_ignore_ascii_case(one)))
}
