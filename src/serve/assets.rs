//! Static files.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::time::SystemTime;

use bytes::Bytes;
use http::request::Parts;
use http::{Method, Response, StatusCode, header};
use mime_guess::mime;

use super::connection::Connection;
use super::notice;

const CHUNK_BYTES: u64 = 64 << 10;

/// Sends all but the last chunk of a file, and returns the response that ends it.
pub fn send(path: &Path, request: &Parts, connection: &mut Connection) -> Response<Bytes> {
    if request.method != Method::GET && request.method != Method::HEAD {
        let mut response = notice::plain(StatusCode::METHOD_NOT_ALLOWED);
        response.headers_mut().insert(header::ALLOW, header::HeaderValue::from_static("GET, HEAD"));
        return response;
    }
    stream(path, request, connection).unwrap_or_else(|_| notice::plain(StatusCode::NOT_FOUND))
}

fn stream(
    path: &Path,
    request: &Parts,
    connection: &mut Connection,
) -> io::Result<Response<Bytes>> {
    let file = File::open(path)?;
    let metadata = file.metadata()?;
    let age = metadata.modified()?.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
    let tag = format!("\"{:x}-{:x}\"", age.as_nanos(), metadata.len());
    let is_cached = request.headers.get(header::IF_NONE_MATCH).is_some_and(|theirs| *theirs == tag);
    let media = mime_guess::from_path(path).first_or_octet_stream();
    let charset = if media.type_() == mime::TEXT { ";charset=UTF-8" } else { "" };
    let head = Response::builder()
        .status(if is_cached { StatusCode::NOT_MODIFIED } else { StatusCode::OK })
        .header(header::CONTENT_TYPE, format!("{media}{charset}"))
        .header(header::CONTENT_LENGTH, metadata.len())
        .header(header::ETAG, tag)
        // The browser keeps a copy but asks each time, so that an edit shows at once.
        .header(header::CACHE_CONTROL, "no-cache")
        .header(header::X_CONTENT_TYPE_OPTIONS, "nosniff")
        .body(())
        .map_err(io::Error::other)?;

    let wanted = !is_cached && request.method == Method::GET;
    let mut rest = file.take(if wanted { metadata.len() } else { 0 });
    loop {
        let mut chunk = Vec::with_capacity(rest.limit().min(CHUNK_BYTES) as usize);
        let is_last =
            rest.by_ref().take(CHUNK_BYTES).read_to_end(&mut chunk)? == 0 || rest.limit() == 0;
        let chunk = Bytes::from(chunk);
        if is_last || !connection.send_part(|| head.clone(), chunk.clone()) {
            return Ok(head.map(|()| chunk));
        }
    }
}
