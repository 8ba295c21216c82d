//! Request bodies, counted across all connections for as long as each is in memory.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use http::StatusCode;

use crate::limits;

/// So much of each body is not counted, so that large ones cannot keep an ordinary form out.
const UNCOUNTED: usize = limits::ALL_BODIES_BYTES / limits::CONNECTIONS;

static HELD: AtomicUsize = AtomicUsize::new(0);

#[derive(Default)]
pub struct CountedBody {
    bytes: Vec<u8>,
    counted: usize,
}

impl CountedBody {
    /// Only what has come is counted: a client must not take the room by announcing a size.
    pub fn extend(&mut self, part: &[u8]) -> Result<(), StatusCode> {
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
