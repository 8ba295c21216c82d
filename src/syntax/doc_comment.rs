//! Annotations in `/** … */` comments.

use super::builder::Builder;
use super::tree::{Attribute, Expr, ExprKind};

impl Builder<'_> {
    /// Each `@name value` line, and the other lines joined as a `hint`.
    pub fn annotations(&mut self, comment: Option<&str>) -> Vec<Attribute> {
        let Some(comment) = comment else { return vec![] };
        let mut annotations = vec![];
        let mut prose = vec![];
        for line in comment["/**".len()..comment.len() - "*/".len()].lines() {
            let line = line.trim_start_matches(|c: char| c == '*' || c.is_whitespace());
            let Some(annotation) = line.strip_prefix('@') else {
                prose.push(line);
                continue;
            };
            let span = self.span(line);
            let (name, value) = match annotation.trim_end().split_once(char::is_whitespace) {
                Some((name, value)) => (name, self.text(unquoted(value), span)),
                None => {
                    (annotation.trim_end(), Expr::new(ExprKind::Bool(true), self.span(annotation)))
                }
            };
            if !name.is_empty() {
                annotations.push(self.attribute(name, value, span));
            }
        }
        let (prose, span) = (prose.join("\n"), self.span(comment));
        if !prose.trim().is_empty() && !annotations.iter().any(|known| known.name.is("hint")) {
            let hint = self.text(unquoted(&prose), span);
            annotations.push(self.attribute("hint", hint, span));
        }
        annotations
    }
}

fn unquoted(text: &str) -> &str {
    let text = text.trim();
    let between = |quote| text.strip_prefix(quote)?.strip_suffix(quote);
    between('"').or_else(|| between('\'')).unwrap_or(text)
}
