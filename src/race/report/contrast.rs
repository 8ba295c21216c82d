//! An outcome beside the one that was expected.

use super::variable::respell;
use crate::race::outcome::{Difference, Outcome, Subject};
use crate::race::program::Program;

/// How many differences are shown, and how many characters of each.
const SHOWN: usize = 3;
const WIDTH: usize = 90;

/// `sources` are where to look for the spelling of variables.
pub fn contrast(
    program: &Program,
    actual: &Outcome,
    expected: &Outcome,
    sources: &[&str],
) -> String {
    if actual.items().iter().any(|item| item.subject == Subject::Endless) {
        return "in this schedule it never ends".into();
    }
    let differences = actual.differences(expected);
    let tell = |&Difference { subject, here, there }: &Difference| {
        let subject = match subject {
            Subject::Response(request) if program.requests() == 1 => {
                format!("{} gives", program.pages[*request])
            }
            Subject::Response(request) => {
                format!("request {} ({}) gives", request + 1, program.pages[*request])
            }
            Subject::Variable(path) => format!("{} ends as", respell(path, sources)),
            _ => format!(
                "{} then gives",
                program.after.as_ref().map_or_else(String::new, ToString::to_string)
            ),
        };
        let [here, there] = excerpts([here, there].map(|side| side.unwrap_or("(undefined)")));
        format!("{subject}\n  in this schedule: {here}\n  one at a time:    {there}")
    };
    let mut lines: Vec<_> = differences.iter().take(SHOWN).map(tell).collect();
    if differences.len() > SHOWN {
        lines.push(format!("and {} more values differ", differences.len() - SHOWN));
    }
    lines.join("\n")
}

/// Both texts, cut down to where they start to differ.
fn excerpts(lines: [&str; 2]) -> [String; 2] {
    let common = lines[0].chars().zip(lines[1].chars()).take_while(|(a, b)| a == b).count();
    let start = if common < WIDTH * 2 / 3 { 0 } else { common - WIDTH / 3 };
    lines.map(|line| {
        let excerpt: String = line.chars().skip(start).take(WIDTH).collect();
        let cut = |is_cut| if is_cut { "…" } else { "" };
        match line.chars().count() {
            0 => "(nothing)".into(),
            length => format!("{}{excerpt}{}", cut(start > 0), cut(length > start + WIDTH)),
        }
    })
}
