//! One HTTP connection, from its first request to its close.

use std::convert::Infallible;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use http::{Request, Response, StatusCode};
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::TokioIo;
use tokio::io::{self, AsyncRead, AsyncWrite, AsyncWriteExt};
use tokio::sync::watch;
use tokio::time::timeout;

use super::responder::ResponseBody;
use super::socket::TimedSocket;
use crate::limits;

/// How long to go on reading after the last response.
const LINGER: Duration = Duration::from_secs(2);

/// Answers requests until the client leaves, is too slow, or `stopping` turns true.
/// hyper itself answers a request that is malformed or whose head is too large.
pub async fn serve<F: Future<Output = Response<ResponseBody>>>(
    stream: impl AsyncRead + AsyncWrite + Unpin,
    mut stopping: watch::Receiver<bool>,
    respond: impl Fn(Request<Incoming>) -> F,
) {
    let answered = Arc::<AtomicBool>::default();
    let mut socket = TimedSocket::new(stream, answered.clone());
    let service = service_fn(|request| {
        let (response, answered) = (respond(request), &answered);
        async move {
            let response = response.await;
            answered.store(true, Relaxed);
            Ok::<_, Infallible>(response)
        }
    });
    let mut connection = http1::Builder::new()
        // A client may close its side and still wait for the response.
        .half_close(true)
        .title_case_headers(true)
        .header_read_timeout(None)
        .max_header_size(limits::HEAD_BYTES)
        .max_buf_size(2 * limits::HEAD_BYTES)
        .serve_connection(TokioIo::new(&mut socket), service);
    let outcome = tokio::select! {
        biased;
        outcome = &mut connection => outcome,
        () = async { _ = stopping.wait_for(|&is_stopping| is_stopping).await } => {
            std::pin::Pin::new(&mut connection).graceful_shutdown();
            (&mut connection).await
        }
    };
    // A server that is stopping waits for each receiver to go, and need not wait for the close.
    drop((connection, stopping));
    let is_overdue = outcome.is_err() && socket.is_request_overdue();
    close(socket.into_inner(), is_overdue.then_some(StatusCode::REQUEST_TIMEOUT)).await;
}

/// The response to a client whose request has not been read.
pub fn refusal(status: StatusCode) -> String {
    format!("HTTP/1.1 {status}\r\nContent-Length: 0\r\nConnection: close\r\n\r\n")
}

/// Closing with input unread would reset the connection, and the client could lose the response.
/// So this reads on for a while, after it has sent the `status`, if there is one.
pub async fn close(mut stream: impl AsyncRead + AsyncWrite + Unpin, status: Option<StatusCode>) {
    let response = status.map(refusal).unwrap_or_default();
    // If the client has gone, there is nobody to tell.
    let _ = timeout(LINGER, async {
        let _ = stream.write_all(response.as_bytes()).await;
        let _ = stream.shutdown().await;
        io::copy(&mut stream, &mut io::sink()).await
    })
    .await;
}

/// These run on tokio's paused clock, which jumps to the next timer.
#[cfg(test)]
mod tests {
    use bytes::Bytes;
    use tokio::io::{AsyncReadExt, DuplexStream};
    use tokio::time::{Instant, sleep};

    use super::*;
    use crate::serve::{body, notice, responder};

    const GET: &str = "GET / HTTP/1.1\r\n\r\n";
    const GET_LARGE: &str = "GET /large HTTP/1.1\r\n\r\n";
    const LARGE: usize = 10_000;

    async fn respond(request: Request<Incoming>) -> Response<ResponseBody> {
        let (head, body) = request.into_parts();
        if head.uri == "/slow" {
            sleep(Duration::from_secs(100)).await;
        }
        let text = Bytes::from("x".repeat(if head.uri == "/large" { LARGE } else { 1 }));
        let response = body::read(body).await.map_or_else(notice::plain, |_| Response::new(text));
        responder::whole(response)
    }

    async fn client_that_sent(start: &str) -> DuplexStream {
        let (mut client, server) = io::duplex(1_000);
        tokio::spawn(async {
            let stopping = watch::Sender::new(false);
            serve(server, stopping.subscribe(), respond).await;
        });
        client.write_all(start.as_bytes()).await.unwrap();
        client
    }

    /// The statuses that come until the server closes the connection, and the seconds that takes.
    async fn outcome(mut client: DuplexStream) -> (String, u64) {
        let (began, mut text) = (Instant::now(), String::new());
        client.read_to_string(&mut text).await.unwrap();
        let statuses = text.split("HTTP/1.1 ").skip(1).map(|response| &response[..3]);
        (Vec::from_iter(statuses).join(" "), began.elapsed().as_secs())
    }

    #[tokio::test(start_paused = true)]
    async fn a_stalled_request_gets_408_and_an_idle_connection_is_closed() {
        for (start, statuses, seconds) in [
            ("GET / HTTP/1.1\r\nHost: a", "408", 10),
            ("POST / HTTP/1.1\r\nContent-Length: 9\r\n\r\nhalf", "408", 10),
            ("POST / HTTP/1.1\r\nContent-Length: 9\r\nExpect: 100-continue\r\n\r\n", "100 408", 10),
            ("", "", 30),
            (GET, "200", 30),
            (GET_LARGE, "200", 30),
            ("GET /slow HTTP/1.1\r\n\r\n", "200", 130),
        ] {
            let outcome = outcome(client_that_sent(start).await).await;
            assert_eq!(outcome, (statuses.into(), seconds), "{start}");
        }
    }

    #[tokio::test(start_paused = true)]
    async fn each_request_is_timed_from_its_first_byte() {
        let mut client = client_that_sent(GET).await;
        for (pause, part) in [(25, "GET / "), (6, "HTTP")] {
            sleep(Duration::from_secs(pause)).await;
            client.write_all(part.as_bytes()).await.unwrap();
        }
        assert_eq!(outcome(client).await, ("200 408".into(), 4));
    }

    #[tokio::test(start_paused = true)]
    async fn a_large_body_earns_more_time() {
        let part = "x".repeat(5 * limits::SLOWEST_BYTES_PER_SECOND);
        let start = format!("POST / HTTP/1.1\r\nContent-Length: 999999\r\n\r\n{part}");
        assert_eq!(outcome(client_that_sent(&start).await).await, ("408".into(), 15));
    }

    #[tokio::test(start_paused = true)]
    async fn a_response_may_be_read_slowly_but_not_left_unread() {
        for (pause, is_whole) in [(29, true), (31, false)] {
            let (mut client, mut length) = (client_that_sent(GET_LARGE).await, 0);
            while let count @ 1.. = client.read(&mut [0; 1_000]).await.unwrap() {
                length += count;
                sleep(Duration::from_secs(pause)).await;
            }
            assert_eq!(length > LARGE, is_whole, "{pause}");
        }
    }
}
