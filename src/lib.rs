//! A small CFML interpreter for concurrency.
//!
//! The modules are layers, listed here from the top. Each may use only those after it.
//! `docs/architecture.md` says what each is for.

pub mod cli;

pub mod check;
pub mod race;

pub mod serve;

pub mod server;

pub mod interpreter;

pub mod database;

pub mod value;

pub mod syntax;

pub mod concurrency;

pub mod diagnostic;

pub mod text;

pub mod heap;

pub mod limits;
