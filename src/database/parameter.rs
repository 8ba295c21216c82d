//! Values on their way to a database. They are always bound, and never become part of the SQL.

use std::fmt;

use compact_str::CompactString;
use jiff::civil;

use super::failure;
use crate::value::{Date, Result, Value};

#[derive(Clone, Debug, PartialEq)]
pub enum Parameter {
    Null,
    Bool(bool),
    Integer(i64),
    Float(f64),
    /// A number in digits, of which there may be more than a float keeps.
    Decimal(CompactString),
    /// A number for which the page named no type, so that it may be meant for a text column.
    Untyped(f64),
    Text(CompactString),
    Binary(Vec<u8>),
    Date(civil::Date),
    Time(civil::Time),
    Timestamp(Date),
}

/// The families of `cfsqltype`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SqlType {
    Bool,
    Integer,
    Float,
    Decimal,
    Text,
    Binary,
    Date,
    Time,
    Timestamp,
}

impl SqlType {
    pub fn named(name: &str) -> Result<Self> {
        let mut name = CompactString::new(name.trim());
        name.make_ascii_uppercase();
        let name = name.trim_start_matches("CF_").trim_start_matches("SQL_");
        Ok(match name {
            "BIT" | "BOOL" | "BOOLEAN" => Self::Bool,
            "INT" | "INTEGER" | "BIGINT" | "SMALLINT" | "TINYINT" => Self::Integer,
            "DOUBLE" | "FLOAT" | "REAL" => Self::Float,
            "DECIMAL" | "NUMERIC" | "NUMBER" | "MONEY" | "MONEY4" => Self::Decimal,
            "CHAR" | "NCHAR" | "VARCHAR" | "NVARCHAR" | "LONGVARCHAR" | "LONGNVARCHAR" | "CLOB"
            | "NCLOB" | "STRING" | "TEXT" | "IDSTAMP" | "UUID" | "GUID" | "SQLXML" | "OTHER" => {
                Self::Text
            }
            "BINARY" | "VARBINARY" | "LONGVARBINARY" | "BLOB" => Self::Binary,
            "DATE" => Self::Date,
            "TIME" => Self::Time,
            "TIMESTAMP" | "DATETIME" => Self::Timestamp,
            _ => return Err(failure(format!("invalid CF SQL Type [{name}]"))),
        })
    }
}

impl Parameter {
    pub fn new(value: &Value, kind: Option<SqlType>) -> Result<Self> {
        Ok(match (kind, value) {
            (_, Value::Null) => Self::Null,
            (None | Some(SqlType::Binary), Value::Binary(bytes)) => Self::Binary(bytes.to_vec()),
            (None, Value::Number(_) | Value::Timespan(_)) => Self::Untyped(value.to_number()?),
            (None, Value::Bool(_)) | (Some(SqlType::Bool), _) => Self::Bool(value.to_bool()?),
            (None, Value::Date(_)) | (Some(SqlType::Timestamp), _) => {
                Self::Timestamp(value.to_date()?)
            }
            (None | Some(SqlType::Text), _) => Self::Text(value.to_text()?.as_str().into()),
            (Some(SqlType::Integer), _) => Self::Integer(integer(value)?),
            (Some(SqlType::Float), _) => Self::Float(value.to_number()?),
            (Some(SqlType::Decimal), _) => Self::Decimal(decimal(value)?),
            (Some(SqlType::Binary), _) => return Err(value.cannot_cast("binary")),
            (Some(SqlType::Date), _) => Self::Date(value.to_date()?.civil().date()),
            (Some(SqlType::Time), _) => Self::Time(value.to_date()?.civil().time()),
        })
    }
}

/// Digits are read as they stand, since a float holds only 53 bits of a 64-bit key.
fn integer(value: &Value) -> Result<i64> {
    if let Value::Text(digits) = value
        && let Ok(exact) = digits.trim().parse()
    {
        return Ok(exact);
    }
    let number = value.to_number()?;
    if number.abs() < i64::MAX as f64 {
        Ok(number as i64)
    } else {
        Err(value.cannot_cast("integer"))
    }
}

fn decimal(value: &Value) -> Result<CompactString> {
    let number = Value::from(value.to_number()?);
    let digits =
        if matches!(value, Value::Text(_)) && value.is_numeric() { value } else { &number };
    Ok(digits.to_text()?.trim().into())
}

impl From<&Parameter> for Value {
    fn from(parameter: &Parameter) -> Self {
        match parameter {
            Parameter::Null => "".into(),
            Parameter::Bool(bool) => (*bool).into(),
            Parameter::Integer(integer) => super::reply::integer(*integer),
            Parameter::Float(number) | Parameter::Untyped(number) => (*number).into(),
            Parameter::Binary(bytes) => bytes.clone().into(),
            Parameter::Timestamp(date) => (*date).into(),
            other => other.to_string().into(),
        }
    }
}

/// The text that SQL reads as this value. Times are local.
impl fmt::Display for Parameter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Null => f.write_str("NULL"),
            Self::Bool(bool) => u8::from(*bool).fmt(f),
            Self::Integer(integer) => integer.fmt(f),
            Self::Float(number) | Self::Untyped(number) => number.fmt(f),
            Self::Decimal(text) | Self::Text(text) => f.write_str(text),
            Self::Binary(bytes) => write!(f, "\\x{}", hex::encode(bytes)),
            Self::Date(date) => date.fmt(f),
            Self::Time(time) => time.fmt(f),
            Self::Timestamp(date) => write!(f, "{} {}", date.civil().date(), date.civil().time()),
        }
    }
}
