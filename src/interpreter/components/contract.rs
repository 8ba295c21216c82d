//! What a component owes to its interfaces and its ancestors.

use super::{has_modifier, is_abstract};
use crate::syntax::tree::{self, Access, Function, Parameter, Type};
use crate::value::{Class, Error, Result, Value};

pub(super) fn check(class: &Class, declaration: &tree::Component) -> Result<()> {
    check_finals(class)?;
    if declaration.is_interface || is_abstract(declaration) {
        return Ok(());
    }
    if let Some(own) = functions(class).find(|it| has_modifier(&it.metadata, "abstract")) {
        let (function, name) = (signature(own), class.name());
        let message = format!(
            "the abstract function [{function}] is not allowed within the no abstract component [{name}]"
        );
        return Err(Error::application(message).at(own.span));
    }
    for ancestor in class.lineage().skip(1) {
        let mut owed = functions(ancestor).filter(|it| has_modifier(&it.metadata, "abstract"));
        owed.try_for_each(|function| check_function(class, ancestor, function))?;
    }
    let mut pending: Vec<_> =
        class.lineage().flat_map(|class| &class.blueprint.interfaces).collect();
    while let Some(interface) = pending.pop() {
        pending.extend(&interface.blueprint.interfaces);
        functions(interface).try_for_each(|function| check_function(class, interface, function))?;
    }
    Ok(())
}

fn functions(class: &Class) -> impl Iterator<Item = &Function> {
    class.blueprint.template.functions.iter().map(|function| &**function)
}

/// The function that `class` has under the name of `other`.
fn namesake<'c>(class: &'c Class, other: &Function) -> Option<&'c Function> {
    match class.methods.get(&other.name.as_ref()?.key, None)? {
        Value::Function(method) => Some(method.definition()),
        _ => None,
    }
}

fn check_finals(class: &Class) -> Result<()> {
    let Some(parent) = &class.blueprint.parent else { return Ok(()) };
    let (name, parent_name) = (class.name(), parent.name());
    if parent.blueprint.template.component.iter().any(|it| has_modifier(&it.attributes, "final")) {
        let message = format!("you cannot extend a final component [{parent_name}]");
        return Err(Error::application(message));
    }
    let is_final = |inherited: &Function| has_modifier(&inherited.metadata, "final");
    match functions(class).find(|own| namesake(parent, own).is_some_and(is_final)) {
        None => Ok(()),
        Some(own) => Err(Error::application(format!(
            "the function [{}] from component [{name}] tries to override a final method with the same name from component [{parent_name}]",
            signature(own)
        ))
        .at(own.span)),
    }
}

fn check_function(class: &Class, owner: &Class, owed: &Function) -> Result<()> {
    let (component, wanted) = (class.name(), signature(owed));
    let of_owner = format!("of the abstract component/interface [{}]", owner.name());
    let error = match namesake(class, owed).filter(|it| !has_modifier(&it.metadata, "abstract")) {
        // Generated accessors have no signature of their own to compare.
        Some(given) if fits(given, owed) || !is_written(class, given) => return Ok(()),
        Some(given) => Error::application(format!(
            "function [{}] of component [{component}] does not match the function declaration [{wanted}] {of_owner}",
            signature(given)
        ))
        .at(given.span),
        None => Error::application(format!(
            "component [{component}] does not implement the function [{wanted}] {of_owner}"
        )),
    };
    Err(error.label(owed.span, "declared here"))
}

fn is_written(class: &Class, function: &Function) -> bool {
    class.lineage().flat_map(functions).any(|written| std::ptr::eq(written, function))
}

fn fits(given: &Function, owed: &Function) -> bool {
    // One component has many paths, so two named types are not compared.
    let same_type =
        |a: &Type, b: &Type| a == b || matches!((a, b), (Type::Other(_), Type::Other(_)));
    let same_parameter = |(a, b): (&Parameter, &Parameter)| {
        a.name == b.name && a.required == b.required && same_type(&a.kind, &b.kind)
    };
    given.parameters.len() == owed.parameters.len()
        && given.parameters.iter().zip(&owed.parameters).all(same_parameter)
        && same_type(&given.returns, &owed.returns)
        && (given.access != Access::Private || owed.access == Access::Private)
}

fn signature(function: &Function) -> String {
    let parameter = |it: &Parameter| format!("{} {}", it.kind.name(), it.name);
    let parameters: Vec<_> = function.parameters.iter().map(parameter).collect();
    let name = function.name.as_ref().map_or("", |name| &name.spelled);
    format!("{name}({})", parameters.join(", "))
}
