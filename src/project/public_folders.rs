//! Folders such as `/tmp`, where any user could have left an `Application.cfc`.

use std::path::Path;

#[cfg(unix)]
pub fn is_public(folder: &Path) -> bool {
    use std::os::unix::fs::PermissionsExt;
    const STICKY_AND_OPEN: u32 = 0o1002;
    folder.metadata().is_ok_and(|it| it.permissions().mode() & STICKY_AND_OPEN == STICKY_AND_OPEN)
}

/// Windows has no mark for them. These are the temporary folder, and those that it opens to all
/// users by default, which include the top of a drive.
#[cfg(windows)]
pub fn is_public(folder: &Path) -> bool {
    use std::env;
    let named = [("PUBLIC", ""), ("ProgramData", ""), ("SystemRoot", "Temp")];
    let named = named.map(|(name, below)| Some(Path::new(&env::var_os(name)?).join(below)));
    let mut public = named.into_iter().flatten().chain([env::temp_dir()]);
    folder.parent().is_none() || public.any(|public| super::paths::is_same(&public, folder))
}
