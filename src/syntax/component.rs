//! Components and interfaces, with their properties and static blocks.

use std::mem;
use std::sync::Arc;

use pest::Parser;

use super::Result;
use super::attribute::{add_missing, name_and_value, next_attribute};
use super::builder::{Builder, Context, Declarations, Form, Origin};
use super::error::{first_token, syntax_error};
use super::grammar::{Grammar, Pair, Parts, Rule};
use super::tree::{Attribute, Block, Component, Expr, ExprKind, Scope, Stmt, StmtKind, Template};
use crate::diagnostic::Span;

/// The attributes that change what a component or property does. Lucee takes none from a comment.
const NOT_ANNOTATIONS: [&str; 9] = [
    "accessors",
    "default",
    "extends",
    "implements",
    "name",
    "output",
    "persistent",
    "synchronized",
    "type",
];

/// Whether the text of a `.cfc` file is tags or script.
pub fn form_of(text: &str) -> Form {
    let preamble = Grammar::parse(Rule::preamble, text).map_or(0, |pairs| pairs.as_str().len());
    let code = &text[preamble..];
    let first = first_token(code).to_ascii_lowercase();
    let script_words = ["component", "interface", "abstract", "final", "import", "pageencoding"];
    let has_tag = || code.to_ascii_lowercase().contains("<cf");
    if code.starts_with('<') || !script_words.contains(&first.as_str()) && has_tag() {
        Form::Tags
    } else {
        Form::Script
    }
}

impl Builder<'_> {
    pub fn inline_component(&mut self, pair: Pair) -> Result<ExprKind> {
        // It is built as if it were a file's own component, whatever stands around it.
        let around = (mem::take(&mut self.contexts), self.component.take());
        let origin = mem::replace(&mut self.origin, Origin::ComponentFile);
        let built = self.script_component(pair, None);
        let template = self.component.take();
        ((self.contexts, self.component), self.origin) = (around, origin);
        built?;
        let mut template = template.expect("a component has just been built");
        template.component.iter_mut().for_each(|component| component.is_inline = true);
        Ok(ExprKind::InlineComponent(Arc::new(template)))
    }

    pub fn script_component(&mut self, pair: Pair, doc_comment: Option<&str>) -> Result<()> {
        let start = self.span(pair.as_str());
        let mut parts = Parts::of(pair);
        let modifier = parts.optional(Rule::component_modifier);
        let word = parts.required().as_str();
        let mut attributes = self.attributes(&mut parts)?;
        let span = start.to(attributes.last().map_or(self.span(word), |last| last.span));
        attributes.extend(modifier.map(|word| self.implied_attribute("modifier", word.as_str())));
        self.add_annotations(&mut attributes, doc_comment);
        let is_interface = word.eq_ignore_ascii_case("interface");
        self.component(is_interface, attributes, span, |this| this.body(parts.required()))
    }

    pub fn component(
        &mut self,
        is_interface: bool,
        attributes: Vec<Attribute>,
        span: Span,
        body: impl FnOnce(&mut Self) -> Result<Block>,
    ) -> Result<()> {
        if self.origin != Origin::ComponentFile || !self.contexts.is_empty() {
            return Err(syntax_error(span, "a component belongs at the top level of a .cfc file"));
        }
        let outside = mem::take(&mut self.declarations);
        let body = self.within(Context::Component, body)?;
        let Declarations { functions, properties, static_body, finals, private_statics } =
            mem::replace(&mut self.declarations, outside);
        let component = Some(Component {
            is_interface,
            attributes,
            properties,
            static_body,
            finals,
            private_statics,
            is_inline: false,
            span,
        });
        let source = self.source.clone();
        // Only a file's first component can be reached by name, so any further one is dropped.
        self.component.get_or_insert(Template {
            source,
            body,
            functions,
            component,
            plain_hash: None,
        });
        Ok(())
    }

    /// Of the statements `outside` a component, only the imports count.
    pub fn finish_component(&mut self, mut outside: Block) -> Result<Template> {
        let Some(template) = self.component.take() else {
            let start = first_token(self.source.text().trim_start());
            return Err(self.error(start, "a .cfc file must hold a component or an interface"));
        };
        let is_import = |it: &Stmt| matches!(&it.kind, StmtKind::Tag(tag) if tag.name.is("import"));
        outside.retain(is_import);
        outside.extend(template.body);
        Ok(Template { body: outside, plain_hash: self.plain_hash, ..template })
    }

    /// `property string id required="true";`
    pub fn script_property(&mut self, pair: Pair, doc_comment: Option<&str>) -> Result<()> {
        let span = self.span(pair.as_str());
        let mut parts = Parts::of(pair);
        let (mut words, mut written) = (vec![], vec![]);
        while let Some(attribute) = next_attribute(&mut parts) {
            match name_and_value(attribute.clone()) {
                (word, None) => words.push((word, attribute)),
                _ => written.push(self.written_attribute(attribute)?),
            }
        }
        let mut attributes = vec![];
        let has = |name| written.iter().any(|attribute| attribute.name.is(name));
        let implied: &[&str] = match words.len() {
            _ if has("name") => &[],
            2.. if !has("type") => &["type", "name"],
            _ => &["name"],
        };
        let mut words = words.into_iter();
        for (name, (word, _)) in implied.iter().zip(&mut words) {
            attributes.push(self.implied_attribute(name, word));
        }
        for (_, flag) in words {
            written.push(self.written_attribute(flag)?);
        }
        add_missing(&mut attributes, written);
        self.add_annotations(&mut attributes, doc_comment);
        self.property(attributes, span)
    }

    pub fn property(&mut self, attributes: Vec<Attribute>, span: Span) -> Result<()> {
        if self.contexts.last() != Some(&Context::Component) {
            return Err(syntax_error(span, "a property belongs directly inside a component"));
        }
        if !attributes.iter().any(|attribute| attribute.name.is("name")) {
            return Err(syntax_error(span, "this property needs a name"));
        }
        self.declarations.properties.push(attributes);
        Ok(())
    }

    pub fn static_block(
        &mut self,
        span: Span,
        body: impl FnOnce(&mut Self) -> Result<Block>,
    ) -> Result<()> {
        if self.contexts.last() != Some(&Context::Component) {
            return Err(syntax_error(span, "a static block belongs directly inside a component"));
        }
        let body = self.within(Context::Static, body)?;
        self.declarations.static_body.extend(body);
        Ok(())
    }

    /// Takes note of `final`, `private` or their kin before an assignment, and says whether that is
    /// supported. Lucee heeds them only on a key of `this` and in a static block.
    pub fn variable_modifier(&mut self, written: &str, statement: &Expr) -> Result<bool> {
        let target = match &statement.kind {
            ExprKind::Assign { target, .. } => target,
            _ => statement,
        };
        let (name, is_of_this) = match &target.kind {
            ExprKind::Variable(site) => (Some(site.name.clone()), false),
            ExprKind::Member { object, site, .. } => {
                (Some(site.name.clone()), matches!(object.kind, ExprKind::Scope(Scope::This)))
            }
            _ => (None, false),
        };
        let word = written.to_ascii_lowercase();
        match (self.contexts.last(), word.as_str()) {
            (Some(Context::Static), "private") => self.declarations.private_statics.extend(name),
            (Some(Context::Component), "final") if is_of_this => {
                self.declarations.finals.extend(name)
            }
            (Some(Context::Component), "private" | "package") => return Ok(!is_of_this),
            (Some(Context::Static | Context::Component), _) => {}
            _ => {
                let message = format!("`{word}` belongs directly inside a component");
                return Err(self.error(written, message));
            }
        }
        Ok(true)
    }

    fn add_annotations(&mut self, attributes: &mut Vec<Attribute>, doc_comment: Option<&str>) {
        let mut annotations = self.annotations(doc_comment);
        annotations.retain(|it| !NOT_ANNOTATIONS.iter().any(|name| it.name.is(name)));
        add_missing(attributes, annotations);
    }
}
