//! From source text to one tree for tags and script alike.
//!
//! pest reads the text by the rules in `grammar/`, and a [`Builder`] turns its pairs into the tree.
//! Both recurse, so parse on a real stack of [`STACK_BYTES`](crate::limits::STACK_BYTES).

mod attribute;
mod builder;
mod component;
mod doc_comment;
mod encoding;
mod error;
mod expression;
mod extent;
mod function;
mod grammar;
mod resolve;
mod script;
mod size;
mod tags;
pub mod tree;
mod variable;

use std::sync::Arc;

pub use encoding::{decode, decode_strictly};
pub use extent::{Continuation, Extent, continuation, extent, is_incomplete};
pub use resolve::{Library, resolve};
pub use variable::parse_variable;

use crate::diagnostic::{Diagnostic, Source};
use builder::{Builder, Form, Origin};
use tree::Template;

/// Whether `#` interpolates inside a string in script code. That is the dialects' only difference.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    /// In a script string, `#` is an ordinary character.
    Article,
    /// In a script string, `#name#` interpolates, as it does in tags.
    Lucee,
}

type Result<T> = std::result::Result<T, Box<Diagnostic>>;

/// Parses a file as its extension says: `.cfc` is a component, `.cfs` is script, all else a page.
pub fn parse_file(source: &Arc<Source>, dialect: Dialect) -> Result<Template> {
    let (origin, form) = kind_of_file(source);
    parse(source, dialect, origin, form)
}

fn kind_of_file(source: &Source) -> (Origin, Form) {
    let extension = source.path().extension().unwrap_or_default();
    if extension.eq_ignore_ascii_case("cfc") {
        (Origin::ComponentFile, component::form_of(source.text()))
    } else if extension.eq_ignore_ascii_case("cfs") {
        (Origin::PageFile, Form::Script)
    } else {
        (Origin::PageFile, Form::Tags)
    }
}

/// Parses script that was typed or computed. A lone `x` reads the variable.
pub fn parse_script(source: &Arc<Source>, dialect: Dialect) -> Result<Template> {
    parse(source, dialect, Origin::Snippet, Form::Script)
}

/// Parses tags that were typed or computed.
pub fn parse_tags(source: &Arc<Source>, dialect: Dialect) -> Result<Template> {
    parse(source, dialect, Origin::Snippet, Form::Tags)
}

fn parse(source: &Arc<Source>, dialect: Dialect, origin: Origin, form: Form) -> Result<Template> {
    size::ensure_room(source, form)?;
    let attempt = |dialect| Builder::new(source, dialect, origin).template(form);
    attempt(dialect).map_err(|error| {
        if dialect == Dialect::Article && attempt(Dialect::Lucee).is_ok() {
            let help = "`#` is an ordinary character in a script string; \
                        join the parts with `&`, or use `--dialect lucee`";
            return Box::new(error.help(help));
        }
        error
    })
}
