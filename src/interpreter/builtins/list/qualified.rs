//! Lists whose elements stand in quotes.

use super::List;
use super::split::join;
use crate::interpreter::{Args, Frame};
use crate::text::Text;
use crate::value::{Array, Error, Result, Value, number};

pub fn qualify(frame: &mut Frame, args: &Args) -> Result<Value> {
    let list = List { keeps_empty: args.get(4)?, ..List::delimited(args, 2)? };
    let (quote, scope): (Text, Option<Text>) = (args.get(1)?, args.get(3)?);
    let spares_numbers = scope.is_some_and(|scope| !scope.eq_ignore_ascii_case("all"));
    let mut items = list.items()?;
    if items.is_empty() && !list.text.is_empty() {
        items.push("");
    }
    let quoted = items.into_iter().map(|item| {
        let quote = if spares_numbers && number::parse(item).is_some() { "" } else { &quote };
        [quote, &frame.quotable(item, quote), quote].concat()
    });
    join(quoted, &list.delimiters)
}

/// Reads one line of CSV.
pub fn to_array(_: &mut Frame, args: &Args) -> Result<Value> {
    let text: Text = args.get(0)?;
    let (delimiter, quote) = (character(args, 1, ',')?, character(args, 2, '"')?);
    let (needs_quotes, keeps_empty): (bool, bool) = (args.get(3)?, args.get(4)?);
    let is_padding = |c: char| c.is_ascii_whitespace() && c != delimiter;
    let invalid = |rest: &str, problem: &str| {
        let at = text.unit_at(text.len() - rest.len());
        Error::new("java.io.IOException", format!("Invalid Syntax at [{at}]: {problem}"))
    };
    let items = Array::new();
    let mut next = Some(text.as_str()).filter(|text| !text.is_empty());
    while let Some(field) = next.map(|rest| rest.trim_start_matches(is_padding)) {
        let rest = if let Some((item, rest)) = unquote(field, quote) {
            items.push(item.into())?;
            rest.trim_start_matches(is_padding)
        } else {
            let (item, rest) = field.split_at(field.find(delimiter).unwrap_or(field.len()));
            if needs_quotes && !item.is_empty() {
                return Err(invalid(rest, "all values must be between quotes"));
            }
            if keeps_empty || !item.is_empty() {
                items.push(item.trim_end_matches(is_padding).into())?;
            }
            rest
        };
        next = rest.strip_prefix(delimiter);
        if next.is_none() && !rest.is_empty() {
            return Err(invalid(rest, "a delimiter must follow the closing quote"));
        }
    }
    Ok(items.into())
}

fn character(args: &Args, index: usize, default: char) -> Result<char> {
    match args.get::<Text>(index)?.as_str() {
        "" => Ok(default),
        text => text.parse().map_err(|_| args.invalid(index, "it must be a single character")),
    }
}

/// The quoted text that `field` starts with, in which two quotes mean one, and what follows it.
fn unquote(field: &str, quote: char) -> Option<(String, &str)> {
    let (mut item, mut rest) = (String::new(), field.strip_prefix(quote)?);
    loop {
        let (part, after) = rest.split_once(quote)?;
        item.push_str(part);
        let Some(more) = after.strip_prefix(quote) else { return Some((item, after)) };
        item.push(quote);
        rest = more;
    }
}
