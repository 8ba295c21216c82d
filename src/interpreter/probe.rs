//! Reading a path quietly, as `?:`, `?.`, `isNull` and `isDefined` do.

use super::Frame;
use super::missing::no_variable;
use super::routes::misrouted;
use crate::diagnostic::Span;
use crate::syntax::parse_variable;
use crate::syntax::tree::{Expr, ExprKind, Site};
use crate::value::{Error, Result, Value};

impl Frame<'_> {
    /// Evaluates a path quietly: what does not exist, at any step, is `None`.
    #[inline(always)]
    pub(super) fn probe(&mut self, expr: &Expr) -> Result<Option<Value>> {
        match self.glance(expr) {
            Some(value) => Ok(Some(value)),
            None => self.probe_any(expr),
        }
    }

    #[inline(always)]
    pub(super) fn is_null(&mut self, expr: &Expr) -> Result<Value> {
        let ExprKind::Call(call) = &expr.kind else { misrouted() };
        Ok(self.probe(&call.arguments[0].value)?.is_none().into())
    }

    #[inline(never)]
    fn probe_any(&mut self, expr: &Expr) -> Result<Option<Value>> {
        match &expr.kind {
            ExprKind::Variable(site) => self.find_variable(site, expr.span),
            ExprKind::Slot(slot) => match self.in_slot(slot) {
                Some(value) => Ok(Some(value.clone())),
                None => self.find_beyond_slot(slot, expr.span),
            },
            ExprKind::Scope(scope) => self.find_scope(*scope, expr.span),
            ExprKind::Member { object: path, site, safe } => {
                let found = self.probe_any(path);
                let found = if *safe { or_null(found, path.span) } else { found }?;
                let Some(object) = found else { return Ok(None) };
                let object = self.holder(path, object, &site.name.key)?;
                self.now_at(&expr.span);
                Ok(self.find(&object, &site.name.key, Some(&site.hint)))
            }
            ExprKind::Index { object: path, index } => {
                let Some(object) = self.probe_any(path)? else { return Ok(None) };
                // A simple value with an index may be a query's cell, standing for its column.
                let object = if object.is_simple() { self.column_or_value(path)? } else { object };
                let index = self.probe(index)?;
                let object = match &index {
                    Some(Value::Text(key)) => self.holder(path, object, key)?,
                    _ => object,
                };
                self.now_at(&expr.span);
                Ok(index.and_then(|index| self.find_element(&object, &index)))
            }
            ExprKind::Static { component, name } => self.find_static(component, name, expr.span),
            ExprKind::Call(call) => self.probe_call(call, expr.span),
            _ => self.eval(expr).map(Value::defined),
        }
    }

    /// The value of a variable that is named in a string, as for `isDefined`.
    pub fn find_path(&mut self, path: &str) -> Result<Option<Value>> {
        let Some(path) = parse_path(path, self.context.site)? else { return Ok(None) };
        if let Some(found) = self.find_in_slots(&path) {
            return found;
        }
        self.call_scopes();
        self.probe(&path)
    }

    /// The same, where it must exist.
    pub fn require_path(&mut self, path: &str) -> Result<Value> {
        self.find_path(path)?.ok_or_else(|| no_variable(path))
    }

    /// Spares `isDefined("x")` and its like from turning the slots into structs, where they do not
    /// use the name of one.
    fn find_in_slots(&mut self, path: &Expr) -> Option<Result<Option<Value>>> {
        let mut root = path;
        while let ExprKind::Member { object, .. } | ExprKind::Index { object, .. } = &root.kind {
            if let ExprKind::Index { index, .. } = &root.kind
                && !matches!(index.kind, ExprKind::Text(_) | ExprKind::Number(_))
            {
                return None;
            }
            root = object;
        }
        if let ExprKind::Variable(Site { name, .. }) = &root.kind
            && (self.local_slot(&name.key).is_some() || self.parameter_slot(&name.key).is_some())
        {
            return None;
        }
        Some(self.probe(path))
    }
}

/// A variable that is named in a string. Lucee would also work out an index such as `[i + 1]`.
pub(super) fn parse_path(path: &str, span: Span) -> Result<Option<Expr>> {
    let is_computed = || {
        path.split_once('[').is_some_and(|(start, rest)| {
            parse_variable(start, span).is_some()
                && rest.contains(']')
                && rest.contains(['+', '-', '*', '&', '(', '['])
        })
    };
    match parse_variable(path, span) {
        None if is_computed() => {
            Err(Error::unsupported(format!("the computed index in the name [{path}]")))
        }
        parsed => Ok(parsed),
    }
}

/// Next to a `?.`, Lucee takes an error in the function that is called at `span` for null.
pub(super) fn or_null<T: Default>(result: Result<T>, span: Span) -> Result<T> {
    result.or_else(|error| match error.calls.last() {
        Some(call) if call.span == span && error.ending.is_none() => Ok(T::default()),
        _ => Err(error),
    })
}
