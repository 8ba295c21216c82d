//! Runs a schedule again with one thing postponed, and all else in the same order.
//!
//! This is how a conflict is put to the test, so it must change no more than it has to: were two
//! unrelated blocks to swap as well, a harmless conflict would get the blame for what that does.
//!
//! Each step of the original gets a rank, and the postponed step and all that depends on it are ranked
//! after the step that they now wait for. The new run always takes the pending step of lowest rank. A
//! task may take another path now, so its steps are recognised by their position in the source, and
//! those that are new are taken at once.

use foldhash::HashSet;

use super::Result;
use super::analysis::{Locks, Touch};
use super::run::{Run, Runner};
use super::turn::{Chooser, Step, Turn, is_sleeping, pending};
use crate::concurrency::simulation::{Action, Next, Wait, World};

/// How far ahead a task's step is looked for, when it has left some out.
const LOOKAHEAD: usize = 2_000;

/// How many new sleeps and spins a task gets before it is taken to be waiting for another.
const NEW_WAITS: usize = 20;

/// When a step is to come: the step of the original that it must follow, and then its own, to keep
/// postponed steps in order.
type Rank = (usize, usize);

const AT_ONCE: Rank = (0, 0);
const LAST: Rank = (usize::MAX, 0);

/// Postpones the entry `early` until after the entry `late`. Also returns whether `late` did come first,
/// which it may not if it only happens because of what followed `early`.
pub fn reverse(runner: Runner, run: &Run, early: usize, late: usize) -> Result<(Run, bool)> {
    let entries = &run.trace.entries;
    let postponed = postponed_steps(run, starting_point(run, early, late), late);
    // The step that is waited for comes before those that wait for it.
    let rank = |step| if postponed[step] { (entries[late].step, step) } else { (step, 0) };
    let mut guide = Guide::new(run, rank);
    guide.goal = vec![entries[early].step, entries[late].step];
    let reversed = runner.run(&mut guide)?;
    Ok((reversed, guide.reversed == Some(true)))
}

/// Runs whole requests in the given order, with the threads of each taking turns as they did.
pub fn untangle(runner: Runner, run: &Run, order: &[usize]) -> Result<Run> {
    let mut guide = Guide::new(run, |step| (step, 0));
    runner.run(&mut |turn: &Turn| {
        let request = turn.first_unfinished(order)?;
        let is_its = |task: usize| turn.requests[task] == Some(request);
        let options = Vec::from_iter(turn.options.iter().copied().filter(|&task| is_its(task)));
        let usual = turn.usual_among(is_its)?;
        guide.choose(&Turn { options: &options, usual, ..*turn })
    })
}

/// Where the task must stop: at `early`, or before it takes a lock that the other will need.
fn starting_point(run: &Run, early: usize, late: usize) -> usize {
    let entries = &run.trace.entries;
    let held = Locks::before(&run.trace, early).held_by(entries[early].task);
    let later = entries[early..=late].iter().filter(|entry| entry.task == entries[late].task);
    let needed = held.into_iter().find(|hold| {
        later.clone().any(|entry| {
            matches!(entry.action, Action::Acquire(lock, mode)
                if lock == hold.lock && mode.excludes(hold.mode))
        })
    });
    needed.map_or(early, |hold| hold.asked)
}

/// Marks the step of the entry `start`, and those up to `late` that depend on it and are not that task's.
fn postponed_steps(run: &Run, start: usize, late: usize) -> Vec<bool> {
    let entries = &run.trace.entries;
    let mut tasks = HashSet::from_iter([entries[start].task]);
    let (mut touched, mut steps) = (HashSet::default(), vec![false; run.steps.len()]);
    let mut next_entry = entries.partition_point(|entry| entry.step < entries[start].step);
    let between = steps.iter_mut().enumerate().take(entries[late].step).skip(entries[start].step);
    for (step, is_postponed) in between {
        let first = next_entry;
        next_entry += entries[first..].iter().take_while(|entry| entry.step == step).count();
        let touches = (first..next_entry).flat_map(|index| match entries[index].action {
            Action::Acquire(lock, _)
            | Action::Park(Wait::Lock { lock, .. })
            | Action::Release(lock, _) => {
                run.lock_cell(lock).map(|cell| (cell, Touch::Write)).into_iter().collect()
            }
            _ => run.touches(index),
        });
        let kinds = [Touch::Read, Touch::Write, Touch::Append, Touch::Insert];
        let follows_touch = touches.clone().any(|(cell, touch)| {
            kinds.iter().any(|&other| touch.depends_on(other) && touched.contains(&(cell, other)))
        });
        let actions = entries[first..next_entry].iter().map(|entry| entry.action);
        let joins =
            actions.clone().any(|action| matches!(action, Action::Join(t) if tasks.contains(&t)));
        let task = run.steps[step].task;
        if task != entries[late].task && (tasks.contains(&task) || follows_touch || joins) {
            *is_postponed = true;
            tasks.insert(task);
            touched.extend(touches);
            for action in actions {
                if let Action::Spawn(child) = action {
                    tasks.insert(child);
                }
            }
        }
    }
    steps
}

/// One task's steps in the original, with their ranks.
#[derive(Clone, Default)]
struct Plan {
    steps: Vec<(usize, Rank)>,
    /// How many are done with.
    cursor: usize,
    new_waits: usize,
}

struct Guide<'a> {
    run: &'a Run,
    plans: Vec<Plan>,
    /// The two steps that should swap.
    goal: Vec<usize>,
    /// Whether the second came first, once either has come.
    reversed: Option<bool>,
}

impl<'a> Guide<'a> {
    fn new(run: &'a Run, rank: impl Fn(usize) -> Rank) -> Self {
        let mut plans = vec![Plan::default(); run.trace.tasks.len()];
        for (index, step) in run.steps.iter().enumerate() {
            plans[step.task].steps.push((index, rank(index)));
        }
        Self { run, plans, goal: vec![], reversed: None }
    }

    /// Which task of the original this is. Threads are numbered as they start, which may have changed.
    fn original(&self, world: &World, task: usize) -> Option<usize> {
        let (id, tasks) = (world.trace.tasks[task].id, &self.run.trace.tasks);
        let unchanged = tasks.get(task).is_some_and(|known| known.id == id);
        if unchanged { Some(task) } else { tasks.iter().position(|known| known.id == id) }
    }

    /// The position in its plan of what the task is about to do.
    fn recognise(&self, world: &World, task: usize, plan: &Plan) -> Option<usize> {
        let (next, span) = (pending(world, task), world.lanes[task].span);
        let is_same = |step: &Step| match (step.next, next) {
            (Some(Next::Lock(_)), Some(Next::Lock(_))) => step.span == span,
            (planned, _) => planned == next && step.span == span,
        };
        let reach =
            if matches!(next, Some(Next::Access(_) | Next::Lock(_))) { LOOKAHEAD } else { 1 };
        let mut ahead = plan.steps[plan.cursor..].iter().take(reach);
        Some(plan.cursor + ahead.position(|&(step, _)| is_same(&self.run.steps[step]))?)
    }

    fn rank(&self, world: &World, task: usize) -> Rank {
        let Some(plan) = self.original(world, task).map(|task| &self.plans[task]) else {
            return LAST;
        };
        let can_go_on = world.is_ready(task) || is_sleeping(world, task);
        match self.recognise(world, task, plan) {
            _ if plan.new_waits > NEW_WAITS => LAST,
            Some(position) => plan.steps[position].1,
            None if can_go_on => AT_ONCE,
            None => LAST,
        }
    }
}

impl Chooser for Guide<'_> {
    fn choose(&mut self, turn: &Turn) -> Option<usize> {
        let world = turn.world;
        let (rank, best) = turn.options.iter().map(|&task| (self.rank(world, task), task)).min()?;
        let task = if rank == LAST { turn.usual } else { best };
        let Some(original) = self.original(world, task) else { return Some(task) };
        let position = self.recognise(world, task, &self.plans[original]);
        let plan = &mut self.plans[original];
        match position {
            Some(position) => {
                (plan.cursor, plan.new_waits) = (position + 1, 0);
                if let Some(which) =
                    self.goal.iter().position(|&step| step == plan.steps[position].0)
                {
                    self.reversed.get_or_insert(which == 1);
                }
            }
            None if turn.relief.is_some() => plan.new_waits += NEW_WAITS / 2,
            None => plan.new_waits += usize::from(is_sleeping(world, task)),
        }
        Some(task)
    }
}
