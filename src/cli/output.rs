//! Writing to stdout, to stderr and to the files that options name.

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use anyhow::{Context, Result, ensure};
use clap::builder::{PathBufValueParser, TypedValueParser};

use super::Status;
use super::messages::give_up;
use crate::check::Baseline;
use crate::interpreter::Head;
use crate::project::paths;
use crate::server::Sink;

/// The first lines of every timeline, and enough bytes to hold them and the start of the next.
const TIMELINE_HEAD: [&str; 4] = [
    "<!doctype html>",
    r#"<html lang="en">"#,
    r#"<meta charset="utf-8">"#,
    r#"<meta name="viewport" content="width=device-width, initial-scale=1">"#,
];
const TIMELINE_HEAD_BYTES: u64 = 256;

/// Writes a report to stdout, without its colours unless that is a terminal.
pub fn print(report: impl Display) -> Result<()> {
    let mut stdout = anstream::stdout().lock();
    written(stdout.write_all(report.to_string().as_bytes()).and_then(|()| stdout.flush()))
}

/// Writes a line to stderr. Unlike `eprintln!`, it does not panic if that is closed.
pub fn tell(line: impl Display) {
    let _ = io::stderr().write_all(format!("{line}\n").as_bytes());
}

/// Reads the name of a file to write, so that a file which must stay is refused before any work is done.
pub fn file_to_write() -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().try_map(|file| check_replaceable(&file).map(|()| file))
}

pub fn save(file: &Path, contents: &str) -> Result<()> {
    // The file may have appeared while the work was done.
    let saved = check_replaceable(file).and_then(|()| Ok(fs::write(file, contents)?));
    saved.with_context(|| format!("cannot write {}", file.display()))
}

fn check_replaceable(file: &Path) -> Result<()> {
    // If the name was left out, the next argument is the user's code.
    ensure!(
        !paths::is_cfml(file),
        "this option names a file to write, and cfmini does not write over CFML"
    );
    let Ok(metadata) = fs::metadata(file) else {
        let has_folder = std::path::absolute(file)?.parent().is_some_and(Path::is_dir);
        ensure!(has_folder, "its folder does not exist");
        return Ok(());
    };
    ensure!(!metadata.is_dir(), "it is a folder");
    // Nothing is lost with an empty file, or with a device such as `/dev/stdout`.
    if !metadata.is_file() || metadata.len() == 0 {
        return Ok(());
    }
    let mut start = vec![];
    File::open(file)?.take(TIMELINE_HEAD_BYTES).read_to_end(&mut start)?;
    ensure!(
        is_timeline(&String::from_utf8_lossy(&start)) || Baseline::is_at(file),
        "cfmini does not write over a file that it did not write; choose another name, or delete it"
    );
    Ok(())
}

/// Many pages start as a timeline does. The line after that names cfmini, in an older one as the title.
fn is_timeline(start: &str) -> bool {
    let mut lines = start.lines();
    let names_cfmini = |line: &str| {
        line == r#"<meta name="generator" content="cfmini">"#
            || ["<title>cfmini run ", "<title>cfmini race "].iter().any(|it| line.starts_with(it))
    };
    lines.by_ref().take(TIMELINE_HEAD.len()).eq(TIMELINE_HEAD)
        && lines.next().is_some_and(names_cfmini)
}

/// A reader that has seen enough, such as `head`, is no failure.
fn written(outcome: io::Result<()>) -> Result<()> {
    match outcome {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        outcome => outcome.context("cannot write the output"),
    }
}

/// What pages write, on its way to stdout byte for byte.
#[derive(Default)]
pub struct Stdout {
    mid_line: AtomicBool,
}

impl Stdout {
    /// Ends the process if the bytes cannot be written, since a page cannot be told so.
    pub fn write(&self, bytes: &[u8]) {
        let Some(&last) = bytes.last() else { return };
        self.mid_line.store(last != b'\n', Relaxed);
        let mut stdout = io::stdout().lock();
        if let Err(cause) = stdout.write_all(bytes).and_then(|()| stdout.flush()) {
            let status = written(Err(cause)).map_or_else(give_up, |()| Status::Success);
            std::process::exit(status as i32);
        }
    }

    /// Keeps a prompt or a message from running on from the output.
    pub fn end_line(&self) {
        if self.mid_line.load(Relaxed) {
            self.write(b"\n");
        }
    }
}

impl Sink for Stdout {
    fn send(&self, _: &Head, bytes: Vec<u8>) {
        self.write(&bytes);
    }
}
