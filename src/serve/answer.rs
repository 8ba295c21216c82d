//! From a request on a connection to its response.

use std::net::{IpAddr, SocketAddr};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::Instant;

use bytes::Bytes;
use http::header::{self, HeaderMap, HeaderName, HeaderValue};
use http::request::Parts;
use http::uri::Authority;
use http::{Response, StatusCode, Version};
use parking_lot::Mutex;

use super::connection::{Connection, Stop};
use super::lobby::Client;
use super::notice::Reason;
use super::route::Route;
use super::{Counted, WebServer, assets, log, notice};
use crate::concurrency;
use crate::heap::budget;
use crate::interpreter::Head;
use crate::server::{Page, Request, Sink};

/// Top-level domains under which nobody can register a name.
const PRIVATE_DOMAINS: [&str; 4] = ["localhost", "local", "test", "internal"];

type Line = Mutex<Connection>;

impl Sink for Line {
    fn send(&self, head: &Head, bytes: Vec<u8>) {
        self.lock().send_part(|| with_head(head.clone(), ()), bytes.into());
    }
}

impl WebServer {
    /// Answers the requests that have come, and returns whether the connection stays open for more.
    pub(super) fn converse(&self, &Client { ref line, address: client, .. }: &Client) -> bool {
        line.lock().expect_input();
        loop {
            let request = match line.lock().next_request() {
                Ok(request) => request,
                Err(Stop::Quiet) => return true,
                Err(Stop::Closed | Stop::TooSlow) => break,
            };
            let _answering = Counted::new(&self.answering);
            let (head, body) = request.into_parts();
            let logged =
                self.logs_requests.then(|| (head.method.clone(), head.uri.clone(), Instant::now()));
            let body = self.admit(&head).and_then(|()| line.lock().read_body(body));
            let answer = body.and_then(|body| {
                let answer = AssertUnwindSafe(|| self.answer(head, body, client, line));
                catch_unwind(answer).map_err(|_| StatusCode::INTERNAL_SERVER_ERROR)
            });
            let is_last = answer.is_err() || self.is_stopping();
            let mut response = answer.unwrap_or_else(notice::plain);
            if is_last {
                response
                    .headers_mut()
                    .insert(header::CONNECTION, HeaderValue::from_static("close"));
            }
            if let Some((method, uri, began)) = logged {
                log::request(&method, &uri, response.status(), began.elapsed());
            }
            line.lock().respond(response);
            budget::end_job();
            if is_last {
                break;
            }
        }
        line.lock().close();
        false
    }

    fn admit(&self, head: &Parts) -> Result<(), StatusCode> {
        let hosts = head.headers.get_all(header::HOST).iter().count();
        if hosts > 1 || hosts == 0 && head.version == Version::HTTP_11 {
            Err(StatusCode::BAD_REQUEST)
        } else if self.is_stopping() || !self.has_room() {
            Err(StatusCode::SERVICE_UNAVAILABLE)
        } else {
            Ok(())
        }
    }

    fn answer(
        &self,
        head: Parts,
        body: Bytes,
        client: SocketAddr,
        line: &Arc<Line>,
    ) -> Response<Bytes> {
        let not_found = || {
            let sought = self.router.sought(head.uri.path(), self.is_local(client, &head.headers));
            notice::explained(StatusCode::NOT_FOUND, &Reason::Missing(sought))
        };
        match self.router.route(head.uri.path()) {
            Route::Page(page) => self.run_page(page, head, body, client, line),
            Route::Asset(file) => match assets::send(&file, &head, &mut line.lock()) {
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
        line: &Arc<Line>,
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
            sink: Some(line.clone()),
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
            if line.lock().has_begun() {
                notice::interrupt(&head, &mut body, &reason);
            } else {
                notice::replace(&mut head, &mut body, &reason);
            }
            report.into_iter().for_each(log::report);
        }
        with_head(head, body.into())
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
