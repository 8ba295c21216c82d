//! Assignment in all its forms. `x++` and `x += 1` are a read and then a write, so they can race.

use super::Frame;
use super::append::appends;
use super::arithmetic::arithmetic;
use super::place::Place;
use super::probe::parse_path;
use super::routes::misrouted;
use super::target::{InSlot, Target};
use crate::syntax::tree::{Arithmetic, Expr, ExprKind, Scope};
use crate::value::{At, Error, Result, Value};

impl Frame<'_> {
    /// `target = value`.
    #[inline(always)]
    pub(super) fn assign_statement<'e, T: Target<'e>>(&mut self, expr: &'e Expr) -> Result<()> {
        let ExprKind::Assign { target: path, value } = &expr.kind else { misrouted() };
        let target = T::of(self, path, true)?;
        let value = self.eval_routed(value)?;
        target.store(self, value, &path.span)
    }

    /// `target += value`, `target++` and their kin.
    #[inline(always)]
    pub(super) fn update_statement<'e, T: Target<'e>>(&mut self, expr: &'e Expr) -> Result<()> {
        let target = T::of(self, updated_path(expr), false)?;
        let (op, by) = self.operation(expr)?;
        let change = |old| arithmetic(op, old, by).ok();
        if target.poke(self, |value| change_number(value, change)).is_none() {
            return self.update(target.into_place(), op, by, expr).map(drop);
        }
        target.discard();
        Ok(())
    }

    /// `name++`, which ends most turns of most loops.
    #[inline(always)]
    pub(super) fn increment_statement<'e, T: Target<'e>>(&mut self, expr: &'e Expr) -> Result<()> {
        match self.increment_in_place::<T>(expr) {
            Some(_) => Ok(()),
            None => self.assignment_statement(expr),
        }
    }

    /// Gives the new value, if a glance finds a number under the name.
    #[inline(always)]
    pub(super) fn increment_in_place<'e, T: Target<'e>>(&mut self, expr: &'e Expr) -> Option<f64> {
        let ExprKind::Increment { target, by, .. } = &expr.kind else { misrouted() };
        T::of(self, target, false)
            .ok()?
            .poke(self, |value| change_number(value, |old| Some(old + by)))
    }

    /// `var local = {}`, with which old code starts a function. Lucee passes over it.
    #[inline(always)]
    pub(super) fn declare_local_statement(&mut self, expr: &Expr) -> Result<()> {
        if self.call.is_some() { Ok(()) } else { self.assignment_statement(expr) }
    }

    #[inline(never)]
    fn assignment_statement(&mut self, expr: &Expr) -> Result<()> {
        self.assignment(expr).map(Value::discard)
    }

    #[inline(always)]
    pub(super) fn assign(&mut self, target: &Expr, value: Value) -> Result<()> {
        match &target.kind {
            ExprKind::Slot(slot) => InSlot(slot).store(self, value, &target.span),
            ExprKind::Variable(site) if let Some(scope) = self.plain_variables => {
                self.store_key(scope, site, value, &target.span)
            }
            _ => self.assign_any(target, value),
        }
    }

    #[inline(never)]
    fn assign_any(&mut self, target: &Expr, value: Value) -> Result<()> {
        let place = self.place(target, true)?;
        self.store(place, value, &target.span)
    }

    /// Assigns to a variable that is named in a string.
    pub fn assign_path(&mut self, path: &str, value: Value) -> Result<()> {
        let invalid = || Error::expression(format!("invalid variable name [{path}]"));
        let target = as_spelled(parse_path(path, self.context.site)?.ok_or_else(invalid)?);
        self.call_scopes();
        self.assign_any(&target, value)
    }

    #[inline(never)]
    pub(super) fn assignment(&mut self, expr: &Expr) -> Result<Value> {
        match &expr.kind {
            ExprKind::Assign { target, value }
                if matches!(target.kind, ExprKind::Scope(Scope::Local)) && self.call.is_some() =>
            {
                self.eval(value)
            }
            _ if appends(expr) => self.append(expr).map(Value::from),
            ExprKind::Assign { target, value } => {
                let place = self.place(target, true)?;
                let value = self.eval(value)?;
                self.store(place, value.clone(), &target.span).map(|()| value)
            }
            kind => {
                let place = self.place(updated_path(expr), false)?;
                let (op, by) = self.operation(expr)?;
                let (old, new) = self.update(place, op, by, expr)?;
                let is_postfix = matches!(kind, ExprKind::Increment { postfix: true, .. });
                Ok(Value::from(if is_postfix { old } else { new }))
            }
        }
    }

    /// Gives the old and the new value.
    #[inline(never)]
    fn update(&mut self, place: Place, op: Arithmetic, by: f64, expr: &Expr) -> Result<(f64, f64)> {
        let span = updated_path(expr).span;
        let old = self.load(&place, span)?.to_number().at(span)?;
        let new = arithmetic(op, old, by).at(expr.span)?;
        self.store(place, new.into(), &span).map(|()| (old, new))
    }

    /// What an update does to its target. The right side comes first, since it may change the target.
    #[inline(always)]
    fn operation(&mut self, expr: &Expr) -> Result<(Arithmetic, f64)> {
        match &expr.kind {
            ExprKind::Update { op, value, .. } => Ok((*op, self.number(value)?)),
            ExprKind::Increment { by, .. } => Ok((Arithmetic::Add, *by)),
            _ => misrouted(),
        }
    }
}

#[inline(always)]
fn updated_path(expr: &Expr) -> &Expr {
    match &expr.kind {
        ExprKind::Update { target, .. } | ExprKind::Increment { target, .. } => target,
        _ => misrouted(),
    }
}

#[inline(always)]
fn change_number(place: &mut Value, change: impl FnOnce(f64) -> Option<f64>) -> Option<f64> {
    let Value::Number(number) = place else { return None };
    *number = change(number.get())?.into();
    Some(number.get())
}

pub(super) fn is_same_path(a: &Expr, b: &Expr) -> bool {
    match (&a.kind, &b.kind) {
        (ExprKind::Slot(a), ExprKind::Slot(b)) => a.index == b.index && a.scope == b.scope,
        (ExprKind::Variable(a), ExprKind::Variable(b)) => a.name == b.name,
        (ExprKind::Scope(a), ExprKind::Scope(b)) => a == b,
        (ExprKind::Text(a), ExprKind::Text(b)) => a == b,
        (ExprKind::Number(a), ExprKind::Number(b)) => a == b,
        (
            ExprKind::Member { object: a, site: x, safe: false },
            ExprKind::Member { object: b, site: y, safe: false },
        ) => x.name == y.name && is_same_path(a, b),
        (ExprKind::Index { object: a, index: x }, ExprKind::Index { object: b, index: y }) => {
            is_same_path(x, y) && is_same_path(a, b)
        }
        _ => false,
    }
}

/// Turns `a.b` into `a["b"]`, since a key that a string names keeps its letter case.
fn as_spelled(path: Expr) -> Expr {
    let (object, index) = match path.kind {
        ExprKind::Index { object, index } => (object, index),
        ExprKind::Member { object, site, .. } => {
            (object, Box::new(Expr::new(ExprKind::Text(site.name.spelled), path.span)))
        }
        _ => return path,
    };
    Expr::new(ExprKind::Index { object: Box::new(as_spelled(*object)), index }, path.span)
}
