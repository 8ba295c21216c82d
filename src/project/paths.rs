//! Paths as CFML writes them: with either kind of slash, and in any letter case.

use std::ffi::OsString;
use std::path::{Component, MAIN_SEPARATOR_STR, Path, PathBuf, Prefix, PrefixComponent};
use std::sync::{Arc, LazyLock};
use std::{fs, io};

use super::DiskCache;
use crate::text::{caseless_cmp, caseless_eq};

pub const SLASHES: [char; 2] = ['/', '\\'];

/// Whether it starts with a slash or, on Windows, with a drive.
pub fn is_rooted(path: &str) -> bool {
    path.starts_with(SLASHES) || Path::new(path).is_absolute()
}

/// `path` below `folder`, with `.` and `..` worked out. A leading slash changes nothing.
pub fn join(folder: &Path, path: &str) -> PathBuf {
    let mut joined = folder.to_owned();
    path.split(SLASHES).for_each(|name| push_name(&mut joined, name.as_ref()));
    normalize(&joined)
}

/// Unlike `PathBuf::push`, it does not start again at a name that Windows takes for a drive.
fn push_name(path: &mut PathBuf, name: &Path) {
    if !matches!(name.components().next(), Some(Component::Prefix(_))) {
        return path.push(name);
    }
    if path.as_os_str().is_empty() {
        path.push(".");
    }
    path.as_mut_os_string().extend([MAIN_SEPARATOR_STR.as_ref(), name.as_os_str()]);
}

/// What the system takes a rooted path to mean. On Windows, one without a drive is on `folder`'s.
pub fn on_disk(folder: &Path, path: &str) -> PathBuf {
    normalize(&folder.join(path.replace(SLASHES, MAIN_SEPARATOR_STR)))
}

/// The path with `.` and `..` worked out, and without a verbatim prefix. The disk is not asked.
pub fn normalize(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for part in path.components() {
        match part {
            Component::Prefix(prefix) => normal.push(ordinary_prefix(prefix)),
            Component::ParentDir => _ = normal.pop(),
            Component::Normal(name) => push_name(&mut normal, name.as_ref()),
            part => normal.push(part),
        }
    }
    normal
}

/// After a verbatim prefix such as `\\?\C:`, Windows takes no `/` and no `..`, which pages append.
/// The standard library puts the prefix back where a path is too long to do without it.
fn ordinary_prefix(prefix: PrefixComponent) -> OsString {
    match prefix.kind() {
        Prefix::VerbatimDisk(letter) => format!("{}:", char::from(letter)).into(),
        Prefix::UNC(server, share) | Prefix::VerbatimUNC(server, share) => {
            [r"\\".as_ref(), server, r"\".as_ref(), share].into_iter().collect()
        }
        _ => prefix.as_os_str().into(),
    }
}

/// The absolute path behind any symbolic links.
pub fn real(path: &Path) -> io::Result<PathBuf> {
    path.canonicalize().map(|real| normalize(&real))
}

/// Whether two paths lead to one file or folder.
pub fn is_same(a: &Path, b: &Path) -> bool {
    a == b || same_file::is_same_file(a, b).unwrap_or(false)
}

/// The rest of `path`, if it starts with `folder`. The disk is not asked, so letter case is ignored
/// on the systems whose disks do that by default.
pub fn below<'a>(folder: &Path, path: &'a Path) -> Option<&'a Path> {
    const IGNORES_CASE: bool = cfg!(any(windows, target_os = "macos"));
    let mut rest = path.components();
    let is_next = |wanted: Component| {
        rest.next().is_some_and(|part| {
            let [a, b] = [part, wanted].map(Component::as_os_str);
            part == wanted
                || IGNORES_CASE && caseless_eq(&a.to_string_lossy(), &b.to_string_lossy())
        })
    };
    folder.components().all(is_next).then_some(rest.as_path())
}

/// The file or folder at an absolute path, in whichever letter case; an exact match wins. If there
/// is none, the error is as much of the path as does exist.
pub fn locate(path: &Path) -> Result<PathBuf, PathBuf> {
    if path.exists() {
        return Ok(path.into());
    }
    path.components().try_fold(PathBuf::new(), |folder, part| {
        let mut exact = folder.clone();
        let Component::Normal(name) = part else { return Ok(folder.join(part)) };
        push_name(&mut exact, name.as_ref());
        let respelled = || listed(&folder, name.to_str()?).filter(|path| path.exists());
        Some(exact).filter(|exact| exact.exists()).or_else(respelled).ok_or(folder)
    })
}

/// Gives a file that exists the letter case in which the disk lists it, where the disk takes any.
/// The part of the path that is also `start`'s stays as it is.
pub(super) fn with_case_on_disk(file: PathBuf, start: &Path) -> PathBuf {
    let name = file.file_name().unwrap_or_default();
    let spellings = [name.to_ascii_lowercase(), name.to_ascii_uppercase()];
    if !spellings.iter().all(|spelling| file.with_file_name(spelling).exists()) {
        return file;
    }
    file.components().fold(PathBuf::new(), |folder, part| {
        let given = folder.join(part);
        if !matches!(part, Component::Normal(_)) || start.starts_with(&given) {
            return given;
        }
        part.as_os_str().to_str().and_then(|name| listed(&folder, name)).unwrap_or(given)
    })
}

/// As [`entry`], but from a listing that is kept, since code that misspells one name misspells many.
fn listed(folder: &Path, name: &str) -> Option<PathBuf> {
    static LISTINGS: LazyLock<DiskCache<Arc<[String]>>> = LazyLock::new(|| DiskCache::new(true));
    let names = LISTINGS.get(folder, "", || {
        let mut names = Vec::from_iter(list(folder));
        names.sort_unstable_by(|a, b| caseless_cmp(a, b).then_with(|| a.cmp(b)));
        names.into()
    });
    let first = names.partition_point(|other| caseless_cmp(other, name).is_lt());
    let spellings = names[first..].iter().take_while(|other| caseless_eq(other, name));
    spellings.min_by_key(|other| *other != name).map(|found| folder.join(found))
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

#[cfg(all(test, windows))]
mod tests {
    use super::*;

    #[test]
    fn each_windows_spelling_of_a_path_has_one_normal_form() {
        for (written, normal) in [
            ("C:/app/lib/../a.cfm", r"C:\app\a.cfm"),
            (r"\\?\C:\app/lib\..\a.cfm", r"C:\app\a.cfm"),
            (r"\\?\UNC\files\web\a.cfm", r"\\files\web\a.cfm"),
            ("/app/a.cfm", r"D:\app\a.cfm"),
        ] {
            assert_eq!(on_disk(Path::new(r"D:\root"), written).to_str(), Some(normal));
        }
    }

    #[test]
    fn a_drive_in_the_middle_of_a_path_does_not_leave_the_folder() {
        let root = Path::new(r"D:\root");
        assert_eq!(join(root, "/C:/a.cfm").to_str(), Some(r"D:\root\C:\a.cfm"));
        assert!(root.join(join(Path::new(""), "/C:/a.cfm")).starts_with(root));
    }
}
