//! The few shapes that a timeline is drawn with. `style.css` gives each class its look.

use crate::diagnostic::Escaped;

/// Across, and down.
type Pair = (f64, f64);

/// The text, with its end left off if it has more than `most` characters.
pub fn shortened(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some(_) => text.chars().take(most - 1).chain(['…']).collect(),
        None => text.into(),
    }
}

/// A line of text. If it has more than `room` characters it is cut short, and shown whole on hover.
pub fn text(class: &str, (x, y): Pair, text: &str, room: usize) -> String {
    let short = shortened(text, room);
    let title =
        if short == text { String::new() } else { format!("<title>{}</title>", Escaped(text)) };
    format!("<text class=\"{class}\" x=\"{x:.1}\" y=\"{y}\">{title}{}</text>\n", Escaped(short))
}

pub fn rect(class: &str, (x, y): Pair, (width, height): Pair) -> String {
    format!(
        "<rect class=\"{class}\" x=\"{x:.1}\" y=\"{y}\" width=\"{width:.1}\" height=\"{height}\"/>\n"
    )
}

/// Dots, and the line that joins them.
pub fn joined(points: &[Pair], route: &[Pair]) -> String {
    let line: Vec<_> = route.iter().map(|(x, y)| format!("{x:.1},{y:.1}")).collect();
    let dots = points
        .iter()
        .map(|(x, y)| format!("<circle class=\"conflict\" cx=\"{x:.1}\" cy=\"{y:.1}\" r=\"5\"/>"));
    format!("<polyline points=\"{}\"/>{}", line.join(" "), dots.collect::<String>())
}
