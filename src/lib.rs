//! A small CFML interpreter for concurrency.
//!
//! The modules are layers, listed here from the top. Each may use only those in the groups below its
//! own, and `tests/layers.rs` holds them to that. `docs/architecture.md` says what each is for.
//!
//! The product is the binary. Only what it, the tests and the fuzz targets use is public, so that the
//! compiler reports any other code that falls out of use.

pub mod cli;

pub mod check;
mod race;
mod serve;

mod server;

mod interpreter;

mod database;

mod project;

mod value;

mod concurrency;
pub mod syntax;

pub mod diagnostic;

mod text;

mod heap;

pub mod limits;
mod recent;

use text::literal;

/// What the evaluator's fuzz target needs to run a page in a simulation.
#[cfg(feature = "fuzzing")]
pub mod fuzzing {
    pub use crate::concurrency::simulation::{
        Seeded, Settings, Strategy, World, outlive_others, simulate,
    };
    pub use crate::concurrency::with_big_stack;
    pub use crate::database::Databases;
    pub use crate::server::{Page, Server, Visitor, open_web_root};
    pub use crate::value::collect_cycles;
}
