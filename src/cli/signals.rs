//! Ctrl-C and the system's request to terminate, on Unix and on Windows.

use std::io;

use tokio::runtime::Runtime;
#[cfg(unix)]
use tokio::signal::unix::{SignalKind, signal};
#[cfg(windows)]
use tokio::signal::windows;

#[derive(Clone, Copy)]
pub enum Signal {
    /// Ctrl-C.
    Interrupt,
    /// SIGTERM, or Ctrl-Break on Windows.
    Terminate,
}

impl Signal {
    /// What a shell reports for a process that this signal has ended.
    pub fn exit_status(self) -> i32 {
        match self {
            Self::Interrupt => 130,
            Self::Terminate => 143,
        }
    }
}

/// From now on these signals do not end the process, but call `handler` on a thread of the `runtime`.
pub fn handle(
    runtime: &Runtime,
    signals: &[Signal],
    handler: impl Fn(Signal) + Clone + Send + 'static,
) -> io::Result<()> {
    let _context = runtime.enter();
    for &kind in signals {
        let handler = handler.clone();
        // On Windows each signal's stream has a type of its own.
        macro_rules! listen {
            ($stream:expr) => {{
                let mut stream = $stream?;
                runtime.spawn(async move {
                    while stream.recv().await.is_some() {
                        handler(kind);
                    }
                })
            }};
        }
        match kind {
            #[cfg(unix)]
            Signal::Interrupt => listen!(signal(SignalKind::interrupt())),
            #[cfg(unix)]
            Signal::Terminate => listen!(signal(SignalKind::terminate())),
            #[cfg(windows)]
            Signal::Interrupt => listen!(windows::ctrl_c()),
            #[cfg(windows)]
            Signal::Terminate => listen!(windows::ctrl_break()),
        };
    }
    Ok(())
}
