//! Expressions: which places they touch, and where their values come from.

use super::Gatherer;
use crate::check::facts::literal::is_nothing;
use crate::check::facts::{Action, Origins, Path, Step};
use crate::syntax::tree::{Comparison, Expr, ExprKind, Key};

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
            ExprKind::Struct { entries, .. } => {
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
            ExprKind::InlineComponent(template) => {
                self.facts.inline_components.push(template);
                Origins::default()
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
}
