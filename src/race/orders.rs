//! The outcomes of running the requests one at a time, which every other outcome is held against.
//!
//! Eight requests have 40,320 orders. Where there are too many to run them all, the orders that are
//! most like a schedule are run when that schedule matches none of the rest.

use std::sync::Arc;

use foldhash::HashSet;
use indexmap::{IndexMap, IndexSet};

use super::Result;
use super::outcome::Outcome;
use super::reversal::untangle;
use super::run::{Ending, Run, Runner};
use super::turn::{Turn, is_sleeping};
use crate::concurrency::AccessKind;
use crate::concurrency::simulation::{Status, Wait};
use crate::diagnostic::Span;

/// The steps that may go into running every order, or into the orders near one schedule.
const AFFORDABLE_STEPS: usize = 600_000;

/// How many orders that were run for single schedules are remembered.
const REMEMBERED: usize = 512;

type Order = Vec<usize>;

/// When a request's threads run.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Threads {
    /// Each to its end, sleeps included, where it is started.
    AtStart,
    /// The same, where it is joined.
    AtJoin,
    /// Side by side, with sleeps taking the time they say.
    Together,
}

pub struct Orders<'a> {
    runner: Runner<'a>,
    tried: IndexSet<Order>,
    /// By fingerprint, each with whether it is *plain*: the outcome that its order is taken to have.
    /// The others come from the same orders, with the threads run in other ways.
    outcomes: IndexMap<u64, (Arc<Outcome>, bool)>,
    /// How many orders and outcomes there were before any was run for a single schedule.
    standing: (usize, usize),
    is_complete: bool,
    /// Every position in the source at which some order did anything.
    pub sites: HashSet<Span>,
    /// What one order costs, and what all have cost so far, in steps.
    cost: usize,
    pub work: usize,
}

/// Runs whole requests in the given order.
pub fn in_order(runner: Runner, order: &[usize], threads: Threads) -> Result<Run> {
    runner.run(&mut |turn: &Turn| {
        let request = turn.first_unfinished(order)?;
        let is_its = |task: usize| turn.requests[task] == Some(request);
        let mut own = turn.world.live.iter().copied().filter(|&task| is_its(task));
        match threads {
            Threads::AtStart => whoever_holds_up(turn, own.next_back()?),
            Threads::AtJoin => whoever_holds_up(turn, own.next()?),
            Threads::Together => turn.usual_among(is_its),
        }
    })
}

/// The task itself or the one that it joins, unless that needs a lock from one that is held back.
fn whoever_holds_up(turn: &Turn, task: usize) -> Option<usize> {
    let world = turn.world;
    let joined = |&task: &usize| match world.lanes[task].status {
        Status::Parked { reason: Wait::Join(other), .. } => Some(other),
        _ => None,
    };
    let last = std::iter::successors(Some(task), joined).take(world.live.len()).last()?;
    (world.is_ready(last) || is_sleeping(world, last)).then_some(last)
}

/// `order` with the request at `from` moved to `to`.
fn moved(order: &[usize], from: usize, to: usize) -> Order {
    let mut order = order.to_vec();
    let request = order.remove(from);
    order.insert(to, request);
    order
}

/// Every order of `0..count`.
fn every_order(count: usize) -> Vec<Order> {
    (0..count).fold(vec![vec![]], |shorter, newest| {
        let longer = shorter.iter().map(|order| [&order[..], &[newest]].concat());
        longer
            .flat_map(|order| (0..=newest).rev().map(move |to| moved(&order, newest, to)))
            .collect()
    })
}

impl<'a> Orders<'a> {
    /// `each` gets the runs of each order, of which the last has the threads side by side.
    pub fn take(runner: Runner<'a>, mut each: impl FnMut(Vec<Run>) -> Result<()>) -> Result<Self> {
        let count = runner.program.requests();
        let mut orders = Self {
            runner,
            tried: IndexSet::new(),
            outcomes: IndexMap::new(),
            standing: (0, 0),
            is_complete: false,
            sites: HashSet::default(),
            cost: 0,
            work: 0,
        };
        let ascending = Order::from_iter(0..count);
        each(orders.add(ascending.clone())?)?;
        orders.cost = orders.work;
        orders.is_complete =
            count <= 3 || (1..=count).product::<usize>() * orders.cost <= AFFORDABLE_STEPS;
        // Otherwise each request at least comes first once, and last once.
        let rotated = |first: usize| [&ascending[first..], &ascending[..first]].concat();
        let rest =
            if orders.is_complete { every_order(count) } else { (0..count).map(rotated).collect() };
        for order in rest.into_iter().filter(|order| *order != ascending) {
            each(orders.add(order)?)?;
        }
        orders.standing = (orders.tried.len(), orders.outcomes.len());
        Ok(orders)
    }

    fn add(&mut self, order: Order) -> Result<Vec<Run>> {
        let together = in_order(self.runner, &order, Threads::Together)?;
        let mut runs = vec![];
        if together.has_threads() && together.ending == Ending::Finished {
            let step_limit = self.runner.step_limit.min(2 * together.work + 10_000);
            for threads in [Threads::AtStart, Threads::AtJoin] {
                runs.push(in_order(Runner { step_limit, ..self.runner }, &order, threads)?);
            }
            runs.retain(|run| run.ending == Ending::Finished);
        }
        runs.push(together);
        let plain = (0..runs.len()).min_by_key(|&index| runs[index].outcome.crashes().count());
        for (index, run) in runs.iter().enumerate() {
            self.remember(run, Some(index) == plain);
        }
        self.tried.insert(order);
        Ok(runs)
    }

    fn remember(&mut self, run: &Run, is_plain: bool) {
        self.work += run.work;
        self.sites.extend(run.raced().map(|(_, entry)| entry.span));
        let known = self.outcomes.entry(run.outcome.fingerprint);
        known.or_insert_with(|| (run.outcome.clone(), false)).1 |= is_plain;
    }

    /// Runs the orders that are most like this run, and returns whether any was new.
    pub fn learn_near(&mut self, run: &Run, is_thorough: bool) -> Result<bool> {
        if self.is_complete && !run.has_threads() {
            return Ok(false);
        }
        if self.tried.len().max(self.outcomes.len())
            > self.standing.0.max(self.standing.1) + REMEMBERED
        {
            self.tried.truncate(self.standing.0);
            self.outcomes.truncate(self.standing.1);
        }
        let (known, most) = (self.outcomes.len(), (AFFORDABLE_STEPS / self.cost).max(3));
        let mut near = arrivals(run, self.runner.program.requests());
        if run.has_threads() && self.runner.program.requests() > 1 {
            for order in near.iter().take(if is_thorough { 6 } else { 1 }) {
                let untangled = untangle(self.runner, run, order)?;
                if untangled.ending == Ending::Finished {
                    self.remember(&untangled, false);
                }
            }
        }
        if is_thorough {
            for order in near.clone() {
                let moves =
                    (0..order.len()).flat_map(|from| (0..order.len()).map(move |to| (from, to)));
                near.extend(moves.map(|(from, to)| moved(&order, from, to)));
            }
        }
        near.retain(|order| !self.tried.contains(order));
        for order in near.into_iter().take(most.min(REMEMBERED / 4)) {
            self.add(order)?;
        }
        Ok(self.outcomes.len() > known)
    }

    pub fn replace_with(&mut self, run: &Run) {
        self.outcomes.clear();
        self.remember(run, true);
    }

    pub fn expects(&self, outcome: &Outcome) -> bool {
        self.outcomes.get(&outcome.fingerprint).is_some_and(|&(_, is_plain)| is_plain)
    }

    /// What requests that do not overlap can give, by the timing of their threads or not.
    pub fn all(&self) -> impl Iterator<Item = &Outcome> + Clone {
        self.outcomes.values().map(|(outcome, _)| &**outcome)
    }

    /// One outcome for each order.
    pub fn plain(&self) -> impl Iterator<Item = &Outcome> + Clone {
        self.outcomes.values().filter(|(_, is_plain)| *is_plain).map(|(outcome, _)| &**outcome)
    }
}

/// The orders in which the requests first came to each place where tasks meet, and in which they ended.
fn arrivals(run: &Run, count: usize) -> IndexSet<Order> {
    let mut by_site = IndexMap::<_, IndexSet<usize>>::new();
    for (index, entry) in run.meetings() {
        let is_read = entry.access().is_some_and(|(_, kind)| kind == AccessKind::Read);
        let cell = entry.access().map(|(place, _)| place);
        let span = Some(entry.span).filter(|_| cell.is_some());
        // By cell alone as well, for requests that come to it through different code.
        for key in [(is_read, span, None), (is_read, None, cell)] {
            by_site.entry(key).or_default().extend(run.request_of(index));
        }
    }
    let mut ended =
        IndexSet::<usize>::from_iter(run.meetings().rev().filter_map(|(it, _)| run.request_of(it)));
    ended.extend(0..count);
    ended.reverse();
    // Writes tell most, so they come first.
    by_site.sort_by_cached_key(|&(is_read, ..), requests| (is_read, count - requests.len()));
    let completed = by_site.values().filter(|requests| requests.len() > 1).map(|requests| {
        let mut next = requests.iter();
        let own = |request: &usize| {
            if requests.contains(request) { next.next() } else { None }.copied().unwrap_or(*request)
        };
        ended.iter().map(own).collect()
    });
    completed.chain([ended.iter().copied().collect()]).collect()
}
