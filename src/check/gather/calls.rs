//! Calls: to the file's own functions, to built-ins that touch a place, and with callbacks.

use super::Gatherer;
use super::vocabulary::{self, Effect};
use crate::check::facts::literal::truth;
use crate::check::facts::{Action, BodyId, Call, Origins, Path, Step, Supplier, Wait, Word};
use crate::diagnostic::Span;
use crate::syntax::tree::{self, Argument, Expr, ExprKind, Key, Scope};

impl<'t> Gatherer<'t> {
    pub(super) fn call(&mut self, call: &'t tree::Call, span: Span) -> Origins {
        let (object, name) = match &call.callee.kind {
            ExprKind::Variable(site) => (None, Word::from(&site.name)),
            ExprKind::Member { object, site, .. } => (Some(&**object), Word::from(&site.name)),
            _ => {
                self.expr(&call.callee);
                return self.arguments(Word(""), &call.arguments);
            }
        };
        let is_own = object
            .is_none_or(|it| matches!(it.kind, ExprKind::Scope(Scope::This | Scope::Variables)));
        if is_own && let Some(&callee) = self.facts.functions.get(&name) {
            self.load(&call.callee, Action::Invoke);
            return self.own_call(callee, name, &call.arguments, span);
        }
        match (vocabulary::effect(name, object.is_some()), object, &call.arguments[..]) {
            (Some(effect), Some(subject), rest)
            | (Some(effect), None, [Argument { value: subject, .. }, rest @ ..]) => {
                result_of(name, self.collection_call(name, effect, subject, rest, span))
            }
            (_, Some(object), arguments) => self.method_call(object, name, arguments),
            (_, None, arguments) => {
                let function = self.load(&call.callee, Action::Invoke);
                let origins = self.function_call(name, arguments, span);
                // Without arguments, it may be an inherited function that looks at a field.
                if arguments.is_empty() { function } else { origins }
            }
        }
    }

    /// A method of unknown code. Its result is traced to the variable that holds its object, if any.
    fn method_call(
        &mut self,
        object: &'t Expr,
        name: Word<'t>,
        arguments: &'t [Argument],
    ) -> Origins {
        self.current().takes_foreign_lock |= name.is_any(vocabulary::LOCKING_METHODS);
        self.effect();
        self.arguments(name, arguments);
        let origins = self.load(object, Action::Invoke);
        match object.kind {
            ExprKind::Call(_) | ExprKind::New(_) => Origins::default(),
            _ => origins,
        }
    }

    fn own_call(
        &mut self,
        callee: BodyId,
        name: Word<'t>,
        given: &'t [Argument],
        span: Span,
    ) -> Origins {
        let parameters = self.facts.bodies[callee].function().map_or(&[][..], |it| &it.parameters);
        let mut arguments = vec![Origins::default(); parameters.len()];
        for (position, argument) in given.iter().enumerate() {
            let origins = self.argument(name, &argument.value);
            let index = match &argument.name {
                Some(Key::Name(name)) => parameters.iter().position(|it| it.name == *name),
                Some(_) => None,
                None => Some(position),
            };
            if let Some(slot) = index.and_then(|index| arguments.get_mut(index)) {
                *slot = origins;
            }
        }
        self.effect();
        let computed = arguments.iter().cloned().fold(Origins::default(), Origins::and).changed();
        let id = self.facts.calls.len();
        let context = self.context;
        self.facts.calls.push(Call { callee, through: None, arguments, span, context });
        Origins::of(Supplier::Call(id)).and(computed)
    }

    fn function_call(&mut self, name: Word<'t>, arguments: &'t [Argument], span: Span) -> Origins {
        self.note_action(name, span);
        match arguments {
            [only] if name.is("isNull") => return self.load(&only.value, Action::Probe).negated(),
            [only] if name.is("isDefined") => {
                if let Some(path) = only.value.as_text().and_then(|text| Path::of_text(text)) {
                    return self.read(&path, Action::Probe, span);
                }
            }
            [Argument { value: Expr { kind: ExprKind::Closure(task), .. }, .. }, ..]
                if name.is("runAsync") =>
            {
                // Like a closure that is stored, it runs without the locks held here.
                self.add_closure(task, false);
                return Origins::default();
            }
            _ if name.is("throw") => {
                let texts = arguments.iter().filter_map(|argument| argument.value.as_text());
                self.facts.thrown.extend(texts.map(|text| Word(text)));
            }
            _ => {}
        }
        result_of(name, self.arguments(name, arguments))
    }

    /// Records what a tag or a built-in of this name does beyond its operands.
    pub(super) fn note_action(&mut self, name: Word, span: Span) {
        if name.is_any(vocabulary::ACTIONS) {
            self.effect();
        }
        let context = self.context;
        self.facts.waits.extend(vocabulary::wait(name).map(|what| Wait { what, span, context }));
    }

    fn collection_call(
        &mut self,
        name: Word<'t>,
        effect: Effect,
        subject: &'t Expr,
        rest: &'t [Argument],
        span: Span,
    ) -> Origins {
        if effect == Effect::Iterate
            && let Some(callback) = parallel_callback(rest)
        {
            self.add_closure(callback, true);
            return self.load(subject, Action::Walk);
        }
        let source = self.facts.source();
        let Some(collection) = Path::of_expr(subject, source) else {
            return self.expr(subject).and(self.arguments(name, rest));
        };
        self.path(subject);
        let path = collection.clone();
        let keyed = rest.first().map(|key| path.clone().join(Step::of_index(&key.value, source)));
        let given = self.arguments(name, rest);
        let (path, action) = match (effect, keyed) {
            (Effect::ProbeKey, Some(keyed)) => return self.read(&keyed, Action::Probe, span),
            (Effect::GetKey, Some(keyed)) => return self.read(&keyed, Action::Read, span),
            (Effect::SetKey, Some(keyed)) if rest.len() > 1 => (keyed, Action::Assign),
            (Effect::DeleteKey, Some(keyed)) => (keyed, Action::Delete),
            (Effect::Mutate, _) => (path, Action::Mutate),
            (Effect::Clear, _) => (path, Action::Clear),
            (Effect::Iterate, _) => return self.read(&path, Action::Walk, subject.span),
            _ => return self.read(&path, Action::Read, subject.span).and(given),
        };
        // The collection itself must be there already.
        if !action.is_in_place() {
            self.read(&collection, Action::Invoke, span);
        }
        let value = rest.get(1).filter(|_| action == Action::Assign).map(|it| &it.value);
        self.write(&path, action, span, value, given);
        Origins::default()
    }

    fn arguments(&mut self, function: Word<'t>, arguments: &'t [Argument]) -> Origins {
        let each = arguments.iter().map(|argument| self.argument(function, &argument.value));
        each.fold(Origins::default(), Origins::and)
    }

    /// A function that is handed to another is taken to be called there and then.
    fn argument(&mut self, function: Word<'t>, value: &'t Expr) -> Origins {
        let own = |name| self.facts.functions.get(&name).copied();
        let callee = match &value.kind {
            ExprKind::Closure(closure) => Some(self.add_closure(closure, false)),
            ExprKind::Text(name) if function.suggests_locking() => own(Word(name)),
            ExprKind::Variable(site) => {
                let name = Word::from(&site.name);
                let is_closure = |&body: &BodyId| self.facts.bodies[body].parent.is_some();
                let is_shadowed = self.facts.owner(self.context.body, name).is_some();
                own(name).filter(|body| is_closure(body) || !is_shadowed)
            }
            _ => None,
        };
        if let Some(callee) = callee {
            let (span, context, through) = (value.span, self.context, Some(function));
            self.facts.calls.push(Call { callee, through, arguments: vec![], span, context });
        }
        match value.kind {
            ExprKind::Closure(_) => Origins::default(),
            _ => self.expr(value),
        }
    }
}

/// The origins of a built-in's result, given those of its operands.
fn result_of(function: Word, operands: Origins) -> Origins {
    if function.is_any(vocabulary::IDEMPOTENT) { operands } else { operands.changed() }
}

/// The callback in the arguments `(callback, true)` or `(callback, parallel = true)`.
fn parallel_callback(arguments: &[Argument]) -> Option<&tree::Function> {
    let is_switch = |&(position, argument): &(usize, &Argument)| match &argument.name {
        Some(Key::Name(name)) => name.is("parallel"),
        _ => position == 1,
    };
    let (_, parallel) = arguments.iter().enumerate().find(is_switch)?;
    arguments.iter().find_map(|argument| match &argument.value.kind {
        ExprKind::Closure(callback) if truth(&parallel.value) == Some(true) => Some(&**callback),
        _ => None,
    })
}
