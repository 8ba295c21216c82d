//! Tags. Each is declared once, and runs the same whether it was written as a tag or in script.

pub(super) mod control;
mod custom;
mod database;
mod lock;
mod loops;
mod objects;
mod output;
pub(super) mod request;
mod rows;
pub(super) mod thread;

use super::arguments::FewValues;
use super::flow::Flow;
use super::{Args, Frame, Signature};
use crate::syntax::tree::{Attribute, Binding, Expr, Stmt, Tag};
use crate::text::{Name, Text};
use crate::value::{At, Error, Result, Struct, Value};

const FAMILIES: &[&[Definition]] = &[
    lock::TAGS,
    loops::TAGS,
    output::TAGS,
    control::TAGS,
    thread::TAGS,
    objects::TAGS,
    request::TAGS,
    database::TAGS,
    custom::TAGS,
];

const MOST_ATTRIBUTES: usize = 24;

type Attributes = FewValues<MOST_ATTRIBUTES>;

type Run = fn(&mut Frame, &Tag, &Args) -> Result<Flow>;

pub(super) struct Definition {
    pub signature: Signature,
    /// The attributes that name a variable for the tag to read or assign.
    pub targets: &'static [&'static str],
    /// The attribute that the tag evaluates itself, and only if it needs it.
    deferred: Option<&'static str>,
    run: Run,
}

/// Declares a tag, without its `cf`, and its required and optional attributes.
const fn tag(
    name: &'static str,
    required: &'static [&'static str],
    optional: &'static [&'static str],
    run: Run,
) -> Definition {
    assert!(required.len() + optional.len() <= MOST_ATTRIBUTES);
    Definition {
        signature: Signature { name, required, optional, open: false, is_tag: true },
        targets: &[],
        deferred: None,
        run,
    }
}

impl Definition {
    const fn targets(mut self, targets: &'static [&'static str]) -> Self {
        self.targets = targets;
        self
    }

    const fn defers(mut self, attribute: &'static str) -> Self {
        self.deferred = Some(attribute);
        self
    }

    fn is_deferred(&self, attribute: &Name) -> bool {
        self.deferred.is_some_and(|name| attribute.is(name))
    }

    pub fn bind_attribute(&self, name: &Name) -> Binding {
        let index = self.signature.position(&name.key).filter(|_| !self.is_deferred(name));
        index.map(|index| index as u16)
    }

    /// Lets it take attributes of any other name.
    const fn open(mut self) -> Self {
        self.signature.open = true;
        self
    }
}

/// The tags that are part of the grammar, and so are not declared with the others.
const SYNTAX_TAGS: [&str; 16] = [
    "argument",
    "break",
    "case",
    "catch",
    "continue",
    "defaultcase",
    "else",
    "elseif",
    "finally",
    "function",
    "if",
    "return",
    "script",
    "set",
    "switch",
    "try",
];

/// Every tag that is supported, without its `cf`.
pub fn names() -> impl Iterator<Item = &'static str> {
    FAMILIES
        .iter()
        .copied()
        .flatten()
        .map(|tag| tag.signature.name)
        .filter(|&name| name != custom::BY_NAME)
        .chain(SYNTAX_TAGS)
}

/// Whether a supported tag declares an attribute of this name.
pub fn has_attribute(tag: &str, attribute: &str) -> bool {
    bind(&Name::new(tag)).is_some_and(|it| definition(it).signature.position(attribute).is_some())
}

/// A binding holds the family in its high byte and the place in that family in its low byte.
pub(super) fn bind(name: &Name) -> Binding {
    let name = if name.key.starts_with(custom::BY_NAME) { custom::BY_NAME } else { &name.key };
    FAMILIES.iter().zip(0..).find_map(|(family, high)| {
        let low = family.iter().position(|tag| tag.signature.name.eq_ignore_ascii_case(name))?;
        Some(u16::from_be_bytes([high, low as u8]))
    })
}

#[inline]
pub(super) fn definition(binding: u16) -> &'static Definition {
    let [family, place] = binding.to_be_bytes().map(usize::from);
    &FAMILIES[family][place]
}

impl Frame<'_> {
    #[inline(never)]
    pub(super) fn tag(&mut self, tag: &Tag) -> Result<Flow> {
        let Some(binding) = tag.binding else { return Err(unknown_tag(tag)) };
        // Nested tags take more stack than the smallest has in reserve.
        self.check_stack()?;
        let definition = definition(binding);
        if tag.attributes.is_empty() {
            return self.run_tag(tag, definition, &[], &[]);
        }
        let mut values = Attributes::default();
        for (done, attribute) in tag.attributes.iter().enumerate() {
            let Some(index) = attribute.binding else {
                return self.tag_with_others(tag, definition, &mut values, &tag.attributes[done..]);
            };
            values.set(index.into(), self.eval_literal_or_any(&attribute.value)?);
        }
        self.run_tag(tag, definition, values.as_slice(), &[])
    }

    /// Goes on from an attribute that the tag does not declare, or evaluates itself.
    #[inline(never)]
    fn tag_with_others(
        &mut self,
        tag: &Tag,
        definition: &'static Definition,
        values: &mut Attributes,
        attributes: &[Attribute],
    ) -> Result<Flow> {
        let mut others = Vec::new();
        for Attribute { name, value, binding, .. } in attributes {
            match binding {
                Some(index) => values.set((*index).into(), self.eval(value)?),
                None if definition.is_deferred(name) => {}
                None => others.push((Text::clone(&name.spelled), self.eval(value)?)),
            }
        }
        place_others(tag, &definition.signature, values, &mut others)?;
        self.run_tag(tag, definition, values.as_slice(), &others)
    }

    #[inline(always)]
    fn run_tag(
        &mut self,
        tag: &Tag,
        Definition { signature, run, .. }: &'static Definition,
        values: &[Value],
        others: &[(Text, Value)],
    ) -> Result<Flow> {
        self.enter_site(&tag.span);
        let args = Args { signature, values, others };
        if let Some(missing) =
            (0..signature.required.len()).find(|&index| args.value(index).is_null())
        {
            return Err(missing_attribute(signature.name, signature.required[missing]).at(tag.span));
        }
        run(self, tag, &args).at(&tag.span)
    }
}

/// Spreads an `attributeCollection`, and refuses attributes that the tag does not have.
fn place_others(
    tag: &Tag,
    signature: &Signature,
    values: &mut Attributes,
    others: &mut Vec<(Text, Value)>,
) -> Result<()> {
    if let Some(index) =
        others.iter().position(|(name, _)| name.eq_ignore_ascii_case("attributeCollection"))
    {
        let collection: Struct =
            super::FromValue::from_value(&others.remove(index).1).at(tag.span)?;
        for (name, value) in collection.entries().into_iter().rev() {
            match signature.position(&name) {
                Some(index) if values.as_slice().get(index).is_none_or(Value::is_null) => {
                    values.set(index, value)
                }
                Some(_) => {}
                None if value.is_null() => {}
                None => others.insert(0, (name, value)),
            }
        }
    }
    match others.first().filter(|_| !signature.open) {
        None => Ok(()),
        Some((name, _)) => {
            let span = tag.attribute(name).map_or(tag.span, |attribute| attribute.span);
            let what = format!("the attribute [{name}] of the tag [cf{}]", signature.name);
            Err(Error::unsupported(what).suggest(name, signature.names()).at(span))
        }
    }
}

#[cold]
fn unknown_tag(tag: &Tag) -> Error {
    let name = tag.name.spelled.to_lowercase();
    let name = if name.contains(':') { name } else { format!("cf{name}") };
    Error::unsupported(format!("the tag [{name}]"))
        .suggest(&name, names().map(|name| format!("cf{name}")))
        .at(tag.span)
}

#[cold]
fn missing_attribute(tag: &str, attribute: &str) -> Error {
    Error::application(format!("attribute [{attribute}] is required for tag [{tag}]"))
}

fn body(tag: &Tag) -> &[Stmt] {
    tag.body.as_deref().unwrap_or_default()
}

/// A variable that an attribute names.
enum Target<'t> {
    Resolved(&'t Expr),
    Computed(Text),
}

impl<'t> Target<'t> {
    /// The variable that the attribute at `index` names, if that attribute was given.
    #[inline(always)]
    fn of(tag: &'t Tag, args: &Args, index: usize) -> Result<Option<Self>> {
        if args.value(index).is_null() {
            return Ok(None);
        }
        let is_it = |attribute: &&Attribute| attribute.binding == Some(index as u16);
        Ok(match tag.attributes.iter().find(is_it).and_then(|it| it.target.as_ref()) {
            Some(target) => Some(Self::Resolved(target)),
            None => Some(args.get::<Text>(index)?).filter(|it| !it.is_empty()).map(Self::Computed),
        })
    }

    #[inline(always)]
    fn assign(&self, frame: &mut Frame, value: impl Into<Value>) -> Result<()> {
        match self {
            Self::Resolved(target) => frame.assign(target, value.into()),
            Self::Computed(path) => frame.assign_path(path, value.into()),
        }
    }

    fn find(&self, frame: &mut Frame) -> Result<Option<Value>> {
        match self {
            Self::Resolved(target) => frame.probe(target),
            Self::Computed(path) => frame.find_path(path),
        }
    }
}
