//! The parsed files. Each is parsed once for a path, and again only when it changes.

use std::fs;
use std::hash::BuildHasher;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, SystemTime};

use foldhash::HashMap;
use foldhash::quality::FixedState;
use parking_lot::Mutex;

use super::identity::Originals;
use super::paths;
use crate::concurrency;
use crate::diagnostic::{Location, Source, file};
use crate::syntax::tree::Template;
use crate::syntax::{self, Dialect};
use crate::value::Result;

/// File times are coarse, so a file that was changed this recently may change again unmarked.
const TIME_RESOLUTION: Duration = Duration::from_secs(2);

/// What is done to a file after it is parsed. A tool that runs no code passes `Arc::new`.
pub type Prepare = fn(Template) -> Arc<Template>;

pub struct Files {
    pub dialect: Dialect,
    prepare: Prepare,
    originals: Originals,
    /// Each file has its own lock, so that requests wait for one parse of it and for no other file.
    parsed: Mutex<HashMap<PathBuf, Arc<Mutex<Option<Parsed>>>>>,
    pub plain_hash: OnceLock<Location>,
}

struct Parsed {
    stamp: Option<Stamp>,
    checksum: u64,
    /// Where the path led, since a symbolic link can be pointed at a copy. A pipe has none.
    real_path: Option<PathBuf>,
    template: Result<Arc<Template>>,
}

/// When a file was last written, and its length.
type Stamp = (SystemTime, u64);

impl Files {
    pub fn new(dialect: Dialect, prepare: Prepare) -> Self {
        let (originals, parsed, plain_hash) = Default::default();
        Self { dialect, prepare, originals, parsed, plain_hash }
    }

    /// Whether a file has been loaded by just this path.
    pub fn has(&self, path: &Path) -> bool {
        self.parsed.lock().contains_key(path)
    }

    /// The file as it is on disk now.
    pub fn load(&self, path: &Path) -> Result<Arc<Template>> {
        let slot = self.parsed.lock().entry(path.into()).or_default().clone();
        let mut slot = slot.lock();
        let stamp = reliable_stamp(path);
        if let Some(parsed) = slot.as_ref().filter(|it| stamp.is_some() && it.stamp == stamp) {
            return parsed.template.clone();
        }
        let bytes = file::read(path).map_err(|cause| file::unreadable(path, &cause))?;
        let checksum = FixedState::default().hash_one(&bytes);
        let real_path = paths::real(path).ok().filter(|real| real.is_file());
        let is_unchanged = |old: &Parsed| old.checksum == checksum && old.real_path == real_path;
        let template = match slot.take().filter(is_unchanged) {
            Some(unchanged) => unchanged.template,
            None => concurrency::on_os_stack(|| self.parse(path, real_path.as_deref(), &bytes)),
        };
        // There may be the memory to parse it next time.
        if template.as_ref().is_err_and(|error| error.ending.is_some()) {
            return template;
        }
        slot.insert(Parsed { stamp, checksum, real_path, template }).template.clone()
    }

    /// The files that have been parsed so far, by path.
    pub fn sources(&self) -> Vec<Arc<Source>> {
        let slots = Vec::from_iter(self.parsed.lock().values().cloned());
        let source = |slot: &Mutex<Option<Parsed>>| {
            Some(slot.lock().as_ref()?.template.as_ref().ok()?.source.clone())
        };
        let mut sources = Vec::from_iter(slots.iter().filter_map(|slot| source(slot)));
        sources.sort_by(|a, b| a.path().cmp(b.path()));
        sources
    }

    fn parse(&self, path: &Path, real_path: Option<&Path>, bytes: &[u8]) -> Result<Arc<Template>> {
        let mut source = syntax::decode_strictly(path, bytes, self.dialect)?;
        if let Some(real_path) = real_path {
            source = self.originals.identify(source, real_path);
        }
        let template = syntax::parse_file(&source, self.dialect)?;
        if let Some(location) = template.plain_hash.and_then(|span| span.locate()) {
            self.plain_hash.get_or_init(|| location);
        }
        Ok((self.prepare)(template))
    }
}

fn reliable_stamp(path: &Path) -> Option<Stamp> {
    let metadata = fs::metadata(path).ok()?;
    let modified = metadata.modified().ok()?;
    (modified.elapsed().ok()? > TIME_RESOLUTION).then_some((modified, metadata.len()))
}
