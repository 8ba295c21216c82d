//! Arguments that are evaluated before it is known which parameter each is for.

use super::Frame;
use super::frame::Surplus;
use super::functions::Callee;
use super::slots::with_slots;
use crate::syntax::tree::{Argument, ExprKind, Key, Scope};
use crate::text::{Name, Text};
use crate::value::{Result, Value};

/// Evaluated arguments. A call has positional or named ones, never both.
#[derive(Default)]
pub(super) struct Actuals {
    pub positional: Vec<Value>,
    pub named: Vec<(Text, Value)>,
}

impl Actuals {
    /// Adds the entries of an `argumentCollection`. Arguments that are spelled out win over them.
    pub fn spread(&mut self, all: &Value) -> Result<()> {
        match (all, all.as_struct()) {
            (Value::Array(values), _) => self.positional.extend(values.to_vec()),
            (_, Some(entries)) if self.named.is_empty() => self.named = entries.steady_entries()?,
            (_, Some(entries)) => drop(self.named.splice(..0, entries.steady_entries()?)),
            _ => {}
        }
        Ok(())
    }

    /// Turns positional arguments into ones named `1`, `2` and so on.
    pub fn number_positional(&mut self) {
        let numbered = self.positional.drain(..).enumerate();
        self.named.extend(numbered.map(|(index, value)| ((index + 1).to_string().into(), value)));
    }
}

impl Frame<'_> {
    #[inline(never)]
    pub(super) fn call_with_any(
        &mut self,
        callee: Callee,
        arguments: &[Argument],
    ) -> Result<Value> {
        let actuals = self.actuals(arguments)?;
        self.call_actuals(callee, actuals)
    }

    /// Evaluates arguments, with any `argumentCollection` spread out.
    #[inline(never)]
    pub(super) fn actuals(&mut self, arguments: &[Argument]) -> Result<Actuals> {
        let mut actuals = Actuals::default();
        for Argument { name, value } in arguments {
            let name = match name {
                None => None,
                Some(Key::Name(name)) => Some(Text::clone(&name.spelled)),
                Some(Key::Computed(name)) => Some(self.text(name)?),
                Some(Key::Path(path)) => {
                    Some(path.iter().map(Name::to_string).collect::<Vec<_>>().join(".").into())
                }
            };
            let (span, is_collection) = (value.span, name.as_ref().is_some_and(is_collection));
            if is_collection
                && matches!(value.kind, ExprKind::Scope(Scope::Arguments))
                && let Some(own) = self.arguments_in_slots()
            {
                let spelled_out = actuals.named.len();
                actuals.named.extend(own);
                actuals.named.rotate_left(spelled_out);
                continue;
            }
            match (name, self.eval(value)?) {
                (None, value) => actuals.positional.push(value),
                (Some(_), all) if is_collection && !all.is_simple() => {
                    self.now_at(span);
                    actuals.spread(&all).map_err(|error| error.at(span))?;
                }
                (Some(name), value) => actuals.named.push((name, value)),
            }
        }
        if !actuals.positional.is_empty() && !actuals.named.is_empty() {
            actuals.number_positional();
        }
        Ok(actuals)
    }

    #[inline(never)]
    pub(super) fn call_actuals(&mut self, callee: Callee, actuals: Actuals) -> Result<Value> {
        if actuals.named.is_empty() {
            return self.call_positional(callee, &actuals.positional);
        }
        let definition = callee.function.definition();
        let parameters = &definition.parameters;
        with_slots(definition, |slots| {
            let mut surplus = vec![];
            for (name, value) in actuals.named {
                let by_number = || {
                    name.parse::<usize>()
                        .ok()?
                        .checked_sub(1)
                        .filter(|&i| i < parameters.len() && slots[i].is_none())
                };
                match parameters.iter().position(|p| p.name.key.same_name(&name)).or_else(by_number)
                {
                    Some(index) => slots[index] = value.defined().or(slots[index].take()),
                    None => surplus.push((name, value)),
                }
            }
            self.run_function(&callee, slots, &Surplus::Named(&surplus))
        })
    }
}

fn is_collection(name: &Text) -> bool {
    name.eq_ignore_ascii_case("argumentCollection")
}
