//! The text that a task writes.

use super::Frame;
use crate::value::{Error, Result, Value, append, finally};

#[derive(Default)]
pub(super) struct Output {
    pub text: String,
    /// How many times `enableCFOutputOnly` is on. While it is, text outside `cfoutput` is dropped.
    pub only_in_cfoutput: u32,
    /// Whether a `cfoutput` is running. It covers what its body includes and calls.
    pub in_cfoutput: bool,
    /// How many captures are under way, each with the text before it set aside.
    pub captures: u32,
}

impl Output {
    /// Whether what stands between tags is written.
    #[inline(always)]
    pub fn takes_markup(&self) -> bool {
        self.only_in_cfoutput == 0 || self.in_cfoutput
    }
}

impl Frame<'_> {
    #[inline(always)]
    pub fn write(&mut self, text: &str) -> Result<()> {
        append(&mut self.context.output.text, text)
    }

    #[inline(always)]
    pub fn print(&mut self, value: &Value) -> Result<()> {
        value.write_to(&mut self.context.output.text)?;
        Error::check_bytes(self.context.output.text.len())
    }

    /// Runs `job`, and gives back what it wrote in place of writing it.
    pub fn capture<T>(&mut self, job: impl FnOnce(&mut Self) -> Result<T>) -> Result<(T, String)> {
        let before = std::mem::take(&mut self.context.output.text);
        self.context.output.captures += 1;
        let result = job(self);
        self.context.output.captures -= 1;
        let captured = std::mem::replace(&mut self.context.output.text, before);
        Ok((result?, captured))
    }

    /// Runs `job`, and drops what it wrote.
    #[inline]
    pub(super) fn silently<T>(&mut self, job: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let length = self.context.output.text.len();
        self.context.output.captures += 1;
        finally(job(self), || {
            let output = &mut self.context.output;
            output.captures -= 1;
            // `cfcontent` may have reset the text meanwhile.
            output.text.truncate(output.text.floor_char_boundary(length));
        })
    }
}
