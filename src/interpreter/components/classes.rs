//! Building a component's class, once per server.

use std::path::PathBuf;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use parking_lot::Mutex;

use super::accessors::accessors;
use super::{contract, flag, listed_paths};
use crate::concurrency::LockId;
use crate::diagnostic::Span;
use crate::heap::Shared;
use crate::interpreter::Frame;
use crate::project::Lookup;
use crate::syntax::tree::{self, Access, Template};
use crate::text::Text;
use crate::value::{At, Blueprint, Class, Error, Function, Result, Struct, Value};

/// The classes that one server has loaded, by path. Those of one file share their static variables.
#[derive(Default)]
pub struct Classes(Mutex<HashMap<Origin, Arc<Class>>>);

/// A component's file, and for an inline one its offset there.
type Origin = (PathBuf, Option<usize>);

/// A class's parent, and its interfaces.
type Ancestors = (Option<Arc<Class>>, Vec<Arc<Class>>);

/// The classes that were loaded at some time.
pub struct Loaded(HashMap<Origin, Arc<Class>>);

impl Classes {
    pub fn loaded(&self) -> Loaded {
        Loaded(self.0.lock().clone())
    }

    /// Forgets the classes that came after these, so that their static blocks run again.
    pub fn return_to(&self, Loaded(earlier): &Loaded) {
        let mut later = std::mem::replace(&mut *self.0.lock(), earlier.clone());
        let kept: HashSet<_> = earlier.values().map(|it| it.blueprint.statics.address()).collect();
        later.retain(|origin, class| {
            !earlier.contains_key(origin) && !kept.contains(&class.blueprint.statics.address())
        });
        drop(Self(later.into()));
    }

    /// Each class's name and static variables.
    pub fn statics(&self) -> Vec<(String, Struct)> {
        let statics =
            |class: &Arc<Class>| (class.name().into(), Struct::clone(&class.blueprint.statics));
        self.0.lock().values().map(statics).collect()
    }
}

impl Drop for Classes {
    fn drop(&mut self) {
        // A static variable that holds an instance of its own class would keep that class alive.
        self.0.get_mut().values().for_each(|class| class.blueprint.statics.abandon());
    }
}

/// The files that are being loaded, each for the one before it.
pub(super) struct Loading<'a> {
    origin: &'a Origin,
    outer: Option<&'a Loading<'a>>,
}

impl Frame<'_> {
    pub(in crate::interpreter) fn class(&mut self, path: &Text, span: Span) -> Result<Arc<Class>> {
        self.find_class(path, span).and_then(|class| class.ok_or_else(|| not_found(path))).at(span)
    }

    /// The class that a dotted path means where `span` is.
    pub(in crate::interpreter) fn find_class(
        &mut self,
        path: &Text,
        span: Span,
    ) -> Result<Option<Arc<Class>>> {
        let key = (span, path.clone());
        if let Some(class) = self.context.classes.get(&key) {
            return Ok(Some(class.clone()));
        }
        let Some(template) = self.component_file(path, span)? else {
            return match path.split_once('$') {
                _ if is_lucees_own(path) => {
                    Err(Error::unsupported(format!("the built-in component [{path}]")))
                }
                Some((file, _)) if self.component_file(file, span)?.is_some() => {
                    Err(Error::unsupported(format!("the sub-component [{path}]")))
                }
                _ => Ok(None),
            };
        };
        let class = self.class_of(&template, None)?;
        self.context.classes.insert(key, class.clone());
        Ok(Some(class))
    }

    fn component_file(&self, path: &str, span: Span) -> Lookup {
        self.host().component(path, span.locate().as_ref().map(|at| at.source.path()))
    }

    /// The class of a file. It is built anew if the file, or one that it extends, has changed.
    pub(super) fn class_of(
        &mut self,
        template: &Arc<Template>,
        outer: Option<&Loading>,
    ) -> Result<Arc<Class>> {
        let file = template.source.path();
        let Some(declaration) = &template.component else {
            return Err(Error::application(format!(
                "the file [{}] declares no component",
                template.source.name()
            )));
        };
        let offset = declaration.is_inline.then(|| declaration.span.range().start);
        let origin = &(file.to_owned(), offset);
        if std::iter::successors(outer, |loading| loading.outer).any(|it| it.origin == origin) {
            return Err(Error::application(format!(
                "the component [{}] extends itself",
                template.source.name()
            ))
            .at(declaration.span));
        }
        let (parent, interfaces) =
            self.ancestors(template, declaration, &Loading { origin, outer })?;

        // Held until the static block has run, so that no other request sees the class half ready.
        let has_statics = !declaration.static_body.is_empty();
        let span = declaration.span;
        let _loading =
            has_statics.then(|| self.hold(LockId::Site(span.original()), span)).transpose()?;
        let mut loaded = self.host().classes().0.lock();
        let is_current = |class: &&Arc<Class>| {
            let Blueprint { template: loaded, parent: loaded_parent, .. } = &*class.blueprint;
            Arc::ptr_eq(loaded, template)
                && loaded_parent.as_ref().map(Arc::as_ptr) == parent.as_ref().map(Arc::as_ptr)
        };
        if let Some(class) = loaded.get(origin).filter(is_current) {
            return Ok(class.clone());
        }
        let mut others = loaded.iter().filter(|(other, _)| *other != origin);
        let same_file = others.find(|(_, other)| is_same_class(other, span, parent.as_deref()));
        let must_run_statics = has_statics && same_file.is_none();
        let statics =
            same_file.map_or_else(Shared::default, |(_, it)| it.blueprint.statics.clone());
        let mut other_names = self.host().component_names(file);
        if let Some(offset) = offset {
            other_names.iter_mut().for_each(|name| *name += &format!("$inline{offset}"));
        }
        let name = other_names.remove(0);
        let class = Arc::new(build(Blueprint {
            name,
            other_names,
            template: template.clone(),
            parent,
            interfaces,
            statics,
        }));
        contract::check(&class, declaration).at(declaration.span)?;
        loaded.insert(origin.clone(), class.clone());
        drop(loaded);

        if must_run_statics
            && let Err(error) = self.run_static_blocks(&class.blueprint, declaration)
        {
            self.host().classes().0.lock().remove(origin);
            return Err(error);
        }
        Ok(class)
    }

    fn run_static_blocks(
        &mut self,
        home: &Arc<Blueprint>,
        declaration: &tree::Component,
    ) -> Result<()> {
        let page = Frame::page(self.host, self.context, &home.statics, None);
        let mut frame = Frame { home: Some(home), ..page };
        frame.deeper(|frame| frame.block(&declaration.static_body)).map(drop)
    }

    /// What an interface extends counts among its interfaces.
    fn ancestors(
        &mut self,
        template: &Arc<Template>,
        declaration: &tree::Component,
        loading: &Loading,
    ) -> Result<Ancestors> {
        let mut extended = self.related(template, declaration, "extends", loading)?;
        let mut interfaces = self.related(template, declaration, "implements", loading)?;
        if declaration.is_interface {
            interfaces.append(&mut extended);
        }
        Ok((extended.pop(), interfaces))
    }

    /// The classes that an `extends` or `implements` attribute lists.
    fn related(
        &mut self,
        template: &Arc<Template>,
        declaration: &tree::Component,
        attribute: &str,
        loading: &Loading,
    ) -> Result<Vec<Arc<Class>>> {
        let load = |path: &str| {
            let found = match self.component_file(path, declaration.span)? {
                // `Application.cfc` may extend the one at the root by that same name.
                Some(found) if Arc::ptr_eq(&found, template) => {
                    self.component_file(&format!("/{path}"), declaration.span)?
                }
                found => found,
            };
            self.deeper(|frame| {
                frame.class_of(&found.ok_or_else(|| not_found(path))?, Some(loading))
            })
        };
        listed_paths(declaration, attribute).map(load).collect::<Result<_>>().at(declaration.span)
    }
}

pub(in crate::interpreter) fn not_found(path: &str) -> Error {
    Error::expression(format!("invalid component definition, can't find component [{path}]"))
}

fn is_lucees_own(path: &str) -> bool {
    const IMPORTED: [&str; 8] =
        ["administrator", "component", "feed", "ftp", "http", "java", "mail", "query"];
    let path = path.to_lowercase();
    path.starts_with("org.lucee.cfml.") || IMPORTED.contains(&path.as_str())
}

/// Whether `class` has this declaration and this parent, by whichever paths they were loaded.
fn is_same_class(class: &Class, declaration: Span, parent: Option<&Class>) -> bool {
    let statics = |class: &Class| class.blueprint.statics.address();
    let Blueprint { template, parent: own_parent, .. } = &*class.blueprint;
    template.component.as_ref().is_some_and(|own| own.span.original() == declaration.original())
        && own_parent.as_deref().map(statics) == parent.map(statics)
}

fn build(blueprint: Blueprint) -> Class {
    let blueprint = Arc::new(blueprint);
    let inherited = blueprint.parent.iter().flat_map(|parent| parent.methods.iter());
    let inherited = inherited.filter_map(|(key, method)| match method {
        Value::Function(method) => Some((key.clone(), method.clone())),
        _ => None,
    });
    let method = |definition: Arc<tree::Function>| {
        let key = Text::clone(&definition.name.as_ref()?.key);
        Some((key, Function::new(definition, Some(blueprint.clone()), None)))
    };
    let generated = accessors(&blueprint.template).into_iter().filter_map(method);
    let written = blueprint.template.functions.iter().cloned().filter_map(method);
    let methods: crate::value::Methods = inherited.chain(generated).chain(written).collect();
    let public = methods.iter().filter_map(|(key, method)| match method {
        Value::Function(method) if method.definition().access != Access::Private => {
            Some((key.clone(), method.clone()))
        }
        _ => None,
    });
    let mut declaration = blueprint.template.component.iter();
    let is_synchronized = declaration.any(|it| flag(&it.attributes, "synchronized") == Some(true));
    Class { public: public.collect(), methods, blueprint, is_synchronized }
}
