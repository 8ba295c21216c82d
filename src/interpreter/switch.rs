//! `switch` and `cfswitch`.

use super::Frame;
use super::flow::Flow;
use crate::syntax::tree::{Case, Switch};
use crate::text::split_at_any;
use crate::value::{At, Result, Value, plain_equality};

impl Frame<'_> {
    #[inline(never)]
    pub(super) fn switch(&mut self, Switch { subject, cases }: &Switch) -> Result<Flow> {
        let subject = self.eval(subject)?;
        let mut start = None;
        for (index, case) in cases.iter().enumerate() {
            if self.case_matches(case, &subject)? {
                start = Some(index);
                break;
            }
        }
        // Lucee runs the default case after all the others, wherever it stands.
        let matched =
            cases[start.unwrap_or(cases.len())..].iter().filter(|case| case.value.is_some());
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
    fn case_matches(&mut self, case: &Case, subject: &Value) -> Result<bool> {
        let Some(expr) = &case.value else { return Ok(false) };
        if let (Some(text), Some(literal), None) =
            (subject.as_text(), expr.as_text(), &case.delimiters)
            && let Some(equal) = plain_equality(text, literal)
        {
            return Ok(equal);
        }
        let value = self.eval_routed(expr)?;
        let matches = match (&case.delimiters, &value) {
            (Some(delimiters), Value::Text(list)) => {
                is_listed(subject, list, &self.text(delimiters)?)
            }
            _ => subject.equals(&value),
        };
        value.discard();
        matches.at(&expr.span)
    }
}

#[inline(never)]
fn is_listed(subject: &Value, list: &str, delimiters: &str) -> Result<bool> {
    for item in split_at_any(list, delimiters) {
        if subject.equals(&item.into())? {
            return Ok(true);
        }
    }
    Ok(false)
}
