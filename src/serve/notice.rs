//! The pages that the server writes itself.

use bytes::Bytes;
use http::header::{self, HeaderValue};
use http::{Response, StatusCode, Uri};

use super::route::{INDEXES, Sought};
use crate::diagnostic::{Diagnostic, Escaped, Label, MarkedLine};
use crate::interpreter::Head;

const HTML: HeaderValue = HeaderValue::from_static("text/html;charset=UTF-8");

/// How much of the end of a failed page's output is quoted.
const OUTPUT_BYTES: usize = 4_000;

/// Leads out of wherever half-written HTML has stopped: a tag, an attribute, a comment, or an element
/// whose content is not shown. Its line break keeps half a script from being valid, and so from running.
const WAY_OUT: &str = "<!--\n\"'--><!--]]>--></script></style></title></textarea></xmp></iframe>\
    </noscript></noembed></noframes></select></datalist></svg></math></object></canvas>\
    </video></audio></table></details></dialog></template></template></template></template>";

/// Takes the notice out of any element that the page has hidden.
const TO_THE_TOP: &str =
    "<script>document.documentElement.append(document.getElementById('cfmini-notice'))</script>";

/// Why a request did not get its page.
pub enum Reason<'a> {
    Failed(&'a Diagnostic),
    Missing(Sought),
    /// The visitor is not to know.
    Withheld,
}

pub fn plain(status: StatusCode) -> Response<Bytes> {
    explained(status, &Reason::Withheld)
}

pub fn explained(status: StatusCode, reason: &Reason) -> Response<Bytes> {
    let mut response = Response::new(page(status, &reason.html()).into());
    *response.status_mut() = status;
    response.headers_mut().insert(header::CONTENT_TYPE, HTML);
    response
}

/// Sends a browser from `/shop` to `/shop/`, where the page's relative links work.
pub fn add_slash(uri: &Uri) -> Response<Bytes> {
    // With two leading slashes, the location would name another host.
    let path = uri.path().trim_start_matches('/');
    let query = uri.query().map(|query| format!("?{query}")).unwrap_or_default();
    let mut response = plain(StatusCode::FOUND);
    let location = HeaderValue::try_from(format!("/{path}/{query}").into_bytes());
    response.headers_mut().extend(location.map(|location| (header::LOCATION, location)));
    response
}

/// Puts an error page in the place of a response of which nothing has been sent.
pub fn replace(head: &mut Head, body: &mut Vec<u8>, reason: &Reason) {
    let mut content = reason.html();
    if matches!(reason, Reason::Failed(_)) && has_type(head, "text/html") {
        content += &quoted_output(body);
    }
    *body = page(head.status, &content).into();
    // These were meant for the output, and would cut the error page short or lead away from it.
    let stale = head.headers.keys().filter(|name| {
        name.as_str().starts_with("content-")
            || [header::REFRESH, header::ETAG, header::TRANSFER_ENCODING].contains(name)
    });
    for name in Vec::from_iter(stale.cloned()) {
        head.headers.remove(name);
    }
    head.headers.insert(header::CONTENT_TYPE, HTML);
    head.headers.insert(header::CACHE_CONTROL, HeaderValue::from_static("no-store"));
}

/// Ends a response that `cfflush` has begun, and whose head can therefore no longer change.
pub fn interrupt(head: &Head, rest: &mut Vec<u8>, reason: &Reason) {
    let status = head.status;
    if has_type(head, "text/plain") {
        rest.extend(format!("\n\n{status}\n").bytes());
        if let Reason::Failed(report) = reason {
            rest.extend(format!("{report}\n").bytes());
        }
        return;
    }
    // The page may be in any encoding.
    for c in format!("{WAY_OUT}{}{TO_THE_TOP}\n", notice(status, &reason.html())).chars() {
        match c {
            '\0'..='\x7f' => rest.push(c as u8),
            _ => rest.extend(format!("&#{};", u32::from(c)).bytes()),
        }
    }
}

fn has_type(head: &Head, media: &str) -> bool {
    let value = head.headers.get(header::CONTENT_TYPE).and_then(|value| value.to_str().ok());
    value.and_then(|it| it.split(';').next()).is_some_and(|it| it.eq_ignore_ascii_case(media))
}

impl Reason<'_> {
    fn html(&self) -> String {
        let (lead, path, more) = match self {
            Self::Withheld => return String::new(),
            Self::Failed(report) => return details(report),
            Self::Missing(Sought::File(file)) => {
                ("Looked for this file, and found none to serve:".into(), file, "")
            }
            Self::Missing(Sought::IndexOf(folder)) => {
                (format!("Looked for {} in this folder:", INDEXES.join(" and ")), folder, "")
            }
            Self::Missing(Sought::NeverServed(file)) => (
                "A file with this name is not served, even if it exists:".into(),
                file,
                "<p>Components, dotfiles, configuration and data are kept from visitors.</p>\n",
            ),
        };
        format!("<p>{lead}</p>\n<pre>{}</pre>\n{more}", Escaped(path.display()))
    }
}

fn details(report: &Diagnostic) -> String {
    let kind = Escaped(report.code.as_deref().unwrap_or("error"));
    let mut html = format!("<h2><small>{kind}</small> {}</h2>\n", Escaped(&report.message));
    for Label { location, text } in &report.labels {
        let (place, text, line) = (Escaped(location), Escaped(text), MarkedLine(location));
        html += &format!("<p><b>{place}</b> {text}</p>\n<pre>{line}</pre>\n");
    }
    for (heading, text) in &report.footers {
        html += &format!("<p><b>{heading}:</b> {}</p>\n", Escaped(text));
    }
    html
}

/// As text, since half a page could hide the error or lead away from it.
fn quoted_output(body: &[u8]) -> String {
    let body = body.trim_ascii();
    if body.is_empty() {
        return String::new();
    }
    let start = body.len().saturating_sub(OUTPUT_BYTES);
    let (cut, end) = (if start > 0 { "…" } else { "" }, String::from_utf8_lossy(&body[start..]));
    format!("<h3>The output up to the error</h3>\n<pre>{cut}{}</pre>\n", Escaped(end))
}

fn page(status: StatusCode, content: &str) -> String {
    let notice = notice(status, content);
    format!("<!doctype html>\n<html lang=\"en\">\n<title>{status}</title>\n{notice}</html>\n")
}

fn notice(status: StatusCode, content: &str) -> String {
    format!(
        "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <div id=\"cfmini-notice\">\n<style>\n{}</style>\n<h1>{status}</h1>\n{content}</div>\n",
        include_str!("notice.css")
    )
}
