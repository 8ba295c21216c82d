//! Source files, and positions in them.

use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, LazyLock, OnceLock, Weak};

use foldhash::HashMap;
use parking_lot::Mutex;

/// The sources that are alive, by id, so that a [`Span`] can stay a few plain numbers.
static SOURCES: LazyLock<Mutex<HashMap<u32, Weak<Source>>>> = LazyLock::new(Default::default);

/// Set in the id of an alias, so that any other span is known to be an original without a lookup.
const ALIAS_BIT: u32 = 1;

pub struct Source {
    id: u32,
    path: PathBuf,
    text: String,
    line_starts: OnceLock<Vec<usize>>,
    /// For an alias, the same file as it was first read, by another path.
    original: Option<Arc<Source>>,
}

impl Source {
    pub fn new(path: impl Into<PathBuf>, text: impl Into<String>) -> Arc<Self> {
        Self::register(path.into(), text.into(), None)
    }

    /// The same file, as it is reached by another path.
    pub fn alias(self: Arc<Self>, path: &Path) -> Arc<Self> {
        Self::register(path.into(), self.text.clone(), self.original.clone().or(Some(self)))
    }

    /// Whether both are one version of one file, by whichever paths.
    pub fn is_same_file(&self, other: &Self) -> bool {
        self.original_id() == other.original_id()
    }

    fn original_id(&self) -> u32 {
        self.original.as_ref().map_or(self.id, |original| original.id)
    }

    fn register(path: PathBuf, text: String, original: Option<Arc<Self>>) -> Arc<Self> {
        static NEXT_ID: AtomicU32 = AtomicU32::new(2);
        let mark = if original.is_some() { ALIAS_BIT } else { 0 };
        let id = NEXT_ID.fetch_add(2, Ordering::Relaxed) | mark;
        let source = Arc::new(Self { id, path, text, line_starts: OnceLock::new(), original });
        SOURCES.lock().insert(id, Arc::downgrade(&source));
        source
    }

    /// Whether any source that is loaded has this word, in just these letters.
    pub fn any_mentions(word: &str) -> bool {
        let sources = Vec::from_iter(SOURCES.lock().values().filter_map(Weak::upgrade));
        let is_apart = |c: char| !c.is_alphanumeric() && c != '_';
        sources
            .iter()
            .any(|it| it.text.contains(word) && it.text.split(is_apart).any(|own| own == word))
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The path as messages show it: relative to the working folder, where it lies inside that.
    pub fn name(&self) -> String {
        static HERE: LazyLock<PathBuf> =
            LazyLock::new(|| std::env::current_dir().unwrap_or_default());
        self.path.strip_prefix(&*HERE).unwrap_or(&self.path).display().to_string()
    }

    /// The shortest end of the path that no other loaded file shares.
    pub fn short_name(&self) -> String {
        // The last holder of a source takes the lock to drop it, so none is upgraded under the lock.
        let loaded: Vec<_> = SOURCES.lock().values().cloned().collect();
        let others = loaded.iter().filter_map(Weak::upgrade).filter(|it| it.path != self.path);
        let shared = others.map(|other| {
            self.path.iter().rev().zip(other.path.iter().rev()).take_while(|(a, b)| a == b).count()
        });
        let dropped = self.path.iter().count().saturating_sub(shared.max().unwrap_or(0) + 1);
        self.path.iter().skip(dropped).collect::<PathBuf>().display().to_string()
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn span(&self, bytes: Range<usize>) -> Span {
        Span { source: self.id, start: bytes.start as u32, end: bytes.end as u32 }
    }

    /// The 1-based line of a byte offset.
    pub fn line(&self, offset: usize) -> usize {
        self.line_starts().partition_point(|&start| start <= offset)
    }

    /// The 1-based column of a byte offset, in characters.
    pub fn column(&self, offset: usize) -> usize {
        self.text[self.line_starts()[self.line(offset) - 1]..offset].chars().count() + 1
    }

    /// The bytes of the whole lines that `bytes` touches.
    pub fn lines_around(&self, bytes: Range<usize>) -> Range<usize> {
        let starts = self.line_starts();
        let end = starts.get(self.line(bytes.end)).copied().unwrap_or(self.text.len());
        starts[self.line(bytes.start) - 1]..end
    }

    fn line_starts(&self) -> &[usize] {
        self.line_starts.get_or_init(|| {
            let bytes = self.text.as_bytes();
            let ends = memchr::memchr2_iter(b'\n', b'\r', bytes)
                .filter(|&at| !bytes[at..].starts_with(b"\r\n"));
            std::iter::once(0).chain(ends.map(|at| at + 1)).collect()
        })
    }
}

impl Drop for Source {
    fn drop(&mut self) {
        SOURCES.lock().remove(&self.id);
    }
}

impl fmt::Debug for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.path.fmt(f)
    }
}

/// A range of bytes in some source. The default span points nowhere.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    source: u32,
    start: u32,
    end: u32,
}

impl Span {
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// Whether it points at code. What the engine does of its own accord has the default span.
    pub fn is_in_source(self) -> bool {
        self != Self::default()
    }

    pub fn contains(self, inner: Self) -> bool {
        self.source == inner.source && self.start <= inner.start && inner.end <= self.end
    }

    /// From the start of this span to the end of `last`.
    pub fn to(self, last: Self) -> Self {
        Self { end: last.end, ..self }
    }

    /// The same place, in a form that is equal for every path to its file.
    #[inline]
    pub fn original(self) -> Self {
        if self.source & ALIAS_BIT == 0 {
            return self;
        }
        self.locate().map_or(self, |at| Self { source: at.source.original_id(), ..self })
    }

    /// Finds the source, unless the span points nowhere or its source has been dropped.
    pub fn locate(self) -> Option<Location> {
        let source = SOURCES.lock().get(&self.source)?.upgrade()?;
        Some(Location { source, span: self })
    }
}

/// A span that keeps its source alive. It displays as `file:line:column`.
#[derive(Clone, Debug)]
pub struct Location {
    pub source: Arc<Source>,
    pub span: Span,
}

impl Location {
    pub fn line(&self) -> usize {
        self.source.line(self.span.range().start)
    }

    pub fn column(&self) -> usize {
        self.source.column(self.span.range().start)
    }

    pub fn text(&self) -> &str {
        &self.source.text[self.span.range()]
    }

    /// The whole of the line on which it starts, with stars for any secret.
    pub fn line_text(&self) -> String {
        super::secrets::mask(self.whole_line().into())
    }

    /// The same line as a baseline file knows it, which no release may change.
    pub fn line_fingerprint(&self) -> String {
        let line = super::secrets::mask_passwords(self.whole_line().into());
        line.split_whitespace().collect::<Vec<_>>().join(" ")
    }

    fn whole_line(&self) -> &str {
        let start = self.span.range().start;
        &self.source.text[self.source.lines_around(start..start)]
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.source.name(), self.line(), self.column())
    }
}
