//! Reading a source file from disk, within the limit on its size.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use super::Diagnostic;
use crate::limits;

pub fn read(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = vec![];
    File::open(path)?.take(limits::FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    check_size(bytes.len() as u64)?;
    Ok(bytes)
}

pub fn check_size(bytes: u64) -> io::Result<()> {
    if bytes <= limits::FILE_BYTES as u64 {
        return Ok(());
    }
    let limit = limits::FILE_BYTES >> 20;
    Err(io::Error::other(format!("it is larger than the limit of {limit} MiB")))
}

pub fn unreadable(path: &Path, cause: &io::Error) -> Box<Diagnostic> {
    Box::new(Diagnostic::error(format!("cannot read {}: {cause}", path.display())))
}
