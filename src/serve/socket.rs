//! A client's socket, which fails with [`ErrorKind::TimedOut`] when the client is too slow.
//!
//! hyper's own timeout covers only a request's head, and cannot tell a slow client from an idle one.

use std::io::{self, ErrorKind, IoSlice};
use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::task::{Context, Poll, ready};
use std::time::Duration;

use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::time::{Instant, Sleep, sleep};

use crate::limits;

pub struct TimedSocket<S> {
    stream: S,
    /// Set when a request has been answered, so that the next one is timed afresh.
    answered: Arc<AtomicBool>,
    /// How many bytes of the current request have come.
    received: usize,
    /// When the wait began, for a request or for the rest of one.
    waiting_since: Option<Instant>,
    read_timer: Pin<Box<Sleep>>,
    /// Runs while no more can be sent.
    write_timer: Option<Pin<Box<Sleep>>>,
}

impl<S> TimedSocket<S> {
    pub fn new(stream: S, answered: Arc<AtomicBool>) -> Self {
        let read_timer = Box::pin(sleep(limits::IDLE_TIME));
        Self { stream, answered, received: 0, waiting_since: None, read_timer, write_timer: None }
    }

    /// Whether a request has begun, has not come in time, and has had no answer.
    pub fn is_request_overdue(&self) -> bool {
        self.received > 0 && self.read_timer.is_elapsed() && !self.answered.load(Relaxed)
    }

    pub fn into_inner(self) -> S {
        self.stream
    }

    fn time_allowed(&self) -> Duration {
        let earned = Duration::from_secs((self.received / limits::SLOWEST_BYTES_PER_SECOND) as u64);
        if self.received == 0 { limits::IDLE_TIME } else { limits::READ_TIME + earned }
    }
}

impl<S: AsyncRead + Unpin> AsyncRead for TimedSocket<S> {
    fn poll_read(
        mut self: Pin<&mut Self>,
        cx: &mut Context,
        buffer: &mut ReadBuf,
    ) -> Poll<io::Result<()>> {
        if self.answered.swap(false, Relaxed) {
            (self.received, self.waiting_since) = (0, None);
        }
        let before = buffer.filled().len();
        if let Poll::Ready(outcome) = Pin::new(&mut self.stream).poll_read(cx, buffer) {
            if self.received == 0 {
                self.waiting_since = None;
            }
            self.received += buffer.filled().len() - before;
            return Poll::Ready(outcome);
        }
        // A client that is still reading a response is not idle.
        if self.write_timer.is_some() {
            return Poll::Pending;
        }
        let deadline = *self.waiting_since.get_or_insert_with(Instant::now) + self.time_allowed();
        self.read_timer.as_mut().reset(deadline);
        self.read_timer.as_mut().poll(cx).map(|()| Err(ErrorKind::TimedOut.into()))
    }
}

impl<S: AsyncWrite + Unpin> AsyncWrite for TimedSocket<S> {
    fn poll_write(self: Pin<&mut Self>, cx: &mut Context, bytes: &[u8]) -> Poll<io::Result<usize>> {
        self.poll_write_vectored(cx, &[IoSlice::new(bytes)])
    }

    fn poll_write_vectored(
        mut self: Pin<&mut Self>,
        cx: &mut Context,
        parts: &[IoSlice],
    ) -> Poll<io::Result<usize>> {
        let outcome = Pin::new(&mut self.stream).poll_write_vectored(cx, parts);
        if outcome.is_pending() {
            let timer = self.write_timer.get_or_insert_with(|| Box::pin(sleep(limits::IDLE_TIME)));
            ready!(timer.as_mut().poll(cx));
            return Poll::Ready(Err(ErrorKind::TimedOut.into()));
        }
        if self.write_timer.take().is_some() {
            // Has a waiting read polled again, which starts its timer.
            self.waiting_since = None;
            cx.waker().wake_by_ref();
        }
        outcome
    }

    fn is_write_vectored(&self) -> bool {
        true
    }

    fn poll_flush(mut self: Pin<&mut Self>, cx: &mut Context) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_flush(cx)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, cx: &mut Context) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_shutdown(cx)
    }
}
