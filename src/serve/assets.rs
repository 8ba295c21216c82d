//! Static files.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;
use std::time::SystemTime;

use bytes::Bytes;
use http::request::Parts;
use http::{HeaderMap, HeaderName, Method, Response, StatusCode, header};
use http_range::HttpRange;
use mime_guess::mime;

use super::notice;
use super::responder::Responder;

const CHUNK_BYTES: u64 = 64 << 10;

/// Sends all but the last chunk of a file, and returns the response that ends it.
pub fn send(path: &Path, request: &Parts, responder: &Responder) -> Response<Bytes> {
    if request.method != Method::GET && request.method != Method::HEAD {
        let mut response = notice::plain(StatusCode::METHOD_NOT_ALLOWED);
        response.headers_mut().insert(header::ALLOW, header::HeaderValue::from_static("GET, HEAD"));
        return response;
    }
    stream(path, request, responder).unwrap_or_else(|_| notice::plain(StatusCode::NOT_FOUND))
}

fn stream(path: &Path, request: &Parts, responder: &Responder) -> io::Result<Response<Bytes>> {
    let mut file = File::open(path)?;
    let metadata = file.metadata()?;
    let age = metadata.modified()?.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
    let tag = format!("\"{:x}-{:x}\"", age.as_nanos(), metadata.len());
    if lists(&request.headers, header::IF_MATCH, |theirs| theirs == tag) == Some(false) {
        return Ok(notice::plain(StatusCode::PRECONDITION_FAILED));
    }
    // A proxy that compresses the file makes its tag weak, which is enough for a cache.
    let is_same = |theirs: &str| theirs.trim_start_matches("W/") == tag;
    let is_cached = lists(&request.headers, header::IF_NONE_MATCH, is_same) == Some(true);
    let media = mime_guess::from_path(path).first_or_octet_stream();
    let charset = if media.type_() == mime::TEXT { ";charset=UTF-8" } else { "" };
    let (mut head, mut length) = (Response::builder(), metadata.len());
    if is_cached {
        head = head.status(StatusCode::NOT_MODIFIED);
    } else if let Some(part) = wanted_part(&request.headers, &tag, length) {
        let range = format!("bytes {}-{}/{length}", part.start, part.start + part.length - 1);
        head = head.status(StatusCode::PARTIAL_CONTENT).header(header::CONTENT_RANGE, range);
        file.seek(SeekFrom::Start(part.start))?;
        length = part.length;
    }
    let head = head
        .header(header::ACCEPT_RANGES, "bytes")
        .header(header::CONTENT_TYPE, format!("{media}{charset}"))
        .header(header::CONTENT_LENGTH, length)
        .header(header::ETAG, tag)
        // The browser keeps a copy but asks each time, so that an edit shows at once.
        .header(header::CACHE_CONTROL, "no-cache")
        .header(header::X_CONTENT_TYPE_OPTIONS, "nosniff")
        .body(())
        .map_err(io::Error::other)?;

    let wanted = !is_cached && request.method == Method::GET;
    let mut rest = file.take(if wanted { length } else { 0 });
    loop {
        let mut chunk = Vec::with_capacity(rest.limit().min(CHUNK_BYTES) as usize);
        let is_last =
            rest.by_ref().take(CHUNK_BYTES).read_to_end(&mut chunk)? == 0 || rest.limit() == 0;
        let chunk = Bytes::from(chunk);
        if is_last || !responder.send_part(|| head.clone(), chunk.clone()) {
            return Ok(head.map(|()| chunk));
        }
    }
}

/// Whether a condition lists the file's tag, or `*` for any. `None` if the request does not have it.
fn lists(headers: &HeaderMap, name: HeaderName, is_it: impl Fn(&str) -> bool) -> Option<bool> {
    let lines = headers.get_all(&name).iter().filter_map(|line| line.to_str().ok());
    let mut tags = lines.flat_map(|line| line.split(',')).map(str::trim);
    headers.contains_key(&name).then(|| tags.any(|tag| tag == "*" || is_it(tag)))
}

/// Players seek in sound and video by asking for one range. Any other wish gets the whole file.
fn wanted_part(headers: &HeaderMap, tag: &str, length: u64) -> Option<HttpRange> {
    let is_current = headers.get(header::IF_RANGE).is_none_or(|theirs| theirs == tag);
    match HttpRange::parse_bytes(headers.get(header::RANGE)?.as_bytes(), length).ok()?[..] {
        [part] if is_current && part.length > 0 => Some(part),
        _ => None,
    }
}
