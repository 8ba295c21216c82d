//! What `getMetadata` tells of components and functions.

use crate::interpreter::Frame;
use crate::syntax::tree::{Access, Attribute, Function, Parameter};
use crate::text::Text;
use crate::value::{Array, Class, Result, Struct, Value};

impl Frame<'_> {
    pub(in crate::interpreter) fn class_metadata(&mut self, class: &Class) -> Result<Value> {
        let blueprint = &class.blueprint;
        let template = &blueprint.template;
        let Some(declaration) = &template.component else { return Ok(Struct::new().into()) };
        let properties = declaration.properties.iter().map(|property| self.described(property, []));
        let properties: Array = properties.collect::<Result<_>>()?;
        let own = class.methods.iter().filter_map(|(_, method)| match method {
            Value::Function(method)
                if method.home().is_some_and(|home| std::sync::Arc::ptr_eq(home, blueprint)) =>
            {
                Some(method)
            }
            _ => None,
        });
        let functions: Array =
            own.map(|method| self.function_metadata(method.definition())).collect::<Result<_>>()?;
        let metadata = self.described(
            &declaration.attributes,
            [
                ("name", class.name().into()),
                ("fullname", class.name().into()),
                ("path", template.source.path().display().to_string().into()),
                ("type", if declaration.is_interface { "interface" } else { "component" }.into()),
                (
                    "accessors",
                    super::flag(&declaration.attributes, "accessors").unwrap_or(false).into(),
                ),
                ("properties", properties.into()),
                ("functions", functions.into()),
            ],
        )?;
        if let Some(parent) = &blueprint.parent {
            metadata.set(&"extends".into(), self.class_metadata(parent)?)?;
        }
        if !blueprint.interfaces.is_empty() {
            let interfaces = blueprint
                .interfaces
                .iter()
                .map(|each| Ok((each.name(), self.class_metadata(each)?)));
            let key = if declaration.is_interface { "extends" } else { "implements" };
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
        let metadata = self.described(
            &function.metadata,
            [
                ("name", function.name.as_ref().map_or("closure", |name| &name.spelled).into()),
                ("access", access.into()),
                ("returntype", function.returns.name().into()),
                ("output", function.output.unwrap_or(true).into()),
                ("closure", function.name.is_none().into()),
                ("owner", function.source.path().display().to_string().into()),
                ("parameters", parameters.into()),
            ],
        );
        metadata.map(Value::from)
    }

    fn parameter_metadata(&mut self, parameter: &Parameter) -> Result<Struct> {
        use crate::syntax::tree::ExprKind::{Bool, Number, Text};
        let metadata = self.described(
            &parameter.metadata,
            [
                ("name", (&*parameter.name.spelled).into()),
                ("type", parameter.kind.name().into()),
                ("required", parameter.required.into()),
            ],
        )?;
        if let Some(default) = &parameter.default {
            let is_literal = matches!(default.kind, Bool(_) | Number(_) | Text(_));
            let shown =
                if is_literal { self.eval(default)? } else { "[runtime expression]".into() };
            metadata.set(&"default".into(), shown)?;
        }
        Ok(metadata)
    }

    /// The attributes as they were written, and then what the engine knows.
    fn described<const N: usize>(
        &mut self,
        attributes: &[Attribute],
        known: [(&str, Value); N],
    ) -> Result<Struct> {
        let written = attributes.iter().map(|Attribute { name, value, .. }| {
            Ok((Text::from(name.spelled.to_lowercase()), self.eval(value)?))
        });
        written.chain(known.map(|(key, value)| Ok((key.into(), value)))).collect()
    }
}
