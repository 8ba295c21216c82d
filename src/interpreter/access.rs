//! Reading `object.name` and `object[index]`.

use super::assign::is_same_path;
use super::glance::{element_of, exact_index, key_of};
use super::missing::missing_key;
use super::routes::misrouted;
use super::tags::thread;
use super::variables::find_in;
use super::{Frame, caller};
use crate::diagnostic::Span;
use crate::literal;
use crate::syntax::tree::{Expr, ExprKind, Scope, Site};
use crate::text::{Hint, Text};
use crate::value::{Array, At, Query, Result, Struct, Value, finally, number};

/// What stands before an index. `query.name` is a cell by itself, but the column in `query.name[2]`.
pub(super) enum Indexed {
    Value(Value),
    Column(Array),
}

impl Indexed {
    pub fn into_value(self) -> Value {
        match self {
            Self::Value(value) => value,
            Self::Column(cells) => cells.into(),
        }
    }
}

impl Frame<'_> {
    #[inline(always)]
    pub(super) fn member_expression(&mut self, expr: &Expr) -> Result<Value> {
        let ExprKind::Member { object, site, .. } = &expr.kind else { misrouted() };
        // A scope is borrowed, since counting references to a shared one is what threads fight over.
        if let ExprKind::Scope(scope) = object.kind
            && let Some(scope) = self.loaded_scope(scope)
            && let Some(value) = self.key_in_scope(scope, site, &expr.span)
        {
            return Ok(value);
        }
        if let Some(object) = self.lying_in_slot(object) {
            return self.member_of(object, site, &expr.span);
        }
        let object = self.eval_routed(object)?;
        let Some(value) = key_of(&object, site) else {
            return self.require_member(object, site, &expr.span);
        };
        object.discard();
        Ok(value)
    }

    #[inline(always)]
    fn key_in_scope(&self, scope: &Struct, site: &Site, span: &Span) -> Option<Value> {
        self.now_at(span);
        find_in(scope, site)
    }

    #[inline(always)]
    fn lying_in_slot(&self, expr: &Expr) -> Option<&Value> {
        let ExprKind::Slot(slot) = &expr.kind else { return None };
        self.in_slot(slot)
    }

    #[inline(always)]
    fn require_member(&self, object: Value, site: &Site, span: &Span) -> Result<Value> {
        object.consume(
            #[inline(always)]
            |object| self.member_of(object, site, span),
        )
    }

    #[inline(never)]
    fn member_of(&self, object: &Value, Site { name, hint }: &Site, span: &Span) -> Result<Value> {
        self.now_at(span);
        let found = match object {
            Value::Query(query) => self.query_member(query, &name.key, Some(hint)),
            _ => self.find(object, &name.key, Some(hint)),
        };
        found.map_or_else(|| self.absent(object, &name.key).at(span), Ok)
    }

    #[inline(always)]
    pub(super) fn index_expression(&mut self, expr: &Expr) -> Result<Value> {
        let ExprKind::Index { object, index } = &expr.kind else { misrouted() };
        if let Some((object, index)) = self.lying_in_slot(object).zip(self.lying_in_slot(index)) {
            return self.element_at(object, index, &expr.span);
        }
        let object = match self.glance(object) {
            Some(object) => object,
            None => match self.indexed(object)? {
                Indexed::Value(object) => object,
                Indexed::Column(cells) => return self.cell(&cells, index, &expr.span),
            },
        };
        let index = self.eval(index)?;
        let Some(value) = element_of(&object, &index) else {
            return self.require_index(object, index, &expr.span);
        };
        object.discard();
        index.discard();
        Ok(value)
    }

    #[inline(never)]
    fn cell(&mut self, column: &Array, row: &Expr, span: &Span) -> Result<Value> {
        let row = self.eval(row)?.into_number().or_else(|other| other.to_number().at(span))?;
        let row = exact_index(row).or_else(|| offset(row, || 0));
        self.now_at(span);
        Ok(Query::cell(column, row.unwrap_or(usize::MAX)))
    }

    #[inline(always)]
    fn require_index(&self, object: Value, index: Value, span: &Span) -> Result<Value> {
        finally(
            self.element_at(&object, &index, span),
            #[inline(always)]
            || {
                object.discard();
                index.discard();
            },
        )
    }

    #[inline(never)]
    fn element_at(&self, object: &Value, index: &Value, span: &Span) -> Result<Value> {
        self.now_at(span);
        self.require_element(object, index).at(span)
    }

    /// Evaluates `expr`, except that `query.name` gives the whole column.
    pub(super) fn column_or_value(&mut self, expr: &Expr) -> Result<Value> {
        self.indexed(expr).map(Indexed::into_value)
    }

    /// Whether the path is plainly `query.name[row]`.
    #[cold]
    pub(super) fn is_cell(&mut self, path: &Expr) -> bool {
        // Only a path without effects is the same as itself, and so may be followed again.
        matches!(&path.kind, ExprKind::Index { object, .. }
            if is_same_path(object, object) && matches!(self.indexed(object), Ok(Indexed::Column(_))))
    }

    #[inline(never)]
    pub(super) fn indexed(&mut self, expr: &Expr) -> Result<Indexed> {
        match &expr.kind {
            ExprKind::Scope(Scope::Variables) => Ok(self.variables.clone().into()),
            _ if self.context.caller.is_some() && caller::is_path(expr) => self.eval_routed(expr),
            ExprKind::Member { object, site, safe: false }
                if !matches!(object.kind, ExprKind::Scope(_)) =>
            {
                let object = self.eval(object)?;
                self.now_at(&expr.span);
                if let Value::Query(query) = &object
                    && let Some(cells) = query.hinted_column(&site.name.key, &site.hint)
                {
                    object.discard();
                    return Ok(Indexed::Column(cells));
                }
                self.require_member(object, site, &expr.span)
            }
            ExprKind::Index { object, index } => {
                let (object, index) = (self.column_or_value(object)?, self.eval(index)?);
                self.now_at(&expr.span);
                if let (Value::Query(query), Value::Text(name)) = (&object, &index)
                    && let Some(cells) = query.column(name)
                {
                    return Ok(Indexed::Column(cells));
                }
                self.require_index(object, index, &expr.span)
            }
            _ => self.eval_routed(expr),
        }
        .map(Indexed::Value)
    }

    #[inline(always)]
    pub(super) fn find(&self, object: &Value, key: &Text, hint: Option<&Hint>) -> Option<Value> {
        let Value::Struct(structure) = object else { return self.find_in_other(object, key, hint) };
        match structure.lookup(key, hint).map(Value::defined) {
            Some(None) => thread::time_so_far(self, structure, key),
            Some(found) => found,
            None => self.find_unlisted(structure, key),
        }
    }

    /// What a scope has besides its keys.
    #[inline(never)]
    fn find_unlisted(&self, scope: &Struct, key: &Text) -> Option<Value> {
        if scope.is(self.variables) && key.eq_ignore_ascii_case("this") {
            return self.this.cloned().map(Value::from);
        }
        match self.home.filter(|home| home.statics.is(scope)) {
            Some(home) => home.static_member(key),
            None => self.callers_scope(scope, key).or_else(|| scope.get(&argument_at(scope, key)?)),
        }
    }

    #[inline(never)]
    fn find_in_other(&self, object: &Value, key: &Text, hint: Option<&Hint>) -> Option<Value> {
        match object {
            Value::Component(component) => {
                component.this().lookup(key, hint).and_then(Value::defined).or_else(|| {
                    let class = component.class();
                    let method = class.methods.get(key, None).filter(|_| self.is_inside(class));
                    let variable = || class.blueprint.static_variable(key);
                    method.cloned().or_else(|| variable().filter(|_| self.sees_static(class, key)))
                })
            }
            Value::Query(query) => self.query_member(query, key, hint),
            Value::Array(_) | Value::Text(_) | Value::Binary(_) => {
                self.find_numbered(object, &number::parse(key)?.into())
            }
            _ => None,
        }
    }

    #[inline(always)]
    pub(super) fn find_element(&self, object: &Value, index: &Value) -> Option<Value> {
        match index {
            Value::Text(key) => self.find(object, key, None),
            _ => self.find_numbered(object, index),
        }
    }

    #[inline(never)]
    fn find_numbered(&self, object: &Value, index: &Value) -> Option<Value> {
        match (object, index) {
            (Value::Array(array), Value::Number(position)) => {
                let index = offset(position.get(), || array.len())?;
                array.get(index).and_then(Value::defined).or_else(|| array.make_row(index))
            }
            (Value::Text(text), Value::Number(position)) => {
                let start = offset(position.get(), || text.units())
                    .filter(|&start| start < text.units())?;
                Some(text.slice(start..start + 1).into())
            }
            (Value::Binary(bytes), Value::Number(position)) => {
                bytes.get(offset(position.get(), || bytes.len())?).copied().map(Value::from_byte)
            }
            _ => self.find(object, &index.to_text().ok()?, None),
        }
    }

    /// What reading an absent key gives: null for an argument that was not passed, nothing for a
    /// key of `cgi`, and else an error.
    #[cold]
    fn absent(&self, object: &Value, key: &Text) -> Result<Value> {
        match object {
            Value::Struct(arguments)
                if arguments.is_arguments() && arguments.lists(key, &Hint::default())
                    || argument_at(arguments, key).is_some() =>
            {
                Ok(Value::Null)
            }
            Value::Struct(scope)
                if self.loaded_scope(Scope::Cgi).is_some_and(|cgi| cgi.is(scope)) =>
            {
                Ok("".into())
            }
            _ => Err(missing_key(object, key)),
        }
    }

    #[inline(always)]
    pub(super) fn require(&self, object: &Value, key: &Text, hint: Option<&Hint>) -> Result<Value> {
        self.find(object, key, hint).map_or_else(|| self.absent(object, key), Ok)
    }

    #[inline(always)]
    pub(super) fn require_element(&self, object: &Value, index: &Value) -> Result<Value> {
        self.find_element(object, index).map_or_else(|| self.absent(object, &index.to_text()?), Ok)
    }

    #[inline(always)]
    pub(super) fn query_member(
        &self,
        query: &Query,
        key: &Text,
        hint: Option<&Hint>,
    ) -> Option<Value> {
        query_member_at(query, self.current_row(query), key, hint)
    }
}

#[inline(always)]
pub(super) fn query_member_at(
    query: &Query,
    row: usize,
    key: &Text,
    hint: Option<&Hint>,
) -> Option<Value> {
    // Every unscoped name in a loop over a query comes here, and few are as long as a property's.
    match query.read(key, hint, row) {
        None if matches!(key.len(), 10 | 11) => query_property(query, row, key),
        found => found,
    }
}

#[inline(never)]
fn query_property(query: &Query, row: usize, key: &Text) -> Option<Value> {
    if key.same_key(literal!("RECORDCOUNT")) {
        Some(query.row_count().into())
    } else if key.same_key(literal!("CURRENTROW")) {
        Some((row + 1).into())
    } else if key.same_key(literal!("COLUMNLIST")) {
        let names = Vec::from_iter(query.column_names().iter().map(|name| name.to_uppercase()));
        Some(names.join(",").into())
    } else {
        None
    }
}

/// The 0-based offset of a 1-based position. A negative one counts from the end.
#[inline(always)]
pub(super) fn offset(position: f64, length: impl FnOnce() -> usize) -> Option<usize> {
    match position as i64 {
        position @ 1.. => Some(position as usize - 1),
        0 => None,
        from_end => length().checked_sub(from_end.unsigned_abs() as usize),
    }
}

/// The key that `arguments[2]` means.
fn argument_at(structure: &Struct, key: &Text) -> Option<Text> {
    let position = key.parse::<usize>().ok().filter(|_| structure.is_arguments())?;
    structure.inspect(position).into_iter().nth(position.checked_sub(1)?).map(|(key, _)| key)
}
