//! The values that the user put in a request, and how to show it without the secret ones.

use std::ops::Range;

use encoding_rs::UTF_8;
use http::header::COOKIE;
use indexmap::{IndexMap, IndexSet};
use percent_encoding::percent_decode_str;

use super::message::Message;
use super::target::Target;
use crate::diagnostic::secrets::{is_secret_name, mask, placeholder};
use crate::server::{cookies, fields};

#[derive(Debug, Default)]
pub struct Given {
    pub shown: String,
    pub masked_names: Vec<String>,
    pub fields: Vec<Field>,
    /// Names with their values.
    pub secrets: Vec<(String, String)>,
}

#[derive(Debug)]
pub struct Field {
    pub name: String,
    pub value: String,
}

/// A field, with the slice of the request that spells its value.
type Spelled<'a> = (Field, &'a str);

impl Given {
    pub fn named(shown: String) -> Self {
        Self { shown, ..Self::default() }
    }

    /// `target` and `body` are slices of `written`.
    pub fn on_command_line(written: &str, target: &Target, body: &str, is_json: bool) -> Self {
        let posted = if is_json { leaves(body) } else { pairs(body) };
        let (fields, spellings): (_, Vec<_>) = in_address(target).chain(posted).unzip();
        let mut given = Self::new(String::new(), fields);
        // A password is often typed twice, and the second name need not say what it is.
        let secrets = given.secrets.iter().map(|(name, value)| (value, name));
        let secrets = IndexMap::<_, _>::from_iter(secrets.rev());
        let (mut names, mut copied) = (IndexSet::new(), 0);
        for (field, spelling) in given.fields.iter().zip(spellings) {
            let name = match secrets.get(&field.value) {
                Some(_) if field.is_secret() => &field.name,
                Some(name) if field.value.len() > 3 => name,
                _ => continue,
            };
            let place = place_in(written, spelling);
            given.shown.extend([&written[copied..place.start], &placeholder(name)]);
            names.insert(name.clone());
            copied = place.end;
        }
        given.shown.push_str(&written[copied..]);
        Self { masked_names: names.into_iter().collect(), ..given }
    }

    /// A request file is shown by its name, which gives nothing away.
    pub fn in_file(name: &str, target: &Target, message: &Message) -> Result<Self, String> {
        let json = if message.is_json() { str::from_utf8(&message.body).ok() } else { None };
        let spelled = in_address(target).chain(leaves(json.unwrap_or_default()));
        let form = fields::posted(message.content_type(), &message.body);
        let form = form.map_err(|error| error.message.to_string())?;
        let cookies = cookies::received(&message.headers)
            .map(|cookie| (decoded(cookie.name()), decoded(cookie.value_trimmed())));
        let headers = message.headers.iter().filter(|(name, _)| **name != COOKIE);
        let headers = headers.map(|(name, value)| {
            (name.to_string(), String::from_utf8_lossy(value.as_bytes()).into_owned())
        });
        let others = form.into_iter().chain(cookies).chain(headers);
        let others = others.map(|(name, value)| Field { name, value });
        Ok(Self::new(name.into(), spelled.map(|(field, _)| field).chain(others).collect()))
    }

    fn new(shown: String, fields: Vec<Field>) -> Self {
        let secrets = fields.iter().filter(|field| field.is_secret());
        let secrets = secrets.map(|field| (field.name.clone(), field.value.clone())).collect();
        Self { shown, masked_names: vec![], fields, secrets }
    }
}

impl Field {
    /// By its name, or because it is a URL or JSON with a secret of its own.
    fn is_secret(&self) -> bool {
        let Self { name, value } = self;
        !value.trim().is_empty() && (is_secret_name(name) || mask(value.clone()) != *value)
    }
}

fn place_in(whole: &str, slice: &str) -> Range<usize> {
    let start = slice.as_ptr().addr() - whole.as_ptr().addr();
    start..start + slice.len()
}

fn decoded(text: &str) -> String {
    percent_decode_str(text).decode_utf8_lossy().into()
}

/// Frameworks read path info as names and values by turns, as in `/reset/token/abc`.
fn in_address<'a>(target: &Target<'a>) -> impl Iterator<Item = Spelled<'a>> {
    let segments = target.path_info.split('/').filter(|segment| !segment.is_empty());
    let segments = segments.scan("path_info".to_string(), |previous, segment| {
        let (name, value) = (std::mem::replace(previous, decoded(segment)), decoded(segment));
        // A secret must not name the next field.
        if is_secret_name(&name) && !is_secret_name(&value) {
            *previous = "path_info".into();
        }
        Some((Field { name, value }, segment))
    });
    segments.chain(pairs(target.query))
}

fn pairs(text: &str) -> Vec<Spelled<'_>> {
    let pairs = text.split('&').filter_map(|pair| {
        let (name, value) = fields::url_encoded(pair.as_bytes(), UTF_8).next()?;
        let start = pair.find('=').map_or(pair.len(), |at| at + 1);
        Some((Field { name, value }, &pair[start..]))
    });
    pairs.collect()
}

/// The strings, numbers and booleans of a JSON text. serde_json does not tell where they are.
fn leaves(json: &str) -> Vec<Spelled<'_>> {
    // The current key of each object that is open, and `None` for an array.
    let mut keys: Vec<Option<String>> = vec![];
    let (mut leaves, mut rest) = (vec![], json);
    loop {
        rest = rest.trim_start_matches([' ', '\t', '\r', '\n', ',', ':']);
        if let Some(inside) = rest.strip_prefix(['{', '[']) {
            keys.push(rest.starts_with('{').then(String::new));
            rest = inside;
            continue;
        }
        if let Some(outside) = rest.strip_prefix(['}', ']']) {
            keys.pop();
            rest = outside;
            continue;
        }
        let mut values = serde_json::Deserializer::from_str(rest).into_iter::<serde_json::Value>();
        let Some(Ok(value)) = values.next() else { return leaves };
        let (token, after) = rest.split_at(values.byte_offset());
        rest = after;
        let (value, spelling) = match value {
            serde_json::Value::Null => continue,
            serde_json::Value::String(text) => (text, &token[1..token.len() - 1]),
            _ => (token.into(), token),
        };
        match keys.last_mut() {
            Some(Some(key)) if rest.trim_start().starts_with(':') => *key = value,
            _ => {
                let name = Vec::from_iter(keys.iter().flatten().map(String::as_str)).join(".");
                leaves.push((Field { name, value }, spelling));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::sync::Arc;

    use crate::diagnostic::secrets::Secrets;
    use crate::server::{Page, open_pages};
    use crate::syntax::Dialect;

    /// `DIR` stands for a folder with `a.cfm` in it, and with `file` as `a.http`.
    fn page(written: &str, file: &str) -> (Arc<Page>, String) {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("a.cfm"), "").unwrap();
        fs::write(folder.path().join("a.http"), file).unwrap();
        let name = folder.path().to_str().unwrap();
        let (_, mut pages) = open_pages(&[written.replace("DIR", name)], Dialect::Lucee).unwrap();
        let page = pages.remove(0);
        let shown = page.to_string().replace(name, "DIR");
        (page, shown)
    }

    fn listed(page: &Page) -> String {
        Vec::from_iter(page.fields().iter().map(|(name, value)| format!("{name}={value}")))
            .join("|")
    }

    #[test]
    fn fields_are_decoded_and_named() {
        let (form, _) = page("POST DIR/a.cfm/shop/a%20b?x=1+2&flag q=%26&note=a b", "");
        assert_eq!(listed(&form), "path_info=shop|shop=a b|x=1 2|flag=|q=&|note=a b");
        let (json, _) = page(r#"PUT DIR/a.cfm {"a":{"b":[1.50,"\n"],"c":null},"d":true}"#, "");
        assert_eq!(listed(&json), "a.b=1.50|a.b=\n|d=true");
        let (file, _) =
            page("DIR/a.http", "POST http://h/a.cfm?x=1\nCookie: c=%41; d=2\nX-Y: z\n\nq=3");
        assert_eq!(listed(&file), "x=1|q=3|c=A|d=2|x-y=z");
    }

    #[test]
    fn secrets_are_shown_as_their_names() {
        for (masked, names) in [
            ("DIR/a.cfm?user=ann&password=<password>&token=", "password"),
            ("DIR/a.cfm/reset/token/<token>/user/7", "token"),
            ("POST DIR/a.cfm?key=<key> pwd=<pwd>&monkey=1", "key pwd"),
            ("POST DIR/a.cfm password=<password>&again=<password>", "password"),
            (r#"POST DIR/a.cfm { "a": {"apiKey" : "<a.apiKey>"}, "n": 1e3 }"#, "a.apiKey"),
            (r#"POST DIR/a.cfm [{"pin":<pin>,"tokens":["<tokens>"]}]"#, "pin tokens"),
            ("DIR/a.cfm?tokenCount=2", ""),
        ] {
            let put_back = |text: String, name| text.replace(&format!("<{name}>"), "90210");
            let (page, shown) = page(&names.split(' ').fold(masked.into(), put_back), "");
            assert_eq!((&*shown, &*page.masked_names().join(" ")), (masked, names));
        }
        assert_eq!(page("DIR/a.cfm?next=b.cfm%3Ftoken%3Dabc", "").1, "DIR/a.cfm?next=<next>");
    }

    #[test]
    fn a_file_tells_its_secrets() {
        let file = "@apiKey = first\nGET /a.cfm?k={{apiKey}}&user=ann\nAuthorization: Basic ann second\n\
            Cookie: token=third";
        let ((page, shown), mut secrets) = (page("DIR/a.http", file), Secrets::default());
        page.add_secrets(&mut secrets);
        assert_eq!(secrets.hide("ann first second third"), "ann <apiKey> <password> <token>");
        assert_eq!((&*shown, page.masked_names()), ("DIR/a.http", vec![]));
    }
}
