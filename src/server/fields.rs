//! The `url` and `form` scopes.

use std::borrow::Cow;
use std::convert::Infallible;
use std::pin::pin;
use std::task::{Context, Poll, Waker};

use bytes::Bytes;
use encoding_rs::{Encoding, UTF_8};
use http::header::CONTENT_TYPE;
use http_body_util::{BodyExt, Full};
use mime_guess::mime::{self, Mime};
use percent_encoding::percent_decode;

use super::Request;
use super::script_protect::Filter;
use crate::limits;
use crate::text::Text;
use crate::value::{Array, Error, Result, Struct, Value};

/// The catch type of an error that is the client's fault.
pub const BAD_REQUEST: &str = "badrequest";

pub const FORM: &str = "application/x-www-form-urlencoded";

/// A name with more dots than this is not split into structs.
const DEEPEST_NAME: usize = 32;

/// With `as_arrays`, a name that comes twice gives an array in place of a list.
pub fn url(request: &Request, as_arrays: bool, filter: Filter) -> Result<Struct> {
    collect(url_encoded(request.query.as_bytes(), UTF_8), as_arrays, filter)
}

pub fn form(request: &Request, as_arrays: bool, filter: Filter) -> Result<Struct> {
    let scope = collect(posted(request.header(CONTENT_TYPE), &request.body)?, as_arrays, filter)?;
    if !scope.is_empty() {
        let keys = scope.keys();
        let names: Vec<_> = keys.iter().map(Text::as_str).collect();
        scope.set(&"fieldnames".into(), names.join(","))?;
    }
    Ok(scope)
}

/// The fields of a body that is a form. One too many is enough for `collect` to refuse it.
pub fn posted(content_type: &str, body: &Bytes) -> Result<Vec<(String, String)>> {
    if media_type(content_type) == FORM {
        Ok(url_encoded(body, charset(content_type)?).take(limits::FORM_FIELDS + 1).collect())
    } else if let Ok(boundary) = multer::parse_boundary(content_type) {
        multipart(body.clone(), boundary, charset(content_type)?)
    } else {
        Ok(vec![])
    }
}

/// A content type without its parameters, in lower case.
pub fn media_type(content_type: &str) -> String {
    content_type.split(';').next().unwrap_or("").trim().to_ascii_lowercase()
}

/// The character set that a body says it is in.
pub fn charset(content_type: &str) -> Result<&'static Encoding> {
    let media = content_type.parse::<Mime>().ok();
    let Some(label) = media.as_ref().and_then(|media| media.get_param(mime::CHARSET)) else {
        return Ok(UTF_8);
    };
    Encoding::for_label_no_replacement(label.as_str().as_bytes()).ok_or_else(|| {
        Error::new(BAD_REQUEST, format!("the request is in an unknown character set, [{label}]"))
    })
}

/// `form_urlencoded` reads only UTF-8.
pub fn url_encoded(
    body: &[u8],
    charset: &'static Encoding,
) -> impl Iterator<Item = (String, String)> {
    let decode = move |part: &[u8]| {
        let spaced =
            Vec::from_iter(part.iter().map(|&byte| if byte == b'+' { b' ' } else { byte }));
        charset.decode_without_bom_handling(&Cow::from(percent_decode(&spaced))).0.into_owned()
    };
    body.split(|&byte| byte == b'&').filter(|field| !field.is_empty()).map(move |field| {
        let mut parts = field.splitn(2, |&byte| byte == b'=').map(decode);
        (parts.next().unwrap_or_default(), parts.next().unwrap_or_default())
    })
}

fn multipart(
    body: Bytes,
    boundary: String,
    charset: &'static Encoding,
) -> Result<Vec<(String, String)>> {
    let malformed = |cause| Error::new(BAD_REQUEST, format!("the form cannot be read: {cause}"));
    let read = async {
        let stream = Full::new(body).map_err(|never: Infallible| never).into_data_stream();
        let (mut parts, mut fields) = (multer::Multipart::new(stream, boundary), vec![]);
        while fields.len() <= limits::FORM_FIELDS
            && let Some(part) = parts.next_field().await.map_err(malformed)?
        {
            if part.file_name().is_some_and(|name| !name.is_empty()) {
                return Err(Error::unsupported("a file upload"));
            }
            let name = part.name().unwrap_or_default().to_string();
            fields.push((name, part.text_with_charset(charset.name()).await.map_err(malformed)?));
        }
        Ok(fields)
    };
    // The body is whole, so the parser has nothing to wait for unless that was cut short.
    match pin!(read).poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(fields) => fields,
        Poll::Pending => Err(malformed(multer::Error::IncompleteStream)),
    }
}

fn collect<S: AsRef<str>>(
    fields: impl IntoIterator<Item = (S, S)>,
    as_arrays: bool,
    filter: Filter,
) -> Result<Struct> {
    let scope = Struct::new().into_ordered();
    for (index, (name, value)) in fields.into_iter().enumerate() {
        if index == limits::FORM_FIELDS {
            let message = format!("a request cannot have more than {index} fields");
            return Err(Error::new(BAD_REQUEST, message));
        }
        let (name, value) = (name.as_ref(), &*filter(value.as_ref()));
        let (name, is_array) = name.strip_suffix("[]").map_or((name, false), |name| (name, true));
        if let Some((holder, last)) = nest(&scope, name)? {
            add(&holder, last, value, is_array, as_arrays)?;
        }
        add(&scope, name, value, is_array, as_arrays)?;
    }
    Ok(scope)
}

/// For a name such as `a.b.c`, makes the structs `a` and `b`, and gives the last with `c`.
fn nest<'a>(scope: &Struct, name: &'a str) -> Result<Option<(Struct, &'a str)>> {
    let path = name.rsplit_once('.').filter(|(path, _)| path.split('.').count() <= DEEPEST_NAME);
    let Some((path, last)) = path else { return Ok(None) };
    let mut holder = scope.clone();
    for key in path.split('.').map(Text::from) {
        let inner = holder.get(&key).and_then(|old| old.as_struct().cloned()).unwrap_or_default();
        holder.set(&key, inner.clone())?;
        holder = inner;
    }
    Ok(Some((holder, last)))
}

fn add(scope: &Struct, name: &str, value: &str, is_array: bool, as_arrays: bool) -> Result<()> {
    let name = Text::from(name);
    match scope.get(&name) {
        Some(Value::Array(values)) => values.push(value.into()).map(drop),
        old if is_array || as_arrays && old.is_some() => {
            scope.set(&name, old.into_iter().chain([value.into()]).collect::<Array>())
        }
        Some(Value::Text(_)) if value.is_empty() => Ok(()),
        Some(Value::Text(list)) if !list.is_empty() => {
            scope.store_joined(&name, None, list, &format!(",{value}")).map(drop)
        }
        _ => scope.set(&name, value),
    }
}
