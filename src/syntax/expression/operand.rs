//! Operands: names, literals, `new`, and the lists inside brackets.

use std::borrow::Cow;

use super::operator::Precedence;
use crate::syntax::Result;
use crate::syntax::builder::Builder;
use crate::syntax::error::syntax_error;
use crate::syntax::grammar::{Pair, Parts, Rule, inner, unspaced};
use crate::syntax::tree::{Argument, Expr, ExprKind, Key, New, Scope};
use crate::text::Name;

impl Builder<'_> {
    pub fn operand(&mut self, pair: Pair) -> Result<Expr> {
        let text = pair.as_str();
        let kind = match pair.as_rule() {
            Rule::name => self.word(text),
            Rule::number => {
                ExprKind::Number(text.parse().expect("the grammar's numbers are Rust's"))
            }
            Rule::string => self.string(pair)?,
            Rule::plain_string => self.plain_string(pair),
            Rule::group | Rule::hash => self.expression(inner(pair))?.kind,
            Rule::empty_struct => structure(vec![], true)?,
            Rule::struct_literal => {
                let mut items = self.items(pair)?;
                // `{ a }` is short for `{ a: a }`.
                for item in &mut items {
                    if let (None, ExprKind::Variable(site)) = (&item.name, &item.value.kind) {
                        item.name = Some(Key::Name(site.name.clone()));
                    }
                }
                structure(items, false)?
            }
            Rule::array_literal => {
                let items = self.items(pair)?;
                if items.iter().any(|item| item.name.is_some()) {
                    structure(items, true)?
                } else {
                    ExprKind::Array(items.into_iter().map(|item| item.value).collect())
                }
            }
            Rule::closure => self.closure(pair)?,
            Rule::new => {
                let mut parts = Parts::of(pair);
                let path = self.operand(parts.required())?;
                ExprKind::New(Box::new(New { path, arguments: self.arguments(parts.required())? }))
            }
            Rule::inline_component => self.inline_component(inner(pair))?,
            Rule::path | Rule::new_path => ExprKind::Text(self.literal(&unspaced(text))),
            // Text that needs no quotes where it stands, such as an attribute's value.
            _ => ExprKind::Text(self.literal(text)),
        };
        Ok(Expr::new(kind, self.span(text)))
    }

    fn word(&mut self, word: &str) -> ExprKind {
        if word.eq_ignore_ascii_case("true") {
            ExprKind::Bool(true)
        } else if word.eq_ignore_ascii_case("false") {
            ExprKind::Bool(false)
        } else if word.eq_ignore_ascii_case("null") {
            ExprKind::Null
        } else if let Some(scope) = Scope::named(word) {
            ExprKind::Scope(scope)
        } else {
            ExprKind::Variable(self.name(word).into())
        }
    }

    fn string(&mut self, pair: Pair) -> Result<ExprKind> {
        let quote = &pair.as_str()[..1];
        let mut parts = vec![];
        for part in Parts::of(pair) {
            let text = part.as_str();
            if part.as_rule() == Rule::hash {
                parts.push(self.expression(inner(part))?);
            } else if !text.is_empty() {
                parts.push(self.text(&undouble(&undouble(text, quote), "#"), self.span(text)));
            }
        }
        Ok(match parts.len() {
            0 => ExprKind::Text(self.literal("")),
            1 => parts.remove(0).kind,
            _ => ExprKind::Concat(parts.into_iter().map(|part| self.as_written(part)).collect()),
        })
    }

    fn plain_string(&mut self, pair: Pair) -> ExprKind {
        let quote = &pair.as_str()[..1];
        let text = inner(pair).as_str();
        if self.plain_hash.is_none() {
            self.plain_hash = seeming_interpolation(text).map(|part| self.span(part));
        }
        ExprKind::Text(self.literal(&undouble(text, quote)))
    }

    /// All of a call's arguments must have names, or none. Lucee refuses a mix only when the call is
    /// reached, so the first argument without a name is replaced by a `throw`.
    pub fn arguments(&mut self, list: Pair) -> Result<Vec<Argument>> {
        let mut arguments = self.items(list)?;
        if arguments.iter().any(|argument| argument.name.is_some())
            && let Some(index) = arguments.iter().position(|argument| argument.name.is_none())
        {
            let message = format!(
                "Missing argument name, when using named parameters to a function, all parameters \
                 must be named. Argument at position {} is missing a name.",
                index + 1
            );
            let span = arguments[index].value.span;
            let error = [self.text(&message, span), self.text("expression", span)];
            arguments[index].value = self.builtin_call("throw", error, span);
        }
        Ok(arguments)
    }

    /// The arguments of a call, or the entries of an array or struct.
    fn items(&mut self, list: Pair) -> Result<Vec<Argument>> {
        let mut parts = Parts::of(list);
        let mut items = vec![];
        while let Some(item) = parts.next() {
            items.push(self.item(item, parts.optional(Rule::keyed_value))?);
        }
        Ok(items)
    }

    /// `value`, `name = value`, or `name: value`, whose value the grammar has put in `after_colon`.
    fn item(&mut self, item: Pair, after_colon: Option<Pair>) -> Result<Argument> {
        let mut row = Parts::of(item);
        let first = self.climb(&mut row, Precedence::Conditional)?;
        // The only operator that is looser, and so can be left in the row, is `=`.
        let has_equals = row.next().is_some();
        let value = match after_colon {
            None if has_equals => self.climb(&mut row, Precedence::Assignment)?,
            None => return Ok(Argument { name: None, value: first }),
            Some(value) if has_equals => {
                return Err(self.error(value.as_str(), "expected `,` before this"));
            }
            Some(listener)
                if matches!(first.kind, ExprKind::Call(_))
                    && self.written(&first).ends_with(')') =>
            {
                let kind = ExprKind::Unsupported("a listener on a call");
                let value = Expr::new(kind, self.span(listener.as_str()));
                return Ok(Argument { name: None, value });
            }
            Some(value) => self.expression(inner(value))?,
        };
        Ok(Argument { name: Some(self.key(first)), value })
    }

    /// Reads `a` and `a.b` as names rather than as variables.
    pub fn key(&mut self, expr: Expr) -> Key {
        let mut names = vec![];
        let mut part = &expr;
        while !self.is_quoted(part) {
            match &part.kind {
                ExprKind::Member { object, site, .. } => {
                    names.push(site.name.clone());
                    part = object;
                    continue;
                }
                ExprKind::Index { object, index } => {
                    let written = self.written(index);
                    match &index.kind {
                        ExprKind::Text(text) => names.push(self.name(text)),
                        ExprKind::Number(_) => names.push(self.name(written)),
                        _ => break,
                    }
                    part = object;
                    continue;
                }
                ExprKind::Variable(site) => names.push(site.name.clone()),
                ExprKind::Scope(_) | ExprKind::Null => names.push(self.spelled_name(part)),
                _ => break,
            }
            names.reverse();
            return if names.len() == 1 { Key::Name(names.remove(0)) } else { Key::Path(names) };
        }
        Key::Computed(self.as_written(expr))
    }

    /// A number that goes straight into text keeps its spelling, as on Lucee: `"v" & 1.50` is `v1.50`.
    /// A negative one is computed, and a point always gets a digit on each side.
    pub fn as_written(&self, expr: Expr) -> Expr {
        let written = self.written(&expr).trim_matches(['(', ')', ' ', '+']);
        let is_unsigned = written.starts_with(|c: char| c.is_ascii_digit() || c == '.');
        if !is_unsigned || !matches!(expr.kind, ExprKind::Number(_)) {
            return expr;
        }
        let zero_if = |is_missing| if is_missing { "0" } else { "" };
        let (whole, fraction) =
            (zero_if(written.starts_with('.')), zero_if(written.ends_with('.')));
        self.text(&[whole, written, fraction].concat(), expr.span)
    }

    /// Whether an expression was written as a string. Its node does not say, since `"#x#"` is `x`.
    pub fn is_quoted(&self, expr: &Expr) -> bool {
        let written = self.written(expr);
        written.starts_with(['"', '\'']) && written.ends_with(['"', '\''])
    }

    /// The name of a scope, `null`, `true` or `false`, in the letter case that was written.
    pub fn spelled_name(&mut self, word: &Expr) -> Name {
        let plain = match word.kind {
            ExprKind::Scope(scope) => scope.name(),
            ExprKind::Bool(true) => "true",
            ExprKind::Bool(false) => "false",
            _ => "null",
        };
        let written = self.written(word);
        self.name(if written.eq_ignore_ascii_case(plain) { written } else { plain })
    }
}

fn structure(items: Vec<Argument>, ordered: bool) -> Result<ExprKind> {
    let entry = |Argument { name, value }| match name {
        Some(key) => Ok((key, value)),
        None => Err(syntax_error(value.span, "expected a key and its value, as in `key: value`")),
    };
    Ok(ExprKind::Struct { entries: items.into_iter().map(entry).collect::<Result<_>>()?, ordered })
}

/// Undoes the escape that writes `mark` twice.
pub fn undouble<'t>(text: &'t str, mark: &str) -> Cow<'t, str> {
    if text.contains(mark) { text.replace(&mark.repeat(2), mark).into() } else { text.into() }
}

/// The first `#name#`, `#a.b[1]#` or `#f(a, b)#` in a string. `#fff or #000` is none.
fn seeming_interpolation(text: &str) -> Option<&str> {
    let hashes = || text.match_indices('#').map(|(at, _)| at);
    hashes().zip(hashes().skip(1)).map(|(open, close)| &text[open..=close]).find(|part| {
        let between = &part[1..part.len() - 1];
        let path = between.split(['(', '[']).next().unwrap_or_default();
        let is_arithmetic = |word: &str| matches!(word, "+" | "-" | "*" | "/" | "&" | "?" | "?:");
        let mut words = path.split(' ');
        path.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_' || c == '$')
            && words.next().is_some_and(|word| !word.ends_with([',', ';']))
            && words.next().is_none_or(is_arithmetic)
    })
}
