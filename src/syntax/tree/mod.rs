//! The syntax tree. Tag and script forms of a construct are the same node.
//!
//! The parser builds it with every `Binding` unset and none of the nodes marked "resolved". `check`
//! reads that tree; the interpreter runs it after the resolve pass has filled those in.

mod expression;
mod statement;

use std::sync::Arc;

pub use expression::*;
pub use statement::*;

use crate::diagnostic::{Location, Source, Span};
use crate::text::Name;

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
    /// The keys of `this` that are declared `final`.
    pub finals: Vec<Name>,
    /// The static variables that are declared `private`.
    pub private_statics: Vec<Name>,
    /// Whether it stands in an expression, and not in a file of its own.
    pub is_inline: bool,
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
    /// As it was written. Messages call one without a name `closure`.
    pub fn shown_name(&self) -> &str {
        self.name.as_ref().map_or("closure", |name| &name.spelled)
    }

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
