//! CFML errors. Value operations fail without a position, and the evaluator adds it with [`At`].

use std::borrow::Borrow;
use std::mem::ManuallyDrop;
use std::ops::{Deref, DerefMut};

use super::Value;
use crate::concurrency::Interrupt;
use crate::diagnostic::{Diagnostic, Span, nearest};
use crate::heap::Shared;
use crate::heap::budget::{self, Exhausted};
use crate::limits;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A value of so few bytes or elements may grow whatever memory is left, as those that tell of a
/// failure must.
const SMALL: usize = 16 << 10;

/// Boxed, so that a `Result<Value>` is no larger than a value. It may cross threads.
#[derive(Clone, Debug)]
pub struct Error(Box<Failure>);

#[derive(Clone, Debug, Default)]
pub struct Failure {
    /// Set if no `catch` may stop this.
    pub ending: Option<Ending>,
    /// The catch type.
    pub kind: String,
    pub message: String,
    pub detail: String,
    /// Further keys of `cfcatch`, such as `errorCode`.
    pub fields: Vec<(&'static str, Shared<Value>)>,
    pub span: Option<Span>,
    /// The calls that the error has left so far, innermost first.
    pub calls: Vec<CallSite>,
    /// Other places that took part, for the report.
    pub labels: Vec<(Span, String)>,
    pub hints: Vec<String>,
    /// A finished report, which a syntax error brings with it.
    pub report: Option<Box<Diagnostic>>,
}

/// Why a task unwinds past every `catch`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// cfmini cannot run the page: it reached CFML outside the subset, or the limit on memory.
    CannotRun,
    /// `cfabort` or `cflocation`: the request is over, and nothing is wrong.
    Abort,
    Interrupted(Interrupt),
}

#[derive(Clone, Debug)]
pub struct CallSite {
    /// The function that was called, or the file that was included.
    pub callee: String,
    pub span: Span,
}

impl Error {
    #[cold]
    pub fn new(kind: impl Into<String>, message: impl Into<String>) -> Self {
        Self(Box::new(Failure { kind: kind.into(), message: message.into(), ..Failure::default() }))
    }

    #[cold]
    pub fn expression(message: impl Into<String>) -> Self {
        Self::new("expression", message)
    }

    #[cold]
    pub fn application(message: impl Into<String>) -> Self {
        Self::new("application", message)
    }

    /// `what` reads as the subject of a sentence: "the tag [cfhttp]".
    #[cold]
    pub fn unsupported(what: impl std::fmt::Display) -> Self {
        Self::new("unsupported", format!("{what} is not supported")).ends(Ending::CannotRun)
    }

    /// What Java's iterators throw when their collection has changed.
    #[cold]
    pub fn concurrent_modification() -> Self {
        Self::java("java.util.ConcurrentModificationException")
            .hint("a struct or an array was added to or removed from while this walked over it")
    }

    /// A Java exception without a message, for which Lucee gives the class.
    pub fn java(class: &str) -> Self {
        Self::new(class, class)
    }

    pub fn abort() -> Self {
        Self::new("abort", "the request was aborted").ends(Ending::Abort)
    }

    /// Refuses a string or binary value of this many bytes, if that is past the limit.
    #[inline]
    pub fn check_bytes(bytes: usize) -> Result<()> {
        let limit = limits::TEXT_BYTES;
        if bytes <= SMALL || bytes <= limit && budget::alarm() == 0 {
            return Ok(());
        }
        Self::check_large(bytes <= limit, "a string", limit >> 20, "MiB")
    }

    /// Refuses an array or struct of this many elements, if that is past the limit.
    #[inline]
    pub fn check_elements(count: usize) -> Result<()> {
        let limit = limits::ELEMENTS;
        if count <= SMALL || count <= limit && budget::alarm() == 0 {
            return Ok(());
        }
        Self::check_large(count <= limit, "a collection", limit, "elements")
    }

    #[cold]
    fn check_large(fits: bool, what: &str, limit: usize, unit: &str) -> Result<()> {
        if fits {
            return Ok(budget::check()?);
        }
        Err(Self::application(format!("{what} cannot grow past the limit of {limit} {unit}")))
    }

    fn ends(mut self, ending: Ending) -> Self {
        self.ending = Some(ending);
        self
    }

    pub fn detail(mut self, detail: impl Into<String>) -> Self {
        self.detail = detail.into();
        self
    }

    pub fn field(mut self, key: &'static str, value: impl Into<Value>) -> Self {
        self.fields.push((key, Shared::new(value.into())));
        self
    }

    pub fn label(mut self, span: Span, text: impl Into<String>) -> Self {
        self.labels.push((span, text.into()));
        self
    }

    pub fn hint(mut self, hint: impl Into<String>) -> Self {
        self.hints.push(hint.into());
        self
    }

    /// Adds the nearest spelling of `wrong` as a hint, if there is one.
    pub fn suggest<S: AsRef<str>>(self, wrong: &str, known: impl IntoIterator<Item = S>) -> Self {
        match nearest(wrong, known) {
            Some(name) => self.hint(format!("did you mean `{}`?", name.as_ref())),
            None => self,
        }
    }

    /// Gives the error its position, unless it has a more exact one.
    #[cold]
    pub fn at(mut self, span: Span) -> Self {
        self.span.get_or_insert(span);
        self
    }

    pub fn to_diagnostic(&self) -> Diagnostic {
        /// Deep recursion repeats itself, so only the innermost calls are listed.
        const CALLS_SHOWN: usize = 12;
        let mut report = self.report.as_deref().cloned().unwrap_or_else(|| {
            Diagnostic::error(&self.message).code(&self.kind).at(self.span.unwrap_or_default())
        });
        // A file that cannot be read has no place of its own, so it takes that of what asked for it.
        if report.location().is_none() {
            report = report.at(self.span.unwrap_or_default());
        }
        for (span, text) in &self.labels {
            report = report.label(*span, text);
        }
        if !self.detail.is_empty() {
            report = report.footer("detail", &self.detail);
        }
        for call in self.calls.iter().take(CALLS_SHOWN) {
            report = report.note(match call.span.locate() {
                Some(location) => format!("in {}, called from {location}", call.callee),
                None => format!("in {}", call.callee),
            });
        }
        if self.calls.len() > CALLS_SHOWN {
            report = report.note(format!("and {} more calls", self.calls.len() - CALLS_SHOWN));
        }
        self.hints.iter().fold(report, Diagnostic::help)
    }
}

impl Deref for Error {
    type Target = Failure;

    fn deref(&self) -> &Failure {
        &self.0
    }
}

impl DerefMut for Error {
    fn deref_mut(&mut self) -> &mut Failure {
        &mut self.0
    }
}

impl From<Interrupt> for Error {
    #[cold]
    fn from(interrupt: Interrupt) -> Self {
        let (kind, message) = match interrupt {
            Interrupt::Cancelled => ("interrupted", "the thread was stopped"),
            Interrupt::Deadline => ("timeout", "the request ran past its time limit"),
            Interrupt::Abandoned => ("interrupted", "the simulation ran past its budget of steps"),
        };
        Self::new(kind, message).ends(Ending::Interrupted(interrupt))
    }
}

impl From<Exhausted> for Error {
    #[cold]
    fn from(exhausted: Exhausted) -> Self {
        Self::new("memory", exhausted.to_string())
            .hint("look for something that grows without end, or allow more with `--max-memory`")
            .ends(Ending::CannotRun)
    }
}

/// A syntax error in a file that running code asked for. It can be caught, as on Lucee.
impl From<Box<Diagnostic>> for Error {
    fn from(report: Box<Diagnostic>) -> Self {
        let mut error = Self::new("template", &report.message);
        error.span = report.location().map(|location| location.span);
        error.ending = report.is_about_memory().then_some(Ending::CannotRun);
        error.report = Some(report);
        error
    }
}

/// Runs `cleanup` whichever way `result` went. Taking the result apart first lets a value stay in
/// registers meanwhile, where holding it whole would copy it through memory and stall.
#[inline(always)]
pub fn finally<T>(result: Result<T>, cleanup: impl FnOnce()) -> Result<T> {
    match result {
        Ok(value) => {
            // Code to drop the value in a panic would need it in memory too.
            let value = ManuallyDrop::new(value);
            cleanup();
            Ok(ManuallyDrop::into_inner(value))
        }
        Err(error) => {
            cleanup();
            Err(error)
        }
    }
}

pub trait At<T> {
    /// Gives an error its position, unless it has a more exact one.
    ///
    /// A hot path passes a reference, since a span would be copied whether or not anything fails.
    fn at(self, span: impl Borrow<Span>) -> Result<T>;
}

impl<T, E: Into<Error>> At<T> for Result<T, E> {
    #[inline(always)]
    fn at(self, span: impl Borrow<Span>) -> Result<T> {
        self.map_err(|error| error.into().at(*span.borrow()))
    }
}
