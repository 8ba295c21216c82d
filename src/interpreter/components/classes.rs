//! Finding a component's file, and building its class once per server.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::HashMap;
use parking_lot::Mutex;

use super::accessors::accessors;
use super::{contract, flag, listed_paths, text_attribute};
use crate::concurrency::LockId;
use crate::diagnostic::Span;
use crate::heap::Shared;
use crate::interpreter::{Frame, Host};
use crate::syntax::tree::{self, Access, StmtKind, Template};
use crate::text::Text;
use crate::value::{At, Blueprint, Class, Error, Function, Result, Struct, Value};

/// The classes that one server has loaded, by file.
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
        later.retain(|origin, _| !earlier.contains_key(origin));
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
        let Some(template) = self.find_component_file(path, span)? else {
            return match path.split_once('$') {
                _ if is_lucees_own(path) => {
                    Err(Error::unsupported(format!("the built-in component [{path}]")))
                }
                Some((file, _)) if self.find_component_file(file, span)?.is_some() => {
                    Err(Error::unsupported(format!("the sub-component [{path}]")))
                }
                _ => Ok(None),
            };
        };
        let class = self.class_of(&template, None)?;
        self.context.classes.insert(key, class.clone());
        Ok(Some(class))
    }

    /// Looks beside the running file, then from the root and the mappings, then in the application's
    /// `componentPaths`, then in what it imports.
    fn find_component_file(&mut self, path: &str, span: Span) -> Result<Option<Arc<Template>>> {
        let (host, folder) = (self.host(), self.folder_of(span));
        let find = |path: &str| {
            let path = path.trim().trim_start_matches("cfml:");
            let file = format!(
                "{}.cfc",
                if path.contains('/') { path.into() } else { path.replace('.', "/") }
            );
            match host.template(&file, &folder)? {
                None if !file.starts_with('/') => host.template(&format!("/{file}"), &folder),
                found => Ok(found),
            }
        };
        if let Some(found) = find(path)? {
            return Ok(Some(found));
        }
        for root in component_paths(host.setting("componentPaths")) {
            let file = format!("{}.cfc", path.trim().replace('.', "/"));
            let root = Some(PathBuf::from(&*root))
                .filter(|it| it.is_absolute() && it.is_dir())
                .unwrap_or_else(|| host.expand_path(&root));
            if let Some(found) = host.template(&file, &root)? {
                return Ok(Some(found));
            }
        }
        let own =
            span.locate().and_then(|at| Some(at.source.path().file_name()?.to_str()?.to_owned()));
        let Some(own) = own.and_then(|name| host.template(&name, &folder).ok()?) else {
            return Ok(None);
        };
        let imported = imports(&own).filter_map(|import| {
            let (package, last) = import.rsplit_once('.')?;
            (last == "*" || last.eq_ignore_ascii_case(path))
                .then(|| find(&format!("{package}.{path}")))
        });
        imported.filter_map(Result::transpose).next().transpose()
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
        let _loading = has_statics.then(|| self.hold(LockId::Site(span), span)).transpose()?;
        let mut loaded = self.host().classes().0.lock();
        let is_current = |class: &&Arc<Class>| {
            let Blueprint { template: loaded, parent: loaded_parent, .. } = &*class.blueprint;
            Arc::ptr_eq(loaded, template)
                && loaded_parent.as_ref().map(Arc::as_ptr) == parent.as_ref().map(Arc::as_ptr)
        };
        if let Some(class) = loaded.get(origin).filter(is_current) {
            return Ok(class.clone());
        }
        let statics = Shared::default();
        let mut other_names = dotted_names(file, self.host());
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

        if has_statics && let Err(error) = self.run_static_blocks(&class.blueprint, declaration) {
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
            let found = match self.find_component_file(path, declaration.span)? {
                // `Application.cfc` may extend the one at the root by that same name.
                Some(found) if Arc::ptr_eq(&found, template) => {
                    self.find_component_file(&format!("/{path}"), declaration.span)?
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

/// Each is a path, or a struct with a `physical` one.
fn component_paths(setting: Option<Value>) -> Vec<Text> {
    let entries = match setting {
        Some(Value::Array(entries)) => entries.to_vec(),
        Some(Value::Text(list)) => list.split(',').map(Value::from).collect(),
        _ => vec![],
    };
    let path = |entry: Value| {
        let physical = entry.as_struct().and_then(|parts| parts.get(&"physical".into()));
        physical.unwrap_or(entry).to_text().ok()
    };
    entries.into_iter().filter_map(path).collect()
}

fn imports(template: &Template) -> impl Iterator<Item = &Text> {
    template.body.iter().filter_map(|statement| match &statement.kind {
        StmtKind::Tag(tag) if tag.name.is("import") => text_attribute(&tag.attributes, "path"),
        _ => None,
    })
}

/// The paths that lead to a file from the root and from the mappings, shortest first. There is at
/// least one.
fn dotted_names(file: &Path, host: &dyn Host) -> Vec<String> {
    let file = file.with_extension("");
    let mut paths = Vec::from_iter(file.strip_prefix(host.root()).map(Path::to_owned));
    let mappings = host.setting("mappings");
    for prefix in mappings.iter().flat_map(Value::as_struct).flat_map(|it| it.inspect(usize::MAX)) {
        let prefix = Path::new("/").join(prefix.0.as_str());
        let folder = host.expand_path(&prefix.to_string_lossy());
        paths.extend(file.strip_prefix(folder).map(|rest| prefix.join(rest)));
    }
    if paths.is_empty() {
        paths.push(file);
    }
    let dotted = |path: &PathBuf| {
        let parts =
            path.components().filter(|part| matches!(part, std::path::Component::Normal(_)));
        Vec::from_iter(parts.map(|part| part.as_os_str().to_string_lossy())).join(".")
    };
    let mut names = Vec::from_iter(paths.iter().map(dotted));
    names.sort_by_key(|name| name.matches('.').count());
    names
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
