//! What the whole of one parse shares. Each family of constructs adds its methods in its own file.

use std::mem;
use std::sync::Arc;

use compact_str::CompactString;
use foldhash::{HashMap, HashSet};

use super::encoding::Survey;
use super::error::syntax_error;
use super::tree::{Argument, Attribute, Block, Call, Expr, ExprKind, Function, Template};
use super::{Dialect, Result};
use crate::diagnostic::{Diagnostic, Source, Span};
use crate::limits::TREE_DEPTH;
use crate::text::{Literal, Name};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    PageFile,
    ComponentFile,
    /// Typed or computed text. Its names are not interned, since a process may see any number of them.
    Snippet,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Tags,
    Script,
}

/// A construct that decides what may be written inside it.
#[derive(PartialEq, Eq)]
pub enum Context {
    Component,
    Static,
    Function,
    Thread,
    /// With its label.
    Loop(Option<Name>),
    Switch,
    Try,
}

/// What is declared among the statements of a page or component, and does not stay among them.
#[derive(Default)]
pub struct Declarations {
    pub functions: Vec<Arc<Function>>,
    pub properties: Vec<Vec<Attribute>>,
    pub static_body: Block,
    pub finals: Vec<Name>,
    pub private_statics: Vec<Name>,
}

pub struct Builder<'s> {
    pub source: &'s Arc<Source>,
    pub dialect: Dialect,
    pub origin: Origin,
    pub declarations: Declarations,
    /// The whole of a component's file, once the component has been read.
    pub component: Option<Template>,
    /// From the outermost to the innermost.
    pub contexts: Vec<Context>,
    /// The prefixes that `<cfimport>` has named so far, in lower case.
    pub tag_prefixes: HashSet<String>,
    /// How many islands of tags are open.
    pub islands: usize,
    /// Whether `#` interpolates around the script being built, and so in its islands.
    pub script_in_output: bool,
    /// The `encodeFor` of the nearest `<cfoutput>` that has one.
    pub encode_for: Option<String>,
    /// See [`Template::plain_hash`].
    pub plain_hash: Option<Span>,
    /// Whether the error is that the text ended too soon.
    pub ran_out: bool,
    /// The condition of a `<cfloop>` is parsed from an unescaped copy. All its nodes get this span.
    pub copied_from: Span,
    /// Set while a file is read only to learn how to decode it.
    pub survey: Option<Survey>,
    names: HashMap<CompactString, Name>,
    /// How far below the root the node being built is, and its deepest descendant so far.
    depth: usize,
    deepest: usize,
}

impl<'s> Builder<'s> {
    pub fn new(source: &'s Arc<Source>, dialect: Dialect, origin: Origin) -> Self {
        Self {
            source,
            dialect,
            origin,
            declarations: Declarations::default(),
            component: None,
            contexts: vec![],
            tag_prefixes: HashSet::default(),
            islands: 0,
            script_in_output: false,
            encode_for: None,
            plain_hash: None,
            ran_out: false,
            copied_from: Span::default(),
            survey: None,
            names: HashMap::default(),
            depth: 0,
            deepest: 0,
        }
    }

    pub fn template(&mut self, form: Form) -> Result<Template> {
        let text = self.source.text();
        let body = match form {
            Form::Tags => self.markup(text)?,
            Form::Script => self.whole_script(text)?,
        };
        if self.origin == Origin::ComponentFile {
            return self.finish_component(body);
        }
        let functions = mem::take(&mut self.declarations.functions);
        let (source, plain_hash) = (self.source.clone(), self.plain_hash);
        Ok(Template { source, body, functions, component: None, plain_hash })
    }

    /// Where a slice of the source lies.
    pub fn span(&self, slice: &str) -> Span {
        let text = self.source.text();
        match slice.as_ptr().addr().checked_sub(text.as_ptr().addr()) {
            Some(start) if start + slice.len() <= text.len() => {
                self.source.span(start..start + slice.len())
            }
            _ => self.copied_from,
        }
    }

    /// An expression's text in the source, or nothing if it was parsed from a copy.
    pub fn written(&self, expr: &Expr) -> &'s str {
        if expr.span == self.copied_from { "" } else { &self.source.text()[expr.span.range()] }
    }

    pub fn error(&self, slice: &str, message: impl Into<String>) -> Box<Diagnostic> {
        syntax_error(self.span(slice), message)
    }

    pub fn name(&mut self, spelled: &str) -> Name {
        if let Some(name) = self.names.get(spelled) {
            return name.clone();
        }
        let make = if self.origin == Origin::Snippet { Name::new } else { Name::interned };
        self.names.entry(spelled.into()).or_insert(make(spelled)).clone()
    }

    pub fn literal(&self, text: &str) -> Literal {
        if self.origin == Origin::Snippet { Literal::new(text) } else { Literal::interned(text) }
    }

    pub fn text(&self, text: &str, span: Span) -> Expr {
        Expr::new(ExprKind::Text(self.literal(text)), span)
    }

    /// A call that the source implies but does not spell out.
    pub fn builtin_call(&mut self, name: &str, arguments: [Expr; 2], span: Span) -> Expr {
        let callee = Expr::new(ExprKind::Variable(self.name(name).into()), span);
        let arguments = arguments.map(|value| Argument { name: None, value }).into();
        Expr::new(ExprKind::Call(Box::new(Call { callee, arguments, binding: None })), span)
    }

    pub fn within<T>(&mut self, context: Context, build: impl FnOnce(&mut Self) -> T) -> T {
        self.contexts.push(context);
        let built = build(self);
        self.contexts.pop();
        built
    }

    /// Builds something one level further down the tree.
    pub fn nested<T>(&mut self, at: Span, build: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let outer = mem::replace(&mut self.deepest, self.depth);
        self.deepen(at)?;
        self.depth += 1;
        let built = build(self);
        self.depth -= 1;
        self.deepest = self.deepest.max(outer);
        built
    }

    /// Counts a node that goes on top of all that this level has built, as `+ c` does to `a + b`.
    pub fn deepen(&mut self, at: Span) -> Result<()> {
        self.deepest += 1;
        if self.deepest > TREE_DEPTH { Err(too_deep(at)) } else { Ok(()) }
    }
}

pub fn too_deep(at: Span) -> Box<Diagnostic> {
    syntax_error(at, format!("this code is nested more than {TREE_DEPTH} levels deep"))
}
