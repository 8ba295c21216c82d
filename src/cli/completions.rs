//! `cfmini completions`

use anyhow::Result;
use clap::{Args, CommandFactory};
use clap_complete::Shell;

use super::output::print;
use super::{Cli, Status};

const EXAMPLES: &str = "\
Examples:
  cfmini completions bash > ~/.local/share/bash-completion/completions/cfmini
  cfmini completions fish > ~/.config/fish/completions/cfmini.fish";

/// Print a script that completes cfmini's commands in a shell
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// The shell that the script is for
    shell: Shell,
}

pub fn run(arguments: Arguments) -> Result<Status> {
    let mut script = vec![];
    clap_complete::generate(arguments.shell, &mut Cli::command(), "cfmini", &mut script);
    print(String::from_utf8(script)?)?;
    Ok(Status::Success)
}
