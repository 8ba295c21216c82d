//! What the interpreter asks of whoever runs it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Classes;
use crate::concurrency::LockTable;
use crate::diagnostic::Diagnostic;
use crate::syntax::Dialect;
use crate::syntax::tree::{Scope, Template};
use crate::value::{Result, Struct};

/// One request's view of its server. The request's threads share it.
pub trait Host: Send + Sync {
    fn dialect(&self) -> Dialect;

    /// The server's locks.
    fn locks(&self) -> &LockTable;

    /// The server's loaded components.
    fn classes(&self) -> &Classes;

    /// Finds a page or a component's file, whatever its letter case, and gives it parsed and
    /// resolved. A relative path starts in `folder`, and an absolute one at a mapping or the root.
    fn template(&self, path: &str, folder: &Path) -> Result<Option<Arc<Template>>>;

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
}
