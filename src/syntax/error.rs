//! Runs the grammar, and puts what it could not read into CFML's words.
//!
//! The grammar does not fail on bad input: it marks the place with an `expected_…` pair. The first
//! such pair is the error, and the pairs around it say what was still open.

use pest::Parser;
use pest::error::InputLocation;

use super::Result;
use super::builder::{Builder, too_deep};
use super::grammar::{Grammar, Pair, Rule, inner};
use crate::diagnostic::{Diagnostic, Span};

pub fn syntax_error(at: Span, message: impl Into<String>) -> Box<Diagnostic> {
    Box::new(Diagnostic::error(message).code("syntax").at(at))
}

impl Builder<'_> {
    /// Reads as much from the start of `text` as the rule takes.
    pub fn read<'i>(&mut self, rule: Rule, text: &'i str) -> Result<Pair<'i>> {
        let mut pairs = Grammar::parse(rule, text).map_err(|error| {
            // Only pest's stack guard makes a rule fail.
            let (InputLocation::Pos(at) | InputLocation::Span((at, _))) = error.location;
            too_deep(self.span(first_token(&text[at..])))
        })?;
        let pair = pairs.next().expect("an entry rule is not silent");
        self.survey(&pair);
        // An error swallows the rest of the text.
        if pair.as_str().len() == text.len()
            && let Some(error) = pair.clone().into_inner().flatten().find(is_error)
        {
            return Err(Box::new(self.explain(&pair, &error)));
        }
        Ok(pair)
    }

    fn explain(&mut self, root: &Pair, error: &Pair) -> Diagnostic {
        let rest = error.as_str();
        if let Some(opener) = ["/*", "<!---"].iter().find(|opener| rest.starts_with(**opener)) {
            self.ran_out = true;
            return *self.error(&rest[..opener.len()], "this comment is never closed");
        }
        self.ran_out = rest.is_empty();
        let open: Vec<_> = before_error(root).filter(is_open).filter_map(Opener::of).collect();
        let report = match open.last() {
            Some(opener) if opener.is_cut_short_by(rest) => self.never_closed_before(opener, rest),
            innermost => self.unexpected(root.as_str(), error, innermost),
        };

        if let Some(hash) = open.iter().rposition(|opener| opener.text == "#") {
            let report = report.help("write `##` for a literal `#`");
            if hash + 1 == open.len() {
                return report;
            }
            return report.label(self.span(open[hash].text), "this `#` starts an expression");
        }
        let Some(string) = runaway_string(root, error) else { return report };
        let question = "this string runs over several lines; is its closing quote missing?";
        report.label(self.span(&string.as_str()[..1]), question)
    }

    fn never_closed_before(&self, opener: &Opener, rest: &str) -> Diagnostic {
        let closer = opener.closer;
        let report = self.error(opener.text, format!("{} is never closed", opener.description()));
        match first_token(rest) {
            "" => report.note(format!("the code ends where `{closer}` is still expected")),
            end => report.label(self.span(end), format!("expected `{closer}` before this")),
        }
    }

    fn unexpected(&self, text: &str, error: &Pair, innermost: Option<&Opener>) -> Diagnostic {
        let closer = innermost.map_or("", |opener| opener.closer);
        let expected = expectation(error.as_rule(), closer).unwrap_or_default();
        let (at, found) = match first_token(error.as_str()) {
            "" => (last_character(text), "the end of the code".into()),
            token => (token, describe(token)),
        };
        let report = self.error(at, format!("expected {expected}, but found {found}"));
        match innermost.filter(|_| awaits_closer(error.as_rule())) {
            Some(opener) => report.label(self.span(opener.text), "opened here"),
            None => *report,
        }
    }
}

fn before_error<'i>(root: &Pair<'i>) -> impl Iterator<Item = Pair<'i>> {
    root.clone().into_inner().flatten().take_while(|pair| !is_error(pair))
}

/// A string that began on an earlier line and ends on that of the error. One that lacks its closing
/// quote looks like this, since it runs on to the opening quote of the next.
fn runaway_string<'i>(root: &Pair<'i>, error: &Pair) -> Option<Pair<'i>> {
    let read = &root.as_str()[..error.as_span().start()];
    let last_line = read.rfind('\n').unwrap_or(0);
    before_error(root).filter(is_string).find(|string| {
        string.as_span().start() < last_line
            && (last_line..=read.len()).contains(&string.as_span().end())
            && !is_open(string)
    })
}

/// What an `expected_…` rule wanted, or `None` for any other rule.
fn expectation(rule: Rule, closer: &str) -> Option<String> {
    let words = match rule {
        Rule::expected_expression => "an expression",
        Rule::expected_statement => "a statement",
        Rule::expected_statement_end => "an operator, `;` or a new line",
        Rule::expected_name => "a name",
        Rule::expected_operator => "an operator",
        Rule::expected_colon => "`:`",
        Rule::expected_semicolon => "`;`",
        Rule::expected_in => "`;` or `in`",
        Rule::expected_while => "`while (…)` after the body of `do`",
        Rule::expected_catch => "`catch` or `finally` after the body of `try`",
        Rule::expected_arguments => "`(`",
        Rule::expected_block => "`{`",
        Rule::expected_arrow => "`=>` after the parameters",
        Rule::expected_case => "`case`, `default` or `}`",
        Rule::expected_closing => return Some(format!("`{closer}`")),
        Rule::expected_more_items => return Some(format!("`,` or `{closer}`")),
        Rule::expected_attribute => return Some(format!("an attribute or `{closer}`")),
        _ => return None,
    };
    Some(words.into())
}

pub fn is_error(pair: &Pair) -> bool {
    expectation(pair.as_rule(), "").is_some()
}

fn awaits_closer(rule: Rule) -> bool {
    matches!(rule, Rule::expected_closing | Rule::expected_more_items | Rule::expected_attribute)
}

fn is_string(pair: &Pair) -> bool {
    matches!(pair.as_rule(), Rule::string | Rule::plain_string)
}

/// Whether a bracketed pair was still open at the error, and so has an error for its closer.
fn is_open(pair: &Pair) -> bool {
    pair.clone().into_inner().next_back().is_some_and(|last| is_error(&last))
}

/// The start of something that must be closed.
struct Opener<'i> {
    text: &'i str,
    closer: &'static str,
}

impl<'i> Opener<'i> {
    fn of(pair: Pair<'i>) -> Option<Self> {
        let text = pair.as_str();
        let (length, closer) = match pair.as_rule() {
            Rule::group
            | Rule::arguments
            | Rule::parameters
            | Rule::condition
            | Rule::for_head
            | Rule::catch_head
            | Rule::call_attributes => (1, ")"),
            Rule::index | Rule::array_literal => (1, "]"),
            Rule::block | Rule::cases | Rule::struct_literal | Rule::java_body => (1, "}"),
            Rule::string | Rule::plain_string => {
                (1, if text.starts_with('"') { "\"" } else { "'" })
            }
            Rule::hash => (1, "#"),
            Rule::island => (3, "```"),
            Rule::opening_tag => (1 + inner(pair).as_str().len(), ">"),
            Rule::closing_tag => (2 + inner(pair).as_str().len(), ">"),
            _ => return None,
        };
        Some(Self { text: &text[..length], closer })
    }

    fn is_cut_short_by(&self, rest: &str) -> bool {
        rest.is_empty()
            || self.closer != ">" && first_token(rest).eq_ignore_ascii_case("</cfscript")
    }

    fn description(&self) -> String {
        match self.closer {
            "\"" | "'" => "this string".into(),
            "```" => "this island of tags".into(),
            _ => format!("this `{}`", self.text),
        }
    }
}

/// The word, the start of a tag or the single character that the text begins with.
pub fn first_token(text: &str) -> &str {
    let word = text.strip_prefix("</").or_else(|| text.strip_prefix('<')).unwrap_or(text);
    let after = word.trim_start_matches(|c: char| c.is_alphanumeric() || c == '_');
    let length = if after.len() < word.len() { text.len() - after.len() } else { 1 };
    &text[..text.ceil_char_boundary(length.min(text.len()))]
}

fn last_character(text: &str) -> &str {
    let text = text.trim_end();
    &text[text.floor_char_boundary(text.len().saturating_sub(1))..]
}

fn describe(token: &str) -> String {
    match token.chars().next() {
        Some('"' | '\'') => "a string".into(),
        Some(c) if c.is_control() || c.is_whitespace() || !c.is_ascii() && !c.is_alphanumeric() => {
            // These come with code that is copied from a web page or a word processor.
            let name = match c {
                '\u{A0}' | '\u{202F}' => ", a no-break space in place of a plain one",
                '\u{200B}'..='\u{200D}' | '\u{2060}' | '\u{FEFF}' => ", which is invisible",
                '‘' | '’' | '“' | '”' => ", a curly quote in place of a straight one",
                '–' | '—' | '−' => ", a dash in place of `-`",
                _ => "",
            };
            format!("the character U+{:04X}{name}", c as u32)
        }
        _ => format!("`{token}`"),
    }
}
