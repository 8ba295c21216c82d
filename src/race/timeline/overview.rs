//! A run from left to right, with a lane for each task and a bar for each lock that it held and each wait.
//!
//! What is too short for a bar of its own shades a column instead, so the drawing's size has a bound.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexSet;

use super::axis::Axis;
use super::chronicle::{Chronicle, Spell, State, duration};
use crate::concurrency::simulation::Wait;
use crate::diagnostic::Escaped;

const LANES: usize = 40;
const COLUMNS: usize = 200;

/// Locks that are nested deeper share the last row.
const ROWS: usize = 4;

// These are in percent of a lane's width.
const COLUMN: f64 = 100.0 / COLUMNS as f64;
const ROOM_FOR_WORDS: f64 = 6.0;
const ROOM_FOR_A_MARK: f64 = 2.0;
const BEFORE_A_DEADLOCK: f64 = 55.0;

const LEGEND: [(&str, &str); 6] = [
    ("running", "takes a step"),
    ("exclusive", "holds a lock"),
    ("readonly", "holds a readonly lock"),
    ("waiting", "waits for a lock"),
    ("resting", "sleeps or joins"),
    ("stuck", "deadlocked until a timeout"),
];

/// An entry that is pointed out.
pub struct Mark {
    pub index: usize,
    pub text: String,
    /// The id of what tells more.
    pub target: String,
}

pub struct Overview<'a> {
    chronicle: &'a Chronicle<'a>,
    axis: Axis<'a>,
    /// The entries that make up a deadlock, at the last of which the drawing stops.
    deadlock: &'a [usize],
    /// The classes of all that has been drawn.
    used: BTreeSet<&'static str>,
}

impl<'a> Overview<'a> {
    pub fn new(chronicle: &'a Chronicle, deadlock: &'a [usize]) -> Self {
        let axis = match deadlock.last() {
            Some(&last) => Axis::new(
                chronicle,
                &chronicle.steps[..chronicle.rank(last + 1)],
                BEFORE_A_DEADLOCK,
            ),
            None => Axis::new(chronicle, &chronicle.steps, 100.0),
        };
        Self { chronicle, axis, deadlock, used: BTreeSet::from(["running"]) }
    }

    pub fn draw(mut self, marks: &[Mark]) -> String {
        let (chronicle, steps) = (self.chronicle, self.axis.steps);
        let entries = marks.iter().map(|mark| &mark.index).chain(steps);
        let tasks: IndexSet<_> = entries.map(|&index| chronicle.task_of(index)).collect();
        let shown: BTreeSet<_> = tasks.iter().copied().take(LANES).collect();

        let (mut labels, mut grid) = (String::new(), String::new());
        for (place, time) in self.axis.ticks() {
            labels += &format!("<span style=\"left:{place:.1}%\">{time}</span>");
            grid += &format!("<i class=\"tick\" style=\"left:{place:.1}%\"></i>");
        }
        if !self.deadlock.is_empty() {
            labels += "<span style=\"left:100%\">∞</span>";
        }
        let lanes: String = shown.iter().map(|&task| self.lane(task, &grid, marks)).collect();
        let legend = LEGEND.iter().filter(|(class, _)| self.used.contains(class));
        let legend: String = legend
            .map(|(class, text)| format!("<li><i class=\"{class}\"></i>{text}</li>"))
            .collect();
        let left_out = match tasks.len() - shown.len() {
            0 => String::new(),
            more => format!(" {more} more lanes are left out."),
        };
        let servers = match shown.iter().find_map(|&task| chronicle.scene.server(task)) {
            Some(_) => " <b>Each server has its own scopes and its own cflocks.</b>",
            None => "",
        };
        format!(
            "<figure class=\"overview\">\n<div class=\"axis\">{labels}</div>\n{lanes}\
             <figcaption><ul class=\"legend\">{legend}</ul>\n{} steps on shared data and locks. \
             Time is simulated, and stretched where steps crowd.{left_out}{servers}</figcaption>\n</figure>\n",
            steps.len(),
        )
    }

    fn lane(&mut self, task: usize, grid: &str, marks: &[Mark]) -> String {
        let chronicle = self.chronicle;
        let last = self.deadlock.last().copied().unwrap_or(usize::MAX);
        let (mut bars, mut rows) = (String::new(), 0);
        let mut shaded = BTreeMap::<_, Vec<f64>>::new();
        for spell in chronicle.spells_of(task).filter(|spell| spell.from <= last) {
            let (row, left) = (spell.depth.min(ROWS - 1) + 1, self.axis.place(spell.from));
            let end = spell.to.filter(|&to| to <= last);
            let width = end.map_or(100.0, |end| self.axis.place(end)) - left;
            let class = if spell.is_among(self.deadlock) { "stuck" } else { spell.class() };
            self.used.insert(class);
            rows = rows.max(row);
            if width < COLUMN {
                let columns = shaded.entry((row, class)).or_insert_with(|| vec![0.0; COLUMNS]);
                columns[column(left)] += width / COLUMN;
                continue;
            }
            let words = Escaped(self.words(spell, end));
            let label = if width < ROOM_FOR_WORDS { String::new() } else { words.to_string() };
            let open = if end.is_none() { " open" } else { "" };
            bars += &format!(
                "<span class=\"bar {class}{open}\" title=\"{words}\" \
                 style=\"--row:{row};left:{left:.1}%;width:{width:.1}%\">{label}</span>\n"
            );
        }
        for ((row, class), columns) in shaded {
            bars += &shading(&format!("bar {class}"), row, &columns);
        }
        format!(
            "<div class=\"lane\"><div class=\"name\">{}</div>\n\
             <div class=\"track\" style=\"--rows:{rows}\">{grid}\n{}{bars}{}</div></div>\n",
            chronicle.heading(task),
            self.steps(task),
            self.marks(task, marks),
        )
    }

    /// What matters most comes first, since a short bar shows only the start.
    fn words(&self, spell: &Spell, end: Option<usize>) -> String {
        let (chronicle, scene) = (self.chronicle, self.chronicle.scene);
        let length = match end {
            Some(_) => format!("{} ", duration(chronicle.length(spell))),
            None => String::new(),
        };
        match spell.state {
            State::Holding(lock, _) => match end {
                Some(_) => format!("{length}in {}", scene.lock(lock)),
                None => format!("holds {}", scene.lock(lock)),
            },
            State::Waiting(Wait::Sleep) => format!("sleeps {length}"),
            State::Waiting(Wait::Join(task)) => format!("waits {length}for {}", scene.task(task)),
            State::Waiting(Wait::Lock { lock, .. }) => {
                let gave_up = end.is_some() && chronicle.ran_out(spell);
                let ending = if gave_up { ", and times out" } else { "" };
                format!("waits {length}for {}{ending}", scene.lock(lock))
            }
        }
    }

    /// Each column is as dark as the task's share of the steps in it.
    fn steps(&self, task: usize) -> String {
        let mut shares = vec![0.0; COLUMNS];
        let mut rest = self.axis.steps;
        while let Some(&first) = rest.first() {
            let at = column(self.axis.place(first));
            let (here, later) =
                rest.split_at(rest.partition_point(|&step| column(self.axis.place(step)) <= at));
            let own = here.iter().filter(|&&step| self.chronicle.task_of(step) == task);
            (shares[at], rest) = (own.count() as f64 / here.len() as f64, later);
        }
        shading("running", 0, &shares)
    }

    fn marks(&self, task: usize, marks: &[Mark]) -> String {
        let own = marks.iter().filter(|mark| self.chronicle.task_of(mark.index) == task);
        let mut placed = Vec::from_iter(own.map(|mark| (self.axis.place(mark.index), mark)));
        placed.sort_by_key(|(_, mark)| mark.index);
        let is_near = |a: &(f64, _), b: &(f64, _)| b.0 - a.0 < ROOM_FOR_A_MARK;
        let group = |near: &[(f64, &Mark)]| {
            let links: IndexSet<_> = near
                .iter()
                .map(|(_, it)| format!("<a class=\"mark\" href=\"#{}\">{}</a>", it.target, it.text))
                .collect();
            let (place, links) = (near[0].0, String::from_iter(links));
            format!("<span class=\"marks\" style=\"--at:{place:.1}%\">{links}</span>\n")
        };
        placed.chunk_by(is_near).map(group).collect()
    }
}

fn column(place: f64) -> usize {
    ((place / COLUMN) as usize).min(COLUMNS - 1)
}

/// `shares` say how much of each column is filled. That is shown in quarters.
fn shading(class: &str, row: usize, shares: &[f64]) -> String {
    let quarters = Vec::from_iter(shares.iter().map(|share| (share.min(1.0) * 4.0).ceil() as u8));
    let (mut html, mut left) = (String::new(), 0.0);
    for stretch in quarters.chunk_by(|a, b| a == b) {
        let (shade, width) = (stretch[0], stretch.len() as f64 * COLUMN);
        if shade > 0 {
            html += &format!(
                "<i class=\"{class} shade-{shade}\" style=\"--row:{row};left:{left}%;width:{width}%\"></i>\n"
            );
        }
        left += width;
    }
    html
}
