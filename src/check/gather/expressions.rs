//! Expressions: reads, writes, and where each value comes from.

use super::{Gatherer, is_nothing};
use crate::check::facts::{Access, Action, Origins, Path, Place, Root, Step, Supplier, Word};
use crate::diagnostic::Span;
use crate::syntax::tree::{Comparison, Expr, ExprKind, Key, Scope};

impl<'t> Gatherer<'t> {
    pub(super) fn expr(&mut self, expr: &'t Expr) -> Origins {
        match &expr.kind {
            ExprKind::Variable(_)
            | ExprKind::Scope(_)
            | ExprKind::Member { .. }
            | ExprKind::Index { .. } => self.load(expr, Action::Read),
            ExprKind::Declare(_) => {
                self.path(expr).inspect(|path| self.declare(path));
                Origins::default()
            }
            ExprKind::Assign { target, value } => {
                let origins = self.assigned(target, value);
                self.store(target, Action::Assign, Some(value), origins.clone());
                origins
            }
            ExprKind::Update { target, value, .. } | ExprKind::Append { target, value } => {
                let operand = self.expr(value);
                self.update(target, operand)
            }
            ExprKind::Increment { target, .. } => self.update(target, Origins::default()),
            ExprKind::Call(call) => self.call(call, expr.span),
            ExprKind::New(new) => {
                self.expr(&new.path);
                self.all(new.arguments.iter().map(|argument| &argument.value)).changed()
            }
            ExprKind::Closure(function) => {
                self.add_closure(function, false);
                Origins::default()
            }
            ExprKind::Concat(parts) | ExprKind::Array(parts) => self.all(parts).changed(),
            ExprKind::Struct(entries) => {
                for (key, _) in entries {
                    if let Key::Computed(key) = key {
                        self.expr(key);
                    }
                }
                self.all(entries.iter().map(|(_, value)| value))
            }
            ExprKind::Not(operand) => self.expr(operand).negated().changed(),
            ExprKind::Negate(operand) => self.expr(operand).changed(),
            ExprKind::Arithmetic(_, a, b) => self.all([&**a, b]).changed(),
            ExprKind::Compare(comparison @ (Comparison::Equal | Comparison::NotEqual), a, b) => {
                let origins = self.all([&**a, b]);
                let is_equal = *comparison == Comparison::Equal;
                if is_equal == is_nothing(b) { origins.negated() } else { origins }
            }
            ExprKind::Compare(_, a, b) | ExprKind::Logic(_, a, b) => self.all([&**a, b]),
            ExprKind::Elvis(a, b) => {
                if let Some(path) = Path::of_expr(a, self.facts.source()) {
                    self.read(&path, Action::Probe, a.span);
                }
                self.all([&**a, b])
            }
            ExprKind::Ternary(parts) => {
                self.expr(&parts[0]);
                self.all(&parts[1..])
            }
            ExprKind::Null
            | ExprKind::Bool(_)
            | ExprKind::Number(_)
            | ExprKind::Text(_)
            | ExprKind::Slot(_)
            | ExprKind::Static { .. }
            | ExprKind::Unsupported(_) => Origins::default(),
        }
    }

    fn all(&mut self, exprs: impl IntoIterator<Item = &'t Expr>) -> Origins {
        exprs.into_iter().fold(Origins::default(), |origins, expr| origins.and(self.expr(expr)))
    }

    /// A closure in a variable is called by that name, like a function.
    fn assigned(&mut self, target: &'t Expr, value: &'t Expr) -> Origins {
        if let ExprKind::Closure(function) = &value.kind
            && let Some(path) = Path::of_expr(target, self.facts.source())
            && let [Step::Key(name)] = path.steps[..]
        {
            let body = self.add_closure(function, false);
            self.facts.functions.insert(name, body);
            return Origins::default();
        }
        self.expr(value)
    }

    fn update(&mut self, target: &'t Expr, operand: Origins) -> Origins {
        let Some(path) = self.path(target) else { return operand };
        let origins = self.read(&path, Action::Read, target.span).and(operand).changed();
        self.write(&path, Action::Update, target.span, None, origins.clone());
        origins
    }

    /// Visits what an expression evaluates on the way to its place, and gives the path to that.
    pub(super) fn path(&mut self, expr: &'t Expr) -> Option<Path<'t>> {
        self.operands(expr);
        Path::of_expr(expr, self.facts.source())
    }

    /// Gives the origins of what a chain of keys starts from, unless that is a variable.
    fn operands(&mut self, expr: &'t Expr) -> Origins {
        match &expr.kind {
            ExprKind::Variable(_) | ExprKind::Scope(_) => Origins::default(),
            ExprKind::Member { object, .. } | ExprKind::Declare(object) => self.operands(object),
            ExprKind::Index { object, index } => {
                self.expr(index);
                self.operands(object)
            }
            _ => self.expr(expr),
        }
    }

    pub(super) fn load(&mut self, expr: &'t Expr, action: Action) -> Origins {
        let origins = self.operands(expr);
        match Path::of_expr(expr, self.facts.source()) {
            Some(path) => self.read(&path, action, expr.span),
            None => origins,
        }
    }

    pub(super) fn store(
        &mut self,
        target: &'t Expr,
        action: Action,
        value: Option<&'t Expr>,
        origins: Origins,
    ) {
        // `"a.b" = 1` assigns to the variable that the string spells.
        let spelled = target.as_text().and_then(|text| Path::of_text(text));
        if let Some(path) = spelled.or_else(|| self.path(target)) {
            self.write(&path, action, target.span, value, origins);
        }
    }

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
        if let (Root::Local(_), Some(variable)) = (place.root, place.variable())
            && place.is_whole()
            && !action.is_in_place()
        {
            match value.and_then(|value| self.shared_place(value)) {
                Some(shared) => self.aliases.insert(variable, shared),
                None => self.aliases.remove(&variable),
            };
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
        if body != 0
            && (path.declares || path.scope.is_some() || is_implied && path.steps.len() == 1)
        {
            self.current().locals.insert(name);
        }
    }

    fn carry(&mut self, place: &Place<'t>, action: Action, origins: &Origins) {
        let replaces = !action.is_in_place() && action != Action::Delete;
        for length in 1..=place.steps.len() - usize::from(replaces && !place.steps.is_empty()) {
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

    fn shared_place(&self, value: &'t Expr) -> Option<Place<'t>> {
        let path = Path::of_expr(value, self.facts.source()).filter(|path| path.scope.is_some())?;
        let place = self.facts.resolve(self.context.body, &path);
        matches!(place.root, Root::Scope(_)).then_some(place)
    }

    /// What lies inside an alias is the shared thing itself.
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
