//! `cfmini repl`, which is also what `cfmini` alone does.

mod colour;
mod complete;
mod lines;
mod pending;
mod piped;
mod session;
mod terminal;

use std::io::{self, IsTerminal};

use anyhow::Result;
use clap::Args;

use self::session::Session;
use super::Status;
use crate::concurrency;
use crate::database::Datasource;
use crate::syntax::{self, Dialect, Extent};
use crate::text::is_in_name;

const EXAMPLES: &str = "\
Examples:
  cfmini
  echo 'listLen(\"a,b,c\")' | cfmini";

/// Try CFML interactively. This is the default command
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {}

pub fn run(_: Arguments, dialect: Dialect, datasources: &[Datasource]) -> Result<Status> {
    concurrency::with_big_stack(|| {
        let session = Session::new(dialect, datasources)?;
        if io::stdin().is_terminal() { terminal::run(session) } else { piped::run(session) }
    })
}

fn extent(input: &str, dialect: Dialect) -> Extent {
    let input = input.trim_start();
    let as_struct = || syntax::extent(&format!("x={input}"), dialect);
    match syntax::extent(input, dialect) {
        _ if input.starts_with(':') => Extent::Whole,
        Extent::Broken if input.starts_with('{') => as_struct(),
        extent => extent,
    }
}

fn first_word(text: &str) -> &str {
    text.split(|letter| !is_in_name(letter)).next().unwrap_or_default()
}
