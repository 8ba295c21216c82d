//! Numbers and booleans, held as whole words.
//!
//! Rust passes an enum in two registers only if every variant holds an integer or a pointer of one
//! size. With a bare `f64` or `bool` in it, a `Value` is instead written to memory in two halves and
//! copied as a whole, which stalls the processor and took a third of the walker's time.

use std::marker::PhantomData;

#[derive(Clone, Copy)]
pub struct Word<T>(u64, PhantomData<T>);

impl Word<f64> {
    #[inline(always)]
    pub const fn get(self) -> f64 {
        f64::from_bits(self.0)
    }
}

impl Word<bool> {
    #[inline(always)]
    pub const fn get(self) -> bool {
        self.0 != 0
    }
}

impl From<f64> for Word<f64> {
    #[inline(always)]
    fn from(number: f64) -> Self {
        Self(number.to_bits(), PhantomData)
    }
}

impl From<bool> for Word<bool> {
    #[inline(always)]
    fn from(truth: bool) -> Self {
        Self(truth.into(), PhantomData)
    }
}
