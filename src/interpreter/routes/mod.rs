//! The routines that evaluate expressions, each for a shape of node.
//!
//! Asking at every visit what a node and its children are would cost more than most nodes' work. So
//! the resolve pass stores a [`Route`] in each, and the walker calls straight through these tables.
//! Entry 0 of each table serves any node, such as one that was never resolved.

mod choose;

pub(super) use self::choose::choose;
use super::functions::MANY;
use super::shape::{OWN, SLOT, VARIABLE};
use super::target::{InElement, InMember, InOwnScope, InScope, InSlot, InVariable};
use super::{Frame, operators};
use crate::syntax::tree::{Expr, ExprKind};
use crate::value::{Error, Result, Value};

/// A `Result<Value>` comes back through memory, and this in two registers. `None` means that an
/// error waits in the context.
pub(super) type Routed = Option<Value>;

pub(super) type Routine = fn(&mut Frame, &Expr) -> Routed;

/// Declares the routines of one table, and an enum of their places in it. Each is a function of its
/// own, so that a profile shows it by name.
macro_rules! routines {
    ($list:ident, $places:ident -> $result:ty { $($place:ident => $body:expr,)* }) => {
        #[derive(Clone, Copy)]
        enum $places { $($place),* }

        const $list: &[fn(&mut Frame, &Expr) -> $result] = &[$({
            #[allow(non_snake_case)]
            #[inline(never)]
            fn $place(frame: &mut Frame, expr: &Expr) -> $result {
                $body(frame, expr)
            }
            $place
        }),*];
    };
}

/// Adapts a method that returns a `Result`.
macro_rules! fallible {
    ($method:expr) => {
        |frame: &mut Frame, expr| {
            let result = $method(frame, expr);
            frame.route_result(result)
        }
    };
}

/// Tries a glance, and else takes another route. With no call of its own, it needs no stack frame.
macro_rules! glance_or {
    ($glance:expr, $otherwise:ident) => {
        |frame: &mut Frame, expr| {
            $glance(&*frame, expr)
                .or_else(|| VALUE_ROUTINES[ForValue::$otherwise as usize](frame, expr))
        }
    };
}

routines!(VALUE_ROUTINES, ForValue -> Routed {
    Any => fallible!(Frame::eval_any),
    Number => glance_or!(Frame::glance_number, Any),
    Text => glance_or!(Frame::glance_text, Any),
    Bool => glance_or!(Frame::glance_bool, Any),
    Slot => glance_or!(Frame::glance_name::<SLOT>, Any),
    Variable => glance_or!(Frame::glance_name::<VARIABLE>, AnyVariable),
    OwnMember => glance_or!(Frame::glance_name::<OWN>, Member),
    SlotMember => glance_or!(Frame::glance_member::<SLOT>, Member),
    VariableMember => glance_or!(Frame::glance_member::<VARIABLE>, Member),
    Member => fallible!(Frame::member_expression),
    SlotElement => glance_or!(Frame::glance_position::<SLOT>, Element),
    VariableElement => glance_or!(Frame::glance_position::<VARIABLE>, Element),
    OwnElement => glance_or!(Frame::glance_position::<OWN>, Element),
    Element => fallible!(Frame::index_expression),
    AnyVariable => fallible!(Frame::variable_expression),
    And => fallible!(Frame::short_circuit::<false>),
    Or => fallible!(Frame::short_circuit::<true>),
    Not => fallible!(Frame::not),
    Negate => fallible!(Frame::negate),
    Operator => operators::operate,
    SlotRemainder => glance_or!(operators::glance_remainder::<SLOT>, Operator),
    VariableRemainder => glance_or!(operators::glance_remainder::<VARIABLE>, Operator),
    EqualsText => operators::equals_literal,
    Ternary => Frame::ternary,
    Concat => fallible!(Frame::concat),
    Struct => fallible!(Frame::structure),
    Array => fallible!(Frame::array),
    Elvis => fallible!(Frame::elvis),
    SafeOwnMember => glance_or!(Frame::glance_name::<OWN>, Any),
    Call0 => Frame::call_by_name::<0>,
    Call1 => Frame::call_by_name::<1>,
    Call2 => Frame::call_by_name::<2>,
    Call3 => Frame::call_by_name::<3>,
    CallMany => Frame::call_by_name::<MANY>,
    Method0 => Frame::call_member_expression::<0>,
    Method1 => Frame::call_member_expression::<1>,
    Method2 => Frame::call_member_expression::<2>,
    Method3 => Frame::call_member_expression::<3>,
    MethodMany => Frame::call_member_expression::<MANY>,
    Builtin1 => fallible!(Frame::call_plain_builtin::<1>),
    Builtin2 => fallible!(Frame::call_plain_builtin::<2>),
    Builtin3 => fallible!(Frame::call_plain_builtin::<3>),
    Builtin4 => fallible!(Frame::call_plain_builtin::<4>),
    SlotShortcut => glance_or!(Frame::glance_shortcut, Builtin1),
    MemberBuiltin0 => fallible!(Frame::call_member_form::<0>),
    MemberBuiltin1 => fallible!(Frame::call_member_form::<1>),
    MemberBuiltin2 => fallible!(Frame::call_member_form::<2>),
    This => glance_or!(Frame::glance_this, Any),
    HasArgument => glance_or!(Frame::glance_has_argument, Builtin2),
    HasVariable => fallible!(Frame::has_variable),
    CallerHas => fallible!(Frame::caller_has),
    CallerPath => fallible!(Frame::caller_path),
    IsNull => fallible!(Frame::is_null),
});

type Glance = fn(&Frame, &Expr) -> Option<Value>;

/// The glance for each route that a path can have.
static GLANCES: [Glance; ForValue::Element as usize + 1] = {
    macro_rules! glances {
        ($($place:ident => $glance:expr,)*) => {{
            let mut table: [Glance; _] = [|_, _| None; _];
            $(table[ForValue::$place as usize] = {
                #[allow(non_snake_case)]
                fn $place(frame: &Frame, expr: &Expr) -> Option<Value> {
                    $glance(frame, expr)
                }
                $place
            };)*
            table
        }};
    }
    glances! {
        Number => Frame::glance_number,
        Text => Frame::glance_text,
        Slot => Frame::glance_name::<SLOT>,
        Variable => Frame::glance_name::<VARIABLE>,
        OwnMember => Frame::glance_name::<OWN>,
        SlotMember => Frame::glance_member::<SLOT>,
        VariableMember => Frame::glance_member::<VARIABLE>,
        Member => Frame::glance_key,
        SlotElement => Frame::glance_simple_element::<SLOT>,
        VariableElement => Frame::glance_simple_element::<VARIABLE>,
        OwnElement => Frame::glance_simple_element::<OWN>,
        Element => Frame::glance_element,
    }
};

routines!(EFFECT_ROUTINES, ForEffect -> Result<()> {
    Any => Frame::eval_for_effect,
    Push => |frame: &mut Frame, expr: &Expr| {
        frame.context.unheeded_push = expr.span;
        frame.eval_for_effect(expr)
    },
    AssignSlot => Frame::assign_statement::<InSlot>,
    AssignVariable => Frame::assign_statement::<InVariable>,
    AssignOwn => Frame::assign_statement::<InOwnScope>,
    AssignScoped => Frame::assign_statement::<InScope>,
    AssignMember => Frame::assign_statement::<InMember>,
    AssignElement => Frame::assign_statement::<InElement>,
    UpdateSlot => Frame::update_statement::<InSlot>,
    UpdateVariable => Frame::update_statement::<InVariable>,
    UpdateOwn => Frame::update_statement::<InOwnScope>,
    UpdateScoped => Frame::update_statement::<InScope>,
    UpdateMember => Frame::update_statement::<InMember>,
    UpdateElement => Frame::update_statement::<InElement>,
    AppendSlot => Frame::append_statement::<InSlot>,
    AppendVariable => Frame::append_statement::<InVariable>,
    AppendOwn => Frame::append_statement::<InOwnScope>,
    AppendScoped => Frame::append_statement::<InScope>,
    AppendMember => Frame::append_statement::<InMember>,
    AppendElement => Frame::append_statement::<InElement>,
    IncrementSlot => Frame::increment_statement::<InSlot>,
    IncrementVariable => Frame::increment_statement::<InVariable>,
    DeclareLocal => Frame::declare_local_statement,
});

/// The named routines, and then those of the operators. Any byte is an index, so none is checked.
static VALUES: [Routine; 256] = table(VALUE_ROUTINES, operators::ROUTINES);

static EFFECTS: [fn(&mut Frame, &Expr) -> Result<()>; 32] = table(EFFECT_ROUTINES, &[]);

const fn table<T: Copy, const N: usize>(first: &[T], second: &[T]) -> [T; N] {
    let mut table = [first[0]; N];
    let (start, rest) = table.split_at_mut(first.len());
    start.copy_from_slice(first);
    rest.split_at_mut(second.len()).0.copy_from_slice(second);
    table
}

impl Frame<'_> {
    #[inline(always)]
    pub(super) fn routed(&mut self, expr: &Expr) -> Routed {
        VALUES[usize::from(expr.route.value)](self, expr)
    }

    /// The value at the end of a path, if a [glance](super::glance) finds it.
    #[inline(always)]
    pub(super) fn glance(&self, path: &Expr) -> Option<Value> {
        match &path.kind {
            ExprKind::Slot(slot) if let Some(value) = self.in_slot(slot) => Some(value.clone()),
            _ => GLANCES.get(usize::from(path.route.value))?(self, path),
        }
    }

    /// Evaluates an expression whose value is not needed.
    #[inline(always)]
    pub(super) fn effect(&mut self, expr: &Expr) -> Result<()> {
        EFFECTS[usize::from(expr.route.effect) % EFFECTS.len()](self, expr)
    }

    /// A result in the form in which a routine returns it. See [`Routed`].
    #[inline(always)]
    pub(super) fn route_result<T>(&mut self, result: Result<T>) -> Option<T> {
        result.map_err(|error| self.leave_failure(error)).ok()
    }

    #[cold]
    fn leave_failure(&mut self, error: Error) {
        self.context.failure = Some(error);
    }

    #[cold]
    pub(super) fn take_failure(&mut self) -> Error {
        self.context.failure.take().expect("a routine that fails leaves its error")
    }
}

/// For a routine that was given a node of another shape than [`choose`] picked it for.
#[cold]
pub(super) fn misrouted() -> ! {
    unreachable!("a node's route suits its shape")
}
