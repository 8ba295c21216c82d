//! Arithmetic, comparison and logic.

use super::Frame;
use super::formula::is_formula;
use crate::syntax::tree::{Arithmetic, Comparison, Expr, ExprKind, Logic};
use crate::value::{At, Error, Result, Value, Word, number};

impl Frame<'_> {
    #[inline(always)]
    pub(super) fn number(&mut self, expr: &Expr) -> Result<f64> {
        if let Some(number) = self.glance_number(expr) {
            return Ok(number);
        }
        match expr.kind {
            ExprKind::Call(_) => self.eval_routed(expr)?.into_number().at(expr.span),
            _ => self.compute(expr).map(Word::<f64>::get),
        }
    }

    #[inline(never)]
    fn compute(&mut self, expr: &Expr) -> Result<Word<f64>> {
        self.compute_inline(expr).map(Word::from)
    }

    #[inline(always)]
    pub(super) fn compute_inline(&mut self, expr: &Expr) -> Result<f64> {
        Ok(match &expr.kind {
            ExprKind::Arithmetic(op, left, right) => {
                // A formula that has declined would only do so again at each level of a long chain.
                let left = match left.kind {
                    ExprKind::Arithmetic(..) if is_formula(expr) => self.compute(left)?.get(),
                    _ => self.number(left)?,
                };
                let right = self.number(right)?;
                arithmetic(*op, left, right).ok_or_else(|| division_by_zero(*op).at(expr.span))?
            }
            ExprKind::Negate(operand) => -self.number(operand)?,
            ExprKind::Number(number) => *number,
            _ => self.eval(expr)?.into_number().at(expr.span)?,
        })
    }

    #[inline(always)]
    pub(super) fn truth(&mut self, expr: &Expr) -> Result<bool> {
        if let Some(test) = self.glance_number(expr) {
            return Ok(test != 0.0);
        }
        self.decide(expr).map(Word::<bool>::get)
    }

    #[inline(never)]
    fn decide(&mut self, expr: &Expr) -> Result<Word<bool>> {
        let truth = match &expr.kind {
            ExprKind::Compare(op, left, right) => {
                let (left, right) = (self.operand(left)?, self.operand(right)?);
                let truth = compare(*op, &left, &right).at(expr.span)?;
                left.discard();
                right.discard();
                truth
            }
            ExprKind::Logic(op, left, right) => match (op, self.truth(left)?) {
                (Logic::And, false) => false,
                (Logic::Or, true) => true,
                (op, left) => {
                    let right = self.truth(right)?;
                    match op {
                        Logic::And | Logic::Or => right,
                        Logic::Xor => left != right,
                        Logic::Eqv => left == right,
                        Logic::Imp => right || !left,
                    }
                }
            },
            ExprKind::Not(operand) => !self.truth(operand)?,
            _ => self.operand(expr)?.into_bool().at(expr.span)?,
        };
        Ok(truth.into())
    }
}

/// `None` for a division by zero. A NaN among the operands always gives NaN.
#[inline(always)]
pub(super) fn arithmetic(op: Arithmetic, left: f64, right: f64) -> Option<f64> {
    match op {
        Arithmetic::Add => Some(left + right),
        Arithmetic::Subtract => Some(left - right),
        Arithmetic::Multiply => Some(left * right),
        Arithmetic::Divide => (right != 0.0).then_some(left / right),
        // `%` on floats is a slow library call, and CFML's operands are nearly always whole.
        Arithmetic::Modulo
            if let (Some(left), Some(right @ 1..)) =
                (number::whole(left), number::whole(right)) =>
        {
            Some(remainder(left, right) as i64 as f64)
        }
        _ => rarer_arithmetic(op, left, right),
    }
}

/// Division is slow to answer, and a test for odd or even needs none.
#[inline(always)]
fn remainder(left: u64, right: u64) -> u64 {
    if right & (right - 1) == 0 { left & (right - 1) } else { left % right }
}

#[inline(never)]
fn rarer_arithmetic(op: Arithmetic, left: f64, right: f64) -> Option<f64> {
    match op {
        _ if left.is_nan() || right.is_nan() => Some(f64::NAN),
        Arithmetic::Power => Some(left.powf(right)),
        Arithmetic::IntegerDivide => {
            (right.abs() >= 1.0).then(|| (left.trunc() / right.trunc()).trunc())
        }
        _ => (right != 0.0).then(|| left % right),
    }
}

#[cold]
pub(super) fn division_by_zero(op: Arithmetic) -> Error {
    let message = if op == Arithmetic::IntegerDivide {
        "/ by zero"
    } else {
        "Division by zero is not possible"
    };
    Error::new("java.lang.ArithmeticException", message)
}

#[inline]
fn compare(op: Comparison, left: &Value, right: &Value) -> Result<bool> {
    Ok(match op {
        Comparison::Identical => left.is_identical(right),
        Comparison::NotIdentical => !left.is_identical(right),
        Comparison::Contains => contains(left, right)?,
        Comparison::DoesNotContain => !contains(left, right)?,
        Comparison::Equal => left.compare(right)?.is_eq(),
        Comparison::NotEqual => left.compare(right)?.is_ne(),
        Comparison::Less => left.compare(right)?.is_lt(),
        Comparison::LessOrEqual => left.compare(right)?.is_le(),
        Comparison::Greater => left.compare(right)?.is_gt(),
        Comparison::GreaterOrEqual => left.compare(right)?.is_ge(),
    })
}

#[inline(never)]
fn contains(text: &Value, part: &Value) -> Result<bool> {
    Ok(text.to_text()?.to_lowercase().contains(&part.to_text()?.to_lowercase()))
}
