//! Hands the resolve pass the names of the built-ins and tags.

use std::sync::Arc;

use super::{builtins, routes, tags};
use crate::syntax::tree::{Binding, Expr, Route, Template};
use crate::syntax::{Library, resolve};
use crate::text::Name;

/// Makes a parsed file ready to run.
pub fn prepare(mut template: Template) -> Arc<Template> {
    resolve(&mut template, &Standard);
    Arc::new(template)
}

struct Standard;

impl Library for Standard {
    fn function(&self, name: &Name) -> Binding {
        builtins::bind_function(name)
    }

    fn member(&self, name: &Name) -> Binding {
        builtins::bind_member(name)
    }

    fn tag(&self, name: &Name) -> Binding {
        tags::bind(name)
    }

    fn attribute(&self, tag: u16, name: &Name) -> Binding {
        tags::definition(tag).bind_attribute(name)
    }

    fn route(&self, expr: &Expr) -> Route {
        routes::choose(expr)
    }

    fn is_target(&self, tag: u16, attribute: u16) -> bool {
        let definition = tags::definition(tag);
        let name = definition.signature.names().nth(attribute.into());
        name.is_some_and(|name| definition.targets.contains(&name))
    }
}
