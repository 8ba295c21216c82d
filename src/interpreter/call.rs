//! Call expressions: finding what is called.

use smallvec::SmallVec;

use super::Frame;
use super::actuals::Actuals;
use super::builtins::{self, Form, java};
use super::functions::{Callee, MANY};
use super::probe::or_null;
use super::routes::{Routed, misrouted};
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
                self.call_with(Callee::named(function, name, &span), &call.arguments)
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
    pub(super) fn call_by_name<const N: usize>(&mut self, expr: &Expr) -> Routed {
        let ExprKind::Call(call) = &expr.kind else { misrouted() };
        let Call { callee, arguments, .. } = &**call;
        let (ExprKind::Variable(site) | ExprKind::Slot(Slot { site, .. })) = &callee.kind else {
            misrouted()
        };
        if let Some(method) = self.own_method(callee) {
            return self
                .call_with_exactly::<N>(Callee::named(method, &site.name, &expr.span), arguments);
        }
        let Some(function) = self.glance_function(callee).or_else(|| self.shared_function(callee))
        else {
            let result = self.call_any(call, expr.span);
            return self.route_result(result);
        };
        self.call_with_exactly::<N>(Callee::named(&function, &site.name, &expr.span), arguments)
    }

    /// The class's own method is borrowed, since threads would fight over counting references to it.
    #[inline(always)]
    fn own_method(&self, callee: &Expr) -> Option<&'a Function> {
        let this = self.this?;
        let ExprKind::Variable(Site { name, hint }) = &callee.kind else { return None };
        let variables = self.plain_variables.filter(|scope| scope.is(this.variables()))?;
        let Value::Function(method) = this.class().methods.get(&name.key, Some(hint))? else {
            return None;
        };
        self.now_at(&callee.span);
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

    /// A function in scopes that a glance cannot read, as a thread's are.
    #[inline(never)]
    fn shared_function(&self, callee: &Expr) -> Option<Function> {
        let ExprKind::Variable(site) = &callee.kind else { return None };
        // A search that fails is made again, which a simulation would see as a second access.
        match (!self.context.simulated).then(|| self.search_near_scopes(site))?? {
            Value::Function(function) => Some(function),
            _ => None,
        }
    }

    /// `object.name(…)`.
    #[inline(always)]
    pub(super) fn call_member_expression<const N: usize>(&mut self, expr: &Expr) -> Routed {
        let ExprKind::Call(call) = &expr.kind else { misrouted() };
        let ExprKind::Member { object, site, .. } = &call.callee.kind else { misrouted() };
        let receiver = self.routed(object)?;
        if let Value::Component(this) = &receiver {
            self.now_at(&expr.span);
            let result = self.call_method::<N>(this, site, &call.arguments, &expr.span);
            receiver.discard();
            return result;
        }
        let result = self.call_member(receiver, site, call.binding, &call.arguments, &expr.span);
        self.route_result(result)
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
        self.call_with(Callee::named(function, name, &span), arguments)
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
                let callee = Callee::named(function, &site.name, &span);
                return self.call_with(callee, &call.arguments);
            }
            _ => {}
        }
        let receiver = match object.kind {
            ExprKind::Scope(Scope::Variables) if call.binding.is_none() => {
                self.variables.clone().into()
            }
            _ if safe => self.probe(object)?.unwrap_or_default(),
            _ => self.eval(object)?,
        };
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

    /// Calls a member of any value.
    #[inline(never)]
    pub(super) fn call_member(
        &mut self,
        receiver: Value,
        site: &Site,
        binding: Binding,
        arguments: &[Argument],
        span: &Span,
    ) -> Result<Value> {
        self.now_at(span);
        match &receiver {
            Value::Component(this) => {
                let result = self.call_method::<MANY>(this, site, arguments, span);
                return result.ok_or_else(|| self.take_failure());
            }
            Value::Struct(keys)
                if let Some(Value::Function(own)) =
                    &keys.lookup(&site.name.key, Some(&site.hint)) =>
            {
                return self.call_with(Callee::named(own, &site.name, span), arguments);
            }
            Value::Object(object) => {
                let values = self.values_in_order(arguments)?;
                self.enter_site(span);
                return java::call_method(self, object, &site.name, &values).at(span);
            }
            _ => {}
        }
        let Some(Form { builtin, member, .. }) =
            binding.and_then(|it| builtins::member(it, &receiver))
        else {
            return self.call_inherited(&receiver, &site.name, arguments, *span);
        };
        let chained = member.chains.then(|| receiver.clone());
        let result =
            self.call_builtin(builtin, Some((member.position, receiver)), arguments, span)?;
        Ok(chained.unwrap_or(result))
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
        let values = self.values_in_order(arguments)?;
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
        self.call_with(Callee { function, this: None, called_as: None, span: &span }, arguments)
    }

    /// The values in the order given, for a callee whose parameters have no names.
    #[inline(always)]
    fn values_in_order(&mut self, arguments: &[Argument]) -> Result<SmallVec<[Value; 4]>> {
        let mut values = SmallVec::new();
        if arguments.first().is_some_and(|first| first.name.is_some()) {
            let Actuals { positional, named } = self.actuals(arguments)?;
            values.extend(positional.into_iter().chain(named.into_iter().map(|(_, value)| value)));
        } else {
            for argument in arguments {
                values.push(self.eval_routed(&argument.value)?);
            }
        }
        Ok(values)
    }
}
