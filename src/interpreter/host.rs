//! What the interpreter asks of whoever runs it.

use std::path::{Path, PathBuf};
use std::time::Duration;

use http::{HeaderMap, StatusCode};
use parking_lot::MappedMutexGuard;

use super::{Classes, Frame};
use crate::concurrency::LockTable;
use crate::database::{Cache, Databases};
use crate::diagnostic::Diagnostic;
use crate::project::Lookup;
use crate::syntax::tree::Scope;
use crate::text::Text;
use crate::value::{Result, Struct, Value};

/// The status and headers of a response.
#[derive(Clone, Debug, Default)]
pub struct Head {
    pub status: StatusCode,
    pub headers: HeaderMap,
}

/// One request's view of its server. The request's threads share it.
pub trait Host: Send + Sync {
    /// The server's locks.
    fn locks(&self) -> &LockTable;

    fn databases(&self) -> &Databases;

    /// The server's results for `cachedWithin`.
    fn query_cache(&self) -> &Cache;

    /// The server's loaded components.
    fn classes(&self) -> &Classes;

    /// Finds a page or a component's file, whatever its letter case, and gives it parsed and
    /// resolved. A relative path starts in `folder`, and an absolute one at a mapping or the root.
    fn template(&self, path: &str, folder: &Path) -> Lookup;

    /// The file that a component's name means in the file `from`.
    fn component(&self, name: &str, from: Option<&Path>) -> Lookup;

    /// The dotted names of a component's file, shortest first. There is at least one.
    fn component_names(&self, file: &Path) -> Vec<String>;

    /// The folder that dotted component names start from.
    fn root(&self) -> &Path;

    /// A path on disk, as `expandPath` gives it.
    fn expand_path(&self, path: &str) -> PathBuf;

    /// `application`, `session` or `server`, which are shared already; or a new `url`, `form`,
    /// `cookie` or `cgi`, which a request asks for once.
    fn scope(&self, scope: Scope) -> Result<Struct>;

    /// Tells the developer something that is no part of the response, such as a `cflog` entry or an
    /// error in a thread that nothing looked at.
    fn report(&self, report: Diagnostic);

    // The request and its response

    /// The file that was asked for.
    fn page(&self) -> &Path;

    /// As `getHttpRequestData` gives it.
    fn request_data(&self) -> Struct;

    /// Gives the current task this long, counted from the start of the request.
    fn set_timeout(&self, timeout: Option<Duration>);

    /// The response's head, unless it has been sent. Touch no scope while holding it.
    fn head(&self) -> Option<MappedMutexGuard<'_, Head>>;

    /// `attributes` are those of `cfcookie`.
    fn set_cookie(&self, name: &Text, attributes: &Struct) -> Result<()>;

    /// Sends the head, and the output so far.
    fn flush(&self, output: String) -> Result<()>;

    /// Makes these bytes the whole body, whatever is written afterwards.
    fn replace_body(&self, body: Vec<u8>);

    // The application and the session

    /// A key of `this` in `Application.cfc`, or an attribute of `cfapplication`.
    fn setting(&self, name: &str) -> Option<Value>;

    /// As `getApplicationSettings` gives them.
    fn all_settings(&self) -> Result<Struct>;

    /// Takes the attributes of `cfapplication`. With `update`, the other settings stay.
    fn configure(&self, attributes: Vec<(Text, Value)>, update: bool) -> Result<()>;

    /// Runs `onApplicationEnd` in `frame`, and makes the next request start afresh.
    fn stop_application(&self, frame: &mut Frame) -> Result<()>;

    fn invalidate_session(&self) -> Result<()>;

    /// Gives the session a new id.
    fn rotate_session(&self) -> Result<()>;
}
