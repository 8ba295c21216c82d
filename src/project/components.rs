//! From a component's name to its file, and back.

use std::path::{Component, Path, PathBuf};

use super::{Lookup, Resolver, paths};
use crate::syntax::tree::{Attribute, StmtKind, Template};

impl Resolver<'_> {
    /// The file that a name such as `models.User` means in the file `from`. It is looked for beside
    /// that file, then from the mappings and the root, then in the application's `componentPaths`,
    /// and then in what the file imports.
    pub fn component(&self, name: &str, from: Option<&Path>) -> Lookup {
        let folder = from.and_then(Path::parent).unwrap_or(self.project.root());
        if let Some(found) = self.component_by_path(name, folder)? {
            return Ok(Some(found));
        }
        for written in &self.mappings.component_folders {
            let on_disk = Some(PathBuf::from(written)).filter(|it| it.is_absolute() && it.is_dir());
            let folder = on_disk.unwrap_or_else(|| self.expand(written));
            let file = format!("{}.cfc", name.trim().replace('.', "/"));
            if let Some(found) = self.template(&file, &folder)? {
                return Ok(Some(found));
            }
        }
        let importer = from.and_then(|file| file.file_name()?.to_str());
        let importer = importer.and_then(|file| self.project.template_in(folder, file).ok()?);
        for import in importer.as_deref().into_iter().flat_map(imports) {
            if let Some((package, last)) = import.rsplit_once('.')
                && (last == "*" || last.eq_ignore_ascii_case(name))
                && let Some(found) = self.component_by_path(&format!("{package}.{name}"), folder)?
            {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }

    /// The dotted names that lead to a file from the root and from the mappings, shortest first.
    /// There is at least one.
    pub fn component_names(&self, file: &Path) -> Vec<String> {
        let file = file.with_extension("");
        let mut names = Vec::from_iter(paths::below(self.project.root(), &file).map(dotted));
        for prefix in self.mappings.prefixes() {
            let rest = paths::below(&self.expand(&format!("/{prefix}")), &file);
            names.extend(rest.map(|rest| dotted(&Path::new(prefix).join(rest))));
        }
        if names.is_empty() {
            names.push(dotted(&file));
        }
        names.sort_by_key(|name| name.matches('.').count());
        names
    }

    /// Looks in `folder`, and then from the mappings and the root.
    fn component_by_path(&self, name: &str, folder: &Path) -> Lookup {
        let name = name.trim().trim_start_matches("cfml:");
        let has_dotted_folders = !name.contains('/') && !Path::new(name).is_absolute();
        let file = if has_dotted_folders { name.replace('.', "/") } else { name.into() } + ".cfc";
        match self.template(&file, folder)? {
            None if !paths::is_rooted(&file) => self.template(&format!("/{file}"), folder),
            found => Ok(found),
        }
    }
}

fn imports(template: &Template) -> impl Iterator<Item = &str> {
    template.body.iter().filter_map(|statement| match &statement.kind {
        StmtKind::Tag(tag) if tag.name.is("import") => {
            Attribute::find(&tag.attributes, "path")?.value.as_text().map(|path| path.as_str())
        }
        _ => None,
    })
}

fn dotted(path: &Path) -> String {
    let names = path.components().filter(|part| matches!(part, Component::Normal(_)));
    Vec::from_iter(names.map(|name| name.as_os_str().to_string_lossy())).join(".")
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::sync::Arc;

    use super::*;
    use crate::project::{Mappings, Options, Project};
    use crate::syntax::Dialect;

    #[test]
    fn a_component_is_found_without_an_interpreter() {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path();
        let page = root.join("shop/page.cfm");
        for file in ["shop/Cart", "Cart", "lib/deep/Tax", "extra/Coupon", "util/Money"] {
            fs::create_dir_all(root.join(file).parent().unwrap()).unwrap();
            fs::write(root.join(file).with_extension("cfc"), "component {}").unwrap();
        }
        fs::write(&page, "<cfscript>import util.*;</cfscript>").unwrap();
        let project = Project::new(Options {
            root: root.into(),
            root_is_guessed: false,
            follows_edits: false,
            dialect: Dialect::Lucee,
            prepare: Arc::new,
        });
        let mut mappings = Mappings::new(root.into());
        mappings.add("/rates", "lib/deep", root);
        mappings.component_folders.push("/extra".into());
        let resolver = Resolver { project: &project, mappings: &mappings, page_folder: root };

        for (written, names) in [
            ("cart", "shop.Cart"),
            ("/Cart", "Cart"),
            ("../Cart", "Cart"),
            ("LIB.Deep.tax", "rates.Tax lib.deep.Tax"),
            ("rates.Tax", "rates.Tax lib.deep.Tax"),
            ("Coupon", "extra.Coupon"),
            ("Money", "util.Money"),
            ("Tax", ""),
        ] {
            let found = resolver.component(written, Some(&page)).unwrap();
            let found = found.map(|file| resolver.component_names(file.source.path()));
            assert_eq!(found.unwrap_or_default().join(" "), names, "{written}");
        }
    }
}
