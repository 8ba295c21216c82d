//! The rules by which an outcome is held against the one-at-a-time orders. `docs/race.md` lists them.

use std::sync::Arc;

use foldhash::HashMap;

use super::back_off::BackOffs;
use super::counters::Counters;
use super::{leeway, overlaps};
use crate::diagnostic::Span;
use crate::race::analysis::Uses;
use crate::race::cause::{Timeout, timeouts};
use crate::race::orders::Orders;
use crate::race::outcome::{Crash, Difference, Leeway, Outcome, Subject};
use crate::race::path::Path;
use crate::race::run::{Ending, Run, Runner};
use crate::race::{Options, Result};

/// How a run departs from what the requests give one at a time.
#[derive(Clone)]
pub enum Breach {
    /// A failure that no order has. Without a crash, the run never ends.
    Failure(Option<Crash>),
    /// A final state that no order gives.
    State,
    /// A response that this request gives in no order.
    Answer(usize),
    /// Responses and a state that are each possible, but not together.
    Together,
    /// An outcome that varies with the timing of a request's own threads.
    Varies,
}

impl Breach {
    pub fn crash(&self) -> Option<&Crash> {
        match self {
            Self::Failure(crash) => crash.as_ref(),
            _ => None,
        }
    }

    /// The others are faults only with a conflict of the right kind.
    pub fn is_fault_by_itself(&self) -> bool {
        !matches!(self, Self::Together | Self::Varies)
    }
}

pub struct Rules<'a> {
    runner: Runner<'a>,
    options: &'a Options,
    pub orders: Orders<'a>,
    /// The orders without some requests, by a bit for each of those.
    without: HashMap<u32, Orders<'a>>,
    /// The words that only one request was sent.
    owners: Arc<HashMap<String, usize>>,
    /// For each lock whose block was skipped, whether the code around it finds that out.
    tells_of_skip: HashMap<Span, bool>,
    /// The ignored variables that were all that kept the last run from matching an order.
    pub excused: Vec<Path>,
    work: usize,
}

impl<'a> Rules<'a> {
    pub fn new(runner: Runner<'a>, orders: Orders<'a>, options: &'a Options) -> Self {
        let owners = leeway::owners(runner.program).into();
        let (without, tells_of_skip) = Default::default();
        Self { runner, options, orders, without, owners, tells_of_skip, excused: vec![], work: 0 }
    }

    pub fn work(&self) -> usize {
        self.work + self.orders.work + self.without.values().map(|it| it.work).sum::<usize>()
    }

    /// Takes this run's outcome for the right one, in place of what the orders gave.
    pub fn expect_only(&mut self, run: &Run) {
        self.orders.replace_with(run);
    }

    pub fn leeway(&self, uses: &Uses) -> Leeway<'a> {
        Leeway { ignored: &self.options.ignore, owners: self.owners.clone(), ..leeway::of(uses) }
    }

    /// Whether the code finds out that it has skipped a block, or has caught the timeout.
    pub fn is_noticed(&mut self, run: &Run, timeout: Timeout) -> bool {
        let lock = run.trace.entries[timeout.wait].span;
        let read_code = || self.options.tells_of_skip.as_ref().is_some_and(|tells| tells(lock));
        timeout.was_read != Some(false) || *self.tells_of_skip.entry(lock).or_insert_with(read_code)
    }

    pub fn breach(&mut self, run: &Run) -> Result<Option<Breach>> {
        if run.ending != Ending::Finished {
            return Ok(Some(Breach::Failure(None)));
        }
        if self.orders.expects(&run.outcome) {
            return Ok(None);
        }
        let uses = Uses::of(run);
        let mut breach = self.apply(run, &uses)?;
        for is_thorough in [false, true] {
            let is_worth_it = |it: &Breach| {
                it.is_fault_by_itself() || (!is_thorough && matches!(it, Breach::Together))
            };
            if breach.as_ref().is_some_and(is_worth_it)
                && self.orders.learn_near(run, is_thorough)?
            {
                breach = self.apply(run, &uses)?;
            }
        }
        Ok(breach)
    }

    fn apply(&mut self, run: &Run, uses: &Uses) -> Result<Option<Breach>> {
        let (outcome, leeway) = (&*run.outcome, self.leeway(uses));
        self.work += (20 + outcome.size() / 8) * self.orders.all().count();
        let is_usual =
            |crash: &Crash| self.orders.plain().any(|it| it.crashes().any(|it| it.is_like(crash)));
        if let Some(crash) = outcome.crashes().find(|crash| !is_usual(crash)) {
            return Ok(Some(Breach::Failure(Some(crash))));
        }
        if let Some(same) = self.orders.plain().find(|it| leeway.same(outcome, it)) {
            if !leeway.ignored.is_empty() {
                self.excused = leeway.compare_states(outcome, same, usize::MAX).ignored;
            }
            return Ok(None);
        }
        if !run.has_threads() {
            return self.between_requests(run, uses, &leeway);
        }
        // Requests are not to blame for what their threads do when each has the server to itself.
        let back_offs = || run.requests.contains(&Some(1)) && !timeouts(run).is_empty();
        let overlap = uses.is_tangled() || back_offs();
        let breach = if overlap { self.between_requests(run, uses, &leeway)? } else { None };
        Ok(breach.or(Some(Breach::Varies)))
    }

    fn between_requests(
        &mut self,
        run: &Run,
        uses: &Uses,
        leeway: &Leeway,
    ) -> Result<Option<Breach>> {
        let outcome = &*run.outcome;
        if self.orders.all().any(|it| leeway.same(outcome, it)) {
            return Ok(None);
        }
        let (counters, any_numbers) =
            (Counters::of(uses), Leeway { numbers_vary: true, ..leeway.clone() });
        let back_offs = BackOffs::of(run, uses, leeway, self);
        if !back_offs.is_empty() && overlaps::stale_writes(uses).is_empty() {
            let for_answers = if counters.explain_answers { &any_numbers } else { leeway };
            return self.after_backing_off(run, [leeway, for_answers], &back_offs);
        }

        let has = |is_same: &dyn Fn(&Outcome) -> bool| self.orders.all().any(is_same);
        let mut is_by_counters = false;
        if !has(&|it| leeway.same_state(outcome, it)) {
            is_by_counters =
                counters.explain_state && has(&|it| any_numbers.same_state(outcome, it));
            if !is_by_counters {
                return Ok(Some(Breach::State));
            }
        }
        for request in (0..outcome.answers.len())
            .filter(|&request| !has(&|it| leeway.same_answer(outcome, it, request)))
        {
            is_by_counters = counters.explain_answers
                && has(&|it| any_numbers.same_answer(outcome, it, request));
            if !is_by_counters {
                return Ok(Some(Breach::Answer(request)));
            }
        }
        Ok((!is_by_counters).then_some(Breach::Together))
    }

    /// What follows from backing off is no fault, if the code knew of it or the state is right anyway.
    /// The rest is held against the orders both with and without the requests that gave up.
    fn after_backing_off(
        &mut self,
        run: &Run,
        leeways: [&Leeway; 2],
        back_offs: &BackOffs,
    ) -> Result<Option<Breach>> {
        let (outcome, absent) = (&*run.outcome, back_offs.gave_up);
        if absent != 0 && !self.without.contains_key(&absent) {
            self.without
                .insert(absent, Orders::take(Runner { absent, ..self.runner }, |_| Ok(()))?);
        }
        let breach = self.apart_from(outcome, leeways, back_offs);
        let fewer = self.without.get_mut(&absent).filter(|_| breach.is_some());
        let has_learnt = fewer.map_or(Ok(false), |orders| orders.learn_near(run, false))?;
        Ok(if has_learnt { self.apart_from(outcome, leeways, back_offs) } else { breach })
    }

    fn apart_from(
        &self,
        outcome: &Outcome,
        [leeway, for_answers]: [&Leeway; 2],
        back_offs: &BackOffs,
    ) -> Option<Breach> {
        let fewer = self.without.get(&back_offs.gave_up).unwrap_or(&self.orders);
        let lenient = Leeway { free: back_offs.consequences.clone(), ..leeway.clone() };
        let mut loose = lenient.clone();
        loose.free.extend(back_offs.leftovers.iter().cloned());
        let is_explained = |without: &Outcome| {
            lenient.same_state(outcome, without)
                || loose.same_state(outcome, without)
                    && self.orders.all().any(|with| lenient.is_mix_of(outcome, [without, with]))
        };
        let is_right = self.orders.all().any(|it| leeway.same_state(outcome, it));
        if !(is_right || back_offs.are_noticed && fewer.all().any(is_explained)) {
            return Some(Breach::State);
        }
        let orders = self.orders.all().chain(fewer.all());
        let others =
            (0..outcome.answers.len()).filter(|request| back_offs.affected & (1 << request) == 0);
        let is_novel = |&request: &usize| {
            !orders.clone().any(|it| for_answers.same_answer(outcome, it, request))
        };
        let fit = |order: &Outcome| {
            others.clone().all(|request| for_answers.same_answer(outcome, order, request))
        };
        let novel = others.clone().find(is_novel).map(Breach::Answer);
        novel.or_else(|| (!orders.clone().any(fit)).then_some(Breach::Together))
    }

    /// How far the run's outcome is from the nearest one that an order has.
    pub fn distance(&self, run: &Run) -> usize {
        let leeway = self.leeway(&Uses::of(run));
        self.orders.plain().map(|it| leeway.distance(&run.outcome, it)).min().unwrap_or(0)
    }

    /// The differences from that outcome, with those that make the breach first.
    pub fn differences(&self, run: &Run, breach: &Breach) -> Vec<Difference> {
        let leeway = self.leeway(&Uses::of(run));
        let nearest = self.orders.plain().min_by_key(|it| leeway.distance(&run.outcome, it));
        let mut differences =
            nearest.map(|it| leeway.differences(&run.outcome, it)).unwrap_or_default();
        differences.sort_by_key(|difference| match (breach, &difference.subject) {
            (Breach::Answer(wrong), Subject::Answer(request)) => wrong != request,
            (Breach::State, Subject::Answer(_)) => true,
            _ => false,
        });
        differences
    }
}
