//! Assignment in all its forms. `x++` and `x += 1` are a read and then a write, so they can race.

use compact_str::CompactString;

use super::Frame;
use super::access::{missing_key, offset};
use super::builtins;
use super::frame::fill;
use super::operators::{arithmetic, division_by_zero};
use crate::diagnostic::Span;
use crate::syntax::parse_variable;
use crate::syntax::tree::{Argument, Arithmetic, Expr, ExprKind, Scope, Site, Slot};
use crate::text::{Hint, Name, Text};
use crate::value::{At, Error, Result, Struct, Value, number};

/// Where an assignment goes, with the path to it evaluated.
enum Place<'e> {
    Slot(&'e Slot),
    Variable(&'e Site),
    Scoped(Scope, &'e Site),
    Member(Value, &'e Site),
    Element(Value, Value),
    /// A scope's name, where there is no such scope.
    Named(Site),
}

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
        if !matches!(&place, Place::Element(Value::Array(array), _) if array.identity().is_some()) {
            // Letting go of the old value leaves `text` its only holder.
            self.store(&place, Value::Null, target.span)?;
        }
        text.push_str(&tail);
        self.store(&place, text.clone().into(), target.span)?;
        Ok(text.into())
    }

    /// Evaluates the path to a target. With `create`, structs that are missing on the way are made.
    #[inline]
    fn place<'e>(&mut self, target: &'e Expr, create: bool) -> Result<Place<'e>> {
        Ok(match &target.kind {
            ExprKind::Slot(slot) => Place::Slot(slot),
            ExprKind::Variable(site) => Place::Variable(site),
            ExprKind::Member { object, site, .. } => match object.kind {
                ExprKind::Scope(scope) if self.has_scope(scope).at(object.span)? => {
                    Place::Scoped(scope, site)
                }
                _ => Place::Member(self.container(object, create)?, site),
            },
            ExprKind::Index { object, index } => {
                Place::Element(self.indexed_container(object, create)?, self.operand(index)?)
            }
            _ => return self.unusual_place(target),
        })
    }

    #[cold]
    fn unusual_place<'e>(&mut self, target: &'e Expr) -> Result<Place<'e>> {
        self.call_scopes();
        match &target.kind {
            ExprKind::Scope(scope) => Ok(Place::Named(Name::new(scope.name()).into())),
            ExprKind::Static { component, name } => {
                let class = self.class(component, target.span)?;
                let statics = Struct::clone(&class.blueprint.statics);
                Ok(Place::Element(statics.into(), Text::clone(&name.key).into()))
            }
            // A quoted target, as in `"a.#b#" = 1`, names the variable to assign.
            _ => {
                let path = self.text(target)?;
                let invalid =
                    || Error::expression(format!("invalid variable name [{path}]")).at(target.span);
                let parsed = parse_variable(&path, target.span).ok_or_else(invalid)?;
                let key = |site: &Site| Value::from(Text::clone(&site.name.key));
                Ok(match self.place(&parsed, true)? {
                    Place::Slot(Slot { site, .. }) | Place::Variable(site) => {
                        Place::Named(site.name.clone().into())
                    }
                    Place::Scoped(scope, site) => {
                        Place::Element(self.scope(scope)?.clone().into(), key(site))
                    }
                    Place::Member(object, site) => Place::Element(object, key(site)),
                    Place::Element(object, index) => Place::Element(object, index),
                    Place::Named(site) => Place::Named(site),
                })
            }
        }
    }

    #[inline]
    fn container(&mut self, path: &Expr, create: bool) -> Result<Value> {
        match &path.kind {
            _ if let Some(value) = self.glance(path) => Ok(value),
            _ if create => self.touch(path, false),
            _ => self.eval(path),
        }
    }

    /// As `container`, but `query.name` is the whole column.
    fn indexed_container(&mut self, path: &Expr, create: bool) -> Result<Value> {
        match path.kind {
            _ if let Some(value) = self.glance(path) => Ok(value),
            ExprKind::Member { .. } | ExprKind::Index { .. } if create => self.touch(path, true),
            _ if create => self.container(path, true),
            _ => self.column_or_value(path),
        }
    }

    /// The value at a path, which is given a new struct if it has none.
    fn touch(&mut self, path: &Expr, columns: bool) -> Result<Value> {
        let found = match path.kind {
            ExprKind::Slot(_) | ExprKind::Variable(_) | ExprKind::Scope(_) => self.probe(path)?,
            ExprKind::Member { .. } | ExprKind::Index { .. } => None,
            _ => return self.eval(path),
        };
        if let Some(found) = found {
            return Ok(found);
        }
        let place = self.place(path, true)?;
        self.now_at(path.span);
        let found = match &place {
            Place::Member(Value::Query(query), site) if columns => {
                query.column(&site.name.key).map(Value::from)
            }
            Place::Element(Value::Query(query), Value::Text(name)) if columns => {
                query.column(name).map(Value::from)
            }
            Place::Scoped(scope, Site { name, hint }) => {
                match self.scope(*scope)?.lookup(&name.key, Some(hint)) {
                    None if name.is("this") => self.probe(path)?,
                    found => found.and_then(Value::defined),
                }
            }
            Place::Member(object, site) => self.find(object, &site.name.key, Some(&site.hint)),
            Place::Element(object, index) => self.find_element(object, index),
            _ => None,
        };
        if let Some(found) = found {
            return Ok(found);
        }
        let made = Value::from(Struct::new());
        self.store(&place, made.clone(), path.span)?;
        Ok(made)
    }

    #[inline]
    fn load(&mut self, place: &Place, span: Span) -> Result<Value> {
        self.now_at(span);
        match place {
            Place::Slot(slot) => self.slot(slot, span),
            Place::Variable(site) => self.variable(site, span),
            Place::Named(site) => self.variable(site, span),
            Place::Scoped(scope, Site { name, hint }) => {
                let scope = self.scope(*scope)?;
                if let Some(value) = scope.lookup(&name.key, Some(hint)).and_then(Value::defined) {
                    return Ok(value);
                }
                let scope = scope.clone().into();
                self.require(&scope, &name.key, None).at(span)
            }
            Place::Member(object, site) => {
                self.require(object, &site.name.key, Some(&site.hint)).at(span)
            }
            Place::Element(object, index) => self.require_element(object, index).at(span),
        }
    }

    #[inline]
    fn store(&mut self, place: &Place, value: Value, span: Span) -> Result<()> {
        if let Place::Slot(slot) = place {
            return self.store_slot(slot, value, span);
        }
        self.now_at(span);
        match (self.struct_of(place), place) {
            (Some((scope, key, hint)), _) => scope.store(key, hint, value),
            (None, Place::Member(object, site)) => {
                self.store_element(object, &Text::clone(&site.name.key).into(), value)
            }
            (None, Place::Element(object, index)) => self.store_element(object, index, value),
            _ => Err(Error::expression("this scope is no longer there to assign to")),
        }
        .at(span)
    }

    #[inline]
    fn store_slot(&mut self, slot: &Slot, value: Value, span: Span) -> Result<()> {
        let declares =
            || slot.scope.is_some() || self.call.is_some_and(|call| call.definition.local_mode);
        let index = slot.index as usize;
        if self.slots[index].is_some() || (self.scopes.is_none() && declares()) {
            fill(&mut self.slots[index], value);
            return Ok(());
        }
        let Site { name, hint } = &slot.site;
        if let Some(parameter) = self.parameter_slot(&name.key) {
            *parameter = Some(value);
            return Ok(());
        }
        self.now_at(span);
        self.scope_for_slot(slot).store(&name.key, Some(hint), value).at(span)
    }

    fn scope_for_slot(&self, slot: &Slot) -> &Struct {
        slot.scope
            .and_then(|scope| self.loaded_scope(scope))
            .unwrap_or_else(|| self.scope_for(&slot.site))
    }

    /// The struct and key of a place, unless it is a slot in use or lies in something else.
    #[inline]
    fn struct_of<'s>(
        &'s self,
        place: &'s Place,
    ) -> Option<(&'s Struct, &'s Text, Option<&'s Hint>)> {
        let (scope, site) = match place {
            Place::Slot(slot) => {
                (self.scopes.as_ref().map(|_| self.scope_for_slot(slot))?, &slot.site)
            }
            Place::Variable(site) => (self.scope_for(site), *site),
            Place::Named(site) => (self.scope_for(site), site),
            Place::Scoped(scope, site) => (self.loaded_scope(*scope)?, *site),
            Place::Member(object, site) => (object.as_struct()?, *site),
            Place::Element(object, Value::Text(key)) => {
                return Some((object.as_struct()?, key, None));
            }
            Place::Element(..) => return None,
        };
        Some((scope, &site.name.key, Some(&site.hint)))
    }

    /// The scope that an assignment to an unscoped name goes to: the nearest that lists it.
    #[inline]
    fn scope_for(&self, Site { name, hint }: &Site) -> &Struct {
        if let Some(scopes) = &self.scopes
            && self.call.is_some_and(|call| call.definition.local_mode)
        {
            return &scopes.local;
        }
        let own = self.scopes.iter().flat_map(|scopes| [&scopes.local, &scopes.arguments]);
        own.chain(self.captured)
            .find(|scope| scope.lists(&name.key, hint))
            .unwrap_or(self.variables)
    }

    fn store_element(&self, object: &Value, index: &Value, value: Value) -> Result<()> {
        if let Value::Array(array) = object {
            let position = match index {
                Value::Text(text) => {
                    number::parse(text).ok_or_else(|| missing_key(object, text))?
                }
                other => other.to_number()?,
            };
            let refused =
                || Error::expression(format!("can not set Element at position [{position}]"));
            return array.set(offset(position, || 0).ok_or_else(refused)?, value);
        }
        let key = index.to_text()?;
        match (object, object.as_struct()) {
            (_, Some(structure)) => structure.set(&key, value),
            (Value::Query(query), _) => match query.column(&key) {
                Some(column) if !column.is_empty() => column.set(self.current_row(query), value),
                _ => Err(missing_key(object, &key)),
            },
            (Value::Object(_), _) => Err(super::access::missing_key(object, &key)),
            _ => Err(Error::expression(format!(
                "Can't assign value to an Object of this type [{}] with key [{key}]",
                object.type_name()
            ))),
        }
    }

    /// Sets a variable that the engine provides, such as `cfcatch`: in `local` inside a function,
    /// and in `variables` outside. `None` removes it. Gives back what was there.
    pub(super) fn swap_provided(
        &mut self,
        key: &Text,
        value: Option<Value>,
    ) -> Result<Option<Value>> {
        if let Some(slot) = self.local_slot(key) {
            return Ok(std::mem::replace(slot, value));
        }
        let variables = self.variables;
        let scope = self.call_scopes().map_or(variables, |scopes| &scopes.local);
        match value {
            Some(value) => {
                scope.set_if(key, value, crate::concurrency::AccessKind::Write, |_| true)
            }
            None => scope.remove(key),
        }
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
