//! `s &= x`, `s = s & x` and `s = listAppend(s, x)`, which grow the string where it lies so that a
//! loop of them is linear.

use compact_str::CompactStringExt;

use super::access::offset;
use super::assign::is_same_path;
use super::missing::missing_key;
use super::place::Place;
use super::routes::misrouted;
use super::target::Target;
use super::{Frame, builtins};
use crate::diagnostic::Span;
use crate::syntax::tree::{Argument, Call, Expr, ExprKind};
use crate::text::Text;
use crate::value::{At, Error, Result, Value};

/// `s = s & x` or `s = listAppend(s, x)`. Unlike `&=`, these read `s` before they evaluate `x`.
struct Appending<'e> {
    target: &'e Expr,
    /// Where the target is read.
    head: &'e Expr,
    /// What goes between a list and a new element.
    delimiter: &'e str,
    tail: &'e [Expr],
}

impl<'e> Appending<'e> {
    #[inline(always)]
    fn of(expr: &'e Expr) -> Option<Self> {
        let ExprKind::Assign { target, value } = &expr.kind else { return None };
        let (head, delimiter, tail) = match &value.kind {
            ExprKind::Concat(parts) => parts.split_first().map(|(head, tail)| (head, "", tail))?,
            ExprKind::Call(call)
                if let [list @ Argument { name: None, .. }, element, options @ ..] =
                    &*call.arguments =>
            {
                let delimiter = match options {
                    [] => ",",
                    [only] => only.value.as_text().filter(|text| text.units() == 1)?,
                    _ => return None,
                };
                (&list.value, delimiter, std::slice::from_ref(&element.value))
            }
            _ => return None,
        };
        Some(Self { target, head, delimiter, tail })
    }
}

/// Whether the node is an assignment of one of the three forms.
pub(super) fn appends(expr: &Expr) -> bool {
    let is_list_append = |Call { callee, binding, .. }: &Call| {
        matches!(callee.kind, ExprKind::Variable(_))
            && binding.is_some_and(|it| builtins::function(it).signature.name == "listAppend")
    };
    match &expr.kind {
        ExprKind::Assign { value, .. } => {
            !matches!(&value.kind, ExprKind::Call(call) if !is_list_append(call))
                && Appending::of(expr).is_some_and(|it| is_same_path(it.head, it.target))
        }
        other => matches!(other, ExprKind::Append { .. }),
    }
}

impl Frame<'_> {
    #[inline(always)]
    pub(super) fn append_statement<'e, T: Target<'e>>(&mut self, expr: &'e Expr) -> Result<()> {
        let ExprKind::Append { target: path, value } = &expr.kind else {
            return self.spelled_out_append::<T>(expr);
        };
        let target = T::of(self, path, false)?;
        let tail = self.text(value)?;
        let pushed = target.poke(
            self,
            #[inline(always)]
            |value| {
                let Value::Text(text) = value else { return None };
                Error::check_bytes(text.len() + tail.len()).ok().map(|()| text.push_str(&tail))
            },
        );
        if pushed.is_none() {
            return self.append_text(target.into_place(), path, &tail).map(drop);
        }
        target.discard();
        Ok(())
    }

    #[inline(always)]
    fn spelled_out_append<'e, T: Target<'e>>(&mut self, expr: &'e Expr) -> Result<()> {
        let Some(parts) = Appending::of(expr) else { misrouted() };
        let target = T::of(self, parts.target, false)?;
        let Some(head) = target.poke(self, |value| value.as_text().cloned()) else {
            return self.append_at(target.into_place(), expr).map(drop);
        };
        let (delimiter, tail) = self.tail_after(&head, &parts)?;
        let mut head = Some(head);
        target.poke(
            self,
            #[inline(always)]
            |value| {
                let Value::Text(text) = value else { return None };
                // Letting go of `head` leaves the target as the only holder.
                drop(head.take_if(|head| head.is(text))?);
                if !delimiter.is_empty() {
                    text.push_str(delimiter);
                }
                text.push_str(&tail);
                Some(())
            },
        );
        let Some(head) = head else {
            target.discard();
            return Ok(());
        };
        self.store_joined(target.into_place(), head, [delimiter, &tail], parts.target.span)
            .map(drop)
    }

    /// Appends anywhere, and gives the whole.
    pub(super) fn append(&mut self, expr: &Expr) -> Result<Text> {
        if let ExprKind::Append { target, value } = &expr.kind {
            let (place, tail) = (self.place(target, false)?, self.text(value)?);
            return self.append_text(place, target, &tail);
        }
        let Some(parts) = Appending::of(expr) else { misrouted() };
        let place = self.place(parts.target, false)?;
        self.append_at(place, expr)
    }

    #[inline(never)]
    fn append_text(&mut self, place: Place, path: &Expr, tail: &str) -> Result<Text> {
        let head = self.head_at(&place, path)?;
        Error::check_bytes(head.len() + tail.len()).at(path.span)?;
        self.store_joined(place, head, ["", tail], path.span)
    }

    #[inline(never)]
    fn append_at(&mut self, place: Place, expr: &Expr) -> Result<Text> {
        let Some(parts) = Appending::of(expr) else { misrouted() };
        let head = self.head_at(&place, parts.head)?;
        let (delimiter, tail) = self.tail_after(&head, &parts)?;
        self.store_joined(place, head, [delimiter, &tail], parts.target.span)
    }

    fn head_at(&mut self, place: &Place, path: &Expr) -> Result<Text> {
        match self.load(place, path.span) {
            // A null cell is a hole in its column, but reads as empty.
            Err(_) if self.is_cell(path) => Ok(Text::default()),
            head => head?.to_text().at(path.span),
        }
    }

    #[inline(always)]
    fn tail_after<'e>(&mut self, head: &Text, parts: &Appending<'e>) -> Result<(&'e str, Text)> {
        let delimiter = if head.is_empty() { "" } else { parts.delimiter };
        let tail = match parts.tail {
            [only] => self.text(only)?,
            several => self.join(several)?,
        };
        Error::check_bytes(head.len() + delimiter.len() + tail.len()).at(&parts.target.span)?;
        Ok((delimiter, tail))
    }

    #[inline(never)]
    fn store_joined(
        &mut self,
        mut place: Place,
        mut head: Text,
        tail: [&str; 2],
        span: Span,
    ) -> Result<Text> {
        let tail = tail.concat_compact();
        match &mut place {
            Place::Element(object, key) if object.as_struct().is_some() => {
                *key = key.to_text().at(span)?.into();
            }
            &mut Place::Slot(slot) if self.is_undeclared(slot) => {
                place = Place::Variable(&slot.site)
            }
            _ => {}
        }
        self.now_at(span);
        if let Some((scope, key, hint)) = self.struct_of(&place) {
            return scope.store_joined(key, hint, head, &tail).at(span);
        }
        if let Place::Element(object @ Value::Array(array), position) = &place
            && let Some(index) = position.as_number().and_then(|position| offset(position, || 0))
        {
            let gone = || missing_key(object, &(index + 1).to_string().into()).at(span);
            return array.set_joined(index, head, &tail).at(span)?.ok_or_else(gone);
        }
        if let Place::Slot(slot) = place {
            // Letting go of the old value leaves `head` its only holder.
            self.store_slot(slot, Value::Null, &span)?;
        }
        head.push_str(&tail);
        self.store(place, head.clone().into(), &span).map(|()| head)
    }
}
