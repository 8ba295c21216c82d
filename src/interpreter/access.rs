//! Reading `object.name` and `object[index]`.

use super::Frame;
use super::glance::{element_of, key_of};
use super::routes::misrouted;
use super::tags::thread;
use super::variables::KEYS_TO_SUGGEST_FROM;
use crate::diagnostic::Span;
use crate::literal;
use crate::syntax::parse_variable;
use crate::syntax::tree::{Expr, ExprKind, Scope, Site};
use crate::text::{Hint, Text};
use crate::value::{Array, At, Error, Query, Result, Struct, Value, number};

/// What stands before an index. `query.name` is a cell by itself, but the column in `query.name[2]`.
enum Indexed {
    Value(Value),
    Column(Array),
}

impl Frame<'_> {
    #[inline(never)]
    pub(super) fn any_member(&mut self, expr: &Expr) -> Result<Value> {
        self.member_expression(expr)
    }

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

    #[inline(never)]
    pub(super) fn any_index(&mut self, expr: &Expr) -> Result<Value> {
        self.index_expression(expr)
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
        Ok(match self.indexed(expr)? {
            Indexed::Value(value) => value,
            Indexed::Column(cells) => cells.into(),
        })
    }

    #[inline(never)]
    fn indexed(&mut self, expr: &Expr) -> Result<Indexed> {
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

    /// Evaluates a path quietly: what does not exist, at any step, is `None`.
    #[inline(always)]
    pub(super) fn probe(&mut self, expr: &Expr) -> Result<Option<Value>> {
        match self.glance(expr) {
            Some(value) => Ok(Some(value)),
            None => self.probe_any(expr),
        }
    }

    #[inline(always)]
    pub(super) fn is_null(&mut self, expr: &Expr) -> Result<Value> {
        let ExprKind::Call(call) = &expr.kind else { misrouted() };
        Ok(self.probe(&call.arguments[0].value)?.is_none().into())
    }

    #[inline(never)]
    fn probe_any(&mut self, expr: &Expr) -> Result<Option<Value>> {
        match &expr.kind {
            ExprKind::Variable(site) => self.find_variable(site, expr.span),
            ExprKind::Slot(slot) => match self.in_slot(slot) {
                Some(value) => Ok(Some(value.clone())),
                None => self.find_beyond_slot(slot, expr.span),
            },
            ExprKind::Scope(scope) => self.find_scope(*scope, expr.span),
            ExprKind::Member { object, site, safe } => {
                let found = self.probe_any(object);
                let object = if *safe { or_null(found, object.span) } else { found }?;
                self.now_at(&expr.span);
                Ok(object.and_then(|object| self.find(&object, &site.name.key, Some(&site.hint))))
            }
            ExprKind::Index { object: path, index } => {
                let Some(object) = self.probe_any(path)? else { return Ok(None) };
                // A simple value with an index may be a query's cell, standing for its column.
                let object = if object.is_simple() { self.column_or_value(path)? } else { object };
                let index = self.probe(index)?;
                self.now_at(&expr.span);
                Ok(index.and_then(|index| self.find_element(&object, &index)))
            }
            ExprKind::Static { component, name } => self.find_static(component, name, expr.span),
            ExprKind::Call(call) => self.probe_call(call, expr.span),
            _ => self.eval(expr).map(Value::defined),
        }
    }

    /// The value of a variable that is named in a string, as for `isDefined`.
    pub fn find_path(&mut self, path: &str) -> Result<Option<Value>> {
        let Some(path) = parse_path(path, self.context.site)? else { return Ok(None) };
        if let Some(found) = self.find_in_slots(&path) {
            return found;
        }
        self.call_scopes();
        self.probe(&path)
    }

    /// Spares `isDefined("x")` and its like from turning the slots into structs, where they do not
    /// use the name of one.
    fn find_in_slots(&mut self, path: &Expr) -> Option<Result<Option<Value>>> {
        let mut root = path;
        while let ExprKind::Member { object, .. } | ExprKind::Index { object, .. } = &root.kind {
            if let ExprKind::Index { index, .. } = &root.kind
                && !matches!(index.kind, ExprKind::Text(_) | ExprKind::Number(_))
            {
                return None;
            }
            root = object;
        }
        if let ExprKind::Variable(Site { name, .. }) = &root.kind
            && (self.local_slot(&name.key).is_some() || self.parameter_slot(&name.key).is_some())
        {
            return None;
        }
        Some(self.probe(path))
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
            (Value::Binary(bytes), Value::Number(position)) => bytes
                .get(offset(position.get(), || bytes.len())?)
                .map(|&byte| i32::from(byte as i8).into()),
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

/// A variable that is named in a string. Lucee would also work out an index such as `[i + 1]`.
pub(super) fn parse_path(path: &str, span: Span) -> Result<Option<Expr>> {
    let is_computed = || {
        path.split_once('[').is_some_and(|(start, rest)| {
            parse_variable(start, span).is_some()
                && rest.contains(']')
                && rest.contains(['+', '-', '*', '&', '(', '['])
        })
    };
    match parse_variable(path, span) {
        None if is_computed() => {
            Err(Error::unsupported(format!("the computed index in the name [{path}]")))
        }
        parsed => Ok(parsed),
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

#[cold]
pub(super) fn missing_key(object: &Value, key: &Text) -> Error {
    let error = Error::expression(match object {
        Value::Array(array) => missing_element(array, key),
        Value::Struct(structure) if structure.lists(key, &Hint::default()) => {
            format!(
                "the value from key [{key}]  is NULL, which is the same as not existing in CFML"
            )
        }
        Value::Struct(_) => format!("key [{key}] doesn't exist"),
        Value::Component(component) => {
            format!(
                "Component [{}] has no accessible Member with name [{key}]",
                component.class().name()
            )
        }
        Value::Query(query) => {
            let columns: Vec<_> = query.column_names().iter().map(Text::to_string).collect();
            let message = format!("Column [{key}] not found in query");
            return Error::new("database", message)
                .detail(format!("available columns are [{}]", columns.join(", ")))
                .suggest(key, columns);
        }
        Value::Null => format!("No matching property [{key}] found"),
        Value::Object(object) => {
            return Error::unsupported(format!("the field [{key}] of [{}]", object.class()));
        }
        other => {
            let kind = other.type_name().to_lowercase();
            return Error::application(format!(
                "there is no property with name [{key}]  found in [{kind}]"
            ));
        }
    });
    let known = object.as_struct().into_iter().flat_map(|keys| keys.inspect(KEYS_TO_SUGGEST_FROM));
    error.suggest(key, known.map(|(key, _)| key.to_lowercase()))
}

fn missing_element(array: &Array, key: &Text) -> String {
    let size = array.len();
    match number::parse(key) {
        None => format!("cannot cast [{key}] string to a number value"),
        Some(position) if (1.0..=size as f64).contains(&position) => {
            format!("Element at position [{key}] does not exist in list")
        }
        Some(_) => format!("Array index [{key}] out of range, array size is [{size}]"),
    }
}

/// Next to a `?.`, Lucee takes an error in the function that is called at `span` for null.
pub(super) fn or_null<T: Default>(result: Result<T>, span: Span) -> Result<T> {
    result.or_else(|error| match error.calls.last() {
        Some(call) if call.span == span && error.ending.is_none() => Ok(T::default()),
        _ => Err(error),
    })
}
