//! The `scriptProtect` setting, which defuses a few HTML tags in what a visitor sends.

use std::borrow::Cow;
use std::sync::LazyLock;

use fancy_regex::Regex;

use super::settings::Settings;
use crate::syntax::tree::Scope;
use crate::text::caseless_eq;

/// What is done to each value of one scope.
pub type Filter = fn(&str) -> Cow<'_, str>;

pub fn filter(settings: &Settings, scope: Scope) -> Filter {
    let covers =
        |word: &str| ["all", "true", "yes", scope.name()].iter().any(|it| caseless_eq(it, word));
    let setting = settings.get("scriptProtect").and_then(|value| value.to_text().ok());
    if setting.is_some_and(|list| list.split(',').map(str::trim).any(covers)) {
        defuse
    } else {
        |text| text.into()
    }
}

fn defuse(text: &str) -> Cow<'_, str> {
    static TAG: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new("(?i)<(?:applet|embed|iframe|meta|object|script)([^a-z]|$)")
            .expect("it is valid")
    });
    // A match takes the character after the name, which may begin the next tag.
    match TAG.replace_all(text, "<invalidTag$1") {
        Cow::Owned(once) => TAG.replace_all(&once, "<invalidTag$1").into_owned().into(),
        unchanged => unchanged,
    }
}
