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
        let before = || root.clone().into_inner().flatten().take_while(|pair| !is_error(pair));
        let end = error.as_span().end();
        let open: Vec<_> =
            before().filter(|pair| is_open(pair, end)).filter_map(Opener::of).collect();
        let innermost = open.last();

        let mut report = match innermost {
            Some(opener) if rest.is_empty() || opener.is_cut_short_by(rest) => {
                let message = format!("{} is never closed", opener.description());
                let expected = format!("expected `{}` before this point", opener.closer);
                let at =
                    if rest.is_empty() { last_token(root.as_str()) } else { first_token(rest) };
                let report = self.error(opener.text, message);
                if rest.is_empty() {
                    report.label(self.span(&at[at.len()..]), expected)
                } else {
                    report.label(self.span(at), expected)
                }
            }
            _ => {
                let closer = innermost.map_or("", |opener| opener.closer);
                let expected = expectation(error.as_rule(), closer).unwrap_or_default();
                let (at, found) = match first_token(rest) {
                    "" => (last_token(root.as_str()), "the end of the code".into()),
                    token => (token, describe(token)),
                };
                let report = self.error(at, format!("expected {expected}, but found {found}"));
                match innermost.filter(|_| awaits_closer(error.as_rule())) {
                    Some(opener) => report.label(self.span(opener.text), "opened here"),
                    None => *report,
                }
            }
        };

        if let Some(hash) = open.iter().rfind(|opener| opener.text == "#") {
            if innermost.is_some_and(|opener| opener.text != "#") {
                report = report.label(self.span(hash.text), "this `#` starts an expression");
            }
            return report.help("write `##` for a literal `#`");
        }
        // A string that lacks its closing quote runs on to the opening quote of the next one.
        let runaway = before().filter(is_string).find(|string| {
            let after = &root.as_str()[string.as_span().end()..];
            string.as_str().contains('\n') && !after.is_empty() && {
                let gap = after.len().saturating_sub(rest.len());
                !after[..gap].contains('\n')
            }
        });
        match runaway {
            Some(string) => report.label(
                self.span(&string.as_str()[..1]),
                "this string runs over several lines; is its closing quote missing?",
            ),
            None => report,
        }
    }
}

/// What an `expected_…` rule wanted, or `None` for any other rule.
fn expectation(rule: Rule, closer: &str) -> Option<String> {
    let words = match rule {
        Rule::expected_expression => "an expression",
        Rule::expected_statement => "a statement",
        Rule::expected_statement_end => "an operator, `;` or a new line",
        Rule::expected_name => "a name",
        Rule::expected_value => "a value",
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

fn is_error(pair: &Pair) -> bool {
    expectation(pair.as_rule(), "").is_some()
}

fn awaits_closer(rule: Rule) -> bool {
    matches!(rule, Rule::expected_closing | Rule::expected_more_items | Rule::expected_attribute)
}

fn is_string(pair: &Pair) -> bool {
    matches!(pair.as_rule(), Rule::string | Rule::plain_string)
}

/// Whether a bracketed pair was still open at the error, and so swallowed the text up to its end.
fn is_open(pair: &Pair, end: usize) -> bool {
    pair.as_span().end() == end
        && pair.clone().into_inner().next_back().is_some_and(|last| is_error(&last))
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
        self.closer != ">" && first_token(rest).eq_ignore_ascii_case("</cfscript")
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

fn last_token(text: &str) -> &str {
    let text = text.trim_end();
    &text[text.floor_char_boundary(text.len().saturating_sub(1))..]
}

fn describe(token: &str) -> String {
    match token.chars().next() {
        Some('"' | '\'') => "a string".into(),
        Some(c) if c.is_control() || c.is_whitespace() || !c.is_ascii() && !c.is_alphanumeric() => {
            format!("the character U+{:04X}", c as u32)
        }
        _ => format!("`{token}`"),
    }
}
