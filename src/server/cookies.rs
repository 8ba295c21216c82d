//! Cookies: the `cookie` scope, and the headers that changes to it give.

use std::collections::BTreeMap;

use cookie::time::OffsetDateTime;
use cookie::{Cookie, SameSite};
use http::{HeaderMap, HeaderValue, header};
use percent_encoding::percent_decode_str;

use super::script_protect::Filter;
use super::settings::Settings;
use crate::heap::Shared;
use crate::text::Text;
use crate::value::date::DAY_MILLIS;
use crate::value::{Date, Error, Result, Struct, Value};

/// The cookie that carries the session's id.
pub const SESSION: &str = "cfid";

/// What `expires="never"` comes to, in days.
const NEVER: f64 = 30.0 * 365.0;

/// The cookies that a request brought.
pub fn received(headers: &HeaderMap) -> impl Iterator<Item = Cookie<'_>> {
    // Any program on this host may have set a cookie that is not UTF-8, which must not cost the rest.
    let lines = headers.get_all(header::COOKIE).into_iter();
    lines.flat_map(|line| Cookie::split_parse(String::from_utf8_lossy(line.as_bytes()))).flatten()
}

/// A request's `cookie` scope, with what the browser is known to hold.
pub struct Jar {
    pub scope: Shared<Struct>,
    /// The name as the browser has it, and the value, by the name in upper case.
    known: parking_lot::Mutex<BTreeMap<String, (String, String)>>,
}

impl Jar {
    pub fn new(headers: &HeaderMap, filter: Filter) -> Self {
        let decode = |text| percent_decode_str(text).decode_utf8_lossy().into_owned();
        let mut known = BTreeMap::new();
        let cookies: Vec<_> = received(headers).collect();
        for cookie in &cookies {
            let (name, value) = (decode(cookie.name()), decode(cookie.value_trimmed()));
            known.entry(name.to_uppercase()).or_insert((name, filter(&value).into_owned()));
        }
        let scope = known.values().map(|(name, value)| (name.as_str(), value.as_str().into()));
        Self { scope: Shared::new(scope.collect()), known: known.into() }
    }

    /// Sets a cookie in the scope, and gives its header. `attributes` are those of `cfcookie`.
    pub fn set(&self, name: &Text, attributes: &Struct) -> Result<HeaderValue> {
        let value =
            attributes.get(&"value".into()).map_or(Ok(Text::default()), |it| it.to_text())?;
        let keeps_case = flag(attributes, "preserveCase")?.unwrap_or(false);
        let key = name.to_uppercase();
        let spelled = match self.known.lock().get(&key) {
            _ if keeps_case => name.to_string(),
            Some((spelled, _)) => spelled.clone(),
            None => key.clone(),
        };
        let header = header(Cookie::new(spelled.clone(), value.to_string()), attributes)?;
        self.scope.set(name, &value)?;
        self.known.lock().insert(key, (spelled, value.to_string()));
        Ok(header)
    }

    /// The headers for what has been assigned to the scope, or deleted from it.
    pub fn changes(&self) -> Result<Vec<HeaderValue>> {
        let (mut headers, mut gone) = (vec![], self.known.lock().clone());
        for (name, value) in self.scope.inspect(usize::MAX) {
            let known = gone.remove(&name.to_uppercase());
            match value {
                Value::Struct(attributes) => headers.push(self.set(&name, &attributes)?),
                value
                    if known.is_some_and(|(_, known)| {
                        value.to_text().is_ok_and(|text| *text == known)
                    }) => {}
                value => headers.push(self.set(&name, &[("value", value)].into())?),
            }
        }
        for (key, (spelled, _)) in gone {
            self.known.lock().remove(&key);
            headers.push(header(Cookie::new(spelled, ""), &[("expires", "now".into())].into())?);
        }
        Ok(headers)
    }
}

/// The header that gives a visitor its session id, as `this.sessionCookie` wants it.
pub fn session(id: String, settings: &Settings) -> Result<HeaderValue> {
    let cookie = Cookie::build((SESSION, id)).http_only(true).same_site(SameSite::Lax).build();
    let wanted = settings.get("sessionCookie").and_then(|it| it.as_struct().cloned());
    header(cookie, &wanted.unwrap_or_default())
}

fn header(mut cookie: Cookie, attributes: &Struct) -> Result<HeaderValue> {
    let text = |name: &str| {
        let text = attributes.get(&name.into()).map(|value| value.to_text()).transpose()?;
        match text.filter(|text| !text.is_empty()) {
            Some(text) if text.contains(|c: char| c == ';' || c.is_control()) => {
                Err(Error::application(format!("the cookie's [{name}] cannot be {text:?}")))
            }
            text => Ok(text.map(|text| text.to_string())),
        }
    };
    cookie.set_path(text("path")?.unwrap_or("/".into()));
    if let Some(domain) = text("domain")? {
        cookie.set_domain(domain);
    }
    cookie.set_secure(flag(attributes, "secure")?);
    cookie.set_partitioned(flag(attributes, "partitioned")?);
    cookie.set_http_only(flag(attributes, "httpOnly")?.or(cookie.http_only()));
    cookie.set_same_site(text("sameSite")?.map(same_site).transpose()?.or(cookie.same_site()));
    let lifetime = ["expires", "timeout"].iter().find_map(|&name| attributes.get(&name.into()));
    if let Some(moment) = lifetime.map(|lifetime| expiry(&lifetime)).transpose()?.flatten() {
        cookie.set_expires(moment);
    }
    // A value that could end the cookie or the header is encoded, whatever was asked for.
    let is_plain = |text: &str| text.bytes().all(|byte| byte.is_ascii_graphic() && byte != b';');
    let as_it_is = flag(attributes, "encodeValue")? == Some(false)
        && is_plain(cookie.name())
        && is_plain(cookie.value());
    let line = if as_it_is { cookie.to_string() } else { cookie.encoded().to_string() };
    line.into_bytes()
        .try_into()
        .map_err(|_| Error::application("the cookie cannot be sent in a header"))
}

fn flag(attributes: &Struct, name: &str) -> Result<Option<bool>> {
    attributes.get(&name.into()).map(|value| value.to_bool()).transpose()
}

fn same_site(word: String) -> Result<SameSite> {
    let all = [SameSite::Strict, SameSite::Lax, SameSite::None];
    all.into_iter().find(|one| one.to_string().eq_ignore_ascii_case(&word)).ok_or_else(|| {
        Error::application(format!(
            "invalid value [{word}] for samesite cookie, valid values are [none,lax,strict]"
        ))
    })
}

/// `now`, `never`, a number of days or a date. `None` lasts until the browser is closed.
fn expiry(lifetime: &Value) -> Result<Option<OffsetDateTime>> {
    let in_days =
        |days: f64| Date::now().millis().saturating_add((days * DAY_MILLIS as f64) as i64);
    let millis = match lifetime {
        Value::Text(word) if word.is_empty() => return Ok(None),
        Value::Text(word) if word.eq_ignore_ascii_case("now") => 0,
        Value::Text(word) if word.eq_ignore_ascii_case("never") => in_days(NEVER),
        days if days.is_quantity() => match days.to_number()? {
            ..0.0 => return Ok(None),
            days => in_days(days.min(NEVER)),
        },
        date => date.to_date()?.millis(),
    };
    Ok(OffsetDateTime::from_unix_timestamp(millis / 1000).ok())
}
