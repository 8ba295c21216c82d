//! Expressions: precedence climbing over the grammar's flat row of operands and operators.

mod operand;
mod operator;

pub use operand::undouble;
pub use operator::Precedence;

use super::Result;
use super::builder::Builder;
use super::error::syntax_error;
use super::grammar::{Pair, Parts, Rule, inner};
use super::tree::{Arithmetic, Call, Expr, ExprKind, Key, Scope};
use crate::diagnostic::Span;
use crate::text::Literal;
use operator::Infix;

impl Builder<'_> {
    pub fn expression(&mut self, pair: Pair) -> Result<Expr> {
        self.climb(&mut Parts::of(pair), Precedence::Assignment)
    }

    /// Takes the next part if it is an expression.
    pub fn optional_expression(&mut self, parts: &mut Parts) -> Result<Option<Expr>> {
        parts.optional(Rule::expression).map(|pair| self.expression(pair)).transpose()
    }

    /// Takes an operand from the row, and every operator after it that is no looser than `floor`.
    pub fn climb(&mut self, row: &mut Parts, floor: Precedence) -> Result<Expr> {
        let first = row.required();
        self.nested(self.span(first.as_str()), |this| {
            let mut left = if first.as_rule() == Rule::prefix {
                this.prefixed(first.as_str(), row)?
            } else if row.optional(Rule::arrow).is_some() {
                this.arrow_function(first, row)?
            } else {
                this.operand(first)?
            };
            while let Some(operator) = row.peek().filter(|next| holds_left(next) >= floor) {
                row.next();
                left = match operator.as_rule() {
                    Rule::infix => this.infix(left, operator.as_str(), row)?,
                    Rule::question => this.ternary(left, operator, row)?,
                    _ => this.suffixed(left, operator)?,
                };
            }
            Ok(left)
        })
    }

    fn prefixed(&mut self, operator: &str, row: &mut Parts) -> Result<Expr> {
        let is_not = operator == "!" || operator.eq_ignore_ascii_case("not");
        let operand =
            self.climb(row, if is_not { Precedence::Comparison } else { Precedence::Suffix })?;
        let span = self.span(operator).to(operand.span);
        let kind = match (operator, &operand.kind) {
            _ if is_not => ExprKind::Not(Box::new(operand)),
            ("-", ExprKind::Number(number)) => ExprKind::Number(0.0 - number),
            ("+", ExprKind::Number(number)) => ExprKind::Number(*number),
            ("-", _) => ExprKind::Negate(Box::new(operand)),
            // Negating twice makes a number of it, which is all that `+` does.
            ("+", _) => {
                ExprKind::Negate(Box::new(Expr::new(ExprKind::Negate(Box::new(operand)), span)))
            }
            ("++" | "--", _) => self.increment(operand, operator, false)?,
            _ => return self.declaration(operand, span),
        };
        Ok(Expr::new(kind, span))
    }

    /// `var x`. After `var`, a scope's name is an ordinary name, and `var local.x` is `var x`.
    fn declaration(&mut self, mut target: Expr, span: Span) -> Result<Expr> {
        let mut root = &mut target;
        loop {
            match &root.kind {
                ExprKind::Member { object, site, .. }
                    if matches!(object.kind, ExprKind::Scope(Scope::Local)) =>
                {
                    root.kind = ExprKind::Variable(site.name.clone().into());
                }
                ExprKind::Scope(Scope::Local) => return Ok(Expr { span, ..target }),
                ExprKind::Scope(_) | ExprKind::Null | ExprKind::Bool(_) => {
                    root.kind = ExprKind::Variable(self.spelled_name(root).into());
                }
                _ => {}
            }
            match &mut root.kind {
                ExprKind::Member { object, .. } | ExprKind::Index { object, .. } => root = object,
                ExprKind::Variable(_) => break,
                _ => return Err(syntax_error(span, "expected a variable's name after `var`")),
            }
        }
        Ok(Expr::new(ExprKind::Declare(Box::new(target)), span))
    }

    fn infix(&mut self, mut left: Expr, operator: &str, row: &mut Parts) -> Result<Expr> {
        let infix = Infix::spelled(operator);
        // A chain of `&` is one node, however long.
        let extends_chain = matches!((infix, &left.kind), (Infix::Concat, ExprKind::Concat(_)));
        if !extends_chain {
            self.deepen(self.span(operator))?;
        }
        let right = self.climb(row, infix.precedence().1)?;
        let span = left.span.to(right.span);
        let kind = match infix {
            Infix::Concat => match &mut left.kind {
                ExprKind::Concat(parts) => {
                    parts.push(self.as_written(right));
                    left.kind
                }
                _ => ExprKind::Concat(vec![self.as_written(left), self.as_written(right)]),
            },
            Infix::Assign if self.is_quoted(&left) => {
                ExprKind::Assign { target: Box::new(computed_name(left)), value: Box::new(right) }
            }
            Infix::Assign => ExprKind::Assign { target: self.target(left)?, value: right.into() },
            Infix::Append => ExprKind::Append { target: self.target(left)?, value: right.into() },
            Infix::Update(op) => {
                ExprKind::Update { op, target: self.target(left)?, value: right.into() }
            }
            Infix::Elvis => ExprKind::Elvis(left.into(), right.into()),
            Infix::Logic(op) => ExprKind::Logic(op, left.into(), right.into()),
            Infix::Compare(op) => ExprKind::Compare(op, left.into(), right.into()),
            Infix::Arithmetic(op) => ExprKind::Arithmetic(op, left.into(), right.into()),
        };
        Ok(Expr::new(kind, span))
    }

    fn ternary(&mut self, condition: Expr, question: Pair, row: &mut Parts) -> Result<Expr> {
        self.deepen(condition.span)?;
        let then = self.expression(inner(question))?;
        let otherwise = self.climb(row, Precedence::Assignment)?;
        let span = condition.span.to(otherwise.span);
        Ok(Expr::new(ExprKind::Ternary(Box::new([condition, then, otherwise])), span))
    }

    fn suffixed(&mut self, left: Expr, suffix: Pair) -> Result<Expr> {
        let (text, rule) = (suffix.as_str(), suffix.as_rule());
        self.deepen(self.span(text))?;
        let span = left.span.to(self.span(text));
        let kind = match rule {
            Rule::member | Rule::safe_member => ExprKind::Member {
                object: Box::new(left),
                site: self.name(text).into(),
                safe: rule == Rule::safe_member,
            },
            Rule::index => {
                let index = Box::new(self.expression(inner(suffix))?);
                ExprKind::Index { object: Box::new(left), index }
            }
            Rule::arguments => {
                let (callee, arguments) = (self.as_variable(left), self.arguments(suffix)?);
                ExprKind::Call(Box::new(Call { callee, arguments, binding: None }))
            }
            Rule::static_member => {
                ExprKind::Static { component: self.component_path(left)?, name: self.name(text) }
            }
            Rule::static_index => ExprKind::Unsupported("a computed name after `::`"),
            Rule::increment => self.increment(left, text, true)?,
            _ => return Err(self.error(text, "expected parameters before `=>`")),
        };
        Ok(Expr::new(kind, span))
    }

    /// What stands before `::`.
    fn component_path(&mut self, path: Expr) -> Result<Literal> {
        match self.key(path) {
            Key::Name(name) => Ok(name.spelled),
            Key::Path(names) => {
                let names: Vec<_> = names.iter().map(|name| name.spelled.as_str()).collect();
                Ok(self.literal(&names.join(".")))
            }
            Key::Computed(Expr { kind: ExprKind::Text(path), .. }) => Ok(path),
            Key::Computed(other) => {
                Err(syntax_error(other.span, "expected a component before `::`"))
            }
        }
    }

    fn increment(&mut self, target: Expr, operator: &str, postfix: bool) -> Result<ExprKind> {
        let by = if operator == "++" { 1.0 } else { -1.0 };
        // On anything but a variable, `++` only adds, and only if it comes first.
        if !is_assignable(&target) {
            let by = if postfix { 0.0 } else { by };
            let by = Expr::new(ExprKind::Number(by), target.span);
            return Ok(ExprKind::Arithmetic(Arithmetic::Add, target.into(), by.into()));
        }
        Ok(ExprKind::Increment { target: Box::new(target), by, postfix })
    }

    /// Checks that an expression names something that can be assigned.
    pub fn target(&mut self, mut target: Expr) -> Result<Box<Expr>> {
        if matches!(target.kind, ExprKind::Null) {
            target = self.as_variable(target);
        }
        if !is_assignable(&target) {
            let error = syntax_error(target.span, "only a variable can be given a value");
            return Err(Box::new(error.help("to compare two values, write `==` or `eq`")));
        }
        Ok(Box::new(target))
    }

    /// Reads a word such as `null` or `session` as an ordinary name.
    fn as_variable(&mut self, expr: Expr) -> Expr {
        match expr.kind {
            ExprKind::Null | ExprKind::Scope(_) => {
                Expr { kind: ExprKind::Variable(self.spelled_name(&expr).into()), ..expr }
            }
            _ => expr,
        }
    }
}

/// How tightly an operator holds the operand on its left.
fn holds_left(operator: &Pair) -> Precedence {
    match operator.as_rule() {
        Rule::infix => Infix::spelled(operator.as_str()).precedence().0,
        Rule::question => Precedence::Conditional,
        _ => Precedence::Suffix,
    }
}

fn is_assignable(expr: &Expr) -> bool {
    use ExprKind::*;
    matches!(
        expr.kind,
        Variable(_) | Scope(_) | Declare(_) | Member { .. } | Index { .. } | Static { .. }
    )
}

/// `"#x#" = 1` assigns to the variable that `x` names, so here `"#x#"` must not be plain `x`.
fn computed_name(name: Expr) -> Expr {
    match name.kind {
        ExprKind::Text(_) | ExprKind::Concat(_) => name,
        _ => {
            let span = name.span;
            Expr::new(ExprKind::Concat(vec![name]), span)
        }
    }
}
