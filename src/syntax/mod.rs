//! From source text to one tree for tags and script alike.

pub mod tree;

/// Whether `#` interpolates inside a string in script code. That is the dialects' only difference.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    /// In a script string, `#` is an ordinary character.
    Article,
    /// In a script string, `#name#` interpolates, as it does in tags.
    Lucee,
}
