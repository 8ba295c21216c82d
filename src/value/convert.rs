//! CFML's implicit conversions. Each `as_` says whether one exists, and each `to_` says why not.

use std::cell::RefCell;

use super::{Date, Error, Result, Timespan, Value, number};
use crate::heap::{push_if_room, push_str};
use crate::recent::Recent;
use crate::text::Text;
use crate::{limits, literal};

/// `true`, `false`, `yes` or `no`.
pub(super) fn boolean_word(text: &str) -> Option<bool> {
    if let "true" | "false" = text {
        return Some(text == "true");
    }
    let text = text.trim_ascii();
    let (word, truth) = match text.len() {
        2 => ("no", false),
        3 => ("yes", true),
        4 => ("true", true),
        _ => ("false", false),
    };
    word.eq_ignore_ascii_case(text).then_some(truth)
}

/// A number that is used as a key is often used several times over, and then finds its key by the
/// hint in its text.
fn spell_whole(whole: u64) -> Text {
    const KEPT: usize = 64;
    thread_local! {
        /// One for each remainder, which spares a search.
        static RECENT: RefCell<[Recent<(u64, Text), 1>; KEPT]> =
            const { RefCell::new([const { Recent::new() }; KEPT]) };
    }
    RECENT.with_borrow_mut(|recent| {
        let spell = || (whole, itoa::Buffer::new().format(whole).into());
        recent[whole as usize % KEPT].find_or_add(|(known, _)| *known == whole, spell).1.clone()
    })
}

/// Appends to a string that may grow to many times the size of any input.
#[inline(always)]
pub fn append(string: &mut String, part: &str) -> Result<()> {
    #[cold]
    fn grow_and_push(string: &mut String, part: &str) -> Result<()> {
        let more = part.len();
        Error::check_bytes(string.len() + more)?;
        // A short string takes long steps: room that is never written costs no memory, and each
        // copy that is left behind does.
        let step = if string.len() < 64 << 10 { string.len() * 7 } else { string.len() };
        // Growth stops at the limit, so that what fits is always within it.
        string.reserve_exact(more.max(step).max(256).min(limits::TEXT_BYTES - string.len()));
        string.push_str(part);
        Ok(())
    }
    if push_if_room(string, part) { Ok(()) } else { grow_and_push(string, part) }
}

impl Value {
    #[inline(always)]
    pub fn to_text(&self) -> Result<Text> {
        match self {
            Self::Text(text) => Ok(text.clone()),
            other => other.spell_out(),
        }
    }

    #[inline(never)]
    fn spell_out(&self) -> Result<Text> {
        match self {
            Self::Bool(truth) if truth.get() => Ok(literal!("true").clone()),
            Self::Bool(_) => Ok(literal!("false").clone()),
            Self::Number(number) if let Some(whole) = number::whole(number.get()) => {
                Ok(spell_whole(whole))
            }
            _ => {
                let mut text = String::with_capacity(24);
                self.write_to(&mut text).map(|()| text.into())
            }
        }
    }

    /// The text of a string or a whole number, which takes no allocation.
    #[inline(always)]
    pub fn plain_text<'t>(&'t self, digits: &'t mut itoa::Buffer) -> Option<&'t str> {
        match self {
            Self::Text(text) => Some(text),
            Self::Number(number) => Some(digits.format(number::whole(number.get())?)),
            _ => None,
        }
    }

    /// Appends the value as text, without making a string of it first.
    #[inline(always)]
    pub fn write_to(&self, out: &mut String) -> Result<()> {
        match self {
            Self::Text(text) => push_str(out, text),
            Self::Number(number) => number::write(out, number.get()),
            other => return other.write_rarer(out),
        }
        Ok(())
    }

    #[inline(never)]
    fn write_rarer(&self, out: &mut String) -> Result<()> {
        match self {
            Self::Bool(truth) => out.push_str(if truth.get() { "true" } else { "false" }),
            Self::Null => {}
            Self::Date(date) => out.push_str(&date.to_string()),
            Self::Timespan(span) => number::write(out, span.days()),
            Self::Binary(bytes) => out.push_str(&String::from_utf8_lossy(bytes)),
            Self::Object(object) if let Some(simple) = object.simple() => simple.write_to(out)?,
            _ => return Err(self.no_text()),
        }
        Ok(())
    }

    #[cold]
    fn no_text(&self) -> Error {
        let name = self.type_name();
        match self {
            Self::Component(component) => Error::expression(format!(
                "Can't cast Component [{}] to String",
                component.class().name()
            )),
            Self::Array(_) | Self::Struct(_) | Self::Query(_) => Error::expression(format!(
                "Can't cast Complex Object Type [{name}] to String"
            ))
            .detail(format!(
                "Use Built-In-Function \"serialize({name}):String\" to create a String from {name}"
            )),
            _ => self.cannot_cast("string"),
        }
    }

    pub fn as_number(&self) -> Option<f64> {
        match self {
            Self::Number(number) => Some(number.get()),
            Self::Bool(truth) => Some(f64::from(truth.get())),
            Self::Null => Some(0.0),
            Self::Date(date) => Some(date.days()),
            Self::Timespan(span) => Some(span.days()),
            Self::Text(text) => number::parse(text)
                .or_else(|| boolean_word(text).map(f64::from))
                .or_else(|| Date::parse(text).map(Date::days)),
            Self::Object(object) => object.simple()?.as_number(),
            _ => None,
        }
    }

    #[inline(always)]
    pub fn to_number(&self) -> Result<f64> {
        match self {
            Self::Number(number) => Ok(number.get()),
            Self::Null => Ok(0.0),
            other => other.cast_to_number(),
        }
    }

    #[inline(never)]
    fn cast_to_number(&self) -> Result<f64> {
        self.as_number().ok_or_else(|| self.no_number())
    }

    #[cold]
    fn no_number(&self) -> Error {
        Error::expression(match self {
            Self::Text(text) if text.is_empty() => {
                "can't cast empty string to a number value".into()
            }
            Self::Text(text) => format!("can't cast [{text}] string to a number value"),
            Self::Struct(_) => "can't cast Complex Object Type [Struct] to a number value".into(),
            _ => format!("Can't cast Complex Object Type [{}] to a number value", self.type_name()),
        })
    }

    /// As `isNumeric` sees it: a number, or text that spells one.
    pub fn is_numeric(&self) -> bool {
        match self {
            Self::Number(_) => true,
            Self::Text(text) => number::parse(text).is_some(),
            _ => false,
        }
    }

    /// A numeric value or a timespan, for what takes a number but not a date or a boolean.
    pub fn is_quantity(&self) -> bool {
        self.is_numeric() || matches!(self, Self::Timespan(_))
    }

    pub fn as_bool(&self) -> Option<bool> {
        match self {
            Self::Bool(truth) => Some(truth.get()),
            Self::Number(number) => Some(number.get() != 0.0),
            Self::Timespan(span) => Some(span.millis() != 0),
            Self::Null => Some(false),
            Self::Text(text) => {
                boolean_word(text).or_else(|| number::parse(text).map(|n| n != 0.0))
            }
            _ => None,
        }
    }

    #[inline(always)]
    pub fn to_bool(&self) -> Result<bool> {
        match self {
            Self::Bool(truth) => Ok(truth.get()),
            Self::Null => Ok(false),
            other => other.cast_to_bool(),
        }
    }

    #[inline(never)]
    fn cast_to_bool(&self) -> Result<bool> {
        // Text that spells a date counts as its number of days, though a date itself does not.
        let by_date = || Some(Date::parse(self.as_text()?)?.days() != 0.0);
        self.as_bool().or_else(by_date).ok_or_else(|| self.no_bool())
    }

    #[cold]
    fn no_bool(&self) -> Error {
        Error::expression(match self {
            Self::Text(text) => format!("Can't cast String [{text}] to a boolean"),
            _ => {
                format!("Can't cast Complex Object Type [{}] to a boolean value", self.type_name())
            }
        })
    }

    pub fn as_date(&self) -> Option<Date> {
        match self {
            Self::Date(date) => Some(*date),
            Self::Number(days) => Date::from_days(days.get()),
            Self::Timespan(span) => Date::from_days(span.days()),
            Self::Text(text) => Date::parse(text).or_else(|| Date::from_days(number::parse(text)?)),
            _ => None,
        }
    }

    pub fn to_date(&self) -> Result<Date> {
        self.as_date().ok_or_else(|| match self {
            Self::Text(text) => Error::expression(format!("can't cast [{text}] to date value")),
            _ => self.cannot_cast("date"),
        })
    }

    pub fn to_timespan(&self) -> Result<Timespan> {
        match self {
            Self::Timespan(span) => Ok(*span),
            Self::Text(list) if let Some(span) = Timespan::parse(list) => Ok(span),
            days => days.to_number().map(Timespan::from_days),
        }
    }

    /// The value as Lucee's cast messages describe it: `String [x]` or `Object type [Array]`.
    pub fn cast_subject(&self) -> String {
        match self {
            Self::Text(text) => format!("String [{text}]"),
            Self::Function(function) => {
                format!("Object type [user defined function ({})]", function.name())
            }
            Self::Component(component) => {
                format!("Object type [Component {}]", component.class().name())
            }
            other => format!("Object type [{}]", other.type_name()),
        }
    }

    #[cold]
    pub fn cannot_cast(&self, wanted: &str) -> Error {
        Error::expression(format!(
            "Can't cast {} to a value of type [{wanted}]",
            self.cast_subject()
        ))
    }
}
