//! The session on a terminal: line editing, history and Ctrl-C.

use std::borrow::Cow;
use std::cell::RefCell;
use std::env;
use std::path::PathBuf;

use anyhow::Result;
use rustyline::completion::Completer;
use rustyline::error::ReadlineError;
use rustyline::highlight::{CmdKind, Highlighter};
use rustyline::hint::{Hint, Hinter};
use rustyline::history::FileHistory;
use rustyline::validate::{ValidationContext, ValidationResult, Validator};
use rustyline::{Behavior, ColorMode, CompletionType, Config, Context, Editor, Helper};

use super::session::Session;
use super::{colour, complete, extent};
use crate::cli::Status;
use crate::cli::output::tell;
use crate::cli::signals::{self, Signal};
use crate::concurrency;
use crate::syntax::Extent;

const PROMPT: &str = "cfml> ";
const HISTORY_ENTRIES: usize = 1_000;

/// A longer input is coloured at each line instead of each key, as some terminals paste key by key.
const REDRAWN_BYTES: usize = 500;

pub fn run(session: Session) -> Result<Status> {
    let plain = anstream::AutoStream::choice(&std::io::stderr()) == anstream::ColorChoice::Never;
    let config = Config::builder()
        .behavior(Behavior::PreferTerm)
        .color_mode(if plain { ColorMode::Disabled } else { ColorMode::Enabled })
        .completion_type(CompletionType::List)
        .max_history_size(HISTORY_ENTRIES)?
        .build();
    let mut editor = Editor::<Assistant, FileHistory>::with_config(config)?;
    editor.set_helper(Some(Assistant(RefCell::new(session))));
    // History is a convenience: the session goes on without a file that cannot be read or written.
    let history = history_file();
    let _ = history.as_ref().map(|file| editor.load_history(file));

    let task = concurrency::current_task();
    let running = task.clone();
    let runtime =
        tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_io().build()?;
    signals::handle(&runtime, &[Signal::Interrupt], move |_| running.cancel())?;
    tell(concat!(
        "cfmini ",
        env!("CARGO_PKG_VERSION"),
        ". Type :help for help, or Ctrl-D to leave."
    ));
    loop {
        let input = match editor.readline(PROMPT) {
            Ok(input) => input,
            Err(ReadlineError::Interrupted) => continue,
            Err(ReadlineError::Eof) => break,
            Err(error) => return Err(error.into()),
        };
        task.clear_cancel();
        if editor.add_history_entry(&input)? {
            let _ = history.as_ref().map(|file| editor.append_history(file));
        }
        let Assistant(session) = editor.helper_mut().expect("it was set above");
        if session.get_mut().enter(&input)?.is_break() {
            break;
        }
    }
    Ok(Status::Success)
}

fn history_file() -> Option<PathBuf> {
    let given = env::var_os("CFMINI_HISTORY").map(PathBuf::from);
    given.or_else(|| Some(env::home_dir()?.join(".cfmini_history")))
}

#[derive(Helper)]
struct Assistant(RefCell<Session>);

impl Validator for Assistant {
    fn validate(&self, context: &mut ValidationContext) -> rustyline::Result<ValidationResult> {
        let incomplete = extent(context.input(), self.0.borrow().dialect()) == Extent::Incomplete;
        Ok(if incomplete { ValidationResult::Incomplete } else { ValidationResult::Valid(None) })
    }
}

impl Completer for Assistant {
    type Candidate = String;

    fn complete(
        &self,
        line: &str,
        at: usize,
        _: &Context,
    ) -> rustyline::Result<(usize, Vec<String>)> {
        Ok(complete::candidates(&line[..at], &mut self.0.borrow_mut().interpreter))
    }
}

/// A function's parameters. They are only shown, and no key inserts them.
struct Parameters(String);

impl Hint for Parameters {
    fn display(&self) -> &str {
        &self.0
    }

    fn completion(&self) -> Option<&str> {
        None
    }
}

impl Hinter for Assistant {
    type Hint = Parameters;

    fn hint(&self, line: &str, at: usize, _: &Context) -> Option<Parameters> {
        let (before, name) =
            complete::last_name(line.strip_suffix('(').filter(|_| at == line.len())?);
        let parameters = complete::signature(name).filter(|_| !before.ends_with('.'))?;
        Some(Parameters(parameters + ")"))
    }
}

impl Highlighter for Assistant {
    fn highlight<'l>(&self, line: &'l str, _: usize) -> Cow<'l, str> {
        colour::highlight(line).into()
    }

    fn highlight_prompt<'b, 's: 'b, 'p: 'b>(&'s self, prompt: &'p str, _: bool) -> Cow<'b, str> {
        colour::paint(colour::PROMPT, prompt).into()
    }

    fn highlight_hint<'h>(&self, hint: &'h str) -> Cow<'h, str> {
        colour::paint(colour::FAINT, hint).into()
    }

    fn highlight_char(&self, line: &str, _: usize, kind: CmdKind) -> bool {
        kind == CmdKind::ForcedRefresh || kind != CmdKind::MoveCursor && line.len() < REDRAWN_BYTES
    }
}
