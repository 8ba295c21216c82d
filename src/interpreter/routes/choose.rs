//! Picking the routines for a node, once, from its shape.

use super::{ForEffect, ForValue, VALUE_ROUTINES};
use crate::interpreter::append::appends;
use crate::interpreter::builtins::{self, Evaluation, Shortcut};
use crate::interpreter::functions::MANY;
use crate::interpreter::shape::{self, OWN, SLOT, VARIABLE};
use crate::interpreter::{caller, operators};
use crate::syntax::tree::{Call, Comparison, Expr, ExprKind, Logic, Route, Scope};

/// The route of a node whose children have theirs.
pub fn choose(expr: &Expr) -> Route {
    let value =
        operators::choose(expr).map_or(for_value(expr) as usize, |at| VALUE_ROUTINES.len() + at);
    Route { value: value as u8, effect: for_effect(expr) as u8 }
}

fn for_value(expr: &Expr) -> ForValue {
    match &expr.kind {
        ExprKind::Number(_) => ForValue::Number,
        ExprKind::Text(_) => ForValue::Text,
        ExprKind::Bool(_) => ForValue::Bool,
        ExprKind::Scope(Scope::This) => ForValue::This,
        ExprKind::Slot(_) => ForValue::Slot,
        ExprKind::Variable(_) => ForValue::Variable,
        ExprKind::Member { safe: false, .. } | ExprKind::Index { .. } if caller::is_path(expr) => {
            ForValue::CallerPath
        }
        ExprKind::Member { safe: true, .. } if shape::of(expr) == OWN => ForValue::SafeOwnMember,
        ExprKind::Member { object, safe: false, .. } => match shape::of(object) {
            _ if shape::of(expr) == OWN => ForValue::OwnMember,
            SLOT => ForValue::SlotMember,
            VARIABLE => ForValue::VariableMember,
            _ => ForValue::Member,
        },
        ExprKind::Index { object, index } => match shape::of(object) {
            _ if !shape::is_operand(shape::of(index)) => ForValue::Element,
            SLOT => ForValue::SlotElement,
            VARIABLE => ForValue::VariableElement,
            OWN => ForValue::OwnElement,
            _ => ForValue::Element,
        },
        ExprKind::Compare(Comparison::Equal | Comparison::NotEqual, _, right)
            if right.as_text().is_some() =>
        {
            ForValue::EqualsText
        }
        ExprKind::Arithmetic(..) | ExprKind::Compare(..) => {
            match operators::tests_remainder(expr) {
                Some(SLOT) => ForValue::SlotRemainder,
                Some(VARIABLE) => ForValue::VariableRemainder,
                _ => ForValue::Operator,
            }
        }
        ExprKind::Logic(Logic::And, ..) => ForValue::And,
        ExprKind::Logic(Logic::Or, ..) => ForValue::Or,
        ExprKind::Not(_) => ForValue::Not,
        ExprKind::Negate(_) => ForValue::Negate,
        ExprKind::Ternary(_) => ForValue::Ternary,
        ExprKind::Concat(_) => ForValue::Concat,
        ExprKind::Struct { .. } => ForValue::Struct,
        ExprKind::Array(_) => ForValue::Array,
        ExprKind::Elvis(..) => ForValue::Elvis,
        ExprKind::Call(call) => for_call(call),
        _ => ForValue::Any,
    }
}

fn for_call(Call { callee, arguments, binding }: &Call) -> ForValue {
    use ForValue::*;
    let is_named = arguments.first().is_some_and(|first| first.name.is_some());
    let count = if is_named { MANY } else { arguments.len().min(MANY) };
    let builtin = match (&callee.kind, binding) {
        (ExprKind::Variable(_), Some(binding)) => builtins::function(*binding),
        (ExprKind::Variable(_) | ExprKind::Slot(_), _) => {
            return [Call0, Call1, Call2, Call3, CallMany][count];
        }
        (ExprKind::Member { .. }, None) if shape::of(callee) == OWN => return Any,
        (ExprKind::Member { object, safe: false, .. }, _)
            if !matches!(object.kind, ExprKind::Scope(Scope::Super | Scope::Static)) =>
        {
            return match (binding, count) {
                (Some(_), ..3) => [MemberBuiltin0, MemberBuiltin1, MemberBuiltin2][count],
                _ => [Method0, Method1, Method2, Method3, MethodMany][count],
            };
        }
        _ => return Any,
    };
    let is_positional = builtin.signature.accepts(arguments.len());
    let Some(first) = arguments.first().filter(|first| is_positional && first.name.is_none())
    else {
        return Any;
    };
    match (builtin.signature.name, builtin.first_argument, &first.value.kind) {
        ("isNull", ..) => IsNull,
        ("structKeyExists", _, ExprKind::Scope(Scope::Arguments)) => HasArgument,
        ("structKeyExists", _, ExprKind::Scope(Scope::Variables)) => HasVariable,
        ("structKeyExists", ..) if caller::is_caller(&first.value) => CallerHas,
        (_, Evaluation::Quiet, _)
        | (_, Evaluation::Column, ExprKind::Member { .. } | ExprKind::Index { .. }) => Any,
        _ => match (arguments.len(), builtin.shortcut) {
            (1, Some(Shortcut::Unary(_))) if shape::of(&first.value) == SLOT => SlotShortcut,
            (1, _) => Builtin1,
            (2, _) => Builtin2,
            (3, _) => Builtin3,
            (4, _) => Builtin4,
            _ => Any,
        },
    }
}

fn for_effect(expr: &Expr) -> ForEffect {
    use ForEffect::*;
    let (target, [slot, variable, own, scoped, member, element]) = match &expr.kind {
        ExprKind::Assign { target, value }
            if matches!(target.kind, ExprKind::Scope(Scope::Local)) && is_new_struct(value) =>
        {
            return DeclareLocal;
        }
        ExprKind::Call(call) if is_push(call) => return Push,
        ExprKind::Assign { target, .. } | ExprKind::Append { target, .. } if appends(expr) => (
            target,
            [AppendSlot, AppendVariable, AppendOwn, AppendScoped, AppendMember, AppendElement],
        ),
        ExprKind::Assign { target, .. } => (
            target,
            [AssignSlot, AssignVariable, AssignOwn, AssignScoped, AssignMember, AssignElement],
        ),
        ExprKind::Update { target, .. } => (
            target,
            [UpdateSlot, UpdateVariable, UpdateOwn, UpdateScoped, UpdateMember, UpdateElement],
        ),
        ExprKind::Increment { target, .. } => (
            target,
            [
                IncrementSlot,
                IncrementVariable,
                UpdateOwn,
                UpdateScoped,
                UpdateMember,
                UpdateElement,
            ],
        ),
        _ => return Any,
    };
    match &target.kind {
        _ if caller::is_path(target) => Any,
        ExprKind::Slot(_) => slot,
        ExprKind::Variable(_) => variable,
        ExprKind::Member { object, .. } => match object.kind {
            ExprKind::Scope(Scope::Variables) => own,
            ExprKind::Scope(_) => scoped,
            _ => member,
        },
        ExprKind::Index { .. } => element,
        _ => Any,
    }
}

fn is_push(call: &Call) -> bool {
    match &call.callee.kind {
        ExprKind::Variable(site) => site.name.is("arrayPush"),
        ExprKind::Member { site, .. } => site.name.is("push"),
        _ => false,
    }
}

/// `{}` or `structNew()`.
fn is_new_struct(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Struct { entries, .. } => entries.is_empty(),
        ExprKind::Call(call) if let ExprKind::Variable(site) = &call.callee.kind => {
            call.arguments.is_empty() && site.name.is("structNew")
        }
        _ => false,
    }
}
