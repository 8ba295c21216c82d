//! Which names in a component's `variables` scope are there on purpose, and not for want of a `var`.

use foldhash::{HashMap, HashSet};

use super::literal::attribute_text;
use super::{Access, Action, Facts, Root, TOP, Word};
use crate::syntax::tree::Scope;

impl<'t> Facts<'t> {
    pub(super) fn find_properties(&self) -> HashSet<Word<'t>> {
        let properties = self.template.component.iter().flat_map(|it| &it.properties);
        properties.filter_map(|attributes| attribute_text(attributes, "name")).collect()
    }

    pub(super) fn find_fields(&self) -> HashSet<Word<'t>> {
        let in_variables = self.variables.keys().filter(|it| it.0 == Root::Scope(Scope::Variables));
        let names = in_variables.map(|&(_, name)| name).filter(|&name| self.is_deliberate(name));
        names.chain(self.properties.iter().copied()).collect()
    }

    /// A name is kept on purpose if it is scoped somewhere, set up by the pseudo-constructor,
    /// looked for, or left by one function for another to read.
    fn is_deliberate(&self, name: Word<'t>) -> bool {
        let variable = (Root::Scope(Scope::Variables), name);
        let mut defined_at = HashMap::default();
        for write in self.writes(variable) {
            if write.scope.is_some() || write.context.body == TOP {
                return true;
            }
            if self.defines(write) {
                defined_at.entry(write.context.body).or_insert(self.id_of(write));
            }
        }
        let changes = self.writes(variable).filter(|write| !write.place.is_whole());
        self.reads(variable).chain(changes).any(|read| {
            let body = read.context.body;
            let own = defined_at.get(&body);
            let is_defined = own.is_some_and(|&at| at < self.id_of(read))
                || self.enclosing(body).skip(1).any(|outer| defined_at.contains_key(&outer));
            let is_defined_elsewhere = defined_at.len() > usize::from(own.is_some());
            let is_expected = is_defined_elsewhere || read.action == Action::Probe;
            read.scope.is_some() || !is_defined && is_expected && !self.may_be_column(read)
        })
    }

    /// Whether the write gives a whole variable a value, without needing it to have one.
    pub fn defines(&self, write: &Access<'t>) -> bool {
        let operands = self.accesses[..self.id_of(write)].iter().rev();
        let is_in_value =
            |read: &&Access| write.value.is_some_and(|it| it.span.contains(read.span));
        write.action.defines()
            && write.place.is_whole()
            && !operands
                .take_while(is_in_value)
                .any(|read| read.action != Action::Invoke && read.place == write.place)
    }

    pub fn is_field(&self, name: Word<'t>) -> bool {
        self.fields.contains(&name)
    }

    pub fn may_be_column(&self, access: &Access) -> bool {
        self.loops_at(access.context).any(|it| it.over_query)
    }
}
