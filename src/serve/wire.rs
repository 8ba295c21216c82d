//! A blocking socket, as hyper reads and writes it.

use std::io::{self, ErrorKind, IoSlice, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::task::{Context, Poll};
use std::time::{Duration, Instant};

use http::StatusCode;
use hyper::rt::ReadBufCursor;

use crate::limits;

/// How long one read blocks, and so how late a deadline may be noticed.
const READ_TICK: Duration = Duration::from_millis(500);

/// How long to go on reading after the last response.
const LINGER: Duration = Duration::from_secs(2);

pub struct Wire {
    socket: TcpStream,
    /// Allows one read. Hyper also tries to read while it has something to write, which must not block.
    pub may_read: AtomicBool,
    /// How many bytes have come since this was last reset.
    pub received: AtomicUsize,
}

impl Wire {
    pub fn new(socket: TcpStream) -> io::Result<Self> {
        socket.set_nodelay(true)?;
        socket.set_read_timeout(Some(READ_TICK))?;
        socket.set_write_timeout(Some(limits::IDLE_TIME))?;
        Ok(Self { socket, may_read: false.into(), received: 0.into() })
    }

    pub fn refuse(&self, status: StatusCode) {
        refuse(&self.socket, status);
    }

    /// Closing with input unread would reset the connection, and the client could lose the response.
    pub fn close(&self) {
        let began = Instant::now();
        let _ = self.socket.shutdown(Shutdown::Write);
        let mut unread = [0; 8192];
        while began.elapsed() < LINGER && (&self.socket).read(&mut unread).is_ok_and(|n| n > 0) {}
    }
}

/// Answers a client whose request has not been read.
pub fn refuse(mut socket: &TcpStream, status: StatusCode) {
    let response = format!("HTTP/1.1 {status}\r\nContent-Length: 0\r\nConnection: close\r\n\r\n");
    // If the client has gone, there is nobody to tell.
    let _ = socket.write_all(response.as_bytes()).and_then(|()| socket.shutdown(Shutdown::Write));
}

pub struct Transport(pub Arc<Wire>);

impl hyper::rt::Read for Transport {
    fn poll_read(
        self: Pin<&mut Self>,
        _: &mut Context,
        mut buffer: ReadBufCursor,
    ) -> Poll<io::Result<()>> {
        if !self.0.may_read.swap(false, Relaxed) {
            return Poll::Pending;
        }
        let mut chunk = [0; 4096];
        let room = chunk.len().min(buffer.remaining());
        match (&self.0.socket).read(&mut chunk[..room]) {
            Err(error)
                if matches!(
                    error.kind(),
                    ErrorKind::WouldBlock | ErrorKind::TimedOut | ErrorKind::Interrupted
                ) =>
            {
                Poll::Pending
            }
            outcome => Poll::Ready(outcome.map(|count| {
                self.0.received.fetch_add(count, Relaxed);
                buffer.put_slice(&chunk[..count]);
            })),
        }
    }
}

impl hyper::rt::Write for Transport {
    fn poll_write(self: Pin<&mut Self>, cx: &mut Context, bytes: &[u8]) -> Poll<io::Result<usize>> {
        self.poll_write_vectored(cx, &[IoSlice::new(bytes)])
    }

    fn poll_write_vectored(
        self: Pin<&mut Self>,
        _: &mut Context,
        parts: &[IoSlice],
    ) -> Poll<io::Result<usize>> {
        loop {
            match (&self.0.socket).write_vectored(parts) {
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                outcome => return Poll::Ready(outcome),
            }
        }
    }

    fn is_write_vectored(&self) -> bool {
        true
    }

    fn poll_flush(self: Pin<&mut Self>, _: &mut Context) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }

    fn poll_shutdown(self: Pin<&mut Self>, _: &mut Context) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }
}
