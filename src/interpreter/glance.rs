//! Shortcuts for the commonest reads: those that have no effect and meet nothing unusual.
//!
//! A glance never fails. At anything absent, watched or of another type it declines, and the general
//! path starts over, which is harmless since nothing has happened. So a glance needs no `Result` and
//! little room on the stack. In a simulation it declines all that is shared, since there a read is a step.

use std::mem::ManuallyDrop;

use super::Frame;
use crate::syntax::tree::{Expr, ExprKind, Scope, Site, Slot};
use crate::value::{Struct, Value, number};

#[inline(always)]
fn cloned(value: &Value) -> Option<Value> {
    (!value.is_null()).then(|| value.clone())
}

/// Looks at a key, in place if the struct is private.
#[inline(always)]
fn look_up<R>(
    scope: &Struct,
    Site { name, hint }: &Site,
    look: impl Fn(&Value) -> Option<R> + Copy,
) -> Option<R> {
    scope.peek(&name.key, hint, look).or_else(|| look(&scope.glance(&name.key, Some(hint))?))
}

impl Frame<'_> {
    /// The value at the end of a path.
    #[inline(never)]
    pub(super) fn glance(&self, expr: &Expr) -> Option<Value> {
        self.glance_inline(expr)
    }

    #[inline(always)]
    pub(super) fn glance_inline(&self, expr: &Expr) -> Option<Value> {
        match &expr.kind {
            ExprKind::Variable(site) => match self.plain_variables {
                Some(variables) => look_up(variables, site, cloned),
                None => self.glance_nearer(site),
            },
            ExprKind::Slot(slot) => match self.in_slot(slot) {
                Some(value) => Some(value.clone()),
                None => {
                    self.scope_of_slot(slot)?.glance(&slot.site.name.key, Some(&slot.site.hint))
                }
            },
            ExprKind::Member { object, site, .. } => self.glance_key(object, site, cloned),
            ExprKind::Scope(Scope::This) => self.this.cloned().map(Value::from),
            ExprKind::Scope(scope) => self.loaded_scope(*scope).cloned().map(Value::from),
            ExprKind::Text(text) => Some((&**text).into()),
            ExprKind::Index { object, index } => self.glance_element(object, index),
            _ => None,
        }
    }

    /// Looks for a name where there are scopes before `variables`.
    #[inline(never)]
    fn glance_nearer(&self, Site { name, hint }: &Site) -> Option<Value> {
        if !self.context.query_loops.is_empty() {
            return None;
        }
        let own = self.scopes.iter().flat_map(|scopes| [&scopes.local, &scopes.arguments]);
        for scope in own.chain(self.captured) {
            if scope.identity().is_some() && self.context.simulated {
                return None;
            }
            if let found @ Some(_) = scope.glance(&name.key, Some(hint)) {
                return found;
            }
        }
        self.variables.glance(&name.key, Some(hint))
    }

    /// The struct that a slot's variable has moved to, where no other scope comes before that.
    #[inline(always)]
    fn scope_of_slot(&self, slot: &Slot) -> Option<&Struct> {
        let scopes = self.scopes.as_ref()?;
        Some(if slot.scope == Some(Scope::Arguments) { &scopes.arguments } else { &scopes.local })
    }

    #[inline(never)]
    fn glance_element(&self, object: &Expr, index: &Expr) -> Option<Value> {
        self.glance_at(
            object,
            #[inline(always)]
            |object| match (object, index.as_text()) {
                (Value::Array(array), _) => {
                    array.peek(number::whole(self.formula(index))?.checked_sub(1)? as usize)
                }
                (Value::Struct(structure), Some(key)) => structure.glance(key, None),
                (Value::Struct(structure), None) => self.glance_at(index, |key| match key {
                    Value::Text(key) => structure.glance(key, None),
                    _ => None,
                }),
                _ => None,
            },
        )
    }

    /// Looks at the value of a path, which is borrowed if it is in a slot.
    #[inline(always)]
    pub(super) fn glance_at<R>(
        &self,
        path: &Expr,
        look: impl FnOnce(&Value) -> Option<R>,
    ) -> Option<R> {
        let mut owned = ManuallyDrop::new(Value::Null);
        let seen = look(match &path.kind {
            ExprKind::Slot(slot) if let Some(value) = self.in_slot(slot) => value,
            _ => {
                owned = ManuallyDrop::new(self.glance(path)?);
                &owned
            }
        });
        ManuallyDrop::into_inner(owned).discard();
        seen
    }

    #[inline(always)]
    pub(super) fn glance_key<R>(
        &self,
        object: &Expr,
        site: &Site,
        look: impl Fn(&Value) -> Option<R> + Copy,
    ) -> Option<R> {
        let Site { name, hint } = site;
        let in_place = |object: &Value| object.as_struct()?.peek(&name.key, hint, look);
        let found = match &object.kind {
            ExprKind::Slot(slot) => self.in_slot(slot).and_then(in_place),
            ExprKind::Variable(outer) => self
                .plain_variables
                .and_then(|scope| scope.peek(&outer.name.key, &outer.hint, in_place)),
            ExprKind::Scope(scope) => {
                self.loaded_scope(*scope).and_then(|scope| scope.peek(&name.key, hint, look))
            }
            _ => None,
        };
        found.or_else(|| look(&self.glance_farther_key(object, site)?))
    }

    #[inline(never)]
    fn glance_farther_key(&self, object: &Expr, Site { name, hint }: &Site) -> Option<Value> {
        self.glance_struct(object, |object| object.glance(&name.key, Some(hint)))
    }

    #[inline(always)]
    fn glance_struct<R>(&self, path: &Expr, look: impl FnOnce(&Struct) -> Option<R>) -> Option<R> {
        match &path.kind {
            ExprKind::Scope(scope) => look(self.loaded_scope(*scope)?),
            _ => self.glance_at(
                path,
                #[inline(always)]
                |object| look(object.as_struct()?),
            ),
        }
    }

    /// Replaces a number with what `change` makes of it, if the target is private and a glance finds it.
    #[inline(always)]
    pub(super) fn change_number(
        &mut self,
        target: &Expr,
        change: impl FnOnce(f64) -> Option<f64>,
    ) -> bool {
        let (scope, Site { name, hint }) = match &target.kind {
            ExprKind::Slot(slot)
                if let Some(Some(place)) = self.slots.get_mut(slot.index as usize) =>
            {
                return replace_number(place, change).is_some();
            }
            ExprKind::Variable(site) if let Some(scope) = self.plain_variables => (scope, site),
            ExprKind::Member { object, site, .. }
                if matches!(object.kind, ExprKind::Scope(Scope::Variables)) =>
            {
                (self.variables, site)
            }
            _ => return self.change_farther_number(target, change),
        };
        scope.poke(&name.key, hint, |place| replace_number(place, change)).is_some()
    }

    #[inline(never)]
    fn change_farther_number(
        &self,
        target: &Expr,
        change: impl FnOnce(f64) -> Option<f64>,
    ) -> bool {
        let change = |scope: &Struct, Site { name, hint }: &Site| {
            scope.poke(&name.key, hint, |place| replace_number(place, change))
        };
        match &target.kind {
            ExprKind::Slot(slot) => {
                self.scope_of_slot(slot).and_then(|scope| change(scope, &slot.site))
            }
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
