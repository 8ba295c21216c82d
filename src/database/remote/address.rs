//! A JDBC URL, taken apart.

use std::path::PathBuf;

use percent_encoding::percent_decode_str;
use url::{Host, Url};

use crate::database::{Datasource, Engine, failure};
use crate::value::{Error, Result};

/// Options that tune the Java drivers, and change nothing that a page could see here.
const JAVA_ONLY: &[&str] = &[
    "allowmultiqueries",
    "allowpublickeyretrieval",
    "applicationname",
    "autoreconnect",
    "characterencoding",
    "maxreconnects",
    "servertimezone",
    "tcpkeepalive",
    "uselegacydatetimecode",
    "useunicode",
];

pub struct Address {
    pub host: String,
    pub port: u16,
    pub database: Option<String>,
    pub user: Option<String>,
    pub password: Option<String>,
    pub tls: Tls,
    /// A PEM file of the authorities to trust.
    pub authorities: Option<PathBuf>,
}

/// The modes that PostgreSQL's and MySQL's own clients have, weakest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tls {
    Off,
    IfOffered,
    Required,
    VerifyAuthority,
    VerifyHost,
}

impl Address {
    pub fn new(datasource: &Datasource) -> Result<Self> {
        let name = &datasource.name;
        let invalid = || {
            let hint = "write it as jdbc:postgresql://host:port/database, \
                        and escape any @ / ? # in a password";
            failure(format!("The URL of datasource [{name}] is not valid")).hint(hint)
        };
        let url = Url::parse(&format!("db:{}", datasource.address)).map_err(|_| invalid())?;
        if has_stray_parts(&url) {
            return Err(invalid());
        }
        let decode = |part: &str| {
            (!part.is_empty()).then(|| percent_decode_str(part).decode_utf8_lossy().into_owned())
        };
        let usual_port = if datasource.engine == Engine::MySql { 3306 } else { 5432 };
        let mut address = Self {
            host: match url.host().ok_or_else(invalid)? {
                Host::Ipv6(ip) => ip.to_string(),
                host => host.to_string(),
            },
            port: url.port().unwrap_or(usual_port),
            database: decode(url.path().trim_start_matches('/')),
            user: decode(url.username()),
            password: url.password().and_then(decode),
            tls: Tls::IfOffered,
            authorities: None,
        };
        address.read_options(&url, name)?;
        address.user = datasource.username.clone().or(address.user);
        address.password = datasource.password.clone().or(address.password);
        if address.password.as_ref().is_some_and(|password| password.starts_with("encrypted:")) {
            return Err(Error::unsupported(format!(
                "the encrypted password of datasource [{name}]"
            )));
        }
        Ok(address)
    }

    fn read_options(&mut self, url: &Url, datasource: &str) -> Result<()> {
        // An option that is not understood may be a misspelt demand for TLS. It is not named, since
        // it may also be the rest of a password with an `&` in it.
        let unknown = || {
            Error::unsupported(format!("an option in the URL of datasource [{datasource}]"))
                .hint("the options are user, password, sslmode and sslrootcert")
                .hint("sslmode is disable, prefer, require, verify-ca or verify-full")
        };
        let mut modes = vec![];
        for (key, value) in url.query_pairs() {
            match key.to_ascii_lowercase().as_str() {
                "user" => self.user = Some(value.into()),
                "password" => self.password = Some(value.into()),
                "sslrootcert" | "serversslcert" => self.authorities = Some(value.as_ref().into()),
                option if JAVA_ONLY.contains(&option) => {}
                option => modes.push(tls(option, &value.to_ascii_lowercase()).ok_or_else(unknown)?),
            }
        }
        self.tls = modes.into_iter().max().unwrap_or(self.tls);
        if self.authorities.is_some() && self.tls != Tls::Off {
            self.tls = self.tls.max(Tls::VerifyAuthority);
        }
        Ok(())
    }
}

/// Whether an unescaped password seems to have been cut up. Its pieces would show in messages.
fn has_stray_parts(url: &Url) -> bool {
    let is_stray = |part: &str| part.contains(['@', ';', '=']);
    url.fragment().is_some()
        || is_stray(url.path())
        || url.domain().is_some_and(is_stray)
        || url.query_pairs().any(|(key, value)| {
            is_stray(&key) || value.contains('@') && !matches!(&*key, "user" | "password")
        })
}

fn tls(option: &str, value: &str) -> Option<Tls> {
    Some(match (option, value) {
        ("sslmode", "disable" | "disabled") | ("ssl" | "usessl", "false") => Tls::Off,
        ("sslmode", "allow" | "prefer" | "preferred") => Tls::IfOffered,
        ("requiressl" | "verifyservercertificate", "false") => Tls::IfOffered,
        ("sslmode", "require" | "required" | "trust") | ("usessl" | "requiressl", "true") => {
            Tls::Required
        }
        ("sslmode", "verify-ca" | "verify_ca") | ("verifyservercertificate", "true") => {
            Tls::VerifyAuthority
        }
        ("sslmode", "verify-full" | "verify_identity") | ("ssl", "true" | "") => Tls::VerifyHost,
        _ => return None,
    })
}
