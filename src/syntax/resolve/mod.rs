//! The resolve pass: work on names that is done once, so that running code need not repeat it.
//!
//! It gives each function's variables a slot, and binds built-ins, tags and attributes to the indexes
//! that a [`Library`] knows them by.

mod rewrite;

use std::sync::Arc;

use indexmap::IndexSet;

use self::rewrite::{
    copy_arguments_passed_by_value, drop_unseen_text, intern_path, read_quoted_timeout,
    spell_out_is_defined, spell_out_local, split_listed_cases,
};
use super::parse_variable;
use super::tree::*;
use crate::text::Name;

/// What the interpreter provides.
pub trait Library {
    fn function(&self, name: &Name) -> Binding;
    fn member(&self, name: &Name) -> Binding;
    fn tag(&self, name: &Name) -> Binding;
    fn attribute(&self, tag: u16, name: &Name) -> Binding;
    /// Whether the attribute's value spells out a variable that the tag reads or assigns.
    fn is_target(&self, tag: u16, attribute: u16) -> bool;
    /// The routines for a node whose children are resolved.
    fn route(&self, expr: &Expr) -> Route;
}

pub fn resolve(template: &mut Template, library: &dyn Library) {
    let mut resolver = Resolver { library, layout: None, declaring: false, query_tags: vec![] };
    resolver.block(&mut template.body);
    template.functions.iter_mut().for_each(|function| resolver.function(function));
    if let Some(component) = &mut template.component {
        resolver.block(&mut component.static_body);
        let attributes = component.properties.iter_mut().flatten().chain(&mut component.attributes);
        attributes.for_each(|attribute| resolver.expr(&mut attribute.value));
    }
}

struct Resolver<'a> {
    library: &'a dyn Library,
    /// The variables of the function being resolved, or `None` outside any.
    layout: Option<Layout>,
    /// A function is walked twice, since a use can come before its `var`. The first walk only declares.
    declaring: bool,
    /// The names of the open tags that have a `query`, within the function being resolved.
    query_tags: Vec<Name>,
}

struct Layout {
    parameters: Vec<Name>,
    locals: IndexSet<Name>,
    local_mode: bool,
}

impl Resolver<'_> {
    fn function(&mut self, function: &mut Arc<Function>) {
        if self.declaring {
            return;
        }
        let function = Arc::get_mut(function).expect("a tree is resolved before it is shared");
        copy_arguments_passed_by_value(function);
        if function.output == Some(false) {
            drop_unseen_text(&mut function.body);
        }
        let layout = Layout {
            parameters: function.parameters.iter().map(|p| p.name.clone()).collect(),
            locals: function.locals.drain(..).collect(),
            local_mode: function.local_mode,
        };
        let outer = self.layout.replace(layout);
        let query_tags = std::mem::take(&mut self.query_tags);
        for declaring in [true, false] {
            self.declaring = declaring;
            function.parameters.iter_mut().flat_map(|p| &mut p.default).for_each(|e| self.expr(e));
            self.block(&mut function.body);
        }
        self.query_tags = query_tags;
        let layout = std::mem::replace(&mut self.layout, outer);
        function.locals = layout.into_iter().flat_map(|layout| layout.locals).collect();
    }

    fn block(&mut self, block: &mut Block) {
        block.iter_mut().for_each(|statement| self.statement(statement));
    }

    fn statement(&mut self, statement: &mut Stmt) {
        match &mut statement.kind {
            StmtKind::Print(expr) | StmtKind::Expr(expr) | StmtKind::Return(Some(expr)) => {
                self.expr(expr)
            }
            StmtKind::If { branches, otherwise } => {
                for (condition, body) in branches {
                    self.expr(condition);
                    self.block(body);
                }
                self.block(otherwise);
            }
            StmtKind::Switch(switch) => {
                self.expr(&mut switch.subject);
                split_listed_cases(&mut switch.cases);
                for case in &mut switch.cases {
                    case.value.iter_mut().chain(&mut case.delimiters).for_each(|e| self.expr(e));
                    self.block(&mut case.body);
                }
            }
            StmtKind::Loop(repeat) => {
                match &mut repeat.kind {
                    LoopKind::For { start, condition, step } => {
                        [start, condition, step].into_iter().flatten().for_each(|e| self.expr(e));
                    }
                    LoopKind::DoWhile { condition } => self.expr(condition),
                    LoopKind::ForIn { target, collection } => {
                        self.target(target);
                        self.expr(collection);
                    }
                }
                self.block(&mut repeat.body);
            }
            StmtKind::Try(attempt) => {
                self.block(&mut attempt.body);
                for catch in &mut attempt.catches {
                    self.declare(&Name::interned("cfcatch"));
                    match catch.variable() {
                        Some(name) => self.declare(name),
                        None => self.target(&mut catch.target),
                    }
                    self.block(&mut catch.body);
                }
                self.block(&mut attempt.finally);
            }
            StmtKind::Tag(tag) => self.tag(tag),
            _ => {}
        }
    }

    fn tag(&mut self, tag: &mut Tag) {
        read_quoted_timeout(tag);
        tag.binding = self.library.tag(&tag.name);
        for attribute in &mut tag.attributes {
            self.expr(&mut attribute.value);
            let Some(tag) = tag.binding else { continue };
            attribute.binding = self.library.attribute(tag, &attribute.name);
            if attribute.binding.is_some_and(|index| self.library.is_target(tag, index)) {
                let Attribute { value, span, .. } = attribute;
                attribute.target = value.as_text().and_then(|path| parse_variable(path, *span));
                attribute.target.iter_mut().for_each(intern_path);
                attribute.target.iter_mut().for_each(|target| self.target(target));
            }
        }
        if tag.name.is("lock") {
            self.declare(&Name::interned("cflock"));
        }
        let open = self.query_tags.len();
        tag.in_query_tag = self.query_tags.contains(&tag.name);
        self.query_tags.extend(tag.attribute("query").map(|_| tag.name.clone()));
        if tag.name.is("thread") {
            self.detach(tag);
        } else if let Some(body) = &mut tag.body {
            self.block(body);
        }
        self.query_tags.truncate(open);
    }

    /// Makes a thread's body a function, in which every assigned name is local.
    fn detach(&mut self, tag: &mut Tag) {
        if let Some(location) = tag.span.locate()
            && let Some(body) = tag.body.take()
        {
            let mut function = Function::bare(None, body, location);
            function.local_mode = true;
            function.locals = vec![Name::interned("attributes")];
            tag.detached = Some(Arc::new(function));
        }
        tag.detached.iter_mut().for_each(|function| self.function(function));
    }

    fn target(&mut self, target: &mut Expr) {
        if let ExprKind::Variable(site) = &target.kind
            && self.layout.as_ref().is_some_and(|layout| layout.local_mode)
        {
            self.declare(&site.name);
        }
        self.expr(target);
    }

    fn expr(&mut self, expr: &mut Expr) {
        spell_out_is_defined(expr);
        match &mut expr.kind {
            ExprKind::Concat(parts) | ExprKind::Array(parts) => {
                parts.iter_mut().for_each(|e| self.expr(e))
            }
            ExprKind::Ternary(parts) => parts.iter_mut().for_each(|e| self.expr(e)),
            ExprKind::Struct { entries, .. } => entries.iter_mut().for_each(|(key, value)| {
                self.key(key);
                self.expr(value);
            }),
            ExprKind::Closure(function) => self.function(function),
            ExprKind::InlineComponent(template) if !self.declaring => {
                let template =
                    Arc::get_mut(template).expect("a tree is resolved before it is shared");
                resolve(template, self.library);
            }
            ExprKind::Declare(_) => {
                spell_out_local(expr);
                return self.expr(expr);
            }
            ExprKind::Member { object, site, .. } => {
                if matches!(object.kind, ExprKind::Scope(Scope::Local)) {
                    self.declare(&site.name);
                }
                self.expr(object);
            }
            ExprKind::Call(call) => self.call(call),
            ExprKind::New(new) => {
                self.expr(&mut new.path);
                self.arguments(&mut new.arguments);
            }
            ExprKind::Not(operand) | ExprKind::Negate(operand) => self.expr(operand),
            ExprKind::Index { object: left, index: right }
            | ExprKind::Arithmetic(_, left, right)
            | ExprKind::Compare(_, left, right)
            | ExprKind::Logic(_, left, right)
            | ExprKind::Elvis(left, right) => {
                self.expr(left);
                self.expr(right);
            }
            ExprKind::Assign { target, value }
            | ExprKind::Update { target, value, .. }
            | ExprKind::Append { target, value } => {
                self.target(target);
                self.expr(value);
            }
            ExprKind::Increment { target, .. } => self.target(target),
            _ => {}
        }
        if let Some(slot) = self.slot(expr) {
            expr.kind = ExprKind::Slot(slot);
        }
        if !self.declaring {
            expr.route = self.library.route(expr);
        }
    }

    fn call(&mut self, call: &mut Call) {
        call.binding = match &call.callee.kind {
            ExprKind::Variable(site) => self.library.function(&site.name),
            ExprKind::Member { site, .. } => self.library.member(&site.name),
            _ => None,
        };
        // A built-in's name gets no slot: `local.keyExists()` calls no variable named `keyExists`.
        match (call.binding, &mut call.callee.kind) {
            (None, _) => self.expr(&mut call.callee),
            (Some(_), ExprKind::Member { object, .. }) => self.expr(object),
            (Some(_), _) => {}
        }
        self.arguments(&mut call.arguments);
    }

    fn arguments(&mut self, arguments: &mut [Argument]) {
        for argument in arguments {
            argument.name.iter_mut().for_each(|key| self.key(key));
            self.expr(&mut argument.value);
        }
    }

    fn key(&mut self, key: &mut Key) {
        if let Key::Computed(expr) = key {
            self.expr(expr);
        }
    }

    fn declare(&mut self, name: &Name) {
        if let Some(layout) = &mut self.layout {
            layout.locals.insert(name.clone());
        }
    }

    /// The slot of `x`, `local.x` or `arguments.x`, if it has one.
    fn slot(&self, expr: &Expr) -> Option<Slot> {
        let layout = self.layout.as_ref().filter(|_| !self.declaring)?;
        let (scope, name) = match &expr.kind {
            ExprKind::Variable(site) => (None, &site.name),
            ExprKind::Member { object, site, safe: false } => match object.kind {
                ExprKind::Scope(scope) => (Some(scope), &site.name),
                _ => return None,
            },
            _ => return None,
        };
        let local =
            || layout.locals.get_index_of(name).map(|index| index + layout.parameters.len());
        let parameter = || layout.parameters.iter().position(|other| other == name);
        let index = match scope {
            None => local().or_else(parameter),
            Some(Scope::Local) => local(),
            Some(Scope::Arguments) => parameter(),
            Some(_) => None,
        };
        Some(Slot { index: u32::try_from(index?).ok()?, scope, site: name.clone().into() })
    }
}
