//! What a page can learn of its request and its server: `cgi`, `server` and `getHttpRequestData`.

use std::path::Path;
use std::sync::LazyLock;

use http::header::{CONTENT_LENGTH, CONTENT_TYPE, HOST};
use http::uri::Authority;
use http::{HeaderMap, HeaderName};

use super::script_protect::Filter;
use super::{Request, fields};
use crate::interpreter::system;
use crate::literal;
use crate::text::{Literal, Text};
use crate::value::{Struct, Value};

/// The keys of `cgi` that are listed even when the request does not have them.
static ALWAYS_LISTED: LazyLock<Vec<Literal>> = LazyLock::new(|| {
    let keys = "auth_password auth_type auth_user remote_user http_accept http_accept_encoding \
        http_accept_language http_connection http_cookie http_referer http_user_agent";
    keys.split(' ').map(Literal::interned).collect()
});

pub fn cgi(request: &Request, filter: Filter) -> Struct {
    let Request { page, query, client, listener, .. } = request;
    let host = Some(request.header(HOST)).filter(|host| !host.is_empty());
    let host = host.map_or_else(|| listener.to_string(), String::from);
    let authority = host.parse::<Authority>().ok();
    let mark = if query.is_empty() { "" } else { "?" };
    let url = format!("http://{host}{}{}{mark}{query}", page.script_name, page.path_info);
    let (file, address) = (page.file.display().to_string(), client.ip().to_canonical().to_string());
    let port = authority.as_ref().map_or(listener.port(), |it| it.port_u16().unwrap_or(80));
    let own = [
        (literal!("cf_template_path"), file.as_str()),
        (literal!("content_length"), request.header(CONTENT_LENGTH)),
        (literal!("content_type"), request.header(CONTENT_TYPE)),
        (literal!("context_path"), ""),
        (literal!("http_host"), &host),
        (literal!("https"), "off"),
        (literal!("local_addr"), &listener.ip().to_string()),
        (literal!("path_info"), &page.path_info),
        (literal!("path_translated"), &file),
        (literal!("query_string"), query),
        (literal!("remote_addr"), &address),
        (literal!("remote_host"), &address),
        (literal!("request_method"), request.method.as_str()),
        (literal!("request_url"), &url),
        (literal!("script_name"), &page.script_name),
        (literal!("server_name"), authority.as_ref().map_or("", Authority::host)),
        (literal!("server_port"), &port.to_string()),
        (literal!("server_port_secure"), "0"),
        (literal!("server_protocol"), &format!("{:?}", request.version)),
        (literal!("server_software"), "cfmini"),
    ]
    .map(|(key, text)| (key.clone(), Value::from(&*filter(text))));
    // A name with an underscore could pass for one with a dash, which a proxy may have vetted.
    let names = request.headers.keys().filter(|name| !name.as_str().contains('_'));
    let sent = names.map(|name| {
        let key = format!("http_{}", name.as_str().replace('-', "_"));
        (key.into(), Value::from(&*filter(&joined(&request.headers, name))))
    });
    let blank = ALWAYS_LISTED.iter().map(|key| (Text::clone(key), literal!("").into()));
    blank.chain(sent).chain(own).collect()
}

fn joined(headers: &HeaderMap, name: &HeaderName) -> String {
    let values =
        headers.get_all(name).iter().map(|value| String::from_utf8_lossy(value.as_bytes()));
    values.collect::<Vec<_>>().join(", ")
}

pub fn request_data(request: &Request) -> Struct {
    let headers =
        request.headers.keys().map(|name| (name.as_str(), joined(&request.headers, name).into()));
    let text = fields::charset(request.header(CONTENT_TYPE)).ok().and_then(|charset| {
        charset.decode_without_bom_handling_and_without_replacement(&request.body)
    });
    let content = text.map_or_else(|| request.body.to_vec().into(), |text| Value::from(&*text));
    Struct::from([
        ("headers", headers.collect::<Struct>().into()),
        ("protocol", format!("{:?}", request.version).into()),
        (literal!("method"), request.method.as_str().into()),
        ("content", content),
    ])
}

/// It names Lucee too, since code that asks which engine it is on should take Lucee's branch.
pub fn server(root: &Path) -> Struct {
    let group = |entries: &[(&str, &str)]| {
        Struct::from_iter(entries.iter().map(|&(key, text)| (key, text.into()))).read_only().into()
    };
    let product = [
        ("productname", "Lucee"),
        ("productversion", "2016,0,03,300357"),
        ("rootdir", &root.to_string_lossy()),
    ];
    let properties = system::properties();
    let pick = |keys: &[(&str, &str)]| {
        let entry = |&(key, name): &(&str, &str)| {
            (Text::from(key), properties.get(&name.into()).unwrap_or_default())
        };
        Struct::from_iter(keys.iter().map(entry)).read_only().into()
    };
    let separators =
        [("path", "path.separator"), ("line", "line.separator"), ("file", "file.separator")];
    let system =
        [("environment", system::environment().into()), ("properties", properties.clone().into())];
    Struct::from([
        ("cfmini", group(&[("version", env!("CARGO_PKG_VERSION"))])),
        ("coldfusion", group(&product)),
        ("lucee", group(&[("version", "7.0.2.106"), ("environment", "servlet")])),
        ("os", pick(&[("name", "os.name"), ("arch", "os.arch")])),
        ("separator", pick(&separators)),
        ("system", Struct::from(system).read_only().into()),
    ])
    .into_ordered()
}
