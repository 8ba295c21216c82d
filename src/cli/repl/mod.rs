//! `cfmini repl`, which is also what `cfmini` alone does.

mod colour;
mod complete;
mod pending;
mod session;
mod terminal;

use std::io::{self, BufRead, IsTerminal};

use anyhow::{Context, Result};
use clap::Args;

use self::pending::Pending;
use self::session::Session;
use super::Status;
use crate::concurrency;
use crate::database::Datasource;
use crate::syntax::{self, Dialect};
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
        if io::stdin().is_terminal() { terminal::run(session) } else { run_piped(session) }
    })
}

/// Runs each input as soon as it is whole. The status is the worst of theirs.
fn run_piped(mut session: Session) -> Result<Status> {
    let mut lines = io::stdin().lock().lines().peekable();
    let mut input = Pending::default();
    while let Some(line) = lines.next() {
        let line = line.context("cannot read the input")?;
        input.add(line.trim_start_matches('\u{feff}'));
        let goes_on = |next: &io::Result<String>| {
            next.as_ref().is_ok_and(|next| starts_with_word(next, &["else", "catch", "finally"]))
        };
        if starts_with_word(input.text(), &["if", "try"]) && lines.peek().is_some_and(goes_on)
            || !input.is_whole(session.dialect())
        {
            continue;
        }
        if session.enter(std::mem::take(&mut input).text())?.is_break() {
            return Ok(session.status());
        }
    }
    let _ = session.enter(input.text())?;
    session.wait_for_threads();
    Ok(session.status())
}

fn is_incomplete(input: &str, dialect: Dialect) -> bool {
    let input = input.trim_start();
    let is_open_struct =
        || input.starts_with('{') && syntax::is_incomplete(&format!("x={input}"), dialect);
    !input.starts_with(':') && (syntax::is_incomplete(input, dialect) || is_open_struct())
}

fn starts_with_word(text: &str, words: &[&str]) -> bool {
    let first = text.trim_start().split(|letter| !is_in_name(letter)).next().unwrap_or_default();
    words.iter().any(|word| word.eq_ignore_ascii_case(first))
}
