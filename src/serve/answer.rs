//! From a request on a connection to its response.

use std::net::{IpAddr, SocketAddr};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::Instant;

use bytes::Bytes;
use http::header::{self, HeaderMap, HeaderName, HeaderValue};
use http::request::Parts;
use http::uri::Authority;
use http::{Method, Response, StatusCode, Uri, Version};
use hyper::body::{Body, Incoming};
use tokio::time::{self, timeout_at};

use super::notice::Reason;
use super::responder::{self, Responder, ResponseBody};
use super::route::Route;
use super::{WebServer, assets, body, log, notice};
use crate::heap::budget;
use crate::interpreter::Head;
use crate::server::{Page, Request, Sink};
use crate::{concurrency, limits};

/// Top-level domains under which nobody can register a name.
const PRIVATE_DOMAINS: [&str; 4] = ["localhost", "local", "test", "internal"];

/// What the log says of a request, and when it came.
type LogEntry = (Method, Uri, Instant);

impl Sink for Responder {
    fn send(&self, head: &Head, bytes: Vec<u8>) {
        self.send_part(|| with_head(head.clone(), ()), bytes.into());
    }
}

impl WebServer {
    pub(super) async fn respond(
        self: Arc<Self>,
        request: http::Request<Incoming>,
        client: SocketAddr,
    ) -> Response<ResponseBody> {
        let entry = self
            .logs_requests
            .then(|| (request.method().clone(), request.uri().clone(), Instant::now()));
        self.hand_to_task(request, client, entry.clone()).await.unwrap_or_else(|status| {
            log_response(entry, status);
            responder::whole(refusal(status))
        })
    }

    /// Reads the body, starts a task for the request, and waits for the head of its response.
    async fn hand_to_task(
        self: Arc<Self>,
        request: http::Request<Incoming>,
        client: SocketAddr,
        entry: Option<LogEntry>,
    ) -> Result<Response<ResponseBody>, StatusCode> {
        const BUSY: StatusCode = StatusCode::SERVICE_UNAVAILABLE;
        let (head, body) = request.into_parts();
        let hosts = head.headers.get_all(header::HOST).iter().count();
        if hosts > 1 || hosts == 0 && head.version == Version::HTTP_11 {
            return Err(StatusCode::BAD_REQUEST);
        }
        if self.is_stopping() || !body.is_end_stream() && !self.has_room() {
            return Err(BUSY);
        }
        let body = body::read(body).await?;
        let deadline = time::Instant::now() + limits::THREAD_WAIT;
        let permit = timeout_at(deadline, self.request_permits.clone().acquire_owned());
        let Ok(Ok(permit)) = permit.await else { return Err(BUSY) };
        let (responder, mut response) = Responder::new();
        let job = move || {
            let responder = Arc::new(responder);
            let answer = AssertUnwindSafe(|| match self.has_room() {
                true => self.answer(head, body, client, &responder),
                false => refusal(BUSY),
            });
            let response =
                catch_unwind(answer).unwrap_or_else(|_| refusal(StatusCode::INTERNAL_SERVER_ERROR));
            log_response(entry, response.status());
            responder.finish(response);
            budget::end_job();
            drop(permit);
        };
        let lost = |_| StatusCode::INTERNAL_SERVER_ERROR;
        if let Some(waiting) = concurrency::enqueue("a request", Box::new(job)).map_err(|_| BUSY)? {
            match timeout_at(deadline, &mut response).await {
                Ok(response) => return response.map_err(lost),
                Err(_) if waiting.withdraw() => return Err(BUSY),
                Err(_) => {}
            }
        }
        response.await.map_err(lost)
    }

    fn answer(
        &self,
        head: Parts,
        body: Bytes,
        client: SocketAddr,
        responder: &Arc<Responder>,
    ) -> Response<Bytes> {
        let not_found = || {
            let sought = self.router.sought(head.uri.path(), self.is_local(client, &head.headers));
            notice::explained(StatusCode::NOT_FOUND, &Reason::Missing(sought))
        };
        match self.router.route(head.uri.path()) {
            Route::Page(page) => self.run_page(page, head, body, client, responder),
            Route::Asset(file) => match assets::send(&file, &head, responder) {
                gone if gone.status() == StatusCode::NOT_FOUND => not_found(),
                response => response,
            },
            Route::Folder => notice::add_slash(&head.uri),
            Route::Refused(StatusCode::NOT_FOUND) => not_found(),
            Route::Refused(status) => notice::plain(status),
        }
    }

    /// Whether the visitor may see source code and the paths of files.
    fn is_local(&self, client: SocketAddr, headers: &HeaderMap) -> bool {
        self.address.ip().is_loopback() && client.ip().is_loopback() && !is_from_elsewhere(headers)
    }

    fn run_page(
        &self,
        page: Arc<Page>,
        Parts { method, uri, version, headers, .. }: Parts,
        body: Bytes,
        client: SocketAddr,
        responder: &Arc<Responder>,
    ) -> Response<Bytes> {
        let is_local = self.is_local(client, &headers);
        concurrency::name_current(&["the request for ", &page.script_name].concat());
        let response = self.server.handle(Request {
            page,
            method,
            version,
            query: uri.query().unwrap_or("").into(),
            headers,
            body,
            client,
            listener: self.address,
            sink: Some(responder.clone()),
            issued: None,
        });
        let (mut head, mut body) = (response.head, response.body);
        if let Some(error) = response.error {
            let report = (head.status != StatusCode::NOT_FOUND).then(|| error.to_diagnostic());
            let reason = match &report {
                None => Reason::Missing(self.router.sought(uri.path(), is_local)),
                Some(report) if is_local => Reason::Failed(report),
                Some(_) => Reason::Withheld,
            };
            if responder.has_sent_head() {
                notice::interrupt(&head, &mut body, &reason);
            } else {
                notice::replace(&mut head, &mut body, &reason);
            }
            report.into_iter().for_each(log::report);
        }
        with_head(head, body.into())
    }
}

/// A response that ends its connection.
fn refusal(status: StatusCode) -> Response<Bytes> {
    let mut response = notice::plain(status);
    response.headers_mut().insert(header::CONNECTION, HeaderValue::from_static("close"));
    response
}

fn log_response(entry: Option<LogEntry>, status: StatusCode) {
    if let Some((method, uri, began)) = entry {
        log::request(&method, &uri, status, began.elapsed());
    }
}

/// Whether a request over loopback came through a proxy, or from a web site whose name has been
/// pointed at this machine so that its scripts may read the response.
fn is_from_elsewhere(headers: &HeaderMap) -> bool {
    let is_forwarded =
        |name: &HeaderName| name.as_str().contains("forwarded") || name == "x-real-ip";
    let is_public = |host: &HeaderValue| {
        let Ok(authority) = Authority::try_from(host.as_bytes()) else { return true };
        match authority.host().trim_matches(['[', ']']).parse::<IpAddr>() {
            Ok(address) => !address.is_loopback(),
            Err(_) => authority.host().rsplit_once('.').is_some_and(|(_, top)| {
                !PRIVATE_DOMAINS.iter().any(|private| top.eq_ignore_ascii_case(private))
            }),
        }
    };
    headers.keys().any(is_forwarded) || headers.get(header::HOST).is_some_and(is_public)
}

fn with_head<B>(Head { status, headers }: Head, body: B) -> Response<B> {
    let mut response = Response::new(body);
    (*response.status_mut(), *response.headers_mut()) = (status, headers);
    response
}
