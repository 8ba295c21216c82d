//! Finding the database that a query means.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use foldhash::HashMap;

use super::attribute::{DATASOURCE, DB_TYPE, PASSWORD, USERNAME};
use crate::database::{Database, Datasource, Sql, failure};
use crate::interpreter::{Args, Frame, FromValue};
use crate::text::{Text, caseless_eq};
use crate::value::{Error, Result, Struct, Value};

/// How many statements a task remembers having parsed, for each database.
const REMEMBERED: usize = 128;

/// A database as one task has found it.
pub struct Source {
    pub database: Arc<Database>,
    /// What the query called it, which is nothing for the default.
    name: Option<Text>,
    parsed: RefCell<HashMap<Text, Rc<Sql>>>,
    /// Spares a query in a loop the hashing of its text.
    latest: RefCell<Option<(Text, Rc<Sql>)>>,
}

impl Source {
    #[inline]
    pub fn parse(&self, text: &Text) -> Result<Rc<Sql>> {
        match &mut *self.latest.borrow_mut() {
            Some((known, sql)) if known.is(text) => Ok(sql.clone()),
            latest => Ok(latest.insert((text.clone(), self.look_up(text)?)).1.clone()),
        }
    }

    fn look_up(&self, text: &Text) -> Result<Rc<Sql>> {
        let mut parsed = self.parsed.borrow_mut();
        if let Some(sql) = parsed.get(text) {
            return Ok(sql.clone());
        }
        if parsed.len() == REMEMBERED {
            parsed.clear();
        }
        let sql = Rc::new(self.database.parse(text)?);
        parsed.insert(text.clone(), sql.clone());
        Ok(sql)
    }
}

impl Frame<'_> {
    /// Makes the next query look at the application's settings again.
    pub(in crate::interpreter) fn forget_datasources(&mut self) {
        self.context.sql.sources.clear();
    }

    #[inline]
    pub(in crate::interpreter) fn source(&mut self, attributes: &Args) -> Result<Rc<Source>> {
        let default = || self.context.sql.sources.iter().find(|known| known.name.is_none());
        match attributes.values.is_empty().then(default).flatten() {
            Some(known) => Ok(known.clone()),
            None => self.find_source(attributes),
        }
    }

    fn find_source(&mut self, attributes: &Args) -> Result<Rc<Source>> {
        if let Some(kind) = attributes.get::<Option<Text>>(DB_TYPE)?.filter(|kind| !kind.is_empty())
        {
            return Err(Error::unsupported(format_args!("a query with [dbType=\"{kind}\"]")));
        }
        let given = attributes.value(DATASOURCE);
        let (username, password): (Option<Text>, Option<Text>) =
            (attributes.get(USERNAME)?, attributes.get(PASSWORD)?);
        let name = if given.is_simple() { Some(given.to_text()?) } else { None };
        let is_plain = given.as_struct().is_none() && username.is_none() && password.is_none();
        if let Some(known) =
            self.context.sql.sources.iter().find(|known| is_plain && known.name == name)
        {
            return Ok(known.clone());
        }

        let [username, password] = [username, password]
            .map(|text| text.filter(|text| !text.is_empty()).map(|text| text.to_string()));
        let datasource = self.datasource(given)?.signed_in(username, password);
        let database = self.host().databases().open(&datasource)?;
        let source =
            Rc::new(Source { database, name, parsed: RefCell::default(), latest: None.into() });
        self.context.sql.sources.extend(is_plain.then(|| source.clone()));
        Ok(source)
    }

    fn datasource(&self, given: &Value) -> Result<Datasource> {
        let host = self.host();
        let from_command_line = host.databases().given();
        let is_set = |value: &Value| {
            !value.is_null() && !matches!(value, Value::Text(text) if text.is_empty())
        };
        let default = || {
            ["datasource", "defaultDatasource"]
                .iter()
                .find_map(|key| host.setting(key).filter(is_set))
        };
        let Some(chosen) = Some(given.clone()).filter(is_set).or_else(default) else {
            return match from_command_line {
                [only] => Ok(only.clone()),
                _ => Err(how_to_define(
                    failure("This query names no datasource, and there is no default"),
                    "shop",
                )
                .hint("and make it the default: this.datasource = \"shop\";")),
            };
        };

        let inline = chosen.as_struct();
        let name = match inline {
            Some(settings) => settings.get(&"name".into()).unwrap_or("default".into()).to_text()?,
            None => chosen.to_text()?,
        };
        if let Some(datasource) = from_command_line.iter().rfind(|it| caseless_eq(&it.name, &name))
        {
            return Ok(datasource.clone());
        }
        let all = Option::<Struct>::from_value(&host.setting("datasources").unwrap_or_default())?
            .unwrap_or_default();
        match (inline, all.get(&name)) {
            (Some(settings), None) => Datasource::from_settings(&name, settings),
            (Some(settings), _) if settings.len() > 1 => Datasource::from_settings(&name, settings),
            // A failed cast would quote the value, which may be a URL with its password.
            (_, Some(settings)) => match settings.as_struct() {
                Some(settings) => Datasource::from_settings(&name, settings),
                None => Err(how_to_define(
                    failure(format!("Datasource [{name}] must be a struct")),
                    &name,
                )),
            },
            (None, None) if name.contains(':') => Err(how_to_define(
                failure("A query must name its datasource, and not give a URL"),
                "shop",
            )),
            (None, None) => {
                let defined = all.keys().into_iter().map(|key| key.to_lowercase());
                let known = Vec::from_iter(
                    defined.chain(from_command_line.iter().map(|it| it.name.clone())),
                );
                let error = failure(format!("Datasource [{name}] doesn't exist"))
                    .detail(format!("available datasource names are [{}]", known.join(",")));
                Err(how_to_define(error.suggest(&name, known), &name))
            }
        }
    }
}

fn how_to_define(error: Error, name: &str) -> Error {
    let url = "jdbc:sqlite::memory:";
    error
        .hint(format!("define it in Application.cfc: this.datasources[\"{name}\"] = {{ connectionString: \"{url}\" }};"))
        .hint(format!("or on the command line: --datasource {name}={url}"))
}
