//! Expressions.
//!
//! There are three ways in: [`Frame::eval`] for any value, and `number` and `truth` for a place that
//! needs one of those, so that arithmetic and conditions never build a `Value`. Each fetches the
//! simplest operands inline, and calls out only for the rest.

use std::sync::Arc;

use compact_str::CompactString;

use super::Frame;
use crate::syntax::tree::{self, Expr, ExprKind, Key};
use crate::text::Text;
use crate::value::{Array, At, Captured, Error, Function, Result, Struct, Value};

impl Frame<'_> {
    #[inline(always)]
    pub(super) fn eval(&mut self, expr: &Expr) -> Result<Value> {
        if let ExprKind::Slot(slot) = &expr.kind
            && let Some(value) = self.in_slot(slot)
        {
            return Ok(value.clone());
        }
        self.eval_compound(expr)
    }

    fn eval_compound(&mut self, expr: &Expr) -> Result<Value> {
        match &expr.kind {
            ExprKind::Null => Ok(Value::Null),
            ExprKind::Bool(truth) => Ok(Value::Bool(*truth)),
            ExprKind::Number(number) => Ok(Value::Number(*number)),
            ExprKind::Text(text) => Ok(Value::Text(Text::clone(text))),
            ExprKind::Concat(parts) => self.concat(parts),
            ExprKind::Array(elements) => self.array(elements),
            ExprKind::Struct(entries) => self.structure(entries),
            ExprKind::Closure(definition) => Ok(self.closure(definition)),
            ExprKind::Variable(site) => self.variable(site, expr.span),
            ExprKind::Slot(slot) => self.empty_slot(slot, expr.span),
            ExprKind::Scope(scope) => self.scope_value(*scope, expr.span),
            ExprKind::Member { safe: true, .. } => self.probe(expr).map(Option::unwrap_or_default),
            ExprKind::Member { object, site, .. } => self.member(object, site, expr.span),
            ExprKind::Index { object, index } => self.index(object, index, expr.span),
            ExprKind::Static { component, name } => self.static_member(component, name, expr.span),
            ExprKind::Call(call) => self.call_expression(call, expr.span),
            ExprKind::New(new) => self.new_expression(new, expr.span),
            ExprKind::Arithmetic(..) | ExprKind::Negate(_) => self.compute(expr).map(Value::Number),
            ExprKind::Compare(..) | ExprKind::Logic(..) | ExprKind::Not(_) => {
                self.truth(expr).map(Value::Bool)
            }
            ExprKind::Ternary(parts) => {
                let chosen = self.choose(parts)?;
                self.operand(chosen)
            }
            ExprKind::Elvis(first, fallback) => self.elvis(first, fallback),
            ExprKind::Assign { .. }
            | ExprKind::Update { .. }
            | ExprKind::Append { .. }
            | ExprKind::Increment { .. } => self.assignment(expr),
            ExprKind::Declare(path) => self.eval_compound(path),
            ExprKind::Unsupported(what) => Err(unsupported(what, expr)),
        }
    }

    /// Evaluates something that is likely to be a number.
    #[inline(always)]
    pub(super) fn operand(&mut self, expr: &Expr) -> Result<Value> {
        match self.ready_number(expr) {
            Some(number) => Ok(Value::Number(number)),
            None if matches!(expr.kind, ExprKind::Arithmetic(..)) => {
                self.compute(expr).map(Value::Number)
            }
            None => self.eval(expr),
        }
    }

    /// The value of a literal or a variable that is a number within easy reach.
    #[inline(always)]
    pub(super) fn ready_number(&self, expr: &Expr) -> Option<f64> {
        match &expr.kind {
            ExprKind::Slot(slot) => match self.slots.get(slot.index as usize) {
                Some(Some(Value::Number(number))) => Some(*number),
                _ => None,
            },
            ExprKind::Number(number) => Some(*number),
            ExprKind::Variable(site) => self.page_number(site, |number| *number),
            _ => None,
        }
    }

    #[inline(always)]
    pub(super) fn choose<'e>(&mut self, [condition, yes, no]: &'e [Expr; 3]) -> Result<&'e Expr> {
        Ok(if self.truth(condition)? { yes } else { no })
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

    #[inline(never)]
    fn concat(&mut self, parts: &[Expr]) -> Result<Value> {
        self.join(parts).map(Value::from)
    }

    pub(super) fn join(&mut self, parts: &[Expr]) -> Result<CompactString> {
        let mut joined = CompactString::default();
        for part in parts {
            match &part.kind {
                ExprKind::Text(text) => joined.push_str(text),
                _ => self.operand(part)?.write_to(&mut joined).at(part.span)?,
            }
            Error::check_bytes(joined.len()).at(part.span)?;
        }
        Ok(joined)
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
        let mut pairs = smallvec::SmallVec::<[(Text, Value); 8]>::new();
        for (key, value) in entries {
            let key = match key {
                Key::Name(name) => Text::clone(&name.key),
                Key::Computed(key) => self.text(key)?,
                Key::Path(path) => {
                    let value = self.eval(value)?;
                    let so_far = Struct::from_iter(pairs);
                    set_path(&so_far, path, value)?;
                    pairs = so_far.entries().into();
                    continue;
                }
            };
            pairs.push((key, self.eval(value)?));
        }
        Ok(Struct::from_iter(pairs).into())
    }

    #[inline(never)]
    fn closure(&mut self, definition: &Arc<tree::Function>) -> Value {
        // A named function inside another is no closure.
        if definition.name.is_some() {
            return Function::new(definition.clone(), self.home.cloned(), None).into();
        }
        let own = self.call_scopes().map(|scopes| [scopes.local.clone(), scopes.arguments.clone()]);
        let scopes = own.into_iter().flatten().chain(self.captured.iter().cloned()).collect();
        let captured =
            Captured { scopes, variables: self.variables.clone(), this: self.this.cloned() };
        Function::new(definition.clone(), self.home.cloned(), Some(captured)).into()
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

#[cold]
fn unsupported(what: &str, expr: &Expr) -> Error {
    Error::unsupported(what).at(expr.span)
}
