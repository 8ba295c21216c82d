//! List functions. A list is a string whose elements stand between delimiters.

pub(super) mod callbacks;
mod change;
mod qualified;
mod read;
mod split;

use super::Receiver::String as Str;
use super::string::case::{ANY_CASE, EXACT};
use super::{Builtin, builtin};

pub use split::List;

pub const FUNCTIONS: &[Builtin] = &[
    builtin(
        "listAppend",
        &["list", "value"],
        &["delimiters|delimiter", "includeEmptyFields"],
        change::append,
    )
    .members(&[Str.member("listAppend")]),
    builtin(
        "listAvg",
        &["list"],
        &["delimiters|delimiter", "multiCharacterDelimiter"],
        read::average,
    )
    .members(&[Str.member("listAvg")]),
    builtin(
        "listChangeDelims",
        &["list", "new_delimiter"],
        &["delimiters|delimiter", "includeEmptyFields", "multiCharacterDelimiter"],
        change::change_delimiters,
    )
    .members(&[Str.member("listChangeDelims")]),
    builtin(
        "listCompact",
        &["list"],
        &["delimiters|delimiter", "multiCharacterDelimiter"],
        change::compact,
    )
    .members(&[Str.member("listCompact")]),
    builtin(
        "listContains",
        &["list", "substring"],
        &["delimiters|delimiter", "includeEmptyFields", "multiCharacterDelimiter"],
        read::contains::<EXACT>,
    )
    .members(&[Str.member("listContains")]),
    builtin(
        "listContainsNoCase",
        &["list", "substring"],
        &["delimiters|delimiter", "includeEmptyFields", "multiCharacterDelimiter"],
        read::contains::<ANY_CASE>,
    )
    .members(&[Str.member("listContainsNoCase")]),
    builtin(
        "listDeleteAt",
        &["list", "position"],
        &["delimiters|delimiter", "includeEmptyFields"],
        change::delete_at,
    )
    .members(&[Str.member("listDeleteAt")]),
    builtin(
        "listFind",
        &["list", "value"],
        &["delimiters|delimiter", "includeEmptyFields"],
        read::find::<EXACT>,
    )
    .members(&[Str.member("listFind")]),
    builtin(
        "listFindNoCase",
        &["list", "value"],
        &["delimiters|delimiter", "includeEmptyFields"],
        read::find::<ANY_CASE>,
    )
    .members(&[Str.member("listFindNoCase")]),
    builtin(
        "listFirst",
        &["list"],
        &["delimiters|delimiter", "includeEmptyFields", "count"],
        read::first,
    )
    .members(&[Str.member("listFirst")]),
    builtin(
        "listGetAt",
        &["list", "position"],
        &["delimiters|delimiter", "includeEmptyFields"],
        read::get_at,
    )
    .members(&[Str.member("listGetAt")]),
    builtin(
        "listGetDuplicates",
        &["list"],
        &["delimiters|delimiter", "ignoreCase", "includeEmptyFields"],
        change::duplicates,
    )
    .members(&[Str.member("listGetDuplicates")]),
    builtin(
        "listIndexExists",
        &["list", "index"],
        &["delimiter", "includeEmptyFields"],
        read::index_exists,
    )
    .members(&[Str.member("listIndexExists")]),
    builtin(
        "listInsertAt",
        &["list", "position", "value"],
        &["delimiters|delimiter", "includeEmptyFields"],
        change::insert_at,
    )
    .members(&[Str.member("listInsertAt")]),
    builtin(
        "listItemTrim",
        &["list"],
        &["delimiters|delimiter", "includeEmptyFields"],
        change::trim_items,
    )
    .members(&[Str.member("listItemTrim")]),
    builtin(
        "listLast",
        &["list"],
        &["delimiters|delimiter", "includeEmptyFields", "count"],
        read::last,
    )
    .members(&[Str.member("listLast")]),
    builtin("listLen", &["list"], &["delimiters|delimiter", "includeEmptyFields"], read::len)
        .members(&[Str.member("listLen")]),
    builtin(
        "listPrepend",
        &["list", "value"],
        &["delimiters|delimiter", "includeEmptyFields"],
        change::prepend,
    )
    .members(&[Str.member("listPrepend")]),
    builtin(
        "listQualifiedToArray",
        &["list"],
        &[
            "delimiter|delimiters",
            "qualifier|qualifiers",
            "qualifierRequired",
            "includeEmptyFields",
        ],
        qualified::to_array,
    )
    .members(&[Str.member("listQualifiedToArray")]),
    builtin(
        "listQualify",
        &["list", "qualifier"],
        &["delimiters|delimiter", "elements", "includeEmptyFields"],
        qualified::qualify,
    )
    .members(&[Str.member("listQualify")]),
    builtin(
        "listRemoveDuplicates",
        &["list"],
        &["delimiters|delimiter", "ignoreCase"],
        change::remove_duplicates,
    )
    .members(&[Str.member("listRemoveDuplicates")]),
    builtin(
        "listRest",
        &["list"],
        &["delimiters|delimiter", "includeEmptyFields", "offset"],
        read::rest,
    )
    .members(&[Str.member("listRest")]),
    builtin(
        "listSetAt",
        &["list", "position", "value"],
        &["delimiters|delimiter", "includeEmptyFields"],
        change::set_at,
    )
    .members(&[Str.member("listSetAt")]),
    builtin(
        "listSort",
        &["list"],
        &["sort_type|sortType", "sort_order", "delimiters|delimiter", "includeEmptyFields"],
        change::sort,
    )
    .members(&[Str.member("listSort")]),
    builtin(
        "listToArray",
        &["list"],
        &["delimiter|delimiters", "includeEmptyFields", "multiCharacterDelimiter"],
        read::to_array,
    )
    .members(&[Str.member("listToArray")]),
    builtin("listTrim", &["list"], &["delimiters|delimiter"], change::compact),
    builtin(
        "listValueCount",
        &["list", "value"],
        &["delimiter|delimiters", "includeEmptyFields"],
        read::value_count::<EXACT>,
    )
    .members(&[Str.member("listValueCount")]),
    builtin(
        "listValueCountNoCase",
        &["list", "value"],
        &["delimiter|delimiters", "includeEmptyFields"],
        read::value_count::<ANY_CASE>,
    )
    .members(&[Str.member("listValueCountNoCase")]),
];
