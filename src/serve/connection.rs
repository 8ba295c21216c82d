//! One HTTP connection, with calls that block.
//!
//! Hyper parses and frames everything, but no runtime drives it: each call here polls it until there
//! is nothing left to do. Its service only leaves the request on a desk and waits for the response to
//! be put there. A page therefore runs outside any poll, and `cfflush` can poll in the middle of it.

use std::convert::Infallible;
use std::io;
use std::net::TcpStream;
use std::pin::{Pin, pin};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, mpsc};
use std::task::{Context, Poll, Wake, Waker};
use std::time::{Duration, Instant};

use bytes::Bytes;
use http::{Request, Response, StatusCode};
use http_body_util::{BodyExt, Either, Full, LengthLimitError, Limited};
use hyper::body::{Body, Frame, Incoming};
use hyper::server::conn::http1;
use parking_lot::Mutex;

use super::wire::{Transport, Wire};
use crate::limits;

type Outgoing = Response<Either<Full<Bytes>, Chunks>>;

pub struct Connection {
    /// `None` once the connection has ended.
    http: Option<http1::Connection<Transport, Desk>>,
    wire: Arc<Wire>,
    desk: Desk,
    woken: Arc<Woken>,
    /// Where the rest of a response goes, once its head has been sent.
    chunks: Option<mpsc::Sender<Bytes>>,
    /// How long a client may take over a request, beside what its size adds.
    patience: Duration,
    first_byte: Option<Instant>,
}

enum Stop {
    Closed,
    TooSlow,
}

impl Connection {
    pub fn new(socket: TcpStream) -> io::Result<Self> {
        let (wire, desk) = (Arc::new(Wire::new(socket)?), Desk::default());
        let http = http1::Builder::new()
            // Otherwise hyper would read on while a page runs.
            .half_close(true)
            .title_case_headers(true)
            .header_read_timeout(None)
            .max_header_size(limits::HEAD_BYTES)
            .serve_connection(Transport(wire.clone()), desk.clone());
        let (woken, patience) = (Arc::default(), limits::READ_TIME);
        Ok(Self { http: Some(http), wire, desk, woken, chunks: None, patience, first_byte: None })
    }

    /// The head of the next request. Hyper itself answers one that is malformed or too large.
    pub fn next_request(&mut self) -> Option<Request<Incoming>> {
        self.wire.received.store(0, Relaxed);
        self.first_byte = None;
        let desk = self.desk.clone();
        let outcome = self.read_until(|_| pending_or(desk.0.lock().request.take()));
        if matches!(outcome, Err(Stop::TooSlow)) {
            self.wire.refuse(StatusCode::REQUEST_TIMEOUT);
        }
        outcome.ok()
    }

    /// The whole of a request's body, or the status to refuse it with.
    pub fn read_body(&mut self, body: Incoming) -> Result<Bytes, StatusCode> {
        if body.is_end_stream() {
            return Ok(Bytes::new());
        }
        if body.size_hint().lower() > limits::BODY_BYTES as u64 {
            return Err(StatusCode::PAYLOAD_TOO_LARGE);
        }
        let (mut body, mut whole) = (pin!(Limited::new(body, limits::BODY_BYTES)), vec![]);
        loop {
            match self.read_until(|cx| pin!(body.frame()).poll(cx)) {
                Ok(None) => return Ok(whole.into()),
                Ok(Some(Ok(frame))) => {
                    whole.extend_from_slice(&frame.into_data().unwrap_or_default())
                }
                Ok(Some(Err(error))) if error.is::<LengthLimitError>() => {
                    return Err(StatusCode::PAYLOAD_TOO_LARGE);
                }
                Ok(Some(Err(_))) | Err(Stop::Closed) => return Err(StatusCode::BAD_REQUEST),
                Err(Stop::TooSlow) => return Err(StatusCode::REQUEST_TIMEOUT),
            }
        }
    }

    /// Sends a response, or its end if it has been [begun](Self::send_part).
    pub fn respond(&mut self, response: Response<Bytes>) {
        match self.chunks.take() {
            Some(chunks) => _ = chunks.send(response.into_body()),
            None => {
                self.desk.0.lock().response =
                    Some(response.map(|body| Either::Left(Full::new(body))))
            }
        }
        self.write_all();
    }

    /// Sends part of a body, after the head if it is the first. Returns whether the client wants more.
    pub fn send_part(&mut self, head: impl FnOnce() -> Response<()>, part: Bytes) -> bool {
        let chunks = self.chunks.get_or_insert_with(|| {
            let (sender, receiver) = mpsc::channel();
            self.desk.0.lock().response = Some(head().map(|()| Either::Right(Chunks(receiver))));
            sender
        });
        let wanted = chunks.send(part).is_ok();
        self.write_all();
        wanted && self.http.is_some()
    }

    pub fn close(&mut self) {
        self.http = None;
        self.wire.close();
    }

    fn write_all(&mut self) {
        let waker = Waker::from(self.woken.clone());
        self.poll(&mut Context::from_waker(&waker));
        while self.woken.0.swap(false, Relaxed) {
            self.poll(&mut Context::from_waker(&waker));
        }
    }

    fn read_until<T>(&mut self, mut ready: impl FnMut(&mut Context) -> Poll<T>) -> Result<T, Stop> {
        let (waker, began) = (Waker::from(self.woken.clone()), Instant::now());
        let cx = &mut Context::from_waker(&waker);
        loop {
            if let Poll::Ready(result) = ready(cx) {
                return Ok(result);
            }
            let is_idle = !self.woken.0.swap(false, Relaxed);
            self.check_pace(began)?;
            self.wire.may_read.store(is_idle, Relaxed);
            let was_open = self.http.is_some();
            self.poll(cx);
            self.wire.may_read.store(false, Relaxed);
            if !was_open {
                return Err(Stop::Closed);
            }
        }
    }

    fn check_pace(&mut self, waiting_since: Instant) -> Result<(), Stop> {
        let received = self.wire.received.load(Relaxed);
        if received == 0 {
            return if waiting_since.elapsed() < limits::IDLE_TIME {
                Ok(())
            } else {
                Err(Stop::Closed)
            };
        }
        let earned = Duration::from_secs((received / limits::SLOWEST_BYTES_PER_SECOND) as u64);
        let taken = self.first_byte.get_or_insert_with(Instant::now).elapsed();
        if taken < self.patience + earned { Ok(()) } else { Err(Stop::TooSlow) }
    }

    fn poll(&mut self, cx: &mut Context) {
        self.http.take_if(|http| Pin::new(http).poll(cx).is_ready());
    }
}

fn pending_or<T>(ready: Option<T>) -> Poll<T> {
    ready.map_or(Poll::Pending, Poll::Ready)
}

/// Whether hyper has asked to be polled again.
#[derive(Default)]
struct Woken(AtomicBool);

impl Wake for Woken {
    fn wake(self: Arc<Self>) {
        self.0.store(true, Relaxed);
    }
}

/// Hyper's service, and the future of its response too.
#[derive(Clone, Default)]
struct Desk(Arc<Mutex<Papers>>);

#[derive(Default)]
struct Papers {
    request: Option<Request<Incoming>>,
    response: Option<Outgoing>,
}

impl hyper::service::Service<Request<Incoming>> for Desk {
    type Response = Outgoing;
    type Error = Infallible;
    type Future = Self;

    fn call(&self, request: Request<Incoming>) -> Self {
        self.0.lock().request = Some(request);
        self.clone()
    }
}

impl Future for Desk {
    type Output = Result<Outgoing, Infallible>;

    fn poll(self: Pin<&mut Self>, _: &mut Context) -> Poll<Self::Output> {
        pending_or(self.0.lock().response.take().map(Ok))
    }
}

struct Chunks(mpsc::Receiver<Bytes>);

impl Body for Chunks {
    type Data = Bytes;
    type Error = Infallible;

    fn poll_frame(
        self: Pin<&mut Self>,
        _: &mut Context,
    ) -> Poll<Option<Result<Frame<Bytes>, Infallible>>> {
        match self.0.try_recv() {
            Err(mpsc::TryRecvError::Empty) => Poll::Pending,
            chunk => Poll::Ready(chunk.ok().map(Frame::data).map(Ok)),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::io::{Read, Write};
    use std::net::TcpListener;

    use super::*;

    /// A client that has sent `start` and then stalls.
    fn stalled(start: &str) -> (TcpStream, Connection) {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let mut client = TcpStream::connect(listener.local_addr().unwrap()).unwrap();
        client.write_all(start.as_bytes()).unwrap();
        let connection = Connection::new(listener.accept().unwrap().0).unwrap();
        (client, Connection { patience: Duration::from_millis(100), ..connection })
    }

    #[test]
    fn a_head_that_stalls_gets_408() {
        let (mut client, mut connection) = stalled("GET / HTTP/1.1\r\nHost: a");
        assert!(connection.next_request().is_none());
        let mut response = String::new();
        client.read_to_string(&mut response).unwrap();
        assert!(response.starts_with("HTTP/1.1 408 "), "{response}");
    }

    #[test]
    fn a_body_that_stalls_gets_408() {
        let (_client, mut connection) = stalled("POST / HTTP/1.1\r\nContent-Length: 9\r\n\r\nhalf");
        let body = connection.next_request().unwrap().into_body();
        assert_eq!(connection.read_body(body), Err(StatusCode::REQUEST_TIMEOUT));
    }
}
