//! The calls and includes that have led to the running code.

use super::Frame;
use super::frame::Call;
use crate::diagnostic::Span;
use crate::value::{Result, finally};

/// An include that is running. It shares its frame with the code around it.
pub(super) struct Inclusion {
    /// The address of the call that it stands in, which tells where it belongs among the calls.
    call: usize,
    span: Span,
}

fn address(call: Option<&Call>) -> usize {
    call.map_or(0, |call| std::ptr::from_ref(call).addr())
}

impl<'a> Frame<'a> {
    /// Runs `job` as the page that is included at `span`.
    pub(super) fn including<T>(
        &mut self,
        span: Span,
        job: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        self.context.includes.push(Inclusion { call: address(self.call), span });
        finally(job(self), || _ = self.context.includes.pop())
    }

    /// `here`, and then each place that is waiting for it. With each comes the name of the function
    /// that it is written in, or an empty one.
    pub(super) fn stack(&self, here: Span) -> impl Iterator<Item = (Span, &'a str)> {
        let mut includes = self.context.includes.iter().rev().peekable();
        let mut next = Some((here, self.call));
        std::iter::from_fn(move || {
            let (span, call) = next?;
            if let Some(include) = includes.next_if(|include| include.call == address(call)) {
                next = Some((include.span, call));
                return Some((span, ""));
            }
            next = call.map(|call| (*call.span, call.outer));
            Some((span, call.map_or("", |call| call.definition.shown_name())))
        })
    }
}
