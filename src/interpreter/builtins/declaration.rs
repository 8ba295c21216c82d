//! How a built-in is declared. Argument checks, member calls, completion and the reference page
//! all come from this one declaration.

use crate::interpreter::{Args, Frame, Signature};
use crate::value::{Result, Value};

pub type Run = fn(&mut Frame, &Args) -> Result<Value>;

#[derive(Clone, Copy)]
pub struct Builtin {
    pub signature: Signature,
    pub members: &'static [Member],
    pub first_argument: Evaluation,
    pub shortcut: Option<Shortcut>,
    pub run: Run,
}

/// The commonest case of a function that does so little that calling `run` would be most of its time.
/// It has no effect, and gives `None` for whatever `run` must deal with.
#[derive(Clone, Copy)]
pub enum Shortcut {
    Unary(fn(&Value) -> Option<Value>),
    Binary(fn(&Value, &Value) -> Option<Value>),
    Ternary(fn(&Value, &Value, &Value) -> Option<Value>),
}

impl Shortcut {
    #[inline(always)]
    pub fn run(self, values: &[Value]) -> Option<Value> {
        match (self, values) {
            (Self::Unary(shortcut), [only]) => shortcut(only),
            (Self::Binary(shortcut), [first, second]) => shortcut(first, second),
            (Self::Ternary(shortcut), [first, second, third]) => shortcut(first, second, third),
            _ => None,
        }
    }
}

/// How an argument's expression is evaluated.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Evaluation {
    Plain,
    /// What does not exist is null, as `isNull` needs.
    Quiet,
    /// `query.name` is the whole column as an array, as `valueList` needs.
    Column,
}

/// Declares a function with Lucee's names for its required and its optional parameters.
pub const fn builtin(
    name: &'static str,
    required: &'static [&'static str],
    optional: &'static [&'static str],
    run: Run,
) -> Builtin {
    let signature = Signature { name, required, optional, open: false, is_tag: false };
    Builtin { signature, members: &[], first_argument: Evaluation::Plain, shortcut: None, run }
}

impl Builtin {
    pub const fn members(mut self, members: &'static [Member]) -> Self {
        self.members = members;
        self
    }

    pub const fn first_argument(mut self, evaluation: Evaluation) -> Self {
        self.first_argument = evaluation;
        self
    }

    pub const fn shortcut(mut self, shortcut: Shortcut) -> Self {
        self.shortcut = Some(shortcut);
        self
    }

    /// Lets it take any further arguments.
    pub const fn open(mut self) -> Self {
        self.signature.open = true;
        self
    }
}

/// The kinds of value that have member functions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Receiver {
    String,
    Number,
    Boolean,
    Date,
    Array,
    Struct,
    Query,
}

/// A form such as `a.len()`, declared as `Receiver::Array.member("len")`.
#[derive(Clone, Copy)]
pub struct Member {
    pub receiver: Receiver,
    pub name: &'static str,
    /// Which of the function's parameters the receiver is.
    pub position: usize,
    /// Whether the call gives back the receiver in place of the function's result.
    pub chains: bool,
}

impl Receiver {
    pub const COUNT: usize = Self::Query as usize + 1;

    pub const fn member(self, name: &'static str) -> Member {
        Member { receiver: self, name, position: 0, chains: false }
    }

    #[inline(always)]
    pub fn of(value: &Value) -> Option<Self> {
        Some(match value {
            Value::Text(_) => Self::String,
            Value::Number(_) | Value::Timespan(_) => Self::Number,
            Value::Bool(_) => Self::Boolean,
            Value::Date(_) => Self::Date,
            Value::Array(_) => Self::Array,
            Value::Struct(_) => Self::Struct,
            Value::Query(_) => Self::Query,
            _ => return None,
        })
    }
}

impl Member {
    pub const fn at(mut self, position: usize) -> Self {
        self.position = position;
        self
    }

    pub const fn chained(mut self) -> Self {
        self.chains = true;
        self
    }
}
