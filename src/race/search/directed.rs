//! Schedules that aim at one pair of actions each, and make the second come first.
//!
//! Pairs are grouped by their two places in the source, and each new group is tried in a few ways
//! before any is tried in many. So the cost grows with the places where tasks meet, and not with the
//! steps that they take. Each run yields further pairs, which is how several switches build up. This
//! follows race-directed testing (Sen, 2008), and reads-from fuzzing (Wolff et al., 2024).

use std::collections::VecDeque;
use std::sync::Arc;

use fastrand::Rng;
use foldhash::HashSet;
use foldhash::fast::FixedState;
use indexmap::IndexMap;

use super::Explorer;
use crate::concurrency::simulation::{Action, Status, Wait};
use crate::concurrency::{LockMode, TaskId};
use crate::diagnostic::Span;
use crate::race::Result;
use crate::race::analysis::{Clocks, Locks, Touch, each_pair};
use crate::race::run::{Run, Runner};
use crate::race::schedule::{Schedule, Script};
use crate::race::turn::{Chooser, Turn, can_go_on};

/// How many groups there may be, and how many plans each keeps. The first few stay for good.
const GROUPS: usize = 20_000;
const PLANS: usize = 8;
const LASTING_PLANS: usize = 3;

/// One run in this many yields pairs though it has reached nothing new.
const LEARN_FROM: u32 = 3;

type Sites = [(Span, Touch); 2];

/// Follow a schedule up to a step, and then hold its task back to let another get ahead.
#[derive(Clone)]
struct Plan {
    base: Arc<Schedule>,
    step: usize,
    /// Where the task is held back.
    span: Span,
    runner_up: TaskId,
    /// How many steps of its own the other had taken once it had done its half of the pair.
    goal: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Style {
    /// The other task runs for as long as it can.
    ToTheEnd,
    /// It runs until it has done its half, and then the held task goes on.
    JustPast,
    /// All the rest run first, as far as the held one has got.
    AfterTheRest,
}

const STYLES: [Style; 3] = [Style::ToTheEnd, Style::JustPast, Style::AfterTheRest];

pub struct Directed {
    groups: IndexMap<Sites, Vec<Plan>, FixedState>,
    /// The groups that are owed their first tries, by how many they have had.
    owed: [VecDeque<usize>; 4],
    reached: HashSet<Span>,
    /// How long a hold may last, in steps. The other task may be waiting for the held one.
    patience: usize,
    random: Rng,
}

/// The pairs of one group that are kept from a run: the first, the last, and one of all of them.
struct Samples {
    pairs: [(usize, usize); 3],
    count: u32,
}

impl Directed {
    pub fn new(seed: u64, first: &Run) -> Self {
        let (groups, owed, reached) = Default::default();
        Self {
            groups,
            owed,
            reached,
            patience: first.steps.len() + 200,
            random: Rng::with_seed(seed),
        }
    }

    pub fn learn(&mut self, run: &Run) {
        self.reached.extend(run.meetings().map(|(_, entry)| entry.span));
        let mut pairs = vec![];
        for (sites, samples) in self.sample(run) {
            if !self.groups.contains_key(&sites) && self.groups.len() < GROUPS {
                self.owed[0].push_back(self.groups.insert_full(sites, vec![]).0);
            }
            let Some((group, _, plans)) = self.groups.get_full(&sites) else { continue };
            let wanted = if plans.is_empty() { &samples.pairs[..] } else { &samples.pairs[2..] };
            pairs.extend(wanted.iter().enumerate().map(|(rank, &pair)| (pair, rank, group)));
        }
        for (group, plan) in plans(run, pairs) {
            match &mut self.groups[group] {
                plans if plans.len() < PLANS => plans.push(plan),
                plans => plans[self.random.u32(LASTING_PLANS as u32..PLANS as u32) as usize] = plan,
            }
        }
    }

    fn sample(&mut self, run: &Run) -> IndexMap<Sites, Samples, FixedState> {
        let (entries, mut all) = (&run.trace.entries, IndexMap::<_, Samples, _>::default());
        each_pair(run, Clocks::new(&run.trace).without_locks(), |visit, late, touch| {
            let sites = [(entries[visit.last].span, visit.touch), (entries[late].span, touch)];
            let samples =
                all.entry(sites).or_insert(Samples { pairs: [(visit.burst, late); 3], count: 0 });
            samples.count += 1;
            samples.pairs[1] = (visit.last, late);
            if self.random.u32(..samples.count) == 0 {
                let start = self.random.u32(visit.burst as u32..=visit.last as u32) as usize;
                let is_alike = |&index: &usize| {
                    let (entry, model) = (&entries[index], &entries[visit.last]);
                    (entry.task, entry.span, entry.action) == (model.task, model.span, model.action)
                };
                samples.pairs[2] = ((start..visit.last).find(is_alike).unwrap_or(visit.last), late);
            }
        });
        all
    }

    fn next_plan(&mut self) -> Option<(Plan, Style)> {
        const FIRST_TRIES: [(usize, Style); 4] = [
            (0, Style::ToTheEnd),
            (1, Style::JustPast),
            (1, Style::ToTheEnd),
            (0, Style::AfterTheRest),
        ];
        if let Some(tries) = self.owed.iter().position(|groups| !groups.is_empty()) {
            let (group, (plan, style)) = (self.owed[tries].pop_front()?, FIRST_TRIES[tries]);
            self.owed.get_mut(tries + 1).into_iter().for_each(|groups| groups.push_back(group));
            return Some((self.groups[group][plan].clone(), style));
        }
        let mut pick = |count: usize| (count > 0).then(|| self.random.u32(..count as u32) as usize);
        let plans = &self.groups[pick(self.groups.len())?];
        Some((plans[pick(plans.len())?].clone(), STYLES[pick(STYLES.len())?]))
    }
}

/// A plan for each pair of entries, with its group, in the order of their ranks.
fn plans(run: &Run, mut pairs: Vec<((usize, usize), usize, usize)>) -> Vec<(usize, Plan)> {
    let (trace, base) = (&run.trace, Arc::new(run.schedule.clone()));
    let attempts = run.meetings().filter_map(|(_, entry)| match entry.action {
        Action::Acquire(lock, _) | Action::Park(Wait::Lock { lock, .. }) => {
            Some((entry.task, lock))
        }
        _ => None,
    });
    let attempts = HashSet::from_iter(attempts);
    let mut taken = vec![0; trace.tasks.len()];
    let own_steps = Vec::from_iter(run.steps.iter().map(|step| {
        taken[step.task] += 1_u32;
        taken[step.task]
    }));

    pairs.sort_unstable();
    let mut locks = Locks::before(trace, 0);
    let mut plans = Vec::from_iter(pairs.into_iter().map(|((early, late), rank, group)| {
        locks.advance_to(early);
        let (held, late) = (&trace.entries[early], &trace.entries[late]);
        // The other task cannot get ahead inside a lock that it needs too, unless that is the point.
        let is_at_lock = held.access().is_none();
        let needed = locks
            .held_by(held.task)
            .into_iter()
            .find(|hold| !is_at_lock && attempts.contains(&(late.task, hold.lock)));
        let start = needed.filter(|hold| hold.mode == LockMode::Exclusive).map(|hold| hold.asked);
        let start = &trace.entries
            [start.or(locks.wait_of(held.task).filter(|_| is_at_lock)).unwrap_or(early)];
        let plan = Plan {
            base: base.clone(),
            step: start.step,
            span: run.steps[start.step].span,
            runner_up: trace.tasks[late.task].id,
            goal: own_steps[late.step] as usize,
        };
        (rank, group, plan)
    }));
    plans.sort_by_key(|&(rank, ..)| rank);
    plans.into_iter().map(|(_, group, plan)| (group, plan)).collect()
}

impl Explorer for Directed {
    fn explore(&mut self, runner: Runner) -> Result<Option<Run>> {
        let Some((plan, style)) = self.next_plan() else { return Ok(None) };
        let script = Script::new(&plan.base);
        let run = runner.run(&mut Overtaking {
            plan,
            style,
            patience: self.patience,
            script,
            held: None,
            runner_up: None,
            is_over: false,
        })?;
        let is_new = run.meetings().any(|(_, entry)| !self.reached.contains(&entry.span));
        let is_usual = run.steps.len() < 2 * self.patience;
        if is_new || (is_usual && self.owed[0].is_empty() && self.random.u32(..LEARN_FROM) == 0) {
            self.learn(&run);
        }
        Ok(Some(run))
    }
}

struct Overtaking {
    plan: Plan,
    style: Style,
    patience: usize,
    script: Script,
    held: Option<usize>,
    runner_up: Option<usize>,
    is_over: bool,
}

impl Chooser for Overtaking {
    fn choose(&mut self, turn: &Turn) -> Option<usize> {
        let (world, plan) = (turn.world, &self.plan);
        if world.steps < plan.step {
            return self.script.choose(turn);
        }
        if self.held.is_none() {
            self.held = self.script.choose(turn);
        }
        if self.is_over || world.steps > plan.step + self.patience {
            return Some(turn.usual);
        }
        self.runner_up = self
            .runner_up
            .or_else(|| world.trace.tasks.iter().rposition(|it| it.id == plan.runner_up));
        let is_past = self.runner_up.is_some_and(|task| match self.style {
            Style::JustPast => world.lanes[task].steps >= plan.goal,
            _ => world.lanes[task].status == Status::Done,
        });
        let is_bystander = |task| {
            Some(task) != self.held
                && Some(task) != self.runner_up
                && world.lanes[task].span != plan.span
        };
        let bystander = || turn.without_timeouts(is_bystander);
        let runner_up = || self.runner_up.filter(|&task| can_go_on(world, task));
        let next = match self.style {
            _ if is_past => None,
            Style::AfterTheRest => bystander().or_else(runner_up),
            _ => runner_up().or_else(bystander),
        };
        // The held task may have a lock that the other is waiting for, so only the other's goal ends it.
        self.is_over = is_past;
        Some(next.or(self.held.filter(|&task| world.is_ready(task))).unwrap_or(turn.usual))
    }
}
