//! Shortcuts for the commonest reads: of private values, where the last look found them.
//!
//! A glance has no effect and never fails. At anything absent, shared or of another type it gives
//! `None`, and the general path starts over. It is made of a container's `peek`, as a quick change is
//! of its `poke`. A *probe* is something else: CFML's quiet read, which finds all that is there.

use std::hint::cold_path;

use super::Frame;
use super::builtin_call::plain_call;
use super::builtins::Shortcut;
use super::routes::misrouted;
use super::shape::{NUMBER, OWN, SLOT, Shape, VARIABLE};
use crate::syntax::tree::{Expr, ExprKind, Scope, Site, Slot};
use crate::text::Text;
use crate::value::{Struct, Value, number};

#[inline(always)]
pub(super) fn defined(value: &Value) -> Option<Value> {
    if value.is_null() {
        cold_path();
        return None;
    }
    Some(value.clone())
}

/// The 0-based index of a whole position. That of position 0 lies past the end of any array.
#[inline(always)]
pub(super) fn exact_index(position: f64) -> Option<usize> {
    number::whole(position).map(|position| (position as usize).wrapping_sub(1))
}

#[inline(always)]
pub(super) fn key_of(object: &Value, Site { name, hint }: &Site) -> Option<Value> {
    object.as_struct()?.peek(&name.key, hint, defined)
}

#[inline(always)]
pub(super) fn element_of(object: &Value, index: &Value) -> Option<Value> {
    match (object, index) {
        (Value::Array(array), Value::Number(position)) => array.peek(exact_index(position.get())?),
        (Value::Struct(structure), Value::Text(key)) => structure.peek_computed(key),
        _ => None,
    }
}

impl<'a> Frame<'a> {
    #[inline(always)]
    pub(super) fn glance_number(&self, expr: &Expr) -> Option<Value> {
        self.number_in::<NUMBER>(expr).map(Value::from)
    }

    #[inline(always)]
    pub(super) fn glance_text(&self, expr: &Expr) -> Option<Value> {
        expr.as_text().map(|text| Value::from(&**text))
    }

    #[inline(always)]
    pub(super) fn glance_bool(&self, expr: &Expr) -> Option<Value> {
        let ExprKind::Bool(truth) = expr.kind else { return None };
        Some(truth.into())
    }

    /// Looks at a variable of this shape where it lies.
    #[inline(always)]
    pub(super) fn look_at<const SHAPE: Shape, R>(
        &self,
        expr: &Expr,
        look: impl FnOnce(&Value) -> Option<R>,
    ) -> Option<R> {
        let (scope, Site { name, hint }) = match (SHAPE, &expr.kind) {
            (SLOT, ExprKind::Slot(slot)) => {
                return look(self.slots.get(slot.index as usize)?.as_ref()?);
            }
            (VARIABLE, ExprKind::Variable(site)) => {
                (self.plain_variables.or_else(|| self.innermost_captured())?, site)
            }
            (OWN, ExprKind::Member { site, .. }) => (self.variables, site),
            _ => return None,
        };
        scope.peek(&name.key, hint, look)
    }

    #[inline(always)]
    pub(super) fn number_in<const SHAPE: Shape>(&self, expr: &Expr) -> Option<f64> {
        match (SHAPE, &expr.kind) {
            (NUMBER, ExprKind::Number(number)) => Some(*number),
            _ => self.look_at::<SHAPE, _>(expr, Value::exact_number),
        }
    }

    #[inline(always)]
    pub(super) fn glance_name<const SHAPE: Shape>(&self, expr: &Expr) -> Option<Value> {
        match &expr.kind {
            ExprKind::Slot(slot)
                if SHAPE == SLOT
                    && let Some(scope) = self.scope_of_slot(slot) =>
            {
                scope.peek(&slot.site.name.key, &slot.site.hint, defined)
            }
            _ => self.look_at::<SHAPE, _>(expr, defined),
        }
    }

    /// The struct that a slot's variable has moved to, where no other scope comes before that.
    #[inline(always)]
    pub(super) fn scope_of_slot(&self, slot: &Slot) -> Option<&Struct> {
        let scopes = self.scopes.as_ref()?;
        Some(if slot.scope == Some(Scope::Arguments) { &scopes.arguments } else { &scopes.local })
    }

    /// The scope that comes first for a name in a closure, while it has no scopes of its own.
    #[inline(always)]
    pub(super) fn innermost_captured(&self) -> Option<&'a Struct> {
        self.captured
            .first()
            .filter(|_| self.scopes.is_none() && self.context.queries_in_scope == 0)
    }

    #[inline(always)]
    pub(super) fn glance_this(&self, _: &Expr) -> Option<Value> {
        self.this.map(|this| this.clone().into())
    }

    /// A built-in's [`Shortcut`], on a variable where it lies.
    #[inline(always)]
    pub(super) fn glance_shortcut(&self, expr: &Expr) -> Option<Value> {
        let (builtin, [only]) = plain_call(expr);
        let Some(Shortcut::Unary(shortcut)) = builtin.shortcut else { misrouted() };
        self.look_at::<SLOT, _>(&only.value, shortcut)
    }

    /// `name.key`.
    #[inline(always)]
    pub(super) fn glance_member<const OBJECT: Shape>(&self, expr: &Expr) -> Option<Value> {
        let ExprKind::Member { object, site, .. } = &expr.kind else { return None };
        self.look_at::<OBJECT, _>(
            object,
            #[inline(always)]
            |object| key_of(object, site),
        )
    }

    /// `name[position]`, in an array.
    #[inline(always)]
    pub(super) fn glance_position<const OBJECT: Shape>(&self, expr: &Expr) -> Option<Value> {
        let ExprKind::Index { object, index } = &expr.kind else { return None };
        let position = match index.kind {
            ExprKind::Slot(_) => self.number_in::<SLOT>(index),
            ExprKind::Number(position) => Some(position),
            _ => self.number_in::<VARIABLE>(index),
        };
        let position = position?;
        self.look_at::<OBJECT, _>(
            object,
            #[inline(always)]
            |object| match object {
                Value::Array(array) => array.peek(exact_index(position)?),
                _ => None,
            },
        )
    }

    /// `name[index]`, which is most often a position in an array.
    #[inline(always)]
    pub(super) fn glance_simple_element<const OBJECT: Shape>(&self, expr: &Expr) -> Option<Value> {
        self.glance_position::<OBJECT>(expr).or_else(|| self.glance_any_element(expr))
    }

    #[inline(never)]
    fn glance_any_element(&self, expr: &Expr) -> Option<Value> {
        self.glance_element(expr)
    }

    /// `path.key`.
    #[inline(always)]
    pub(super) fn glance_key(&self, expr: &Expr) -> Option<Value> {
        let ExprKind::Member { object, site, .. } = &expr.kind else { return None };
        match object.kind {
            ExprKind::Scope(scope) => {
                self.loaded_scope(scope)?.peek(&site.name.key, &site.hint, defined)
            }
            _ => self.glance(object)?.consume(|object| key_of(object, site)),
        }
    }

    /// `path[path]`.
    #[inline(always)]
    pub(super) fn glance_element(&self, expr: &Expr) -> Option<Value> {
        let ExprKind::Index { object, index } = &expr.kind else { return None };
        let (object, index) = (self.glance(object)?, self.glance(index)?);
        let found = element_of(&object, &index);
        object.discard();
        index.discard();
        found
    }

    /// `structKeyExists(arguments, "name")`, without making a struct of the arguments.
    #[inline(always)]
    pub(super) fn glance_has_argument(&self, expr: &Expr) -> Option<Value> {
        let ExprKind::Call(asked) = &expr.kind else { return None };
        let key = asked.arguments.get(1)?.value.as_text()?;
        let has = |(name, value): (Text, Value)| !value.is_null() && name.same_key(key);
        Some(self.arguments_in_slots()?.any(has).into())
    }
}
