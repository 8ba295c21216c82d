//! `directoryList`.

use std::cmp::Ordering;
use std::fs::Metadata;
use std::path::{Path, PathBuf};

use ignore::WalkBuilder;

use super::{locate, modified, shown};
use crate::interpreter::builtins::keyword;
use crate::interpreter::builtins::regex;
use crate::interpreter::{Args, Frame};
use crate::text::{Text, caseless_cmp};
use crate::value::{Array, Error, Query, Result, Value};

struct Entry {
    path: PathBuf,
    metadata: Metadata,
}

type Column = fn(&Entry) -> Value;

const NAME: Column = |entry| shown(entry.path.file_name().unwrap_or_default());

const COLUMNS: [(&str, Column); 7] = [
    ("name", NAME),
    ("size", |entry| {
        (entry.metadata.len() as usize * usize::from(entry.metadata.is_file())).into()
    }),
    ("type", |entry| if entry.metadata.is_dir() { "Dir" } else { "File" }.into()),
    ("dateLastModified", |entry| modified(&entry.metadata)),
    ("attributes", |entry| if entry.metadata.permissions().readonly() { "R" } else { "" }.into()),
    ("mode", |_| "".into()),
    ("directory", |entry| shown(entry.path.parent().unwrap_or(&entry.path))),
];

pub fn list(frame: &mut Frame, args: &Args) -> Result<Value> {
    let word = |index| args.get::<Text>(index).map(|word| keyword(&word));
    let wants_folders = match word(5)?.as_str() {
        "" | "all" => None,
        "dir" | "directory" => Some(true),
        "file" => Some(false),
        other => {
            return Err(Error::application(format!(
                "Invalid type [{other}], valid types are [all, directory, file]"
            )));
        }
    };
    let mut walk = WalkBuilder::new(locate(frame, args)?);
    walk.standard_filters(false).follow_links(true).sort_by_file_name(Ord::cmp);
    walk.max_depth((!args.get::<bool>(1)?).then_some(1));
    let mut entries = Vec::new();
    for found in walk.build().flatten().filter(|found| found.depth() > 0) {
        frame.tick()?;
        let Ok(metadata) = found.metadata() else { continue };
        if wants_folders.is_none_or(|wanted| wanted == metadata.is_dir())
            && passes(frame, args.value(3), found.path())?
        {
            entries.push(Entry { path: found.into_path(), metadata });
            Error::check_elements(entries.len())?;
        }
    }
    sort(&mut entries, &word(4)?);

    let column = |of: Column| Array::from_iter(entries.iter().map(of));
    Ok(match word(2)?.as_str() {
        "name" => column(NAME).into(),
        "query" => Query::new(COLUMNS.map(|(name, of)| (name.into(), column(of)))).into(),
        _ => column(|entry| shown(&entry.path)).into(),
    })
}

/// A filter is a function of the path, or patterns for the name such as `*.cfm|*.cfc`.
fn passes(frame: &mut Frame, filter: &Value, path: &Path) -> Result<bool> {
    if let Value::Function(function) = filter {
        return frame.call(function, &[shown(path)])?.to_bool();
    }
    let wildcards = filter.to_text()?;
    if wildcards.is_empty() {
        return Ok(true);
    }
    let patterns = Vec::from_iter(wildcards.split('|').map(|it| fancy_regex::escape(it.trim())));
    let pattern = format!("^({})$", patterns.join("|").replace(r"\*", ".*").replace(r"\?", "."));
    regex::matches_whole(&pattern.into(), &shown(path.file_name().unwrap_or_default()).to_text()?)
}

/// Sorts by a list such as `type, name desc`. As on Lucee, a part that makes no sense is passed over.
fn sort(entries: &mut [Entry], order: &str) {
    for key in order.rsplit(',') {
        let (name, descending) = match *Vec::from_iter(key.split_whitespace()) {
            [name] | [name, "asc"] => (name, false),
            [name, "desc"] => (name, true),
            _ => continue,
        };
        let column = COLUMNS.iter().find(|(column, _)| column.eq_ignore_ascii_case(name));
        let Some((_, of)) = column else { continue };
        entries.sort_by(|a, b| {
            let (a, b) = if descending { (of(b), of(a)) } else { (of(a), of(b)) };
            match (&a, &b) {
                (Value::Text(a), Value::Text(b)) => caseless_cmp(a, b),
                _ => a.compare(&b).unwrap_or(Ordering::Equal),
            }
        });
    }
}
