//! `switch` and `cfswitch`.

use super::Frame;
use super::flow::Flow;
use crate::syntax::tree::{Case, Expr, Switch};
use crate::text::{Text, caseless_eq, split_at_any};
use crate::value::{Result, Value};

impl Frame<'_> {
    #[inline(never)]
    pub(super) fn switch(&mut self, Switch { subject, cases, by_text }: &Switch) -> Result<Flow> {
        let start = if *by_text {
            let subject = self.text(subject)?;
            first_match(cases, |value, case| self.lists(value, case.delimiters.as_ref(), &subject))?
        } else {
            let subject = self.eval(subject)?;
            first_match(cases, |value, _| self.equals(value, &subject))?
        };
        // Lucee runs the default case after all the others, wherever it stands.
        let matched = cases[start..].iter().filter(|case| case.value.is_some());
        for case in matched.chain(cases.iter().filter(|case| case.value.is_none())) {
            match self.block(&case.body)? {
                flow if case.ends_switch => return Ok(flow),
                Flow::Next => {}
                Flow::Break if self.context.label.is_none() => break,
                flow => return Ok(flow),
            }
        }
        Ok(Flow::Next)
    }

    #[inline(always)]
    fn lists(&mut self, list: &Expr, delimiters: Option<&Expr>, subject: &Text) -> Result<bool> {
        let list = self.text(list)?;
        let Some(delimiters) = delimiters else { return Ok(caseless_eq(&list, subject)) };
        Ok(split_at_any(&list, &self.text(delimiters)?).any(|item| caseless_eq(item, subject)))
    }

    #[inline(always)]
    fn equals(&mut self, value: &Expr, subject: &Value) -> Result<bool> {
        // An array or a struct matches no case, though `==` would refuse it.
        Ok(self.eval_literal_or_any(value)?.consume(|value| subject.equals(value).unwrap_or(false)))
    }
}

/// The index of the first case that `matches`, or else that past the last.
#[inline(always)]
fn first_match(
    cases: &[Case],
    mut matches: impl FnMut(&Expr, &Case) -> Result<bool>,
) -> Result<usize> {
    for (index, case) in cases.iter().enumerate() {
        if let Some(value) = &case.value
            && matches(value, case)?
        {
            return Ok(index);
        }
    }
    Ok(cases.len())
}
