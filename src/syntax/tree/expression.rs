//! Expressions.

use std::sync::Arc;

use super::{Binding, Function, Template};
use crate::diagnostic::Span;
use crate::text::{Hint, Literal, Name};

#[derive(Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
    pub route: Route,
}

/// Resolved: indexes into the interpreter's tables of routines, chosen once for the node's shape.
/// The default routines can evaluate any node.
#[derive(Clone, Copy, Debug, Default)]
pub struct Route {
    /// For its value.
    pub value: u8,
    /// For its effect alone.
    pub effect: u8,
}

impl Expr {
    pub fn new(kind: ExprKind, span: Span) -> Self {
        Self { kind, span, route: Route::default() }
    }

    /// The text of a string literal without interpolation.
    pub fn as_text(&self) -> Option<&Literal> {
        match &self.kind {
            ExprKind::Text(text) => Some(text),
            _ => None,
        }
    }

    /// What a path starts from: `a` in `a.b[c]`.
    pub(in crate::syntax) fn root_mut(&mut self) -> &mut Self {
        match self.kind {
            ExprKind::Member { ref mut object, .. } | ExprKind::Index { ref mut object, .. } => {
                object.root_mut()
            }
            _ => self,
        }
    }
}

#[derive(Debug)]
#[repr(u8)]
pub enum ExprKind {
    Null,
    Bool(bool),
    Number(f64),
    Text(Literal),
    /// The parts of an interpolated string, or of `a & b & c`. `"#x#"` alone is just `x`.
    Concat(Vec<Expr>),
    Array(Vec<Expr>),
    /// It is `ordered` if it is written in square brackets.
    Struct {
        entries: Vec<(Key, Expr)>,
        ordered: bool,
    },
    Closure(Arc<Function>),
    /// `new component { … }`.
    InlineComponent(Arc<Template>),
    /// An unscoped name that is not a scope's.
    Variable(Site),
    /// A scope's name at the start of a path. The parser does not ask whether it exists there.
    Scope(Scope),
    /// Resolved from `x`, `var x`, `local.x` or `arguments.x`, where `x` has a slot.
    Slot(Slot),
    /// `var x`, with a `Variable` or a path that starts with one. `var x = 1` assigns to it.
    Declare(Box<Expr>),
    /// `object.name`, or `object?.name` if `safe`.
    Member {
        object: Box<Expr>,
        site: Site,
        safe: bool,
    },
    /// `object[index]`.
    Index {
        object: Box<Expr>,
        index: Box<Expr>,
    },
    /// `path.to.Component::name`.
    Static {
        component: Literal,
        name: Name,
    },
    Call(Box<Call>),
    New(Box<New>),
    Not(Box<Expr>),
    Negate(Box<Expr>),
    Arithmetic(Arithmetic, Box<Expr>, Box<Expr>),
    Compare(Comparison, Box<Expr>, Box<Expr>),
    Logic(Logic, Box<Expr>, Box<Expr>),
    /// `condition ? a : b`.
    Ternary(Box<[Expr; 3]>),
    /// `a ?: b`.
    Elvis(Box<Expr>, Box<Expr>),
    Assign {
        target: Box<Expr>,
        value: Box<Expr>,
    },
    /// `+=` and its kin.
    Update {
        op: Arithmetic,
        target: Box<Expr>,
        value: Box<Expr>,
    },
    /// `&=`.
    Append {
        target: Box<Expr>,
        value: Box<Expr>,
    },
    /// `++` adds 1 and `--` adds -1.
    Increment {
        target: Box<Expr>,
        by: f64,
        postfix: bool,
    },
    /// Valid CFML outside the subset, described for the message: "a listener on a call".
    Unsupported(&'static str),
}

/// A place in the code that looks a name up.
#[derive(Debug)]
pub struct Site {
    pub name: Name,
    pub hint: Hint,
}

impl From<Name> for Site {
    fn from(name: Name) -> Self {
        Self { name, hint: Hint::default() }
    }
}

/// A variable of the running function. While its slot is empty, it is looked up by name.
#[derive(Debug)]
pub struct Slot {
    pub index: u32,
    /// `Local` for `var x` and `local.x`, `Arguments` for `arguments.x`, and `None` for `x`.
    pub scope: Option<Scope>,
    pub site: Site,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Scope {
    Local,
    Arguments,
    Variables,
    This,
    Super,
    Static,
    Thread,
    Cfthread,
    Request,
    Session,
    Application,
    Server,
    Url,
    Form,
    Cookie,
    Cgi,
    Client,
}

impl Scope {
    pub const ALL: [(Self, &str); 17] = [
        (Self::Local, "local"),
        (Self::Arguments, "arguments"),
        (Self::Variables, "variables"),
        (Self::This, "this"),
        (Self::Super, "super"),
        (Self::Static, "static"),
        (Self::Thread, "thread"),
        (Self::Cfthread, "cfthread"),
        (Self::Request, "request"),
        (Self::Session, "session"),
        (Self::Application, "application"),
        (Self::Server, "server"),
        (Self::Url, "url"),
        (Self::Form, "form"),
        (Self::Cookie, "cookie"),
        (Self::Cgi, "cgi"),
        (Self::Client, "client"),
    ];

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().find(|(_, word)| word.eq_ignore_ascii_case(name)).map(|(scope, _)| *scope)
    }

    pub fn name(self) -> &'static str {
        Self::ALL[self as usize].1
    }
}

/// The key in a struct literal, or the name of an argument.
#[derive(Debug)]
pub enum Key {
    Name(Name),
    /// `a.b.c`, which makes nested structs.
    Path(Vec<Name>),
    /// A quoted or otherwise computed key, which keeps its letter case.
    Computed(Expr),
}

#[derive(Debug)]
pub struct Call {
    /// A `Variable` for `f()`, a `Member` for `object.f()`, or any other expression.
    pub callee: Expr,
    pub arguments: Vec<Argument>,
    /// The built-in that the callee names.
    pub binding: Binding,
}

#[derive(Debug)]
pub struct Argument {
    pub name: Option<Key>,
    pub value: Expr,
}

#[derive(Debug)]
pub struct New {
    /// The dotted path as a `Text`, or whatever a quoted path computes.
    pub path: Expr,
    pub arguments: Vec<Argument>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
    IntegerDivide,
    Modulo,
    Power,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Identical,
    NotIdentical,
    Contains,
    DoesNotContain,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Logic {
    And,
    Or,
    Xor,
    Eqv,
    Imp,
}
