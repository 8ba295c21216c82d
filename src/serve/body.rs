//! Request bodies, counted across all connections for as long as each is in memory.

use std::error::Error;
use std::io;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use bytes::Bytes;
use http::StatusCode;
use http_body_util::{BodyExt, LengthLimitError, Limited};
use hyper::body::{Body, Incoming};

use crate::limits;

/// So much of each body is not counted, so that large ones cannot keep an ordinary form out.
const UNCOUNTED: usize = limits::ALL_BODIES_BYTES / limits::CONNECTIONS;

static HELD: AtomicUsize = AtomicUsize::new(0);

/// The whole of a request's body, or the status to refuse it with.
pub async fn read(body: Incoming) -> Result<Bytes, StatusCode> {
    if body.is_end_stream() {
        return Ok(Bytes::new());
    }
    if body.size_hint().lower() > limits::BODY_BYTES as u64 {
        return Err(StatusCode::PAYLOAD_TOO_LARGE);
    }
    let (mut body, mut whole) = (Limited::new(body, limits::BODY_BYTES), CountedBody::default());
    while let Some(frame) = body.frame().await {
        whole
            .extend(&frame.map_err(|error| status_for(&*error))?.into_data().unwrap_or_default())?;
    }
    Ok(Bytes::from_owner(whole))
}

fn status_for(error: &(dyn Error + 'static)) -> StatusCode {
    let cause = error.source().and_then(|cause| cause.downcast_ref::<io::Error>());
    match cause.map(io::Error::kind) {
        Some(io::ErrorKind::TimedOut) => StatusCode::REQUEST_TIMEOUT,
        _ if error.is::<LengthLimitError>() => StatusCode::PAYLOAD_TOO_LARGE,
        _ => StatusCode::BAD_REQUEST,
    }
}

#[derive(Default)]
struct CountedBody {
    bytes: Vec<u8>,
    counted: usize,
}

impl CountedBody {
    /// Only what has come is counted: a client must not take the room by announcing a size.
    fn extend(&mut self, part: &[u8]) -> Result<(), StatusCode> {
        let more = (self.bytes.len() + part.len()).saturating_sub(UNCOUNTED) - self.counted;
        self.counted += more;
        if more > 0 && HELD.fetch_add(more, Relaxed) + more > limits::ALL_BODIES_BYTES {
            return Err(StatusCode::SERVICE_UNAVAILABLE);
        }
        self.bytes.extend_from_slice(part);
        Ok(())
    }
}

impl AsRef<[u8]> for CountedBody {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

impl Drop for CountedBody {
    fn drop(&mut self) {
        HELD.fetch_sub(self.counted, Relaxed);
    }
}
