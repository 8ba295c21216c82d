//! Components: a class per file, whose methods all its instances share.

use std::sync::Arc;

use super::table::Table;
use super::{Function, Role, Struct, Value};
use crate::heap::{Ref, Shared, counted, shareable};
use crate::syntax::tree::{self, Template};
use crate::text::{Hint, Name, Text};

/// What a method may need to know of its file. It holds no methods, so they can point here.
pub struct Blueprint {
    /// The dotted path.
    pub name: String,
    /// The further paths that mappings give it.
    pub other_names: Vec<String>,
    pub template: Arc<Template>,
    pub parent: Option<Arc<Class>>,
    pub interfaces: Vec<Arc<Class>>,
    pub statics: Shared<Struct>,
}

impl Blueprint {
    /// A variable that a static block has set. An instance shows these where it has none of its own.
    pub fn static_variable(&self, key: &Text) -> Option<Value> {
        let has_block = self.template.component.iter().any(|it| !it.static_body.is_empty());
        let own = has_block.then(|| self.statics.get(key)).flatten();
        own.or_else(|| self.parent.as_ref()?.blueprint.static_variable(key))
    }

    /// A static variable or function of this component, or else of the nearest ancestor that has it.
    pub fn static_member(self: &Arc<Self>, key: &Text) -> Option<Value> {
        let function = || {
            let is_it = |name: &Name| name.key.same_key(key);
            let mut functions = self.template.functions.iter();
            let definition =
                functions.find(|f| f.is_static && f.name.as_ref().is_some_and(is_it))?;
            Some(Function::new(definition.clone(), Some(self.clone()), None).into())
        };
        self.statics
            .get(key)
            .or_else(function)
            .or_else(|| self.parent.as_ref()?.blueprint.static_member(key))
    }
}

pub struct Class {
    pub blueprint: Arc<Blueprint>,
    /// Every method, inherited ones included, as the `variables` scope shows them.
    pub methods: Methods,
    /// Those that `this` shows.
    pub public: Methods,
    /// Whether calls on one instance take turns. A component does not inherit this.
    pub is_synchronized: bool,
}

impl Class {
    pub fn name(&self) -> &str {
        &self.blueprint.name
    }

    /// This class and then its ancestors.
    pub fn lineage(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |class| class.blueprint.parent.as_deref())
    }

    pub fn declarations(&self) -> impl Iterator<Item = &tree::Component> {
        self.lineage().flat_map(|class| &class.blueprint.template.component)
    }

    /// Whether this is, extends or implements the component with that dotted path or last name.
    pub fn is_a(&self, wanted: &str) -> bool {
        fn parts(name: &str) -> impl Iterator<Item = &[u8]> {
            name.as_bytes()
                .rsplit(|byte| matches!(byte, b'.' | b'/'))
                .filter(|part| !part.is_empty())
        }
        // Either may be the longer, since a path may be relative.
        let is_wanted = |name: &str| {
            let is_letter = |last: &u8| last.is_ascii_alphanumeric();
            let last = |name: &str| name.bytes().last().filter(is_letter).map(|it| it | 0x20);
            last(name).zip(last(wanted)).is_none_or(|(a, b)| a == b)
                && parts(name).zip(parts(wanted)).all(|(a, b)| a.eq_ignore_ascii_case(b))
        };
        self.lineage().any(|class| {
            is_wanted(class.name())
                || class.blueprint.other_names.iter().any(|name| is_wanted(name))
                || class.blueprint.interfaces.iter().any(|interface| interface.is_a(wanted))
        }) && !wanted.is_empty()
    }
}

/// Functions by name. The table never changes, so it is read without a lock.
#[derive(Clone)]
pub struct Methods(Arc<Shared<Table>>);

impl Methods {
    #[inline(always)]
    pub fn get(&self, name: &Text, hint: Option<&Hint>) -> Option<&Value> {
        self.0.get(name, hint)
    }

    #[inline(always)]
    pub(super) fn plainly_lacks(&self, name: &Text) -> bool {
        self.0.plainly_lacks(name)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&Text, &Value)> {
        self.0.iter()
    }
}

/// A later function replaces an earlier one of the same name.
impl FromIterator<(Text, Function)> for Methods {
    fn from_iter<I: IntoIterator<Item = (Text, Function)>>(methods: I) -> Self {
        let table = methods.into_iter().map(|(name, method)| (name, method.into())).collect();
        Self(Arc::new(Shared::new(table)))
    }
}

#[derive(Clone)]
pub struct Component(pub(super) Ref<Instance>);

pub(super) struct Instance {
    class: Arc<Class>,
    this: Struct,
    variables: Struct,
}

counted!(Component);
shareable!(struct Instance { class, this, variables });

impl Component {
    /// An instance whose scopes hold nothing but the methods.
    pub fn new(class: Arc<Class>) -> Self {
        let scope = |methods: &Methods| Struct::with_role(Role::Instance(methods.clone()), []);
        Self(Ref::new(Instance {
            this: scope(&class.public),
            variables: scope(&class.methods),
            class,
        }))
    }

    /// Protects the keys of `this` that `class`, which is its own or an ancestor, declares `final`.
    pub fn seal(&self, class: &Class) {
        let finals = Vec::from_iter(class.declarations().flat_map(|it| &it.finals).cloned());
        if !finals.is_empty() {
            self.this().seal(finals.into());
        }
    }

    #[inline]
    pub fn class(&self) -> &Arc<Class> {
        &self.0.class
    }

    #[inline]
    pub fn this(&self) -> &Struct {
        &self.0.this
    }

    #[inline]
    pub fn variables(&self) -> &Struct {
        &self.0.variables
    }

    #[inline]
    pub fn is(&self, other: &Self) -> bool {
        self.0.address() == other.0.address()
    }
}
