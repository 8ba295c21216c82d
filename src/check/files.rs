//! Finds the CFML files under some paths, and checks them in parallel.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use ignore::WalkBuilder;
use rayon::prelude::*;

use super::facts::literal::is_modern;
use super::facts::{Root, Word};
use super::{Options, check_source, gather};
use crate::concurrency;
use crate::diagnostic::{Diagnostic, Severity, Source, Span, file};
use crate::server::paths;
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
    for (result, path) in results.into_iter().zip(files.values()) {
        match result {
            Ok(refusal) if refusal.iter().any(Diagnostic::is_about_memory) => {
                report.failures.extend(refusal)
            }
            Ok(findings) => {
                report.files += 1;
                report.findings.extend(findings);
            }
            Err(error) => report.failures.push(*file::unreadable(path, &error)),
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
        // The same tree must give the same result everywhere, so a user's global ignores do not count.
        for entry in WalkBuilder::new(root).require_git(false).git_global(false).build() {
            match entry {
                Ok(entry) if paths::is_cfml(entry.path()) && entry.path().is_file() => {
                    let path = entry.path();
                    let real = real_root.join(path.strip_prefix(root).unwrap_or(path));
                    files
                        .entry(real)
                        .or_insert_with(|| path.strip_prefix(".").unwrap_or(path).into());
                }
                Ok(_) => {}
                Err(error) => failures.push(Diagnostic::error(format!("cannot read {error}"))),
            }
        }
    }
    files
}

fn read(path: &Path) -> io::Result<(Arc<Source>, Option<Span>)> {
    Ok(Source::decode(path, &file::read(path)?))
}

/// Whether a good part of it is NULs, as when UTF-16 or UTF-32 is read as UTF-8.
fn is_wide(text: &str) -> bool {
    text.matches('\0').count() > text.len() / 8
}

fn check_file(path: &Path, options: Options) -> io::Result<Vec<Diagnostic>> {
    let (source, invalid) = read(path)?;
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
            .help("save it as UTF-8")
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
                let (source, _) = read(&paths::entry(folder, &["Application.cfc"])?).ok()?;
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
