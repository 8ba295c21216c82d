//! Call expressions: finding what is called, and calling built-ins.

use smallvec::SmallVec;

use super::Frame;
use super::access::or_null;
use super::builtins::{self, java};
use super::functions::{Actuals, Callee, MANY};
use super::routes::misrouted;
use super::shape::{SLOT, VARIABLE};
use crate::diagnostic::Span;
use crate::syntax::tree::{Argument, Binding, Call, Expr, ExprKind, Scope, Site, Slot};
use crate::text::{Name, Text};
use crate::value::{At, Error, Function, Result, Value};

impl<'a> Frame<'a> {
    #[inline(never)]
    pub(super) fn call_any(&mut self, call: &Call, span: Span) -> Result<Value> {
        match (&call.callee.kind, call.binding) {
            (ExprKind::Variable(_), Some(binding)) => {
                self.call_builtin(builtins::function(binding), None, &call.arguments, &span)
            }
            (
                ExprKind::Variable(Site { name, .. })
                | ExprKind::Slot(Slot { site: Site { name, .. }, .. }),
                _,
            ) => {
                let Some(Value::Function(function)) = &self.probe(&call.callee)? else {
                    return self.call_hidden_function(name, &call.arguments, span);
                };
                self.call_with(
                    Callee { function, this: None, called_as: Some(&name.spelled), span },
                    &call.arguments,
                )
            }
            (ExprKind::Member { safe: true, object, .. }, _) => {
                or_null(or_null(self.call_member_of(call, true, &span), span), object.span)
            }
            (ExprKind::Member { .. }, _) => self.call_member_of(call, false, &span),
            _ => self.call_computed(call, &span),
        }
    }

    /// `name(…)`.
    #[inline(always)]
    pub(super) fn call_by_name<const N: usize>(&mut self, expr: &Expr) -> Result<Value> {
        let ExprKind::Call(call) = &expr.kind else { misrouted() };
        let held;
        let (function, site) = match &call.callee.kind {
            ExprKind::Variable(site)
                if let Some(method) = self.own_method(site, &call.callee.span) =>
            {
                (method, site)
            }
            ExprKind::Variable(site) | ExprKind::Slot(Slot { site, .. })
                if let Some(function) = self.glance_function(&call.callee) =>
            {
                held = function;
                (&held, site)
            }
            _ => return self.call_any(call, expr.span),
        };
        let called_as = Some(&*site.name.spelled);
        self.call_with_exactly::<N>(
            Callee { function, this: None, called_as, span: expr.span },
            &call.arguments,
        )
    }

    /// The class's own method is borrowed, since threads would fight over counting references to it.
    #[inline(always)]
    fn own_method(&self, Site { name, hint }: &Site, span: &Span) -> Option<&'a Function> {
        let this = self.this?;
        let variables = self.plain_variables.filter(|scope| scope.is(this.variables()))?;
        let Value::Function(method) = this.class().methods.get(&name.key, Some(hint))? else {
            return None;
        };
        self.now_at(span);
        variables.inherits(&name.key).then_some(method)
    }

    #[inline(always)]
    fn glance_function(&self, callee: &Expr) -> Option<Function> {
        #[inline(always)]
        fn function(value: &Value) -> Option<Function> {
            let Value::Function(function) = value else { return None };
            Some(function.clone())
        }
        self.look_at::<VARIABLE, _>(callee, function)
            .or_else(|| self.look_at::<SLOT, _>(callee, function))
    }

    /// `object.name(…)`.
    #[inline(always)]
    pub(super) fn call_member_expression<const N: usize>(&mut self, expr: &Expr) -> Result<Value> {
        let ExprKind::Call(call) = &expr.kind else { misrouted() };
        let ExprKind::Member { object, site, .. } = &call.callee.kind else { misrouted() };
        let receiver = match (&object.kind, self.this) {
            (ExprKind::Scope(Scope::This), Some(this)) => this.clone().into(),
            _ => self.eval(object)?,
        };
        match receiver {
            Value::Component(this) => {
                self.now_at(&expr.span);
                self.call_method::<N>(&this, site, &call.arguments, expr.span)
            }
            receiver => self.call_member(receiver, site, call.binding, &call.arguments, &expr.span),
        }
    }

    /// A call passes over nearer variables of the same name that are not functions.
    #[cold]
    fn call_hidden_function(
        &mut self,
        name: &Name,
        arguments: &[Argument],
        span: Span,
    ) -> Result<Value> {
        let scopes = self
            .captured
            .iter()
            .chain([self.variables])
            .chain(self.home.map(|home| &*home.statics));
        let inherited =
            self.this.and_then(|this| this.class().methods.get(&name.key, None)).cloned();
        let found =
            scopes.filter_map(|scope| scope.get(&name.key)).chain(inherited).find_map(|value| {
                match value {
                    Value::Function(function) => Some(function),
                    _ => None,
                }
            });
        let function = &found.ok_or_else(|| self.missing_function(name).at(span))?;
        self.call_with(
            Callee { function, this: None, called_as: Some(&name.spelled), span },
            arguments,
        )
    }

    fn missing_function(&self, name: &Name) -> Error {
        if builtins::is_left_out(&name.key) {
            return Error::unsupported(format!("the function [{name}]"));
        }
        let known = builtins::all().map(|builtin| builtin.signature.name.to_owned());
        Error::expression(format!("No matching function [{}] found", *name.key))
            .suggest(&name.key, self.visible_names().into_iter().chain(known))
    }

    /// A call on the left of `?:` or in `isNull`, where a missing function is no error.
    pub(super) fn probe_call(&mut self, call: &Call, span: Span) -> Result<Option<Value>> {
        match &call.callee.kind {
            ExprKind::Member { safe: false, .. } => self.call_member_of(call, true, &span),
            ExprKind::Variable(site)
                if call.binding.is_none()
                    && !builtins::is_left_out(&site.name.key)
                    && self.probe(&call.callee)?.is_none() =>
            {
                Ok(Value::Null)
            }
            _ => self.call_any(call, span),
        }
        .map(Value::defined)
    }

    #[inline(never)]
    fn call_member_of(&mut self, call: &Call, safe: bool, &span: &Span) -> Result<Value> {
        let ExprKind::Member { object, site, .. } = &call.callee.kind else {
            return self.call_computed(call, &span);
        };
        match (&object.kind, self.home) {
            (ExprKind::Scope(Scope::Super), Some(_)) => {
                return self.call_super(&site.name, &call.arguments, span);
            }
            (ExprKind::Scope(Scope::Static), Some(home))
                if let Some(Value::Function(function)) = &home.static_member(&site.name.key) =>
            {
                let callee =
                    Callee { function, this: None, called_as: Some(&site.name.spelled), span };
                return self.call_with(callee, &call.arguments);
            }
            _ => {}
        }
        let receiver =
            if safe { self.probe(object)?.unwrap_or_default() } else { self.eval(object)? };
        if safe && !self.may_answer(&receiver, site, call.binding) {
            return Ok(Value::Null);
        }
        self.call_member(receiver, site, call.binding, &call.arguments, &span)
    }

    /// Whether `receiver?.name()` has anything to call.
    fn may_answer(&self, receiver: &Value, site: &Site, binding: Binding) -> bool {
        let has = |key: &Text| self.find(receiver, key, None).is_some();
        match receiver {
            Value::Null => false,
            Value::Struct(_) => {
                binding.is_some() || has(&site.name.key) || java::is_map_method(&site.name)
            }
            Value::Component(_) => has(&site.name.key) || has(crate::literal!("onMissingMethod")),
            _ => true,
        }
    }

    #[inline(always)]
    fn call_member(
        &mut self,
        receiver: Value,
        site: &Site,
        binding: Binding,
        arguments: &[Argument],
        span: &Span,
    ) -> Result<Value> {
        self.now_at(span);
        let own = match &receiver {
            Value::Struct(structure) => structure.lookup(&site.name.key, Some(&site.hint)),
            _ => None,
        };
        if let Some(Value::Function(function)) = &own {
            let called_as = Some(&*site.name.spelled);
            return self
                .call_with(Callee { function, this: None, called_as, span: *span }, arguments);
        }
        match binding.and_then(|binding| builtins::member(binding, &receiver)) {
            Some(form) => self.call_member_builtin(form, receiver, arguments, span),
            None => self.call_other_member(&receiver, site, arguments, span),
        }
    }

    #[inline(never)]
    fn call_other_member(
        &mut self,
        receiver: &Value,
        site: &Site,
        arguments: &[Argument],
        &span: &Span,
    ) -> Result<Value> {
        match receiver {
            Value::Component(component) => {
                self.call_method::<MANY>(component, site, arguments, span)
            }
            Value::Object(object) => {
                let values = self.actuals(arguments)?.into_values();
                self.enter_site(span);
                java::call_method(self, object, &site.name, &values).at(span)
            }
            _ => self.call_inherited(receiver, &site.name, arguments, span),
        }
    }

    /// A member that no built-in declares may be one that the value has from Java.
    #[inline(never)]
    fn call_inherited(
        &mut self,
        receiver: &Value,
        name: &Name,
        arguments: &[Argument],
        span: Span,
    ) -> Result<Value> {
        let values = self.actuals(arguments)?.into_values();
        self.enter_site(span);
        let result = java::call_inherited(receiver, name, &values).at(span)?;
        result.ok_or_else(|| builtins::missing_member(receiver, name).at(span))
    }

    /// `object[name]()`, `Component::name()` and `(expression)()`.
    #[inline(never)]
    fn call_computed(
        &mut self,
        Call { callee, arguments, .. }: &Call,
        &span: &Span,
    ) -> Result<Value> {
        let value = match &callee.kind {
            ExprKind::Static { component, name } => {
                return self.call_static(component, name, arguments, span);
            }
            ExprKind::Index { object, index } => match (self.eval(object)?, self.eval(index)?) {
                (
                    receiver @ (Value::Component(_) | Value::Struct(_) | Value::Object(_)),
                    Value::Text(name),
                ) => {
                    let site = Site::from(Name::new(&name));
                    return self.call_member(
                        receiver,
                        &site,
                        builtins::bind_member(&site.name),
                        arguments,
                        &span,
                    );
                }
                (object, index) => self.require_element(&object, &index).at(callee.span)?,
            },
            _ => self.eval(callee)?,
        };
        let Value::Function(function) = &value else {
            return Err(value.cannot_cast("function").at(callee.span));
        };
        self.call_with(Callee { function, this: None, called_as: None, span }, arguments)
    }
}

impl Actuals {
    /// The values in the order given, for a callee whose parameters have no names.
    fn into_values(self) -> SmallVec<[Value; 4]> {
        let mut values = self.positional;
        values.extend(self.named.into_iter().map(|(_, value)| value));
        values
    }
}
