//! The common kinds of [`Place`], each as a type of its own.
//!
//! An assignment is compiled for each of them, and so asks nothing about its target at run time.
//! Whatever is not private and where it was last time goes on as a `Place`.

use super::Frame;
use super::glance::exact_index;
use super::place::Place;
use super::routes::misrouted;
use crate::diagnostic::Span;
use crate::syntax::tree::{Expr, ExprKind, Scope, Site, Slot};
use crate::value::{At, Result, Value};

pub(super) trait Target<'e>: Sized {
    /// Evaluates the path to it. With `create`, structs that are missing on the way are made.
    fn of(frame: &mut Frame, path: &'e Expr, create: bool) -> Result<Self>;

    fn into_place(self) -> Place<'e>;

    /// Lets `change` read or replace a simple value where it lies, if a glance would find it there.
    fn poke<R>(&self, frame: &mut Frame, change: impl FnOnce(&mut Value) -> Option<R>)
    -> Option<R>;

    fn store(self, frame: &mut Frame, value: Value, span: &Span) -> Result<()>;

    /// As [`Value::discard`].
    #[inline(always)]
    fn discard(self) {}
}

/// A function's own variable.
pub(super) struct InSlot<'e>(pub &'e Slot);

impl<'e> Target<'e> for InSlot<'e> {
    #[inline(always)]
    fn of(_: &mut Frame, path: &'e Expr, _: bool) -> Result<Self> {
        let ExprKind::Slot(slot) = &path.kind else { misrouted() };
        Ok(Self(slot))
    }

    fn into_place(self) -> Place<'e> {
        Place::Slot(self.0)
    }

    #[inline(always)]
    fn poke<R>(
        &self,
        frame: &mut Frame,
        change: impl FnOnce(&mut Value) -> Option<R>,
    ) -> Option<R> {
        let Slot { index, site, .. } = self.0;
        match frame.slots.get_mut(*index as usize) {
            Some(Some(value)) => change(value),
            _ => frame.scope_of_slot(self.0)?.poke(&site.name.key, &site.hint, change),
        }
    }

    #[inline(always)]
    fn store(self, frame: &mut Frame, value: Value, span: &Span) -> Result<()> {
        frame.store_slot(self.0, value, span)
    }
}

/// Any other unscoped name.
pub(super) struct InVariable<'e>(&'e Site);

impl<'e> Target<'e> for InVariable<'e> {
    #[inline(always)]
    fn of(_: &mut Frame, path: &'e Expr, _: bool) -> Result<Self> {
        let ExprKind::Variable(site) = &path.kind else { misrouted() };
        Ok(Self(site))
    }

    fn into_place(self) -> Place<'e> {
        Place::Variable(self.0)
    }

    #[inline(always)]
    fn poke<R>(
        &self,
        frame: &mut Frame,
        change: impl FnOnce(&mut Value) -> Option<R>,
    ) -> Option<R> {
        let scope = frame.plain_variables.or_else(|| frame.innermost_captured())?;
        scope.poke(&self.0.name.key, &self.0.hint, change)
    }

    #[inline(always)]
    fn store(self, frame: &mut Frame, value: Value, span: &Span) -> Result<()> {
        match frame.plain_variables {
            Some(scope) => frame.store_key(scope, self.0, value, span),
            None => frame.store(self.into_place(), value, span),
        }
    }
}

/// `variables.name`.
pub(super) struct InOwnScope<'e>(&'e Site);

impl<'e> Target<'e> for InOwnScope<'e> {
    #[inline(always)]
    fn of(_: &mut Frame, path: &'e Expr, _: bool) -> Result<Self> {
        let ExprKind::Member { site, .. } = &path.kind else { misrouted() };
        Ok(Self(site))
    }

    fn into_place(self) -> Place<'e> {
        Place::Scoped(Scope::Variables, self.0)
    }

    #[inline(always)]
    fn poke<R>(
        &self,
        frame: &mut Frame,
        change: impl FnOnce(&mut Value) -> Option<R>,
    ) -> Option<R> {
        frame.variables.poke(&self.0.name.key, &self.0.hint, change)
    }

    #[inline(always)]
    fn store(self, frame: &mut Frame, value: Value, span: &Span) -> Result<()> {
        frame.store_key(frame.variables, self.0, value, span)
    }
}

/// `request.name` and the like. Where there is no such scope, its name is a variable's.
pub(super) struct InScope<'e>(Place<'e>);

impl<'e> Target<'e> for InScope<'e> {
    #[inline(always)]
    fn of(frame: &mut Frame, path: &'e Expr, create: bool) -> Result<Self> {
        frame.place(path, create).map(Self)
    }

    fn into_place(self) -> Place<'e> {
        self.0
    }

    #[inline(always)]
    fn poke<R>(
        &self,
        frame: &mut Frame,
        change: impl FnOnce(&mut Value) -> Option<R>,
    ) -> Option<R> {
        let Place::Scoped(scope, site) = self.0 else { return None };
        frame.loaded_scope(scope)?.poke(&site.name.key, &site.hint, change)
    }

    #[inline(always)]
    fn store(self, frame: &mut Frame, value: Value, span: &Span) -> Result<()> {
        frame.store(self.0, value, span)
    }
}

/// `object.name`.
pub(super) struct InMember<'e>(Value, &'e Site);

impl<'e> Target<'e> for InMember<'e> {
    #[inline(always)]
    fn of(frame: &mut Frame, path: &'e Expr, create: bool) -> Result<Self> {
        let ExprKind::Member { object, site, .. } = &path.kind else { misrouted() };
        Ok(Self(frame.container(object, create)?, site))
    }

    #[inline(always)]
    fn into_place(self) -> Place<'e> {
        Place::Member(self.0, self.1)
    }

    #[inline(always)]
    fn poke<R>(&self, _: &mut Frame, change: impl FnOnce(&mut Value) -> Option<R>) -> Option<R> {
        self.0.as_struct()?.poke(&self.1.name.key, &self.1.hint, change)
    }

    #[inline(always)]
    fn store(self, frame: &mut Frame, value: Value, span: &Span) -> Result<()> {
        let Value::Struct(structure) = &self.0 else {
            return frame.store(self.into_place(), value, span);
        };
        frame.store_key(structure, self.1, value, span).map(|()| self.discard())
    }

    #[inline(always)]
    fn discard(self) {
        self.0.discard();
    }
}

/// `object[index]`.
pub(super) struct InElement(Value, Value);

impl<'e> Target<'e> for InElement {
    #[inline(always)]
    fn of(frame: &mut Frame, path: &'e Expr, create: bool) -> Result<Self> {
        let ExprKind::Index { object, index } = &path.kind else { misrouted() };
        frame.element_place(object, index, create).map(|(object, index)| Self(object, index))
    }

    #[inline(always)]
    fn into_place(self) -> Place<'e> {
        Place::Element(self.0, self.1)
    }

    #[inline(always)]
    fn poke<R>(&self, _: &mut Frame, change: impl FnOnce(&mut Value) -> Option<R>) -> Option<R> {
        match self {
            Self(Value::Array(array), Value::Number(at)) => {
                array.poke(exact_index(at.get())?, change)
            }
            Self(Value::Struct(structure), Value::Text(key)) => {
                structure.poke_computed(key, change)
            }
            _ => None,
        }
    }

    #[inline(always)]
    fn store(self, frame: &mut Frame, value: Value, span: &Span) -> Result<()> {
        if let Self(Value::Array(array), Value::Number(position)) = &self
            && let Some(index @ ..usize::MAX) = exact_index(position.get())
        {
            frame.now_at(span);
            return array.set(index, value).at(span).map(|()| self.discard());
        }
        if let Self(Value::Struct(structure), Value::Text(key)) = &self {
            frame.now_at(span);
            return structure.set(key, value).at(span).map(|()| self.discard());
        }
        frame.store(self.into_place(), value, span)
    }

    #[inline(always)]
    fn discard(self) {
        self.0.discard();
        self.1.discard();
    }
}
