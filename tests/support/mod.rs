//! Running the `cfmini` binary as a user does.

#![allow(dead_code, reason = "each test crate uses its own part")]

use std::ffi::OsStr;
use std::fs;
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

/// What a finished process left behind.
#[derive(Debug, PartialEq, Eq)]
pub struct Outcome {
    /// `None` if a signal ended it.
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Outcome {
    /// The stdout of a run that must have ended well, with nothing on stderr.
    #[track_caller]
    pub fn success(self) -> String {
        assert_eq!((self.status, self.stderr.as_str()), (Some(0), ""), "stdout: {}", self.stdout);
        self.stdout
    }

    /// Asserts the exit status, and that stderr holds each of `phrases`.
    #[track_caller]
    pub fn reports(&self, status: i32, phrases: &[&str]) {
        assert_eq!(self.status, Some(status), "{self:#?}");
        for phrase in phrases {
            assert!(self.stderr.contains(phrase), "no {phrase:?} in:\n{}", self.stderr);
        }
    }
}

/// A path in the repository.
pub fn repository(path: &str) -> PathBuf {
    // In a build for Windows that was made on Unix, it lacks a drive.
    std::path::absolute(Path::new(env!("CARGO_MANIFEST_DIR")).join(path)).unwrap()
}

/// What is in a folder of tests, in order.
pub fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> =
        fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    assert!(!paths.is_empty());
    paths
}

/// The binary, about to run in `folder`, in UTC and without forced colours.
pub fn command<S: AsRef<OsStr>>(folder: &Path, arguments: impl IntoIterator<Item = S>) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_cfmini"));
    command.current_dir(folder).args(arguments).env("TZ", "UTC").env_remove("CLICOLOR_FORCE");
    command
}

/// The same command after a shell's `ulimit` with these options.
#[cfg(unix)]
pub fn under_ulimit(options: &str, command: &Command) -> Command {
    let mut shell = Command::new("bash");
    shell.args(["-c", &format!("ulimit {options} && exec \"$0\" \"$@\"")]);
    shell.arg(command.get_program()).args(command.get_args());
    shell.current_dir(command.get_current_dir().unwrap());
    shell.envs(command.get_envs().filter_map(|(name, value)| Some((name, value?))));
    shell
}

pub fn outcome(command: &mut Command) -> Outcome {
    let output = command.output().expect("cfmini should start");
    Outcome {
        status: output.status.code(),
        stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
        stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
    }
}

/// Runs `cfmini` in the repository's folder.
pub fn cfmini(arguments: &[&str]) -> Outcome {
    outcome(&mut command(&repository(""), arguments))
}

/// A temporary folder of pages.
pub struct Site(TempDir);

impl Site {
    pub fn new<C: AsRef<[u8]>>(files: &[(&str, C)]) -> Self {
        let site = Self::empty();
        files.iter().for_each(|(name, contents)| site.write(name, contents));
        site
    }

    pub fn empty() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        let path = self.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    /// Runs `cfmini` in this folder.
    pub fn cfmini(&self, arguments: &[&str]) -> Outcome {
        outcome(&mut command(self.path(), arguments))
    }

    /// The same, with `input` on stdin.
    pub fn cfmini_reading(&self, arguments: &[&str], input: impl AsRef<[u8]>) -> Outcome {
        let mut file = tempfile::tempfile().unwrap();
        file.write_all(input.as_ref()).unwrap();
        file.rewind().unwrap();
        outcome(command(self.path(), arguments).stdin(file))
    }
}
