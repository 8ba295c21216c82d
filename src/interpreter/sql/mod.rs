//! Running SQL: all that `cfquery` and `queryExecute` have in common.

mod body;
mod datasource;
mod parameters;

use std::rc::Rc;
use std::time::Duration;

use smallvec::SmallVec;

pub(super) use self::body::Body;
pub(super) use self::datasource::Source;
pub(super) use self::parameters::{Parameters, QUERY_PARAM};
use super::{Args, Frame, Signature, Timeout};
use crate::concurrency;
use crate::database::{Options, Reply, Statement, Transaction, failure};
use crate::text::Text;
use crate::value::{Array, Error, Query, Result, Struct, Value};

/// The options of `queryExecute`, which are the first attributes of `cfquery` too.
pub(super) const ATTRIBUTES: &[&str] = &[
    "result",
    "datasource",
    "username",
    "password",
    "dbType",
    "maxRows",
    "timeout",
    "cachedWithin",
    "returnType",
    "columnKey|keyColumn",
    "name",
    "blockFactor",
    "debug",
    "params",
    "sql",
];

/// Places in [`ATTRIBUTES`].
pub(super) mod attribute {
    pub const RESULT: usize = place("result");
    pub const DATASOURCE: usize = place("datasource");
    pub const USERNAME: usize = place("username");
    pub const PASSWORD: usize = place("password");
    pub const DB_TYPE: usize = place("dbType");
    pub const MAX_ROWS: usize = place("maxRows");
    pub const TIMEOUT: usize = place("timeout");
    pub const CACHED_WITHIN: usize = place("cachedWithin");
    pub const RETURN_TYPE: usize = place("returnType");
    pub const COLUMN_KEY: usize = place("columnKey|keyColumn");
    pub const NAME: usize = place("name");
    pub const PARAMS: usize = place("params");
    pub const SQL: usize = place("sql");

    /// A name that is not in the list fails the build.
    const fn place(name: &str) -> usize {
        let mut place = 0;
        while !super::ATTRIBUTES[place].eq_ignore_ascii_case(name) {
            place += 1;
        }
        place
    }
}

/// What one task keeps between queries.
#[derive(Default)]
pub(super) struct State {
    pub transaction: Option<Transaction>,
    /// The `cfquery` whose body is running.
    pub body: Option<Box<Body>>,
    sources: Vec<Rc<Source>>,
}

pub(super) struct Answer {
    /// A query, or the array or struct that `returnType` asks for.
    pub rows: Value,
    /// Whether the statement was one that gives rows.
    pub is_query: bool,
    /// For the `result` attribute, if there is one.
    pub result: Option<Struct>,
}

impl Frame<'_> {
    /// Outside a transaction there is nothing to commit or roll back, and Lucee does not mind.
    pub(super) fn in_transaction(
        &mut self,
        action: impl FnOnce(&mut Transaction) -> Result<()>,
    ) -> Result<()> {
        self.context.sql.transaction.as_mut().map_or(Ok(()), action)
    }

    pub(super) fn run_sql(
        &mut self,
        source: &Source,
        text: &Text,
        parameters: &Parameters,
        attributes: &Args,
    ) -> Result<Answer> {
        let site = self.context.site;
        let options = options(attributes)?;
        let shape = Shape::of(attributes)?;
        let sql = source.parse(text)?;
        parameters.check_all_used(&sql)?;
        let statement = Statement::new(&sql, options, |at, bind| parameters.bind(at, bind))?;

        self.now_at(site);
        let started = wants_result(attributes).then(concurrency::now);
        let cache = self.host().query_cache();
        let reply =
            source.database.run(&statement, self.context.sql.transaction.as_mut(), cache)?;
        let result =
            started.map(|at| describe(&statement, &reply, concurrency::now().saturating_sub(at)));
        Ok(Answer {
            is_query: !reply.columns.is_empty(),
            rows: shape.give(Query::fetched(reply.columns))?,
            result,
        })
    }
}

impl Signature {
    /// Hands `job` a struct's entries as if they were attributes, and refuses any other key.
    pub(super) fn with_options<T>(
        &'static self,
        options: &Struct,
        job: impl FnOnce(&Args) -> Result<T>,
    ) -> Result<T> {
        let mut values = SmallVec::<[Value; 8]>::new();
        for (key, value) in options.entries() {
            let index = self.position(&key).ok_or_else(|| {
                let what = format!("the option [{}] of [{}]", key.to_lowercase(), self.name);
                Error::unsupported(what).suggest(&key, self.names())
            })?;
            values.resize(values.len().max(index + 1), Value::Null);
            values[index] = value;
        }
        job(&Args { signature: self, values: &values, others: &[] })
    }
}

fn options(attributes: &Args) -> Result<Options> {
    if attributes.values.is_empty() {
        return Ok(Options::default());
    }
    let cached_within = match attributes.value(attribute::CACHED_WITHIN) {
        Value::Null => None,
        Value::Text(blank) if blank.trim().is_empty() => None,
        Value::Text(word) if word.eq_ignore_ascii_case("request") => {
            return Err(
                Error::unsupported("[cachedWithin=\"request\"]").hint("give it a time span")
            );
        }
        span => Some(span.to_timespan()?.duration()),
    };
    let timeout: Option<Timeout> = attributes.get(attribute::TIMEOUT)?;
    Ok(Options {
        max_rows: attributes
            .get::<Option<i64>>(attribute::MAX_ROWS)?
            .and_then(|most| most.try_into().ok()),
        timeout: timeout.and_then(Timeout::limit),
        cached_within,
        wants_keys: wants_result(attributes),
    })
}

fn wants_result(attributes: &Args) -> bool {
    !attributes.value(attribute::RESULT).is_null()
}

fn describe(statement: &Statement, reply: &Reply, time: Duration) -> Struct {
    let names = Vec::from_iter(reply.columns.iter().map(|(name, _)| name.as_str()));
    let values: Array = statement.parameters.iter().collect();
    let facts = [
        Some(("SQL", Value::from(&*statement.text))),
        Some(("RECORDCOUNT", reply.record_count().into())),
        Some(("cached", reply.cached.into())),
        Some(("executionTime", (time.as_millis() as f64).into())),
        Some(("executionTimeNano", (time.as_nanos() as f64).into())),
        (!names.is_empty()).then(|| ("COLUMNLIST", names.join(",").into())),
        (!values.is_empty()).then(|| ("sqlparameters", values.into())),
    ];
    // A column that is named like one of the facts gives way to it.
    let facts = facts.into_iter().flatten().map(|(key, value)| (Text::from(key), value));
    reply.generated.iter().cloned().chain(facts).collect()
}

/// What `returnType` asks for.
enum Shape {
    Query,
    Array,
    /// By the values of this column.
    Struct(Text),
}

impl Shape {
    fn of(attributes: &Args) -> Result<Self> {
        let Some(kind) = attributes.get::<Option<Text>>(attribute::RETURN_TYPE)? else {
            return Ok(Self::Query);
        };
        match kind.trim().to_ascii_lowercase().as_str() {
            "query" | "" => Ok(Self::Query),
            "array" | "array_of_struct" => Ok(Self::Array),
            "struct" => attributes
                .get::<Option<Text>>(attribute::COLUMN_KEY)?
                .map(Self::Struct)
                .ok_or_else(|| {
                    Error::application(
                        "attribute [columnKey] is required when return type is set to struct",
                    )
                }),
            _ => Err(Error::unsupported(format_args!("the return type [{kind}] of a query"))),
        }
    }

    fn give(self, query: Query) -> Result<Value> {
        let rows = || (0..query.row_count()).map(|row| query.row(row));
        Ok(match self {
            Self::Query => query.into(),
            Self::Array => rows().collect::<Array>().into(),
            Self::Struct(key) => {
                let missing = || failure(format!("Column [{key}] not found in query"));
                let keyed = rows()
                    .map(|row| Ok((row.get(&key).ok_or_else(missing)?.to_text()?, row.into())));
                keyed.collect::<Result<Struct>>()?.into()
            }
        })
    }
}
