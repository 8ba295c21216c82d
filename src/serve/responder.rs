//! Carries a response from the thread that makes it to its connection, whole or in parts.

use std::convert::Infallible;
use std::pin::Pin;
use std::task::{Context, Poll};

use bytes::Bytes;
use http::Response;
use http_body_util::{Either, Full};
use hyper::body::{Body, Frame};
use parking_lot::Mutex;
use tokio::sync::{mpsc, oneshot};

pub type ResponseBody = Either<Full<Bytes>, Parts>;

/// Its calls may block, so they are not for tokio's threads.
pub struct Responder(Mutex<Progress>);

struct Progress {
    /// `None` once the head has been sent.
    head: Option<oneshot::Sender<Response<ResponseBody>>>,
    /// Where the rest of the body goes, between the first part and the last.
    parts: Option<mpsc::Sender<Bytes>>,
}

impl Responder {
    pub fn new() -> (Self, oneshot::Receiver<Response<ResponseBody>>) {
        let (sender, receiver) = oneshot::channel();
        (Self(Mutex::new(Progress { head: Some(sender), parts: None })), receiver)
    }

    /// Sends part of a body, after the head if it is the first, and waits for a client that has fallen
    /// behind. Returns whether the client wants more.
    pub fn send_part(&self, head: impl FnOnce() -> Response<()>, part: Bytes) -> bool {
        let mut progress = self.0.lock();
        if let Some(connection) = progress.head.take() {
            let (sender, receiver) = mpsc::channel(1);
            progress.parts = Some(sender);
            let _ = connection.send(head().map(|()| Either::Right(Parts(receiver))));
        }
        progress.parts.as_ref().is_some_and(|parts| parts.blocking_send(part).is_ok())
    }

    pub fn has_sent_head(&self) -> bool {
        self.0.lock().head.is_none()
    }

    /// Sends a response, or only its body if the head has been sent.
    pub fn finish(&self, response: Response<Bytes>) {
        let mut progress = self.0.lock();
        // If the client has gone, there is nobody to tell.
        if let Some(connection) = progress.head.take() {
            let _ = connection.send(whole(response));
        } else if let Some(parts) = progress.parts.take() {
            let _ = parts.blocking_send(response.into_body());
        }
    }
}

pub fn whole(response: Response<Bytes>) -> Response<ResponseBody> {
    response.map(|body| Either::Left(Full::new(body)))
}

/// A body that is sent while it is being made.
pub struct Parts(mpsc::Receiver<Bytes>);

impl Body for Parts {
    type Data = Bytes;
    type Error = Infallible;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        cx: &mut Context,
    ) -> Poll<Option<Result<Frame<Bytes>, Infallible>>> {
        self.0.poll_recv(cx).map(|part| part.map(Frame::data).map(Ok))
    }
}
