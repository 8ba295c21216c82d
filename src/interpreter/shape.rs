//! The shapes of node that routines are compiled for. They are numbers, since a const parameter
//! cannot be an enum.

use crate::syntax::tree::{Expr, ExprKind, Scope};

pub type Shape = u8;

pub const ANY: Shape = 0;
/// `1`
pub const NUMBER: Shape = 1;
/// A function's own variable.
pub const SLOT: Shape = 2;
/// Any other unscoped name.
pub const VARIABLE: Shape = 3;
/// `variables.name`
pub const OWN: Shape = 4;

#[inline(always)]
pub fn of(expr: &Expr) -> Shape {
    match &expr.kind {
        ExprKind::Number(_) => NUMBER,
        ExprKind::Slot(_) => SLOT,
        ExprKind::Variable(_) => VARIABLE,
        ExprKind::Member { object, .. } if let ExprKind::Scope(Scope::Variables) = object.kind => {
            OWN
        }
        _ => ANY,
    }
}

/// Whether an operator reads a number of this shape in line.
pub fn is_operand(shape: Shape) -> bool {
    (NUMBER..=VARIABLE).contains(&shape)
}
