//! Assignment in all its forms. `x++` and `x += 1` are a read and then a write, so they can race.

use std::mem::ManuallyDrop;

use compact_str::CompactStringExt;

use super::Frame;
use super::access::{missing_key, offset, parse_path};
use super::builtins;
use super::glance::exact_number;
use super::operators::arithmetic;
use super::place::Place;
use super::routes::misrouted;
use super::shape::{ANY, SLOT, Shape, VARIABLE};
use crate::diagnostic::Span;
use crate::syntax::tree::{Argument, Expr, ExprKind, Scope};
use crate::text::Text;
use crate::value::{At, Error, Result, Value};

/// What an assignment adds to the end of its own target.
pub(super) enum Tail<'e> {
    Parts(&'e [Expr]),
    /// An element of a list, and the delimiter that goes before it.
    Element(&'e Expr, &'e str),
}

/// Whether this is `s = s & x` or `s = listAppend(s, x)`.
pub(super) fn extends(target: &Expr, value: &Expr) -> bool {
    let can_extend = match &value.kind {
        ExprKind::Call(call) => {
            matches!(call.callee.kind, ExprKind::Variable(_))
                && call
                    .binding
                    .is_some_and(|it| builtins::function(it).signature.name == "listAppend")
        }
        _ => true,
    };
    can_extend && head_and_tail(value).is_some_and(|(head, _)| is_same_path(head, target))
}

/// Where such a value reads `s`, and what it adds to that.
#[inline(always)]
fn head_and_tail(value: &Expr) -> Option<(&Expr, Tail<'_>)> {
    match &value.kind {
        ExprKind::Concat(parts) => parts.split_first().map(|(s, rest)| (s, Tail::Parts(rest))),
        ExprKind::Call(call)
            if let [list @ Argument { name: None, .. }, element, options @ ..] =
                &*call.arguments =>
        {
            let delimiter = match options {
                [] => ",",
                [only] => only.value.as_text().filter(|text| text.units() == 1)?,
                _ => return None,
            };
            Some((&list.value, Tail::Element(&element.value, delimiter)))
        }
        _ => None,
    }
}

impl Frame<'_> {
    /// `target = value`.
    #[inline(always)]
    pub(super) fn assign_statement<const TARGET: Shape>(&mut self, expr: &Expr) -> Result<()> {
        let ExprKind::Assign { target, value } = &expr.kind else { misrouted() };
        let place = self.place_of::<TARGET>(target, true)?;
        let value = self.eval_routed(value)?;
        self.store(place, value, &target.span)
    }

    /// `target += value`, `target++` and their kin.
    #[inline(always)]
    pub(super) fn update_statement<const TARGET: Shape>(&mut self, expr: &Expr) -> Result<()> {
        self.update::<TARGET>(expr).map(drop)
    }

    /// `name++`, which ends most turns of most loops.
    #[inline(always)]
    pub(super) fn increment_statement<const TARGET: Shape>(&mut self, expr: &Expr) -> Result<()> {
        match self.increment_in_place::<TARGET>(expr) {
            Some(_) => Ok(()),
            None => self.update_any_statement(expr),
        }
    }

    /// Gives the new value, if a glance finds a number there.
    #[inline(always)]
    pub(super) fn increment_in_place<const TARGET: Shape>(&mut self, expr: &Expr) -> Option<f64> {
        let ExprKind::Increment { target, by, .. } = &expr.kind else { return None };
        let place = ManuallyDrop::new(match (TARGET, &target.kind) {
            (SLOT, ExprKind::Slot(slot)) => Place::Slot(slot),
            (VARIABLE, ExprKind::Variable(site)) => Place::Variable(site),
            _ => return None,
        });
        self.poke(&place, |value| change_number(value, |old| old + by))
    }

    #[inline(never)]
    fn update_any_statement(&mut self, expr: &Expr) -> Result<()> {
        self.update_statement::<ANY>(expr)
    }

    /// `s &= x` and `s = s & x`.
    #[inline(always)]
    pub(super) fn append_statement<const TARGET: Shape>(&mut self, expr: &Expr) -> Result<()> {
        self.append::<TARGET>(expr).map(drop)
    }

    #[inline(always)]
    pub(super) fn assign(&mut self, target: &Expr, value: Value) -> Result<()> {
        match &target.kind {
            ExprKind::Slot(slot) => self.store_slot(slot, value, &target.span),
            _ => self.assign_any(target, value),
        }
    }

    #[inline(never)]
    fn assign_any(&mut self, target: &Expr, value: Value) -> Result<()> {
        if let (ExprKind::Variable(site), Some(scope)) = (&target.kind, self.plain_variables) {
            return self.store_key(scope, site, value, &target.span);
        }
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
            // Old code starts a function with `var local = {}`, which Lucee passes over.
            ExprKind::Assign { target, value }
                if matches!(target.kind, ExprKind::Scope(Scope::Local)) && self.call.is_some() =>
            {
                self.eval(value)
            }
            ExprKind::Assign { target, value } if !extends(target, value) => {
                let place = self.place(target, true)?;
                let value = self.eval(value)?;
                self.store(place, value.clone(), &target.span)?;
                Ok(value)
            }
            ExprKind::Assign { .. } | ExprKind::Append { .. } => {
                self.append::<ANY>(expr).map(Value::from)
            }
            ExprKind::Increment { postfix: true, .. } => Ok(self.update::<ANY>(expr)?.0.into()),
            _ => Ok(self.update::<ANY>(expr)?.1.into()),
        }
    }

    /// Gives the old and the new value.
    #[inline(always)]
    fn update<const TARGET: Shape>(&mut self, expr: &Expr) -> Result<(f64, f64)> {
        let (ExprKind::Update { target, .. } | ExprKind::Increment { target, .. }) = &expr.kind
        else {
            misrouted()
        };
        let place = self.place_of::<TARGET>(target, false)?;
        let Some(old) = self.poke(&place, |value| exact_number(value)) else {
            return self.update_anywhere(place, expr, &target.span);
        };
        let new = self.updated(old, expr)?;
        if self.poke(&place, |value| change_number(value, |_| new)).is_none() {
            return self.store_anywhere(place, new.into(), &target.span).map(|()| (old, new));
        }
        place.discard();
        Ok((old, new))
    }

    #[inline(never)]
    fn update_anywhere(&mut self, place: Place, expr: &Expr, target: &Span) -> Result<(f64, f64)> {
        let old = self.load(&place, *target)?.to_number().at(*target)?;
        let new = self.updated(old, expr)?;
        self.store_anywhere(place, new.into(), target).map(|()| (old, new))
    }

    #[inline(always)]
    fn updated(&mut self, old: f64, expr: &Expr) -> Result<f64> {
        match &expr.kind {
            ExprKind::Update { op, value, .. } => {
                arithmetic(*op, old, self.number(value)?).at(&expr.span)
            }
            ExprKind::Increment { by, .. } => Ok(old + by),
            _ => misrouted(),
        }
    }

    /// Grows a string where it lies, so that a loop of appends is linear.
    #[inline(always)]
    fn append<const TARGET: Shape>(&mut self, expr: &Expr) -> Result<Text> {
        let (target, read, tail) = match &expr.kind {
            ExprKind::Append { target, value } => {
                (&**target, &**target, Tail::Parts(std::slice::from_ref(value)))
            }
            ExprKind::Assign { target, value } if let Some((read, tail)) = head_and_tail(value) => {
                (&**target, read, tail)
            }
            _ => misrouted(),
        };
        let place = self.place_of::<TARGET>(target, false)?;
        let head = match self.poke(&place, |value| value.as_text().cloned()) {
            Some(head) => head,
            None => self.load(&place, read.span)?.to_text().at(read.span)?,
        };
        let (delimiter, tail) = match tail {
            Tail::Parts([only]) => ("", self.text(only)?),
            Tail::Parts(parts) => ("", self.join(parts)?),
            Tail::Element(element, _) if head.is_empty() => ("", self.text(element)?),
            Tail::Element(element, delimiter) => (delimiter, self.text(element)?),
        };
        Error::check_bytes(head.len() + delimiter.len() + tail.len()).at(target.span)?;
        let mut head = Some(head);
        let grown = self.poke(&place, |value| {
            let Value::Text(text) = value else { return None };
            // Letting go of `head` leaves the place as the only holder.
            drop(head.take_if(|head| head.is(text))?);
            if !delimiter.is_empty() {
                text.push_str(delimiter);
            }
            text.push_str(&tail);
            Some(text.clone())
        });
        match (grown, head) {
            (None, Some(head)) => self.store_joined(place, head, [delimiter, &tail], target.span),
            (grown, _) => {
                place.discard();
                Ok(grown.unwrap_or_default())
            }
        }
    }

    #[inline(never)]
    fn store_joined(
        &mut self,
        place: Place,
        mut head: Text,
        tail: [&str; 2],
        span: Span,
    ) -> Result<Text> {
        let tail = tail.concat_compact();
        self.now_at(span);
        if let Some((scope, key, hint)) = self.struct_of(&place) {
            return scope.store_joined(key, hint, head, &tail).at(span);
        }
        if let Place::Element(object @ Value::Array(array), position) = &place
            && let Some(index) = position.as_number().and_then(|position| offset(position, || 0))
        {
            let gone = || missing_key(object, &(index + 1).to_string().into()).at(span);
            return array.set_joined(index, head, &tail).ok_or_else(gone);
        }
        head.push_str(&tail);
        self.store(place, head.clone().into(), &span).map(|()| head)
    }
}

#[inline(always)]
fn change_number(place: &mut Value, change: impl FnOnce(f64) -> f64) -> Option<f64> {
    let Value::Number(number) = place else { return None };
    *number = change(number.get()).into();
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
            ExprKind::Member { object: a, site: x, .. },
            ExprKind::Member { object: b, site: y, .. },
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
