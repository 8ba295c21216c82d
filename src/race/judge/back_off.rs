//! Requests that backed off because another got there first, and what follows from that.
//!
//! A request backs off when it answers 409, 429 or 503, when its wait for a lock runs out, or when a
//! guarded write of its own does nothing: an UPDATE that matches no row, a `compareAndSet` that fails,
//! or a test under a lock that finds a flag raised or a version changed.

use foldhash::HashSet;

use super::rules::Rules;
use crate::concurrency::simulation::{Entry, PlacePart};
use crate::concurrency::{AccessKind, Seen};
use crate::race::analysis::{Claim, Use, Uses, claims};
use crate::race::cause::timeouts;
use crate::race::orders::Orders;
use crate::race::outcome::Leeway;
use crate::race::run::Run;

/// Each set of requests has a bit for each of them.
#[derive(Default)]
pub struct BackOffs {
    /// The requests that backed off and never got through.
    pub gave_up: u32,
    /// Those, the ones that got through on a later try, and any that read what followed.
    pub affected: u32,
    /// Whether the code acted on each of them.
    pub are_noticed: bool,
    /// The keys, in upper case, and the arrays that were written because of them.
    pub consequences: HashSet<(u32, Option<String>)>,
    /// The rest of what was written by those that gave up. It does not follow from their giving up.
    pub leftovers: HashSet<(u32, Option<String>)>,
}

struct BackOff {
    request: usize,
    /// The entry at which it happened.
    index: usize,
    is_noticed: bool,
    gave_up: bool,
}

impl BackOffs {
    pub fn of(run: &Run, uses: &Uses, leeway: &Leeway, rules: &mut Rules) -> Self {
        let mut all = vec![];
        let refused = run.outcome.answers.iter().enumerate().filter(|(_, it)| it.is_back_off());
        for (request, _) in refused.filter(|_| !goes_as_in_an_order(run, leeway, &rules.orders)) {
            let index = first_sight_of_another(uses, request).unwrap_or_default();
            all.push(BackOff { request, index, is_noticed: true, gave_up: true });
        }
        for timeout in timeouts(run) {
            let (index, is_noticed) = (timeout.given_up, rules.is_noticed(run, timeout));
            all.extend(run.request_of(index).map(|request| BackOff {
                request,
                index,
                is_noticed,
                gave_up: true,
            }));
        }
        for cell in uses.cells() {
            for declined in declined_writes(uses, cell) {
                let (request, index) = (declined.request, declined.index);
                let gets_through =
                    |it: &Use| it.request == request && !it.is_read() && !it.is_with(declined);
                let gave_up = !cell.iter().filter(|it| it.index > index).any(gets_through);
                let is_noticed = !gave_up || acts_on(run, leeway, &rules.orders, declined);
                // A request that goes on as if it had got through has not backed off.
                all.extend(is_noticed.then_some(BackOff { request, index, is_noticed, gave_up }));
            }
        }

        let is_noticed =
            |it: &BackOff| it.is_noticed || run.outcome.answers[it.request].is_back_off();
        let mut back_offs = Self { are_noticed: all.iter().all(is_noticed), ..Self::default() };
        for BackOff { request, gave_up, .. } in &all {
            back_offs.affected |= 1 << request;
            back_offs.gave_up |= u32::from(*gave_up) << request;
        }
        if !all.is_empty() {
            back_offs.follow(run, uses, &rules.orders, &all);
        }
        back_offs
    }

    pub fn is_empty(&self) -> bool {
        self.affected == 0
    }

    /// Finds the consequences: what a request wrote after it backed off. If it got through later, they
    /// are only what it wrote in code that no order runs, or that it ran again for its next try.
    fn follow(&mut self, run: &Run, uses: &Uses, orders: &Orders, all: &[BackOff]) {
        let first =
            |request| all.iter().filter(|it| it.request == request).map(|it| it.index).min();
        let starts = Vec::from_iter((0..run.outcome.answers.len()).map(first));
        let (mut first_try, mut unusual) = (HashSet::default(), HashSet::default());
        for (index, entry) in run.raced() {
            let (Some((place, kind)), Some(request)) = (entry.access(), run.request_of(index))
            else {
                continue;
            };
            if kind == AccessKind::Read {
                self.affected |= u32::from(unusual.contains(&place)) << request;
                continue;
            }
            let Some(start) = starts[request] else { continue };
            let is_repeat = !first_try.insert((request, entry.span, place)) && index > start;
            let is_unusual = index > start && is_in_no_order(entry, orders);
            if is_unusual {
                unusual.insert(place);
            }
            let gave_up = self.gave_up & (1 << request) != 0;
            let follows = is_unusual
                || is_repeat
                || gave_up && index > start && !adds_to_a_count(uses, index);
            if follows || gave_up {
                let (name, place) = (&run.trace.places[place], run.trace.place_at(place));
                let key =
                    matches!(place.part, PlacePart::Key(_)).then(|| name.to_uppercase().into());
                let places = if follows { &mut self.consequences } else { &mut self.leftovers };
                places.insert((place.container, key));
            }
        }
    }
}

/// Whether it is an access at a place in the source that no order comes to.
fn is_in_no_order(entry: &Entry, orders: &Orders) -> bool {
    entry.access().is_some() && !orders.sites.contains(&entry.span)
}

/// Whether every request answers as it does in one order, by the same code. A 409 is then no news.
fn goes_as_in_an_order(run: &Run, leeway: &Leeway, orders: &Orders) -> bool {
    let requests = || 0..run.outcome.answers.len();
    !run.raced().any(|(_, entry)| is_in_no_order(entry, orders))
        && timeouts(run).is_empty()
        && orders
            .all()
            .any(|order| requests().all(|it| leeway.same_answer(&run.outcome, order, it)))
}

/// The first entry at which a request comes to something that another has changed.
fn first_sight_of_another(uses: &Uses, request: usize) -> Option<usize> {
    let in_cell = |cell: &[Use]| {
        let mut since = cell.iter().skip_while(|it| it.request == request || it.is_read());
        since.find(|it| it.request == request).map(|it| it.index)
    };
    uses.cells().filter_map(in_cell).min()
}

/// Whether a write changes a number that another request has changed, such as the slots in use.
fn adds_to_a_count(uses: &Uses, index: usize) -> bool {
    uses.at(index).is_some_and(|write| {
        let mut earlier = uses.beside(index).iter().take_while(|it| it.index < index);
        matches!(write.seen, Seen::Number(_))
            && earlier.any(|it| it.request != write.request && !it.is_read())
    })
}

/// Whether the request then does or says something that it never does when it has the server to itself.
fn acts_on(run: &Run, leeway: &Leeway, orders: &Orders, declined: &Use) -> bool {
    let mut later = run.raced().filter(|&(index, _)| {
        index > declined.index && run.request_of(index) == Some(declined.request)
    });
    later.any(|(_, entry)| is_in_no_order(entry, orders))
        || !orders.all().any(|order| leeway.same_answer(&run.outcome, order, declined.request))
}

/// The guards on one cell that did not hold because of what another request had just done.
fn declined_writes<'u>(uses: &Uses, cell: &'u [Use]) -> Vec<&'u Use> {
    let claims = claims(cell);
    let (mut declined, mut last_write) = (vec![], None::<&Use>);
    for (position, it) in cell.iter().enumerate() {
        if !it.is_read() {
            // Setting a flag to what it already is changes nothing.
            let is_change = last_write
                .is_none_or(|last| last.seen != it.seen || !matches!(it.seen, Seen::Flag(_)));
            last_write = if is_change { Some(it) } else { last_write };
            continue;
        }
        let Some(rival) = last_write.filter(|rival| rival.request != it.request) else { continue };
        let (earlier, later) = cell.split_at(position);
        let is_turned_away = |claim: &Claim| {
            let mut section = later.iter().take_while(|other| other.is_with(it));
            section.all(|other| other.is_read() || other.seen == it.seen)
                && turns_away(claim, it, earlier)
        };
        let claim = claims
            .binary_search_by_key(&rival.index, |claim| claim.write.index)
            .ok()
            .map(|at| &claims[at]);
        let is_declined = if it.seen == Seen::Declined {
            overlaps(uses, rival, it)
        } else {
            claim.is_some_and(is_turned_away)
        };
        if is_declined && !goes_on_to_unfinished_work(uses, it, rival) {
            declined.push(it);
        }
    }
    declined
}

/// Whether a read is the claim's own test, and finds a flag still raised, or a version that has moved on.
fn turns_away(claim: &Claim, read: &Use, earlier: &[Use]) -> bool {
    let is_same_test = claim.tests.contains(&read.span);
    let is_flag = matches!(claim.found, Seen::Flag(_) | Seen::Nothing);
    let is_still_held = claim.release.is_some_and(|release| read.index < release.index);
    let had_looked =
        earlier.iter().any(|it| it.request == read.request && it.index < claim.write.index);
    let is_version = matches!(claim.found, Seen::Number(_) | Seen::Text(_) | Seen::Other(_));
    (is_still_held && (is_same_test || is_flag && read.is_exclusive))
        || (is_version && had_looked && read.is_exclusive && is_same_test)
}

/// Whether the request had begun, or its rival had not ended, so that neither simply came first.
fn overlaps(uses: &Uses, rival: &Use, declined: &Use) -> bool {
    uses.cells().flatten().any(|it| {
        (it.request == declined.request && it.index < rival.index)
            || (it.request == rival.request && it.index > declined.index)
    })
}

/// Whether the request, instead of leaving the work to its rival, reads what that has yet to write.
fn goes_on_to_unfinished_work(uses: &Uses, declined: &Use, rival: &Use) -> bool {
    let own = uses.beside(declined.index).as_ptr();
    uses.cells().filter(|cell| cell.as_ptr() != own).any(|cell| {
        let mut mine =
            cell.iter().filter(|it| it.request == declined.request && it.index > declined.index);
        let first = mine.clone().next().filter(|_| mine.all(Use::is_read));
        first.is_some_and(|read| {
            cell.iter()
                .any(|it| it.request == rival.request && !it.is_read() && it.index > read.index)
        })
    })
}
