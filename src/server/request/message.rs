//! All that a written request sends to its page.

use bytes::Bytes;
use http::header::{CONTENT_LENGTH, CONTENT_TYPE, HOST, TRANSFER_ENCODING};
use http::{HeaderMap, HeaderValue, Method};

use crate::limits;
use crate::server::fields::{self, FORM};

const JSON: &str = "application/json";

#[derive(Clone, Debug, Default)]
pub struct Message {
    pub method: Method,
    /// Still percent-encoded.
    pub query: String,
    pub headers: HeaderMap,
    pub body: Bytes,
}

impl Message {
    /// What its header says, or else what the body looks like.
    pub fn content_type(&self) -> &str {
        match (self.headers.get(CONTENT_TYPE), self.body.trim_ascii_start().first()) {
            (Some(value), _) => value.to_str().unwrap_or_default(),
            (None, None) => "",
            (None, Some(b'{' | b'[')) => JSON,
            (None, Some(_)) => FORM,
        }
    }

    pub fn is_json(&self) -> bool {
        let media = fields::media_type(self.content_type());
        media == JSON || media.ends_with("+json")
    }

    /// Checks the body, and adds the headers that any client would.
    pub fn complete(mut self, host: Option<HeaderValue>) -> Result<Self, String> {
        if self.body.len() > limits::BODY_BYTES {
            let limit = limits::BODY_BYTES >> 20;
            return Err(format!("the body is larger than the limit of {limit} MiB"));
        }
        if self.is_json() && !self.body.is_empty() {
            serde_json::from_slice::<serde_json::Value>(&self.body)
                .map_err(|cause| format!("the body is not valid JSON: {cause}"))?;
        }
        if let Some(host) = host {
            self.headers.entry(HOST).or_insert(host);
        }
        self.headers.remove(TRANSFER_ENCODING);
        self.headers.remove(CONTENT_LENGTH);
        if !self.body.is_empty() || [Method::POST, Method::PUT].contains(&self.method) {
            self.headers.insert(CONTENT_LENGTH, self.body.len().into());
        }
        if let (false, Ok(kind)) =
            (self.body.is_empty(), HeaderValue::from_str(self.content_type()))
        {
            self.headers.entry(CONTENT_TYPE).or_insert(kind);
        }
        Ok(self)
    }
}

/// The method that a line starts with, if any, and the rest. One of the user's own must be in capitals.
pub fn split_method(line: &str) -> (Option<Method>, &str) {
    let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    let is_own = !rest.is_empty() && word.bytes().all(|it| it.is_ascii_uppercase() || it == b'-');
    match Method::from_bytes(word.to_ascii_uppercase().as_bytes()) {
        Ok(method) if is_own || is_common_method(word) => (Some(method), rest.trim_start()),
        _ => (None, line),
    }
}

pub fn is_common_method(word: &str) -> bool {
    let common = ["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"];
    common.iter().any(|method| word.eq_ignore_ascii_case(method))
}

/// Whether a word is such as `HTTP/1.1`.
pub fn is_version(word: &str) -> bool {
    word.split_once('/').is_some_and(|(name, number)| {
        name.eq_ignore_ascii_case("HTTP") && number.parse::<f32>().is_ok()
    })
}
