//! A request as a command line has it: `buy.cfm?item=A1`, `POST buy.cfm qty=1` or `buy.http`.

use std::path::{Path, PathBuf};

use super::given::Given;
use super::http_file;
use super::message::{Message, is_version, split_method};
use super::target::{Found, Target, check_readable};
use crate::diagnostic::Diagnostic;
use crate::project::paths;
use crate::server::open::Opened;

/// How many spaces the path after a method may hold.
const SPACES_IN_PATH: usize = 8;

const EXAMPLE: &str = "write a request as 'POST buy.cfm qty=1&note=x'";

/// `position` tells it from the other requests of its command line.
pub fn read(written: &str, position: usize, here: &Path) -> Opened<(Found, Message, Given)> {
    let is_file = |text: &str| Target::new(text).on_disk(here).is_some_and(|it| !it.is_dir());
    let (method, rest) =
        if is_file(written) { (None, written) } else { split_method(written.trim_start()) };
    let (address, body) = match method {
        Some(_) => split_body(rest, is_file),
        None => (rest, ""),
    };
    let target = Target::new(address);
    let malformed = |cause: &str| Box::new(Diagnostic::error(cause).help(EXAMPLE));
    if address.trim().is_empty() || address.starts_with(['?', '{', '[']) && !is_file(address) {
        return Err(malformed("the request names no page"));
    }
    if paths::has_extension(target.path.as_ref(), &["http", "rest"]) && target.host.is_none() {
        if method.is_some() || target.path != address {
            let message = format!("{} holds a whole request, so name it alone", target.path);
            return Err(Diagnostic::error(message).into());
        }
        let file = target.on_disk(here).unwrap_or_else(|| here.join(address));
        check_readable(address, &file)?;
        return http_file::read(address, &file, position, here);
    }
    if let Some((page, _)) = target.path.split_once(char::is_whitespace)
        && paths::is_cfml(page.as_ref())
        && !is_file(address)
    {
        return Err(malformed(&format!("the request for {page} has a body, but no method")));
    }

    let found = find(&target, method.is_some(), here)?;
    let in_request = |cause| malformed(&format!("in the request for {}, {cause}", target.path));
    let message = Message {
        method: method.unwrap_or_default(),
        query: target.query.into(),
        body: body.to_string().into(),
        ..Message::default()
    };
    let given = Given::on_command_line(written, &target, body, message.is_json());
    let host = target.host_header().map_err(in_request)?;
    Ok((found, message.complete(host).map_err(in_request)?, given))
}

/// The address ends at the first space that is not in the path of a file.
fn split_body(text: &str, is_file: impl Fn(&str) -> bool) -> (&str, &str) {
    let spaces = text.match_indices(char::is_whitespace).map(|(at, _)| at).chain([text.len()]);
    let first = spaces.clone().next().unwrap_or_default();
    let end = spaces.take(SPACES_IN_PATH + 1).find(|&end| is_file(&text[..end]));
    let (address, body) = text.split_at(end.unwrap_or(first));
    let body = body.trim_start();
    let (word, rest) = body.split_once(char::is_whitespace).unwrap_or((body, ""));
    (address, if is_version(word) { rest.trim_start() } else { body })
}

/// A file on disk comes first, and then the page that a server on the working folder would run.
fn find(target: &Target, has_method: bool, here: &Path) -> Opened<Found> {
    let found = |file: PathBuf| target.found(file.clone(), file.parent().unwrap_or(here));
    let is_url = has_method || target.host.is_some();
    // A mistyped `../buy.cfm` must not run the page of that name here.
    let served = target.below(here).filter(|_| !target.path.starts_with(".."));
    match (target.on_disk(here), served) {
        (Some(file), _) if !file.is_dir() || !is_url => found(file),
        (_, Some(file)) => found(file),
        (Some(folder), None) if target.path != "/" => {
            found(paths::entry(&folder, &["index.cfm"]).unwrap_or(folder))
        }
        _ if target.host.is_none() && paths::is_cfml(target.path.as_ref()) => {
            found(paths::normalize(&here.join(target.path)))
        }
        _ => Err(target.missing(here)),
    }
}
