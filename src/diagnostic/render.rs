//! A diagnostic as text for a person, and as an annotation for GitHub Actions.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use annotate_snippets::{Annotation, AnnotationKind, Group, Level, Renderer, Snippet};

use super::{Diagnostic, Label, Severity, Source, secrets};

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
        let place = self.location().map_or_else(String::new, |at| {
            format!("file={},line={},col={},", property(&at.source.name()), at.line(), at.column())
        });
        let title = property(self.code.as_deref().unwrap_or("cfmini"));
        let labels = self.labels.iter().filter(|label| !label.text.is_empty());
        let lines: Vec<_> = std::iter::once(self.message.clone())
            .chain(labels.map(|label| format!("{}: {}", label.location, label.text)))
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
            .elements(sources.into_iter().map(|source| self.snippet(source)))
            .elements(footers.map(|(heading, text)| Level::NOTE.with_name(*heading).message(text)));
        renderer.render(&[group])
    }

    /// The labelled lines of one file. The rest is left out, so a report's cost is not the file's size.
    fn snippet<'a>(&'a self, source: &'a Arc<Source>) -> Snippet<'a, Annotation<'a>> {
        let labels = self.labels.iter().enumerate();
        let labels = labels.filter(|(_, label)| Arc::ptr_eq(source, &label.location.source));
        let ranges = labels.clone().map(|(_, label)| label.location.span.range());
        let all = ranges.reduce(|a, b| a.start.min(b.start)..a.end.max(b.end)).unwrap_or_default();
        let Range { start, end } = source.lines_around(all);
        let annotations = labels.map(|(index, label)| {
            let kind = if index == 0 { AnnotationKind::Primary } else { AnnotationKind::Context };
            let range = label.location.span.range();
            let text = Some(label.text.as_str()).filter(|text| !text.is_empty());
            kind.span(range.start - start..range.end - start).label(text)
        });
        // A lone CR ends a line too, but the renderer knows only LF and CRLF.
        let lines = source.text()[start..end].split("\r\n").map(|part| part.replace('\r', "\n"));
        Snippet::source(secrets::mask(Vec::from_iter(lines).join("\r\n")))
            .path(source.name())
            .line_start(source.line(start))
            .annotations(annotations)
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(&Renderer::plain()))
    }
}
