//! Arithmetic, comparison and logic.

use std::cmp::Ordering;

use super::Frame;
use crate::syntax::tree::{Arithmetic, Comparison, Expr, ExprKind, Logic};
use crate::value::{At, Error, Result, Value};

impl Frame<'_> {
    #[inline(always)]
    pub(super) fn number(&mut self, expr: &Expr) -> Result<f64> {
        match self.ready_number(expr) {
            Some(number) => Ok(number),
            None => self.compute(expr),
        }
    }

    pub(super) fn compute(&mut self, expr: &Expr) -> Result<f64> {
        match &expr.kind {
            ExprKind::Arithmetic(op, left, right) => {
                let (left, right) = (self.number(left)?, self.number(right)?);
                arithmetic(*op, left, right).at(expr.span)
            }
            ExprKind::Negate(operand) => Ok(-self.number(operand)?),
            _ => match self.eval(expr)? {
                Value::Number(number) => Ok(number),
                other => other.to_number().at(expr.span),
            },
        }
    }

    pub(super) fn truth(&mut self, expr: &Expr) -> Result<bool> {
        match &expr.kind {
            ExprKind::Compare(op, left, right) => match (self.operand(left)?, self.operand(right)?)
            {
                (Value::Number(left), Value::Number(right)) if op.is_ordering() => Ok(left
                    .partial_cmp(&right)
                    .map_or(*op == Comparison::NotEqual, |order| op.accepts(order))),
                (left, right) => compare(*op, left, right).at(expr.span),
            },
            ExprKind::Logic(op, left, right) => {
                let left = self.truth(left)?;
                Ok(match op {
                    Logic::And => left && self.truth(right)?,
                    Logic::Or => left || self.truth(right)?,
                    Logic::Xor => left != self.truth(right)?,
                    Logic::Eqv => left == self.truth(right)?,
                    Logic::Imp => self.truth(right)? || !left,
                })
            }
            ExprKind::Not(operand) => Ok(!self.truth(operand)?),
            _ => match self.operand(expr)? {
                Value::Bool(truth) => Ok(truth),
                other => other.to_bool().at(expr.span),
            },
        }
    }
}

#[inline(always)]
pub(super) fn arithmetic(op: Arithmetic, left: f64, right: f64) -> Result<f64> {
    Ok(match op {
        Arithmetic::Add => left + right,
        Arithmetic::Subtract => left - right,
        Arithmetic::Multiply => left * right,
        Arithmetic::Divide if right != 0.0 => left / right,
        Arithmetic::Modulo if right != 0.0 => remainder(left, right),
        Arithmetic::IntegerDivide if right.abs() >= 1.0 => (left.trunc() / right.trunc()).trunc(),
        Arithmetic::Power => left.powf(right),
        _ => return Err(division_by_zero(op)),
    })
}

/// `%` on floats is a slow library call, and CFML's operands are nearly always whole.
#[inline(always)]
fn remainder(left: f64, right: f64) -> f64 {
    let (whole_left, whole_right) = (left as i64, right as i64);
    if whole_left as f64 == left
        && whole_right as f64 == right
        && whole_right > 0
        && whole_left < i64::MAX
    {
        (whole_left % whole_right) as f64
    } else {
        left % right
    }
}

#[cold]
fn division_by_zero(op: Arithmetic) -> Error {
    let message = if op == Arithmetic::IntegerDivide {
        "/ by zero"
    } else {
        "Division by zero is not possible"
    };
    Error::new("java.lang.ArithmeticException", message)
}

#[inline(never)]
fn compare(op: Comparison, left: Value, right: Value) -> Result<bool> {
    let contains = || -> Result<bool> {
        Ok(left.to_text()?.to_lowercase().contains(&right.to_text()?.to_lowercase()))
    };
    Ok(match op {
        Comparison::Identical => left.is_identical(&right),
        Comparison::NotIdentical => !left.is_identical(&right),
        Comparison::Contains => contains()?,
        Comparison::DoesNotContain => !contains()?,
        _ => op.accepts(left.compare(&right)?),
    })
}

impl Comparison {
    /// A bit each for less, equal and greater, so that a test takes no branch.
    #[inline(always)]
    fn accepted(self) -> u8 {
        match self {
            Self::Less => 0b001,
            Self::Equal => 0b010,
            Self::LessOrEqual => 0b011,
            Self::Greater => 0b100,
            Self::NotEqual => 0b101,
            Self::GreaterOrEqual => 0b110,
            _ => 0,
        }
    }

    #[inline(always)]
    fn is_ordering(self) -> bool {
        self.accepted() != 0
    }

    #[inline(always)]
    fn accepts(self, order: Ordering) -> bool {
        self.accepted() >> (order as i8 + 1) & 1 == 1
    }
}
