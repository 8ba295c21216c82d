//! Cuts a page into text and tags, and pairs each closing tag with its opening tag.
//!
//! Whether `<cfhttp>` or a custom tag has a body is only known once its closing tag turns up or its
//! parent closes. So the pieces stay in one flat list, where a tag notes how many belong to it.

use compact_str::CompactString;

use crate::diagnostic::Diagnostic;
use crate::limits::ISLAND_DEPTH;
use crate::syntax::Result;
use crate::syntax::attribute::{boolean, name_and_value};
use crate::syntax::builder::Builder;
use crate::syntax::grammar::{Pair, Parts, Rule, inner};
use crate::syntax::tree::Block;

pub enum Piece<'i> {
    /// In output, `#` is still doubled.
    Text {
        text: &'i str,
        in_output: bool,
    },
    Print(Pair<'i>),
    Script {
        pair: Pair<'i>,
        in_output: bool,
    },
    Tag(Opening<'i>),
}

pub struct Opening<'i> {
    pub pair: Pair<'i>,
    /// In lower case and without `cf`.
    pub name: CompactString,
    /// How many of the pieces after this one are its body.
    pub body: Option<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Body {
    Never,
    Optional,
    Required,
}

fn body_of(tag: &str) -> Body {
    match tag {
        "case" | "catch" | "component" | "defaultcase" | "finally" | "function" | "if"
        | "interface" | "lock" | "login" | "loop" | "mail" | "mailpart" | "output"
        | "savecontent" | "script" | "silent" | "static" | "stopwatch" | "switch" | "table"
        | "timer" | "transaction" | "try" | "while" | "xml" => Body::Required,
        "abort" | "application" | "argument" | "associate" | "break" | "continue" | "cookie"
        | "directory" | "else" | "elseif" | "error" | "exit" | "flush" | "httpparam" | "import"
        | "include" | "invokeargument" | "log" | "mailparam" | "object" | "procparam"
        | "procresult" | "property" | "queryparam" | "rethrow" | "retry" | "return" | "set"
        | "sleep" | "throw" => Body::Never,
        _ => Body::Optional,
    }
}

/// A tag that may yet be closed.
struct Unclosed<'i> {
    /// Its place among the pieces.
    index: usize,
    text: &'i str,
    name: CompactString,
    must_close: bool,
    in_output: bool,
    in_transaction: bool,
}

struct Page<'i> {
    pieces: Vec<Piece<'i>>,
    open: Vec<Unclosed<'i>>,
    /// Whether `#` interpolates outside all of its tags.
    in_output: bool,
}

impl Builder<'_> {
    /// The tags between two marks of three backticks in script.
    pub fn island(&mut self, pair: Pair) -> Result<Block> {
        let mark = &pair.as_str()[..3];
        if self.islands == ISLAND_DEPTH {
            return Err(
                self.error(mark, format!("islands of tags nest at most {ISLAND_DEPTH} deep"))
            );
        }
        self.islands += 1;
        let block = self.nested(self.span(mark), |this| this.markup(inner(pair).as_str()));
        self.islands -= 1;
        self.ran_out = false;
        block
    }

    pub fn markup(&mut self, text: &str) -> Result<Block> {
        let mut page = Page { pieces: vec![], open: vec![], in_output: self.script_in_output };
        let mut rest = text;
        while !rest.is_empty() {
            let in_output = page.in_output();
            let run =
                self.read(if in_output { Rule::output_markup } else { Rule::markup }, rest)?;
            let start = rest;
            rest = &rest[run.as_str().len()..];
            for mut pair in Parts::of(run) {
                if pair.as_rule() == Rule::tag_prefix && self.is_imported(pair.as_str()) {
                    let tag = &start[pair.as_span().start()..];
                    pair = inner(self.read(Rule::imported_tag, tag)?);
                    rest = &tag[pair.as_str().len()..];
                }
                match pair.as_rule() {
                    Rule::tag_comment => {}
                    Rule::hash => page.pieces.push(Piece::Print(pair)),
                    Rule::opening_tag => rest = self.open(&mut page, pair, rest)?,
                    Rule::closing_tag => self.close(&mut page, pair)?,
                    _ if self.islands > 0 => page.push_island_text(pair.as_str(), in_output),
                    _ => page.pieces.push(Piece::Text { text: pair.as_str(), in_output }),
                }
            }
        }
        if let Some(open) = page.open.iter().rfind(|open| open.must_close) {
            self.ran_out = true;
            return Err(self.never_closed(open));
        }
        self.pieces(&page.pieces)
    }

    fn is_imported(&self, tag_start: &str) -> bool {
        let prefix = tag_start.trim_matches(['<', '/', ':']);
        self.tag_prefixes.contains(&prefix.to_ascii_lowercase())
    }

    /// Returns what is left of `rest`, since `<cfscript>` takes its body from there.
    fn open<'i>(&mut self, page: &mut Page<'i>, pair: Pair<'i>, rest: &'i str) -> Result<&'i str> {
        let (text, name) = (pair.as_str(), tag_name(&pair).to_ascii_lowercase());
        let name = CompactString::from(name);
        let in_transaction = page.open.last().is_some_and(|parent| parent.in_transaction);
        let in_output = page.in_output() || starts_output(&name, &pair);
        let body = match name.as_str() {
            "transaction" if in_transaction && written(&pair, "action").is_some() => Body::Never,
            name => body_of(name),
        };
        if name == "import" {
            self.tag_prefixes.extend(written(&pair, "prefix").map(str::to_ascii_lowercase));
        }

        let last_part = pair.clone().into_inner().next_back();
        let closes_itself = last_part.is_some_and(|last| last.as_rule() == Rule::self_closing);
        let takes_script = name == "script" && !closes_itself;
        if body != Body::Never && !closes_itself {
            page.open.push(Unclosed {
                index: page.pieces.len(),
                text,
                name: name.clone(),
                must_close: body == Body::Required,
                in_output,
                in_transaction: in_transaction || name == "transaction",
            });
        }
        let body = (closes_itself && body != Body::Never).then_some(0);
        page.pieces.push(Piece::Tag(Opening { pair, name, body }));
        if !takes_script {
            return Ok(rest);
        }
        let script = self.read_script(rest)?;
        let rest = &rest[script.as_str().len()..];
        page.pieces.push(Piece::Script { pair: script, in_output });
        Ok(rest)
    }

    fn close(&mut self, page: &mut Page, pair: Pair) -> Result<()> {
        let (text, name) = (pair.as_str(), tag_name(&pair).to_ascii_lowercase());
        // Tags in between that need no closing tag turn out to have no body.
        let nearest = page.open.iter().rposition(|open| open.name == name || open.must_close);
        let Some(at) = nearest.filter(|&at| page.open[at].name == name) else {
            let is_open = page.open.iter().any(|open| open.name == name);
            return Err(match nearest.map(|at| &page.open[at]) {
                _ if body_of(&name) == Body::Never => {
                    self.error(text, format!("`<cf{name}>` takes no closing tag"))
                }
                Some(inner) if is_open => {
                    let label = format!("expected `</cf{}>` before this", inner.name);
                    Box::new(self.never_closed(inner).label(self.span(text), label))
                }
                inner => {
                    let error = self.error(text, format!("this `{text}` closes nothing"));
                    let Some(inner) = inner else { return Err(error) };
                    Box::new(error.label(self.span(inner.text), "this tag is still open"))
                }
            });
        };
        let (index, end) = (page.open[at].index, page.pieces.len());
        page.open.truncate(at);
        if let Piece::Tag(opening) = &mut page.pieces[index] {
            opening.body = Some(end - index - 1);
        }
        Ok(())
    }

    fn never_closed(&self, open: &Unclosed) -> Box<Diagnostic> {
        self.error(open.text, format!("this `<cf{}>` is never closed", open.name))
    }
}

impl<'i> Page<'i> {
    fn in_output(&self) -> bool {
        self.open.last().map_or(self.in_output, |open| open.in_output)
    }

    /// In an island, six backticks stand for three.
    fn push_island_text(&mut self, text: &'i str, in_output: bool) {
        for part in text.split_inclusive("``````") {
            let text = if part.ends_with("``````") { &part[..part.len() - 3] } else { part };
            self.pieces.push(Piece::Text { text, in_output });
        }
    }
}

/// Whether `#` interpolates in the body of this tag.
fn starts_output(name: &str, tag: &Pair) -> bool {
    match name {
        "output" | "query" | "mail" => true,
        "function" | "component" => written(tag, "output").and_then(boolean) == Some(true),
        _ => false,
    }
}

/// The name of an opening or closing tag, without its `cf`.
pub fn tag_name<'i>(tag: &Pair<'i>) -> &'i str {
    let name = inner(tag.clone()).as_str();
    match name.split_at_checked(2) {
        Some((cf, rest)) if cf.eq_ignore_ascii_case("cf") && !rest.contains(':') => rest,
        _ => name,
    }
}

/// The value of an attribute, as it is written between its quotes.
fn written<'i>(tag: &Pair<'i>, name: &str) -> Option<&'i str> {
    let attributes = Parts::of(tag.clone()).filter(|part| part.as_rule() == Rule::tag_attribute);
    let (_, value) =
        attributes.map(name_and_value).find(|(it, _)| it.eq_ignore_ascii_case(name))?;
    Some(value.map_or("true", |value| value.as_str().trim_matches(['"', '\'', '#', ' '])))
}
