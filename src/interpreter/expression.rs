//! Expressions: the general path, which serves any node, and those kinds that need no file of their own.

use std::sync::Arc;

use super::Frame;
use super::operators::operate;
use super::routes::{Routed, misrouted};
use crate::heap::push_str;
use crate::syntax::tree::{self, Expr, ExprKind, Key};
use crate::text::{Name, Text};
use crate::value::{Array, At, Captured, Draft, Error, Function, Result, Role, Struct, Value};

impl Frame<'_> {
    #[inline(always)]
    pub(super) fn eval(&mut self, expr: &Expr) -> Result<Value> {
        match &expr.kind {
            ExprKind::Slot(slot) if let Some(value) = self.in_slot(slot) => Ok(value.clone()),
            _ => self.eval_routed(expr),
        }
    }

    /// As `eval`, for a node that is most often a constant.
    #[inline(always)]
    pub(super) fn eval_literal_or_any(&mut self, expr: &Expr) -> Result<Value> {
        self.glance_text(expr).map_or_else(|| self.eval_routed(expr), Ok)
    }

    /// As `eval`, for a node that is unlikely to be a bare variable.
    #[inline(always)]
    pub(super) fn eval_routed(&mut self, expr: &Expr) -> Result<Value> {
        self.routed(expr).ok_or_else(|| self.take_failure())
    }

    #[inline(never)]
    pub(super) fn eval_any(&mut self, expr: &Expr) -> Result<Value> {
        match &expr.kind {
            ExprKind::Null => Ok(Value::Null),
            ExprKind::Bool(truth) => Ok((*truth).into()),
            ExprKind::Number(number) => Ok((*number).into()),
            ExprKind::Text(text) => Ok(Value::Text(Text::clone(text))),
            ExprKind::Concat(_) => self.concat(expr),
            ExprKind::Array(_) => self.array(expr),
            ExprKind::Struct { .. } => self.structure(expr),
            ExprKind::Closure(definition) => self.closure(definition),
            ExprKind::InlineComponent(template) => self.new_inline(template, expr.span),
            ExprKind::Variable(site) => self.variable(site, expr.span),
            ExprKind::Slot(slot) => self.slot(slot, expr.span),
            ExprKind::Scope(scope) => self.scope_value(*scope, expr.span),
            ExprKind::Member { safe: true, .. } => self.probe(expr).map(Option::unwrap_or_default),
            ExprKind::Member { .. } => self.member_expression(expr),
            ExprKind::Index { .. } => self.index_expression(expr),
            ExprKind::Static { component, name } => self.static_member(component, name, expr.span),
            ExprKind::Call(call) => self.call_any(call, expr.span),
            ExprKind::New(new) => self.new_expression(new, expr.span),
            ExprKind::Arithmetic(..) | ExprKind::Compare(..) => {
                operate(self, expr).ok_or_else(|| self.take_failure())
            }
            ExprKind::Negate(_) => self.negate(expr),
            ExprKind::Logic(..) => self.logic(expr),
            ExprKind::Not(_) => self.not(expr),
            ExprKind::Ternary(_) => self.ternary(expr).ok_or_else(|| self.take_failure()),
            ExprKind::Elvis(..) => self.elvis(expr),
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
    pub(super) fn ternary(&mut self, expr: &Expr) -> Routed {
        let ExprKind::Ternary(parts) = &expr.kind else { misrouted() };
        let [condition, yes, no] = &**parts;
        let holds = self.truth(condition);
        if !self.route_result(holds)? {
            return self.routed(no);
        }
        // This keeps it a branch, which the processor can run ahead of the test.
        std::hint::cold_path();
        self.routed(yes)
    }

    #[inline(always)]
    pub(super) fn text(&mut self, expr: &Expr) -> Result<Text> {
        #[inline(never)]
        fn converted(value: Value, expr: &Expr) -> Result<Text> {
            value.to_text().at(expr.span)
        }
        if let ExprKind::Text(text) = &expr.kind {
            return Ok(Text::clone(text));
        }
        match self.eval(expr)? {
            Value::Text(text) => Ok(text),
            other => converted(other, expr),
        }
    }

    #[inline(always)]
    pub(super) fn elvis(&mut self, expr: &Expr) -> Result<Value> {
        let ExprKind::Elvis(first, fallback) = &expr.kind else { misrouted() };
        match self.probe(first) {
            Ok(Some(value)) => Ok(value),
            // Where the path has a call in it, Lucee takes any error for a missing value.
            Err(error) if error.ending.is_some() || !has_call(first) => Err(error),
            _ => self.eval(fallback),
        }
    }

    #[inline(always)]
    pub(super) fn concat(&mut self, expr: &Expr) -> Result<Value> {
        let ExprKind::Concat(parts) = &expr.kind else { misrouted() };
        let [head, tail] = &parts[..] else { return self.join(parts).map(Value::from) };
        // Two parts are the rule, and are copied only once.
        let (mut one, mut other) = (itoa::Buffer::new(), itoa::Buffer::new());
        let first = self.eval_literal_or_any(head)?;
        let Some(start) = first.plain_text(&mut one) else {
            return self.concat_after(first, head, tail);
        };
        let second = self.eval_routed(tail)?;
        let joined = match second.plain_text(&mut other) {
            Some(end) => pair(start, end),
            None => pair_with_value(start, &second),
        };
        first.discard();
        second.discard();
        joined.map(Value::from).at(&tail.span)
    }

    /// The same, where `head` gave a value that must be made text before `tail` is evaluated.
    #[inline(never)]
    fn concat_after(&mut self, first: Value, head: &Expr, tail: &Expr) -> Result<Value> {
        let start = first.to_text().at(head.span)?;
        pair(&start, &self.text(tail)?).map(Value::from).at(tail.span)
    }

    #[inline(never)]
    pub(super) fn join(&mut self, parts: &[Expr]) -> Result<Text> {
        let start = self.context.scratch.len();
        self.write_parts(parts).inspect_err(|_| self.context.scratch.truncate(start))?;
        let joined = Text::with_room(&self.context.scratch[start..], 0);
        self.context.scratch.truncate(start);
        Ok(joined)
    }

    #[inline(always)]
    fn write_parts(&mut self, parts: &[Expr]) -> Result<()> {
        for part in parts {
            if let ExprKind::Text(text) = &part.kind {
                push_str(&mut self.context.scratch, text);
                continue;
            }
            let value = self.eval(part)?;
            value.write_to(&mut self.context.scratch).at(&part.span)?;
            value.discard();
            Error::check_bytes(self.context.scratch.len()).at(&part.span)?;
        }
        Ok(())
    }

    #[inline(always)]
    pub(super) fn array(&mut self, expr: &Expr) -> Result<Value> {
        let ExprKind::Array(elements) = &expr.kind else { misrouted() };
        let mut values = Vec::with_capacity(elements.len());
        for element in elements {
            values.push(self.eval(element)?);
        }
        Ok(Array::from(values).into())
    }

    #[inline(always)]
    pub(super) fn structure(&mut self, expr: &Expr) -> Result<Value> {
        let ExprKind::Struct { entries, ordered } = &expr.kind else { misrouted() };
        let mut draft = Draft::new(Role::Plain, entries.len());
        for (key, value) in entries {
            let key = match key {
                Key::Name(name) => Text::clone(&name.key),
                Key::Computed(key) => self.text(key)?,
                Key::Path(path) => {
                    draft = with_path(draft, path, self.eval(value)?)?;
                    continue;
                }
            };
            draft.add(key, self.eval(value)?);
        }
        let structure = draft.finish();
        Ok(if *ordered { structure.into_ordered() } else { structure }.into())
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

#[inline(always)]
fn pair(head: &str, tail: &str) -> Result<Text> {
    Error::check_bytes(head.len() + tail.len()).map(|()| Text::pair(head, tail))
}

#[inline(never)]
fn pair_with_value(head: &str, tail: &Value) -> Result<Text> {
    pair(head, &tail.to_text()?)
}

#[cold]
fn with_path(draft: Draft, path: &[Name], value: Value) -> Result<Draft> {
    let (so_far, mut draft) = (draft.finish(), Draft::new(Role::Plain, 0));
    set_path(&so_far, path, value)?;
    so_far.entries().into_iter().for_each(|(key, value)| draft.add(key, value));
    Ok(draft)
}

/// Sets `a.b.c` in a struct literal, making the structs on the way.
fn set_path(root: &Struct, path: &[Name], value: Value) -> Result<()> {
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

fn has_call(mut path: &Expr) -> bool {
    while let ExprKind::Member { object, .. } | ExprKind::Index { object, .. } = &path.kind {
        path = object;
    }
    matches!(path.kind, ExprKind::Call(_))
}
