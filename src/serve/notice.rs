//! The pages that the server writes itself.

use bytes::Bytes;
use http::header::{self, HeaderValue};
use http::{Response, StatusCode, Uri};

use crate::diagnostic::{Diagnostic, Escaped};
use crate::interpreter::Head;

const HTML: HeaderValue = HeaderValue::from_static("text/html;charset=UTF-8");

pub fn plain(status: StatusCode) -> Response<Bytes> {
    let mut response = Response::new(page(status, "").into());
    *response.status_mut() = status;
    response.headers_mut().insert(header::CONTENT_TYPE, HTML);
    response
}

/// Sends a browser from `/shop` to `/shop/`, where the page's relative links work.
pub fn add_slash(uri: &Uri) -> Response<Bytes> {
    // With two leading slashes, the location would name another host.
    let path = uri.path().trim_start_matches('/');
    let query = uri.query().map(|query| format!("?{query}")).unwrap_or_default();
    let mut response = plain(StatusCode::FOUND);
    let location = HeaderValue::try_from(format!("/{path}/{query}").into_bytes());
    response.headers_mut().extend(location.map(|location| (header::LOCATION, location)));
    response
}

/// Turns the response of a page that failed into an error page, with `details` if there are any.
pub fn failure(head: &mut Head, body: &mut Vec<u8>, details: Option<&Diagnostic>) {
    let headers = &mut head.headers;
    let is_page = headers.get(header::CONTENT_TYPE) == Some(&HTML)
        && !headers.contains_key(header::CONTENT_DISPOSITION);
    // Output that was meant as JSON, plain text or a download must not be read as HTML now.
    if !is_page {
        body.clear();
        headers.remove(header::CONTENT_DISPOSITION);
        headers.remove(header::CONTENT_ENCODING);
        headers.insert(header::CONTENT_TYPE, HTML);
    }
    headers.insert(header::CACHE_CONTROL, HeaderValue::from_static("no-store"));
    let details = details.map(|report| format!("<pre>{}</pre>\n", Escaped(report)));
    body.extend(page(head.status, &details.unwrap_or_default()).bytes());
}

fn page(status: StatusCode, more: &str) -> String {
    format!("<!doctype html>\n<title>{status}</title>\n<h1>{status}</h1>\n{more}")
}
