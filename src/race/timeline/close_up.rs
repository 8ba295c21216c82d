//! A few steps from top to bottom, each in its task's column and with its line of source.

use std::collections::BTreeSet;

use indexmap::IndexSet;

use super::overview::lock_bar;
use super::svg::{self, joined, shortened};
use crate::concurrency::simulation::Action;
use crate::race::analysis::Locks;
use crate::race::report::scene::{Scene, position};

const WIDTH: f64 = 1058.0;
const LEFT: f64 = 58.0;
const ROW_HEIGHT: f64 = 38.0;
const DOT_DEPTH: f64 = 12.0;
const CHARACTER_WIDTH: f64 = 7.3;

/// How many steps are shown on either side of each that matters.
const CONTEXT: usize = 2;

/// How much is shown of a run without a conflict.
const OPENING_STEPS: usize = 24;
const OPENING_TASKS: usize = 3;

/// A drawing that grows downwards, a row at a time.
struct CloseUp<'a> {
    scene: Scene<'a>,
    /// Those with a column, in order.
    tasks: Vec<usize>,
    column_width: f64,
    svg: String,
    /// Where the next row begins.
    top: f64,
    /// The centres of the dots that mark the conflict.
    dots: Vec<(f64, f64)>,
}

/// `key` are the entries of the conflict, if there is one.
pub fn draw(scene: Scene, steps: &[usize], key: &[usize]) -> String {
    let involved = if key.is_empty() { steps } else { key };
    let tasks: IndexSet<_> = involved.iter().map(|&index| scene.entry(index).task).collect();
    let mut tasks: Vec<_> = tasks.into_iter().take(OPENING_TASKS.max(key.len())).collect();
    tasks.sort_unstable();
    let rows = rows(scene, steps, key, &tasks);
    let column_width = (WIDTH - LEFT) / tasks.len().max(1) as f64;
    let mut drawing =
        CloseUp { scene, tasks, column_width, svg: String::new(), top: 28.0, dots: vec![] };

    drawing.headings();
    let mut locks = Locks::before(&scene.history.trace, 0);
    let mut previous = None;
    for index in rows {
        let number = steps.partition_point(|&step| step <= index);
        if let Some(previous) = previous.replace(number).filter(|previous| previous + 1 < number) {
            drawing.gap(number - previous - 1);
        }
        if key.contains(&index) {
            drawing.highlight(index);
        }
        locks.advance_to(index + 1);
        drawing.lock_bars(&locks);
        drawing.row(number, index);
    }
    let CloseUp { svg, top, dots, .. } = drawing;
    let line = joined(&dots, &route(&dots));
    format!(
        "<svg viewBox=\"0 0 {WIDTH} {top}\" role=\"img\" aria-label=\"Steps\">\n{line}{svg}</svg>\n"
    )
}

impl CloseUp<'_> {
    /// The left edge of a task's column.
    fn left(&self, task: usize) -> f64 {
        LEFT + self.tasks.partition_point(|&other| other < task) as f64 * self.column_width
    }

    /// How many characters fit in a column.
    fn room(&self) -> usize {
        ((self.column_width - 40.0) / CHARACTER_WIDTH).max(8.0) as usize
    }

    fn headings(&mut self) {
        for &task in &self.tasks {
            let heading = heading(self.scene, task);
            self.svg += &svg::text("heading", (self.left(task), 18.0), &heading, self.room());
        }
    }

    fn gap(&mut self, skipped: usize) {
        let words = format!("⋮ {skipped} more");
        self.svg += &svg::text("faint", (LEFT, self.top + 14.0), &words, usize::MAX);
        self.top += 20.0;
    }

    fn highlight(&mut self, index: usize) {
        let x = self.left(self.scene.entry(index).task);
        let size = (self.column_width - 18.0, ROW_HEIGHT - 2.0);
        self.svg += &svg::rect("key", (x + 9.0, self.top + 1.0), size);
        self.dots.push((x + 18.0, self.top + DOT_DEPTH));
    }

    fn lock_bars(&mut self, locks: &Locks) {
        for &task in &self.tasks {
            let class = lock_bar(self.scene, locks, task).unwrap_or("lane");
            self.svg += &svg::rect(class, (self.left(task), self.top), (6.0, ROW_HEIGHT));
        }
    }

    fn row(&mut self, number: usize, index: usize) {
        let (x, top, room) =
            (self.left(self.scene.entry(index).task) + 30.0, self.top, self.room());
        self.svg += &svg::text("faint", (0.0, top + 16.0), &number.to_string(), usize::MAX);
        self.svg += &svg::text("deed", (x, top + 16.0), &self.scene.action(index), room);
        self.svg += &svg::text("faint", (x, top + 31.0), &source(self.scene, index), room);
        self.top += ROW_HEIGHT;
    }
}

/// A way from dot to dot that keeps to the margins and the gaps between rows, clear of any text.
fn route(points: &[(f64, f64)]) -> Vec<(f64, f64)> {
    let mut route: Vec<(f64, f64)> = vec![];
    for &(x, y) in points {
        if let Some(&(from, _)) = route.last() {
            route.extend([(from, y - DOT_DEPTH), (x, y - DOT_DEPTH)]);
        }
        route.push((x, y));
    }
    route
}

/// The entries to show, in order.
fn rows(scene: Scene, steps: &[usize], key: &[usize], tasks: &[usize]) -> Vec<usize> {
    let theirs = steps.iter().copied().filter(|&index| tasks.contains(&scene.entry(index).task));
    if key.is_empty() {
        return theirs.take(OPENING_STEPS).collect();
    }
    let theirs: Vec<_> = theirs.collect();
    let around = |&index: &usize| {
        let at = theirs.partition_point(|&step| step < index);
        theirs
            .iter()
            .copied()
            .take(at + CONTEXT + 1)
            .skip(at.saturating_sub(CONTEXT))
            .chain([index])
    };
    key.iter().flat_map(around).collect::<BTreeSet<_>>().into_iter().collect()
}

/// A request's heading says which page it asked for.
fn heading(scene: Scene, task: usize) -> String {
    if scene.is_thread(task) || !scene.has_several_requests() {
        return scene.task(task);
    }
    format!("{}: {}", scene.task(task), scene.history.trace.tasks[task].name)
}

fn source(scene: Scene, index: usize) -> String {
    let entry = scene.entry(index);
    let Some(at) = entry.span.locate().filter(|_| entry.action != Action::End) else {
        return String::new();
    };
    format!("{}  {}", position(entry.span), shortened(at.line_text().trim(), 300))
}
