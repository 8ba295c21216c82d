//! The `{{variables}}` of a request file.

use std::collections::HashMap;
use std::io::ErrorKind;
use std::path::Path;

use indexmap::{IndexMap, IndexSet};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::Value;

use crate::diagnostic::secrets::is_secret_name;
use crate::diagnostic::{file, nearest};
use crate::limits;

/// JetBrains' files of variables, by environment, with whether they are private. The first wins.
const ENVIRONMENTS: [(&str, bool); 2] =
    [("http-client.private.env.json", true), ("http-client.env.json", false)];

/// How many variables may be defined each in terms of the next.
const DEEPEST: usize = 32;

pub struct Variables<'a> {
    /// The file's own, as they are written.
    defined: HashMap<&'a str, &'a str>,
    folder: &'a Path,
    random: fastrand::Rng,
    known: HashMap<String, String>,
    /// Those whose values are being worked out.
    open: Vec<String>,
    /// Names with their values.
    pub secrets: IndexSet<(String, String)>,
}

impl<'a> Variables<'a> {
    /// Random values depend only on `seed`, so that a replay sends the same request.
    pub fn new(defined: HashMap<&'a str, &'a str>, folder: &'a Path, seed: u64) -> Self {
        let random = fastrand::Rng::with_seed(seed);
        Self {
            defined,
            folder,
            random,
            known: HashMap::new(),
            open: vec![],
            secrets: IndexSet::new(),
        }
    }

    pub fn expand(&mut self, mut text: &str) -> Result<String, String> {
        let mut expanded = String::new();
        while let Some((inside, after)) = text.split_once("}}") {
            match inside.rsplit_once("{{").filter(|(_, name)| !name.contains(['"', '}'])) {
                Some((before, name)) => expanded.extend([before, &self.value(name.trim())?]),
                None => expanded.extend([inside, "}}"]),
            }
            if expanded.len() > limits::BODY_BYTES {
                return Err("its variables make the request too large".into());
            }
            text = after;
        }
        Ok(expanded + text)
    }

    fn value(&mut self, name: &str) -> Result<String, String> {
        if let Some(call) = name.strip_prefix('$') {
            return self.dynamic(call);
        }
        if name.starts_with('%') {
            let value = self.value(name.trim_start_matches('%'))?;
            return Ok(utf8_percent_encode(&value, NON_ALPHANUMERIC).to_string());
        }
        if let Some(value) = self.known.get(name) {
            return Ok(value.clone());
        }
        if self.open.len() == DEEPEST || self.open.iter().any(|open| open == name) {
            return Err(format!("the variable `{name}` is defined by itself, or too deeply"));
        }
        let (written, is_private) = match self.defined.get(name) {
            Some(written) => (written.to_string(), false),
            None => self.in_environments(name)?,
        };
        self.open.push(name.into());
        let value = self.expand(&written)?;
        self.open.pop();
        if is_private || is_secret_name(name) {
            self.secrets.insert((name.into(), value.clone()));
        }
        self.known.insert(name.into(), value.clone());
        Ok(value)
    }

    /// Nothing chooses an environment, so those that have the variable must agree.
    fn in_environments(&self, name: &str) -> Result<(String, bool), String> {
        let remedy = format!("add `@{name} = …` above the request");
        for (file_name, is_private) in ENVIRONMENTS {
            let bytes = match file::read(&self.folder.join(file_name)) {
                Err(cause) if cause.kind() == ErrorKind::NotFound => continue,
                read => read.map_err(|cause| format!("cannot read {file_name}: {cause}"))?,
            };
            let all: Value = serde_json::from_str(&encoding_rs::UTF_8.decode(&bytes).0)
                .map_err(|cause| format!("{file_name} is not valid JSON: {cause}"))?;
            let values = all.as_object().into_iter().flatten().filter_map(|(environment, all)| {
                let value = all.get(name)?;
                Some((value.as_str().map_or_else(|| value.to_string(), String::from), environment))
            });
            let mut values = IndexMap::<_, _>::from_iter(values).into_iter();
            match (values.next(), values.next()) {
                (Some((value, _)), None) => return Ok((value, is_private)),
                (Some((_, one)), Some((_, other))) => {
                    return Err(format!(
                        "`{name}` differs between `{one}` and `{other}` in {file_name}: {remedy}"
                    ));
                }
                _ => {}
            }
        }
        let meant = nearest(name, self.defined.keys().map(ToString::to_string));
        let remedy = meant.map_or(remedy, |meant| format!("did you mean `{meant}`?"));
        Err(format!("the variable `{name}` is not defined: {remedy}"))
    }

    fn dynamic(&mut self, call: &str) -> Result<String, String> {
        let words = call.split([' ', '(', ',', ')']).filter(|word| !word.is_empty());
        let unsupported =
            || format!("the variable `${call}` is not supported: write a value for it");
        Ok(match Vec::from_iter(words)[..] {
            ["uuid" | "guid" | "random.uuid"] => {
                let bytes = self.random.u128(..).to_le_bytes();
                uuid::Builder::from_random_bytes(bytes).into_uuid().to_string()
            }
            ["randomInt" | "random.integer"] => self.random.i64(0..1000).to_string(),
            ["randomInt" | "random.integer", low, high] => {
                match (low.parse::<i64>(), high.parse::<i64>()) {
                    (Ok(low), Ok(high)) if low < high => self.random.i64(low..high).to_string(),
                    _ => return Err(format!("`${call}` needs two whole numbers, the lower first")),
                }
            }
            ["timestamp"] => jiff::Timestamp::now().as_second().to_string(),
            ["isoTimestamp"] | ["datetime", "iso8601"] => format!("{:.3}", jiff::Timestamp::now()),
            ["processEnv", name] => self.in_process(name)?,
            [word] => self.in_process(word.strip_prefix("env.").ok_or_else(unsupported)?)?,
            _ => return Err(unsupported()),
        })
    }

    fn in_process(&mut self, name: &str) -> Result<String, String> {
        let value = std::env::var(name)
            .map_err(|_| format!("the environment variable `{name}` is not set"))?;
        self.secrets.insert((name.into(), value.clone()));
        Ok(value)
    }
}
