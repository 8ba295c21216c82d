//! Chooses, once for each expression, the routines that suit its shape.
//!
//! Asking at every visit what a node and its children are would cost more than most nodes' work. So
//! the resolve pass stores a [`Route`] in each, and the walker calls straight through these tables.
//! Entry 0 of each table serves any node, such as one that was never resolved.

use super::assign::{extension, is_plain};
use super::builtins::{self, Evaluation};
use super::{Frame, formula};
use crate::syntax::tree::{Call, Expr, ExprKind, Route};
use crate::value::{Result, Value};

/// Declares the routines of one table, and an enum of their places in it.
macro_rules! routines {
    ($table:ident: $routine:ty, $places:ident { $($place:ident => $function:expr,)* }) => {
        #[derive(Clone, Copy)]
        enum $places { $($place),* }

        // The length is a power of two, so that masking an index replaces the bounds check.
        static $table: [$routine; 16] = {
            let routines: &[$routine] = &[$(|frame, expr| $function(frame, expr)),*];
            let mut table = [routines[0]; 16];
            table.split_at_mut(routines.len()).0.copy_from_slice(routines);
            table
        };
    };
}

routines!(VALUES: fn(&mut Frame, &Expr) -> Result<Value>, ForValue {
    Any => Frame::eval_any,
    Path => Frame::path,
    Number => Frame::number_value,
    Truth => Frame::truth_value,
    Ternary => Frame::ternary,
    Concat => Frame::concat,
    CallByName => Frame::call_by_name,
    CallMember => Frame::call_member_expression,
    Builtin1 => Frame::call_plain_builtin::<1>,
    Builtin2 => Frame::call_plain_builtin::<2>,
    Builtin3 => Frame::call_plain_builtin::<3>,
    Builtin4 => Frame::call_plain_builtin::<4>,
});

routines!(EFFECTS: fn(&mut Frame, &Expr) -> Result<()>, ForEffect {
    Any => Frame::eval_for_effect,
    Increment => Frame::increment_statement,
    AssignNumber => Frame::assign_number_statement,
    AssignPlain => Frame::assign_plain_statement,
    UpdateByNumber => Frame::update_by_number_statement,
    UpdatePlain => Frame::update_plain_statement,
});

impl Frame<'_> {
    #[inline(always)]
    pub(super) fn eval_routed(&mut self, expr: &Expr) -> Result<Value> {
        VALUES[usize::from(expr.route.value) % VALUES.len()](self, expr)
    }

    /// Evaluates an expression whose value is not needed.
    #[inline(always)]
    pub(super) fn effect(&mut self, expr: &Expr) -> Result<()> {
        EFFECTS[usize::from(expr.route.effect) % EFFECTS.len()](self, expr)
    }
}

/// The route of a node whose children have theirs.
pub(super) fn choose(expr: &Expr) -> Route {
    Route {
        value: for_value(expr) as u8,
        effect: for_effect(expr) as u8,
        formula: formula::choose(expr),
    }
}

fn for_value(expr: &Expr) -> ForValue {
    match &expr.kind {
        ExprKind::Variable(_)
        | ExprKind::Scope(_)
        | ExprKind::Slot(_)
        | ExprKind::Member { .. }
        | ExprKind::Index { .. } => ForValue::Path,
        ExprKind::Number(_) | ExprKind::Arithmetic(..) | ExprKind::Negate(_) => ForValue::Number,
        ExprKind::Compare(..) | ExprKind::Logic(..) | ExprKind::Not(_) => ForValue::Truth,
        ExprKind::Ternary(_) => ForValue::Ternary,
        ExprKind::Concat(_) => ForValue::Concat,
        ExprKind::Call(call) => for_call(call),
        _ => ForValue::Any,
    }
}

fn for_call(Call { callee, arguments, binding }: &Call) -> ForValue {
    let builtin = match (&callee.kind, binding) {
        (ExprKind::Variable(_), Some(binding)) => builtins::function(*binding),
        (ExprKind::Variable(_) | ExprKind::Slot(_), _) => return ForValue::CallByName,
        (ExprKind::Member { .. }, _) => return ForValue::CallMember,
        _ => return ForValue::Any,
    };
    let is_plain = builtin.signature.accepts(arguments.len())
        && arguments.first().is_some_and(|first| {
            let may_be_column =
                matches!(first.value.kind, ExprKind::Member { .. } | ExprKind::Index { .. });
            first.name.is_none()
                && match builtin.first_argument {
                    Evaluation::Plain => true,
                    Evaluation::Column => !may_be_column,
                    Evaluation::Quiet => false,
                }
        });
    match arguments.len() {
        1 if is_plain => ForValue::Builtin1,
        2 if is_plain => ForValue::Builtin2,
        3 if is_plain => ForValue::Builtin3,
        4 if is_plain => ForValue::Builtin4,
        _ => ForValue::Any,
    }
}

fn for_effect(expr: &Expr) -> ForEffect {
    match &expr.kind {
        ExprKind::Increment { .. } => ForEffect::Increment,
        ExprKind::Assign { target, value }
            if formula::is_number(target) && formula::is_computed_number(value) =>
        {
            ForEffect::AssignNumber
        }
        ExprKind::Assign { target, value }
            if is_plain(target) && extension(target, value).is_none() =>
        {
            ForEffect::AssignPlain
        }
        ExprKind::Update { value, .. } if formula::is_number(value) => ForEffect::UpdateByNumber,
        ExprKind::Update { target, .. } if is_plain(target) => ForEffect::UpdatePlain,
        _ => ForEffect::Any,
    }
}
