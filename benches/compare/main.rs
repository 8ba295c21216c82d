//! The benchmark: `cargo bench`, or `cargo bench -- FILTER` for the rows whose names hold FILTER.
//!
//! | Variable | Meaning |
//! |---|---|
//! | `LUCEE_URL` | A running Lucee that serves this repository's folder, to compare with |
//! | `CFMINI_BINARY` | The binary to time, in place of the one that cargo builds |

mod database;
mod lost_updates;
mod lucee;
mod measure;
mod pages;
mod races;

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

const REPOSITORY: &str = env!("CARGO_MANIFEST_DIR");

struct Bench {
    binary: PathBuf,
    filters: Vec<String>,
}

impl Bench {
    fn wants(&self, name: &str) -> bool {
        self.filters.is_empty() || self.filters.iter().any(|filter| name.contains(filter))
    }

    fn cfmini(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(&self.binary);
        command.current_dir(REPOSITORY).args(arguments);
        command
    }
}

/// What a folder of the repository holds, as sorted paths from the repository's root.
fn list(folder: &str) -> Result<Vec<String>> {
    let mut paths = vec![];
    for entry in Path::new(REPOSITORY).join(folder).read_dir()? {
        paths.push(format!("{folder}/{}", entry?.file_name().display()));
    }
    paths.sort();
    Ok(paths)
}

fn main() -> Result<()> {
    // `cargo test --all-targets` runs this too, but without the flag.
    if !env::args().any(|argument| argument == "--bench") {
        return Ok(());
    }
    let binary = env::var_os("CFMINI_BINARY").unwrap_or(env!("CARGO_BIN_EXE_cfmini").into());
    let bench = Bench {
        binary: std::path::absolute(binary)?,
        filters: env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect(),
    };
    let lucee = env::var("LUCEE_URL").ok().map(lucee::Lucee::new);

    // A section that fails must not cost the figures of the others.
    let sections = [
        pages::run(&bench, lucee.as_ref()),
        lost_updates::run(&bench),
        races::run(&bench),
        database::run(&bench),
    ];
    sections.into_iter().collect()
}
