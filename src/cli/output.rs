//! Writing to stdout, to stderr and to the files that options name.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use anyhow::{Context, Result};
use clap::builder::{PathBufValueParser, TypedValueParser};

use super::Status;
use super::messages::give_up;
use crate::interpreter::Head;
use crate::server::{Sink, paths};

/// Writes a report to stdout, without its colours unless that is a terminal.
pub fn print(report: impl Display) -> Result<()> {
    let mut stdout = anstream::stdout().lock();
    written(stdout.write_all(report.to_string().as_bytes()).and_then(|()| stdout.flush()))
}

/// Writes a line to stderr. Unlike `eprintln!`, it does not panic if that is closed.
pub fn tell(line: impl Display) {
    let _ = io::stderr().write_all(format!("{line}\n").as_bytes());
}

/// Reads the name of a file to write. If the name was left out, the next argument is the user's code.
pub fn file_to_write() -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().try_map(|file| {
        if paths::is_cfml(&file) {
            return Err("this option names a file to write, and cfmini does not write over CFML");
        }
        Ok(file)
    })
}

pub fn save(file: &Path, contents: &str) -> Result<()> {
    std::fs::write(file, contents).with_context(|| format!("cannot write {}", file.display()))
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
