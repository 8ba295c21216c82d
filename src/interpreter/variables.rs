//! Scopes, and the order in which an unscoped name is looked for in them.

use super::Frame;
use super::access::query_member_at;
use super::context::QueryLoop;
use super::glance::defined;
use super::missing::{missing_key, no_variable};
use super::routes::misrouted;
use crate::diagnostic::Span;
use crate::syntax::tree::{Expr, ExprKind, Scope, Site, Slot};
use crate::text::{Name, Text};
use crate::value::{At, Error, Query, Result, Struct, Value};

/// Where Lucee looks last for an unscoped name.
pub(super) const VISITOR_SCOPES: [Scope; 4] = [Scope::Cgi, Scope::Url, Scope::Form, Scope::Cookie];

/// How many of a scope's keys are considered for a spelling suggestion.
pub(super) const KEYS_TO_SUGGEST_FROM: usize = 200;

impl Frame<'_> {
    #[inline(always)]
    pub(super) fn in_slot(&self, slot: &Slot) -> Option<&Value> {
        self.slots.get(slot.index as usize)?.as_ref().filter(|value| !value.is_null())
    }

    #[inline(never)]
    pub(super) fn variable(&mut self, site: &Site, span: Span) -> Result<Value> {
        self.find_variable(site, span)?.ok_or_else(|| self.missing_variable(&site.name).at(span))
    }

    #[inline(always)]
    pub(super) fn variable_expression(&mut self, expr: &Expr) -> Result<Value> {
        let ExprKind::Variable(site) = &expr.kind else { misrouted() };
        let found = self.search_scopes(site, expr.span)?;
        found.ok_or_else(|| self.missing_variable(&site.name).at(expr.span))
    }

    /// Looks for a name that has no slot.
    #[inline(always)]
    pub(super) fn find_variable(&mut self, site: &Site, span: Span) -> Result<Option<Value>> {
        match self.plain_variables.and_then(|scope| scope.peek(&site.name.key, &site.hint, defined))
        {
            Some(value) => Ok(Some(value)),
            None => self.search_scopes(site, span),
        }
    }

    #[inline(always)]
    fn search_scopes(&mut self, site: &Site, span: Span) -> Result<Option<Value>> {
        self.now_at(span);
        match self.search_near_scopes(site) {
            None => self.search_far_scopes(&site.name.key),
            found => Ok(found),
        }
    }

    #[inline(never)]
    pub(super) fn search_near_scopes(&self, site: &Site) -> Option<Value> {
        macro_rules! give_if_found {
            ($search:expr) => {
                if let found @ Some(_) = $search {
                    return found;
                }
            };
        }
        if let Some(scopes) = &self.scopes {
            give_if_found!(find_in(&scopes.local, site));
            give_if_found!(find_in(&scopes.arguments, site));
        }
        for QueryLoop { query, row, in_scope, .. } in self.context.query_loops.iter().rev() {
            if *in_scope {
                give_if_found!(query_member_at(query, *row, &site.name.key, Some(&site.hint)));
            }
        }
        for scope in self.captured {
            give_if_found!(find_in(scope, site));
        }
        find_in(self.variables, site)
    }

    #[cold]
    fn search_far_scopes(&mut self, key: &Text) -> Result<Option<Value>> {
        if let found @ Some(_) = self.home.and_then(|home| home.static_variable(key)) {
            return Ok(found);
        }
        if let Some(thread) = self.context.threads.scope().and_then(|threads| threads.get(key)) {
            return Ok(Some(thread));
        }
        for scope in VISITOR_SCOPES {
            if let Some(value) = self.scope(scope)?.get(key) {
                let setting = self.host().setting("searchImplicitScopes");
                return Ok(
                    Some(value).filter(|_| setting.and_then(|it| it.as_bool()) != Some(false))
                );
            }
        }
        Ok(None)
    }

    /// Looks for a variable whose slot is empty or holds null.
    pub(super) fn find_beyond_slot(&mut self, slot: &Slot, span: Span) -> Result<Option<Value>> {
        self.now_at(span);
        let scope = match (slot.scope, &self.scopes) {
            (None, _) => {
                let argument = self
                    .parameter_slot(&slot.site.name.key)
                    .and_then(|slot| slot.clone()?.defined());
                return argument
                    .map_or_else(|| self.search_scopes(&slot.site, span), |v| Ok(Some(v)));
            }
            (Some(Scope::Local), Some(scopes)) => &scopes.local,
            (Some(_), Some(scopes)) => &scopes.arguments,
            (Some(_), None) => return Ok(None),
        };
        Ok(find_in(scope, &slot.site))
    }

    pub(super) fn slot(&mut self, slot: &Slot, span: Span) -> Result<Value> {
        self.in_slot(slot).cloned().map_or_else(|| self.empty_slot(slot, span), Ok)
    }

    #[inline(never)]
    fn empty_slot(&mut self, slot: &Slot, span: Span) -> Result<Value> {
        match (self.find_beyond_slot(slot, span)?, slot.scope) {
            (Some(value), _) => Ok(value),
            (None, Some(Scope::Arguments)) => Ok(Value::Null),
            (None, Some(scope)) => {
                Err(missing_key(&self.scope(scope)?.clone().into(), &slot.site.name.key).at(span))
            }
            (None, None) => Err(self.missing_variable(&slot.site.name).at(span)),
        }
    }

    #[cold]
    pub(super) fn missing_variable(&self, name: &Name) -> Error {
        no_variable(&name.key).suggest(&name.key, self.visible_names())
    }

    pub(super) fn visible_names(&self) -> Vec<String> {
        let definition = self.call.map(|call| call.definition);
        let parameters = definition.iter().flat_map(|d| &d.parameters).map(|p| &p.name);
        let declared = parameters.chain(definition.iter().flat_map(|d| &d.locals));
        let methods = self.this.iter().flat_map(|this| this.class().methods.iter());
        let scopes = self.captured.iter().chain([self.variables]);
        let keys = scopes.flat_map(|scope| scope.inspect(KEYS_TO_SUGGEST_FROM));
        (declared.map(Name::to_string))
            .chain(methods.map(|(key, _)| key.to_lowercase()))
            .chain(keys.map(|(key, _)| key.to_lowercase()))
            .chain(Scope::ALL.map(|(_, name)| name.to_owned()))
            .collect()
    }

    /// A scope as a struct.
    #[inline(always)]
    pub fn scope(&mut self, scope: Scope) -> Result<&Struct> {
        if !self.has_scope(scope)? {
            return Err(self.missing_scope(scope));
        }
        Ok(self.loaded_scope(scope).expect("the scope has just been loaded"))
    }

    #[cold]
    fn missing_scope(&self, scope: Scope) -> Error {
        self.missing_variable(&Name::new(scope.name()))
    }

    /// Makes the next use of a scope ask the host for it again.
    pub fn forget_scope(&mut self, scope: Scope) {
        self.context.scopes[scope as usize] = None;
    }

    /// Forgets all that depends on the application's settings, which have just changed.
    pub fn forget_application(&mut self) {
        self.context.forget_files();
        self.forget_datasources();
        self.forget_scope(Scope::Application);
        self.forget_scope(Scope::Session);
        self.context.scopes[Scope::Cgi as usize].take_if(|cgi| cgi.is_read_only());
    }

    /// The scope, if it needs no loading.
    #[inline(always)]
    pub(super) fn loaded_scope(&self, scope: Scope) -> Option<&Struct> {
        match scope {
            Scope::Variables => Some(self.variables),
            Scope::This => self.this.map(|this| this.this()),
            Scope::Local => self.scopes.as_ref().map(|scopes| &scopes.local),
            Scope::Arguments => self.scopes.as_ref().map(|scopes| &scopes.arguments),
            Scope::Static => self.home.map(|home| &*home.statics),
            Scope::Cfthread => self.context.threads.scope(),
            _ => self.context.scopes[scope as usize].as_ref(),
        }
    }

    /// Loads the scope, if there is one here. Where there is none, its name is an ordinary variable.
    #[inline(always)]
    pub(super) fn has_scope(&mut self, scope: Scope) -> Result<bool> {
        if self.loaded_scope(scope).is_some() { Ok(true) } else { self.load_scope(scope) }
    }

    #[inline(never)]
    fn load_scope(&mut self, scope: Scope) -> Result<bool> {
        let loaded = match scope {
            Scope::Local | Scope::Arguments => return Ok(self.call_scopes().is_some()),
            Scope::This | Scope::Super | Scope::Static | Scope::Thread | Scope::Cfthread => {
                return Ok(false);
            }
            Scope::Client => return Err(Error::unsupported("the scope [client]")),
            Scope::Request => Struct::new(),
            _ => self.host().scope(scope)?,
        };
        self.context.scopes[scope as usize] = Some(loaded);
        Ok(true)
    }

    #[inline(never)]
    pub(super) fn scope_value(&mut self, scope: Scope, span: Span) -> Result<Value> {
        if let (Scope::Variables, Some(this)) = (scope, self.this) {
            this.list_this();
        }
        self.find_scope(scope, span)?.ok_or_else(|| self.missing_scope(scope).at(span))
    }

    /// `structKeyExists(variables, key)`, which is too common to count as a use of the whole scope.
    pub(super) fn has_variable(&mut self, expr: &Expr) -> Result<Value> {
        let ExprKind::Call(call) = &expr.kind else { misrouted() };
        let key = self.text(&call.arguments[1].value)?;
        self.now_at(expr.span);
        let is_this = || self.this.is_some() && key.eq_ignore_ascii_case("this");
        Ok((self.variables.contains(&key) || is_this()).into())
    }

    pub(super) fn find_scope(&mut self, scope: Scope, span: Span) -> Result<Option<Value>> {
        match (scope, self.this) {
            (Scope::This, Some(this)) => return Ok(Some(this.clone().into())),
            (Scope::Super, Some(_)) => return Ok(self.super_methods().map(Value::from)),
            _ => {}
        }
        if self.has_scope(scope).at(span)? {
            return Ok(self.loaded_scope(scope).cloned().map(Value::from));
        }
        self.call_scopes();
        self.search_scopes(&Name::new(scope.name()).into(), span)
    }

    /// The 0-based row that this task is at in a query: the first, unless it is looping over it.
    pub fn current_row(&self, query: &Query) -> usize {
        let mut loops = self.context.query_loops.iter().rev();
        loops.find(|each| each.query.is(query)).map_or(0, |each| each.row)
    }
}

#[inline(always)]
pub(super) fn find_in(scope: &Struct, Site { name, hint }: &Site) -> Option<Value> {
    scope.lookup(&name.key, Some(hint))?.defined()
}
