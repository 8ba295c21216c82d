//! A few steps from top to bottom, each in its task's column and with its line of source.

use super::overview::{joined, lock_bar};
use super::{Escaped, shortened};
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

/// `key` are the entries of the conflict, if there is one.
pub fn draw(scene: Scene, steps: &[usize], key: &[usize]) -> String {
    let task_of = |&index: &usize| scene.entry(index).task;
    let tasks: indexmap::IndexSet<_> =
        if key.is_empty() { steps } else { key }.iter().map(task_of).collect();
    let mut tasks: Vec<_> = tasks.into_iter().take(OPENING_TASKS.max(key.len())).collect();
    tasks.sort_unstable();
    let column_width = (WIDTH - LEFT) / tasks.len().max(1) as f64;
    let room = ((column_width - 40.0) / CHARACTER_WIDTH).max(8.0) as usize;
    let left = |column: usize| LEFT + column as f64 * column_width;

    let mut svg = String::new();
    for (column, &task) in tasks.iter().enumerate() {
        let name = Escaped(shortened(&heading(scene, task), room));
        svg += &format!("<text class=\"heading\" x=\"{}\" y=\"18\">{name}</text>\n", left(column));
    }
    let mut locks = Locks::before(&scene.history.trace, 0);
    let (mut top, mut points, mut previous) = (28.0, vec![], None);
    for index in rows(scene, steps, key, &tasks) {
        let number = steps.partition_point(|&step| step <= index);
        if let Some(skipped) = previous
            .replace(number)
            .map(|previous| number.saturating_sub(previous + 1))
            .filter(|&n| n > 0)
        {
            svg += &format!(
                "<text class=\"faint\" x=\"{LEFT}\" y=\"{}\">⋮ {skipped} more</text>\n",
                top + 14.0
            );
            top += 20.0;
        }
        let x = left(tasks.partition_point(|&task| task < task_of(&index)));
        if key.contains(&index) {
            svg += &format!(
                "<rect class=\"key\" x=\"{}\" y=\"{}\" width=\"{:.1}\" height=\"{}\" rx=\"4\"/>",
                x + 9.0,
                top + 1.0,
                column_width - 18.0,
                ROW_HEIGHT - 2.0
            );
            points.push((x + 18.0, top + DOT_DEPTH));
        }
        locks.advance_to(index + 1);
        for (column, &task) in tasks.iter().enumerate() {
            let class = lock_bar(scene, &locks, task).unwrap_or("lane");
            svg += &format!(
                "<rect class=\"{class}\" x=\"{}\" y=\"{top}\" width=\"6\" height=\"{ROW_HEIGHT}\"/>",
                left(column)
            );
        }
        svg += &format!("<text class=\"faint\" x=\"0\" y=\"{}\">{number}</text>", top + 16.0);
        for (class, text, y) in
            [("deed", scene.action(index), 16.0), ("faint", source(scene, index), 31.0)]
        {
            let (whole, short) = (Escaped(&text), Escaped(shortened(&text, room)));
            svg += &format!(
                "<text class=\"{class}\" x=\"{}\" y=\"{}\"><title>{whole}</title>{short}</text>\n",
                x + 30.0,
                top + y
            );
        }
        top += ROW_HEIGHT;
    }
    format!(
        "<svg viewBox=\"0 0 {WIDTH} {top}\" role=\"img\" aria-label=\"Steps\">\n{}{svg}</svg>\n",
        joined(&points, &route(&points))
    )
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
    key.iter().flat_map(around).collect::<std::collections::BTreeSet<_>>().into_iter().collect()
}

/// A request's heading says which page it asked for.
fn heading(scene: Scene, task: usize) -> String {
    match scene.is_thread(task) || !scene.has_several_requests() {
        true => scene.task(task),
        false => format!("{}: {}", scene.task(task), scene.history.trace.tasks[task].name),
    }
}

fn source(scene: Scene, index: usize) -> String {
    let entry = scene.entry(index);
    let Some(at) = entry.span.locate().filter(|_| entry.action != Action::End) else {
        return String::new();
    };
    let start = at.span.range().start;
    let line = at.source.text()[at.source.lines_around(start..start)].trim();
    format!("{}  {}", position(entry.span), shortened(line, 300))
}
