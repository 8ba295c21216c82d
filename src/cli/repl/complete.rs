//! What Tab offers.

use super::colour::KEYWORDS;
use super::session::COMMANDS;
use crate::interpreter::builtins::{self, Receiver};
use crate::interpreter::{self, Interpreter};
use crate::syntax::tree::Scope;
use crate::text::{Text, is_in_name};
use crate::value::Value;

/// Where the word before the cursor starts, and the words that it could become.
pub fn candidates(line: &str, interpreter: &mut Interpreter) -> (usize, Vec<String>) {
    let (before, typed) = last_name(line);
    let mut words: Vec<String> = if before == ":" {
        COMMANDS.map(|command| command[1..].into()).into()
    } else if before.trim_end_matches('/').ends_with('<') {
        interpreter::tag_names().map(|name| format!("cf{name}")).collect()
    } else if let Some(before) = before.strip_suffix('.') {
        let start = before.trim_end_matches(|letter| is_in_name(letter) || letter == '.').len();
        let object = interpreter.enter(|frame| frame.find_path(&before[start..]));
        object.ok().flatten().map(|object| members(&object)).unwrap_or_default()
    } else {
        let functions = builtins::all().map(|builtin| builtin.signature.name);
        let fixed = functions.chain(KEYWORDS).chain(Scope::ALL.map(|(_, name)| name));
        interpreter.variables().keys().iter().map(as_typed).chain(fixed.map(String::from)).collect()
    };
    words.retain(|word| word.to_lowercase().starts_with(&typed.to_lowercase()));
    // Letter case does not matter in CFML, so what has been typed stays as it is.
    for word in &mut words {
        *word = typed.chars().chain(word.chars().skip(typed.chars().count())).collect();
    }
    words.sort_by_key(|word| word.to_lowercase());
    words.dedup();
    (before.len(), words)
}

/// Splits off the name at the end.
pub fn last_name(line: &str) -> (&str, &str) {
    line.split_at(line.trim_end_matches(is_in_name).len())
}

fn members(object: &Value) -> Vec<String> {
    let keys = match object {
        Value::Query(query) => query.column_names(),
        other => other.as_struct().map(|structure| structure.keys()).unwrap_or_default(),
    };
    let keys = keys.iter().filter(|key| key.chars().all(is_in_name)).map(as_typed);
    let members = builtins::all().flat_map(|builtin| builtin.members);
    let members = members.filter(|member| Some(member.receiver) == Receiver::of(object));
    keys.chain(members.map(|member| member.name.into())).collect()
}

/// CFML makes an unquoted key upper case, which nobody types.
fn as_typed(key: &Text) -> String {
    if key.chars().any(char::is_lowercase) { key.to_string() } else { key.to_lowercase() }
}

/// A built-in's parameters, with the optional ones in brackets.
pub fn signature(name: &str) -> Option<String> {
    let mut signatures = builtins::all().map(|builtin| builtin.signature);
    let signature = signatures.find(|signature| signature.name.eq_ignore_ascii_case(name))?;
    let parameters = signature.names().enumerate().map(|(index, name)| {
        if index < signature.required.len() { name.into() } else { format!("[{name}]") }
    });
    Some(Vec::from_iter(parameters.chain(signature.open.then(|| "…".into()))).join(", "))
}
