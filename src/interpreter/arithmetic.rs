//! Arithmetic on numbers, as Lucee does it.

use std::num::NonZero;

use crate::syntax::tree::Arithmetic;
use crate::value::{Error, Result, number};

#[inline(always)]
pub(super) fn arithmetic(op: Arithmetic, left: f64, right: f64) -> Result<f64> {
    match op {
        Arithmetic::Add => Ok(left + right),
        Arithmetic::Subtract => Ok(left - right),
        _ => rarer_arithmetic(op, left, right),
    }
}

/// What needs no call and cannot fail.
#[inline(always)]
pub(super) fn plain_arithmetic(op: Arithmetic, left: f64, right: f64) -> Option<f64> {
    match op {
        Arithmetic::Add => Some(left + right),
        Arithmetic::Subtract => Some(left - right),
        Arithmetic::Multiply => Some(left * right),
        Arithmetic::Divide => (right != 0.0).then_some(left / right),
        Arithmetic::Modulo => remainder(left, right).map(f64::from).or_else(|| {
            let (dividend, divisor) = (number::whole(left)?, NonZero::new(number::whole(right)?)?);
            Some((dividend % divisor) as i64 as f64)
        }),
        Arithmetic::IntegerDivide => {
            Some((small_whole(left)? / NonZero::new(small_whole(right)?)?).into())
        }
        Arithmetic::Power => (right == 2.0).then_some(left * left),
    }
}

/// `%` on floats is a slow library call, and CFML's operands are nearly always small and whole.
#[inline(always)]
pub(super) fn remainder(left: f64, right: f64) -> Option<u32> {
    let (dividend, divisor) = (small_whole(left)?, NonZero::new(small_whole(right)?)?);
    // Division is slow to answer, and a test for odd or even needs none.
    let mask = divisor.get() - 1;
    Some(if divisor.get() & mask == 0 { dividend & mask } else { dividend % divisor })
}

#[inline(always)]
pub(super) fn small_whole(number: f64) -> Option<u32> {
    if f64::from(number as u32) != number {
        std::hint::cold_path();
        return None;
    }
    Some(number as u32)
}

#[inline(never)]
fn rarer_arithmetic(op: Arithmetic, left: f64, right: f64) -> Result<f64> {
    let by_zero = |message: &str| Err(Error::new("java.lang.ArithmeticException", message));
    match op {
        _ if let Some(number) = plain_arithmetic(op, left, right) => Ok(number),
        _ if left.is_nan() || right.is_nan() => Ok(f64::NAN),
        Arithmetic::Power => Ok(left.powf(right)),
        Arithmetic::IntegerDivide if right.abs() < 1.0 => by_zero("/ by zero"),
        Arithmetic::IntegerDivide => Ok((left.trunc() / right.trunc()).trunc()),
        _ if right == 0.0 => by_zero("Division by zero is not possible"),
        _ => Ok(left % right),
    }
}
