//! What the shared scopes hold, variable by variable, and what their containers are called.

use foldhash::HashMap;

use super::outcome::{Item, Subject};
use crate::concurrency::on_os_stack;
use crate::database::Table;
use crate::limits;
use crate::text::{caseless_cmp, caseless_eq, is_in_name};
use crate::value::{Struct, Value};

/// How often a struct or an array is listed if several paths lead to it. Whether two paths share one
/// copy should not show, but the paths through a web of references are too many to follow.
const LISTINGS: usize = 4;

/// The containers that the scopes reach, by identity.
pub type Names = HashMap<u32, Container>;

#[derive(Clone)]
pub struct Container {
    /// From a scope, or from the `variables` or `this` of the component that holds it.
    pub path: String,
    pub component: Option<String>,
    /// Whether it is a datasource, whose keys are its tables.
    pub is_database: bool,
}

pub struct Snapshot {
    pub items: Vec<Item>,
    pub names: Option<Names>,
}

/// A walk through one scope.
struct Walk<'a> {
    snapshot: &'a mut Snapshot,
    /// Whose scope it is, where there are several.
    owner: &'a str,
    path: String,
    /// The innermost component, and where in `path` its own scope begins.
    component: Option<(String, usize)>,
    listings: HashMap<usize, usize>,
    depth: usize,
}

impl Snapshot {
    pub fn new(with_names: bool) -> Self {
        Self { items: vec![], names: with_names.then(Names::default) }
    }

    pub fn add_table(&mut self, Table { containers, datasource, name, rows }: Table) {
        let mut path = datasource.clone();
        push_key(&mut path, &name);
        let rows = Vec::from_iter(rows.iter().map(|row| format!("({row})")));
        let value = if rows.is_empty() { "no rows".into() } else { rows.join(" ") };
        self.items.push(Item { subject: Subject::Variable(path), value });
        let database = Container { path: datasource, component: None, is_database: true };
        if let Some(names) = &mut self.names {
            names.extend(containers.map(|container| (container, database.clone())));
        }
    }

    pub fn add_scope(&mut self, name: &str, owner: &str, scope: &Struct, hidden: &[&str]) {
        let (path, listings) = (name.into(), HashMap::default());
        let mut walk = Walk { snapshot: self, owner, path, component: None, listings, depth: 0 };
        on_os_stack(|| walk.keys(scope, hidden));
    }
}

/// Extends a path by a key, as CFML would write it.
pub fn push_key(path: &mut String, key: &str) {
    if key.chars().all(is_in_name) && key.starts_with(|c: char| !c.is_ascii_digit()) {
        path.extend([".", key]);
    } else {
        *path += &format!("[{key:?}]");
    }
}

impl Walk<'_> {
    fn leaf(&mut self, value: String) {
        let subject = Subject::Variable([&self.path, self.owner].concat());
        self.snapshot.items.push(Item { subject, value });
    }

    fn name(&mut self, identity: Option<u32>) {
        let (Some(names), Some(identity)) = (&mut self.snapshot.names, identity) else { return };
        let (component, start) = self.component.clone().unzip();
        let path = self.path[start.unwrap_or(0)..].to_string();
        let known = names.entry(identity).or_insert_with(|| Container {
            path: path.clone(),
            component: component.clone(),
            is_database: false,
        });
        if path.len() < known.path.len() {
            *known = Container { path, component, is_database: false };
        }
    }

    fn below(&mut self, extend: impl FnOnce(&mut String), walk: impl FnOnce(&mut Self)) {
        let length = self.path.len();
        extend(&mut self.path);
        self.depth += 1;
        walk(self);
        self.depth -= 1;
        self.path.truncate(length);
    }

    fn keys(&mut self, structure: &Struct, hidden: &[&str]) {
        self.name(structure.identity());
        let mut entries = structure.inspect(usize::MAX);
        entries.retain(|(key, _)| !hidden.iter().any(|hidden| caseless_eq(hidden, key)));
        if self.component.is_some() {
            // A component's methods show among its keys only once something has listed those.
            entries.retain(
                |(_, value)| !matches!(value, Value::Function(it) if it.captured().is_none()),
            );
        }
        entries.sort_unstable_by(|a, b| caseless_cmp(&a.0, &b.0));
        for (key, value) in &entries {
            self.below(|path| push_key(path, key), |walk| walk.value(value));
        }
    }

    fn value(&mut self, value: &Value) {
        if let Some(address) = value.address() {
            let listings = self.listings.entry(address).or_default();
            *listings += 1;
            let most =
                if matches!(value, Value::Struct(_) | Value::Array(_)) { LISTINGS } else { 1 };
            if *listings > most || self.depth > limits::VALUE_DEPTH {
                return self.leaf(value.summary());
            }
        }
        let listed = self.snapshot.items.len();
        match value {
            Value::Text(text) => self.leaf(format!("{text:?}")),
            Value::Binary(bytes) => self.leaf(hex::encode(&**bytes)),
            Value::Struct(structure) => self.keys(structure, &[]),
            Value::Array(array) => {
                self.name(array.identity());
                for (number, element) in (1..).zip(array.inspect()) {
                    self.below(|path| *path += &format!("[{number}]"), |walk| walk.value(&element));
                }
            }
            Value::Query(query) => {
                for (name, column) in query.columns() {
                    self.below(|path| push_key(path, &name), |walk| walk.value(&column.into()));
                }
            }
            Value::Component(component) => {
                let outer =
                    self.component.replace((component.class().name().into(), self.path.len() + 1));
                for (name, scope) in
                    [("this", component.this()), ("variables", component.variables())]
                {
                    self.below(|path| push_key(path, name), |walk| walk.keys(scope, &[]));
                }
                self.component = outer;
            }
            Value::Function(function) => {
                for scope in function.captured().iter().flat_map(|captured| &captured.scopes) {
                    self.below(|path| push_key(path, "local"), |walk| walk.keys(scope, &[]));
                }
            }
            Value::Object(object) => self.value(object.state()),
            _ => {}
        }
        if self.snapshot.items.len() == listed {
            self.leaf(match value {
                Value::Struct(_) => "{}".into(),
                Value::Array(_) => "[]".into(),
                other => other.summary(),
            });
        }
    }
}
