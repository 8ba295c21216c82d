//! The findings that a code base already has, so that only new ones fail a run.
//!
//! A finding is known by its file, its rule and the text of its line. It therefore stays known when
//! code above it moves, and a second copy of a known line is new.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use super::Rule;
use crate::diagnostic::{Diagnostic, Severity};

/// How often each line is flagged, by file and rule.
type Counts = BTreeMap<String, BTreeMap<String, BTreeMap<String, usize>>>;

pub struct Baseline {
    /// Files are named from the baseline's own folder, so the working folder does not matter.
    folder: PathBuf,
    counts: Counts,
}

impl Baseline {
    pub fn read(path: &Path) -> io::Result<Self> {
        let bytes = std::fs::read(path)?;
        let counts = serde_json::from_str(&encoding_rs::UTF_8.decode(&bytes).0)?;
        Ok(Self { counts, ..Self::empty(path)? })
    }

    /// Whether the file is a baseline, and not just any JSON of the same depth.
    pub fn is_at(path: &Path) -> bool {
        let is_code = |code: &String| {
            Rule::named(code).is_ok() || ["syntax", "encoding", "unknown-rule"].contains(&&**code)
        };
        Self::read(path).is_ok_and(|baseline| {
            baseline.counts.values().all(|rules| !rules.is_empty() && rules.keys().all(is_code))
        })
    }

    /// The text of a baseline at `path` that records the errors and warnings, and how many there are.
    pub fn of(path: &Path, findings: &[Diagnostic]) -> io::Result<(String, usize)> {
        let mut baseline = Self::empty(path)?;
        let failing = findings.iter().filter(|finding| finding.severity != Severity::Note);
        let recorded = failing.filter_map(|it| baseline.count(it).map(|count| *count += 1)).count();
        Ok((serde_json::to_string_pretty(&baseline.counts)? + "\n", recorded))
    }

    /// Removes the findings that are known, and says how many those were.
    pub fn filter(mut self, findings: &mut Vec<Diagnostic>) -> usize {
        let before = findings.len();
        findings.retain(|finding| match self.count(finding) {
            Some(count @ 1..) if finding.severity != Severity::Note => {
                *count -= 1;
                false
            }
            _ => true,
        });
        before - findings.len()
    }

    fn empty(path: &Path) -> io::Result<Self> {
        let mut folder = std::path::absolute(path)?;
        folder.pop();
        Ok(Self { folder: folder.canonicalize()?, counts: Counts::new() })
    }

    fn count(&mut self, finding: &Diagnostic) -> Option<&mut usize> {
        let at = finding.location()?;
        let file = self.name_of(&at.source.path().canonicalize().ok()?);
        let line = at.line_fingerprint();
        let lines = self.counts.entry(file).or_default().entry(finding.code.clone()?).or_default();
        Some(lines.entry(line).or_default())
    }

    fn name_of(&self, file: &Path) -> String {
        let shared = self.folder.iter().zip(file).take_while(|(a, b)| a == b).count();
        let up = self.folder.iter().skip(shared).map(|_| "..".into());
        let down = file.iter().skip(shared).map(|part| part.to_string_lossy());
        up.chain(down).collect::<Vec<_>>().join("/")
    }
}
