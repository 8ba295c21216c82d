//! Finds the CFML files under some paths, and checks them in parallel.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use ignore::{Walk, WalkBuilder};
use rayon::prelude::*;

use super::facts::literal::is_modern;
use super::facts::{Root, Word};
use super::{Options, check_source, gather};
use crate::concurrency;
use crate::diagnostic::{Diagnostic, Severity, Source, Span, file, repository};
use crate::project::paths;
use crate::syntax::tree::Scope;

#[derive(Default)]
pub struct Report {
    pub files: usize,
    /// By file, then by position.
    pub findings: Vec<Diagnostic>,
    /// What could not be read. The other files are checked all the same.
    pub failures: Vec<Diagnostic>,
}

pub fn check_paths(paths: &[PathBuf], options: Options) -> io::Result<Report> {
    let mut report = Report::default();
    let files = find_files(paths, &mut report.failures);
    let results: Vec<_> = concurrency::workers()?.install(|| {
        let modern = files_in_local_mode(&files, options);
        let options_for = |real: &Path| Options { local_mode: modern.contains(real), ..options };
        files.par_iter().map(|(real, shown)| check_file(shown, options_for(real))).collect()
    });
    for result in results {
        match result {
            Ok(refusal) if refusal.iter().any(Diagnostic::is_about_memory) => {
                report.failures.extend(refusal)
            }
            Ok(findings) => {
                report.files += 1;
                report.findings.extend(findings);
            }
            Err(failure) => report.failures.push(*failure),
        }
    }
    Ok(report)
}

/// Each file's path as it is shown, by its real path, which sorts the files and finds duplicates.
fn find_files(paths: &[PathBuf], failures: &mut Vec<Diagnostic>) -> BTreeMap<PathBuf, PathBuf> {
    let mut files = BTreeMap::new();
    for root in paths {
        let real_root = match root.canonicalize() {
            Ok(real_root) => real_root,
            Err(error) => {
                failures.push(*file::unreadable(root, &error));
                continue;
            }
        };
        if !real_root.is_dir() {
            files.entry(real_root).or_insert_with(|| root.clone());
            continue;
        }
        for entry in walk(&real_root) {
            match entry {
                Ok(entry) if paths::is_cfml(entry.path()) && entry.path().is_file() => {
                    let real = entry.into_path();
                    let path = root.join(real.strip_prefix(&real_root).unwrap_or(&real));
                    files.entry(real).or_insert(path.strip_prefix(".").unwrap_or(&path).into());
                }
                Ok(_) => {}
                Err(error) => failures.push(Diagnostic::error(format!("cannot read {error}"))),
            }
        }
    }
    files
}

/// Walks a folder as git would. The same tree must give the same result everywhere, so a user's global
/// ignores do not count, nor do those above the repository or, if there is none, the working folder.
fn walk(folder: &Path) -> Walk {
    let here = std::env::current_dir().and_then(|it| it.canonicalize()).unwrap_or_default();
    let repository = repository::root(folder);
    let top = repository.unwrap_or(if folder.starts_with(&here) { &here } else { folder });
    let above = Vec::from_iter(folder.ancestors().skip(1).take_while(|it| it.starts_with(top)));
    let mut walk = WalkBuilder::new(folder);
    walk.parents(false).require_git(false).git_global(false);
    for parent in above.into_iter().rev() {
        for name in [".git/info/exclude", ".gitignore", ".ignore"] {
            // Most of these files do not exist.
            let _ = walk.current_dir(parent).add_ignore(parent.join(name));
        }
    }
    walk.build()
}

fn read(path: &Path, options: Options) -> Result<(Arc<Source>, Option<Span>), Box<Diagnostic>> {
    let bytes = file::read(path).map_err(|cause| file::unreadable(path, &cause))?;
    crate::syntax::decode(path, &bytes, options.dialect)
}

/// Whether a good part of it is NULs, as when UTF-16 or UTF-32 is read as UTF-8.
fn is_wide(text: &str) -> bool {
    text.matches('\0').count() > text.len() / 8
}

fn check_file(path: &Path, options: Options) -> Result<Vec<Diagnostic>, Box<Diagnostic>> {
    let (source, invalid) = read(path, options)?;
    // As UTF-8, UTF-16 without its mark holds no tags at all, and would pass for clean.
    if let Some(span) = invalid.filter(|_| is_wide(source.text())) {
        let report = Diagnostic::error("this file is not valid text, so it was not checked");
        let help = "save it as UTF-8, or as UTF-16 with a byte order mark";
        return Ok(vec![report.code("encoding").at(span).help(help)]);
    }
    let encoding = invalid.map(|span| {
        Diagnostic::new(Severity::Note, "this file is not UTF-8, so some characters were misread")
            .code("encoding")
            .label(span, "the first of them")
            .help("save it as UTF-8, or declare its `pageEncoding`")
    });
    Ok(encoding.into_iter().chain(check_source(&source, options)).collect())
}

/// The files whose nearest `Application.cfc` turns `localMode` on.
fn files_in_local_mode<'f>(
    files: &'f BTreeMap<PathBuf, PathBuf>,
    options: Options,
) -> HashSet<&'f Path> {
    let mut settings = HashMap::default();
    let mut applies = |file: &&'f Path| {
        let nearest = file.ancestors().skip(1).find_map(|folder| {
            *settings.entry(folder).or_insert_with(|| {
                let (source, _) =
                    read(&paths::entry(folder, &["Application.cfc"])?, options).ok()?;
                Some(sets_local_mode(&source, options))
            })
        });
        nearest.unwrap_or(options.local_mode)
    };
    files.keys().map(PathBuf::as_path).filter(|file| applies(file)).collect()
}

fn sets_local_mode(source: &Arc<Source>, options: Options) -> bool {
    let setting = "localMode";
    Word(source.text()).contains(setting)
        && crate::syntax::parse_file(source, options.dialect).is_ok_and(|template| {
            let facts = gather::gather(&template, options.dialect, false);
            let mut writes = facts.writes((Root::Scope(Scope::This), Word(setting)));
            writes.any(|write| write.value.is_some_and(is_modern))
        })
}
