//! The parsed files. Each is parsed once, and again only when its bytes change.

use std::fs;
use std::hash::BuildHasher;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, SystemTime};

use foldhash::HashMap;
use foldhash::quality::FixedState;
use parking_lot::Mutex;

use crate::diagnostic::{Location, Source, file};
use crate::syntax::tree::Template;
use crate::syntax::{self, Dialect};
use crate::value::Result;
use crate::{concurrency, interpreter};

/// File times are coarse, so a file that was changed this recently may change again unmarked.
const SETTLING: Duration = Duration::from_secs(2);

pub struct Files {
    pub dialect: Dialect,
    /// Each file has its own lock, so that requests wait for one parse of it and for no other file.
    parsed: Mutex<HashMap<PathBuf, Arc<Mutex<Option<Parsed>>>>>,
    pub plain_hash: OnceLock<Location>,
}

struct Parsed {
    stamp: Option<Stamp>,
    checksum: u64,
    template: Result<Arc<Template>>,
}

/// When a file was last written, and its length.
type Stamp = (SystemTime, u64);

impl Files {
    pub fn new(dialect: Dialect) -> Self {
        Self { dialect, parsed: Mutex::default(), plain_hash: OnceLock::new() }
    }

    /// The file as it is on disk now.
    pub fn load(&self, path: &Path) -> Result<Arc<Template>> {
        let slot = self.parsed.lock().entry(path.into()).or_default().clone();
        let mut slot = slot.lock();
        let stamp = settled_stamp(path);
        if let Some(parsed) = slot.as_ref().filter(|it| stamp.is_some() && it.stamp == stamp) {
            return parsed.template.clone();
        }
        let bytes = file::read(path).map_err(|cause| file::unreadable(path, &cause))?;
        let checksum = FixedState::default().hash_one(&bytes);
        let template = match slot.take().filter(|parsed| parsed.checksum == checksum) {
            Some(unchanged) => unchanged.template,
            None => concurrency::on_os_stack(|| self.parse(path, &bytes)),
        };
        // There may be the memory to parse it next time.
        if template.as_ref().is_err_and(|error| error.ending.is_some()) {
            return template;
        }
        slot.insert(Parsed { stamp, checksum, template }).template.clone()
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

    fn parse(&self, path: &Path, bytes: &[u8]) -> Result<Arc<Template>> {
        let source = syntax::decode_strictly(path, bytes, self.dialect)?;
        let template = syntax::parse_file(&source, self.dialect)?;
        if let Some(location) = template.plain_hash.and_then(|span| span.locate()) {
            self.plain_hash.get_or_init(|| location);
        }
        Ok(interpreter::prepare(template))
    }
}

fn settled_stamp(path: &Path) -> Option<Stamp> {
    let metadata = fs::metadata(path).ok()?;
    let modified = metadata.modified().ok()?;
    (modified.elapsed().ok()? > SETTLING).then_some((modified, metadata.len()))
}
