//! Reads scopes and tables into a [`State`].
//!
//! A value is *closed* if it reaches no cycle. Its tree is the same from wherever it is reached, so it
//! is made once, and kept from start-up for as long as nothing in it changes. A value that is not
//! closed is listed where it is first met, and only mentioned after that.

use std::cell::Cell;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::datum::{Datum, Group, Kind, Member, Root, State};
use super::words::ids;
use crate::concurrency::simulation::mix;
use crate::database::{self, Reply, Table};
use crate::heap::Shared;
use crate::limits;
use crate::text::{Text, caseless_cmp, caseless_eq};
use crate::value::{Array, Query, Struct, Value};

/// The keys of a struct are sorted up to this many, so that the order they were added in does not
/// decide where a cycle is entered.
const SORTED_KEYS: usize = 2_000;

/// What start-up left.
#[derive(Default)]
pub struct Baseline {
    pub state: Arc<State>,
    /// Each value by its address.
    values: HashMap<usize, Met>,
    /// Each value's address and that of one that holds it, sorted.
    holders: Vec<(usize, usize)>,
}

struct Met {
    /// The same in every run: its number if start-up made it, and otherwise the route to it.
    label: u64,
    /// `None` unless it is closed.
    tree: Option<Datum>,
}

pub struct Snapshot<'a> {
    /// `None` while the baseline itself is taken.
    baseline: Option<&'a Baseline>,
    /// The values of the baseline that have changed, or that reach one that has.
    outdated: HashSet<usize>,
    values: HashMap<usize, Met>,
    holders: Vec<(usize, usize)>,
    /// The addresses of the values that the walk is inside of.
    trail: Vec<usize>,
    /// A digest of the keys that the walk has followed, apart from ids.
    route: u64,
    /// Whether the innermost of those has proved not to be closed.
    is_open: bool,
    roots: Vec<Root>,
    /// How many members have been read.
    work: Cell<usize>,
}

impl<'a> Snapshot<'a> {
    pub fn of_start() -> Self {
        Self {
            baseline: None,
            outdated: HashSet::default(),
            values: HashMap::default(),
            holders: vec![],
            trail: vec![],
            route: 0,
            is_open: false,
            roots: vec![],
            work: Cell::new(0),
        }
    }

    /// `changed` are the addresses of the containers that have been written to since.
    pub fn since(baseline: &'a Baseline, mut changed: Vec<usize>) -> Self {
        let mut outdated = HashSet::default();
        while let Some(address) = changed.pop() {
            if outdated.insert(address) {
                let first = baseline.holders.partition_point(|&(held, _)| held < address);
                let own = baseline.holders[first..].iter().take_while(|(held, _)| *held == address);
                changed.extend(own.map(|&(_, holder)| holder));
            }
        }
        Self { baseline: Some(baseline), outdated, ..Self::of_start() }
    }

    pub fn is_of_start(&self) -> bool {
        self.baseline.is_none()
    }

    pub fn into_state(mut self) -> State {
        self.take_state()
    }

    pub fn into_baseline(mut self) -> Baseline {
        self.holders.sort_unstable();
        Baseline { state: self.take_state().into(), values: self.values, holders: self.holders }
    }

    fn take_state(&mut self) -> State {
        let mut roots = std::mem::take(&mut self.roots);
        roots.sort_by(|a, b| (&a.name, &a.owner).cmp(&(&b.name, &b.owner)));
        State { roots, work: self.work.get() }
    }

    /// Sessions that belong to no raced request all have one name, and are in no order.
    pub fn add_scopes(&mut self, name: &str, owner: &str, scopes: &[Struct], hidden: &[&str]) {
        let mut trees = Vec::from_iter(scopes.iter().map(|scope| self.keys(scope, hidden)));
        let is_empty = |tree: &Datum| tree.group().is_some_and(|group| group.members.is_empty());
        let datum = if trees.len() == 1 {
            trees.remove(0)
        } else {
            trees.retain(|tree| !is_empty(tree));
            self.group(Kind::Bag, None, trees.into_iter().map(Member::unkeyed).collect())
        };
        self.roots.push(Root { name: name.into(), owner: owner.into(), datum });
    }

    pub fn add_tables(&mut self, tables: &[Table]) {
        for tables in tables.chunk_by(|a, b| a.containers == b.containers) {
            let Table { datasource, containers: [container, _], .. } = &tables[0];
            let members =
                tables.iter().filter_map(|it| Some(Member::keyed(&*it.name, self.table(it)?)));
            let datum = self.group(Kind::Struct, Some(*container), members.collect());
            self.roots.push(Root { name: datasource.clone(), owner: String::new(), datum });
        }
    }

    pub fn add_query_cache(&mut self, owner: &str, container: u32, results: Vec<(String, Reply)>) {
        let member = |(statement, reply): (String, Reply)| {
            let count = reply.record_count();
            let row = |row: usize| {
                let cells = reply.columns.iter().map(|(name, cells)| {
                    Member::keyed(name.clone(), Datum::Simple(Shared::new(cells[row].clone())))
                });
                Member::unkeyed(self.group(Kind::Struct, None, cells.collect()))
            };
            Member::keyed(statement, self.group(Kind::Bag, None, (0..count).map(row).collect()))
        };
        let datum =
            self.group(Kind::Struct, Some(container), results.into_iter().map(member).collect());
        self.roots.push(Root { name: "cachedQueries".into(), owner: owner.into(), datum });
    }

    fn table(&self, table: &Table) -> Option<Datum> {
        let Some(rows) = &table.rows else {
            let database =
                self.baseline?.state.roots.iter().find(|it| it.name == table.datasource)?;
            let is_it =
                |it: &&Member| it.key.as_ref().is_some_and(|key| key.as_str() == table.name);
            return Some(database.datum.group()?.members.iter().find(is_it)?.datum.clone());
        };
        let names = Vec::from_iter(table.columns.iter().map(|name| Text::from(&**name)));
        let row = |cells: &Vec<database::Cell>| {
            let cells =
                names.iter().zip(cells).map(|(name, it)| Member::keyed(name.clone(), cell(it)));
            Member::unkeyed(self.group(Kind::Struct, None, cells.collect()))
        };
        Some(self.group(Kind::Bag, None, rows.iter().map(row).collect()))
    }

    fn group(&self, kind: Kind, container: Option<u32>, members: Vec<Member>) -> Datum {
        self.work.set(self.work.get() + members.len());
        Datum::Group(Group::new(kind, container, members, self.is_of_start()).into())
    }

    fn keys(&mut self, structure: &Struct, hidden: &[&str]) -> Datum {
        let mut entries = structure.inspect(usize::MAX);
        // A component's methods show among its keys only once something has listed those.
        entries.retain(|(key, value)| {
            !matches!(value, Value::Function(it) if it.captured().is_none() && it.home().is_some())
                && !hidden.iter().any(|hidden| caseless_eq(hidden, key))
        });
        if entries.len() <= SORTED_KEYS {
            entries.sort_unstable_by(|a, b| caseless_cmp(&a.0, &b.0));
        }
        let route = self.route;
        let members = entries.into_iter().map(|(key, value)| {
            let step = if ids(&key).next().is_some() { 0 } else { key.key_hash() };
            self.route = mix(route, step.into());
            Member::keyed(key, self.value(value))
        });
        let members = members.collect();
        self.route = route;
        self.group(Kind::Struct, structure.identity(), members)
    }

    fn held(&mut self, address: usize) {
        if let Some(&holder) = self.trail.last().filter(|_| self.is_of_start()) {
            self.holders.push((address, holder));
        }
    }

    fn value(&mut self, value: Value) -> Datum {
        let Some(address) = value.address() else { return Datum::Simple(Shared::new(value)) };
        self.held(address);
        let original = self.baseline.and_then(|it| it.values.get(&address));
        if let Some(tree) = original.and_then(|it| it.tree.as_ref())
            && !self.outdated.contains(&address)
        {
            return tree.clone();
        }
        let label = match self.values.get(&address) {
            Some(Met { tree: Some(closed), .. }) => return closed.clone(),
            None if self.is_of_start() && self.trail.len() < limits::VALUE_DEPTH => {
                self.values.len() as u64
            }
            None if self.trail.len() < limits::VALUE_DEPTH => {
                original.map_or(self.route, |it| it.label)
            }
            met => {
                self.is_open = true;
                return Datum::Mention((value.summary(), met.map_or(0, |it| it.label)).into());
            }
        };
        self.values.insert(address, Met { label, tree: None });
        self.trail.push(address);
        let was_open = std::mem::take(&mut self.is_open);
        let datum = self.contents(&value);
        if !self.is_open {
            self.values.insert(address, Met { label, tree: Some(datum.clone()) });
        }
        self.is_open |= was_open;
        self.trail.pop();
        datum
    }

    fn contents(&mut self, value: &Value) -> Datum {
        match value {
            Value::Struct(structure) => self.keys(structure, &[]),
            Value::Array(array) => {
                let elements =
                    array.inspect().into_iter().map(|it| Member::unkeyed(self.value(it)));
                let elements = elements.collect();
                self.group(Kind::Array, array.identity(), elements)
            }
            Value::Query(query) => self.query(query),
            Value::Component(component) => {
                let scopes = [("this", component.this()), ("variables", component.variables())];
                let scopes =
                    scopes.map(|(name, it)| Member::keyed(name, self.value(it.clone().into())));
                self.group(Kind::Component(component.class().name().into()), None, scopes.into())
            }
            Value::Function(function) => {
                let Some(captured) = function.captured() else {
                    return Datum::Mention((format!("the function {}", function.name()), 0).into());
                };
                // A raced page's own variables are scratch, even if a closure happens to keep them.
                let variables = Some(&captured.variables).filter(|variables| {
                    self.baseline.is_none_or(|it| it.values.contains_key(&variables.address()))
                });
                let scopes = captured.scopes.iter().chain(variables);
                let scopes =
                    scopes.map(|it| Member::unkeyed(self.value(it.clone().into()))).collect();
                self.group(Kind::Array, None, scopes)
            }
            Value::Object(object) => self.value(object.state().clone()),
            simple => Datum::Simple(Shared::new(simple.clone())),
        }
    }

    /// Row by row, so that rows can come in another order but their cells cannot.
    fn query(&mut self, query: &Query) -> Datum {
        let columns = query.columns();
        self.held(query.by_name().address());
        let addresses = columns.iter().filter_map(|(_, it)| Value::from(it.clone()).address());
        addresses.for_each(|address| self.held(address));
        let container = columns.first().and_then(|(_, cells)| cells.identity());
        let columns = Vec::from_iter(columns.iter().map(|(name, it)| (name, Array::inspect(it))));
        let count = columns.iter().map(|(_, cells)| cells.len()).max().unwrap_or(0);
        let row = |row: usize| {
            let cells = columns.iter().map(|(name, cells)| {
                Member::keyed(
                    (*name).clone(),
                    self.value(cells.get(row).cloned().unwrap_or_default()),
                )
            });
            let cells = cells.collect();
            Member::unkeyed(self.group(Kind::Struct, None, cells))
        };
        let rows = (0..count).map(row).collect();
        self.group(Kind::Array, container, rows)
    }
}

fn cell(cell: &database::Cell) -> Datum {
    use database::Cell;
    Datum::Simple(Shared::new(match cell {
        Cell::Null => Value::Null,
        Cell::Integer(integer) if integer.unsigned_abs() >> f64::MANTISSA_DIGITS == 0 => {
            (*integer).into()
        }
        Cell::Integer(large) => large.to_string().into(),
        Cell::Real(number) => (*number).into(),
        Cell::Text(text) => text.as_str().into(),
        Cell::Blob(bytes) => bytes.clone().into(),
    }))
}
