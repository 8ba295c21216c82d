//! How a datasource is defined. The URL and the password are secrets, and reach no message.

use std::str::FromStr;

use super::failure;
use crate::value::{Error, Result, Struct};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Engine {
    Sqlite,
    Postgres,
    MySql,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Datasource {
    pub name: String,
    pub(super) engine: Engine,
    /// The URL after its scheme and that one's colon.
    pub(super) address: String,
    pub(super) username: Option<String>,
    pub(super) password: Option<String>,
}

impl Engine {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Sqlite => "SQLite",
            Self::Postgres => "PostgreSQL",
            Self::MySql => "MySQL",
        }
    }
}

impl Datasource {
    fn from_url(name: &str, url: &str) -> Result<Self> {
        let url = url.trim();
        let after_jdbc =
            url.split_once(':').filter(|(first, _)| first.eq_ignore_ascii_case("jdbc"));
        let (scheme, address) = after_jdbc.map_or(url, |(_, rest)| rest).split_once(':').unzip();
        let engine = match scheme.unwrap_or_default().to_ascii_lowercase().as_str() {
            "sqlite" => Engine::Sqlite,
            "postgresql" | "postgres" => Engine::Postgres,
            "mysql" | "mariadb" => Engine::MySql,
            _ => {
                return Err(Error::unsupported(format_args!(
                    "the database of datasource [{name}]"
                ))
                .hint(
                    "its URL must start with jdbc:sqlite:, jdbc:postgresql:// or jdbc:mysql://",
                ));
            }
        };
        let address = address.unwrap_or_default().into();
        Ok(Self { name: name.into(), engine, address, username: None, password: None })
    }

    /// Reads an entry of `this.datasources`.
    pub fn from_settings(name: &str, settings: &Struct) -> Result<Self> {
        let get = |key: &str| -> Result<Option<String>> {
            let text = settings.get(&key.into()).map(|value| value.to_text()).transpose()?;
            Ok(text.map(|text| text.to_string()).filter(|text| !text.is_empty()))
        };
        let url = match (get("connectionString")?.or(get("url")?), get("type")?.or(get("driver")?))
        {
            (Some(url), _) => url,
            (None, Some(kind)) => {
                let host = get("host")?.unwrap_or("localhost".into());
                let port = get("port")?.map(|port| format!(":{port}")).unwrap_or_default();
                let database = get("database")?.unwrap_or_default();
                if settings.contains(&"custom".into()) || kind.eq_ignore_ascii_case("sqlite") {
                    return Err(Error::unsupported(format_args!(
                        "this form of datasource [{name}]"
                    ))
                    .hint("give it a connectionString"));
                }
                format!("{kind}://{host}{port}/{database}")
            }
            (None, None) => {
                return Err(failure(format!("Datasource [{name}] has no connectionString")));
            }
        };
        Ok(Self::from_url(name, &url)?.signed_in(get("username")?, get("password")?))
    }

    /// The same, for another user where one is given.
    pub fn signed_in(self, username: Option<String>, password: Option<String>) -> Self {
        Self { username: username.or(self.username), password: password.or(self.password), ..self }
    }

    /// Each part of its settings that tells where the database is, or how to get in.
    pub fn secrets(&self) -> Vec<String> {
        let parts = self.address.split(['/', '?', '&', ';', '@', ':']);
        let parts = parts.map(|part| part.split_once('=').map_or(part, |(_, value)| value));
        let is_telling = |part: &&str| self.engine != Engine::Sqlite && *part != self.name;
        let credentials = self.username.iter().chain(&self.password).map(String::as_str);
        parts.filter(is_telling).chain(credentials).map(String::from).collect()
    }

    /// A `NAME=URL` that means the same to a simulation, which never looks further than the scheme.
    pub fn without_secrets(&self) -> String {
        let name = &self.name;
        match self.engine {
            Engine::Sqlite => {
                format!("{name}=jdbc:sqlite:{}", self.address.split('?').next().unwrap_or_default())
            }
            server => format!("{name}=jdbc:{}://unused/{name}", server.name().to_lowercase()),
        }
    }

    pub(super) fn is_in_memory(&self) -> bool {
        let (path, options) = self.address.split_once('?').unwrap_or((&self.address, ""));
        self.engine == Engine::Sqlite
            && (matches!(path, "" | ":memory:" | "file::memory:")
                || options.contains("mode=memory"))
    }
}

/// Reads `NAME=URL`.
impl FromStr for Datasource {
    type Err = Error;

    fn from_str(definition: &str) -> Result<Self> {
        // With the name left out, the first `=` may be one inside the URL.
        match definition.split_once('=').filter(|(name, _)| !name.is_empty() && !name.contains(':'))
        {
            Some((name, url)) => Self::from_url(name, url),
            None => Err(failure("a datasource is written NAME=URL")
                .hint("for example, --datasource shop=jdbc:sqlite:shop.db")),
        }
    }
}
