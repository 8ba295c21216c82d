//! What comes in: a request for a page, over HTTP or from the command line.

mod command_line;
mod given;
mod http_file;
mod layout;
mod message;
mod target;
mod variables;

use std::fmt;
use std::net::{Ipv4Addr, SocketAddr};
use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::sync::Arc;

use bytes::Bytes;
use cookie::Cookie;
use http::header::{self, AsHeaderName};
use http::{HeaderMap, HeaderValue, Method, Version};
use indexmap::IndexMap;

pub(super) use self::command_line::read;
use self::given::Given;
use self::message::Message;
use super::session::SessionId;
use super::{Response, Sink, cookies};
use crate::concurrency;
use crate::diagnostic::secrets::Secrets;
use crate::project::paths;
use crate::text::caseless_eq;

/// A page, with all that a command line asks it. It displays as the user wrote it, but for secrets.
#[derive(Debug)]
pub struct Page {
    /// An absolute path. The file need not exist.
    pub file: PathBuf,
    /// The path from the root, with a leading slash.
    pub script_name: String,
    /// What follows the page's name in a URL such as `/index.cfm/orders/7`.
    pub path_info: String,
    pub(super) message: Message,
    pub(super) given: Given,
}

impl Page {
    pub fn at(root: &Path, file: PathBuf) -> Self {
        let path = paths::below(root, &file).unwrap_or(&file).to_string_lossy();
        let written = path.replace(MAIN_SEPARATOR, "/");
        let script_name = format!("/{}", written.trim_start_matches('/'));
        let (message, given) = (Message::default(), Given::named(written));
        Self { file, script_name, path_info: String::new(), message, given }
    }

    /// Each query parameter, segment of path info, form field, JSON leaf, cookie and header that the
    /// user gave, decoded. A segment is named by the one before it, and a leaf by its keys: `user.name`.
    pub fn fields(&self) -> Vec<(String, String)> {
        self.given.fields.iter().map(|field| (field.name.clone(), field.value.clone())).collect()
    }

    /// The names whose values it displays as `<name>`.
    pub fn masked_names(&self) -> Vec<String> {
        self.given.masked_names.clone()
    }

    /// Adds its secret fields, and what a request file took from the environment or a secret variable.
    pub fn add_secrets(&self, secrets: &mut Secrets) {
        self.given.secrets.iter().for_each(|(name, value)| secrets.add(name, value));
    }

    pub(super) fn folder(&self) -> &Path {
        self.file.parent().unwrap_or(&self.file)
    }
}

impl fmt::Display for Page {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.given.shown)
    }
}

pub struct Request {
    pub page: Arc<Page>,
    pub method: Method,
    pub version: Version,
    /// Still percent-encoded.
    pub query: String,
    pub headers: HeaderMap,
    pub body: Bytes,
    pub client: SocketAddr,
    pub listener: SocketAddr,
    /// Where `cfflush` sends its output. Without one, all of it stays in the response.
    pub sink: Option<Arc<dyn Sink>>,
    /// A session id that was issued beforehand, so that simultaneous first requests can share it.
    pub issued: Option<SessionId>,
}

impl Request {
    /// A header's first value, or nothing.
    pub(super) fn header(&self, name: impl AsHeaderName) -> &str {
        self.headers.get(name).and_then(|value| str::from_utf8(value.as_bytes()).ok()).unwrap_or("")
    }
}

/// Stands in for a browser, so that the pages of a command line share cookies and a session.
#[derive(Clone)]
pub struct Visitor {
    id: SessionId,
    /// Values by name, both as they were sent.
    cookies: IndexMap<String, String>,
}

impl Visitor {
    #[allow(clippy::new_without_default, reason = "no two are alike")]
    pub fn new() -> Self {
        Self { id: SessionId::random(), cookies: IndexMap::new() }
    }

    pub fn id(&self) -> String {
        self.id.to_string()
    }

    pub fn request(&self, page: &Arc<Page>) -> Request {
        let Message { method, query, mut headers, body } = page.message.clone();
        let written = Vec::from_iter(cookies::received(&page.message.headers));
        let kept = self.cookies.iter().map(|(name, value)| (name.as_str(), value.as_str()));
        let kept = kept.filter(|(name, _)| !written.iter().any(|it| caseless_eq(it.name(), name)));
        let all = written.iter().map(Cookie::name_value).chain(kept);
        let pairs = Vec::from_iter(all.map(|(name, value)| format!("{name}={value}")));
        if let (false, Ok(value)) = (pairs.is_empty(), HeaderValue::try_from(pairs.join("; "))) {
            headers.insert(header::COOKIE, value);
        }
        let loopback = SocketAddr::from((Ipv4Addr::LOCALHOST, 80));
        Request {
            page: page.clone(),
            method,
            version: Version::HTTP_11,
            query,
            headers,
            body,
            client: loopback,
            listener: loopback,
            sink: None,
            issued: Some(self.id),
        }
    }

    /// Keeps the cookies that a response sets, for later requests.
    pub fn remember(&mut self, response: &Response) {
        let lines = response.head.headers.get_all(header::SET_COOKIE);
        for cookie in lines.iter().filter_map(|line| Cookie::parse(line.to_str().ok()?).ok()) {
            let (name, value) = cookie.name_value();
            let expires = cookie.expires_datetime().map(|date| date.unix_timestamp());
            if name == cookies::SESSION {
                self.id = value.parse().unwrap_or(self.id);
            } else if expires.is_some_and(|second| second <= concurrency::now().as_secs() as i64) {
                self.cookies.shift_remove(name);
            } else {
                self.cookies.insert(name.into(), value.into());
            }
        }
    }
}
