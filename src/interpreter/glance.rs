//! Shortcuts for the commonest reads: those that have no effect and meet nothing unusual.
//!
//! A glance never fails. At anything shared, absent or of another type it declines, and the general
//! path starts over, which is harmless since nothing has happened. So a glance needs no `Result` and
//! no room on the stack. A number declines as NaN, which arithmetic passes on by itself.

use super::Frame;
use super::operators::arithmetic;
use crate::syntax::tree::{Comparison, Expr, ExprKind, Site};
use crate::value::{Struct, Value, number};

const DECLINED: f64 = f64::NAN;

#[inline(always)]
fn as_number(value: &Value) -> Option<f64> {
    match value {
        Value::Number(number) => Some(number.get()),
        _ => None,
    }
}

#[inline(always)]
fn cloned(value: &Value) -> Option<Value> {
    (!value.is_null()).then(|| value.clone())
}

impl Frame<'_> {
    #[inline(always)]
    pub(super) fn glance_number(&self, expr: &Expr) -> f64 {
        match &expr.kind {
            ExprKind::Slot(slot) => self.in_slot(slot).and_then(as_number).unwrap_or(DECLINED),
            ExprKind::Number(number) => *number,
            _ => self.glance_other_number(expr),
        }
    }

    #[inline(always)]
    fn glance_other_number(&self, expr: &Expr) -> f64 {
        match &expr.kind {
            ExprKind::Formula(..) => self.glance_formula(expr),
            ExprKind::Variable(site) => self.glance_page_number(site),
            _ => self.glance_rarer_number(expr),
        }
    }

    #[inline(never)]
    fn glance_formula(&self, expr: &Expr) -> f64 {
        let ExprKind::Formula(op, left, right) = &expr.kind else { return DECLINED };
        arithmetic(*op, self.glance_number(left), self.glance_number(right)).unwrap_or(DECLINED)
    }

    #[inline(never)]
    fn glance_page_number(&self, site: &Site) -> f64 {
        self.glance_variable(site, as_number).unwrap_or(DECLINED)
    }

    #[inline(never)]
    fn glance_rarer_number(&self, expr: &Expr) -> f64 {
        match &expr.kind {
            ExprKind::Choice(parts) => {
                let [condition, yes, no] = &**parts;
                let ExprKind::Test(op, left, right) = &condition.kind else { return DECLINED };
                self.glance_test(*op, left, right)
                    .map_or(DECLINED, |truth| self.glance_number(if truth { yes } else { no }))
            }
            ExprKind::Member { object, site, .. } => {
                self.glance_key(object, site, as_number).unwrap_or(DECLINED)
            }
            ExprKind::Index { .. } => {
                self.glance(expr).as_ref().and_then(as_number).unwrap_or(DECLINED)
            }
            _ => DECLINED,
        }
    }

    #[inline(always)]
    pub(super) fn glance_test(&self, op: Comparison, left: &Expr, right: &Expr) -> Option<bool> {
        let (left, right) = (self.glance_number(left), self.glance_number(right));
        // Counting spares the processor a guess at each of the three outcomes.
        let order = u8::from(left >= right) + u8::from(left > right);
        (!(left.is_nan() || right.is_nan())).then_some(op.accepted() >> order & 1 == 1)
    }

    /// The value at the end of a path.
    #[inline(never)]
    pub(super) fn glance(&self, expr: &Expr) -> Option<Value> {
        match &expr.kind {
            ExprKind::Variable(site) => self.glance_variable(site, cloned),
            ExprKind::Slot(slot) => self.in_slot(slot).cloned(),
            ExprKind::Text(text) => Some((&**text).into()),
            ExprKind::Member { object, site, .. } => self.glance_key(object, site, cloned),
            ExprKind::Index { object, index } => self.glance_element(object, index),
            _ => None,
        }
    }

    #[inline(never)]
    fn glance_element(&self, object: &Expr, index: &Expr) -> Option<Value> {
        self.glance_at(object, |object| match object {
            Value::Array(array) => {
                array.peek(number::whole(self.glance_number(index))?.checked_sub(1)? as usize)
            }
            Value::Struct(structure) => self.glance_at(index, |key| match key {
                Value::Text(key) => structure.peek_computed(key),
                _ => None,
            }),
            _ => None,
        })
    }

    /// Looks at the value of a path, which is borrowed if it is in a slot.
    #[inline(always)]
    fn glance_at<R>(&self, expr: &Expr, look: impl FnOnce(&Value) -> Option<R>) -> Option<R> {
        let owned;
        look(match &expr.kind {
            ExprKind::Slot(slot) => self.in_slot(slot)?,
            _ => {
                owned = self.glance(expr)?;
                &owned
            }
        })
    }

    #[inline(always)]
    fn glance_variable<R>(
        &self,
        Site { name, hint }: &Site,
        look: impl FnOnce(&Value) -> Option<R>,
    ) -> Option<R> {
        self.plain_variables?.peek(&name.key, hint, |value| look(value))
    }

    #[inline(always)]
    fn glance_key<R>(
        &self,
        object: &Expr,
        site: &Site,
        look: impl FnOnce(&Value) -> Option<R>,
    ) -> Option<R> {
        self.glance_struct(object, |object| {
            object.peek(&site.name.key, &site.hint, |value| look(value))
        })
    }

    #[inline(always)]
    fn glance_struct<R>(&self, path: &Expr, look: impl FnOnce(&Struct) -> Option<R>) -> Option<R> {
        let owned;
        look(match &path.kind {
            ExprKind::Scope(scope) => self.loaded_scope(*scope)?,
            ExprKind::Slot(slot) => self.in_slot(slot)?.as_struct()?,
            _ => {
                owned = self.glance(path)?;
                owned.as_struct()?
            }
        })
    }

    /// Replaces a number with what `change` makes of it, if the target is one that a glance finds.
    #[inline(always)]
    pub(super) fn change_number(
        &mut self,
        target: &Expr,
        change: impl FnOnce(f64) -> Option<f64>,
    ) -> bool {
        match &target.kind {
            ExprKind::Slot(slot) => match self.slots.get_mut(slot.index as usize) {
                Some(Some(place)) => replace_number(place, change).is_some(),
                _ => false,
            },
            _ => self.change_number_in_struct(target, change),
        }
    }

    #[inline(never)]
    fn change_number_in_struct(
        &self,
        target: &Expr,
        change: impl FnOnce(f64) -> Option<f64>,
    ) -> bool {
        let change = |scope: &Struct, Site { name, hint }: &Site| {
            scope.peek(&name.key, hint, |place| replace_number(place, change))
        };
        match &target.kind {
            ExprKind::Variable(site) => self.plain_variables.and_then(|scope| change(scope, site)),
            ExprKind::Member { object, site, .. } => {
                self.glance_struct(object, |object| change(object, site))
            }
            _ => None,
        }
        .is_some()
    }
}

#[inline(always)]
fn replace_number(place: &mut Value, change: impl FnOnce(f64) -> Option<f64>) -> Option<()> {
    let Value::Number(number) = place else { return None };
    *number = change(number.get())?.into();
    Some(())
}
