//! PostgreSQL's types. Parameters go as text, for the server to read as whatever type it needs
//! there. Results come in the binary format, the only one that the driver asks for.

use std::fmt::Write;

use bytes::BytesMut;
use jiff::{Timestamp, civil};
use postgres::types::{Format, FromSql, IsNull, Kind, ToSql, Type, to_sql_checked};

use super::cells;
use crate::database::{Parameter, reply};
use crate::value::date::DAY_ZERO;
use crate::value::{Date, Value};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Sync + Send>>;

/// `UNKNOWN` lets the server decide from where the parameter stands.
pub fn declared_type(parameter: &Parameter) -> Type {
    match parameter {
        Parameter::Integer(small) if i32::try_from(*small).is_ok() => Type::INT4,
        Parameter::Integer(_) => Type::INT8,
        Parameter::Float(_) => Type::FLOAT8,
        Parameter::Decimal(_) => Type::NUMERIC,
        Parameter::Binary(_) => Type::BYTEA,
        _ => Type::UNKNOWN,
    }
}

impl ToSql for Parameter {
    fn to_sql(&self, kind: &Type, out: &mut BytesMut) -> Result<IsNull> {
        match self {
            Self::Null => return Ok(IsNull::Yes),
            Self::Timestamp(date) if *kind == Type::TIMESTAMPTZ => {
                write!(out, "{}", date.timestamp())?
            }
            other => write!(out, "{other}")?,
        }
        Ok(IsNull::No)
    }

    fn accepts(_: &Type) -> bool {
        true
    }

    fn encode_format(&self, _: &Type) -> Format {
        Format::Text
    }

    to_sql_checked!();
}

pub struct Cell(pub Value);

impl<'a> FromSql<'a> for Cell {
    fn from_sql(kind: &Type, raw: &'a [u8]) -> Result<Self> {
        let date =
            |civil| Date::from_civil(civil).map(Value::Date).ok_or("the date is out of range");
        Ok(Self(match *kind {
            Type::VOID => Value::Null,
            Type::BOOL => bool::from_sql(kind, raw)?.into(),
            Type::INT2 => reply::integer(i16::from_sql(kind, raw)?),
            Type::INT4 => reply::integer(i32::from_sql(kind, raw)?),
            Type::INT8 => reply::integer(i64::from_sql(kind, raw)?),
            Type::OID => reply::integer(u32::from_sql(kind, raw)?),
            Type::FLOAT4 => cells::single(f32::from_sql(kind, raw)?),
            Type::FLOAT8 => f64::from_sql(kind, raw)?.into(),
            Type::NUMERIC => cells::decimal(&numeric(raw)?),
            Type::BYTEA => raw.to_vec().into(),
            Type::UUID => uuid::Uuid::from_slice(raw)?.to_string().into(),
            Type::JSON | Type::XML | Type::CHAR => str::from_utf8(raw)?.into(),
            // The first byte is the format's version.
            Type::JSONB => str::from_utf8(raw.get(1..).unwrap_or_default())?.into(),
            Type::DATE => date(civil::Date::from_sql(kind, raw)?.into())?,
            Type::TIME => date(DAY_ZERO.to_datetime(civil::Time::from_sql(kind, raw)?))?,
            Type::TIMESTAMP => date(civil::DateTime::from_sql(kind, raw)?)?,
            Type::TIMESTAMPTZ => Value::Date(Timestamp::from_sql(kind, raw)?.into()),
            _ => match kind.kind() {
                Kind::Array(_) => {
                    let cells = Vec::<Self>::from_sql(kind, raw)?.into_iter();
                    Value::Array(cells.map(|Self(value)| value).collect())
                }
                Kind::Domain(inner) => return Self::from_sql(inner, raw),
                Kind::Enum(_) => str::from_utf8(raw)?.into(),
                _ if <&str as FromSql>::accepts(kind) => <&str>::from_sql(kind, raw)?.into(),
                _ => {
                    return Err(
                        format!("cast a column of type [{kind}] to text in the query").into()
                    );
                }
            },
        }))
    }

    fn from_sql_null(_: &Type) -> Result<Self> {
        Ok(Self(Value::Null))
    }

    fn accepts(_: &Type) -> bool {
        true
    }
}

/// The digits of a `numeric`: a count, the first group's power, a sign, a scale, and groups of four.
fn numeric(raw: &[u8]) -> Result<String> {
    let words = Vec::from_iter(raw.as_chunks().0.iter().map(|&pair| u16::from_be_bytes(pair)));
    let &[_, weight, sign, scale, ref groups @ ..] = &words[..] else {
        return Err("a short numeric".into());
    };
    let mut digits = String::from(match sign {
        0x0000 => "",
        0x4000 => "-",
        0xd000 => return Ok("Infinity".into()),
        0xf000 => return Ok("-Infinity".into()),
        _ => return Ok("NaN".into()),
    });
    let weight = i32::from(weight.cast_signed());
    let group = |power: i32| {
        usize::try_from(weight - power).ok().and_then(|at| groups.get(at)).unwrap_or(&0)
    };
    write!(digits, "{}", group(weight.max(0)))?;
    (0..weight).rev().try_for_each(|power| write!(digits, "{:04}", group(power)))?;
    let decimals: String =
        (1..=scale.div_ceil(4)).map(|at| format!("{:04}", group(-i32::from(at)))).collect();
    Ok(if scale == 0 { digits } else { format!("{digits}.{}", &decimals[..scale.into()]) })
}
