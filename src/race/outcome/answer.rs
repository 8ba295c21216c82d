//! All of a response that a visitor would notice.

use std::fmt;
use std::hash::BuildHasher;

use foldhash::quality::FixedState;
use http::StatusCode;
use http::header::{CONTENT_TYPE, LOCATION, SET_COOKIE};

use super::{Crash, Victim};
use crate::diagnostic::Span;
use crate::server::{Response, SESSION_COOKIE};
use crate::value::Error;

#[derive(Default)]
pub struct Answer {
    pub status: StatusCode,
    /// The body and the headers.
    pub text: String,
    pub error: Option<Error>,
    /// Where it redirects to.
    pub location: Option<String>,
    pub sets_cookie: bool,
    /// The name and value of each header and cookie.
    pub fields: Vec<(String, String)>,
    pub(super) digest: u64,
}

impl Answer {
    pub fn new(response: &Response) -> Self {
        let (status, headers) = (response.head.status, &response.head.headers);
        // An `onError` that turns an exception into a refusal has chosen its answer.
        let is_refusal = status.is_client_error() || status == StatusCode::SERVICE_UNAVAILABLE;
        let error = response.error.clone().or(response.handled.clone().filter(|_| !is_refusal));
        if let Some(error) = error {
            let digest = FixedState::default().hash_one((&error.kind, error.span));
            return Self { status, error: Some(error), digest, ..Self::default() };
        }

        // The indentation of tags is output too, and shows which branches ran.
        let mut text = Vec::from_iter(response.text().split_whitespace()).join(" ");
        let (mut lines, mut fields, mut sets_cookie) = (vec![], vec![], false);
        for (name, value) in headers {
            let value = String::from_utf8_lossy(value.as_bytes());
            // Which request is handed the session's cookie is the engine's business.
            let is_session = value.split_once('=').is_some_and(|(name, _)| name == SESSION_COOKIE);
            let is_usual_type = name == CONTENT_TYPE && value.starts_with("text/html");
            if !(is_usual_type || name == SET_COOKIE && is_session) {
                sets_cookie |= name == SET_COOKIE;
                let cookie = value.split(';').next().and_then(|it| it.split_once('='));
                let (own, content) =
                    cookie.filter(|_| name == SET_COOKIE).unwrap_or((name.as_str(), &value));
                fields.push((own.to_lowercase(), content.into()));
                lines.push(format!(" [{name}: {value}]"));
            }
        }
        lines.sort();
        text.extend(lines);
        let location = headers.get(LOCATION).filter(|_| status.is_redirection());
        let location = location.map(|it| String::from_utf8_lossy(it.as_bytes()).into_owned());
        let digest = FixedState::default().hash_one((status, &text));
        Self { status, text, error: None, location, sets_cookie, fields, digest }
    }

    /// Whether the page did what it was asked to.
    pub fn is_success(&self) -> bool {
        self.error.is_none() && self.status.as_u16() < 400
    }

    /// Whether its status says that another request got there first.
    pub fn is_back_off(&self) -> bool {
        self.error.is_none() && matches!(self.status.as_u16(), 409 | 429 | 503)
    }

    pub(super) fn crash(&self, victim: Victim) -> Option<Crash> {
        if let Some(error) = &self.error {
            let (kind, message) = (error.kind.clone(), error.message.clone());
            return Some(Crash { victim, kind, message, span: error.span.unwrap_or_default() });
        }
        (self.status.is_server_error() && !self.is_back_off()).then(|| Crash {
            victim,
            kind: format!("status {}", self.status.as_u16()),
            message: self.text.clone(),
            span: Span::default(),
        })
    }
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.error {
            Some(error) => write!(f, "error: {}", error.message),
            None if self.status == StatusCode::OK => f.write_str(self.text.trim_start()),
            None => write!(f, "[status {}] {}", self.status.as_u16(), self.text.trim_start()),
        }
    }
}
