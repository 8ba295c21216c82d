//! Paths as CFML writes them: with either kind of slash, and in any letter case.

use std::fs;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, LazyLock};

use super::Memo;
use crate::text::{caseless_cmp, caseless_eq};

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
        exact.or_else(|| respelled(&folder, name.to_str()?)).ok_or(folder)
    })
}

/// As [`entry`], but from a listing that is kept, since code that misspells one name misspells many.
fn respelled(folder: &Path, name: &str) -> Option<PathBuf> {
    static LISTINGS: LazyLock<Memo<Arc<[String]>>> = LazyLock::new(|| Memo::new(true));
    let names = LISTINGS.get(folder, "", || {
        let mut names = Vec::from_iter(list(folder));
        names.sort_unstable_by(|a, b| caseless_cmp(a, b).then_with(|| a.cmp(b)));
        names.into()
    });
    let found = names.get(names.partition_point(|other| caseless_cmp(other, name).is_lt()))?;
    Some(folder.join(found)).filter(|path| caseless_eq(found, name) && path.exists())
}

pub fn list(folder: &Path) -> impl Iterator<Item = String> {
    let entries = fs::read_dir(folder).into_iter().flatten();
    entries.filter_map(|entry| entry.ok()?.file_name().into_string().ok())
}

/// The entry of `folder` that has the earliest of `names`, in whichever letter case.
pub fn entry(folder: &Path, names: &[&str]) -> Option<PathBuf> {
    let ranked = list(folder).filter_map(|found| {
        let rank = names.iter().position(|name| caseless_eq(name, &found))?;
        Some((rank, found != names[rank], found))
    });
    ranked.min().map(|(.., found)| folder.join(found))
}

pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| extensions.iter().any(|one| own.eq_ignore_ascii_case(one)))
}

pub fn is_cfml(path: &Path) -> bool {
    has_extension(path, &["cfc", "cfm", "cfml", "cfs"])
}
