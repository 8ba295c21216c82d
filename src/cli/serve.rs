//! `cfmini serve`

use std::io::{IsTerminal, stderr};
use std::net::ToSocketAddrs;
use std::path::PathBuf;

use anyhow::{Context, Result};

use super::Status;
use super::output::tell;
use super::signals::{self, Signal};
use crate::database::{Databases, Datasource};
use crate::diagnostic::{Diagnostic, Severity};
use crate::serve::{self, WebServer};
use crate::server::open_web_root;
use crate::syntax::Dialect;
use crate::{concurrency, limits};

const EXAMPLES: &str = "\
Examples:
  cfmini serve                          Serve the working folder to this machine alone
  cfmini serve samples/shop --port 0    Serve the sample shop on any free port
  cfmini serve --host 0.0.0.0           Let other machines in, and hide the details of errors";

/// Serve a folder over HTTP, with real threads and shared scopes
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// The folder to serve
    #[arg(default_value = ".")]
    root: PathBuf,

    /// The port to listen on, or 0 for any free one
    #[arg(long, default_value_t = 8500)]
    port: u16,

    /// The address to listen on
    #[arg(long, default_value = "127.0.0.1")]
    host: String,
}

pub fn run(
    Arguments { root, port, host }: Arguments,
    dialect: Dialect,
    datasources: &[Datasource],
) -> Result<Status> {
    let project = open_web_root(&root, dialect).map_err(|report| *report)?;
    let cannot_listen = || format!("cannot listen on {host}, port {port}");
    let addresses = (host.as_str(), port).to_socket_addrs().with_context(cannot_listen)?;
    let address = addresses.min_by_key(|address| address.is_ipv6()).with_context(cannot_listen)?;

    let web =
        WebServer::bind(&project, Databases::new(datasources), address, stderr().is_terminal())
            .map_err(|cause| {
                let report = Diagnostic::error(format!("{}: {cause}", cannot_listen()));
                report.help("choose another with `--port N`, or any free one with `--port 0`")
            })?;
    let (runtime, running) = (serve::runtime()?, web.clone());
    signals::handle(&runtime, &[Signal::Interrupt, Signal::Terminate], move |signal| {
        // The first signal asks the server to stop, and a second does not wait for it.
        if running.is_stopping() {
            std::process::exit(signal.exit_status());
        }
        running.stop();
    })?;
    tell(format!("Serving {} at http://{}/", root.display(), web.address()));

    if !concurrency::with_big_stack(|| web.run(&runtime))? {
        let seconds = limits::STOP_TIME.as_secs();
        let message =
            format!("requests or threads were still running after {seconds} s, and were cut off");
        Diagnostic::new(Severity::Warning, message).emit();
    }
    Ok(Status::Success)
}
