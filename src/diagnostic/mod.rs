//! Sources, spans, and the one report type that the parser, the interpreter and every tool use.

pub(crate) mod file;
mod html;
mod render;
pub(crate) mod repository;
pub mod secrets;
mod source;
mod spelling;

pub use html::{Escaped, MarkedLine};
pub use source::{Location, Source, Span};
pub use spelling::nearest;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
    Note,
}

/// The message states the problem, labels show where, notes give context and hints give the remedy.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub severity: Severity,
    /// A stable name for the kind: a catch type, a rule or a fault.
    pub code: Option<String>,
    pub message: String,
    /// The first is where the problem is; the others show what else took part.
    pub labels: Vec<Label>,
    /// Lines below the source, each with a heading such as `note` or `help`.
    pub footers: Vec<(&'static str, String)>,
}

#[derive(Clone, Debug)]
pub struct Label {
    pub location: Location,
    pub text: String,
}

impl Diagnostic {
    /// The code of a refusal for lack of memory, which is no fault in the user's code.
    pub const MEMORY: &str = "memory";

    pub fn is_about_memory(&self) -> bool {
        self.code.as_deref() == Some(Self::MEMORY)
    }

    pub fn new(severity: Severity, message: impl Into<String>) -> Self {
        Self { severity, code: None, message: message.into(), labels: vec![], footers: vec![] }
    }

    pub fn error(message: impl Into<String>) -> Self {
        Self::new(Severity::Error, message)
    }

    pub fn code(mut self, code: impl Into<String>) -> Self {
        self.code = Some(code.into());
        self
    }

    /// Underlines a span, without words.
    pub fn at(self, span: Span) -> Self {
        self.label(span, "")
    }

    pub fn label(mut self, span: Span, text: impl Into<String>) -> Self {
        self.labels.extend(span.locate().map(|location| Label { location, text: text.into() }));
        self
    }

    pub fn note(self, text: impl Into<String>) -> Self {
        self.footer("note", text)
    }

    pub fn help(self, text: impl Into<String>) -> Self {
        self.footer("help", text)
    }

    pub fn footer(mut self, heading: &'static str, text: impl Into<String>) -> Self {
        self.footers.push((heading, text.into()));
        self
    }

    /// Where the problem is.
    pub fn location(&self) -> Option<&Location> {
        self.labels.first().map(|label| &label.location)
    }
}

impl std::error::Error for Diagnostic {}
