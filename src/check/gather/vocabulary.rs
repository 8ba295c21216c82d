//! What the built-in functions and tags do to their operands.

use crate::check::facts::Word;
use crate::syntax::tree::Tag;

/// What a function does to its first argument, or a member function to its object.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    /// Asks whether the next argument is a key.
    ProbeKey,
    /// Gives the value of the key in the next argument.
    GetKey,
    SetKey,
    DeleteKey,
    Mutate,
    Clear,
    /// Hands each element to a callback, in parallel if a later argument says so.
    Iterate,
    Inspect,
}

/// `structDelete(s, k)` and `s.delete(k)` are both found under `delete`.
pub fn effect(function: Word, is_member: bool) -> Option<Effect> {
    let name = function.0.to_ascii_lowercase();
    let families = ["struct", "array", "query", "collection"];
    let stem = families.iter().find_map(|family| name.strip_prefix(family));
    Some(match if is_member { &name } else { stem? } {
        "keyexists" | "containskey" => Effect::ProbeKey,
        "find" if name == "structfind" => Effect::GetKey,
        "insert" | "update" | "put" => Effect::SetKey,
        "delete" | "remove" if !name.starts_with("array") => Effect::DeleteKey,
        "append" | "prepend" | "push" | "pop" | "shift" | "unshift" | "delete" | "deleteat"
        | "insertat" | "addrow" | "setcell" => Effect::Mutate,
        "clear" => Effect::Clear,
        "sort" if name == "arraysort" => Effect::Mutate,
        "each" | "map" | "filter" | "some" | "every" => Effect::Iterate,
        "len" | "size" | "count" | "isempty" | "find" | "findnocase" | "contains" | "keylist"
        | "keyarray" | "copy" | "duplicate" | "listappend" | "listfind" | "listfindnocase" => {
            Effect::Inspect
        }
        _ => return None,
    })
}

/// Whether a built-in only writes output, ends the request or changes a collection.
pub fn is_routine(function: Word) -> bool {
    function.is_any(&["writeOutput", "echo", "writeLog", "writeDump", "dump"])
        || function.is_any(EXITS)
        || effect(function, false).is_some()
}

/// Functions for which a second application changes nothing more.
pub const IDEMPOTENT: &[&str] = &[
    "duplicate",
    "structCopy",
    "copy",
    "trim",
    "lCase",
    "uCase",
    "val",
    "int",
    "abs",
    "replace",
    "replaceNoCase",
    "reReplace",
    "reReplaceNoCase",
    "javaCast",
    "toString",
    "expandPath",
    "listSort",
    "listRemoveDuplicates",
];

/// Functions that give another result on every call.
pub const RANDOM: &[&str] =
    &["createUUID", "createGUID", "createUniqueID", "generateSecretKey", "rand", "randRange"];

/// Tags and functions that do not come back.
pub const EXITS: &[&str] = &["throw", "abort", "exit", "location"];

/// Methods of Java's locks and semaphores.
pub const LOCKING_METHODS: &[&str] =
    &["lock", "tryLock", "lockInterruptibly", "acquire", "tryAcquire"];

/// Tags and functions that act outside the request.
pub const ACTIONS: &[&str] = &[
    "query",
    "queryExecute",
    "storedproc",
    "http",
    "mail",
    "file",
    "fileWrite",
    "fileAppend",
    "execute",
    "include",
    "invoke",
    "thread",
];

/// How to describe a tag or function that can take seconds.
pub fn wait(name: Word) -> Option<&'static str> {
    const WAITS: [(&[&str], &str); 3] = [
        (&["http"], "an HTTP call"),
        (&["query", "queryExecute", "storedproc"], "a query"),
        (&["sleep"], "a sleep"),
    ];
    WAITS.iter().find(|(names, _)| name.is_any(names)).map(|(_, what)| *what)
}

/// The attributes of a tag that name a variable for it to assign.
pub fn result_attributes(tag: &Tag) -> &'static [&'static str] {
    let is = |attribute: &str, words: &[&str], if_absent: bool| match tag.attribute(attribute) {
        Some(it) => it.value.as_text().is_some_and(|text| Word(text).is_any(words)),
        None => if_absent,
    };
    match tag.name.spelled.to_ascii_lowercase().as_str() {
        "query" | "http" => &["name", "result"],
        "lock" | "storedproc" | "schedule" => &["result"],
        "savecontent" | "xml" | "timer" | "stopwatch" => &["variable"],
        "procparam" if is("type", &["out", "inout"], false) => &["variable"],
        "file" => &["variable", "result"],
        "execute" => &["variable", "errorVariable", "result"],
        "invoke" => &["returnVariable"],
        "wddx" => &["output"],
        "object" | "procresult" | "dbinfo" | "ldap" | "pop" | "imap" | "search" | "document"
        | "chart" | "image" => &["name"],
        "directory" if is("action", &["list", "info"], true) => &["name"],
        "zip" => &["name", "variable"],
        "ftp" => &["name", "result"],
        "cache" if is("action", &["get"], false) => &["name", "metadata"],
        "feed" if is("action", &["read"], true) => &["name", "query", "properties", "xmlVar"],
        _ => &[],
    }
}
