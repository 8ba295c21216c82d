//! Reading `object.name` and `object[index]`.

use super::Frame;
use super::assign::is_same_path;
use super::glance::{element_of, key_of};
use super::missing::missing_key;
use super::routes::misrouted;
use super::tags::thread;
use crate::diagnostic::Span;
use crate::literal;
use crate::syntax::tree::{Expr, ExprKind, Scope, Site};
use crate::text::{Hint, Text};
use crate::value::{Array, At, Query, Result, Struct, Value, number};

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
        let object = self.eval_routed(object)?;
        let Some(value) = key_of(&object, site) else {
            return self.require_member(object, site, &expr.span);
        };
        object.discard();
        Ok(value)
    }

    #[inline(never)]
    fn key_in_scope(&self, scope: &Struct, site: &Site, span: &Span) -> Option<Value> {
        self.now_at(span);
        scope.lookup(&site.name.key, Some(&site.hint))?.defined()
    }

    #[inline(never)]
    fn require_member(&self, object: Value, site: &Site, span: &Span) -> Result<Value> {
        self.now_at(span);
        let (key, hint) = (&site.name.key, Some(&site.hint));
        let found = match &object {
            Value::Query(query) => self.query_member(query, key, hint),
            _ => None,
        };
        found.map_or_else(|| self.require(&object, key, hint).at(span), Ok)
    }

    #[inline(always)]
    pub(super) fn index_expression(&mut self, expr: &Expr) -> Result<Value> {
        let ExprKind::Index { object, index } = &expr.kind else { misrouted() };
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
        let row = offset(self.eval(row)?.to_number().at(span)?, || 0);
        self.now_at(span);
        Ok(Query::cell(column, row.unwrap_or(usize::MAX)))
    }

    #[inline(never)]
    fn require_index(&self, object: Value, index: Value, span: &Span) -> Result<Value> {
        self.now_at(span);
        self.require_element(&object, &index).at(span)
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
        let column = |object: &Value, name: &Text| match object {
            Value::Query(query) => query.column(name),
            _ => None,
        };
        match &expr.kind {
            ExprKind::Member { object, site, safe: false }
                if !matches!(object.kind, ExprKind::Scope(_)) =>
            {
                let object = self.eval(object)?;
                self.now_at(&expr.span);
                if let Some(cells) = column(&object, &site.name.key) {
                    return Ok(Indexed::Column(cells));
                }
                self.require(&object, &site.name.key, Some(&site.hint)).at(expr.span)
            }
            ExprKind::Index { object, index } => {
                let (object, index) = (self.column_or_value(object)?, self.eval(index)?);
                self.now_at(&expr.span);
                if let Value::Text(name) = &index
                    && let Some(cells) = column(&object, name)
                {
                    return Ok(Indexed::Column(cells));
                }
                self.require_element(&object, &index).at(expr.span)
            }
            _ => self.eval(expr),
        }
        .map(Indexed::Value)
    }

    pub(super) fn find(&self, object: &Value, key: &Text, hint: Option<&Hint>) -> Option<Value> {
        match object {
            Value::Struct(structure) => match structure.lookup(key, hint) {
                Some(Value::Null) => thread::time_so_far(self, structure, key),
                Some(value) => Some(value),
                None if structure.is(self.variables) && key.eq_ignore_ascii_case("this") => {
                    self.this.cloned().map(Value::from)
                }
                None if let Some(home) = self.home.filter(|home| home.statics.is(structure)) => {
                    home.static_member(key)
                }
                None => argument_at(structure, key).and_then(|key| structure.get(&key)),
            },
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
                self.find_element(object, &number::parse(key)?.into())
            }
            _ => None,
        }
    }

    #[inline]
    pub(super) fn find_element(&self, object: &Value, index: &Value) -> Option<Value> {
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
            (_, Value::Text(key)) => self.find(object, key, None),
            _ => self.find(object, &index.to_text().ok()?, None),
        }
    }

    /// What reading an absent key gives: null for an argument that was not passed, nothing for a
    /// key of `cgi`, and else an error.
    #[cold]
    fn absent(&self, object: &Value, key: &Text) -> Result<Value> {
        match object {
            Value::Struct(arguments)
                if arguments.is_arguments() && arguments.lists(key, &Hint::default()) =>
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

    pub(super) fn require(&self, object: &Value, key: &Text, hint: Option<&Hint>) -> Result<Value> {
        self.find(object, key, hint).map_or_else(|| self.absent(object, key), Ok)
    }

    #[inline]
    pub(super) fn require_element(&self, object: &Value, index: &Value) -> Result<Value> {
        self.find_element(object, index).map_or_else(|| self.absent(object, &index.to_text()?), Ok)
    }

    #[inline]
    pub(super) fn query_member(
        &self,
        query: &Query,
        key: &Text,
        hint: Option<&Hint>,
    ) -> Option<Value> {
        let row = self.current_row(query);
        Some(match query.read(key, hint, row) {
            Some(cell) => cell,
            None if key.same_key(literal!("RECORDCOUNT")) => query.row_count().into(),
            None if key.same_key(literal!("CURRENTROW")) => (row + 1).into(),
            None if key.same_key(literal!("COLUMNLIST")) => {
                let names: Vec<_> =
                    query.column_names().iter().map(|name| name.to_uppercase()).collect();
                names.join(",").into()
            }
            None => return None,
        })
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
