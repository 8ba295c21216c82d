//! Reading numbers and amounts of money, as they are written in the United States.

use crate::interpreter::builtins::string::check_locale;
use crate::interpreter::{Args, Frame};
use crate::text::Text;
use crate::value::{Error, Result, Value};

/// Commas may stand anywhere before the point, and spaces anywhere at all.
fn read(text: &str) -> Option<f64> {
    let (whole, rest) = text.split_at(text.find('.').unwrap_or(text.len()));
    let plain = (whole.replace(',', "") + rest).replace(char::is_whitespace, "");
    let is_allowed = |c: char| c.is_ascii_digit() || "+-.E".contains(c);
    plain.chars().all(is_allowed).then(|| plain.parse().ok())?
}

pub fn number(args: &Args) -> Result<Option<f64>> {
    check_locale(args, 1)?;
    Ok(read(&args.get::<Text>(0)?))
}

pub fn money(args: &Args) -> Result<Option<f64>> {
    check_locale(args, 1)?;
    let (text, is_strict): (Text, bool) = (args.get(0)?, args.get(2)?);
    Ok(read(&text.replacen('$', "", 1)).filter(|_| !is_strict || text.contains('$')))
}

pub fn money_as_text(_: &mut Frame, args: &Args) -> Result<Value> {
    let amount = money(args)?.ok_or_else(|| unreadable(args, "currency"))?;
    Value::from(amount).to_text().map(Value::from)
}

pub fn unreadable(args: &Args, kind: &str) -> Error {
    args.invalid(0, args.value(0).cannot_cast(kind).message.as_str())
}
