use foldhash::HashSet;

use super::Rule;
use crate::check::facts::{Access, Action, BodyId, Facts, Role, Root, Variable, Word};
use crate::diagnostic::{Diagnostic, Severity};
use crate::syntax::tree::Scope;

pub static RULE: Rule = Rule {
    name: "missing-var",
    severity: Severity::Warning,
    what: "A function in a component assigns to a name that it has not declared.",
    why: "\
The name lands in the component's variables scope. Where requests share the instance, they share
that variable, and each overwrites the other's value. A name is left alone if it is plainly meant
to be a field: a property, scoped with `variables.` somewhere, set outside the functions, or left
by one function for another to read.",
    bad: "\
component {
    function total(lines) {
        sum = 0;
        for (line in lines) sum += line.price;
        return sum;
    }
}",
    good: "\
component {
    function total(lines) {
        var sum = 0;
        for (var line in lines) sum += line.price;
        return sum;
    }
}",
    check,
};

fn check(facts: &Facts) -> Vec<Diagnostic> {
    let mut findings = vec![];
    for &variable @ (root, name) in facts.variables.keys() {
        if facts.role == Role::Page || root != Root::Scope(Scope::Variables) || facts.is_field(name)
        {
            continue;
        }
        let defines = |write| facts.defines(write);
        let is_defined = facts.writes(variable).any(defines);
        let mut reported = HashSet::default();
        for write in facts.writes(variable) {
            // Changing a name that nothing here defines shows that it comes from somewhere else.
            let is_leak = match write.action {
                _ if is_defined => defines(write),
                Action::Mutate | Action::Clear | Action::Delete => false,
                _ if facts.has_unseen_parts() || facts.may_be_column(write) => false,
                _ => write.place.is_whole() || creates_struct(facts, variable, write),
            };
            if is_leak && reported.insert(write.context.body) {
                findings.push(report(facts, variable, write));
            }
        }
    }
    findings
}

/// Whether `name.key = value` is the first that the function does with the name.
fn creates_struct<'t>(facts: &Facts<'t>, variable: Variable<'t>, write: &Access<'t>) -> bool {
    let first_read = facts.reads(variable).next();
    // In a custom tag, these are scopes.
    !variable.1.is_any(&["attributes", "caller", "thisTag"])
        && !facts.is_constructor(write.context.body)
        && !write.place.has_computed_key()
        && first_read.is_none_or(|read| {
            read.span.range().start > write.span.range().end
                && read.context.body == write.context.body
        })
}

/// Some frameworks make a controller for each request, and hand its variables to the view. Those
/// that keep one instance pass each action the request's data.
fn is_view_data(facts: &Facts, function: BodyId) -> bool {
    facts.parent().is_some_and(|parent| parent.ends_with("Controller"))
        && facts.bodies[function].function().is_some_and(|it| it.parameters.is_empty())
}

/// Frameworks call `configure`, and then read the settings out of the component's variables.
fn is_configuration(facts: &Facts) -> bool {
    facts.functions.contains_key(&Word("configure"))
}

fn report<'t>(facts: &Facts<'t>, variable: Variable<'t>, write: &Access<'t>) -> Diagnostic {
    let name = write.place.prefix(1).without_scope();
    let function = facts.enclosing(write.context.body).last().unwrap_or_default();
    let is_plain = write.action == Action::Assign;
    let is_unread = || facts.reads(variable).next().is_none();
    let doubt = if matches!(facts.role, Role::Application | Role::Test) {
        Some("requests do not usually share an instance of this component")
    } else if is_plain && is_view_data(facts, function) {
        Some("a controller may be setting it for its view")
    } else if is_plain
        && facts.is_constructor(function)
        && (is_unread() || facts.has_unseen_parts())
    {
        Some("a constructor may be setting up a field for code in another file")
    } else if is_plain && (facts.has_unseen_parts() || is_configuration(facts)) && is_unread() {
        Some("nothing in this file reads it, so it may be meant for code in another")
    } else {
        None
    };
    let finding = RULE
        .finding_unless(doubt, format!("`{name}` has no `var`, so all calls share it"))
        .label(write.span, "this sets a variable of the component");
    let local = (Root::Local(write.context.body), variable.1);
    match (facts.writes(local).next(), write.action) {
        (Some(declaration), _) => finding
            .label(declaration.span, "this declaration has not run by then")
            .help("declare it before every assignment"),
        (None, Action::Assign) => finding
            .help(format!("write `var {name}`, or `variables.{name}` if it is meant to be shared")),
        (None, _) => finding.help(format!("write `local.{name}`, or declare it first with `var`")),
    }
}
