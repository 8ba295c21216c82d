//! An outcome beside the one that was expected.

use super::scene::Scene;
use crate::diagnostic::secrets::{Secrets, is_secret_name, mask};
use crate::diagnostic::{Diagnostic, Span};
use crate::race::outcome::{Difference, Subject};
use crate::race::path::shorten;
use crate::race::program::Program;
use crate::race::variable::respell;

/// How many differences are shown, and how many characters of each.
const SHOWN: usize = 3;
const WIDTH: usize = 90;

pub fn contrast(
    scene: Scene,
    program: &Program,
    differences: &[Difference],
    report: &Diagnostic,
) -> String {
    let tell = |Difference { subject, here, there }: &Difference| {
        let mut sides =
            [here, there].map(|side| mask(scene.hide(side.as_deref().unwrap_or("(undefined)"))));
        let subject = match subject {
            Subject::Answer(request) if program.requests() == 1 => {
                format!("{} gives", program.pages[*request])
            }
            Subject::Answer(request) => {
                format!("request {} ({}) gives", request + 1, program.pages[*request])
            }
            Subject::After => format!(
                "{} then gives",
                program.after.iter().map(ToString::to_string).collect::<String>()
            ),
            Subject::Variable(path, owner) => {
                if is_secret_name(path.full()) {
                    sides = ["(one secret)", "(another)"].map(String::from);
                }
                // A variable's spelling is looked for in the fault's own files, and then in all that ran.
                let own = report.labels.iter().map(|label| label.location.span);
                let spans = own.chain(scene.history.meetings().map(|(_, entry)| entry.span));
                format!("{}{owner} ends as", spelled(path.full(), spans, scene.secrets))
            }
        };
        let [here, there] = excerpts(&sides);
        format!("{}\n  in this schedule: {here}\n  one at a time:    {there}", scene.hide(&subject))
    };
    let mut lines: Vec<_> = differences.iter().take(SHOWN).map(tell).collect();
    if differences.len() > SHOWN {
        lines.push(format!("and {} more values differ", differences.len() - SHOWN));
    }
    lines.join("\n")
}

/// A short form of a path, spelled as the files of these spans spell it.
pub fn spelled(path: &str, spans: impl Iterator<Item = Span>, secrets: &Secrets) -> String {
    let mut files = indexmap::IndexMap::new();
    for location in indexmap::IndexSet::<_>::from_iter(spans).into_iter().filter_map(Span::locate) {
        files.entry(location.source.path().to_owned()).or_insert(location.source);
    }
    let sources = Vec::from_iter(files.values().map(|source| source.text()));
    shorten(&secrets.hide(&respell(path, &sources)))
}

/// Both texts, cut down to where they start to differ.
fn excerpts(lines: &[String; 2]) -> [String; 2] {
    let common = lines[0].chars().zip(lines[1].chars()).take_while(|(a, b)| a == b).count();
    let start = if common < WIDTH * 2 / 3 { 0 } else { common - WIDTH / 3 };
    lines.each_ref().map(|line| {
        let excerpt: String = line.chars().skip(start).take(WIDTH).collect();
        let cut = |is_cut| if is_cut { "…" } else { "" };
        match line.chars().count() {
            0 => "(nothing)".into(),
            length => format!("{}{excerpt}{}", cut(start > 0), cut(length > start + WIDTH)),
        }
    })
}
