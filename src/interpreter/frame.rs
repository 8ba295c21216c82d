//! One running page, function or thread body.
//!
//! A call's variables live in slots on the Rust stack. `local` and `arguments` become real structs
//! only when something needs them whole, as a closure or an include does. The values then move into
//! those structs and the slots stay empty, which sends every later access down the path by name.

use std::borrow::Borrow;
use std::path::PathBuf;
use std::sync::Arc;

use super::context::Context;
use super::{Host, builtins};
use crate::concurrency;
use crate::diagnostic::Span;
use crate::heap::budget;
use crate::limits;
use crate::syntax::tree::{self, StmtKind, Template};
use crate::text::Text;
use crate::value::{self, Blueprint, Component, Error, Function, Result, Role, Struct, Value};

pub struct Frame<'a> {
    pub(super) host: &'a Arc<dyn Host>,
    pub(super) context: &'a mut Context,
    pub(super) variables: &'a Struct,
    pub(super) this: Option<&'a Component>,
    /// The component file that the running code was written in.
    pub(super) home: Option<&'a Arc<Blueprint>>,
    pub(super) call: Option<&'a Call<'a>>,
    /// The scopes of the enclosing calls, for a closure.
    pub(super) captured: &'a [Struct],
    /// The parameters and then the locals. `None` is a local that has not been declared yet.
    pub(super) slots: &'a mut [Option<Value>],
    pub(super) scopes: Option<CallScopes>,
    /// `variables`, while no nearer scope could hold an unscoped name that has no slot.
    pub(super) plain_variables: Option<&'a Struct>,
}

pub(super) struct Call<'a> {
    pub definition: &'a tree::Function,
    /// The name that the caller used.
    pub called_as: Option<&'a Text>,
    /// Where the call was made, and the call that this place is in.
    pub span: &'a Span,
    pub outer: Option<&'a Call<'a>>,
    pub surplus: &'a Surplus<'a>,
}

/// The arguments that no parameter takes. They matter only if `arguments` becomes a struct.
#[derive(Clone, Copy)]
pub(super) enum Surplus<'a> {
    Positional(&'a [Value]),
    Named(&'a [(Text, Value)]),
    /// A thread's attributes, which are its `arguments`.
    Attributes(&'a Struct),
}

pub(super) struct CallScopes {
    pub local: Struct,
    pub arguments: Struct,
}

impl<'a> Frame<'a> {
    /// A frame outside any function.
    #[inline(always)]
    pub(super) fn page(
        host: &'a Arc<dyn Host>,
        context: &'a mut Context,
        variables: &'a Struct,
        this: Option<&'a Component>,
    ) -> Self {
        Self {
            plain_variables: (context.queries_in_scope == 0).then_some(variables),
            host,
            context,
            variables,
            this,
            home: None,
            call: None,
            captured: &[],
            slots: &mut [],
            scopes: None,
        }
    }

    /// This frame, as that of a call.
    #[inline(always)]
    pub(super) fn of_call(
        mut self,
        call: &'a Call<'a>,
        captured: &'a [Struct],
        slots: &'a mut [Option<Value>],
    ) -> Self {
        self.plain_variables = self.plain_variables.filter(|_| captured.is_empty());
        (self.call, self.captured, self.slots) = (Some(call), captured, slots);
        self
    }

    /// Runs `job` in this frame, which is the first on the running task.
    pub(super) fn start<T>(mut self, job: impl FnOnce(&mut Frame) -> T) -> T {
        self.context.settle_on_this_task();
        job(&mut self)
    }

    #[inline]
    pub fn host(&self) -> &'a dyn Host {
        &**self.host
    }

    /// The file in which the running built-in was called, or the running tag stands.
    pub fn template_path(&self) -> PathBuf {
        self.context.site.locate().map(|at| at.source.path().to_owned()).unwrap_or_default()
    }

    /// The folder that a relative path written at `span` starts from.
    pub(super) fn folder_of(&self, span: Span) -> PathBuf {
        let location = span.locate();
        let folder = location.as_ref().and_then(|at| at.source.path().parent());
        folder.unwrap_or(self.host().root()).to_owned()
    }

    /// Runs a page in this frame's scopes. If it ends in an expression, that gives the result.
    pub fn run(&mut self, template: &Arc<Template>) -> Result<Value> {
        // The page was resolved without knowing this function's slots.
        self.call_scopes();
        for definition in &template.functions {
            let Some(name) = &definition.name else { continue };
            builtins::check_unclaimed(name, definition.span)?;
            self.variables
                .set(&name.key, Function::new(definition.clone(), self.home.cloned(), None))?;
        }
        let (last, before) = match template.body.split_last() {
            Some((tree::Stmt { kind: StmtKind::Expr(last), .. }, before)) => (Some(last), before),
            _ => (None, &*template.body),
        };
        let ran_to_end = self.block(before)?.is_next();
        self.context.returned = Value::Null;
        last.filter(|_| ran_to_end).map_or(Ok(Value::Null), |last| self.eval(last))
    }

    /// Lets the scheduler cancel, time out or switch a task that runs long. Every loop calls it.
    #[inline(always)]
    pub fn tick(&mut self) -> Result<()> {
        self.context.ticks = self.context.ticks.wrapping_add(1);
        if self.context.ticks <= budget::alarm() { checkpoint(self.context.ticks) } else { Ok(()) }
    }

    /// Tells a simulation where the next access comes from.
    #[inline(always)]
    pub(super) fn now_at(&self, span: impl Borrow<Span>) {
        if self.context.simulated {
            tell_position(span.borrow());
        }
    }

    /// Runs `job` one call or include deeper.
    #[inline(always)]
    pub(super) fn deeper<T>(&mut self, job: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let depth = self.context.depth;
        if depth >= limits::CALL_DEPTH {
            return Err(too_deep());
        }
        self.check_stack()?;
        self.tick()?;
        self.context.depth = depth + 1;
        value::finally(job(self), || self.context.depth = depth)
    }

    #[inline(always)]
    pub(super) fn check_stack(&self) -> Result<()> {
        if concurrency::stack_pointer() < self.context.stack_floor {
            Err(too_deep())
        } else {
            Ok(())
        }
    }

    /// `local` and `arguments` as structs, or `None` outside a function.
    pub(super) fn call_scopes(&mut self) -> Option<&CallScopes> {
        let call = self.call?;
        self.plain_variables = None;
        Some(self.scopes.get_or_insert_with(|| gather(call, self.slots)))
    }

    /// The entries that `arguments` would have, if it is no struct yet and the parameters are all.
    pub(super) fn arguments_in_slots(&self) -> Option<impl Iterator<Item = (Text, Value)>> {
        let is_all =
            |call: &&Call| matches!(call.surplus, Surplus::Positional([]) | Surplus::Named([]));
        let parameters =
            &self.call.filter(is_all).filter(|_| self.scopes.is_none())?.definition.parameters;
        let names = parameters.iter().map(|parameter| Text::clone(&parameter.name.spelled));
        Some(names.zip(self.slots.iter().map(|slot| slot.clone().unwrap_or_default())))
    }

    /// The slot of a local that is known only by name, unless the slots have been given up.
    #[inline]
    pub(super) fn local_slot(&mut self, key: &Text) -> Option<&mut Option<Value>> {
        let definition = self.call.filter(|_| self.scopes.is_none())?.definition;
        let index = definition.locals.iter().rposition(|name| name.key.same_name(key))?;
        self.slots.get_mut(definition.parameters.len() + index)
    }

    pub(super) fn parameter_slot(&mut self, key: &Text) -> Option<&mut Option<Value>> {
        let definition = self.call.filter(|_| self.scopes.is_none())?.definition;
        let index = definition.parameters.iter().position(|p| p.name.key.same_name(key))?;
        self.slots.get_mut(index)
    }
}

/// Moves the values out of the slots and into structs.
fn gather(call: &Call, slots: &mut [Option<Value>]) -> CallScopes {
    let tree::Function { parameters, locals, .. } = call.definition;
    let (given, declared) = slots.split_at_mut(parameters.len());
    let given = parameters.iter().zip(given).map(|(parameter, slot)| {
        (Text::clone(&parameter.name.spelled), slot.take().unwrap_or_default())
    });
    let arguments = match *call.surplus {
        Surplus::Attributes(attributes) => attributes.clone(),
        Surplus::Named(named) => {
            Struct::with_role(Role::Arguments, given.chain(named.iter().cloned()))
        }
        Surplus::Positional(values) => {
            let keys = (parameters.len() + 1..).map(|n| Text::from(itoa::Buffer::new().format(n)));
            Struct::with_role(Role::Arguments, given.chain(keys.zip(values.iter().cloned())))
        }
    };
    let declared = locals.iter().zip(declared);
    let local = declared.filter_map(|(name, slot)| Some((Text::clone(&name.key), slot.take()?)));
    CallScopes { local: local.collect(), arguments }
}

#[cold]
fn checkpoint(ticks: u8) -> Result<()> {
    value::check_memory()?;
    // When a look at the memory is due depends on the allocator, which must not change a schedule.
    if ticks != 0 {
        return Ok(());
    }
    value::collect_cycles_if_due();
    Ok(concurrency::checkpoint()?)
}

#[cold]
fn tell_position(span: &Span) {
    concurrency::at(*span);
}

#[cold]
fn too_deep() -> Error {
    let message =
        format!("calls and includes are nested past the limit of {} levels", limits::CALL_DEPTH);
    Error::new("java.lang.StackOverflowError", message).hint("look for a recursion that never ends")
}
