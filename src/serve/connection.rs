//! One HTTP connection, with calls that block once a request has begun.
//!
//! Hyper parses and frames everything, but no runtime drives it: each call here polls it until there
//! is nothing left to do. Its service only leaves the request on a desk and waits for the response to
//! be put there. A page therefore runs outside any poll, and `cfflush` can poll in the middle of it.

use std::convert::Infallible;
use std::io;
use std::pin::{Pin, pin};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, mpsc};
use std::task::{Context, Poll, Wake, Waker};
use std::time::{Duration, Instant};

use bytes::Bytes;
use http::{Request, Response, StatusCode};
use http_body_util::{Either, Full, LengthLimitError, Limited};
use hyper::body::{Body, Frame, Incoming};
use hyper::server::conn::http1;
use mio::net::TcpStream;
use parking_lot::Mutex;

use super::body::CountedBody;
use super::wire::{Transport, Wire};
use crate::limits;

type Outgoing = Response<Either<Full<Bytes>, Chunks>>;

pub struct Connection {
    /// `None` once the connection has ended.
    http: Option<http1::Connection<Transport, Desk>>,
    wire: Arc<Wire>,
    desk: Desk,
    woken: Arc<Woken>,
    waker: Waker,
    /// Where the rest of a response goes, once its head has been sent.
    chunks: Option<mpsc::Sender<Bytes>>,
    /// How long a client may take over a request, beside what its size adds.
    patience: Duration,
    /// When the request that is being read first kept the server waiting.
    first_wait: Option<Instant>,
}

#[derive(Debug, PartialEq)]
pub enum Stop {
    /// No request has begun.
    Quiet,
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
        let woken = Arc::<Woken>::default();
        Ok(Self {
            http: Some(http),
            wire,
            desk,
            waker: woken.clone().into(),
            woken,
            chunks: None,
            patience: limits::READ_TIME,
            first_wait: None,
        })
    }

    /// Notes that the client has sent something since the connection was [quiet](Stop::Quiet).
    pub fn expect_input(&self) {
        self.wire.has_input.store(true, Relaxed);
    }

    /// The head of the next request. Hyper itself answers one that is malformed or too large.
    pub fn next_request(&mut self) -> Result<Request<Incoming>, Stop> {
        self.wire.received.store(0, Relaxed);
        self.first_wait = None;
        loop {
            if let Some(request) = self.desk.0.lock().request.take() {
                return Ok(request);
            }
            if self.is_starved() && self.wire.received.load(Relaxed) == 0 {
                return Err(Stop::Quiet);
            }
            self.read_on().inspect_err(|stop| {
                if *stop == Stop::TooSlow {
                    self.refuse(StatusCode::REQUEST_TIMEOUT);
                }
            })?;
        }
    }

    /// The whole of a request's body, or the status to refuse it with.
    pub fn read_body(&mut self, body: Incoming) -> Result<Bytes, StatusCode> {
        if body.is_end_stream() {
            return Ok(Bytes::new());
        }
        if body.size_hint().lower() > limits::BODY_BYTES as u64 {
            return Err(StatusCode::PAYLOAD_TOO_LARGE);
        }
        let mut body = pin!(Limited::new(body, limits::BODY_BYTES));
        let mut whole = CountedBody::default();
        loop {
            match body.as_mut().poll_frame(&mut Context::from_waker(&self.waker)) {
                Poll::Ready(None) => return Ok(Bytes::from_owner(whole)),
                Poll::Ready(Some(Ok(frame))) => {
                    whole.extend(&frame.into_data().unwrap_or_default())?
                }
                Poll::Ready(Some(Err(error))) if error.is::<LengthLimitError>() => {
                    return Err(StatusCode::PAYLOAD_TOO_LARGE);
                }
                Poll::Ready(Some(Err(_))) => return Err(StatusCode::BAD_REQUEST),
                Poll::Pending => self.read_on().map_err(|stop| match stop {
                    Stop::TooSlow => StatusCode::REQUEST_TIMEOUT,
                    Stop::Quiet | Stop::Closed => StatusCode::BAD_REQUEST,
                })?,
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

    /// Whether the head of the response has been sent.
    pub fn has_begun(&self) -> bool {
        self.chunks.is_some()
    }

    pub fn close(&mut self) {
        self.http = None;
        self.wire.close();
    }

    /// Answers without reading the request.
    pub fn refuse(&self, status: StatusCode) {
        self.wire.refuse(status);
    }

    pub fn hang_up(&self) {
        self.wire.hang_up();
    }

    fn write_all(&mut self) {
        self.poll();
        while self.woken.0.load(Relaxed) {
            self.poll();
        }
    }

    /// Whether hyper can do nothing more until the client sends something.
    fn is_starved(&self) -> bool {
        self.http.is_some() && !self.woken.0.load(Relaxed) && !self.wire.has_input.load(Relaxed)
    }

    /// Lets hyper get further with a request, and waits for the client if that takes more input.
    fn read_on(&mut self) -> Result<(), Stop> {
        if self.http.is_none() {
            return Err(Stop::Closed);
        }
        if self.is_starved() {
            let earned = self.wire.received.load(Relaxed) / limits::SLOWEST_BYTES_PER_SECOND;
            let taken = self.first_wait.get_or_insert_with(Instant::now).elapsed();
            if taken >= self.patience + Duration::from_secs(earned as u64) {
                return Err(Stop::TooSlow);
            }
            self.wire.await_input();
        }
        self.poll();
        Ok(())
    }

    fn poll(&mut self) {
        self.woken.0.store(false, Relaxed);
        let cx = &mut Context::from_waker(&self.waker);
        self.http.take_if(|http| Pin::new(http).poll(cx).is_ready());
    }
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
        self.0.lock().response.take().map(Ok).map_or(Poll::Pending, Poll::Ready)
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
    use std::net::{self, TcpListener};

    use super::*;

    /// A client that has sent `start` and then stalls.
    fn stalled(start: &str) -> (net::TcpStream, Connection) {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let mut client = net::TcpStream::connect(listener.local_addr().unwrap()).unwrap();
        client.write_all(start.as_bytes()).unwrap();
        let (socket, _) = listener.accept().unwrap();
        socket.peek(&mut [0]).unwrap();
        socket.set_nonblocking(true).unwrap();
        let connection = Connection::new(TcpStream::from_std(socket)).unwrap();
        connection.expect_input();
        (client, Connection { patience: Duration::from_millis(100), ..connection })
    }

    #[test]
    fn a_head_that_stalls_gets_408() {
        let (mut client, mut connection) = stalled("GET / HTTP/1.1\r\nHost: a");
        assert_eq!(connection.next_request().err(), Some(Stop::TooSlow));
        connection.hang_up();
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
