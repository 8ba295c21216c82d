//! What a URL's path leads to. A file is served only if both the name that was asked for and the
//! real file, behind any symbolic links, lie inside the root and are of a kind meant for visitors.

use std::path::{MAIN_SEPARATOR_STR, Path, PathBuf};
use std::sync::Arc;

use http::StatusCode;
use percent_encoding::percent_decode_str;

use crate::limits;
use crate::project::{DiskCache, paths};
use crate::server::Page;
use crate::text::caseless_eq;

const PAGES: &[&str] = &["cfm", "cfml"];
pub const INDEXES: &[&str] = &["index.cfm", "index.html"];

/// A list of what is served, since no list could name every kind of secret.
const ASSETS: &[&str] = &[
    "html",
    "htm",
    "css",
    "js",
    "mjs",
    "map",
    "wasm",
    "webmanifest",
    "txt",
    "pdf",
    "png",
    "jpg",
    "jpeg",
    "gif",
    "svg",
    "webp",
    "avif",
    "ico",
    "bmp",
    "woff",
    "woff2",
    "ttf",
    "otf",
    "eot",
    "mp3",
    "mp4",
    "webm",
    "ogg",
    "wav",
    "vtt",
];

/// These are as often configuration as content, so they are served only from folders meant for it.
const DATA: &[&str] = &["json", "xml", "csv"];
const PUBLIC_PLACES: &[&str] = &["assets", "static", "manifest.json", "sitemap.xml"];

/// Even there, data with such a name is taken for configuration.
const CONFIGURATION_WORDS: &[&str] = &["config", "settings", "secret", "credential"];
const CONFIGURATION_FILES: &[&str] = &["box.json", "server.json", "package.json", "web.xml"];

const PRIVATE_NAMES: &[&str] = &["web-inf", "meta-inf", "application.cfm", "onrequestend.cfm"];

const NOT_FOUND: Route = Route::Refused(StatusCode::NOT_FOUND);

#[derive(Clone)]
pub enum Route {
    /// Its file may be missing, which is for `onMissingTemplate` to answer.
    Page(Arc<Page>),
    Asset(Arc<Path>),
    /// A folder, named without its last slash.
    Folder,
    Refused(StatusCode),
}

/// What a path that led nowhere asks for. Only its name decides, so it gives no file away.
pub enum Sought {
    File(PathBuf),
    IndexOf(PathBuf),
    NeverServed(PathBuf),
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Page,
    Asset,
}

pub struct Router {
    /// Without symbolic links.
    root: PathBuf,
    routes: DiskCache<Route>,
}

impl Router {
    pub fn new(root: &Path) -> Self {
        Self { root: root.into(), routes: DiskCache::new(true) }
    }

    pub fn route(&self, encoded: &str) -> Route {
        if encoded.len() > limits::PATH_BYTES {
            return Route::Refused(StatusCode::URI_TOO_LONG);
        }
        self.routes.get(Path::new(""), encoded, || {
            match percent_decode_str(encoded).decode_utf8() {
                Ok(path)
                    if path.starts_with('/')
                        && !path.contains(|c: char| c == '\\' || c.is_control()) =>
                {
                    self.find(&path).unwrap_or(NOT_FOUND)
                }
                _ => Route::Refused(StatusCode::BAD_REQUEST),
            }
        })
    }

    /// Without `shows_root`, the answer starts at the root as a URL does.
    pub fn sought(&self, encoded: &str, shows_root: bool) -> Sought {
        let path = percent_decode_str(encoded).decode_utf8_lossy();
        let (path, _) = split_path_info(&path);
        let (name, relative) = (Path::new(path), path.trim_start_matches('/'));
        let file = if shows_root {
            self.root.join(relative.replace('/', MAIN_SEPARATOR_STR))
        } else {
            format!("/{relative}").into()
        };
        if path.split('/').any(is_private) {
            Sought::NeverServed(file)
        } else if path.ends_with('/') {
            Sought::IndexOf(file)
        } else if name.extension().is_some() && kind(name).is_none() {
            Sought::NeverServed(file)
        } else {
            Sought::File(file)
        }
    }

    fn find(&self, path: &str) -> Option<Route> {
        let (path, path_info) = split_path_info(path);
        if path.split('/').any(is_private) {
            return None;
        }
        let wanted = paths::join(&self.root, path);
        let mut file = match paths::locate(&wanted) {
            Ok(file) => file,
            Err(folder) => {
                self.real_path(&folder).filter(|_| paths::has_extension(&wanted, PAGES))?;
                return Some(self.page(wanted, path_info));
            }
        };
        if file.is_dir() {
            self.real_path(&file)?;
            if !path.ends_with('/') {
                return Some(Route::Folder);
            }
            file = paths::entry(&file, INDEXES)?;
        }

        let kind = kind(file.strip_prefix(&self.root).ok()?)?;
        self::kind(&self.real_path(&file)?).filter(|&real| real == kind && file.is_file())?;
        Some(match kind {
            Kind::Asset => Route::Asset(file.into()),
            Kind::Page => self.page(file, path_info),
        })
    }

    fn page(&self, file: PathBuf, path_info: &str) -> Route {
        let mut page = Page::at(&self.root, file);
        page.path_info = path_info.into();
        Route::Page(Arc::new(page))
    }

    /// The path from the root behind any symbolic links, unless that is outside it or private.
    fn real_path(&self, path: &Path) -> Option<PathBuf> {
        let real = paths::real(path).ok()?.strip_prefix(&self.root).ok()?.to_path_buf();
        real.iter().all(|part| !is_private(&part.to_string_lossy())).then_some(real)
    }
}

/// Splits `/index.cfm/orders/7` after the page's name.
fn split_path_info(path: &str) -> (&str, &str) {
    let mut ends = path.match_indices('/').map(|(at, _)| at);
    let page_end = ends.find(|&end| paths::has_extension(path[..end].as_ref(), PAGES));
    path.split_at(page_end.unwrap_or(path.len()))
}

/// A dotfile, `..`, or a name that only the server may use.
fn is_private(name: &str) -> bool {
    name.starts_with('.') || PRIVATE_NAMES.iter().any(|private| caseless_eq(name, private))
}

fn kind(path: &Path) -> Option<Kind> {
    if paths::has_extension(path, PAGES) {
        return Some(Kind::Page);
    }
    // Such as `login.cfm.txt`, which an editor or a person left behind.
    let name = path.file_name()?.to_str()?.to_lowercase();
    let is_source = name.contains(".cfm") || name.contains(".cfc");
    let is_public =
        path.iter().any(|part| PUBLIC_PLACES.iter().any(|it| part.eq_ignore_ascii_case(it)));
    let is_configuration = CONFIGURATION_FILES.contains(&name.as_str())
        || CONFIGURATION_WORDS.iter().any(|word| name.contains(word));
    let is_asset = paths::has_extension(path, ASSETS)
        || is_public && !is_configuration && paths::has_extension(path, DATA);
    (is_asset && !is_source).then_some(Kind::Asset)
}
