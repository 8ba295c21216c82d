//! From the address in a written request to the page on disk.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use http::HeaderValue;
use http::uri::Authority;
use percent_encoding::percent_decode_str;

use crate::diagnostic::file::{self, check_size, unreadable};
use crate::diagnostic::{Diagnostic, nearest};
use crate::project::paths;
use crate::server::open::Opened;

/// The parts of an address, as they were written.
pub struct Target<'a> {
    pub host: Option<&'a str>,
    pub path: &'a str,
    pub path_info: &'a str,
    pub query: &'a str,
}

pub struct Found {
    pub file: PathBuf,
    /// The best guess at the web root, if that is not the working folder.
    pub folder: PathBuf,
    pub path_info: String,
}

impl<'a> Target<'a> {
    /// A path on disk or a URL. A folder's name may hold a `?`, or end in `.cfm`.
    pub fn new(written: &'a str) -> Self {
        Self::split(written, false)
    }

    /// The URL of a request file, which may start with a bare domain.
    pub fn url(written: &'a str) -> Self {
        Self::split(without_fragment(written), true)
    }

    fn split(written: &'a str, is_url: bool) -> Self {
        let (host, rest) = split_host(written, is_url);
        let rest = if host.is_some() { without_fragment(rest) } else { rest };
        let mut slashes = rest.rmatch_indices('/').map(|(at, _)| at).filter(|_| host.is_none());
        let name = slashes.find(|&at| Path::new(&rest[..at]).is_dir()).unwrap_or(0);
        let (path, query) = match rest[name..].split_once('?') {
            Some((file, query)) => (&rest[..name + file.len()], query),
            None => (rest, ""),
        };
        let mut ends = path.match_indices('/').map(|(at, _)| at).filter(|&at| at > name);
        let end = ends.find(|&end| paths::is_cfml(path[..end].as_ref()));
        let (path, path_info) = path.split_at(end.unwrap_or(path.len()));
        Self { host, path, path_info, query }
    }

    /// What lies at the path, if that is taken as a path on disk.
    pub fn on_disk(&self, here: &Path) -> Option<PathBuf> {
        let file = paths::normalize(&here.join(self.path));
        self.host.is_none().then(|| paths::locate(&file).ok()).flatten()
    }

    /// The file at the path, if that is taken as a URL's path below `root`.
    pub fn below(&self, root: &Path) -> Option<PathBuf> {
        let file = paths::locate(&self.url_path(root)).ok()?;
        if file.is_dir() { paths::entry(&file, &["index.cfm"]) } else { Some(file) }
    }

    /// As in a browser, `..` stops at the root.
    fn url_path(&self, root: &Path) -> PathBuf {
        let path = paths::join("".as_ref(), &percent_decode_str(self.path).decode_utf8_lossy());
        root.join(path)
    }

    pub fn found(&self, file: PathBuf, folder: &Path) -> Opened<Found> {
        check_page(self.path, &file)?;
        let path_info = percent_decode_str(self.path_info).decode_utf8_lossy().into();
        Ok(Found { file, folder: folder.into(), path_info })
    }

    /// The error for a URL that leads to no file below `root`.
    pub fn missing(&self, root: &Path) -> Box<Diagnostic> {
        let file = self.url_path(root);
        let path = if self.path.is_empty() { "/" } else { self.path };
        // What follows is no part of a page's name, and may be a secret.
        let path = path.split(['&', '=', ';']).next().unwrap_or(path);
        let report = Diagnostic::error(format!("there is no page at {path}"));
        let report = report.note(format!("the web root was taken to be {}", root.display()));
        let routed = file.extension().is_none().then(|| {
            "URLs are not rewritten: name the page, as in `index.cfm/orders/7`".to_string()
        });
        suggestion(&file).into_iter().chain(routed).fold(report, Diagnostic::help).into()
    }

    pub fn host_header(&self) -> Result<Option<HeaderValue>, String> {
        let Some(host) = self.host else { return Ok(None) };
        if host.contains('@') {
            return Err("the URL holds a login, which belongs in an Authorization header".into());
        }
        let header = host.parse::<Authority>().ok().and(HeaderValue::from_str(host).ok());
        header.map(Some).ok_or_else(|| "the URL's host is not valid".into())
    }
}

fn without_fragment(url: &str) -> &str {
    url.split_once('#').map_or(url, |(url, _)| url)
}

/// With no scheme, as in `localhost:8500/buy.cfm`, a host is what could not be a folder or a page.
fn split_host(written: &str, is_url: bool) -> (Option<&str>, &str) {
    let is_web = |scheme: &str| ["http", "https"].iter().any(|it| scheme.eq_ignore_ascii_case(it));
    let url = written.split_once("://").filter(|(scheme, _)| is_web(scheme)).map(|(_, url)| url);
    let text = url.unwrap_or(written);
    let (first, rest) = text.split_at(text.find(['/', '?', '#']).unwrap_or(text.len()));
    let is_host = || {
        let has_port = first.rsplit_once(':').is_some_and(|(_, port)| port.parse::<u16>().is_ok());
        let is_domain =
            first.contains('.') && rest.starts_with('/') && !paths::is_cfml(first.as_ref());
        (has_port || is_url && (is_domain || first == "localhost"))
            && paths::locate(&Path::new(".").join(first)).is_err()
            && first.parse::<Authority>().is_ok()
    };
    if url.is_some() || is_host() { (Some(first), rest) } else { (None, written) }
}

fn suggestion(file: &Path) -> Option<String> {
    let name = file.file_name()?.to_string_lossy();
    let siblings = file.parent().into_iter().flat_map(paths::list).filter(|_| !file.exists());
    nearest(&name, siblings).map(|name| format!("did you mean `{name}`?"))
}

pub fn check_readable(written: &str, file: &Path) -> Opened<()> {
    let check = || {
        let metadata = fs::metadata(file)?;
        if metadata.is_dir() {
            return Err(io::Error::other("it is a folder"));
        }
        // Opening and closing a pipe would end what is written to it.
        if metadata.is_file() {
            File::open(file)?;
        }
        check_size(metadata.len())
    };
    check().map_err(|cause| {
        let report = *unreadable(written.as_ref(), &cause);
        suggestion(file).into_iter().fold(report, Diagnostic::help).into()
    })
}

/// Anything else would run without a fault, and `race` would call that clean.
fn check_page(written: &str, file: &Path) -> Opened<()> {
    check_readable(written, file)?;
    let report = if paths::has_extension(file, &["cfc"]) {
        Diagnostic::error(format!("{written} is a component, and not a page"))
            .help("name a page that makes it with `new` and calls it")
    } else if !is_page(file) {
        Diagnostic::error(format!("{written} is not a CFML page"))
            .help("a page's name ends in .cfm, .cfml or .cfs, and a request file's in .http")
    } else {
        return Ok(());
    };
    Err(report.into())
}

/// A pipe or a temporary file has a name that says nothing.
fn is_page(file: &Path) -> bool {
    let is_stream =
        ["/dev/stdin", "/dev/fd", "/proc/self/fd"].iter().any(|it| file.starts_with(it));
    let has_tags = |bytes: Vec<u8>| bytes.windows(3).any(|it| it.eq_ignore_ascii_case(b"<cf"));
    paths::is_cfml(file)
        || is_stream
        || !file.is_file()
        || mime_guess::from_path(file).is_empty() && file::read(file).is_ok_and(has_tags)
}
