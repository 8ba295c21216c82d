//! Writes `docs/functions.md` from the declarations, and fails if the page on disk is stale.

use std::{env, fs};

use super::{Builtin, FAMILIES, Member};

const INTRODUCTION: &str = "\
# Functions

<!-- Generated from the declarations: CFMINI_BLESS=1 cargo test --lib reference -->

These are all of cfmini's built-in functions. Calling any other of Lucee's stops the run as
unsupported. Parameters in `[brackets]` are optional, and each can also be passed by name.

The second column gives the member form: `string.left` means that `left(s, 2)` can be written as
`s.left(2)`.
";

fn call(function: &Builtin, name: &str, skipped: usize) -> String {
    let signature = function.signature;
    let parameters = signature.names().enumerate().skip(skipped).map(|(index, name)| {
        if index < signature.required.len() { name.into() } else { format!("[{name}]") }
    });
    let parameters: Vec<String> = parameters.chain(signature.open.then(|| "…".into())).collect();
    format!("`{name}({})`", parameters.join(", "))
}

fn form(member: &Member) -> String {
    format!("{}.{}", format!("{:?}", member.receiver).to_lowercase(), member.name)
}

fn row(function: &Builtin) -> String {
    let name = function.signature.name;
    let forms = function.members.iter().map(form);
    // A name with a dot in it is one that no plain call can spell.
    let (plain, forms): (_, Vec<_>) = if name.contains('.') {
        ("none".into(), forms.map(|form| call(function, &form, 1)).collect())
    } else {
        (call(function, name, 0), forms.map(|form| format!("`{form}`")).collect())
    };
    format!("| {plain} | {} |\n", forms.join(", "))
}

fn page() -> String {
    let mut page = String::from(INTRODUCTION);
    for (heading, functions) in FAMILIES {
        let mut functions = Vec::from_iter(*functions);
        functions.sort_by_key(|function| function.signature.name.to_lowercase());
        page += &format!("\n## {heading}\n\n| Function | Member form |\n|---|---|\n");
        page.extend(functions.into_iter().map(row));
    }
    page
}

#[test]
fn the_page_lists_what_is_declared() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/functions.md");
    if env::var_os("CFMINI_BLESS").is_some() {
        fs::write(path, page()).unwrap();
    }
    assert!(
        fs::read_to_string(path).unwrap() == page(),
        "docs/functions.md is stale: run CFMINI_BLESS=1 cargo test --lib reference"
    );
}
