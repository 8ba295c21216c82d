//! What some scopes have that other structs lack.

use super::{Role, Struct};
use crate::heap::Share;
use crate::literal;
use crate::text::Text;
use crate::value::container::admit_unrationed;
use crate::value::{Component, Value, journal};

impl Struct {
    /// A copy of `arguments` still serves as an array, and still has those that were not passed.
    pub fn empty_copy(&self) -> Self {
        if self.is_arguments() { Self::with_role(Role::Arguments, []) } else { self.empty_like() }
    }

    /// Refuses all further changes. Sharing turns off the stores that check nothing.
    pub fn read_only(self) -> Self {
        *self.0.write().edit().role() = Role::ReadOnly;
        self.share();
        self
    }

    pub fn is_read_only(&self) -> bool {
        matches!(self.0.read().role, Role::ReadOnly)
    }

    /// Whether this is a component's `variables`, and the entry is the `this` in it.
    pub(super) fn is_own_this(&self, key: &Text, value: &Value) -> bool {
        matches!(value, Value::Component(it) if it.variables().is(self))
            && key.same_key(literal!("THIS"))
    }

    /// Whether the key is the `this` of a component's `variables`. It is no access.
    pub fn keeps_this_at(&self, key: &Text) -> bool {
        key.same_key(literal!("THIS"))
            && self.0.read().table.get(key, None).is_some_and(|it| self.is_own_this(key, it))
    }
}

impl Component {
    /// Puts `this` among the keys of `variables`. That makes a cycle, so it waits until the scope is used
    /// as a whole. To CFML the key has always been there, so it is no access.
    pub fn list_this(&self) {
        let (scope, key) = (self.variables(), literal!("THIS"));
        if !scope.keeps_this_at(key) {
            let this = admit_unrationed(&scope.0, self.clone().into());
            journal::before_change(&scope.0);
            scope.0.write().edit().table().insert(key.clone(), this.into_value());
        }
    }
}
