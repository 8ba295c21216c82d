//! Assignment in all its forms. `x++` and `x += 1` are a read and then a write, so they can race.

use compact_str::CompactString;

use super::Frame;
use super::access::{missing_key, offset};
use super::builtins;
use super::operators::{arithmetic, division_by_zero};
use super::place::Place;
use crate::diagnostic::Span;
use crate::syntax::parse_variable;
use crate::syntax::tree::{Argument, Arithmetic, Expr, ExprKind, Scope, Site};
use crate::value::{At, Error, Result, Value};

/// What an assignment adds to the end of its own target.
pub(super) enum Tail<'e> {
    Parts(&'e [Expr]),
    /// An element of a list, and the delimiter that goes before it.
    Element(&'e Expr, &'e str),
}

/// For `s = s & x` and `s = listAppend(s, x)`, where `s` is read and what is added to it.
#[inline]
pub(super) fn extension<'e>(target: &Expr, value: &'e Expr) -> Option<(&'e Expr, Tail<'e>)> {
    let (first, tail) = match &value.kind {
        ExprKind::Concat(parts) => parts.split_first().map(|(s, rest)| (s, Tail::Parts(rest)))?,
        ExprKind::Call(call)
            if let (ExprKind::Variable(_), Some(binding)) = (&call.callee.kind, call.binding)
                && builtins::function(binding).signature.name == "listAppend"
                && let [list @ Argument { name: None, .. }, element, options @ ..] =
                    &*call.arguments =>
        {
            let delimiter = match options {
                [] => ",",
                [only] => only.value.as_text().filter(|text| text.units() == 1)?,
                _ => return None,
            };
            (&list.value, Tail::Element(&element.value, delimiter))
        }
        _ => return None,
    };
    is_same_path(first, target).then_some((first, tail))
}

impl Frame<'_> {
    #[inline(always)]
    pub(super) fn increment_statement(&mut self, expr: &Expr) -> Result<()> {
        match &expr.kind {
            ExprKind::Increment { target, by, .. }
                if self.change_number(target, |n| Some(n + by)) =>
            {
                Ok(())
            }
            _ => self.assignment_statement(expr),
        }
    }

    /// `path = formula`.
    #[inline(always)]
    pub(super) fn assign_number_statement(&mut self, expr: &Expr) -> Result<()> {
        if let ExprKind::Assign { target, value } = &expr.kind
            && let new = self.formula(value)
            && !new.is_nan()
        {
            let done = self.change_number(target, |_| Some(new));
            return if done { Ok(()) } else { self.assign_any(target, new.into()) };
        }
        self.assignment_statement(expr)
    }

    /// `name = value`.
    #[inline(always)]
    pub(super) fn assign_plain_statement(&mut self, expr: &Expr) -> Result<()> {
        let ExprKind::Assign { target, value } = &expr.kind else {
            return self.assignment_statement(expr);
        };
        let value = self.eval(value)?;
        self.assign(target, value)
    }

    /// `path += formula`.
    #[inline(always)]
    pub(super) fn update_by_number_statement(&mut self, expr: &Expr) -> Result<()> {
        if let ExprKind::Update { op, target, value } = &expr.kind
            && let operand = self.formula(value)
            && !operand.is_nan()
            && self.change_number(target, |old| arithmetic(*op, old, operand))
        {
            return Ok(());
        }
        self.assignment_statement(expr)
    }

    /// `name += value`.
    #[inline(always)]
    pub(super) fn update_plain_statement(&mut self, expr: &Expr) -> Result<()> {
        if let ExprKind::Update { op, target, value } = &expr.kind
            && let old = self.formula(target)
            && !old.is_nan()
        {
            let new = arithmetic(*op, old, self.number(value)?);
            return self
                .assign(target, new.ok_or_else(|| division_by_zero(*op).at(expr.span))?.into());
        }
        self.assignment_statement(expr)
    }

    #[inline(never)]
    fn assignment_statement(&mut self, expr: &Expr) -> Result<()> {
        self.assignment(expr).map(Value::discard)
    }

    #[inline(always)]
    pub(super) fn assign(&mut self, target: &Expr, value: Value) -> Result<()> {
        match &target.kind {
            ExprKind::Slot(slot)
                if let Some(Some(place)) = self.slots.get_mut(slot.index as usize) =>
            {
                std::mem::replace(place, value).discard();
                Ok(())
            }
            _ => self.assign_any(target, value),
        }
    }

    #[inline(never)]
    fn assign_any(&mut self, target: &Expr, value: Value) -> Result<()> {
        if let ExprKind::Slot(slot) = &target.kind {
            return self.store_slot(slot, value, target.span);
        }
        if let (ExprKind::Variable(Site { name, hint }), Some(scope)) =
            (&target.kind, self.plain_variables)
        {
            self.now_at(target.span);
            return scope.store(&name.key, Some(hint), value).at(target.span);
        }
        let place = self.place(target, true)?;
        self.store(&place, value, target.span)
    }

    /// Assigns to a variable that is named in a string.
    pub fn assign_path(&mut self, path: &str, value: Value) -> Result<()> {
        let invalid = || Error::expression(format!("invalid variable name [{path}]"));
        let target = parse_variable(path, self.context.site).ok_or_else(invalid)?;
        self.call_scopes();
        self.assign_any(&target, value)
    }

    #[inline(never)]
    pub(super) fn assignment(&mut self, expr: &Expr) -> Result<Value> {
        match &expr.kind {
            // Old code starts a function with `var local = {}`, which Lucee passes over.
            ExprKind::Assign { target, value }
                if matches!(target.kind, ExprKind::Scope(Scope::Local)) && self.call.is_some() =>
            {
                self.eval(value)
            }
            ExprKind::Assign { target, value } => {
                if let Some((first, tail)) = extension(target, value) {
                    return self.append(target, first.span, tail);
                }
                let place = self.place(target, true)?;
                let value = self.operand(value)?;
                self.store(&place, value.clone(), target.span)?;
                Ok(value)
            }
            ExprKind::Append { target, value } => {
                self.append(target, target.span, Tail::Parts(std::slice::from_ref(value)))
            }
            ExprKind::Update { op, target, value } => self
                .update(target, *op, |frame| frame.number(value))
                .map(|(_, new)| new.into())
                .at(expr.span),
            ExprKind::Increment { target, by, postfix } => {
                let (old, new) = self.update(target, Arithmetic::Add, |_| Ok(*by))?;
                Ok(Value::from(if *postfix { old } else { new }))
            }
            _ => self.eval_any(expr),
        }
    }

    #[inline]
    fn update(
        &mut self,
        target: &Expr,
        op: Arithmetic,
        operand: impl FnOnce(&mut Self) -> Result<f64>,
    ) -> Result<(f64, f64)> {
        let place = self.place(target, false)?;
        let old = self.load(&place, target.span)?.into_number().at(target.span)?;
        let new = arithmetic(op, old, operand(self)?).ok_or_else(|| division_by_zero(op))?;
        self.store(&place, new.into(), target.span)?;
        Ok((old, new))
    }

    /// `s &= x` and `s = s & x`, which grow the string in place so that a loop of them is linear.
    fn append(&mut self, target: &Expr, read_at: Span, tail: Tail) -> Result<Value> {
        let place = self.place(target, false)?;
        let mut text = self.load(&place, read_at)?.to_text().at(read_at)?;
        let tail = match tail {
            Tail::Parts(parts) => self.join(parts, |tail| CompactString::from(tail))?,
            Tail::Element(element, delimiter) => {
                let mut tail = CompactString::from(if text.is_empty() { "" } else { delimiter });
                self.eval(element)?.write_to(&mut tail).at(element.span)?;
                tail
            }
        };
        Error::check_bytes(text.len() + tail.len()).at(target.span)?;
        self.now_at(target.span);
        if let Some((scope, key, hint)) = self.struct_of(&place) {
            return scope.store_joined(key, hint, text, &tail).map(Value::from).at(target.span);
        }
        if let Place::Element(object @ Value::Array(array), position) = &place
            && let Some(index) = position.as_number().and_then(|position| offset(position, || 0))
        {
            let gone = || missing_key(object, &(index + 1).to_string().into()).at(target.span);
            return array.set_joined(index, text, &tail).map(Value::from).ok_or_else(gone);
        }
        if matches!(place, Place::Slot(_)) {
            // Letting go of the old value leaves `text` its only holder.
            self.store(&place, Value::Null, target.span)?;
        }
        text.push_str(&tail);
        self.store(&place, text.clone().into(), target.span)?;
        Ok(text.into())
    }
}

/// Whether evaluating the path to this target can have no effect, so that its order is of no matter.
#[inline(always)]
pub(super) fn is_plain(target: &Expr) -> bool {
    matches!(target.kind, ExprKind::Slot(_) | ExprKind::Variable(_))
}

fn is_same_path(a: &Expr, b: &Expr) -> bool {
    match (&a.kind, &b.kind) {
        (ExprKind::Slot(a), ExprKind::Slot(b)) => a.index == b.index && a.scope == b.scope,
        (ExprKind::Variable(a), ExprKind::Variable(b)) => a.name == b.name,
        (ExprKind::Scope(a), ExprKind::Scope(b)) => a == b,
        (ExprKind::Text(a), ExprKind::Text(b)) => a == b,
        (ExprKind::Number(a), ExprKind::Number(b)) => a == b,
        (
            ExprKind::Member { object: a, site: x, .. },
            ExprKind::Member { object: b, site: y, .. },
        ) => x.name == y.name && is_same_path(a, b),
        (ExprKind::Index { object: a, index: x }, ExprKind::Index { object: b, index: y }) => {
            is_same_path(x, y) && is_same_path(a, b)
        }
        _ => false,
    }
}
