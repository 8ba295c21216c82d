//! Functions and closures as values.

use std::sync::Arc;

use smallvec::SmallVec;

use super::{Blueprint, Component, Struct};
use crate::heap::{Ref, counted, shareable};
use crate::syntax::tree;

/// A named function runs in the scopes of whoever calls it. Only a closure brings its own.
#[derive(Clone)]
pub struct Function(pub(super) Ref<Parts>);

pub(super) struct Parts {
    definition: Arc<tree::Function>,
    home: Option<Arc<Blueprint>>,
    captured: Option<Captured>,
}

/// The scopes in which a closure was made.
pub struct Captured {
    /// The `local` and `arguments` of each enclosing call, innermost first.
    pub scopes: SmallVec<[Struct; 2]>,
    pub variables: Struct,
    pub this: Option<Component>,
}

counted!(Function);
shareable!(struct Parts { definition, home, captured });
shareable!(struct Captured { scopes, variables, this });

impl Function {
    pub fn new(
        definition: Arc<tree::Function>,
        home: Option<Arc<Blueprint>>,
        captured: Option<Captured>,
    ) -> Self {
        Self(Ref::new(Parts { definition, home, captured }))
    }

    #[inline]
    pub fn definition(&self) -> &Arc<tree::Function> {
        &self.0.definition
    }

    /// The component file that this was written in, which gives `super` and `static` their meaning.
    #[inline]
    pub fn home(&self) -> Option<&Arc<Blueprint>> {
        self.0.home.as_ref()
    }

    #[inline]
    pub fn captured(&self) -> Option<&Captured> {
        self.0.captured.as_ref()
    }

    pub fn name(&self) -> &str {
        self.definition().shown_name()
    }
}
