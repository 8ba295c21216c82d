//! The request files of VS Code's and JetBrains' HTTP clients. Nothing is sent to the host.

use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use http::header::AUTHORIZATION;
use http::{HeaderName, HeaderValue, Method};

use super::given::Given;
use super::layout::{Layout, Line, Parsed};
use super::message::{Message, is_version, split_method};
use super::target::{Found, Target};
use super::variables::Variables;
use crate::diagnostic::Diagnostic;
use crate::diagnostic::file::{self, unreadable};
use crate::limits;
use crate::project::is_public;
use crate::server::fields::{self, FORM};
use crate::server::open::Opened;

pub fn read(
    name: &str,
    path: &Path,
    position: usize,
    here: &Path,
) -> Opened<(Found, Message, Given)> {
    let at_line = |(line, cause): (usize, String)| {
        Box::new(Diagnostic::error(format!("{name}:{line}: {cause}")))
    };
    let bytes = file::read(path).map_err(|cause| unreadable(name.as_ref(), &cause))?;
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
    if let Some(at) = text.find(|c| c == '\0' || (is_malformed && c == char::REPLACEMENT_CHARACTER))
    {
        let cause = "this is not valid text: save the file as UTF-8";
        return Err(at_line((text[..at].matches('\n').count() + 1, cause.into())));
    }
    let Layout { variables, address, headers, body } = Layout::new(&text).map_err(at_line)?;
    let folder = path.parent().unwrap_or(here);
    let mut reader =
        Reader { variables: Variables::new(variables, folder, position as u64), folder };
    let (method, url) = reader.address(&address).map_err(at_line)?;
    let target = Target::url(&url);
    let mut message = Message { method, query: target.query.into(), ..Message::default() };
    for &(number, line) in &headers {
        reader.header(line, &mut message).map_err(|cause| at_line((number, cause)))?;
    }
    reader.body(&body, &mut message).map_err(at_line)?;

    let first = address[0].0;
    let in_body = |cause| at_line((body.first().map_or(first, |line| line.0), cause));
    let host = target.host_header().map_err(|cause| at_line((first, cause)))?;
    let found = find(&target, folder, here).map_err(|mut report| {
        report.message = format!("{name}:{first}: {}", report.message);
        report
    })?;
    let mut given = Given::in_file(name, &target, &message).map_err(in_body)?;
    given.secrets.extend(reader.variables.secrets);
    Ok((found, message.complete(host).map_err(in_body)?, given))
}

/// The web root is the working folder, or else the nearest around the file that has the page.
fn find(target: &Target, folder: &Path, here: &Path) -> Opened<Found> {
    let around = folder.ancestors().take_while(|&above| above == folder || !is_public(above));
    let mut roots = std::iter::once(here).chain(around);
    let found = roots.find_map(|root| Some((target.below(root)?, root)));
    let beside = || Some((target.on_disk(folder).filter(|file| file.is_file())?, folder));
    let (file, root) = found.or_else(beside).ok_or_else(|| target.missing(here))?;
    target.found(file, root)
}

struct Reader<'a> {
    variables: Variables<'a>,
    folder: &'a Path,
}

impl Reader<'_> {
    fn address(&mut self, lines: &[Line]) -> Parsed<(Method, String)> {
        let mut whole = String::new();
        for &(number, line) in lines {
            let line = self.variables.expand(line).map_err(|cause| (number, cause))?;
            let line = line.trim_end_matches(" (Prior Knowledge)");
            let (rest, last) = line.rsplit_once(char::is_whitespace).unwrap_or(("", line));
            let line = if is_version(last) { rest.trim_end() } else { line };
            let piece = if whole.is_empty() { line.into() } else { tight_pairs(line) };
            whole.push_str(&piece);
        }
        let (method, url) = split_method(&whole);
        let is_prose = method.is_none() && url.split('?').next().is_some_and(|it| it.contains(' '));
        if url.is_empty() || is_prose || url.starts_with(['{', '[', '@']) {
            let cause = "a request starts with a line such as `POST http://localhost/buy.cfm`";
            return Err((lines[0].0, cause.into()));
        }
        Ok((method.unwrap_or_default(), url.into()))
    }

    fn header(&mut self, line: &str, message: &mut Message) -> Result<(), String> {
        let line = self.variables.expand(line)?;
        let header = line.split_once(':').and_then(|(name, value)| {
            Some((HeaderName::try_from(name.trim_end()).ok()?, value.trim()))
        });
        let (name, value) =
            header.ok_or("this is not a header, `Name: value`. A blank line goes before a body")?;
        let login = if name == AUTHORIZATION { self.basic_login(value) } else { None };
        let value = HeaderValue::try_from(login.unwrap_or_else(|| value.into()))
            .map_err(|_| format!("the header `{name}` holds a control character"))?;
        message.headers.try_append(name, value).map_err(|_| "there are too many headers")?;
        Ok(())
    }

    /// Both clients encode `Basic user password` and `Basic user:password` themselves.
    fn basic_login(&mut self, value: &str) -> Option<String> {
        let (_, login) = value.split_once(' ').filter(|it| it.0.eq_ignore_ascii_case("basic"))?;
        let (user, password) = login.trim().split_once([':', ' '])?;
        let password = password.trim_start();
        self.variables.secrets.insert(("password".into(), password.into()));
        Some(format!("Basic {}", BASE64_STANDARD.encode(format!("{user}:{password}"))))
    }

    fn body(&mut self, lines: &[Line], message: &mut Message) -> Parsed<()> {
        let is_multipart = fields::media_type(message.content_type()).starts_with("multipart/");
        let (mut pieces, mut size) = (vec![], 0);
        for &(number, line) in lines {
            let piece = self.body_line(line).map_err(|cause| (number, cause))?;
            size += piece.len();
            if size > limits::BODY_BYTES {
                return Err((number, "the body is too large".into()));
            }
            pieces.push(piece);
        }
        pieces.extend(is_multipart.then(Vec::new));
        message.body = pieces.join(if is_multipart { &b"\r\n"[..] } else { b"\n" }).into();
        if fields::media_type(message.content_type()) == FORM
            && let Ok(form) = str::from_utf8(&message.body)
        {
            let lines = form.lines().map(|line| line.trim().trim_matches('&'));
            let lines = Vec::from_iter(lines.filter(|line| !line.is_empty()).map(tight_pairs));
            message.body = lines.join("&").into();
        }
        Ok(())
    }

    /// The line itself, or the file that `< path` names.
    fn body_line(&mut self, line: &str) -> Result<Vec<u8>, String> {
        let path = ["< ", "<@ "].iter().find_map(|mark| line.strip_prefix(mark));
        let Some(path) = path else { return self.variables.expand(line).map(String::into_bytes) };
        let path = self.variables.expand(path.trim())?;
        let file = self.folder.join(path.replace('\\', "/"));
        let bytes = file::read(&file).map_err(|cause| unreadable(path.as_ref(), &cause).message)?;
        match encoding_rs::UTF_8.decode(&bytes) {
            (text, _, false) => self.variables.expand(&text).map(String::into_bytes),
            _ => Ok(bytes),
        }
    }
}

/// JetBrains' editors lay fields out as `name = value &`.
fn tight_pairs(line: &str) -> String {
    let pairs =
        line.split('&').map(|pair| Vec::from_iter(pair.splitn(2, '=').map(str::trim)).join("="));
    Vec::from_iter(pairs).join("&")
}
