//! What a file and its functions are for, going by their names.

use super::literal::attribute_text;
use super::{BodyId, Facts, TOP, Word};
use crate::syntax::tree::Template;

/// Functions that prepare an instance before it is shared.
const CONSTRUCTORS: [&str; 8] =
    ["init", "$init", "config", "configure", "onDIComplete", "setup", "beforeAll", "beforeTests"];

/// What a file is for, as far as its name and its parent tell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Page,
    /// A component whose instances requests may share.
    Service,
    /// `Application.cfc`, of which each request has an instance of its own.
    Application,
    /// A test case, whose runner calls one function at a time.
    Test,
}

impl Role {
    pub(super) fn of(template: &Template) -> Self {
        let parent = parent_of(template).unwrap_or(Word(""));
        if template.component.is_none() {
            Self::Page
        } else if ["Spec", "Test", "TestCase"].iter().any(|end| parent.ends_with(end)) {
            Self::Test
        } else if file_stem(template).is("Application") {
            Self::Application
        } else {
            Self::Service
        }
    }
}

fn parent_of(template: &Template) -> Option<Word<'_>> {
    attribute_text(&template.component.as_ref()?.attributes, "extends")
}

pub(super) fn file_stem(template: &Template) -> Word<'_> {
    Word(template.source.path().file_stem().and_then(|stem| stem.to_str()).unwrap_or_default())
}

impl<'t> Facts<'t> {
    /// Whether code in other files uses the same `variables` scope.
    pub fn has_unseen_parts(&self) -> bool {
        self.includes_files || self.parent().is_some()
    }

    /// The component that this one extends.
    pub fn parent(&self) -> Option<Word<'t>> {
        parent_of(self.template)
    }

    pub fn is_constructor(&self, body: BodyId) -> bool {
        match self.bodies[body].name() {
            Some(name) => name.is_any(&CONSTRUCTORS),
            None => body == TOP && self.role != Role::Page,
        }
    }
}
