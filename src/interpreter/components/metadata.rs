//! What `getMetadata` tells of components and functions.

use std::sync::Arc;

use super::{flag, has_modifier, listed_paths};
use crate::interpreter::Frame;
use crate::syntax::tree::{Access, Attribute, ExprKind, Function, Parameter};
use crate::text::Text;
use crate::value::{Array, Class, Result, Struct, Value};

impl Frame<'_> {
    pub(in crate::interpreter) fn class_metadata(&mut self, class: &Class) -> Result<Value> {
        let blueprint = &class.blueprint;
        let template = &blueprint.template;
        let Some(declaration) = &template.component else { return Ok(Struct::new().into()) };
        let attributes = &declaration.attributes;
        let properties = declaration.properties.iter();
        let properties: Array = properties
            .map(|it| self.described([("type", "any".into())], it, []))
            .collect::<Result<_>>()?;
        let own = class.methods.iter().filter_map(|(_, method)| match method {
            Value::Function(method)
                if method.home().is_some_and(|home| Arc::ptr_eq(home, blueprint)) =>
            {
                Some(method)
            }
            _ => None,
        });
        let functions: Array =
            own.map(|method| self.function_metadata(method.definition())).collect::<Result<_>>()?;
        let kind = if declaration.is_interface { "interface" } else { "component" };
        let switches = ["accessors", "persistent", "synchronized"]
            .map(|name| (name, flag(attributes, name).unwrap_or(false).into()));
        let modifiers = ["abstract", "final"].into_iter().filter(|it| has_modifier(attributes, it));
        let known = identity(class.name(), kind)
            .into_iter()
            .chain([("path", template.source.path().display().to_string().into())])
            .chain(switches)
            .chain([("inline", declaration.is_inline.into()), ("sub", false.into())])
            .chain(flag(attributes, "output").map(|output| ("output", output.into())))
            .chain(modifiers.map(|modifier| (modifier, true.into())))
            .chain([("properties", properties.into()), ("functions", functions.into())]);
        let metadata = self.described([], attributes, known)?;
        match &blueprint.parent {
            Some(parent) => metadata.set(&"extends".into(), self.class_metadata(parent)?)?,
            None if declaration.is_interface => {}
            None => metadata.set(&"extends".into(), base_component())?,
        }
        if !blueprint.interfaces.is_empty() {
            let key = if declaration.is_interface { "extends" } else { "implements" };
            let interfaces = (listed_paths(declaration, key).zip(&blueprint.interfaces))
                .map(|(path, each)| Ok((path, self.class_metadata(each)?)));
            metadata.set(&key.into(), interfaces.collect::<Result<Struct>>()?)?;
        }
        Ok(metadata.into())
    }

    pub(in crate::interpreter) fn function_metadata(
        &mut self,
        function: &Function,
    ) -> Result<Value> {
        let parameters =
            function.parameters.iter().map(|parameter| self.parameter_metadata(parameter));
        let parameters: Array = parameters.collect::<Result<_>>()?;
        let access = match function.access {
            Access::Private => "private",
            Access::Package => "package",
            Access::Public => "public",
            Access::Remote => "remote",
        };
        let defaults = [("description", ""), ("modifier", ""), ("returnFormat", "wddx")];
        let metadata = self.described(
            defaults.map(|(key, text)| (key, text.into())),
            &function.metadata,
            [
                ("name", function.shown_name().into()),
                ("access", access.into()),
                ("returntype", function.returns.name().into()),
                ("output", function.output.unwrap_or(true).into()),
                ("static", function.is_static.into()),
                ("closure", function.name.is_none().into()),
                ("owner", function.source.path().display().to_string().into()),
                ("parameters", parameters.into()),
            ],
        )?;
        if function.local_mode {
            metadata.set(&"localMode".into(), "modern")?;
        }
        Ok(metadata.into())
    }

    fn parameter_metadata(&mut self, parameter: &Parameter) -> Result<Struct> {
        let metadata = self.described(
            [],
            &parameter.metadata,
            [
                ("name", (&*parameter.name.spelled).into()),
                ("type", parameter.kind.name().into()),
                ("required", parameter.required.into()),
            ],
        )?;
        // A setter's default was never written, and has no place of its own.
        if let Some(default) = parameter.default.as_ref().filter(|it| it.span != parameter.span) {
            let shown = match default.kind {
                ExprKind::Bool(_) | ExprKind::Number(_) | ExprKind::Text(_) => {
                    self.eval(default)?
                }
                _ => "[runtime expression]".into(),
            };
            metadata.set(&"default".into(), shown)?;
        }
        Ok(metadata)
    }

    /// The attributes as they were written win over `defaults`, and what the engine knows over them.
    fn described(
        &mut self,
        defaults: impl IntoIterator<Item = Entry>,
        attributes: &[Attribute],
        known: impl IntoIterator<Item = Entry>,
    ) -> Result<Struct> {
        let entry = |(key, value): Entry| Ok((Text::from(key), value));
        let written = attributes.iter().map(|attribute| {
            let value = if attribute.is_bare() { "".into() } else { self.eval(&attribute.value)? };
            Ok((Text::from(attribute.name.spelled.to_lowercase()), value))
        });
        defaults.into_iter().map(entry).chain(written).chain(known.into_iter().map(entry)).collect()
    }
}

type Entry = (&'static str, Value);

fn identity(name: &str, kind: &str) -> [Entry; 3] {
    [("name", name.into()), ("fullname", name.into()), ("type", kind.into())]
}

/// What Lucee says that a component with no parent extends. Frameworks walk up until they meet it.
fn base_component() -> Struct {
    let members = ["properties", "functions"].map(|key| (key, Array::from(vec![]).into()));
    identity("org.lucee.cfml.Component", "component").into_iter().chain(members).collect()
}
