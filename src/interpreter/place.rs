//! Where an assignment goes: following the path to its target, and loading and storing there.

use super::Frame;
use super::access::{Indexed, offset};
use super::missing::missing_key;
use super::probe::parse_path;
use super::slots::fill;
use super::variables::find_in;
use crate::diagnostic::Span;
use crate::syntax::tree::{Expr, ExprKind, Scope, Site, Slot};
use crate::text::{Hint, Name, Text};
use crate::value::{Array, At, Error, Query, Result, Struct, Value, number};

/// Where an assignment goes, with the path to it evaluated.
pub(super) enum Place<'e> {
    Slot(&'e Slot),
    Variable(&'e Site),
    Scoped(Scope, &'e Site),
    Member(Value, &'e Site),
    Element(Value, Value),
    /// A scope's name, where there is no such scope.
    Named(Site),
}

impl Frame<'_> {
    /// Evaluates the path to a target. With `create`, structs that are missing on the way are made.
    #[inline(never)]
    pub(super) fn place<'e>(&mut self, target: &'e Expr, create: bool) -> Result<Place<'e>> {
        Ok(match &target.kind {
            ExprKind::Slot(slot) => Place::Slot(slot),
            ExprKind::Variable(site) => Place::Variable(site),
            ExprKind::Member { object, site, .. } => match object.kind {
                ExprKind::Scope(scope) if self.has_scope(scope).at(&object.span)? => {
                    Place::Scoped(scope, site)
                }
                _ => {
                    let container = self.container(object, create)?;
                    Place::Member(self.holder(object, container, &site.name.key)?, site)
                }
            },
            ExprKind::Index { object, index } => match self.element_place(object, index, create)? {
                (container, Value::Text(key)) => {
                    Place::Element(self.holder(object, container, &key)?, key.into())
                }
                (container, index) => Place::Element(container, index),
            },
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
                let parsed = parse_path(&path, target.span)?.ok_or_else(invalid)?;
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

    /// The value that a named target lies in.
    #[inline(always)]
    pub(super) fn container(&mut self, path: &Expr, create: bool) -> Result<Value> {
        match self.glance(path) {
            Some(value) => Ok(value),
            None if create => self.touch(path, false).map(Indexed::into_value),
            None => self.eval_routed(path),
        }
    }

    /// The value that an indexed target lies in, and the index.
    #[inline(always)]
    pub(super) fn element_place(
        &mut self,
        object: &Expr,
        index: &Expr,
        create: bool,
    ) -> Result<(Value, Value)> {
        match self.glance(object) {
            Some(object) => Ok((object, self.eval(index)?)),
            None => self.element_or_cell(object, index, create),
        }
    }

    #[inline(never)]
    fn element_or_cell(
        &mut self,
        object: &Expr,
        index: &Expr,
        create: bool,
    ) -> Result<(Value, Value)> {
        let object = if create { self.touch(object, true) } else { self.indexed(object) }?;
        let position = self.eval(index)?;
        if let Indexed::Column(cells) = &object {
            position.to_number().and_then(|row| check_row(cells, row as i64)).at(index.span)?;
        }
        Ok((object.into_value(), position))
    }

    /// The value at a path, which is given a new struct if it has none. With `columns`, `query.name`
    /// is the whole column.
    fn touch(&mut self, path: &Expr, columns: bool) -> Result<Indexed> {
        let found = match path.kind {
            ExprKind::Slot(_) | ExprKind::Variable(_) | ExprKind::Scope(_) => self.probe(path)?,
            ExprKind::Member { .. } | ExprKind::Index { .. } => None,
            _ => return self.eval(path).map(Indexed::Value),
        };
        if let Some(found) = found {
            return Ok(Indexed::Value(found));
        }
        let place = self.place(path, true)?;
        self.now_at(path.span);
        let column = |object: &Value, query: &Query, name: &Text| {
            let cells = query.column(name).ok_or_else(|| missing_key(object, name));
            cells.map(Indexed::Column).at(path.span)
        };
        let found = match &place {
            Place::Member(object @ Value::Query(query), site) if columns => {
                return column(object, query, &site.name.key);
            }
            Place::Element(object @ Value::Query(query), Value::Text(name)) if columns => {
                return column(object, query, name);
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
            return Ok(Indexed::Value(found));
        }
        let made = Value::from(Struct::new());
        self.store(place, made.clone(), &path.span)?;
        Ok(Indexed::Value(made))
    }

    #[inline(always)]
    pub(super) fn load(&mut self, place: &Place, span: Span) -> Result<Value> {
        self.now_at(span);
        match place {
            Place::Slot(slot) => self.slot(slot, span),
            Place::Variable(site) => self.variable(site, span),
            Place::Named(site) => self.variable(site, span),
            Place::Scoped(scope, site) => {
                let scope = self.scope(*scope)?;
                if let Some(value) = find_in(scope, site) {
                    return Ok(value);
                }
                let scope = scope.clone().into();
                self.require(&scope, &site.name.key, None).at(span)
            }
            Place::Member(object, site) => {
                self.require(object, &site.name.key, Some(&site.hint)).at(span)
            }
            Place::Element(object, index) => self.require_element(object, index).at(span),
        }
    }

    #[inline(always)]
    pub(super) fn store_key(
        &self,
        scope: &Struct,
        site: &Site,
        value: Value,
        span: &Span,
    ) -> Result<()> {
        self.now_at(span);
        scope.store(&site.name.key, Some(&site.hint), value).at(span)
    }

    #[inline(never)]
    pub(super) fn store(&mut self, place: Place, value: Value, &span: &Span) -> Result<()> {
        if let Place::Slot(slot) = place {
            return self.store_slot(slot, value, &span);
        }
        self.now_at(span);
        match (self.struct_of(&place), &place) {
            (Some((scope, key, hint)), _) => scope.store(key, hint, value),
            (None, Place::Member(object, site)) => {
                self.store_element(object, &Text::clone(&site.name.key).into(), value)
            }
            (None, Place::Element(object, index)) => self.store_element(object, index, value),
            _ => Err(Error::expression("this scope is no longer there to assign to")),
        }
        .at(span)
    }

    #[inline(always)]
    pub(super) fn store_slot(&mut self, slot: &Slot, value: Value, span: &Span) -> Result<()> {
        match self.slots.get_mut(slot.index as usize) {
            Some(place) if place.is_some() || (slot.scope.is_some() && self.scopes.is_none()) => {
                fill(place, value);
                Ok(())
            }
            _ => self.store_beyond_slot(slot, value, span),
        }
    }

    #[inline(never)]
    fn store_beyond_slot(&mut self, slot: &Slot, value: Value, &span: &Span) -> Result<()> {
        if self.scopes.is_none() && self.call.is_some_and(|call| call.definition.local_mode) {
            self.slots[slot.index as usize] = Some(value);
            return Ok(());
        }
        if let Some(parameter) = self.parameter_slot(&slot.site.name.key) {
            *parameter = Some(value);
            return Ok(());
        }
        self.store_key(self.scope_for_slot(slot), &slot.site, value, &span)
    }

    /// Whether the name has a slot but is not the call's own as yet, so that an assignment goes beyond it.
    pub(super) fn is_undeclared(&mut self, slot: &Slot) -> bool {
        slot.scope.is_none()
            && matches!(self.slots.get(slot.index as usize), Some(None))
            && self.call.is_some_and(|call| !call.definition.local_mode)
            && self.parameter_slot(&slot.site.name.key).is_none()
    }

    fn scope_for_slot(&self, slot: &Slot) -> &Struct {
        slot.scope
            .and_then(|scope| self.loaded_scope(scope))
            .unwrap_or_else(|| self.scope_for(&slot.site))
    }

    /// The struct and key of a place, unless it is a slot in use or lies in something else.
    #[inline(always)]
    pub(super) fn struct_of<'s>(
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
    #[inline(never)]
    fn scope_for(&self, Site { name, hint }: &Site) -> &Struct {
        if let Some(scopes) = &self.scopes
            && self.call.is_some_and(|call| call.definition.local_mode)
        {
            return &scopes.local;
        }
        let lists = |scope: &&Struct| scope.lists(&name.key, hint);
        let own = self.scopes.as_ref().map(|scopes| [&scopes.local, &scopes.arguments]);
        let own = own.and_then(|own| own.into_iter().find(lists));
        own.or_else(|| self.captured.iter().find(lists)).unwrap_or(self.variables)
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
            (Value::Query(query), _) => {
                let column = query.column(&key).ok_or_else(|| missing_key(object, &key))?;
                let row = self.current_row(query);
                check_row(&column, row as i64 + 1).and_then(|()| column.set(row, value))
            }
            (Value::Object(_), _) => Err(missing_key(object, &key)),
            _ => Err(Error::expression(format!(
                "Can't assign value to an Object of this type [{}] with key [{key}]",
                object.type_name()
            ))),
        }
    }

    /// Sets a variable that the engine provides, such as `cfcatch`: in `local` inside a function,
    /// and in `variables` outside. `None` removes it. Gives back what was there.
    #[inline]
    pub(super) fn swap_provided(
        &mut self,
        key: &Text,
        value: Option<Value>,
    ) -> Result<Option<Value>> {
        match self.local_slot(key) {
            Some(slot) => Ok(std::mem::replace(slot, value)),
            None => self.swap_in_scope(key, value),
        }
    }

    #[inline(never)]
    fn swap_in_scope(&mut self, key: &Text, value: Option<Value>) -> Result<Option<Value>> {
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

/// A column must not grow as an array would, or it would be longer than the others.
fn check_row(column: &Array, number: i64) -> Result<()> {
    match column.len() as i64 {
        0 => Err(Error::new(
            "database",
            "cannot set a value to an empty query, you first have to add a row",
        )),
        rows if (1..=rows).contains(&number) => Ok(()),
        _ => Err(Query::invalid_row(number)),
    }
}
