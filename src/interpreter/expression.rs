//! Expressions.
//!
//! There are three ways in: [`Frame::eval`] for any value, and `number` and `truth` for a place that
//! needs one of those, so that arithmetic and conditions never build a `Value`. Each fetches the
//! simplest operands inline, then tries a glance, and only then takes the general path.

use std::sync::Arc;

use super::Frame;
use super::formula::is_computed_number;
use crate::syntax::tree::{self, Expr, ExprKind, Key};
use crate::text::Text;
use crate::value::{Array, At, Captured, Error, Function, Result, Struct, Value};

impl Frame<'_> {
    #[inline(always)]
    pub(super) fn eval(&mut self, expr: &Expr) -> Result<Value> {
        match &expr.kind {
            ExprKind::Slot(slot) if let Some(value) = self.in_slot(slot) => Ok(value.clone()),
            ExprKind::Text(text) => Ok(Value::Text(Text::clone(text))),
            _ => self.eval_routed(expr),
        }
    }

    /// Evaluates something that is likely to be a number.
    #[inline(always)]
    pub(super) fn operand(&mut self, expr: &Expr) -> Result<Value> {
        if is_computed_number(expr) {
            let number = self.formula(expr);
            if !number.is_nan() {
                return Ok(number.into());
            }
        }
        self.eval(expr)
    }

    #[inline(never)]
    pub(super) fn eval_any(&mut self, expr: &Expr) -> Result<Value> {
        match &expr.kind {
            ExprKind::Null => Ok(Value::Null),
            ExprKind::Bool(truth) => Ok((*truth).into()),
            ExprKind::Number(number) => Ok((*number).into()),
            ExprKind::Text(text) => Ok(Value::Text(Text::clone(text))),
            ExprKind::Concat(_) => self.concat(expr),
            ExprKind::Array(elements) => self.array(elements),
            ExprKind::Struct(entries) => self.structure(entries),
            ExprKind::Closure(definition) => self.closure(definition),
            ExprKind::Variable(site) => self.variable(site, expr.span),
            ExprKind::Slot(slot) => self.slot(slot, expr.span),
            ExprKind::Scope(scope) => self.scope_value(*scope, expr.span),
            ExprKind::Member { safe: true, .. } => self.probe(expr).map(Option::unwrap_or_default),
            ExprKind::Member { object, site, .. } => self.member(object, site, expr.span),
            ExprKind::Index { object, index } => self.index(object, index, expr.span),
            ExprKind::Static { component, name } => self.static_member(component, name, expr.span),
            ExprKind::Call(call) => self.call_any(call, expr.span),
            ExprKind::New(new) => self.new_expression(new, expr.span),
            ExprKind::Arithmetic(..) | ExprKind::Negate(_) => self.number(expr).map(Value::from),
            ExprKind::Compare(..) | ExprKind::Logic(..) | ExprKind::Not(_) => {
                self.truth(expr).map(Value::from)
            }
            ExprKind::Ternary(_) => self.ternary(expr),
            ExprKind::Elvis(first, fallback) => self.elvis(first, fallback),
            ExprKind::Assign { .. }
            | ExprKind::Update { .. }
            | ExprKind::Append { .. }
            | ExprKind::Increment { .. } => self.assignment(expr),
            ExprKind::Declare(path) => self.eval(path),
            ExprKind::Unsupported(what) => Err(Error::unsupported(what).at(expr.span)),
        }
    }

    #[inline(always)]
    pub(super) fn eval_for_effect(&mut self, expr: &Expr) -> Result<()> {
        self.eval_routed(expr).map(Value::discard)
    }

    #[inline(always)]
    pub(super) fn path(&mut self, expr: &Expr) -> Result<Value> {
        match self.glance_inline(expr) {
            Some(value) => Ok(value),
            None => self.eval_any(expr),
        }
    }

    #[inline(always)]
    pub(super) fn number_value(&mut self, expr: &Expr) -> Result<Value> {
        match self.glance_number(expr) {
            Some(number) => Ok(number.into()),
            None => self.compute_inline(expr).map(Value::from),
        }
    }

    #[inline(always)]
    pub(super) fn truth_value(&mut self, expr: &Expr) -> Result<Value> {
        self.truth(expr).map(Value::from)
    }

    #[inline(always)]
    pub(super) fn ternary(&mut self, expr: &Expr) -> Result<Value> {
        let ExprKind::Ternary(parts) = &expr.kind else { return self.eval_any(expr) };
        let [condition, yes, no] = &**parts;
        if self.truth(condition)? { self.eval(yes) } else { self.operand(no) }
    }

    pub(super) fn text(&mut self, expr: &Expr) -> Result<Text> {
        match self.eval(expr)? {
            Value::Text(text) => Ok(text),
            other => other.to_text().at(expr.span),
        }
    }

    #[inline(never)]
    fn elvis(&mut self, first: &Expr, fallback: &Expr) -> Result<Value> {
        self.probe(first)?.map_or_else(|| self.eval(fallback), Ok)
    }

    #[inline]
    pub(super) fn concat(&mut self, expr: &Expr) -> Result<Value> {
        let ExprKind::Concat(parts) = &expr.kind else { return self.eval_any(expr) };
        self.join(parts, |joined| Text::from(joined)).map(Value::from)
    }

    /// Puts the parts together, and hands the whole to `finish`.
    #[inline(always)]
    pub(super) fn join<T>(&mut self, parts: &[Expr], finish: impl FnOnce(&str) -> T) -> Result<T> {
        let start = self.context.scratch.len();
        self.write_parts(parts).inspect_err(|_| self.context.scratch.truncate(start))?;
        let joined = finish(&self.context.scratch[start..]);
        self.context.scratch.truncate(start);
        Ok(joined)
    }

    #[inline(always)]
    fn write_parts(&mut self, parts: &[Expr]) -> Result<()> {
        for part in parts {
            if let ExprKind::Text(text) = &part.kind {
                self.context.scratch.push_str(text);
                continue;
            }
            let value = self.operand(part)?;
            value.write_to(&mut self.context.scratch).at(part.span)?;
            value.discard();
            Error::check_bytes(self.context.scratch.len()).at(part.span)?;
        }
        Ok(())
    }

    #[inline(never)]
    fn array(&mut self, elements: &[Expr]) -> Result<Value> {
        let mut values = Vec::with_capacity(elements.len());
        for element in elements {
            values.push(self.eval(element)?);
        }
        Ok(Array::from(values).into())
    }

    #[inline(never)]
    fn structure(&mut self, entries: &[(Key, Expr)]) -> Result<Value> {
        let mut pairs = Vec::with_capacity(entries.len());
        for (key, value) in entries {
            let key = match key {
                Key::Name(name) => Text::clone(&name.key),
                Key::Computed(key) => self.text(key)?,
                Key::Path(path) => {
                    let value = self.eval(value)?;
                    let so_far = Struct::from_iter(pairs);
                    set_path(&so_far, path, value)?;
                    pairs = so_far.entries();
                    continue;
                }
            };
            pairs.push((key, self.eval(value)?));
        }
        Ok(Struct::from_iter(pairs).into())
    }

    #[inline(never)]
    fn closure(&mut self, definition: &Arc<tree::Function>) -> Result<Value> {
        // A named function inside another is no closure.
        if definition.name.is_some() {
            return Ok(Function::new(definition.clone(), self.home.cloned(), None).into());
        }
        let own = self.call_scopes().map(|scopes| [scopes.local.clone(), scopes.arguments.clone()]);
        let scopes = own.into_iter().flatten().chain(self.captured.iter().cloned()).collect();
        let captured =
            Captured { scopes, variables: self.variables.clone(), this: self.this.cloned() };
        Ok(Function::new(definition.clone(), self.home.cloned(), Some(captured)).into())
    }
}

/// Sets `a.b.c` in a struct literal, making the structs on the way.
fn set_path(root: &Struct, path: &[crate::text::Name], value: Value) -> Result<()> {
    match path {
        [] => Ok(()),
        [last] => root.set(&last.key, value),
        [first, rest @ ..] => {
            let inner = root.get(&first.key).and_then(|inner| inner.as_struct().cloned());
            let inner = inner.unwrap_or_default();
            root.set(&first.key, inner.clone())?;
            set_path(&inner, rest, value)
        }
    }
}
