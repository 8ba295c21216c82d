//! The lines of a pipe or a file, with a view of those to come.

use std::collections::VecDeque;
use std::io::{self, BufRead, Read};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{Receiver, RecvTimeoutError, SyncSender, sync_channel};
use std::time::Duration;

use anyhow::{Context, Result};
use encoding_rs::Encoding;

use crate::diagnostic::file;
use crate::limits;

/// After this long without a line, the writer is taken to be waiting for an answer.
const PAUSE: Duration = Duration::from_millis(200);

/// How many lines are read before they are asked for.
const READ_AHEAD: usize = 1_024;

pub struct Lines {
    incoming: Receiver<io::Result<Vec<u8>>>,
    /// Whether the reader waits for a line to start. On a busy machine, it may only be slow.
    is_starved: Arc<AtomicBool>,
    ahead: VecDeque<Vec<u8>>,
}

pub enum Ahead<'l> {
    Line(&'l [u8]),
    Pause,
    End,
}

impl Lines {
    pub fn of_stdin() -> Result<Self> {
        let (sender, incoming) = sync_channel(READ_AHEAD);
        let is_starved = Arc::new(AtomicBool::new(false));
        let flag = is_starved.clone();
        std::thread::Builder::new().spawn(move || {
            if let Err(error) = pass_on(&sender, &flag) {
                let _ = sender.send(Err(error));
            }
        })?;
        Ok(Self { incoming, is_starved, ahead: VecDeque::new() })
    }

    pub fn take(&mut self) -> Result<Option<Vec<u8>>> {
        self.peek(0, true)?;
        Ok(self.ahead.pop_front())
    }

    /// The line after the next `skipped`. Only a `patient` caller waits through a pause.
    pub fn peek(&mut self, skipped: usize, patient: bool) -> Result<Ahead<'_>> {
        while self.ahead.len() <= skipped {
            match self.incoming.recv_timeout(if patient { Duration::MAX } else { PAUSE }) {
                Ok(line) => self.ahead.push_back(line.context("cannot read the input")?),
                Err(RecvTimeoutError::Timeout) if self.is_starved.load(Relaxed) => {
                    return Ok(Ahead::Pause);
                }
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return Ok(Ahead::End),
            }
        }
        Ok(Ahead::Line(&self.ahead[skipped]))
    }
}

fn pass_on(lines: &SyncSender<io::Result<Vec<u8>>>, is_starved: &AtomicBool) -> io::Result<()> {
    let mut input = without_mark(io::stdin().lock())?;
    loop {
        is_starved.store(true, Relaxed);
        input.fill_buf()?;
        is_starved.store(false, Relaxed);
        let Some(line) = input.by_ref().split(b'\n').next() else { return Ok(()) };
        if lines.send(Ok(line?)).is_err() {
            return Ok(());
        }
    }
}

/// What follows any byte order mark. UTF-16 cannot be cut into lines as bytes, so it is decoded whole.
fn without_mark(mut input: impl BufRead + 'static) -> io::Result<Box<dyn BufRead>> {
    let Some((encoding, mark)) = Encoding::for_bom(input.fill_buf()?) else {
        return Ok(Box::new(input));
    };
    input.consume(mark);
    if encoding.is_ascii_compatible() {
        return Ok(Box::new(input));
    }
    let mut bytes = vec![];
    input.take(limits::FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    file::check_size(bytes.len() as u64)?;
    let text = encoding.decode_without_bom_handling_and_without_replacement(&bytes);
    let text = text.ok_or_else(|| io::Error::other("it is not valid UTF-16"))?;
    Ok(Box::new(io::Cursor::new(text.into_owned())))
}
