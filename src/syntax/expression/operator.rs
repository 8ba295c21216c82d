//! Operators: what each is called, how tightly it binds and which node it makes.

use crate::syntax::tree::{Arithmetic, Comparison, Logic};

/// From the loosest to the tightest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Precedence {
    Assignment,
    Conditional,
    Imp,
    Eqv,
    Xor,
    Or,
    And,
    Comparison,
    Concatenation,
    Sum,
    Product,
    Power,
    Sign,
    Suffix,
}

#[derive(Clone, Copy)]
pub enum Infix {
    Assign,
    Update(Arithmetic),
    Append,
    Elvis,
    Logic(Logic),
    Compare(Comparison),
    Concat,
    Arithmetic(Arithmetic),
}

impl Infix {
    /// The operator that the grammar's `infix` rule matched.
    pub fn spelled(text: &str) -> Self {
        use Arithmetic::*;
        match text {
            "=" => Self::Assign,
            "&" => Self::Concat,
            "&=" => Self::Append,
            "+" => Self::Arithmetic(Add),
            "-" => Self::Arithmetic(Subtract),
            "*" => Self::Arithmetic(Multiply),
            "/" => Self::Arithmetic(Divide),
            "\\" => Self::Arithmetic(IntegerDivide),
            "%" | "mod" => Self::Arithmetic(Modulo),
            "^" | "exp" => Self::Arithmetic(Power),
            "+=" => Self::Update(Add),
            "-=" => Self::Update(Subtract),
            "*=" => Self::Update(Multiply),
            "/=" => Self::Update(Divide),
            "\\=" => Self::Update(IntegerDivide),
            "%=" => Self::Update(Modulo),
            "&&" | "and" => Self::Logic(Logic::And),
            "||" | "or" => Self::Logic(Logic::Or),
            "xor" => Self::Logic(Logic::Xor),
            "eqv" => Self::Logic(Logic::Eqv),
            "imp" => Self::Logic(Logic::Imp),
            "==" | "eq" | "is" | "equal" => Self::Compare(Comparison::Equal),
            "!=" | "<>" | "neq" | "is not" | "not equal" => Self::Compare(Comparison::NotEqual),
            "<" | "lt" | "less than" => Self::Compare(Comparison::Less),
            ">" | "gt" | "greater than" => Self::Compare(Comparison::Greater),
            "<=" | "lte" | "le" | "less than or equal to" => Self::Compare(Comparison::LessOrEqual),
            ">=" | "gte" | "ge" | "greater than or equal to" => {
                Self::Compare(Comparison::GreaterOrEqual)
            }
            "===" => Self::Compare(Comparison::Identical),
            "!==" => Self::Compare(Comparison::NotIdentical),
            "contains" | "ct" => Self::Compare(Comparison::Contains),
            "does not contain" | "nct" => Self::Compare(Comparison::DoesNotContain),
            _ if text.starts_with('?') => Self::Elvis,
            _ => {
                let plain = text.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase();
                assert_ne!(plain, text, "the grammar has an operator that this table lacks");
                Self::spelled(&plain)
            }
        }
    }

    /// How tightly it holds its left operand, and the loosest operator that its right one may have.
    pub fn precedence(self) -> (Precedence, Precedence) {
        use Precedence as P;
        match self {
            Self::Assign => (P::Assignment, P::Assignment),
            // `a && b += 1` adds to `b`.
            Self::Update(_) | Self::Append => (P::Power, P::Assignment),
            Self::Elvis => (P::Conditional, P::Assignment),
            Self::Logic(Logic::Imp) => (P::Imp, P::Eqv),
            Self::Logic(Logic::Eqv) => (P::Eqv, P::Xor),
            Self::Logic(Logic::Xor) => (P::Xor, P::Or),
            Self::Logic(Logic::Or) => (P::Or, P::And),
            Self::Logic(Logic::And) => (P::And, P::Comparison),
            Self::Compare(_) => (P::Comparison, P::Concatenation),
            Self::Concat => (P::Concatenation, P::Sum),
            Self::Arithmetic(Arithmetic::Add | Arithmetic::Subtract) => (P::Sum, P::Product),
            Self::Arithmetic(Arithmetic::Power) => (P::Power, P::Sign),
            Self::Arithmetic(_) => (P::Product, P::Power),
        }
    }
}
