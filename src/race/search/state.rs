//! A hash of all that has happened in a run so far, apart from the order of independent steps.

use crate::concurrency::simulation::{Action, Entry, Wait, mix};
use crate::race::analysis::{Cells, Touch};
use crate::race::run::Run;

pub struct State<'a> {
    run: &'a Run,
    cells: Cells<'a>,
    /// For each task, what it has done and whose writes it has read.
    histories: Vec<u64>,
    /// For each task, what it is waiting for, or 0.
    waits: Vec<u64>,
    /// For each cell, who wrote it last.
    contents: Vec<u64>,
    /// For each lock, who waits for it.
    queues: Vec<Vec<usize>>,
    /// The sum of all the hashes in `histories`, `waits` and `contents`.
    sum: u64,
}

fn replace(sum: &mut u64, part: &mut u64, new: u64) {
    *sum = sum.wrapping_sub(*part).wrapping_add(new);
    *part = new;
}

impl<'a> State<'a> {
    pub fn new(run: &'a Run) -> Self {
        let (cells, trace) = (Cells::all(run), &run.trace);
        Self {
            run,
            histories: trace.tasks.iter().map(|task| task.id.number()).collect(),
            waits: vec![0; trace.tasks.len()],
            contents: vec![0; cells.count()],
            queues: vec![vec![]; trace.locks.len()],
            cells,
            sum: 0,
        }
    }

    /// Stands for choosing `task` in this state.
    pub fn edge(&self, task: usize) -> u64 {
        mix(self.sum, self.run.trace.tasks[task].id.number())
    }

    pub fn advance(&mut self, index: usize) {
        let Entry { task, action, .. } = self.run.trace.entries[index];
        if self.run.requests[task].is_none() {
            return;
        }
        let mut history = self.histories[task];
        if let Action::Park(wait) = action {
            // Locks are handed over in order, so it matters whom a task queues behind.
            let mut ahead = 0;
            if let Wait::Lock { lock, .. } = wait {
                ahead = self.queues[lock].last().map_or(0, |&other| self.histories[other]);
                self.queues[lock].push(task);
            }
            return replace(&mut self.sum, &mut self.waits[task], mix(!history, ahead));
        }
        replace(&mut self.sum, &mut self.waits[task], 0);
        if let Action::Acquire(lock, _) | Action::GiveUp(lock) = action {
            self.queues[lock].retain(|&other| other != task);
        }
        let surprise = match action {
            Action::Expire(_) | Action::Probe(_) => 1,
            Action::Cancel(other) => self.histories[other],
            _ => 0,
        };
        history = mix(history, surprise);
        for (cell, touch) in self.cells.touches(index) {
            let old = self.contents[cell];
            // A write may return or keep some of what was there, so it counts as a read as well.
            if touch != Touch::Insert && old != 0 {
                history = mix(history, old);
            }
            let new = match touch {
                Touch::Read => old,
                Touch::Write | Touch::Append => mix(history, 1),
                Touch::Insert => old.wrapping_add(mix(history, 2)),
            };
            replace(&mut self.sum, &mut self.contents[cell], new);
        }
        replace(&mut self.sum, &mut self.histories[task], history);
    }
}
