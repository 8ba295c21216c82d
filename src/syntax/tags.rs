//! From the pieces of a page to statements.

use std::mem;

use super::Result;
use super::attribute::{boolean, name_and_value, next_attribute, take};
use super::builder::{Builder, Context};
use super::error::syntax_error;
use super::function::unsupported;
use super::grammar::{Pair, Parts, Rule, inner};
use super::markup::{Opening, Piece, tag_name};
use super::operand::undouble;
use super::script::{switch, while_loop};
use super::tree::{
    Attribute, Block, Case, Catch, Expr, ExprKind, Loop, Parameter, Stmt, StmtKind, Try, Type,
};
use crate::diagnostic::Span;
use crate::text::Literal;

/// Splits pieces at their top level, so that each run is one piece and its body.
fn siblings<'p, 'i>(mut pieces: &'p [Piece<'i>]) -> impl Iterator<Item = &'p [Piece<'i>]> {
    std::iter::from_fn(move || {
        let length = match pieces.first()? {
            Piece::Tag(tag) => 1 + tag.body.unwrap_or(0),
            // Only comments lie between neighbouring texts.
            Piece::Text { .. } => pieces.iter().take_while(|it| it.text().is_some()).count(),
            _ => 1,
        };
        pieces.split_off(..length)
    })
}

impl<'i> Piece<'i> {
    fn text(&self) -> Option<&'i str> {
        if let Self::Text { text, .. } = self { Some(text) } else { None }
    }

    fn tag_among(&self, names: &[&str]) -> Option<&Opening<'i>> {
        match self {
            Self::Tag(tag) if names.contains(&tag.name.as_str()) => Some(tag),
            _ => None,
        }
    }
}

impl Builder<'_> {
    pub fn pieces(&mut self, pieces: &[Piece]) -> Result<Block> {
        let mut block = vec![];
        for run in siblings(pieces) {
            self.piece(run, &mut block)?;
        }
        Ok(block)
    }

    fn piece(&mut self, run: &[Piece], block: &mut Block) -> Result<()> {
        match &run[0] {
            &Piece::Text { text: first, in_output } => {
                let (mut text, mut span) = (String::new(), self.span(first));
                for part in run.iter().filter_map(Piece::text) {
                    text += &if in_output { undouble(part, "#") } else { part.into() };
                    span = span.to(self.span(part));
                }
                let text = Literal::new(&text);
                block.push(Stmt { kind: StmtKind::Text { text, in_output }, span });
            }
            Piece::Print(hash) => {
                let value = self.expression(inner(hash.clone()))?;
                block.push(Stmt { kind: StmtKind::Print(value), span: self.span(hash.as_str()) });
            }
            Piece::Script(script) => block.extend(self.block(Parts::of(script.clone()))?),
            Piece::Tag(tag) => {
                let span = self.span(tag.pair.as_str());
                self.nested(span, |this| this.element(tag, &run[1..], span, block))?;
            }
        }
        Ok(())
    }

    fn element(
        &mut self,
        tag: &Opening,
        body: &[Piece],
        span: Span,
        block: &mut Block,
    ) -> Result<()> {
        let misplaced = |parent: &str| {
            let message = format!("`<cf{}>` belongs directly inside `<cf{parent}>`", tag.name);
            Err(syntax_error(span, message))
        };
        let name = tag.name.as_str();
        match name {
            "script" => block.extend(self.pieces(body)?),
            "set" => block.push(Stmt { kind: StmtKind::Expr(self.tag_value(tag)?), span }),
            "return" => {
                block.push(Stmt { kind: StmtKind::Return(self.optional_tag_value(tag)?), span });
            }
            "if" => block.push(self.if_tag(tag, body, span)?),
            "switch" => block.push(self.switch_tag(tag, body, span)?),
            "try" => block.push(self.within(Context::Try, |this| this.try_tag(body, span))?),
            "loop" | "while" => block.push(self.loop_tag(tag, body, span)?),
            "break" | "continue" | "rethrow" => block.push(self.jump_tag(tag, span)?),
            "function" => self.function_tag(tag, body, span)?,
            "component" | "interface" => {
                let attributes = self.tag_attributes(tag)?;
                self.component(name == "interface", attributes, span, |this| this.pieces(body))?;
            }
            "property" => {
                let attributes = self.tag_attributes(tag)?;
                self.property(attributes, span)?;
            }
            "static" => self.static_block(span, |this| this.pieces(body))?,
            "else" | "elseif" => return misplaced("if"),
            "case" | "defaultcase" => return misplaced("switch"),
            "catch" | "finally" => return misplaced("try"),
            "argument" => return misplaced("function"),
            _ => block.push(self.general_tag(tag, body, span)?),
        }
        Ok(())
    }

    fn general_tag(&mut self, tag: &Opening, body: &[Piece], span: Span) -> Result<Stmt> {
        let attributes = self.tag_attributes(tag)?;
        let body = |this: &mut Self| tag.body.map(|_| this.pieces(body)).transpose();
        self.tag(tag_name(&tag.pair), attributes, span, body)
    }

    fn tag_attributes(&mut self, tag: &Opening) -> Result<Vec<Attribute>> {
        let mut parts = after_name(tag);
        let unnamed = parts.optional(Rule::string).or_else(|| parts.optional(Rule::hash));
        let mut attributes = self.attributes(&mut parts)?;
        if let Some(value) = unnamed {
            let value = self.operand(value)?;
            attributes.insert(0, self.unnamed_attribute(&tag.name, value)?);
        }
        Ok(attributes)
    }

    fn optional_tag_value(&mut self, tag: &Opening) -> Result<Option<Expr>> {
        after_name(tag).optional(Rule::tag_expression).map(|it| self.expression(it)).transpose()
    }

    /// The expression in `<cfset …>` and its like.
    fn tag_value(&mut self, tag: &Opening) -> Result<Expr> {
        let missing = || format!("`<cf{}>` needs an expression", tag.name);
        self.optional_tag_value(tag)?.ok_or_else(|| self.error(tag.pair.as_str(), missing()))
    }

    fn required(
        &self,
        attributes: &mut Vec<Attribute>,
        name: &str,
        tag: &Opening,
    ) -> Result<Attribute> {
        let missing = || format!("`<cf{}>` needs the attribute `{name}`", tag.name);
        take(attributes, name).ok_or_else(|| self.error(tag.pair.as_str(), missing()))
    }

    fn if_tag(&mut self, tag: &Opening, body: &[Piece], span: Span) -> Result<Stmt> {
        let mut branches = vec![];
        let (mut condition, mut block) = (Some(self.tag_value(tag)?), vec![]);
        for run in siblings(body) {
            let Some(next) = run[0].tag_among(&["else", "elseif"]) else {
                self.piece(run, &mut block)?;
                continue;
            };
            let Some(finished) = condition.take() else {
                return Err(self.error(next.pair.as_str(), "no branch can follow `<cfelse>`"));
            };
            branches.push((finished, mem::take(&mut block)));
            if next.name == "elseif" {
                condition = Some(self.tag_value(next)?);
            } else {
                no_more(self.tag_attributes(next)?, next)?;
            }
        }
        if let Some(last) = condition {
            branches.push((last, mem::take(&mut block)));
        }
        Ok(Stmt { kind: StmtKind::If { branches, otherwise: block }, span })
    }

    fn switch_tag(&mut self, tag: &Opening, body: &[Piece], span: Span) -> Result<Stmt> {
        let mut attributes = self.tag_attributes(tag)?;
        let subject = self.required(&mut attributes, "expression", tag)?.value;
        no_more(attributes, tag)?;
        let mut cases = vec![];
        for run in siblings(body) {
            let case = match &run[0] {
                Piece::Tag(case) if matches!(case.name.as_str(), "case" | "defaultcase") => case,
                Piece::Tag(other) => {
                    let message =
                        "only `<cfcase>` and `<cfdefaultcase>` belong inside `<cfswitch>`";
                    return Err(self.error(other.pair.as_str(), message));
                }
                _ => continue,
            };
            let mut attributes = self.tag_attributes(case)?;
            let (mut value, mut delimiters) = (None, None);
            if case.name == "case" {
                value = Some(self.required(&mut attributes, "value", case)?.value);
                let given = take(&mut attributes, "delimiters")
                    .or_else(|| take(&mut attributes, "delimiter"));
                delimiters = Some(given.map_or_else(|| self.text(",", span), |it| it.value));
            }
            no_more(attributes, case)?;
            cases.push(Case {
                value,
                delimiters,
                body: self.pieces(&run[1..])?,
                ends_switch: true,
            });
        }
        switch(subject, cases, span)
    }

    fn try_tag(&mut self, body: &[Piece], span: Span) -> Result<Stmt> {
        let mut attempt = Try { body: vec![], catches: vec![], finally: vec![] };
        for run in siblings(body) {
            match run[0].tag_among(&["catch", "finally"]) {
                None => self.piece(run, &mut attempt.body)?,
                Some(tag) if tag.name == "catch" => {
                    attempt.catches.push(self.catch_tag(tag, &run[1..])?);
                }
                Some(_) => attempt.finally.extend(self.pieces(&run[1..])?),
            }
        }
        Ok(Stmt { kind: StmtKind::Try(Box::new(attempt)), span })
    }

    fn catch_tag(&mut self, tag: &Opening, body: &[Piece]) -> Result<Catch> {
        let span = self.span(tag.pair.as_str());
        let mut attributes = self.tag_attributes(tag)?;
        let mut named = |attribute, default: &str| -> Result<_> {
            let given = take(&mut attributes, attribute).map(|it| it.constant()).transpose()?;
            Ok(self.name(given.as_deref().unwrap_or(default)))
        };
        let kind = named("type", "any")?;
        let target = Expr { kind: ExprKind::Variable(named("name", "cfcatch")?.into()), span };
        Ok(Catch { kind, target, body: self.pieces(body)?, span })
    }

    fn loop_tag(&mut self, tag: &Opening, body: &[Piece], span: Span) -> Result<Stmt> {
        let mut parts = after_name(tag);
        let (mut condition, mut others) = (None, vec![]);
        while let Some(attribute) = next_attribute(&mut parts) {
            match name_and_value(attribute.clone()) {
                (name, Some(value)) if name.eq_ignore_ascii_case("condition") => {
                    condition = Some(value);
                }
                _ => others.push(attribute),
            }
        }
        let condition = match condition {
            Some(value) => self.loop_condition(value)?,
            None if tag.name == "while" => self.tag_value(tag)?,
            None => return self.general_tag(tag, body, span),
        };
        let mut others =
            others.into_iter().map(|it| self.written_attribute(it)).collect::<Result<Vec<_>>>()?;
        let label = take(&mut others, "label").map(|label| label.constant()).transpose()?;
        let label = label.map(|label| self.name(&label));
        no_more(others, tag)?;
        let body = self.within(Context::Loop(label.clone()), |this| this.pieces(body))?;
        let kind = while_loop(condition);
        Ok(Stmt { kind: StmtKind::Loop(Box::new(Loop { label, kind, body })), span })
    }

    /// The text between the quotes is itself an expression.
    fn loop_condition(&mut self, value: Pair) -> Result<Expr> {
        let text = value.as_str();
        let code = match value.as_rule() {
            Rule::string => undouble(&text[1..text.len() - 1], &text[..1]),
            _ => text.into(),
        };
        let place = self.span(text);
        let outer = mem::replace(&mut self.copied_from, place);
        let read = self.read(Rule::loop_condition, &code);
        self.ran_out = false;
        let condition = self.expression(inner(read?));
        self.copied_from = outer;
        condition
    }

    fn jump_tag(&mut self, tag: &Opening, span: Span) -> Result<Stmt> {
        // The label may be written as `<cfbreak outer>`, `<cfbreak "outer">` or in full.
        let label = match self.tag_attributes(tag)?.pop() {
            Some(label) if label.name.is("label") => Some(self.name(&label.constant()?)),
            other => other.map(|word| word.name),
        };
        self.jump(&tag.name, label, span)
    }

    fn function_tag(&mut self, tag: &Opening, body: &[Piece], span: Span) -> Result<()> {
        let mut function = self.blank_function(span);
        let mut attributes = self.tag_attributes(tag)?;
        let name = self.required(&mut attributes, "name", tag)?.constant()?;
        function.name = Some(self.name(&name));
        self.configure(&mut function, attributes)?;
        let (mut block, mut has_text) = (vec![], false);
        // White space up to the last `<cfargument>` is not written, unless other text is there too.
        let mut last_argument = 0;
        for run in siblings(body) {
            if let Some(argument) = run[0].tag_among(&["argument"]) {
                function.parameters.push(self.argument_tag(argument, &mut block)?);
                last_argument = if has_text { 0 } else { block.len() };
            } else {
                has_text |= matches!(run[0], Piece::Print(_))
                    || run[0].text().is_some()
                        && run.iter().filter_map(Piece::text).any(|text| !text.trim().is_empty());
                self.within(Context::Function, |this| this.piece(run, &mut block))?;
            }
        }
        let is_text = |it: &mut Stmt| matches!(it.kind, StmtKind::Text { .. });
        block.extract_if(..last_argument, is_text).for_each(drop);
        function.body = block;
        self.declare(function)
    }

    fn argument_tag(&mut self, tag: &Opening, block: &mut Block) -> Result<Parameter> {
        let span = self.span(tag.pair.as_str());
        let mut metadata = self.tag_attributes(tag)?;
        let name = self.required(&mut metadata, "name", tag)?.constant()?;
        let kind = take(&mut metadata, "type").map(|kind| kind.constant()).transpose()?;
        let kind = Type::named(&kind.unwrap_or_default());
        let required = match take(&mut metadata, "required") {
            Some(computed) if computed.constant().is_err() => {
                block.push(unsupported("a computed `required` attribute", computed.span));
                false
            }
            given => given.map(|it| it.constant_boolean()).transpose()?.unwrap_or(false),
        };
        let default = take(&mut metadata, "default").map(|it| typed_default(it.value, &kind));
        Ok(Parameter { name: self.name(&name), kind, required, default, metadata, span })
    }
}

fn after_name<'i>(tag: &Opening<'i>) -> Parts<'i> {
    let mut parts = Parts::of(tag.pair.clone());
    parts.next();
    parts
}

fn no_more(attributes: Vec<Attribute>, tag: &Opening) -> Result<()> {
    let Some(extra) = attributes.first() else { return Ok(()) };
    let message = format!("`<cf{}>` takes no attribute `{}` here", tag.name, extra.name);
    Err(syntax_error(extra.span, message))
}

/// `default="1"` is a number for a numeric argument, and `default="yes"` a boolean for a boolean.
fn typed_default(default: Expr, kind: &Type) -> Expr {
    let typed = default.as_text().and_then(|text| match (kind, text.parse::<f64>()) {
        (Type::Numeric, Ok(number)) if number.is_finite() => Some(ExprKind::Number(number)),
        (Type::Boolean, Err(_)) => boolean(text).map(ExprKind::Bool),
        _ => None,
    });
    Expr { kind: typed.unwrap_or(default.kind), span: default.span }
}
