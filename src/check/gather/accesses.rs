//! Reads and writes, and what they leave in private variables.

use super::Gatherer;
use crate::check::facts::literal::is_constant;
use crate::check::facts::{Access, Action, Origins, Path, Place, Root, Step, Supplier, TOP, Word};
use crate::diagnostic::Span;
use crate::limits;
use crate::syntax::tree::{Expr, Scope};

impl<'t> Gatherer<'t> {
    pub(super) fn read(&mut self, path: &Path<'t>, action: Action, span: Span) -> Origins {
        let named = self.facts.resolve(self.context.body, path);
        let carried = (1..=named.steps.len())
            .filter_map(|length| self.carried.get(&named.prefix(length)).cloned())
            .fold(Origins::default(), Origins::and);
        let place = self.through_alias(named, action);
        let is_local = matches!(place.root, Root::Local(owner) if owner == self.context.body);
        let id = self.facts.accesses.len();
        self.record(place, path, action, span, None, Origins::default());
        if is_local { carried } else { carried.and(Origins::of(Supplier::Read(id))) }
    }

    pub(super) fn write(
        &mut self,
        path: &Path<'t>,
        action: Action,
        span: Span,
        value: Option<&'t Expr>,
        origins: Origins,
    ) {
        if action.defines() || path.declares {
            self.declare(path);
        }
        let named = self.facts.resolve(self.context.body, path);
        let is_private = matches!(named.root, Root::Local(_) | Root::Scope(Scope::Request))
            || named.root == Root::Scope(Scope::Variables)
                && (path.scope.is_none() || self.facts.template.component.is_none());
        if is_private {
            self.carry(&named, action, &origins);
        }
        let place = self.through_alias(named, action);
        self.update_aliases(&place, action, value);
        if place.is_global() && !value.is_some_and(is_constant) && action != Action::Delete {
            self.effect();
        }
        self.record(place, path, action, span, value, origins);
    }

    /// Makes the variable a local, if an assignment to this path does that.
    pub(super) fn declare(&mut self, path: &Path<'t>) {
        let name = match (path.scope, path.steps.first()) {
            (None | Some(Scope::Local | Scope::Arguments), Some(Step::Key(name))) => *name,
            (Some(Scope::Local | Scope::Arguments), _) => return,
            (Some(scope), None) if path.declares => Word(scope.name()),
            _ => return,
        };
        let body = self.context.body;
        let is_implied = self.current().local_mode && self.facts.owner(body, name).is_none();
        if body != TOP
            && (path.declares || path.scope.is_some() || is_implied && path.steps.len() == 1)
        {
            self.current().locals.insert(name);
        }
    }

    /// Notes where the value of a private place now comes from. Whatever holds it has changed too.
    fn carry(&mut self, place: &Place<'t>, action: Action, origins: &Origins) {
        let replaces = !action.is_in_place() && action != Action::Delete;
        let holders = place.steps.len().saturating_sub(usize::from(replaces));
        for length in 1..=holders {
            if let Some(outer) = self.carried.get_mut(&place.prefix(length)) {
                *outer = std::mem::take(outer).changed();
            }
        }
        if replaces && origins.is_empty() {
            self.carried.remove(place);
        } else if replaces {
            self.carried.insert(place.clone(), origins.clone());
        }
    }

    fn update_aliases(&mut self, place: &Place<'t>, action: Action, value: Option<&'t Expr>) {
        // Once a value is replaced or removed, a local that refers to it no longer reaches shared data.
        self.aliases
            .retain(|_, shared| !place.contains(shared) || action.is_in_place() && shared == place);
        if let (Root::Local(_), Some(variable)) = (place.root, place.variable())
            && place.is_whole()
            && !action.is_in_place()
        {
            self.aliases.remove(&variable);
            let has_room = self.aliases.len() < limits::CHECK_BREADTH;
            let shared = value.and_then(|value| self.shared_place(value)).filter(|_| has_room);
            self.aliases.extend(shared.map(|shared| (variable, shared)));
        }
    }

    fn shared_place(&self, value: &'t Expr) -> Option<Place<'t>> {
        let path = Path::of_expr(value, self.facts.source()).filter(|path| path.scope.is_some())?;
        let place = self.facts.resolve(self.context.body, &path);
        matches!(place.root, Root::Scope(_)).then_some(place)
    }

    /// After `cart = session.cart`, `cart.total` means `session.cart.total`.
    fn through_alias(&self, place: Place<'t>, action: Action) -> Place<'t> {
        let reaches_inside = place.steps.len() > 1 || action.is_in_place();
        match place.variable().and_then(|variable| self.aliases.get(&variable)) {
            Some(Place { root, steps }) if reaches_inside => Place {
                root: *root,
                steps: steps.iter().chain(&place.steps[1..]).copied().collect(),
            },
            _ => place,
        }
    }

    fn record(
        &mut self,
        place: Place<'t>,
        path: &Path<'t>,
        action: Action,
        span: Span,
        value: Option<&'t Expr>,
        origins: Origins,
    ) {
        if let Some(variable) = place.variable() {
            let uses = self.facts.variables.entry(variable).or_default();
            let list = if action.writes() { &mut uses.writes } else { &mut uses.reads };
            list.push(self.facts.accesses.len());
        }
        let (scope, context) = (path.scope, self.context);
        let access =
            Access { place, action, scope, span, context, value, origins, is_tested: false };
        self.facts.accesses.push(access);
    }
}
