//! What pages write, on its way to stdout byte for byte.

use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::{Status, give_up, written};
use crate::interpreter::Head;
use crate::server::Sink;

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
