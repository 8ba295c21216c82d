//! The syntax tree. Tag and script forms of a construct are the same node.
//!
//! The parser builds it with every `Binding` unset and none of the nodes marked "resolved". `check`
//! reads that tree; the interpreter runs it after the resolve pass has filled those in.

use std::sync::Arc;

use crate::diagnostic::{Location, Source, Span};
use crate::text::{Hint, Literal, Name};

/// What the resolve pass bound a name to: an index into a table, or `None` if the name is unknown.
pub type Binding = Option<u16>;

/// One parsed file, REPL input or evaluated string.
#[derive(Debug)]
pub struct Template {
    pub source: Arc<Source>,
    /// A page's statements, or a component's pseudo-constructor.
    pub body: Block,
    /// The named functions, which exist before the body runs. They do not appear in it.
    pub functions: Vec<Arc<Function>>,
    pub component: Option<Component>,
    /// In the article dialect, the first script string that looks as if it meant to interpolate.
    pub plain_hash: Option<Span>,
}

#[derive(Debug)]
pub struct Component {
    pub is_interface: bool,
    /// Also modifiers such as `abstract`, and `@name value` annotations from a doc comment.
    pub attributes: Vec<Attribute>,
    /// The attributes of each property. `property string id;` has a `type` and a `name`.
    pub properties: Vec<Vec<Attribute>>,
    /// All `static { … }` blocks, joined.
    pub static_body: Block,
    pub span: Span,
}

/// A named function, a closure or an arrow function, whose expression body is a `return`.
#[derive(Debug)]
pub struct Function {
    /// `None` for a closure or an arrow function.
    pub name: Option<Name>,
    pub parameters: Vec<Parameter>,
    pub returns: Type,
    pub access: Access,
    pub is_static: bool,
    /// The `output` attribute, if it is there.
    pub output: Option<bool>,
    /// `localmode="modern"` or `"true"`: assigning to an unscoped name makes a local.
    pub local_mode: bool,
    pub is_arrow: bool,
    /// Attributes and doc-comment annotations that have no field of their own.
    pub metadata: Vec<Attribute>,
    pub body: Block,
    /// The signature, without the body.
    pub span: Span,
    /// Keeps the text that spans point into, since a function can outlive its template.
    pub source: Arc<Source>,
    /// Resolved: the variables that get a slot after those of the parameters.
    pub locals: Vec<Name>,
}

impl Function {
    /// A function that is public, untyped and without parameters.
    pub fn bare(name: Option<Name>, body: Block, Location { source, span }: Location) -> Self {
        Self {
            name,
            parameters: vec![],
            returns: Type::Any,
            access: Access::Public,
            is_static: false,
            output: None,
            local_mode: false,
            is_arrow: false,
            metadata: vec![],
            body,
            span,
            source,
            locals: vec![],
        }
    }
}

#[derive(Debug)]
pub struct Parameter {
    pub name: Name,
    pub kind: Type,
    pub required: bool,
    pub default: Option<Expr>,
    pub metadata: Vec<Attribute>,
    pub span: Span,
}

/// A declared type. The commonest are told apart here, so that a call need not compare names.
#[derive(Clone, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Type {
    Any,
    Void,
    String,
    Numeric,
    Boolean,
    Array,
    Struct,
    /// `date`, `query`, `function`, `string[]`, a component's path and so on.
    Other(Name),
}

impl Type {
    pub fn named(name: &str) -> Self {
        match name.trim().to_ascii_lowercase().as_str() {
            "" | "any" => Self::Any,
            "void" => Self::Void,
            "string" => Self::String,
            "numeric" | "number" => Self::Numeric,
            "boolean" | "bool" => Self::Boolean,
            "array" => Self::Array,
            "struct" => Self::Struct,
            _ => Self::Other(Name::new(name.trim())),
        }
    }

    pub fn name(&self) -> &str {
        match self {
            Self::Any => "any",
            Self::Void => "void",
            Self::String => "string",
            Self::Numeric => "numeric",
            Self::Boolean => "boolean",
            Self::Array => "array",
            Self::Struct => "struct",
            Self::Other(name) => &name.spelled,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Private,
    Package,
    Public,
    Remote,
}

pub type Block = Vec<Stmt>;

#[derive(Debug)]
pub struct Stmt {
    pub kind: StmtKind,
    /// For a statement with a body, only its head: `<cflock …>` or `while (…)`.
    pub span: Span,
}

#[derive(Debug)]
#[repr(u8)]
pub enum StmtKind {
    /// Text between tags, exactly as Lucee would write it.
    Text {
        text: Literal,
        in_output: bool,
    },
    /// `#value#` between tags, where that interpolates.
    Print(Expr),
    /// An expression statement, or `<cfset>`.
    Expr(Expr),
    /// `if` and each `else if`, side by side; `otherwise` is empty without an `else`.
    If {
        branches: Vec<(Expr, Block)>,
        otherwise: Block,
    },
    Switch(Box<Switch>),
    Loop(Box<Loop>),
    Try(Box<Try>),
    Return(Option<Expr>),
    /// With the label of the loop to leave, if one is named.
    Break(Option<Name>),
    Continue(Option<Name>),
    Rethrow,
    /// Every other tag in any of its forms: `<cflock …>`, `lock … {}` and `cflock(…) {}`.
    Tag(Box<Tag>),
}

#[derive(Debug)]
pub struct Switch {
    pub subject: Expr,
    /// In source order. A case falls through, so each `<cfcase>` has `ends_switch` set.
    pub cases: Vec<Case>,
}

#[derive(Debug)]
pub struct Case {
    /// `None` for the default case.
    pub value: Option<Expr>,
    /// Set for `<cfcase>`, whose value is a list.
    pub delimiters: Option<Expr>,
    pub body: Block,
    /// The tag form: it does not fall through, and a `break` in it belongs to the enclosing loop.
    pub ends_switch: bool,
}

/// A script loop, or `<cfloop condition="…">`. Any other `cfloop` is a [`Tag`].
#[derive(Debug)]
pub struct Loop {
    pub label: Option<Name>,
    pub kind: LoopKind,
    pub body: Block,
}

#[derive(Debug)]
pub enum LoopKind {
    /// `for (start; condition; step)`; a `while` has the condition alone.
    For {
        start: Option<Expr>,
        condition: Option<Expr>,
        step: Option<Expr>,
    },
    DoWhile {
        condition: Expr,
    },
    /// `for (target in collection)`. With `var`, the target is an [`ExprKind::Declare`].
    ForIn {
        target: Expr,
        collection: Expr,
    },
}

#[derive(Debug)]
pub struct Try {
    pub body: Block,
    pub catches: Vec<Catch>,
    pub finally: Block,
}

#[derive(Debug)]
pub struct Catch {
    /// The catch type as written, or `any`.
    pub kind: Name,
    /// `e` in `catch (any e)`, or an [`ExprKind::Declare`]; the variable `cfcatch` for the tag.
    pub target: Expr,
    pub body: Block,
    pub span: Span,
}

impl Catch {
    /// The name that the error gets, unless the target is a longer path.
    pub fn variable(&self) -> Option<&Name> {
        let target = match &self.target.kind {
            ExprKind::Declare(declared) => declared,
            _ => &self.target,
        };
        match &target.kind {
            ExprKind::Variable(site) => Some(&site.name),
            _ => None,
        }
    }
}

#[derive(Debug)]
pub struct Tag {
    /// Without the `cf`: `lock`, `_custom`, or `prefix:name` for an imported tag.
    pub name: Name,
    /// Short script forms are spelled out: `include "a.cfm";` has a `template` attribute.
    pub attributes: Vec<Attribute>,
    pub body: Option<Block>,
    /// The opening tag.
    pub span: Span,
    pub binding: Binding,
    /// Resolved: the body of a `cfthread`, moved here because it runs as a function of its own.
    pub detached: Option<Arc<Function>>,
}

impl Tag {
    pub fn attribute(&self, name: &str) -> Option<&Attribute> {
        self.attributes.iter().find(|attribute| attribute.name.is(name))
    }
}

#[derive(Debug)]
pub struct Attribute {
    pub name: Name,
    /// `"#x#"` alone is the expression `x`, and an attribute without a value is `true`.
    pub value: Expr,
    pub span: Span,
    pub binding: Binding,
    /// Resolved, where the value spells out a variable to assign, such as a loop's `index`.
    pub target: Option<Expr>,
}

#[derive(Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
    pub route: Route,
}

/// Resolved: which of the interpreter's routines evaluate a node. The default suits any node.
#[derive(Clone, Copy, Debug, Default)]
pub struct Route {
    /// For its value.
    pub value: u8,
    /// For its effect alone.
    pub effect: u8,
    /// For a number or a test that can be worked out with no effect.
    pub formula: u8,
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
    Struct(Vec<(Key, Expr)>),
    Closure(Arc<Function>),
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
    /// Valid CFML outside the subset, described for the message: "an inline component".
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
