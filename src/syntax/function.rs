//! Functions: named, anonymous and arrow functions in script, and what `<cffunction>` shares.

use std::mem;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::Result;
use super::attribute::{add_missing, boolean, take, take_constant};
use super::builder::{Builder, Context, Origin};
use super::expression::Precedence;
use super::grammar::{Pair, Parts, Rule, unspaced};
use super::tree::{
    Access, Attribute, Expr, ExprKind, Function, Parameter, Scope, Stmt, StmtKind, Type,
};
use crate::diagnostic::{Location, Span};

impl Builder<'_> {
    /// A function with no name, parameters or body yet.
    pub fn blank_function(&self, span: Span) -> Function {
        Function::bare(None, vec![], Location { source: self.source.clone(), span })
    }

    pub fn named_function(
        &mut self,
        pair: Pair,
        doc_comment: Option<&str>,
    ) -> Result<Option<Stmt>> {
        let mut function = self.blank_function(self.span(pair.as_str()));
        let mut parts = Parts::of(pair);
        let (mut access, mut returns) = (None, None);
        while let Some(word) = parts.optional(Rule::word) {
            let word = word.as_str();
            match word.to_ascii_lowercase().as_str() {
                "static" => function.is_static = true,
                "abstract" | "final" => {
                    function.metadata.push(self.implied_attribute("modifier", word));
                }
                _ if access.is_none() && access_named(word).is_some() => {
                    access = access_named(word)
                }
                _ if returns.is_none() => returns = Some(Type::named(&unspaced(word))),
                _ => return Err(self.error(word, "a function has only one return type")),
            }
        }
        function.access = access.unwrap_or(Access::Public);
        function.returns = returns.unwrap_or(Type::Any);
        function.name = Some(self.name(&unspaced(parts.required().as_str())));
        self.script_function(&mut function, parts)?;
        let annotations = self.annotations(doc_comment);
        self.annotate(&mut function, annotations);
        Ok(self.declare(function))
    }

    pub fn closure(&mut self, pair: Pair) -> Result<ExprKind> {
        let mut function = self.blank_function(self.span(pair.as_str()));
        self.script_function(&mut function, Parts::of(pair))?;
        Ok(ExprKind::Closure(finished(function)))
    }

    /// `head` is what stands before `=>`, and the body comes next in `row`.
    pub fn arrow_function(&mut self, head: Pair, row: &mut Parts) -> Result<Expr> {
        let mut function = self.blank_function(self.span(head.as_str()));
        function.is_arrow = true;
        function.parameters = match head.as_rule() {
            Rule::name => vec![self.plain_parameter(head.as_str())],
            Rule::group => self.parameters(head)?,
            _ => return Err(self.error(head.as_str(), "expected parameters before `=>`")),
        };
        let end = if let Some(block) = row.optional(Rule::block) {
            let end = self.span(block.as_str());
            function.body = self.within(Context::Function, |this| this.body(block))?;
            end
        } else {
            let value = self.climb(row, Precedence::Assignment)?;
            let span = value.span;
            function.body.push(Stmt { kind: StmtKind::Return(Some(value)), span });
            span
        };
        let span = function.span.to(end);
        Ok(Expr::new(ExprKind::Closure(finished(function)), span))
    }

    /// Everything from the parameters on.
    fn script_function(&mut self, function: &mut Function, mut parts: Parts) -> Result<()> {
        let parameters = parts.required();
        function.span = function.span.to(self.span(parameters.as_str()));
        function.parameters = self.parameters(parameters)?;
        let attributes = self.attributes(&mut parts)?;
        self.configure(function, attributes)?;
        let body = parts.required();
        function.body = if body.as_rule() == Rule::java_body {
            vec![unsupported("a function written in Java", function.span)]
        } else {
            self.within(Context::Function, |this| this.body(body))?
        };
        Ok(())
    }

    fn parameters(&mut self, list: Pair) -> Result<Vec<Parameter>> {
        Parts::of(list)
            .map(|pair| match pair.as_rule() {
                Rule::parameter => self.parameter(pair),
                _ => self.parameter_read_as_expression(pair),
            })
            .collect()
    }

    fn parameter(&mut self, pair: Pair) -> Result<Parameter> {
        let span = self.span(pair.as_str());
        let mut parts = Parts::of(pair);
        let required = parts.optional(Rule::required).is_some();
        let first = parts.required().as_str();
        let (kind, name) = match parts.optional(Rule::name) {
            Some(name) => (Type::named(&unspaced(first)), name.as_str()),
            None if first.contains(['.', '[']) => {
                return Err(self.error(first, "expected a parameter's name after this type"));
            }
            None => (Type::Any, first),
        };
        let default = self.optional_expression(&mut parts)?;
        let metadata = self.attributes(&mut parts)?;
        Ok(Parameter { name: self.name(name), kind, required, default, metadata, span })
    }

    /// The first parameter of an arrow function, if it is `a` or `a = 1`.
    fn parameter_read_as_expression(&mut self, pair: Pair) -> Result<Parameter> {
        let text = pair.as_str();
        let mut row = Parts::of(pair);
        match (row.optional(Rule::name), row.next().map(|operator| operator.as_str())) {
            (Some(name), None) => Ok(self.plain_parameter(name.as_str())),
            (Some(name), Some("=")) => {
                let default = Some(self.climb(&mut row, Precedence::Assignment)?);
                Ok(Parameter { default, ..self.plain_parameter(name.as_str()) })
            }
            _ => Err(self.error(text, "expected a parameter")),
        }
    }

    fn plain_parameter(&mut self, name: &str) -> Parameter {
        let (name, span) = (self.name(name), self.span(name));
        Parameter { name, kind: Type::Any, required: false, default: None, metadata: vec![], span }
    }

    /// Moves the attributes that the interpreter acts on to their fields, and the rest to metadata.
    pub fn configure(&self, function: &mut Function, mut attributes: Vec<Attribute>) -> Result<()> {
        if let Some(output) = take(&mut attributes, "output") {
            function.output = Some(output.constant_boolean()?);
        }
        if let Some(returns) = take_constant(&mut attributes, "returnType")? {
            function.returns = Type::named(&returns);
        }
        if let Some(access) = take(&mut attributes, "access") {
            function.access = access_named(&access.constant()?)
                .ok_or_else(|| access.must_be("public, private, package or remote"))?;
        }
        if let Some(mode) = take(&mut attributes, "localMode") {
            function.local_mode = match mode.constant()?.to_ascii_lowercase().as_str() {
                "modern" | "always" => true,
                "classic" | "update" | "" => false,
                other => boolean(other).ok_or_else(|| mode.must_be("modern or classic"))?,
            };
        }
        for attribute in attributes {
            if attribute.name.is("modifier") && attribute.constant()?.eq_ignore_ascii_case("static")
            {
                function.is_static = true;
            } else {
                function.metadata.push(attribute);
            }
        }
        Ok(())
    }

    /// `@a text` is the hint of the parameter `a`, and `@a.key value` is other metadata of it.
    fn annotate(&mut self, function: &mut Function, annotations: Vec<Attribute>) {
        let mut by_parameter: HashMap<_, _> =
            function.parameters.iter().map(|parameter| (parameter.name.clone(), vec![])).collect();
        let mut own = vec![];
        for annotation in annotations {
            let spelled = annotation.name.spelled.clone();
            let (owner, key) = spelled.split_once('.').unwrap_or((&spelled, "hint"));
            match by_parameter.get_mut(&self.name(owner)) {
                Some(list) => list.push(Attribute { name: self.name(key), ..annotation }),
                None => own.push(annotation),
            }
        }
        for parameter in &mut function.parameters {
            let annotations = by_parameter.get_mut(&parameter.name).map(mem::take);
            add_missing(&mut parameter.metadata, annotations.unwrap_or_default());
        }
        add_missing(&mut function.metadata, own);
    }

    /// A named function exists from the start of its page or component. One that is declared inside
    /// another exists only once the returned statement has run.
    pub fn declare(&mut self, mut function: Function) -> Option<Stmt> {
        function.is_static |= self.contexts.last() == Some(&Context::Static);
        let function = finished(function);
        if !self.contexts.contains(&Context::Function) {
            self.declarations.functions.push(function);
            return None;
        }
        let (name, span) = (function.name.clone()?, function.span);
        let node = |kind| Box::new(Expr::new(kind, span));
        let in_this = self.origin == Origin::ComponentFile && function.access != Access::Private;
        let mut value = node(ExprKind::Closure(function));
        for scope in std::iter::once(Scope::Variables).chain(in_this.then_some(Scope::This)) {
            let (object, site) = (node(ExprKind::Scope(scope)), name.clone().into());
            let target = node(ExprKind::Member { object, site, safe: false });
            value = node(ExprKind::Assign { target, value });
        }
        Some(Stmt { kind: StmtKind::Expr(*value), span })
    }
}

/// Makes a function stop the run when it is called, if it has something outside the subset.
fn finished(mut function: Function) -> Arc<Function> {
    if let Some(cached) = Attribute::find(&function.metadata, "cachedWithin") {
        function.body.insert(0, unsupported("`cachedWithin` on a function", cached.span));
    }
    let mut seen = HashSet::default();
    let again = function.parameters.extract_if(.., |it| !seen.insert(it.name.clone())).last();
    if let Some(again) = again {
        function.body.insert(0, unsupported("a parameter that is declared twice", again.span));
    }
    Arc::new(function)
}

fn access_named(word: &str) -> Option<Access> {
    match word.to_ascii_lowercase().as_str() {
        "private" => Some(Access::Private),
        "package" => Some(Access::Package),
        "public" => Some(Access::Public),
        "remote" => Some(Access::Remote),
        _ => None,
    }
}

/// A statement that stops the run when it is reached.
pub fn unsupported(what: &'static str, span: Span) -> Stmt {
    Stmt { kind: StmtKind::Expr(Expr::new(ExprKind::Unsupported(what), span)), span }
}
