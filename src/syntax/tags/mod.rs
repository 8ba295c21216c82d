//! Pages of tags. `markup` cuts one into pieces, and the rest turns those into statements.

mod flow;
mod function;
mod markup;

use std::mem;

use super::Result;
use super::attribute::{take, take_constant};
use super::builder::{Builder, Context};
use super::error::syntax_error;
use super::expression::undouble;
use super::grammar::{Parts, Rule, inner};
use super::tree::{Attribute, Block, Expr, ExprKind, Stmt, StmtKind};
use crate::diagnostic::Span;
use crate::text::Literal;
use markup::{Opening, Piece, tag_name};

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
                block.push(Stmt { kind: StmtKind::Text { text }, span });
            }
            Piece::Print(hash) => {
                let value = self.expression(inner(hash.clone()))?;
                let value = self.as_written(value);
                let value = self.encoded(value);
                block.push(Stmt { kind: StmtKind::Print(value), span: self.span(hash.as_str()) });
            }
            Piece::Script { pair, in_output } => {
                let outer = mem::replace(&mut self.script_in_output, *in_output);
                block.extend(self.block(Parts::of(pair.clone()))?);
                self.script_in_output = outer;
            }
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
        if matches!(name, "script" | "try" | "static") {
            no_more(self.tag_attributes(tag)?, tag)?;
        }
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
            "function" => block.extend(self.function_tag(tag, body, span)?),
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
        let mut attributes = self.tag_attributes(tag)?;
        let outer = self.encode_for.clone();
        // A computed one stays on the tag, which refuses it as unsupported if it is reached.
        let is_constant = |it: &Attribute| it.name.is("encodeFor") && it.value.as_text().is_some();
        if tag.name == "output"
            && attributes.iter().any(is_constant)
            && let Some(target) = take_constant(&mut attributes, "encodeFor")?
        {
            self.encode_for = Some(target).filter(|it| !it.is_empty());
        }
        let body = |this: &mut Self| tag.body.map(|_| this.pieces(body)).transpose();
        let built = self.tag(tag_name(&tag.pair), attributes, span, body);
        self.encode_for = outer;
        built
    }

    /// Inside `<cfoutput encodeFor="html">`, `#x#` means `#esapiEncode("html", x)#`.
    fn encoded(&mut self, value: Expr) -> Expr {
        let span = value.span;
        let Some(target) = self.encode_for.as_ref().map(|it| self.text(it, span)) else {
            return value;
        };
        self.builtin_call("esapiEncode", [target, value], span)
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

    /// The expression in `<cfset …>` and its like. Left out, it is false.
    fn tag_value(&mut self, tag: &Opening) -> Result<Expr> {
        let missing = Expr::new(ExprKind::Bool(false), self.span(tag.pair.as_str()));
        Ok(self.optional_tag_value(tag)?.unwrap_or(missing))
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
}

fn after_name<'i>(tag: &Opening<'i>) -> Parts<'i> {
    let mut parts = Parts::of(tag.pair.clone());
    parts.next();
    parts
}

/// Refuses the attributes that are left once the known ones have been taken.
fn no_more(attributes: Vec<Attribute>, tag: &Opening) -> Result<()> {
    let Some(extra) = attributes.first() else { return Ok(()) };
    let message = format!("`<cf{}>` takes no attribute `{}` here", tag.name, extra.name);
    Err(syntax_error(extra.span, message))
}
