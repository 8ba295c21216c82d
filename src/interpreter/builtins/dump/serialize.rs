//! `serialize`: a value as the CFML expression that makes it.

use super::show::quoted;
use crate::interpreter::Frame;
use crate::interpreter::builtins::query::cells;
use crate::text::Text;
use crate::value::date::time_zone;
use crate::value::{Error, Result, Trail, Value};

pub fn serialize(frame: &mut Frame, value: &Value) -> Result<String> {
    let mut serializer = Serializer { frame, out: String::new() };
    serializer.value(value, &mut Trail::default())?;
    Ok(serializer.out)
}

struct Serializer<'a, 'b> {
    frame: &'a mut Frame<'b>,
    out: String,
}

fn literal(text: &str) -> String {
    quoted(text).replace('#', "##")
}

impl Serializer<'_, '_> {
    fn value(&mut self, value: &Value, trail: &mut Trail) -> Result<()> {
        self.frame.tick()?;
        Error::check_bytes(self.out.len())?;
        if trail.enter(value, |trail| self.unvisited(value, trail))?.is_none() {
            self.out += "nullValue()";
        }
        Ok(())
    }

    fn unvisited(&mut self, value: &Value, trail: &mut Trail) -> Result<()> {
        let keyed = |entries: Vec<(Text, Value)>| entries.into_iter().map(|(k, v)| (Some(k), v));
        match value {
            Value::Null => self.out += "nullValue()",
            Value::Bool(_) | Value::Number(_) => value.write_to(&mut self.out)?,
            Value::Text(text) => self.out += &literal(text),
            Value::Timespan(span) => self.out += &span.to_string(),
            Value::Date(date) => {
                let (civil, zone) = (date.civil(), time_zone().iana_name().unwrap_or("UTC"));
                let fields = civil.strftime("%-Y,%-m,%-d,%-H,%-M,%-S");
                self.out += &format!("createDateTime({fields},{},\"{zone}\")", civil.millisecond());
            }
            Value::Array(array) => {
                self.list("[", array.steady_vec()?.into_iter().map(|it| (None, it)), "]", trail)?;
            }
            Value::Struct(structure) => {
                self.list("{", keyed(structure.steady_entries()?), "}", trail)?
            }
            Value::Query(query) => {
                let columns = query.columns().into_iter();
                let columns = columns.map(|(name, column)| (Some(name), cells(&column).into()));
                self.list("query(", columns, ")", trail)?
            }
            other => {
                let kind = other.type_name();
                return Err(Error::unsupported(format!(
                    "the type [{kind}] in the function [serialize]"
                )));
            }
        }
        Ok(())
    }

    fn list(
        &mut self,
        open: &str,
        parts: impl Iterator<Item = (Option<Text>, Value)>,
        close: &str,
        trail: &mut Trail,
    ) -> Result<()> {
        self.out += open;
        for (index, (key, part)) in parts.enumerate() {
            self.out.extend((index > 0).then_some(','));
            self.out.extend(key.map(|key| literal(&key) + ":"));
            self.value(&part, trail)?;
        }
        self.out += close;
        Ok(())
    }
}
