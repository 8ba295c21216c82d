//! `try`, `catch` and `finally`, and errors as CFML sees them.

use smallvec::SmallVec;

use super::Frame;
use super::flow::Flow;
use crate::concurrency::Interrupt;
use crate::diagnostic::Span;
use crate::literal;
use crate::syntax::tree::{Catch, Try};
use crate::text::{Text, caseless_eq};
use crate::value::{Array, Ending, Error, Result, Struct, Value};

impl Frame<'_> {
    #[inline(never)]
    pub(super) fn attempt(&mut self, attempt: &Try) -> Result<Flow> {
        let outcome = match self.block(&attempt.body) {
            Err(error) if error.ending.is_none() => self.catch(&attempt.catches, error),
            outcome => outcome,
        };
        let ending = outcome.as_ref().err().and_then(|error| error.ending);
        let is_interrupted = matches!(ending, Some(Ending::Interrupted(_)));
        let runs_no_more = matches!(ending, Some(Ending::CannotRun | Ending::Interrupted(Interrupt::Abandoned)))
                // Clean-up that recursed could otherwise put a timeout off for ever.
                || (is_interrupted && self.context.is_cleaning_up);
        if attempt.finally.is_empty() || runs_no_more {
            return outcome;
        }
        let pending = (std::mem::take(&mut self.context.returned), self.context.label.take());
        let was_cleaning_up = self.context.is_cleaning_up;
        self.context.is_cleaning_up |= is_interrupted;
        let finished = self.block(&attempt.finally);
        self.context.is_cleaning_up = was_cleaning_up;
        match finished {
            Err(error) if error.ending == Some(Ending::CannotRun) => Err(error),
            // Nothing that `finally` does may swallow an abort or a timeout.
            _ if ending.is_some() => outcome,
            Ok(Flow::Next) => {
                (self.context.returned, self.context.label) = pending;
                outcome
            }
            instead => instead,
        }
    }

    fn catch(&mut self, catches: &[Catch], error: Error) -> Result<Flow> {
        // Lucee tries `any` last, wherever it stands.
        let specific = catches.iter().find(|catch| is_of_type(&error, &catch.kind.key));
        let Some(catch) = specific.or_else(|| catches.iter().find(|catch| catch.kind.is("any")))
        else {
            return Err(point_out_near_miss(error, catches));
        };
        let exception = self.exception(&error);
        let cfcatch = literal!("CFCATCH");
        let own = catch.variable().map(|name| &*name.key).filter(|key| !key.same_key(cfcatch));
        self.now_at(catch.span);
        let outer = self.swap_provided(cfcatch, Some(exception.clone()))?;
        let shadowed = match own {
            Some(key) => self.swap_provided(key, Some(exception.clone()))?,
            None if catch.variable().is_none() => {
                self.assign(&catch.target, exception.clone()).map(|()| None)?
            }
            None => None,
        };
        self.context.caught.push((error, exception));
        let outcome = self.block(&catch.body);
        self.context.caught.pop();
        self.swap_provided(cfcatch, outer)?;
        own.map(|key| self.swap_provided(key, shadowed)).transpose()?;
        outcome
    }

    #[cold]
    pub(super) fn rethrow(&self) -> Error {
        let Some((mut error, exception)) = self.context.caught.last().cloned() else {
            return Error::application("rethrow can only be used inside a catch block");
        };
        let text = |key| Some(exception.as_struct()?.get(key)?.to_text().ok()?.to_string());
        error.message = text(literal!("message")).unwrap_or_default();
        error.detail = text(literal!("detail")).unwrap_or_default();
        error.fields.retain(|(key, _)| *key != EARLIER);
        error.field(EARLIER, exception)
    }

    /// The error as the struct that a `catch` block gets.
    pub fn exception(&mut self, error: &Error) -> Value {
        let left = error.span.into_iter().chain(error.calls.iter().map(|call| call.span));
        let spans = left.chain(self.stack(Span::default()).skip(1).map(|(span, _)| span));
        let spans: SmallVec<[Span; 16]> = spans.take(PLACES_IN_CONTEXT).collect();
        let (mut trace, mut places) = (String::with_capacity(256), Vec::with_capacity(spans.len()));
        trace.extend([&error.kind, ": ", &error.message]);
        for (path, line, column) in spans.into_iter().filter_map(|span| self.place_of(span)) {
            trace.extend(["\n\tat ", &path, ":", itoa::Buffer::new().format(line)]);
            places.push(Value::from(Struct::from([
                (literal!("template").clone(), Value::from(path)),
                (literal!("line").clone(), line.into()),
                (literal!("column").clone(), column.into()),
                (literal!("type").clone(), literal!("cfml").into()),
            ])));
        }
        let tag_context = Array::from(places);
        let nothing = || Value::from(Text::default());
        let common = [
            (literal!("Message"), Value::from(&*error.message)),
            (literal!("Detail"), error.detail.as_str().into()),
            (literal!("type"), error.kind.as_str().into()),
            (literal!("ErrorCode"), literal!("0").into()),
            (literal!("code"), literal!("0").into()),
            (literal!("ExtendedInfo"), nothing()),
            (literal!("Extended_Info"), nothing()),
            (literal!("additional"), Struct::new().into()),
            (literal!("TagContext"), tag_context.into()),
            (literal!("StackTrace"), trace.into()),
        ];
        let mut entries = Vec::from(common.map(|(key, value)| (key.clone(), value)));
        for (key, value) in &error.fields {
            if let Some((_, place)) = entries.iter_mut().find(|(known, _)| known.as_str() == *key) {
                *place = Value::clone(value);
                continue;
            }
            match value.as_struct().filter(|_| *key == EARLIER) {
                // The trace has grown since then.
                Some(earlier) => {
                    entries.extend(earlier.entries().into_iter().filter(|(key, _)| {
                        !TRACE_KEYS.iter().any(|name| key.eq_ignore_ascii_case(name))
                    }))
                }
                None => entries.push((Text::from(*key), Value::clone(value))),
            }
        }
        Struct::from(entries).into()
    }

    /// The file, line and column of a span.
    fn place_of(&mut self, span: Span) -> Option<(Text, usize, usize)> {
        /// Only evaluated text has no end of places.
        const KEPT: usize = 4096;
        let places = &mut self.context.places;
        if places.len() == KEPT {
            places.clear();
        }
        let locate = || {
            let at = span.locate()?;
            Some(((*at.source.path().to_string_lossy()).into(), at.line(), at.column()))
        };
        places.entry(span).or_insert_with(locate).clone()
    }
}

/// The field that holds the struct which a `catch` block had, and may have changed, before it threw
/// the error again.
const EARLIER: &str = "earlier";

const TRACE_KEYS: [&str; 2] = ["TagContext", "StackTrace"];

/// An error in a deep recursion would otherwise cost as much to catch as the recursion is deep.
const PLACES_IN_CONTEXT: usize = 64;

/// A custom type also matches by its leading parts: `app` catches `app.stock.empty`. One of Java's
/// matches by its superclasses, and those catch none of CFML's own errors.
fn is_of_type(error: &Error, wanted: &str) -> bool {
    let (kind, is_wanted) = (&*error.kind, |kind| caseless_eq(kind, wanted));
    if ["java.", "javax.", "lucee.runtime."].iter().any(|package| kind.starts_with(package)) {
        return std::iter::successors(Some(kind), |class| superclass(class)).any(is_wanted);
    }
    kind.match_indices('.').map(|(end, _)| &kind[..end]).chain([kind]).any(is_wanted)
}

/// For the classes that cfmini throws, less the steps that pages have no use for.
fn superclass(class: &str) -> Option<&'static str> {
    Some(match class.rsplit('.').next()? {
        "Throwable" => return None,
        "Exception" | "Error" => "java.lang.Throwable",
        "StackOverflowError" => "java.lang.Error",
        "StringIndexOutOfBoundsException" => "java.lang.IndexOutOfBoundsException",
        "NumberFormatException" | "PatternSyntaxException" | "InvalidParameterException" => {
            "java.lang.IllegalArgumentException"
        }
        "ArithmeticException"
        | "IllegalArgumentException"
        | "IndexOutOfBoundsException"
        | "NullPointerException" => "java.lang.RuntimeException",
        _ => "java.lang.Exception",
    })
}

fn point_out_near_miss(error: Error, catches: &[Catch]) -> Error {
    let is_near_miss =
        |catch: &&Catch| catch.kind.key.contains("LOCK") || catch.kind.key.contains("TIMEOUT");
    match catches.iter().find(is_near_miss).filter(|_| error.kind == "lock") {
        Some(catch) => error
            .label(catch.span, format!("a lock's error never has the type `{}`", catch.kind))
            .hint("catch it with type=\"lock\""),
        None => error,
    }
}

/// The error that `throw(object = e)` means.
pub(super) fn error_from(exception: &Struct) -> Result<Error> {
    let text = |key| exception.get(key).unwrap_or_default().to_text().map(|text| text.to_string());
    let kind = Some(text(literal!("type"))?).filter(|kind| !kind.is_empty());
    let kind = kind.unwrap_or_else(|| "application".into());
    let error = Error::new(kind, text(literal!("message"))?).detail(text(literal!("detail"))?);
    let error = error.field(EARLIER, exception.clone());
    let trace = TRACE_KEYS.into_iter().filter_map(|key| Some((key, exception.get(&key.into())?)));
    Ok(trace.fold(error, |error, (key, value)| error.field(key, value)))
}
