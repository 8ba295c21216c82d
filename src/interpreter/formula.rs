//! Arithmetic and tests on what a glance can read.
//!
//! These routines give a bare `f64`, with 1 and 0 for a test, and decline by giving NaN, which
//! arithmetic passes on by itself. There is one for each operator and each shape of its operands, so
//! that `n - 1` is a load and a subtraction.

use std::hint::cold_path;

use super::Frame;
use super::builtins::{self, Shortcut};
use super::operators::arithmetic;
use crate::syntax::tree::{Argument, Arithmetic, Call, Comparison, Expr, ExprKind, Logic, Site};
use crate::value::Value;

const DECLINED: f64 = f64::NAN;

type Routine = fn(&Frame, &Expr) -> f64;

impl Frame<'_> {
    /// The value of a formula, or NaN if the general path must work it out.
    #[inline(always)]
    pub(super) fn formula(&self, expr: &Expr) -> f64 {
        ROUTINES[usize::from(expr.route.formula)](self, expr)
    }

    /// The same for a node that may be no formula at all.
    #[inline(always)]
    pub(super) fn glance_number(&self, expr: &Expr) -> Option<f64> {
        is_formula(expr).then(|| self.formula(expr)).filter(|number| !number.is_nan())
    }
}

// The places in `ROUTINES`. Those from `LOGIC` up are tests.
const NONE: u8 = 0;
const LITERAL: u8 = 1;
const SLOT: u8 = 2;
const VARIABLE: u8 = 3;
const MEMBER: u8 = 4;
const ELEMENT: u8 = 5;
const CHOICE: u8 = 6;
const MEASURE: u8 = 7;
const ARITHMETIC: u8 = 8;
const LOGIC: u8 = ARITHMETIC + OPERATORS.len() as u8 * SHAPES;
const NOT: u8 = LOGIC + 1;
const ASK: u8 = LOGIC + 2;
const COMPARISON: u8 = LOGIC + 3;

/// An operand is `LITERAL`, `SLOT`, `VARIABLE` or, for any other, `NONE`.
const SHAPES: u8 = 4 * 4;

const OPERATORS: [Arithmetic; 7] = {
    use Arithmetic::*;
    [Add, Subtract, Multiply, Divide, IntegerDivide, Modulo, Power]
};

const ORDERINGS: [Comparison; 6] = {
    use Comparison::*;
    [Less, LessOrEqual, Equal, NotEqual, GreaterOrEqual, Greater]
};

static ROUTINES: [Routine; 256] = {
    let mut table = [decline as Routine; 256];
    let leaves: [Routine; 8] = [
        decline,
        simple::<LITERAL>,
        simple::<SLOT>,
        simple::<VARIABLE>,
        member,
        element,
        choice,
        shortcut,
    ];
    let operators = [
        shapes::<0>(),
        shapes::<1>(),
        shapes::<2>(),
        shapes::<3>(),
        shapes::<4>(),
        shapes::<5>(),
        shapes::<6>(),
    ];
    let orderings = [
        shapes::<7>(),
        shapes::<8>(),
        shapes::<9>(),
        shapes::<10>(),
        shapes::<11>(),
        shapes::<12>(),
    ];
    place(&mut table, NONE, &leaves);
    place(&mut table, ARITHMETIC, operators.as_flattened().as_flattened());
    place(&mut table, LOGIC, &[logic, not, shortcut]);
    place(&mut table, COMPARISON, orderings.as_flattened().as_flattened());
    table
};

const fn place(table: &mut [Routine], start: u8, routines: &[Routine]) {
    table.split_at_mut(start as usize).1.split_at_mut(routines.len()).0.copy_from_slice(routines);
}

const fn shapes<const OP: usize>() -> [[Routine; 4]; 4] {
    const fn with_left<const OP: usize, const LEFT: u8>() -> [Routine; 4] {
        [
            binary::<OP, LEFT, NONE>,
            binary::<OP, LEFT, LITERAL>,
            binary::<OP, LEFT, SLOT>,
            binary::<OP, LEFT, VARIABLE>,
        ]
    }
    [
        with_left::<OP, NONE>(),
        with_left::<OP, LITERAL>(),
        with_left::<OP, SLOT>(),
        with_left::<OP, VARIABLE>(),
    ]
}

/// Whether the node has a routine that gives its value, where that is a number.
#[inline(always)]
pub(super) fn is_number(expr: &Expr) -> bool {
    (LITERAL..LOGIC).contains(&expr.route.formula)
}

/// As `is_number`, for a node that is more than a path, and so is likely to give a number.
#[inline(always)]
pub(super) fn is_computed_number(expr: &Expr) -> bool {
    (CHOICE..LOGIC).contains(&expr.route.formula)
}

#[inline(always)]
pub(super) fn is_formula(expr: &Expr) -> bool {
    expr.route.formula != NONE
}

/// The routine for a node whose children have theirs.
pub(super) fn choose(expr: &Expr) -> u8 {
    let binary = |first: u8, op: Option<usize>, left: &Expr, right: &Expr| {
        let shape = |operand: &Expr| {
            Some(operand.route.formula).filter(|&code| code <= VARIABLE).unwrap_or(NONE)
        };
        let op = op.filter(|_| is_formula(left) && is_formula(right));
        op.map_or(NONE, |op| first + op as u8 * SHAPES + shape(left) * 4 + shape(right))
    };
    let is_path = |path: &Expr| matches!(path.kind, ExprKind::Scope(_)) || is_number(path);
    match &expr.kind {
        ExprKind::Number(_) => LITERAL,
        ExprKind::Slot(_) => SLOT,
        ExprKind::Variable(_) => VARIABLE,
        ExprKind::Member { object, .. } if is_path(object) => MEMBER,
        ExprKind::Index { object, index }
            if is_path(object) && (is_number(index) || index.as_text().is_some()) =>
        {
            ELEMENT
        }
        ExprKind::Ternary(parts) if is_formula(&parts[0]) && parts[1..].iter().all(is_number) => {
            CHOICE
        }
        ExprKind::Arithmetic(op, left, right) => {
            binary(ARITHMETIC, OPERATORS.iter().position(|each| each == op), left, right)
        }
        ExprKind::Compare(op, left, right) => {
            binary(COMPARISON, ORDERINGS.iter().position(|each| each == op), left, right)
        }
        ExprKind::Logic(Logic::And | Logic::Or, left, right)
            if is_formula(left) && is_formula(right) =>
        {
            LOGIC
        }
        ExprKind::Not(operand) if is_formula(operand) => NOT,
        ExprKind::Call(call)
            if call.arguments.iter().all(|Argument { name, value }| {
                name.is_none() && (is_path(value) || value.as_text().is_some())
            }) =>
        {
            match (shortcut_of(call), call.arguments.len()) {
                (Some(Shortcut::Measure(_)), 1) => MEASURE,
                (Some(Shortcut::Ask(_)), 2) => ASK,
                _ => NONE,
            }
        }
        _ => NONE,
    }
}

#[inline(always)]
fn shortcut_of(call: &Call) -> Option<Shortcut> {
    let binding = call.binding.filter(|_| matches!(call.callee.kind, ExprKind::Variable(_)))?;
    builtins::function(binding).shortcut
}

#[inline(always)]
fn as_number(value: &Value) -> Option<f64> {
    match value {
        Value::Number(number) => Some(number.get()),
        _ => {
            cold_path();
            None
        }
    }
}

fn decline(_: &Frame, _: &Expr) -> f64 {
    DECLINED
}

fn simple<const SHAPE: u8>(frame: &Frame, expr: &Expr) -> f64 {
    operand::<SHAPE>(frame, expr).unwrap_or_else(|| element(frame, expr))
}

fn member(frame: &Frame, expr: &Expr) -> f64 {
    let ExprKind::Member { object, site, .. } = &expr.kind else { return DECLINED };
    frame.glance_key(object, site, as_number).unwrap_or_else(|| cell(frame, object, site))
}

/// Serves `query.name`. A glance cannot, since elsewhere that path may mean the whole column.
#[inline(never)]
fn cell(frame: &Frame, query: &Expr, site: &Site) -> f64 {
    let Some(Value::Query(query)) = frame.glance(query) else { return DECLINED };
    let cell = query.peek(&site.name.key, frame.current_row(&query));
    cell.as_ref().and_then(as_number).unwrap_or(DECLINED)
}

/// Serves any path.
#[inline(never)]
fn element(frame: &Frame, expr: &Expr) -> f64 {
    frame.glance(expr).as_ref().and_then(as_number).unwrap_or(DECLINED)
}

fn choice(frame: &Frame, expr: &Expr) -> f64 {
    let ExprKind::Ternary(parts) = &expr.kind else { return DECLINED };
    match frame.formula(&parts[0]) {
        test if test.is_nan() => DECLINED,
        0.0 => frame.formula(&parts[2]),
        _ => {
            // This keeps it a branch, which the processor can run ahead of the test.
            cold_path();
            frame.formula(&parts[1])
        }
    }
}

fn shortcut(frame: &Frame, expr: &Expr) -> f64 {
    let ExprKind::Call(call) = &expr.kind else { return DECLINED };
    let answer = match (shortcut_of(call), &*call.arguments) {
        (Some(Shortcut::Measure(measure)), [only]) => {
            frame.glance_at(&only.value, measure).map(|size| f64::from(size as u32))
        }
        (Some(Shortcut::Ask(ask)), [first, second]) => frame
            .glance_at(&first.value, |first| {
                frame.glance_at(&second.value, |second| ask(first, second))
            })
            .map(f64::from),
        _ => None,
    };
    answer.unwrap_or(DECLINED)
}

fn not(frame: &Frame, expr: &Expr) -> f64 {
    let ExprKind::Not(operand) = &expr.kind else { return DECLINED };
    let test = frame.formula(operand);
    if test.is_nan() { DECLINED } else { f64::from(test == 0.0) }
}

fn logic(frame: &Frame, expr: &Expr) -> f64 {
    let ExprKind::Logic(op, left, right) = &expr.kind else { return DECLINED };
    let mut test = frame.formula(left);
    if !test.is_nan() && (test != 0.0) == (*op == Logic::And) {
        test = frame.formula(right);
    }
    if test.is_nan() { DECLINED } else { f64::from(test != 0.0) }
}

/// `None` if the variable is not plainly a number, though it may be found some other way.
#[inline(always)]
fn operand<const SHAPE: u8>(frame: &Frame, expr: &Expr) -> Option<f64> {
    match (SHAPE, &expr.kind) {
        (NONE, _) => Some(frame.formula(expr)),
        (LITERAL, ExprKind::Number(number)) => Some(*number),
        (SLOT, ExprKind::Slot(slot)) => as_number(frame.slots.get(slot.index as usize)?.as_ref()?),
        (VARIABLE, ExprKind::Variable(site)) => {
            frame.plain_variables?.peek(&site.name.key, &site.hint, as_number)
        }
        _ => None,
    }
}

/// `OP` counts through `OPERATORS` and then `ORDERINGS`.
#[inline(never)]
fn binary<const OP: usize, const LEFT: u8, const RIGHT: u8>(frame: &Frame, expr: &Expr) -> f64 {
    let (left, right) = match &expr.kind {
        ExprKind::Arithmetic(_, left, right) if OP < OPERATORS.len() => (left, right),
        ExprKind::Compare(_, left, right) if OP >= OPERATORS.len() => (left, right),
        _ => return DECLINED,
    };
    // Variables come first, so that nothing has been worked out in vain if one is not at hand.
    let operands = match RIGHT {
        SLOT | VARIABLE => operand::<RIGHT>(frame, right)
            .and_then(|right| Some((operand::<LEFT>(frame, left)?, right))),
        _ => operand::<LEFT>(frame, left)
            .and_then(|left| Some((left, operand::<RIGHT>(frame, right)?))),
    };
    let Some((left, right)) = operands else { return binary::<OP, NONE, NONE>(frame, expr) };
    match OP.checked_sub(OPERATORS.len()) {
        None => arithmetic(OPERATORS[OP % OPERATORS.len()], left, right).unwrap_or(DECLINED),
        Some(ordering) => left
            .partial_cmp(&right)
            .map_or(DECLINED, |_| f64::from(holds(ORDERINGS[ordering], left, right))),
    }
}

#[inline(always)]
fn holds(op: Comparison, left: f64, right: f64) -> bool {
    match op {
        Comparison::Less => left < right,
        Comparison::LessOrEqual => left <= right,
        Comparison::Equal => left == right,
        Comparison::GreaterOrEqual => left >= right,
        Comparison::Greater => left > right,
        _ => left != right,
    }
}
