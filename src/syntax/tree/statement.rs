//! Statements, and the tags that have no statement of their own.

use std::sync::Arc;

use super::{Binding, Expr, ExprKind, Function};
use crate::diagnostic::Span;
use crate::text::{Literal, Name};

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
    /// `<cfswitch>` compares text, so that `01` is not `1`. In script, `switch` compares as `==` does.
    pub by_text: bool,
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
    /// Resolved: whether it is written inside a tag of the same name that has a `query`.
    pub in_query_tag: bool,
}

impl Tag {
    /// Whether it repeats its body, as `<cfloop>` and `<cfoutput query="…">` do.
    pub fn is_loop(&self) -> bool {
        self.name.is("loop") || self.name.is("output") && self.attribute("query").is_some()
    }

    pub fn attribute(&self, name: &str) -> Option<&Attribute> {
        Attribute::find(&self.attributes, name)
    }
}

#[derive(Debug)]
pub struct Attribute {
    pub name: Name,
    /// `"#x#"` alone is the expression `x`, and an attribute without a value is `true`.
    pub value: Expr,
    pub span: Span,
    pub binding: Binding,
    /// Resolved, where the value spells out a variable, such as a loop's `index`.
    pub target: Option<Expr>,
}
