//! Evaluating operators.
//!
//! The common operators have a routine for each shape of their operands, so that `n - 1` is a load
//! and a subtraction. Such a routine deals with numbers alone, and hands all else to [`apply`].

use super::Frame;
use super::arithmetic::{arithmetic, plain_arithmetic, remainder, small_whole};
use super::routes::{Routed, Routine, misrouted};
use super::shape::{self, ANY, NUMBER, SLOT, Shape, VARIABLE};
use crate::syntax::tree::{Arithmetic, Comparison, Expr, ExprKind, Logic};
use crate::value::{At, Result, Value, Word, plain_equality};

#[derive(Clone, Copy, PartialEq)]
enum Operator {
    Arithmetic(Arithmetic),
    Compare(Comparison),
}

const COMMON: [Operator; 12] = [
    Operator::Arithmetic(Arithmetic::Add),
    Operator::Arithmetic(Arithmetic::Subtract),
    Operator::Arithmetic(Arithmetic::Multiply),
    Operator::Arithmetic(Arithmetic::Divide),
    Operator::Arithmetic(Arithmetic::IntegerDivide),
    Operator::Arithmetic(Arithmetic::Modulo),
    Operator::Compare(Comparison::Less),
    Operator::Compare(Comparison::LessOrEqual),
    Operator::Compare(Comparison::Equal),
    Operator::Compare(Comparison::NotEqual),
    Operator::Compare(Comparison::GreaterOrEqual),
    Operator::Compare(Comparison::Greater),
];

/// By place in `COMMON`, then by the left operand's shape, then by the right one's.
pub(super) const ROUTINES: &[Routine] = {
    const fn by_right<const OP: usize, const LEFT: Shape>() -> [Routine; 4] {
        [
            binary::<OP, LEFT, ANY>,
            binary::<OP, LEFT, NUMBER>,
            binary::<OP, LEFT, SLOT>,
            binary::<OP, LEFT, VARIABLE>,
        ]
    }
    macro_rules! by_operator {
        ($($op:literal)*) => {[$([
            by_right::<$op, ANY>(),
            by_right::<$op, NUMBER>(),
            by_right::<$op, SLOT>(),
            by_right::<$op, VARIABLE>(),
        ]),*]};
    }
    const ALL: [[[Routine; 4]; 4]; COMMON.len()] = by_operator!(0 1 2 3 4 5 6 7 8 9 10 11);
    ALL.as_flattened().as_flattened()
};

/// The node's place in [`ROUTINES`], if it has one.
pub(super) fn choose(expr: &Expr) -> Option<usize> {
    let (operator, left, right) = parts(expr)?;
    let place = COMMON.iter().position(|&common| common == operator)?;
    let shape = |operand| Some(shape::of(operand)).filter(|&it| shape::is_operand(it));
    let [left_shape, right_shape] = [left, right].map(|it| usize::from(shape(it).unwrap_or(ANY)));
    let meets_text = left.as_text().or(right.as_text()).is_some();
    let has_own_route = meets_text || tests_remainder(expr).is_some_and(shape::is_operand);
    (!has_own_route).then_some((place * 4 + left_shape) * 4 + right_shape)
}

#[inline(always)]
fn parts(expr: &Expr) -> Option<(Operator, &Expr, &Expr)> {
    match &expr.kind {
        ExprKind::Arithmetic(op, left, right) => Some((Operator::Arithmetic(*op), left, right)),
        ExprKind::Compare(op, left, right) => Some((Operator::Compare(*op), left, right)),
        _ => None,
    }
}

/// Every way out but the last is a tail call, so that the routine needs little or no stack.
fn binary<const OP: usize, const LEFT: Shape, const RIGHT: Shape>(
    frame: &mut Frame,
    expr: &Expr,
) -> Routed {
    let Some((_, left, right)) = parts(expr) else { return operate(frame, expr) };
    let left = match LEFT {
        ANY => match frame.routed(left)?.into_number() {
            Ok(number) => number,
            Err(other) => return operate_on(frame, expr, other),
        },
        _ => match frame.number_in::<LEFT>(left) {
            Some(number) => number,
            None => return operate(frame, expr),
        },
    };
    let right = match RIGHT {
        ANY => match frame.routed(right)?.into_number() {
            Ok(number) => number,
            Err(other) => return apply(frame, expr, left.into(), other),
        },
        _ => match frame.number_in::<RIGHT>(right) {
            Some(number) => number,
            None => return operate_on(frame, expr, left.into()),
        },
    };
    match COMMON[OP] {
        Operator::Arithmetic(op) if let Some(number) = plain_arithmetic(op, left, right) => {
            Some(number.into())
        }
        Operator::Compare(op) if left.partial_cmp(&right).is_some() => {
            Some(holds(op, left, right).into())
        }
        _ => apply(frame, expr, left.into(), right.into()),
    }
}

/// Evaluates any arithmetic or comparison.
#[inline(never)]
pub(super) fn operate(frame: &mut Frame, expr: &Expr) -> Routed {
    let Some((_, left, _)) = parts(expr) else { misrouted() };
    let left = frame.routed(left)?;
    operate_on(frame, expr, left)
}

/// The same, where the left operand has been evaluated.
#[inline(never)]
fn operate_on(frame: &mut Frame, expr: &Expr, left: Value) -> Routed {
    let Some((_, _, right)) = parts(expr) else { misrouted() };
    let right = frame.routed(right)?;
    apply(frame, expr, left, right)
}

/// The same, where both have.
#[inline(never)]
fn apply(frame: &mut Frame, expr: &Expr, left: Value, right: Value) -> Routed {
    let Some((operator, first, second)) = parts(expr) else { misrouted() };
    let result = match operator {
        Operator::Compare(op) => {
            frame.route_result(compare(op, &left, &right).at(&expr.span))?.into()
        }
        Operator::Arithmetic(op) => {
            let left = frame.route_result(left.to_number().at(&first.span))?;
            let right = frame.route_result(right.to_number().at(&second.span))?;
            frame.route_result(arithmetic(op, left, right).at(&expr.span))?.into()
        }
    };
    left.discard();
    right.discard();
    Some(result)
}

/// Whether the node is `name mod 3 == 0` or its like, with the shape of the name if so.
pub(super) fn tests_remainder(expr: &Expr) -> Option<Shape> {
    remainder_test(expr).map(|(dividend, ..)| shape::of(dividend))
}

/// The dividend, the divisor and the remainder that is compared with.
#[inline(always)]
fn remainder_test(expr: &Expr) -> Option<(&Expr, f64, f64)> {
    if let ExprKind::Compare(Comparison::Equal, left, right) = &expr.kind
        && let ExprKind::Arithmetic(Arithmetic::Modulo, dividend, divisor) = &left.kind
        && let (ExprKind::Number(divisor), ExprKind::Number(wanted)) = (&divisor.kind, &right.kind)
    {
        return Some((dividend, *divisor, *wanted));
    }
    None
}

/// A branch on this test is often mispredicted, so the sooner it is answered the better.
#[inline(always)]
pub(super) fn glance_remainder<const SHAPE: Shape>(frame: &Frame, expr: &Expr) -> Option<Value> {
    let (dividend, divisor, wanted) = remainder_test(expr)?;
    let rest = remainder(frame.number_in::<SHAPE>(dividend)?, divisor)?;
    Some((rest == small_whole(wanted)?).into())
}

/// `value == "text"`, or `!=`.
#[inline(always)]
pub(super) fn equals_literal(frame: &mut Frame, expr: &Expr) -> Routed {
    let ExprKind::Compare(op, left, right) = &expr.kind else { misrouted() };
    let Some(literal) = right.as_text() else { misrouted() };
    let left = frame.routed(left)?;
    match left.as_text().and_then(|text| plain_equality(text, literal)) {
        Some(equal) => left.consume(|_| Some((equal == (*op == Comparison::Equal)).into())),
        None => operate_on(frame, expr, left),
    }
}

/// Which orders of two numbers make a comparison true.
#[derive(Clone, Copy)]
pub(super) struct Orderings {
    less: bool,
    equal: bool,
    greater: bool,
}

impl Orderings {
    pub fn of(op: Comparison) -> Option<Self> {
        let [less, equal, greater] = [-1, 0, 1].map(|left| holds(op, left, 0));
        COMMON.contains(&Operator::Compare(op)).then_some(Self { less, equal, greater })
    }
}

impl Frame<'_> {
    #[inline(always)]
    pub(super) fn number(&mut self, expr: &Expr) -> Result<f64> {
        self.eval_routed(expr)?
            .into_number()
            .or_else(|other| to_number(other, expr).map(Word::<f64>::get))
    }

    #[inline(always)]
    pub(super) fn truth(&mut self, expr: &Expr) -> Result<bool> {
        self.eval_routed(expr)?
            .into_bool()
            .or_else(|other| to_bool(other, expr).map(Word::<bool>::get))
    }

    /// The truth of the comparison `expr`, whose left side is known to be this number.
    #[inline(always)]
    pub(super) fn compare_number(
        &mut self,
        left: f64,
        accepted: Orderings,
        right: &Expr,
        expr: &Expr,
    ) -> Result<bool> {
        let right = match right.kind {
            ExprKind::Number(number) => Ok(number),
            _ => self.eval(right)?.into_number(),
        };
        match right {
            Ok(right) if left < right => Ok(accepted.less),
            Ok(right) if left > right => Ok(accepted.greater),
            Ok(right) if left == right => Ok(accepted.equal),
            right => {
                let truth = apply(self, expr, left.into(), right.map_or_else(|it| it, Value::from));
                truth.ok_or_else(|| self.take_failure())?.to_bool()
            }
        }
    }

    #[inline(always)]
    pub(super) fn negate(&mut self, expr: &Expr) -> Result<Value> {
        let ExprKind::Negate(operand) = &expr.kind else { misrouted() };
        Ok((-self.number(operand)?).into())
    }

    #[inline(always)]
    pub(super) fn not(&mut self, expr: &Expr) -> Result<Value> {
        let ExprKind::Not(operand) = &expr.kind else { misrouted() };
        Ok((!self.truth(operand)?).into())
    }

    /// `or` where the left side decides by being true, and `and` where it does by being false.
    #[inline(always)]
    pub(super) fn short_circuit<const DECIDES: bool>(&mut self, expr: &Expr) -> Result<Value> {
        let ExprKind::Logic(_, left, right) = &expr.kind else { misrouted() };
        Ok(Value::from(if self.truth(left)? == DECIDES { DECIDES } else { self.truth(right)? }))
    }

    #[inline(never)]
    pub(super) fn logic(&mut self, expr: &Expr) -> Result<Value> {
        let ExprKind::Logic(op, left, right) = &expr.kind else { misrouted() };
        let join = match op {
            Logic::And => return self.short_circuit::<false>(expr),
            Logic::Or => return self.short_circuit::<true>(expr),
            Logic::Xor => |left, right| left != right,
            Logic::Eqv => |left, right| left == right,
            Logic::Imp => |left: bool, right: bool| right || !left,
        };
        Ok(join(self.truth(left)?, self.truth(right)?).into())
    }
}

#[inline(never)]
fn to_number(value: Value, expr: &Expr) -> Result<Word<f64>> {
    value.to_number().map(Word::from).at(&expr.span)
}

#[inline(never)]
fn to_bool(value: Value, expr: &Expr) -> Result<Word<bool>> {
    match value.into_number() {
        Ok(number) => Ok((number != 0.0).into()),
        Err(other) => other.to_bool().map(Word::from).at(&expr.span),
    }
}

#[inline(always)]
fn holds<T: PartialOrd>(op: Comparison, left: T, right: T) -> bool {
    match op {
        Comparison::Less => left < right,
        Comparison::LessOrEqual => left <= right,
        Comparison::Equal => left == right,
        Comparison::GreaterOrEqual => left >= right,
        Comparison::Greater => left > right,
        _ => left != right,
    }
}

#[inline(always)]
fn compare(op: Comparison, left: &Value, right: &Value) -> Result<bool> {
    Ok(match op {
        Comparison::Equal | Comparison::NotEqual => {
            left.equals(right)? == (op == Comparison::Equal)
        }
        Comparison::Identical => left.is_identical(right),
        Comparison::NotIdentical => !left.is_identical(right),
        Comparison::Contains => contains(left, right)?,
        Comparison::DoesNotContain => !contains(left, right)?,
        _ => holds(op, left.compare(right)?, std::cmp::Ordering::Equal),
    })
}

#[inline(never)]
fn contains(text: &Value, part: &Value) -> Result<bool> {
    let (text, part) = (text.to_text()?.to_lower(), part.to_text()?.to_lower());
    Ok(text.contains(&*part))
}
