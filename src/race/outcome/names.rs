//! What the containers of a run are called.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::datum::{Group, Kind, State};
use crate::race::analysis::History;
use crate::race::path::Path;

/// The shortest path to each container, by its identity.
pub type Names = HashMap<u32, Path>;

/// A group that the search has come to.
struct Found<'a> {
    group: &'a Group,
    /// The group that it was found in, or else the root's number, and its position there.
    holder: Option<usize>,
    position: usize,
}

/// Names the containers that tasks met at, from the first of `states` that has each.
pub fn names(history: &History, states: &[&State]) -> Names {
    let places = history.meetings().filter_map(|(index, _)| history.place_of(index));
    let mut wanted: HashSet<_> = places.map(|place| place.container).collect();
    wanted.extend(&history.databases);
    let mut names = Names::default();
    for state in states {
        let roots = state.roots.iter().enumerate();
        let mut found = Vec::from_iter(roots.filter_map(|(position, root)| {
            Some(Found { group: root.datum.group()?, holder: None, position })
        }));
        let (roots, mut next, mut seen) = (found.len(), 0, HashSet::default());
        while next < found.len()
            && (next < roots || wanted.iter().any(|it| !history.databases.contains(it)))
        {
            let group = found[next].group;
            if let Some(container) = group.container.filter(|it| wanted.remove(it)) {
                names.insert(container, path_to(state, &found, next));
            }
            for (position, member) in group.members.iter().enumerate() {
                let is_new = |group: &&Arc<Group>| seen.insert(Arc::as_ptr(group));
                let group = member.datum.group().filter(is_new);
                found.extend(group.map(|group| Found { group, holder: Some(next), position }));
            }
            next += 1;
        }
    }
    // A database's uncommitted rows follow its committed ones, and go by the same name.
    for pair in history.databases.windows(2) {
        if let Some(path) = names.get(&pair[0]).filter(|_| wanted.contains(&pair[1])) {
            names.insert(pair[1], path.clone());
        }
    }
    names
}

fn path_to(state: &State, found: &[Found], index: usize) -> Path {
    let Found { holder, position, .. } = found[index];
    match holder {
        None => Path::new(&state.roots[position].name),
        Some(holder) => found[holder].group.path_to(path_to(state, found, holder), position),
    }
}

impl Group {
    /// Extends the group's own path to one of its members.
    pub(super) fn path_to(&self, own: Path, position: usize) -> Path {
        match (&self.kind, &self.members[position].key) {
            (Kind::Component(class), Some(key)) => own.inside(class).key(key),
            (_, Some(key)) => own.key(key),
            (_, None) => own.element(position),
        }
    }
}
