//! Where one task got in between two steps of another, whatever locks each step held.

use std::collections::VecDeque;

use foldhash::HashMap;
use indexmap::IndexMap;

use super::History;
use super::clocks::Clocks;
use super::pairs::each_pair;

/// How many of the latest dependences between two tasks are tried as the start of an interruption.
const RECENT: usize = 8;

/// How many interruptions of one run are told apart.
const MOST: usize = 256;

/// Four entries. One task's `before` and `after` have the other's `follows` and `precedes` between
/// them: `follows` depends on `before`, and `after` on `precedes`. So neither task can have come first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Interruption {
    pub before: usize,
    pub follows: usize,
    pub precedes: usize,
    pub after: usize,
}

impl Interruption {
    pub fn entries(self) -> [usize; 4] {
        [self.before, self.follows, self.precedes, self.after]
    }

    fn width(self) -> usize {
        self.after - self.before
    }
}

/// The narrowest interruption for each set of positions in the source, narrowest first.
pub fn interruptions(history: &History) -> Vec<Interruption> {
    let entries = &history.trace.entries;
    let mut recent = HashMap::<_, VecDeque<(usize, usize)>>::default();
    let mut found = IndexMap::<_, Interruption, foldhash::fast::FixedState>::default();
    each_pair(history, Clocks::new(&history.trace).without_locks(), |visit, after, _| {
        let precedes = visit.last;
        if !history.is_users_access(precedes) || !history.is_users_access(after) {
            return;
        }
        let (own, other) = (entries[after].task, entries[precedes].task);
        for &(before, follows) in recent.get(&(own, other)).into_iter().flatten() {
            let new = Interruption { before, follows, precedes, after };
            let key = new
                .entries()
                .map(|index| (entries[index].span, entries[index].access().map(|it| it.1)));
            if found.len() < MOST || found.contains_key(&key) {
                let known = found.entry(key).or_insert(new);
                *known = std::cmp::min_by_key(*known, new, |it| it.width());
            }
        }
        let dependences = recent.entry((other, own)).or_default();
        dependences.truncate(RECENT - 1);
        dependences.push_front((precedes, after));
    });
    let mut found = Vec::from_iter(found.into_values());
    // That a key was added tells less than what was stored under it.
    found.sort_by_key(|it| {
        (it.entries().iter().any(|&index| history.is_side_effect(index)), it.width())
    });
    found
}
