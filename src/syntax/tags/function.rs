//! `<cffunction>` and `<cfargument>`.

use super::markup::{Opening, Piece};
use super::siblings;
use crate::diagnostic::Span;
use crate::syntax::Result;
use crate::syntax::attribute::{take, take_constant};
use crate::syntax::builder::{Builder, Context};
use crate::syntax::tree::{Parameter, Stmt, StmtKind, Type};

impl Builder<'_> {
    pub(super) fn function_tag(
        &mut self,
        tag: &Opening,
        body: &[Piece],
        span: Span,
    ) -> Result<Option<Stmt>> {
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
                function.parameters.push(self.argument_tag(argument)?);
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
        Ok(self.declare(function))
    }

    fn argument_tag(&mut self, tag: &Opening) -> Result<Parameter> {
        let span = self.span(tag.pair.as_str());
        let mut metadata = self.tag_attributes(tag)?;
        let name = self.required(&mut metadata, "name", tag)?.constant()?;
        let kind = Type::named(&take_constant(&mut metadata, "type")?.unwrap_or_default());
        let required = take(&mut metadata, "required")
            .map(|it| it.constant_boolean())
            .transpose()?
            .unwrap_or(false);
        let default = take(&mut metadata, "default").map(|it| it.value);
        Ok(Parameter { name: self.name(&name), kind, required, default, metadata, span })
    }
}
