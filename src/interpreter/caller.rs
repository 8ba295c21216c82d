//! `caller` in a custom tag.
//!
//! As a value it is the caller's `variables`. But `caller.name` means what `name` would mean to the
//! caller, so such a path is led to the scope that has the name.

use super::Frame;
use super::routes::misrouted;
use crate::syntax::tree::{Expr, ExprKind, Scope};
use crate::text::{Hint, Text};
use crate::value::{Result, Struct, Value};

#[derive(Clone)]
pub(super) struct Caller {
    variables: Struct,
    /// `local` and `arguments`, if it is a function.
    call_scopes: Option<[Struct; 2]>,
}

impl Caller {
    pub fn of(frame: &mut Frame) -> Self {
        frame.this.inspect(|this| this.list_this());
        let call_scopes = frame.call_scopes().map(|it| [it.local.clone(), it.arguments.clone()]);
        Self { variables: frame.variables.clone(), call_scopes }
    }

    /// The function's own scope that lists the key.
    pub fn holder_of(&self, key: &Text) -> Option<&Struct> {
        self.call_scopes.iter().flatten().find(|scope| scope.lists(key, &Hint::default()))
    }

    /// The names of the function's own variables.
    pub fn locals(&self) -> impl Iterator<Item = Text> {
        self.call_scopes.iter().flatten().flat_map(|it| it.inspect(usize::MAX)).map(|(key, _)| key)
    }
}

pub(super) fn is_caller(expr: &Expr) -> bool {
    matches!(&expr.kind, ExprKind::Variable(site) if site.name.is("caller"))
}

/// Whether it is `caller.name` or `caller[name]`.
pub(super) fn is_path(expr: &Expr) -> bool {
    matches!(&expr.kind,
        ExprKind::Member { object, .. } | ExprKind::Index { object, .. } if is_caller(object))
}

impl Frame<'_> {
    /// What to look for the key in: `object`, unless the path to that is `caller` and a local has the name.
    #[inline(always)]
    pub(super) fn holder(&mut self, path: &Expr, object: Value, key: &Text) -> Result<Value> {
        if self.context.caller.is_none() || !is_caller(path) {
            return Ok(object);
        }
        self.holder_in_caller(object, key)
    }

    #[cold]
    fn holder_in_caller(&mut self, object: Value, key: &Text) -> Result<Value> {
        if let Some(scope) = Scope::named(key).filter(|&scope| is_of_request(scope)) {
            self.has_scope(scope)?;
        }
        let caller = object.as_struct().and_then(|scope| self.caller_with(scope));
        Ok(caller.and_then(|it| it.holder_of(key)).map_or(object, |scope| scope.clone().into()))
    }

    fn caller_with(&self, variables: &Struct) -> Option<&Caller> {
        self.context
            .caller
            .as_ref()
            .filter(|it| it.variables.is(variables) && !self.variables.is(variables))
    }

    /// The scope that `caller.request` or `caller.arguments` means.
    pub(super) fn callers_scope(&self, object: &Struct, key: &Text) -> Option<Value> {
        let Caller { variables, call_scopes } = self.caller_with(object)?;
        let scope = match (Scope::named(key)?, call_scopes) {
            (Scope::Variables, _) => variables,
            (Scope::Local, Some([scope, _])) | (Scope::Arguments, Some([_, scope])) => scope,
            (scope, _) => self.loaded_scope(scope).filter(|_| is_of_request(scope))?,
        };
        Some(scope.clone().into())
    }

    pub(super) fn caller_path(&mut self, expr: &Expr) -> Result<Value> {
        if self.context.caller.is_none() {
            return self.eval_any(expr);
        }
        let place = self.place(expr, false)?;
        self.load(&place, expr.span)
    }

    /// `structKeyExists(caller, key)`.
    pub(super) fn caller_has(&mut self, expr: &Expr) -> Result<Value> {
        let ExprKind::Call(call) = &expr.kind else { misrouted() };
        let (Some(_), [path, key]) = (&self.context.caller, &*call.arguments) else {
            return self.eval_any(expr);
        };
        let (object, key) = (self.eval(&path.value)?, self.text(&key.value)?);
        let holder = self.holder(&path.value, object, &key)?;
        self.now_at(expr.span);
        Ok(self.find(&holder, &key, None).is_some().into())
    }
}

/// Whether a custom tag and its caller mean the same scope by this name.
fn is_of_request(scope: Scope) -> bool {
    use Scope::{Application, Cgi, Cookie, Form, Request, Server, Session, Url};
    matches!(scope, Application | Cgi | Cookie | Form | Request | Server | Session | Url)
}
