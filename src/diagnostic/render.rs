//! A diagnostic as text for a person, and as an annotation for GitHub Actions.

use std::fmt;
use std::sync::Arc;

use annotate_snippets::{AnnotationKind, Element, Group, Level, Renderer, Snippet};

use super::{Diagnostic, Label, Location, Severity, Source, repository, secrets};

/// How much of a very long line is kept on each side of its labels. It is far more than is shown.
const MARGIN: usize = 2_000;

/// The renderer would count a column from where its line was cut. So it is given the true position
/// as a path, with this non-character at the end, and the numbers that it puts after that are dropped.
const POSITION_END: char = '\u{FFFF}';

impl Diagnostic {
    /// The report with ANSI colours. `Display` gives it plain.
    pub fn styled(&self) -> String {
        self.render(&Renderer::styled())
    }

    /// Prints to stderr, in colour where that is a terminal.
    pub fn emit(&self) {
        use std::io::Write;
        // With stderr closed there is nobody left to tell.
        let _ = writeln!(anstream::stderr().lock(), "{}", self.styled());
    }

    /// A workflow command that makes GitHub show this on the changed line.
    pub fn github_annotation(&self) -> String {
        let data = |text: &str| text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A");
        let property = |text: &str| data(text).replace(':', "%3A").replace(',', "%2C");
        let command = match self.severity {
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Note => "notice",
        };
        let file = |at: &Location| {
            repository::path_of(at.source.path()).unwrap_or_else(|| at.source.name())
        };
        let place = self.location().map_or_else(String::new, |at| {
            format!("file={},line={},col={},", property(&file(at)), at.line(), at.column())
        });
        let title = property(self.code.as_deref().unwrap_or("cfmini"));
        let labels = self.labels.iter().filter(|label| !label.text.is_empty());
        let lines: Vec<_> = std::iter::once(self.message.clone())
            .chain(labels.map(|Label { location: at, text }| {
                format!("{}:{}:{}: {text}", file(at), at.line(), at.column())
            }))
            .chain(self.footers.iter().map(|(heading, text)| format!("{heading}: {text}")))
            .collect();
        format!("::{command} {place}title={title}::{}", data(&lines.join("\n")))
    }

    fn render(&self, renderer: &Renderer) -> String {
        let level = match self.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
            Severity::Note => Level::NOTE,
        };
        let mut title = level.primary_title(&self.message);
        if let Some(code) = &self.code {
            title = title.id(code);
        }
        let mut sources: Vec<&Arc<Source>> = vec![];
        for Label { location, .. } in &self.labels {
            if !sources.iter().any(|seen| Arc::ptr_eq(seen, &location.source)) {
                sources.push(&location.source);
            }
        }
        let footers = self.footers.iter();
        let group = Group::with_title(title)
            .elements(sources.into_iter().map(|source| self.excerpt(source)))
            .elements(footers.map(|(heading, text)| Level::NOTE.with_name(*heading).message(text)));
        let rendered = renderer.render(&[group]);
        let Some((start, rest)) = rendered.split_once(POSITION_END) else { return rendered };
        let is_in_position = |it: char| it == ':' || it.is_ascii_digit();
        let rest = rest.split(POSITION_END).map(|part| part.trim_start_matches(is_in_position));
        std::iter::once(start).chain(rest).collect()
    }

    /// The labelled lines of one file. The rest is left out, so a report's cost is not the file's size.
    fn excerpt<'a>(&'a self, source: &'a Arc<Source>) -> Element<'a> {
        let labels = self.labels.iter().enumerate();
        let labels = labels.filter(|(_, label)| Arc::ptr_eq(source, &label.location.source));
        let ranges = labels.clone().map(|(_, label)| label.location.span.range());
        let all = ranges.reduce(|a, b| a.start.min(b.start)..a.end.max(b.end)).unwrap_or_default();
        let first = labels.clone().next().map(|(_, label)| &label.location);
        let (whole, text) = (source.lines_around(all.clone()), source.text());
        let start = whole.start.max(text.floor_char_boundary(all.start.saturating_sub(MARGIN)));
        let end = whole.end.min(text.ceil_char_boundary(all.end + MARGIN));
        let annotations = labels.map(|(index, label)| {
            let kind = if index == 0 { AnnotationKind::Primary } else { AnnotationKind::Context };
            let range = label.location.span.range();
            let text = Some(label.text.as_str()).filter(|text| !text.is_empty());
            kind.span(range.start - start..range.end - start).label(text)
        });
        // A lone CR ends a line too, but the renderer knows only LF and CRLF.
        let lines = text[start..end].split("\r\n").map(|part| part.replace('\r', "\n"));
        let snippet = Snippet::source(secrets::mask(Vec::from_iter(lines).join("\r\n")))
            .line_start(source.line(start))
            .annotations(annotations);
        let cut = first.filter(|_| start > whole.start);
        snippet.path(cut.map_or_else(|| source.name(), |at| format!("{at}{POSITION_END}"))).into()
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(&Renderer::plain()))
    }
}
