//! Components: loading their classes, making instances and calling methods.

mod accessors;
mod classes;
mod contract;
mod metadata;
mod methods;

use std::sync::Arc;

pub use classes::{Classes, Loaded};

use super::Frame;
use super::actuals::Actuals;
use super::functions::Callee;
use crate::diagnostic::Span;
use crate::literal;
use crate::syntax::tree::{self, Access, Attribute, ExprKind, New, Template};
use crate::text::Text;
use crate::value::{At, CallSite, Class, Component, Error, Result, Value};

impl Frame<'_> {
    #[inline(never)]
    pub(super) fn new_expression(
        &mut self,
        New { path, arguments }: &New,
        span: Span,
    ) -> Result<Value> {
        let path = self.text(path)?;
        let Some(class) = self.find_class(&path, span).at(span)? else {
            let actuals = self.actuals(arguments)?;
            self.enter_site(span);
            return super::builtins::new_object(self, &path, &actuals.positional).at(span);
        };
        let this = self.construct(class, span).at(span)?;
        let init = literal!("INIT");
        let result = match this.class().methods.get(init, None) {
            Some(Value::Function(function)) => {
                if function.definition().access == Access::Private && !self.is_inside(this.class())
                {
                    return Err(methods::missing_method(this.class(), "init").at(span));
                }
                let callee = Callee {
                    function,
                    this: Some(&this),
                    called_as: Some(literal!("init")),
                    span: &span,
                };
                self.call_with(callee, arguments)?
            }
            _ => {
                let actuals = self.actuals(arguments)?;
                self.set_properties(&this, actuals, span).map(|()| Value::Null)?
            }
        };
        Ok(result.defined().unwrap_or_else(|| this.into()))
    }

    /// As on Lucee, its `init` is not called.
    #[inline(never)]
    pub(super) fn new_inline(&mut self, template: &Arc<Template>, span: Span) -> Result<Value> {
        self.class_of(template, None)
            .and_then(|class| self.construct(class, span))
            .map(Value::from)
            .at(span)
    }

    /// Whether the running code may use what is private to a class.
    pub(super) fn is_inside(&self, class: &Class) -> bool {
        self.home.is_some_and(|home| class.is_a(&home.name))
            || self.this.is_some_and(|this| this.class().is_a(class.name()))
    }

    /// Without an `init`, the named arguments of `new`, or the keys of a struct, go to setters.
    fn set_properties(&mut self, this: &Component, mut actuals: Actuals, span: Span) -> Result<()> {
        if let [all @ Value::Struct(_)] = &*std::mem::take(&mut actuals.positional) {
            actuals.spread(all).map_err(|error| error.at(span))?;
        }
        for (name, value) in actuals.named {
            if let Some(Value::Function(function)) = &this.this().get(&format!("set{name}").into())
            {
                self.call_positional(
                    Callee { function, this: Some(this), called_as: None, span: &span },
                    &[value],
                )?;
            }
        }
        Ok(())
    }

    /// Makes an instance of a component file, without calling `init`.
    pub fn instantiate(&mut self, template: &Arc<Template>) -> Result<Component> {
        let class = self.class_of(template, None)?;
        self.construct(class, Span::default())
    }

    /// Makes an instance, and runs its pseudo-constructors from the eldest down.
    pub(super) fn construct(&mut self, class: Arc<Class>, span: Span) -> Result<Component> {
        let name = class.name();
        match &class.blueprint.template.component {
            Some(declaration) if declaration.is_interface => {
                let message = format!("the interface [{name}] cannot be used as a component.");
                return Err(Error::application(message));
            }
            Some(declaration) if is_abstract(declaration) => {
                return Err(Error::application(format!(
                    "you cannot instantiate an abstract component [{name}], this component can only be extended by other components"
                )));
            }
            _ => {}
        }
        let this = Component::new(class);
        self.deeper(|frame| frame.run_constructors(this.class(), &this)).map_err(|mut error| {
            if error.span.is_some() {
                error.calls.push(CallSite { callee: this.class().name().into(), span });
            }
            error
        })?;
        Ok(this)
    }

    fn run_constructors(&mut self, class: &Class, this: &Component) -> Result<()> {
        let blueprint = &class.blueprint;
        if let Some(parent) = &blueprint.parent {
            self.run_constructors(parent, this)?;
        }
        let Template { body, component, .. } = &*blueprint.template;
        let mut frame = Frame {
            home: Some(blueprint),
            ..Frame::page(self.host, self.context, this.variables(), Some(this))
        };
        let Some(declaration) = component else { return Ok(()) };
        for property in &declaration.properties {
            if let (Some(default), Some(name)) =
                (Attribute::find(property, "default"), text_attribute(property, "name"))
            {
                this.variables().set(name, frame.eval(&default.value)?)?;
            }
        }
        if body.is_empty() {
            return Ok(());
        }
        let _ = match flag(&declaration.attributes, "output") {
            Some(false) => frame.silently(|frame| frame.block(body)),
            _ => frame.block(body),
        }?;
        if !declaration.finals.is_empty() {
            this.seal(class);
        }
        Ok(())
    }
}

pub(super) fn text_attribute<'t>(attributes: &'t [Attribute], name: &str) -> Option<&'t Text> {
    Attribute::find(attributes, name)?.value.as_text().map(|text| &**text)
}

/// The paths in `extends` or `implements`.
fn listed_paths<'t>(
    declaration: &'t tree::Component,
    name: &str,
) -> impl Iterator<Item = &'t str> + use<'t> {
    let list = text_attribute(&declaration.attributes, name).map_or("", |list| list);
    list.split(',').map(str::trim).filter(|path| !path.is_empty())
}

pub(super) fn flag(attributes: &[Attribute], name: &str) -> Option<bool> {
    match &Attribute::find(attributes, name)?.value.kind {
        ExprKind::Bool(truth) => Some(*truth),
        ExprKind::Text(text) if text.is_empty() => Some(true),
        _ => Value::from(text_attribute(attributes, name)?).as_bool(),
    }
}

fn has_modifier(attributes: &[Attribute], word: &str) -> bool {
    attributes.iter().any(|it| it.says("modifier", word))
}

fn is_abstract(declaration: &tree::Component) -> bool {
    Attribute::find(&declaration.attributes, "abstract").is_some_and(Attribute::is_bare)
        || has_modifier(&declaration.attributes, "abstract")
}
