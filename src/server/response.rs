//! What goes out.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8};
use http::HeaderValue;
use http::header::CONTENT_TYPE;
use mime_guess::Mime;

use crate::interpreter::{Head, Threads};
use crate::value::Error;

pub struct Response {
    pub head: Head,
    /// What no [`Sink`] has had yet. After an error, it is the output up to that error.
    pub body: Vec<u8>,
    /// The error that nothing caught.
    pub error: Option<Error>,
    /// The error that `onError` dealt with.
    pub handled: Option<Error>,
    /// The request's threads, which may still be running.
    pub threads: Threads,
}

impl Response {
    pub fn text(&self) -> Cow<'_, str> {
        String::from_utf8_lossy(&self.body)
    }
}

/// Takes output before the request is over.
pub trait Sink: Send + Sync {
    /// Every call brings the same head.
    fn send(&self, head: &Head, bytes: Vec<u8>);
}

/// A response in the making.
#[derive(Default)]
pub struct Draft {
    pub head: Head,
    pub body: Vec<u8>,
    /// Set once the head can no longer change.
    pub encoding: Option<&'static Encoding>,
    /// Whether the body is whole, so that further output is dropped.
    pub closed: bool,
}

impl Draft {
    pub fn write(&mut self, text: String) {
        if self.closed {
            return;
        }
        let encoding = *self.encoding.get_or_insert_with(|| settle_charset(&mut self.head));
        if encoding == UTF_8 && self.body.is_empty() {
            self.body = text.into_bytes();
        } else {
            self.body.extend_from_slice(&encoding.encode(&text).0);
        }
    }
}

/// Makes the content type name the encoding that the text will have.
fn settle_charset(head: &mut Head) -> &'static Encoding {
    let html = HeaderValue::from_static("text/html;charset=UTF-8");
    let value = head.headers.entry(CONTENT_TYPE).or_insert(html.clone());
    let written = value.to_str().ok().filter(|_| *value != html);
    let Some(media) = written.and_then(|written| written.parse::<Mime>().ok()) else {
        return UTF_8;
    };
    let named =
        media.get_param("charset").and_then(|name| Encoding::for_label(name.as_str().as_bytes()));
    named.filter(|named| named.output_encoding() == *named).unwrap_or_else(|| {
        let others = media.params().filter(|(name, _)| *name != "charset");
        let others: String = others.map(|(name, value)| format!(";{name}={value}")).collect();
        *value =
            format!("{}{others};charset=UTF-8", media.essence_str()).try_into().unwrap_or(html);
        UTF_8
    })
}
