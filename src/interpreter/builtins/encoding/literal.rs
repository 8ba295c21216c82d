//! `serialize`: a value as the CFML expression that makes it.

use crate::interpreter::builtins::string::append;
use crate::interpreter::{Args, Frame};
use crate::text::Text;
use crate::value::date::time_zone;
use crate::value::{Error, Result, Trail, Value};

pub fn serialize(frame: &mut Frame, args: &Args) -> Result<Value> {
    let mut out = String::new();
    write(frame, args.value(0), &mut out, &mut Trail::default())?;
    Ok(out.into())
}

fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('"', "\"\"").replace('#', "##"))
}

fn write(frame: &mut Frame, value: &Value, out: &mut String, trail: &mut Trail) -> Result<()> {
    frame.tick()?;
    let keyed = |(key, value): (Text, Value)| (Some(key), value);
    let (open, parts, close): (_, Vec<_>, _) = match value {
        Value::Array(array) => ("[", array.iter().map(|element| (None, element)).collect(), "]"),
        Value::Struct(keys) => ("{", keys.entries().into_iter().map(keyed).collect(), "}"),
        Value::Query(query) => {
            let columns = query.columns().into_iter();
            ("query(", columns.map(|(name, cells)| (Some(name), cells.into())).collect(), ")")
        }
        Value::Null => return append(out, "nullValue()"),
        Value::Text(text) => return append(out, &quoted(text)),
        Value::Bool(_) | Value::Number(_) => return append(out, &value.to_text()?),
        Value::Date(date) => {
            let time = date.civil();
            let fields = time.strftime("%Y,%-m,%-d,%-H,%-M,%-S");
            let zone = time_zone().iana_name().unwrap_or("UTC");
            let call = format!("createDateTime({fields},{},\"{zone}\")", time.millisecond());
            return append(out, &call);
        }
        other => {
            return Err(Error::unsupported(format_args!("[serialize] of a {}", other.type_name())));
        }
    };
    let written = trail.enter(value, |trail| {
        out.push_str(open);
        for (index, (key, part)) in parts.iter().enumerate() {
            out.push_str(if index > 0 { "," } else { "" });
            out.extend(key.iter().map(|key| quoted(key) + ":"));
            write(frame, part, out, trail)?;
        }
        append(out, close)
    })?;
    written.map_or_else(|| append(out, "nullValue()"), Ok)
}
