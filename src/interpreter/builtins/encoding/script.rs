//! `toScript`: a value as the JavaScript statements that make it.

use super::markup::js_string;
use crate::interpreter::{Args, Frame};
use crate::text::Text;
use crate::value::{Error, Result, Trail, Value, append};

pub fn assignments(frame: &mut Frame, args: &Args) -> Result<Value> {
    let mut script = Script { frame, args, is_short: args.get(3)?, out: String::new() };
    script.assign(&args.get::<Text>(1)?, args.value(0), &mut Trail::default())?;
    Ok(script.out.into())
}

struct Script<'a, 'f> {
    frame: &'a mut Frame<'f>,
    args: &'a Args<'a>,
    /// Whether to write `[]` for `new Array()`, as ActionScript does.
    is_short: bool,
    out: String,
}

impl Script<'_, '_> {
    fn assign(&mut self, target: &str, value: &Value, trail: &mut Trail) -> Result<()> {
        self.frame.tick()?;
        let (start, parts): (String, Vec<(String, Value)>) = match value {
            Value::Null => ("null".into(), vec![]),
            Value::Number(_) => (value.to_text()?.to_string(), vec![]),
            Value::Text(_) | Value::Bool(_) => (self.quoted(value.clone())?, vec![]),
            Value::Date(_) | Value::Timespan(_) => {
                let civil = value.to_date()?.civil();
                let (year, month) = (civil.year(), civil.month() - 1);
                (format!("new Date({year},{month},{})", civil.strftime("%-d,%-H,%-M,%-S")), vec![])
            }
            Value::Array(array) => {
                let elements = array.iter().enumerate().map(|(index, it)| (index.to_string(), it));
                (if self.is_short { "[]" } else { "new Array()" }.into(), elements.collect())
            }
            Value::Struct(keys) => {
                let entry =
                    |(key, it): (Text, Value)| Ok((self.quoted(key.to_lowercase().into())?, it));
                let entries = keys.entries().into_iter().map(entry).collect::<Result<_>>()?;
                (if self.is_short { "{}" } else { "new Object()" }.into(), entries)
            }
            other => {
                let kind = other.type_name();
                return Err(Error::unsupported(format!(
                    "the type [{kind}] in the function [toScript]"
                )));
            }
        };
        append(&mut self.out, &format!("{target}={start};"))?;
        let assign_parts = |trail: &mut Trail| {
            parts
                .iter()
                .try_for_each(|(key, part)| self.assign(&format!("{target}[{key}]"), part, trail))
        };
        trail.enter(value, assign_parts).map(drop)
    }

    fn quoted(&mut self, text: Value) -> Result<String> {
        let escaped = js_string(self.frame, &Args { values: &[text], ..*self.args })?;
        Ok(format!("\"{}\"", escaped.to_text()?.replace(r"\'", "'")))
    }
}
