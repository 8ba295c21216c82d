//! Calling a component's methods, its parent's and its static ones.

use crate::diagnostic::Span;
use crate::interpreter::Frame;
use crate::interpreter::actuals::Actuals;
use crate::interpreter::frame::Surplus;
use crate::interpreter::functions::Callee;
use crate::interpreter::routes::Routed;
use crate::literal;
use crate::project::paths;
use crate::syntax::tree::{Access, Argument, Site};
use crate::text::{Name, Text};
use crate::value::{Class, Component, Error, Function, Result, Role, Struct, Value};

impl Frame<'_> {
    #[inline(always)]
    pub(in crate::interpreter) fn call_method<const N: usize>(
        &mut self,
        this: &Component,
        site: &Site,
        arguments: &[Argument],
        span: &Span,
    ) -> Routed {
        let Site { name, hint } = site;
        // The class's own method is borrowed, since threads would fight over counting references to it.
        if let Some(Value::Function(function)) = this.class().public.get(&name.key, Some(hint))
            && function.definition().access != Access::Package
            && !this.class().is_synchronized
            && this.this().inherits(&name.key)
        {
            return self.call_with_exactly::<N>(
                Callee { function, this: Some(this), called_as: Some(&name.spelled), span },
                arguments,
            );
        }
        let result = self.call_other_method(this, name, arguments, span);
        self.route_result(result)
    }

    #[inline(never)]
    fn call_other_method(
        &mut self,
        this: &Component,
        name: &Name,
        arguments: &[Argument],
        span: &Span,
    ) -> Result<Value> {
        let actuals = self.actuals(arguments)?;
        self.invoke_with(this, &name.spelled, actuals, *span)
    }

    /// Calls a method by name, as the engine does: a private one will do too.
    pub fn invoke(&mut self, this: &Component, name: &Text, values: &[Value]) -> Result<Value> {
        let span = Span::default();
        match this.this().get(name).as_ref().or(this.class().methods.get(name, None)) {
            Some(Value::Function(function)) => self.call_positional(
                Callee { function, this: Some(this), called_as: Some(name), span: &span },
                values,
            ),
            _ => Err(missing_method(this.class(), name)),
        }
    }

    /// Calls a method that the running code may call, or else `onMissingMethod`.
    pub(in crate::interpreter) fn invoke_with(
        &mut self,
        this: &Component,
        name: &Text,
        mut actuals: Actuals,
        span: Span,
    ) -> Result<Value> {
        let _turn = this.class().is_synchronized.then(|| self.take_turn(this, span)).transpose()?;
        self.now_at(span);
        if let Some(function) = &self.accessible_method(this, name, span) {
            return self.call_actuals(
                Callee { function, this: Some(this), called_as: Some(name), span: &span },
                actuals,
            );
        }
        let Some(Value::Function(function)) = &this
            .variables()
            .get(literal!("onMissingMethod"))
            .or_else(|| this.this().get(literal!("onMissingMethod")))
        else {
            return Err(missing_method(this.class(), name).at(span));
        };
        actuals.number_positional();
        let values = [name.into(), Struct::with_role(Role::Arguments, actuals.named).into()];
        let callee = Callee { function, this: Some(this), called_as: None, span: &span };
        if function.definition().parameters.is_empty() {
            let [name, arguments] = values;
            let named =
                [("missingMethodName".into(), name), ("missingMethodArguments".into(), arguments)];
            return crate::interpreter::slots::with_slots(function.definition(), |slots| {
                self.run_function(&callee, slots, &Surplus::Named(&named))
            });
        }
        self.call_positional(callee, &values)
    }

    fn accessible_method(&self, this: &Component, name: &Text, span: Span) -> Option<Function> {
        let Value::Function(function) = self.find(&this.clone().into(), name, None)? else {
            return None;
        };
        let is_in_package = || {
            let folders = || {
                let lineage = this.class().lineage();
                lineage.filter_map(|class| class.blueprint.template.source.path().parent())
            };
            self.this.is_some_and(|own| own.is(this)) || {
                let here = self.folder_of(span);
                // Only a call that is about to be refused asks the disk.
                folders().any(|it| it == here) || folders().any(|it| paths::is_same(it, &here))
            }
        };
        (function.definition().access != Access::Package || is_in_package()).then_some(function)
    }

    pub(in crate::interpreter) fn call_super(
        &mut self,
        name: &Name,
        arguments: &[Argument],
        span: Span,
    ) -> Result<Value> {
        let Some(parent) = self.home.and_then(|home| home.parent.as_ref()) else {
            return Err(Error::expression(format!(
                "the component extends nothing that has a function [{name}]"
            ))
            .at(span));
        };
        let Some(Value::Function(function)) = parent.methods.get(&name.key, None) else {
            return Err(missing_method(parent, &name.spelled).at(span));
        };
        self.call_with(
            Callee { function, this: self.this, called_as: Some(&name.spelled), span: &span },
            arguments,
        )
    }

    /// `super` as a value, which is of use only for asking what it has.
    pub(in crate::interpreter) fn super_methods(&self) -> Option<Struct> {
        let parent = self.home?.parent.as_ref();
        Some(parent.map_or_else(Struct::new, |parent| {
            Struct::with_role(Role::Instance(parent.methods.clone()), [])
        }))
    }

    pub(in crate::interpreter) fn sees_static(&self, class: &Class, key: &Text) -> bool {
        let mut private = class.declarations().flat_map(|it| &it.private_statics);
        !private.any(|name| name.key.same_key(key)) || self.is_inside(class)
    }

    pub(in crate::interpreter) fn find_static(
        &mut self,
        path: &Text,
        name: &Name,
        span: Span,
    ) -> Result<Option<Value>> {
        let class = self.class(path, span)?;
        self.now_at(span);
        Ok(class.blueprint.static_member(&name.key).filter(|_| self.sees_static(&class, &name.key)))
    }

    #[inline(never)]
    pub(in crate::interpreter) fn static_member(
        &mut self,
        path: &Text,
        name: &Name,
        span: Span,
    ) -> Result<Value> {
        let missing = || {
            format!("The static member [{}] does not exist in the Component [{path}].", *name.key)
        };
        self.find_static(path, name, span)?.ok_or_else(|| Error::expression(missing()).at(span))
    }

    pub(in crate::interpreter) fn call_static(
        &mut self,
        path: &Text,
        name: &Name,
        arguments: &[Argument],
        span: Span,
    ) -> Result<Value> {
        if path.eq_ignore_ascii_case("super") {
            return self.call_super(name, arguments, span);
        }
        let member = self.static_member(path, name, span)?;
        let Value::Function(function) = &member else {
            return Err(member.cannot_cast("function").at(span));
        };
        let (actuals, class) = (self.actuals(arguments)?, self.class(path, span)?);
        // There is no instance, but the class's other static functions can be called by name.
        let variables = Struct::with_role(Role::Instance(class.methods.clone()), []);
        let callee = Callee { function, this: None, called_as: Some(&name.spelled), span: &span };
        let mut frame =
            Frame { call: self.call, ..Frame::page(self.host, self.context, &variables, None) };
        frame.call_actuals(callee, actuals)
    }
}

#[cold]
pub(super) fn missing_method(class: &Class, name: &str) -> Error {
    let component = class.name();
    let names = class.public.iter().filter_map(|(_, method)| match method {
        Value::Function(method) => Some(method.name()),
        _ => None,
    });
    Error::expression(format!("Component [{component}] has no  function with name [{name}]"))
        .suggest(name, names)
}
