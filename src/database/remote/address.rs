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
            failure(format!("The URL of datasource [{name}] is not valid"))
            .hint("write it as jdbc:postgresql://host:port/database, and escape any @ / ? # in a password")
        };
        let url = Url::parse(&format!("db:{}", datasource.address)).map_err(|_| invalid())?;
        // An unescaped password would otherwise be cut up, and its pieces shown as other parts.
        let stray = |part: &str| part.contains(['@', ';', '=']);
        let options_are_whole = url.query_pairs().all(|(key, value)| {
            !stray(&key) && (!value.contains('@') || matches!(&*key, "user" | "password"))
        });
        if url.fragment().is_some() || stray(url.path()) || !options_are_whole {
            return Err(invalid());
        }
        let decode = |part: &str| {
            (!part.is_empty()).then(|| percent_decode_str(part).decode_utf8_lossy().into_owned())
        };
        let mut address = Self {
            host: match url.host().ok_or_else(invalid)? {
                Host::Ipv6(ip) => ip.to_string(),
                Host::Domain(domain) if stray(domain) => return Err(invalid()),
                host => host.to_string(),
            },
            port: url.port().unwrap_or(if datasource.engine == Engine::MySql {
                3306
            } else {
                5432
            }),
            database: decode(url.path().trim_start_matches('/')),
            user: decode(url.username()),
            password: url.password().and_then(decode),
            tls: Tls::IfOffered,
            authorities: None,
        };

        let mut modes = vec![];
        for (key, value) in url.query_pairs() {
            match key.to_ascii_lowercase().as_str() {
                "user" => address.user = Some(value.into()),
                "password" => address.password = Some(value.into()),
                "sslrootcert" | "serversslcert" => {
                    address.authorities = Some(value.as_ref().into())
                }
                option if JAVA_ONLY.contains(&option) => {}
                // An option that is not understood may be a misspelt demand for TLS. It is not named,
                // since it may also be the rest of a password with an `&` in it.
                option => {
                    modes.push(tls(option, &value.to_ascii_lowercase()).ok_or_else(|| {
                        Error::unsupported(format_args!(
                            "an option in the URL of datasource [{name}]"
                        ))
                        .hint("the options are user, password, sslmode and sslrootcert")
                        .hint("sslmode is disable, prefer, require, verify-ca or verify-full")
                    })?)
                }
            }
        }
        address.tls = modes.into_iter().max().unwrap_or(address.tls);
        if address.authorities.is_some() && address.tls != Tls::Off {
            address.tls = address.tls.max(Tls::VerifyAuthority);
        }
        address.user = datasource.username.clone().or(address.user);
        address.password = datasource.password.clone().or(address.password);
        if address.password.as_ref().is_some_and(|password| password.starts_with("encrypted:")) {
            return Err(Error::unsupported(format_args!(
                "the encrypted password of datasource [{name}]"
            )));
        }
        Ok(address)
    }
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
