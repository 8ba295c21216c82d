//! Frees values that only keep each other alive, such as a closure stored in the scope it captured.
//!
//! A cycle can only be closed by storing a reference in a container that exists already, so each
//! such container is remembered, weakly, as a suspect. Collection is by trial deletion: among the
//! values that the suspects reach, one with more references than those values account for is held
//! from outside, and so is all that it reaches. The other containers are emptied.
//!
//! Private suspects are collected by their own thread, which stops at shared values. Shared ones go
//! to one list, and are collected with all their locks held, so that no running thread can move a
//! reference meanwhile. Each collection waits for as many new suspects as the last one found live
//! values, which keeps the total work linear. A few shared suspects can hold much memory, so they are
//! also collected after a pause that grows with the live values, which bounds the share of time.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::time::{Duration, Instant};

use foldhash::fast::FixedState;
use indexmap::IndexMap;
use parking_lot::Mutex;

use super::array::Elements;
use super::structure::Entries;
use super::table::Table;
use super::{Array, Struct, Value};
use crate::heap::{Guarded, Lockable, Ref, Shared, Weak, Writing, budget};

/// The fewest new suspects that are worth a collection while code runs.
const BATCH: usize = 2048;

/// The pause between collections of shared suspects: at the least, and for each live value after a
/// collection that freed something and after one that did not.
const SHORTEST_PAUSE: Duration = Duration::from_millis(2);
const PAUSE_AFTER_GARBAGE: Duration = Duration::from_micros(4);
const PAUSE_AFTER_NOTHING: Duration = Duration::from_micros(100);

/// Long enough that a page run from the command line is seldom held up at all.
const FIRST_PAUSE: Duration = Duration::from_millis(100);

/// An array or a struct, in whichever form the collector has it.
pub(super) enum Container<A, S> {
    Array(A),
    Struct(S),
}

type Suspect = Container<Weak<Lockable<Elements>>, Weak<Lockable<Entries>>>;
type SharedSuspect = Container<Shared<Weak<Lockable<Elements>>>, Shared<Weak<Lockable<Entries>>>>;

pub(super) trait Contents: Sized {
    fn suspect(container: &Guarded<Self>) -> Suspect;
}

impl Contents for Elements {
    fn suspect(container: &Guarded<Self>) -> Suspect {
        Container::Array(container.downgrade())
    }
}

impl Contents for Entries {
    fn suspect(container: &Guarded<Self>) -> Suspect {
        Container::Struct(container.downgrade())
    }
}

impl Suspect {
    fn upgrade(&self) -> Option<Value> {
        match self {
            Self::Array(weak) => weak.upgrade().map(|array| Array(array).into()),
            Self::Struct(weak) => weak.upgrade().map(|structure| Struct(structure).into()),
        }
    }

    fn into_shared(self) -> Result<SharedSuspect, Self> {
        match self {
            Self::Array(weak) => weak.into_shared().map(Container::Array).map_err(Self::Array),
            Self::Struct(weak) => weak.into_shared().map(Container::Struct).map_err(Self::Struct),
        }
    }
}

impl From<SharedSuspect> for Suspect {
    fn from(shared: SharedSuspect) -> Self {
        match shared {
            Container::Array(weak) => Self::Array(weak.into_inner()),
            Container::Struct(weak) => Self::Struct(weak.into_inner()),
        }
    }
}

thread_local! {
    static SUSPECTS: RefCell<Vec<Suspect>> = const { RefCell::new(Vec::new()) };
    static DUE_AT: Cell<usize> = const { Cell::new(BATCH) };
}

static SHARED: Mutex<SharedSuspects> =
    Mutex::new(SharedSuspects { suspects: Vec::new(), due_at: BATCH, due_by: None });

/// They are collected when there are `due_at` of them, or at the time `due_by`.
struct SharedSuspects {
    suspects: Vec<SharedSuspect>,
    due_at: usize,
    due_by: Option<Instant>,
}

#[cold]
pub(super) fn suspect<T: Contents>(container: &Guarded<T>) {
    SUSPECTS.with_borrow_mut(|suspects| suspects.push(T::suspect(container)));
}

/// Collects if enough suspects have gathered. For a task to call now and then while it runs.
pub fn collect_cycles_if_due() {
    if SUSPECTS.with_borrow(Vec::len) >= DUE_AT.get() {
        collect_cycles();
    }
}

/// As [`collect_cycles`], for when memory has run out. The shared suspects are taken to be due, and only
/// the values nearest to a suspect are looked at, since a graph of all could double the memory.
pub(super) fn collect_cycles_early() {
    SHARED.lock().due_at = 0;
    collect_among(budget::limit() >> 11);
}

/// Collects this thread's private cycles. For a task to call when it has dropped its scopes.
pub fn collect_cycles() {
    collect_among(usize::MAX);
}

fn collect_among(most: usize) {
    let (mut private, mut shared) = (vec![], vec![]);
    for suspect in SUSPECTS.take() {
        match suspect.into_shared() {
            Ok(suspect) => shared.push(suspect),
            Err(suspect) => private.push(suspect),
        }
    }
    DUE_AT.set(collect(&mut private, false, most).at);
    SUSPECTS.set(private);

    if !shared.is_empty() || most < usize::MAX {
        let SharedSuspects { suspects, due_at, due_by } = &mut *SHARED.lock();
        suspects.append(&mut shared);
        let now = Instant::now();
        if suspects.len() >= *due_at || now >= *due_by.get_or_insert(now + FIRST_PAUSE) {
            let mut all = suspects.drain(..).map(Suspect::from).collect();
            let due = collect(&mut all, true, most);
            (*due_at, *due_by) = (due.at, Some(Instant::now() + due.after));
            suspects.extend(all.into_iter().filter_map(|suspect| suspect.into_shared().ok()));
        }
    }
}

/// When the next collection is due: at this many suspects, or after this pause.
struct Due {
    at: usize,
    after: Duration,
}

/// Frees the dead among `suspects`.
fn collect(suspects: &mut Vec<Suspect>, shared: bool, most: usize) -> Due {
    if suspects.is_empty() {
        return Due { at: BATCH, after: SHORTEST_PAUSE };
    }
    let mut graph = Graph { nodes: IndexMap::default(), shared, most };
    let references = graph.discover(suspects.iter().filter_map(Suspect::upgrade));
    let (garbage, live) = graph.take_garbage();
    let pace = if garbage.is_empty() { PAUSE_AFTER_NOTHING } else { PAUSE_AFTER_GARBAGE };
    drop((garbage, graph));
    suspects.retain(|suspect| suspect.upgrade().is_some());
    // A reference is far cheaper to pass over than a container is to lock and count.
    let work = live + references / 16;
    Due {
        at: suspects.len() + BATCH.max(work),
        after: SHORTEST_PAUSE.max(pace.mul_f64(work as f64)),
    }
}

/// Reference values by address. Holding them adds one to the count of each.
struct Graph {
    nodes: IndexMap<usize, Value, FixedState>,
    shared: bool,
    /// How many it takes. Those left out count as holding theirs from outside.
    most: usize,
}

type Opened<'a> = Container<Writing<'a, Elements>, Writing<'a, Entries>>;

fn open(value: &Value) -> Option<Opened<'_>> {
    match value {
        Value::Array(array) => Some(Container::Array(array.0.write())),
        Value::Struct(structure) => Some(Container::Struct(structure.0.write())),
        _ => None,
    }
}

fn parts(value: &Value, opened: Option<&Opened>, mut visit: impl FnMut(&Value)) {
    match opened {
        Some(Container::Array(elements)) => elements.values.iter().for_each(visit),
        Some(Container::Struct(entries)) => entries.table.iter().for_each(|(_, part)| visit(part)),
        None => value.fixed_parts(|part| visit(&part)),
    }
}

/// What the collector needs to know of a reference value.
struct Census {
    holders: usize,
    is_shared: bool,
    /// Counts are read in rising order of rank, and so wholes before their parts. A running thread
    /// can clone a part of a function or a component without any lock, and then drop the whole. In
    /// this order such a move is always seen.
    rank: u8,
}

fn census(value: &Value) -> Option<Census> {
    fn of<T>(node: &Ref<T>, rank: u8) -> Option<Census> {
        Some(Census { holders: node.holders(), is_shared: node.identity().is_some(), rank })
    }
    match value {
        Value::Object(object) => of(&object.0, 0),
        Value::Function(function) => of(&function.0, 1),
        Value::Component(component) => of(&component.0, 2),
        Value::Query(query) => of(&query.0, 2),
        Value::Array(array) => of(&array.0, 3),
        Value::Struct(structure) => of(&structure.0, 3),
        _ => None,
    }
}

impl Graph {
    fn add(&mut self, value: &Value) {
        if let (Some(address), Some(census)) = (value.address(), census(value))
            && census.is_shared == self.shared
            && self.nodes.len() < self.most
        {
            self.nodes.entry(address).or_insert_with(|| value.clone());
        }
    }

    /// Adds all that `starts` reach, and returns how many values it passed over.
    fn discover(&mut self, starts: impl Iterator<Item = Value>) -> usize {
        starts.for_each(|start| self.add(&start));
        let (mut next, mut passed) = (0, 0);
        while let Some((_, node)) = self.nodes.get_index(next) {
            let node = node.clone();
            parts(&node, open(&node).as_ref(), |part| {
                passed += 1;
                self.add(part);
            });
            next += 1;
        }
        self.nodes.sort_by_cached_key(|_, node| census(node).map(|census| census.rank));
        passed
    }

    /// Empties the containers that nothing outside reaches. Returns their contents, to be dropped
    /// once the locks are released, and how many values are live.
    fn take_garbage(&self) -> (Vec<Container<VecDeque<Value>, Table>>, usize) {
        let opened: Vec<_> = self.nodes.values().map(open).collect();
        let edges_from = |index: usize, visit: &mut dyn FnMut(usize)| {
            parts(&self.nodes[index], opened[index].as_ref(), |part| {
                if let Some(to) = part.address().and_then(|at| self.nodes.get_index_of(&at)) {
                    visit(to);
                }
            });
        };
        let mut inside = vec![1; opened.len()];
        (0..opened.len()).for_each(|from| edges_from(from, &mut |to| inside[to] += 1));

        let is_root = |(node, inside)| census(node).is_some_and(|census| census.holders > inside);
        let mut live: Vec<bool> = self.nodes.values().zip(inside).map(is_root).collect();
        let mut pending: Vec<usize> = (0..live.len()).filter(|&index| live[index]).collect();
        while let Some(from) = pending.pop() {
            edges_from(from, &mut |to| {
                if !std::mem::replace(&mut live[to], true) {
                    pending.push(to);
                }
            });
        }

        let dead = opened.into_iter().zip(&live).filter_map(|(open, &live)| open.filter(|_| !live));
        let empty = |container: Opened| match container {
            Container::Array(mut elements) => {
                Container::Array(elements.edit().values().rewrite(std::mem::take))
            }
            Container::Struct(mut entries) => {
                Container::Struct(entries.edit().table().rewrite(std::mem::take))
            }
        };
        (dead.map(empty).collect(), live.iter().filter(|&&live| live).count())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::heap::Share;
    use crate::literal;

    /// A struct and an array that hold each other, and the witness.
    fn ring(witness: &Ref<Vec<u8>>) -> Struct {
        let structure = Struct::new();
        let array = Array::from(vec![structure.clone().into(), Value::Binary(witness.clone())]);
        structure.set(literal!("next"), array).unwrap();
        structure
    }

    #[test]
    fn a_private_cycle_is_freed_once_nothing_holds_it() {
        let witness = Ref::new(vec![]);
        let held = ring(&witness);
        collect_cycles();
        assert!(held.contains(literal!("next")));
        drop(held);
        collect_cycles();
        assert_eq!(witness.holders(), 1);
    }

    #[test]
    fn shared_cycles_are_freed_and_the_one_in_use_is_kept() {
        let (witness, scope) = (Ref::new(vec![]), Struct::new());
        scope.share();
        for _ in 0..BATCH * 8 {
            scope.set(literal!("current"), ring(&witness)).unwrap();
            collect_cycles_if_due();
        }
        assert!(witness.holders() < BATCH * 4, "{} are left", witness.holders());
        let current = scope.get(literal!("current")).unwrap();
        assert!(current.as_struct().unwrap().contains(literal!("next")));
    }

    #[test]
    fn a_cycle_stays_whole_while_another_thread_walks_round_it() {
        let rounds = if cfg!(miri) { 3 } else { 200 };
        let scope = &Shared::new(Struct::new());
        let next = |value: Value| match value {
            Value::Array(array) => array.get(0),
            other => other.as_struct()?.get(literal!("next")),
        };
        let replace_and_walk = move || {
            for _ in 0..rounds {
                scope.set(literal!("current"), ring(&Ref::new(vec![]))).unwrap();
                SHARED.lock().due_at = 0;
                collect_cycles();
                let start = scope.get(literal!("current"));
                assert_eq!(
                    std::iter::successors(start, |at| next(at.clone())).take(20).count(),
                    20
                );
            }
        };
        std::thread::scope(|threads| {
            (0..3).for_each(|_| drop(threads.spawn(replace_and_walk)));
        });
    }
}
