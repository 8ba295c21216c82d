//! The conflicts of a run that are worth reversing. Whether one matters is for the judge to find out.

use indexmap::IndexMap;

use super::History;
use super::clocks::Clocks;
use super::pairs::each_pair;
use super::stale::each_stale_write;
use crate::concurrency::AccessKind;
use crate::concurrency::simulation::Trace;
use crate::diagnostic::Span;

/// How many instances of one signature are kept, besides the last.
const INSTANCES: usize = 3;

/// Two accesses by different tasks, by the index of their entries, that could have come the other way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Conflict {
    pub first: usize,
    pub second: usize,
    /// If `first` is a read that `second` made stale, what the reader did next: nearly always a write.
    pub stale_use: Option<usize>,
}

/// What the instances of a conflict have in common, in a loop or under other schedules.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Signature {
    first: Span,
    second: Span,
    stale_use: Option<Span>,
    /// These tell the read in `x++` from its write, which has the same span.
    kinds: [Option<AccessKind>; 2],
}

impl Conflict {
    pub fn signature(self, trace: &Trace) -> Signature {
        let span = |index: usize| trace.entries[index].span;
        let kind = |index: usize| trace.entries[index].access().map(|(_, kind)| kind);
        let kinds = [self.first, self.second].map(kind);
        let (first, second) = (span(self.first), span(self.second));
        Signature { first, second, stale_use: self.stale_use.map(span), kinds }
    }

    pub fn entries(self) -> impl Iterator<Item = usize> + Clone {
        [self.first, self.second].into_iter().chain(self.stale_use)
    }

    /// Whether this is `pair` and then the write that it made stale.
    pub fn extends(self, pair: Self, history: &History) -> bool {
        pair == Self { stale_use: None, ..self } && self.is_clear_stale_write(history)
    }

    /// Whether it is a stale write that makes a clear report. One that only changed the number of keys
    /// does not: a task seldom adds a key because of a count that it read.
    fn is_clear_stale_write(self, history: &History) -> bool {
        self.stale_use.is_some_and(|write| !history.is_side_effect(write))
    }

    /// How many entries it stretches over.
    fn width(self) -> usize {
        self.stale_use.unwrap_or(self.second) - self.first
    }
}

impl Signature {
    pub fn spans(self) -> impl Iterator<Item = Span> {
        [self.first, self.second].into_iter().chain(self.stale_use)
    }

    /// Lower for the kinds that tell the clearer story.
    fn obscurity(self) -> u8 {
        match self.kinds {
            _ if self.stale_use.is_some() => 2,
            [_, Some(AccessKind::Read)] => 1,
            [Some(AccessKind::Read), _] => 3,
            _ => 4,
        }
    }
}

/// The instances of one signature.
#[derive(Default)]
pub struct Instances {
    pub count: usize,
    /// Those with the fewest entries between their ends. With each comes the start of its *burst*: the
    /// unbroken row of like accesses that ends with its first one.
    narrowest: Vec<(Conflict, usize)>,
    last: Option<Conflict>,
}

impl Instances {
    fn add(&mut self, conflict: Conflict, burst: usize) {
        (self.count, self.last) = (self.count + 1, Some(conflict));
        let rank = self.narrowest.partition_point(|(known, _)| known.width() <= conflict.width());
        if rank < INSTANCES {
            self.narrowest.insert(rank, (conflict, burst));
            self.narrowest.truncate(INSTANCES);
        }
    }

    /// The likeliest to matter come first. Where a loop wrote many times, reversing only the last
    /// write may change nothing, so the whole burst is tried too.
    pub fn samples(&self) -> Vec<Conflict> {
        let with_burst = |&(conflict, first)| [conflict, Conflict { first, ..conflict }];
        let mut samples = vec![];
        for sample in self.narrowest.iter().flat_map(with_burst).chain(self.last) {
            if !samples.contains(&sample) {
                samples.push(sample);
            }
        }
        samples
    }
}

/// The conflicts by signature, those that tell the clearest story first.
pub fn conflicts(history: &History) -> IndexMap<Signature, Instances, foldhash::fast::FixedState> {
    let mut all = IndexMap::<_, Instances, _>::default();
    let mut add = |conflict: Conflict, burst| {
        if conflict.entries().all(|index| history.is_users_access(index)) {
            all.entry(conflict.signature(&history.trace)).or_default().add(conflict, burst);
        }
    };
    each_stale_write(history, |conflict| add(conflict, conflict.first));
    each_pair(history, Clocks::new(&history.trace), |visit, second, touch| {
        if touch.conflicts_with(visit.touch) {
            add(Conflict { first: visit.last, second, stale_use: None }, visit.burst);
        }
    });
    all.sort_by_cached_key(|signature, instances| {
        let (narrowest, _) = instances.narrowest[0];
        (!narrowest.is_clear_stale_write(history), signature.obscurity(), narrowest.width())
    });
    all
}
