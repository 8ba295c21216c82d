//! String functions. Positions count from 1, in UTF-16 units.

pub(super) mod case;
mod java;
mod layout;
mod parts;
mod replace;
mod search;

use super::Receiver::String as Str;
use super::{Builtin, Shortcut, builtin, keyword};
use crate::interpreter::Args;
use crate::text::Text;
use crate::value::{Error, Result};
use case::{ANY_CASE, EXACT};

pub(super) use parts::length;

pub const FUNCTIONS: &[Builtin] = &[
    builtin("asc", &["string"], &["position"], parts::asc)
        .shortcut(parts::FIRST_UNIT)
        .members(&[Str.member("asc")]),
    builtin("chr", &["number"], &[], parts::chr).shortcut(parts::CHARACTER),
    builtin("cJustify", &["string", "length"], &[], layout::center)
        .members(&[Str.member("cJustify")]),
    builtin("compare", &["string1", "string2"], &[], search::compare::<EXACT>)
        .members(&[Str.member("compare")]),
    builtin("compareNoCase", &["string1", "string2"], &[], search::compare::<ANY_CASE>)
        .members(&[Str.member("compareNoCase")]),
    builtin("find", &["substring", "string"], &["start"], search::find::<EXACT>)
        .shortcut(search::from_start::<EXACT>())
        .members(&[Str.member("find").at(1)]),
    builtin("findLast", &["substring", "string"], &["start"], search::find_last::<EXACT>)
        .members(&[Str.member("findLast").at(1)]),
    builtin("findLastNoCase", &["substring", "string"], &["start"], search::find_last::<ANY_CASE>)
        .members(&[Str.member("findLastNoCase").at(1)]),
    builtin("findNoCase", &["substring", "string"], &["start"], search::find::<ANY_CASE>)
        .shortcut(search::from_start::<ANY_CASE>())
        .members(&[Str.member("findNoCase").at(1)]),
    builtin("findOneOf", &["set", "string"], &["start"], search::find_one_of)
        .members(&[Str.member("findOneOf").at(1)]),
    builtin("getToken", &["string", "index"], &["delimiters|delimiter"], parts::token)
        .members(&[Str.member("getToken")]),
    builtin("insert", &["substring", "string", "position"], &[], parts::insert)
        .members(&[Str.member("insert").at(1)]),
    builtin("lCase", &["string"], &[], case::lower)
        .shortcut(Shortcut::Unary(|value| Some(value.as_text()?.to_lower().into())))
        .members(&[Str.member("lCase")]),
    builtin("left", &["string", "count"], &[], parts::left).members(&[Str.member("left")]),
    builtin("len", &["value|string|object"], &[], parts::len).shortcut(parts::LENGTH),
    builtin("lJustify", &["string", "length"], &[], layout::justify_left)
        .members(&[Str.member("lJustify")]),
    builtin("lsLCase", &["string"], &["locale"], |frame, args| {
        check_locale(args, 1).and_then(|()| case::lower(frame, args))
    }),
    builtin("lsUCase", &["string"], &["locale"], |frame, args| {
        check_locale(args, 1).and_then(|()| case::upper(frame, args))
    }),
    builtin("lTrim", &["string"], &[], layout::trim_left).members(&[Str.member("lTrim")]),
    builtin("mid", &["string", "start"], &["count"], parts::mid)
        .shortcut(parts::MIDDLE)
        .members(&[Str.member("mid")]),
    builtin("newLine", &[], &["includeCROnWindows"], layout::new_line),
    builtin("paragraphFormat", &["string"], &[], layout::paragraphs)
        .members(&[Str.member("paragraphFormat")]),
    builtin("removeChars", &["string", "start", "count"], &[], parts::remove)
        .members(&[Str.member("removeChars")]),
    builtin("repeatString", &["string", "count"], &[], layout::repeat)
        .members(&[Str.member("repeatString")]),
    builtin(
        "replace",
        &["string", "substring|sub1|find|substring1"],
        &["replacement|sub2|repl|substring2", "scope"],
        replace::replace::<EXACT>,
    )
    .members(&[Str.member("replace")]),
    builtin(
        "replaceList",
        &["string", "list1", "list2"],
        &[
            "delimiter_list1|delimiter|delimiterList1",
            "delimiter_list2|delimiterList2",
            "includeEmptyFields",
        ],
        replace::replace_list::<EXACT>,
    )
    .members(&[Str.member("replaceList")]),
    builtin(
        "replaceListNoCase",
        &["string", "list1", "list2"],
        &[
            "delimiter_list1|delimiter|delimiterList1",
            "delimiter_list2|delimiterList2",
            "includeEmptyFields",
        ],
        replace::replace_list::<ANY_CASE>,
    )
    .members(&[Str.member("replaceListNoCase")]),
    builtin(
        "replaceNoCase",
        &["string", "substring|substring1"],
        &["replacement|substring2", "scope"],
        replace::replace::<ANY_CASE>,
    )
    .members(&[Str.member("replaceNoCase")]),
    builtin("reverse", &["string"], &[], layout::reverse).members(&[Str.member("reverse")]),
    builtin("right", &["string", "count"], &[], parts::right).members(&[Str.member("right")]),
    builtin("rJustify", &["string", "length"], &[], layout::justify_right)
        .members(&[Str.member("rJustify")]),
    builtin("rTrim", &["string"], &[], layout::trim_right).members(&[Str.member("rTrim")]),
    builtin("soundex", &["str"], &[], search::soundex),
    builtin("spanExcluding", &["string", "set"], &[], parts::span_excluding)
        .members(&[Str.member("spanExcluding")]),
    builtin("spanIncluding", &["string", "set"], &[], parts::span_including)
        .members(&[Str.member("spanIncluding")]),
    builtin("stringLen", &["string"], &[], parts::len)
        .shortcut(parts::LENGTH)
        .members(&[Str.member("len")]),
    builtin("stringSort", &["inputString"], &[], layout::sort).members(&[Str.member("sort")]),
    builtin("stripCr", &["string"], &[], layout::strip_returns).members(&[Str.member("stripCr")]),
    builtin("trim", &["string"], &[], layout::trim).members(&[Str.member("trim")]),
    builtin("trimWhiteSpace", &["input"], &[], layout::collapse_spaces)
        .members(&[Str.member("trimWhiteSpace")]),
    builtin("uCase", &["string"], &[], case::upper)
        .shortcut(Shortcut::Unary(|value| Some(value.as_text()?.to_upper().into())))
        .members(&[Str.member("uCase")]),
    builtin("ucFirst", &["string"], &["doAll", "doLowerIfAllUppercase"], case::upper_first)
        .members(&[Str.member("ucFirst")]),
    builtin("wrap", &["string", "limit"], &["strip"], layout::wrap).members(&[Str.member("wrap")]),
];

pub use java::METHODS;

/// What `trim` removes: the space, and the control characters before it.
#[inline]
pub(super) fn is_blank(c: char) -> bool {
    c <= ' '
}

/// Whether a `scope` argument asks for every match, and not only the first.
#[inline]
pub(super) fn is_all(scope: Option<Text>) -> bool {
    scope.is_some_and(|scope| scope.eq_ignore_ascii_case("all"))
}

/// A position that counts from 1 as one that counts from 0. Any before the start is the start.
#[inline]
pub(super) fn from_zero(position: Option<i64>) -> usize {
    position.map_or(0, |position| position.max(1) as usize - 1)
}

/// Refuses the locale at `index`, unless it is that of the United States.
pub(super) fn check_locale(args: &Args, index: usize) -> Result<()> {
    let locale: Text = args.get(index)?;
    match keyword(&locale).as_str() {
        "" | "en" | "en_us" | "en-us" | "english (us)" | "english (united states)" => Ok(()),
        _ => Err(Error::unsupported(format_args!("the locale [{locale}]"))),
    }
}

/// Lucee's complaint about a number that is out of range.
#[cold]
fn bad_parameter(args: &Args, index: usize, now: i64, rule: &str) -> Error {
    let (number, function) = (index + 1, args.signature.name);
    Error::expression(format!(
        "Parameter {number} of function {function} which is now [{now}] must be {rule}"
    ))
}
