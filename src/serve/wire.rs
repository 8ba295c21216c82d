//! A socket as hyper reads and writes it. A read never blocks, and a write does only if it must.

use std::io::{self, ErrorKind, IoSlice, Read, Write};
use std::net::Shutdown;
use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::task::{Context, Poll};
use std::time::{Duration, Instant};

use http::StatusCode;
use hyper::rt::ReadBufCursor;
use mio::net::TcpStream;
use socket2::SockRef;

use crate::{concurrency, limits};

/// How long one wait for input lasts, and so how late a deadline may be noticed.
const READ_TICK: Duration = Duration::from_millis(500);

/// How long to go on reading after the last response.
const LINGER: Duration = Duration::from_secs(2);

pub struct Wire {
    socket: TcpStream,
    /// Whether a read may find something. It spares each request a read that would not.
    pub has_input: AtomicBool,
    /// How many bytes have come since this was last reset.
    pub received: AtomicUsize,
}

impl Wire {
    pub fn new(socket: TcpStream) -> io::Result<Self> {
        let options = SockRef::from(&socket);
        options.set_tcp_nodelay(true)?;
        options.set_read_timeout(Some(READ_TICK))?;
        options.set_write_timeout(Some(limits::IDLE_TIME))?;
        Ok(Self { socket, has_input: false.into(), received: 0.into() })
    }

    /// Blocks until there is input, or for a while.
    pub fn await_input(&self) {
        // The read that follows meets any error again.
        let _ = self.patiently(|socket| socket.peek(&mut [0]));
        self.has_input.store(true, Relaxed);
    }

    pub fn refuse(&self, status: StatusCode) {
        refuse(&self.socket, status);
    }

    pub fn hang_up(&self) {
        let _ = self.socket.shutdown(Shutdown::Write);
    }

    /// Closing with input unread would reset the connection, and the client could lose the response.
    pub fn close(&self) {
        let (began, mut unread) = (Instant::now(), [0; 8192]);
        self.hang_up();
        while began.elapsed() < LINGER
            && self.patiently(|mut socket| socket.read(&mut unread)).is_ok_and(|count| count > 0)
        {
        }
    }

    /// Makes a call, and if the client is not ready for it, makes it again as one that blocks.
    fn patiently<T>(&self, mut call: impl FnMut(&TcpStream) -> io::Result<T>) -> io::Result<T> {
        match call(&self.socket) {
            Err(error) if error.kind() == ErrorKind::WouldBlock => concurrency::about_to_block(),
            outcome => return outcome,
        }
        let options = SockRef::from(&self.socket);
        options.set_nonblocking(false)?;
        let outcome = call(&self.socket);
        options.set_nonblocking(true).and(outcome)
    }
}

/// Answers a client whose request has not been read.
pub fn refuse(mut socket: impl Write, status: StatusCode) {
    let response = format!("HTTP/1.1 {status}\r\nContent-Length: 0\r\nConnection: close\r\n\r\n");
    // If the client has gone, there is nobody to tell.
    let _ = socket.write_all(response.as_bytes());
}

pub struct Transport(pub Arc<Wire>);

impl hyper::rt::Read for Transport {
    fn poll_read(
        self: Pin<&mut Self>,
        _: &mut Context,
        mut buffer: ReadBufCursor,
    ) -> Poll<io::Result<()>> {
        let wire = &*self.0;
        if !wire.has_input.swap(false, Relaxed) {
            return Poll::Pending;
        }
        let mut chunk = [0; 4096];
        let room = chunk.len().min(buffer.remaining());
        match (&wire.socket).read(&mut chunk[..room]) {
            Err(error) if error.kind() == ErrorKind::WouldBlock => Poll::Pending,
            outcome => Poll::Ready(outcome.map(|count| {
                // Elsewhere, mio tells of new input only after a read has found none.
                wire.has_input.store(count == room || !cfg!(unix), Relaxed);
                wire.received.fetch_add(count, Relaxed);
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
            match self.0.patiently(|mut socket| socket.write_vectored(parts)) {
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
