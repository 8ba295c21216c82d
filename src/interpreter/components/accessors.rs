//! The getters and setters that `accessors="true"` asks for, built as ordinary functions.

use std::sync::Arc;

use super::{flag, text_attribute};
use crate::diagnostic::Span;
use crate::interpreter::routes;
use crate::syntax::tree::*;
use crate::text::Name;

pub(super) fn accessors(template: &Template) -> Vec<Arc<Function>> {
    let Some(component) = &template.component else { return vec![] };
    let by_default = ["accessors", "persistent"]
        .iter()
        .any(|name| flag(&component.attributes, name) == Some(true));
    let mut functions = vec![];
    for property in component.properties.iter().filter(|_| by_default) {
        let Some(name) = text_attribute(property, "name") else { continue };
        let kind = ["validate", "type"].iter().find_map(|key| text_attribute(property, key));
        let kind = kind.map_or(Type::Any, |kind| Type::named(kind));
        let builder = Builder { name: Name::interned(name), kind, span: property[0].span };
        if flag(property, "getter") != Some(false) {
            functions.extend(builder.getter());
        }
        if flag(property, "setter") != Some(false) {
            functions.extend(match Attribute::find(property, "validateParams") {
                Some(_) => builder.unsupported_setter("`validateParams` on a property"),
                None => builder.setter(),
            });
        }
    }
    functions.into_iter().map(Arc::new).collect()
}

struct Builder {
    name: Name,
    kind: Type,
    span: Span,
}

impl Builder {
    /// `return variables?.name;`
    fn getter(&self) -> Option<Function> {
        self.function("get", [StmtKind::Return(Some(self.variable(true)))])
    }

    /// `variables.name = arguments.name; return this;`
    fn setter(&self) -> Option<Function> {
        let Self { name, kind, span } = self;
        let given = Slot { index: 0, scope: Some(Scope::Arguments), site: name.clone().into() };
        let (target, value) =
            (self.variable(false).into(), self.expr(ExprKind::Slot(given)).into());
        let assign = StmtKind::Expr(self.expr(ExprKind::Assign { target, value }));
        let this = StmtKind::Return(Some(self.expr(ExprKind::Scope(Scope::This))));
        let parameter = Parameter {
            name: name.clone(),
            kind: kind.clone(),
            required: false,
            default: Some(self.misnamed_argument()),
            metadata: vec![],
            span: *span,
        };
        Some(Function { parameters: vec![parameter], ..self.function("set", [assign, this])? })
    }

    /// `arguments[2] ?: null`, since a setter takes its one argument by any name.
    fn misnamed_argument(&self) -> Expr {
        let object = self.expr(ExprKind::Scope(Scope::Arguments)).into();
        let second = ExprKind::Index { object, index: self.expr(ExprKind::Number(2.0)).into() };
        self.expr(ExprKind::Elvis(self.expr(second).into(), self.expr(ExprKind::Null).into()))
    }

    fn unsupported_setter(&self, what: &'static str) -> Option<Function> {
        self.function("set", [StmtKind::Expr(self.expr(ExprKind::Unsupported(what)))])
    }

    fn function(&self, verb: &str, body: impl IntoIterator<Item = StmtKind>) -> Option<Function> {
        let mut letters = self.name.spelled.chars();
        let name = format!("{verb}{}{}", letters.next()?.to_uppercase(), letters.as_str());
        let body = body.into_iter().map(|kind| Stmt { kind, span: self.span }).collect();
        Some(Function::bare(Some(Name::interned(&name)), body, self.span.locate()?))
    }

    fn variable(&self, safe: bool) -> Expr {
        let object = self.expr(ExprKind::Scope(Scope::Variables)).into();
        self.expr(ExprKind::Member { object, site: self.name.clone().into(), safe })
    }

    fn expr(&self, kind: ExprKind) -> Expr {
        let expr = Expr::new(kind, self.span);
        Expr { route: routes::choose(&expr), ..expr }
    }
}
