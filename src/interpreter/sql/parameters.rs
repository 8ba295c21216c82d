//! The parameters of a query, in each of the forms that a page may give them.

use crate::database::{Parameter, Placeholder, Sql, SqlType, failure};
use crate::interpreter::{Args, Signature};
use crate::text::Text;
use crate::value::{Array, Error, Result, Struct, Value};

/// The attributes of `cfqueryparam`, which are also the keys of a parameter that is a struct.
pub static QUERY_PARAM: Signature = Signature {
    name: "queryparam",
    required: &[],
    optional: &[
        "value",
        "cfSqlType|sqlType|type",
        "null|nulls",
        "list",
        "separator",
        "maxLength",
        "scale",
        "name",
    ],
    open: false,
    is_tag: true,
};

/// Each is a plain value, or a struct that describes one.
#[derive(Default)]
pub struct Parameters {
    positional: Option<Array>,
    named: Option<Struct>,
}

impl Parameters {
    #[inline]
    pub fn new(given: &Value) -> Result<Self> {
        let name_of =
            |item: Value| Some((item.as_struct()?.get(&"name".into())?.to_text().ok()?, item));
        let any_named =
            |items: &Array| (0..items.len()).any(|at| items.get(at).and_then(name_of).is_some());
        Ok(match given {
            Value::Null => Self::default(),
            Value::Struct(named) => Self { positional: None, named: Some(named.clone()) },
            Value::Array(items) if any_named(items) => Self {
                positional: Some(
                    items.iter().filter(|item| name_of(item.clone()).is_none()).collect(),
                ),
                named: Some(items.iter().filter_map(name_of).collect()),
            },
            Value::Array(items) => Self { positional: Some(items.clone()), named: None },
            other => return Err(other.cannot_cast("struct or array")),
        })
    }

    /// Adds those of a body's `cfqueryparam` tags.
    pub fn with_tags(self, tags: Vec<Value>) -> Result<Self> {
        match self.positional {
            _ if tags.is_empty() => Ok(self),
            Some(given) if !given.is_empty() => {
                Err(failure("A query cannot have both positional params and cfqueryparam tags"))
            }
            _ => Ok(Self { positional: Some(tags.into()), ..self }),
        }
    }

    pub fn check_all_used(&self, sql: &Sql) -> Result<()> {
        let marks = sql.placeholders().filter(|at| matches!(at, Placeholder::Position(_))).count();
        if self.positional.as_ref().is_some_and(|given| given.len() > marks) {
            return Err(Error::application(
                "there are more params defined than question marks in the SQL",
            )
            .hint("a `?` or a cfqueryparam between quotes or in a comment is no parameter"));
        }
        Ok(())
    }

    #[inline]
    pub fn bind(&self, placeholder: &Placeholder, bind: &mut dyn FnMut(Parameter)) -> Result<()> {
        let given = match placeholder {
            Placeholder::Position(index) => {
                let given = self.positional.as_ref().and_then(|given| given.get(*index));
                given.ok_or_else(|| {
                    Error::application(
                        "there are more question marks in the SQL than params defined",
                    )
                })?
            }
            Placeholder::Name(name) => self.named(name)?,
        };
        match &given {
            Value::Struct(described) => QUERY_PARAM
                .with_options(described, |options| bind_described(options, placeholder, bind)),
            plain => Parameter::new(plain, None).map(bind),
        }
    }

    fn named(&self, name: &Text) -> Result<Value> {
        self.named.as_ref().and_then(|named| named.get(name)).map(Ok).unwrap_or_else(|| {
            // A key that holds null is listed, though it reads as absent.
            let keys = self.named.as_ref().map(Struct::keys).unwrap_or_default();
            let missing = || {
                Error::application(format!("param [{name}] not found"))
                    .suggest(name, keys.iter().map(Text::as_str))
            };
            keys.iter().any(|key| key.same_key(name)).then_some(Value::Null).ok_or_else(missing)
        })
    }
}

fn bind_described(
    options: &Args,
    placeholder: &Placeholder,
    bind: &mut dyn FnMut(Parameter),
) -> Result<()> {
    let (value, kind, null, list): (Value, Option<Text>, Option<bool>, Option<bool>) =
        options.unpack()?;
    let (separator, max_length): (Option<Text>, Option<i64>) = (options.get(4)?, options.get(5)?);
    let kind =
        kind.filter(|kind| !kind.is_empty()).map(|kind| SqlType::named(&kind)).transpose()?;
    let mut bind_one = |value: &Value| {
        check_length(value, max_length)?;
        Parameter::new(value, kind).map(&mut *bind)
    };
    if null == Some(true) {
        return bind_one(&Value::Null);
    }
    if value.is_null() {
        return Err(Error::expression("key [value] doesn't exist")
            .hint("for NULL, give the parameter `null: true`"));
    }
    let items: Vec<Value> = match &value {
        Value::Array(items) if list != Some(false) => items.to_vec(),
        _ if list == Some(true) => {
            let separator = separator.as_deref().unwrap_or(",");
            let list = value.to_text()?;
            list.split(|letter| separator.contains(letter))
                .filter(|item| !item.is_empty())
                .map(Value::from)
                .collect()
        }
        one => return bind_one(one),
    };
    if items.is_empty() {
        let name = match placeholder {
            Placeholder::Position(index) => (index + 1).to_string(),
            Placeholder::Name(name) => name.to_string(),
        };
        return Err(Error::application(format!("param [{name}] may not be empty")));
    }
    items.iter().try_for_each(bind_one)
}

fn check_length(value: &Value, most: Option<i64>) -> Result<()> {
    let Some(most) = most.and_then(|most| usize::try_from(most).ok()) else { return Ok(()) };
    let length = match value {
        Value::Null => 0,
        Value::Binary(bytes) => bytes.len(),
        other => other.to_text()?.len(),
    };
    if length <= most {
        return Ok(());
    }
    Err(failure(format!(
        "value is too large, defined maxlength is [{most}] but binary length of value is [{length}]"
    )))
}
