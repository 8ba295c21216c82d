//! The whole run from left to right, with a lane for each task.
//!
//! Distance counts steps, since most take no time. A long run is cut into columns, each shaded by how
//! much of it the task spent working, waiting or holding a lock, so the drawing's size has a bound.

use super::svg::{self, joined};
use crate::concurrency::LockMode;
use crate::concurrency::simulation::{Action, Wait};
use crate::race::analysis::Locks;
use crate::race::report::scene::Scene;

const LEFT: f64 = 150.0;
const WIDTH: f64 = 900.0;
const LANE_HEIGHT: f64 = 30.0;
const COLUMNS: usize = 300;
const LANES: usize = 40;

/// Something that a task can be doing, and where in its lane that is drawn.
struct Bar {
    class: &'static str,
    legend: &'static str,
    offset: f64,
    height: f64,
}

const BARS: [Bar; 5] = [
    Bar { class: "exclusive", legend: "holds a lock", offset: 3.0, height: 8.0 },
    Bar { class: "readonly", legend: "holds a readonly lock", offset: 3.0, height: 8.0 },
    Bar { class: "waiting", legend: "waits for a lock", offset: 11.0, height: 5.0 },
    Bar { class: "running", legend: "takes steps", offset: 16.0, height: 8.0 },
    Bar { class: "resting", legend: "sleeps or joins", offset: 19.0, height: 2.0 },
];

impl Bar {
    /// `columns` say for how many of its steps the bar is on in each. That is shown in quarters.
    fn draw(&self, top: f64, columns: &[u32], per_column: usize, column_width: f64) -> String {
        let quarters = columns.iter().map(|&steps| (4 * steps as usize).div_ceil(per_column));
        let (mut svg, mut x) = (String::new(), LEFT);
        for stretch in Vec::from_iter(quarters).chunk_by(|a, b| a == b) {
            let width = stretch.len() as f64 * column_width;
            if stretch[0] > 0 {
                let class = format!("{} shade-{}", self.class, stretch[0]);
                svg += &svg::rect(&class, (x, top + self.offset), (width, self.height));
            }
            x += width;
        }
        svg
    }
}

/// For each lane, each kind of bar and each column, how many steps that state lasted.
type Coverage = Vec<[Vec<u32>; BARS.len()]>;

/// `marks` are the entries of each conflict, with the anchor of its close-up.
pub fn draw(scene: Scene, steps: &[usize], marks: &[(String, &[usize])]) -> String {
    let involved = marks.iter().flat_map(|(_, key)| *key).map(|&index| scene.entry(index).task);
    let all = steps.iter().map(|&index| scene.entry(index).task);
    let tasks: indexmap::IndexSet<_> = involved.chain(all).collect();
    let mut lanes: Vec<_> = tasks.iter().copied().take(LANES).collect();
    lanes.sort_unstable();

    let per_column = steps.len().div_ceil(COLUMNS).max(1);
    let column_width = WIDTH / steps.len().div_ceil(per_column).max(1) as f64;
    let mut svg = String::new();
    for (row, (&task, bars)) in
        lanes.iter().zip(coverage(scene, steps, &lanes, per_column)).enumerate()
    {
        let top = row as f64 * LANE_HEIGHT;
        svg += &svg::rect("lane", (LEFT, top + 1.0), (WIDTH, LANE_HEIGHT - 3.0));
        svg += &svg::text("name", (0.0, top + 19.0), &scene.task(task), 19);
        for (bar, columns) in BARS.iter().zip(bars) {
            svg += &bar.draw(top, &columns, per_column, column_width);
        }
    }
    for (anchor, key) in marks {
        let point = |&index: &usize| {
            let step = steps.partition_point(|&step| step <= index).saturating_sub(1);
            let row = lanes.binary_search(&scene.entry(index).task).ok()?;
            Some((
                LEFT + (step as f64 + 0.5) / per_column as f64 * column_width,
                row as f64 * LANE_HEIGHT + 20.0,
            ))
        };
        let points: Vec<_> = key.iter().filter_map(point).collect();
        svg += &format!("<a href=\"#{anchor}\">{}</a>\n", joined(&points, &points));
    }

    let legend: String = BARS
        .iter()
        .map(|Bar { class, legend, .. }| format!("<li class=\"{class}\">{legend}</li>"))
        .collect();
    let shown =
        if tasks.len() > LANES { format!(", of which {LANES} are shown") } else { String::new() };
    format!(
        "<p>{} steps on shared data and locks, from left to right, in {} lanes{shown}.</p>\n\
         <svg viewBox=\"0 0 {} {}\" role=\"img\" aria-label=\"Overview\">\n{svg}</svg>\n\
         <ul class=\"legend\">{legend}<li class=\"conflict\">conflict</li></ul>\n",
        steps.len(),
        tasks.len(),
        LEFT + WIDTH + 8.0,
        lanes.len() as f64 * LANE_HEIGHT,
    )
}

/// The class of the bar for what a task holds or awaits, if anything.
pub fn lock_bar(scene: Scene, locks: &Locks, task: usize) -> Option<&'static str> {
    let is_visible = |index: usize| scene.entry(index).span.is_in_source();
    let waits = |&wait: &usize| {
        matches!(scene.entry(wait).action, Action::Park(Wait::Lock { .. })) && is_visible(wait)
    };
    let mut held =
        locks.holds.iter().filter(|hold| hold.task == task && is_visible(hold.taken)).peekable();
    if locks.wait_of(task).filter(waits).is_some() {
        return Some("waiting");
    }
    held.peek()?;
    Some(if held.any(|hold| hold.mode == LockMode::Exclusive) { "exclusive" } else { "readonly" })
}

fn coverage(scene: Scene, steps: &[usize], lanes: &[usize], per_column: usize) -> Coverage {
    let columns = steps.len().div_ceil(per_column);
    let mut coverage = vec![BARS.map(|_| vec![0; columns]); lanes.len()];
    let mut locks = Locks::before(&scene.history.trace, 0);
    for (number, &index) in steps.iter().enumerate() {
        locks.advance_to(index + 1);
        for (&task, bars) in lanes.iter().zip(&mut coverage) {
            let lock = lock_bar(scene, &locks, task);
            let activity = match locks.wait_of(task) {
                _ if scene.entry(index).task == task => Some("running"),
                Some(_) if lock != Some("waiting") => Some("resting"),
                _ => None,
            };
            for (Bar { class, .. }, columns) in BARS.iter().zip(bars) {
                columns[number / per_column] += u32::from([lock, activity].contains(&Some(class)));
            }
        }
    }
    coverage
}
