//! Compiled patterns, and each thread's cache of them.

use std::cell::RefCell;
use std::hash::{Hash, Hasher};
use std::ops::Range;
use std::rc::Rc;

use fancy_regex::{BytesMode, CompileError, Regex, RegexBuilder, RegexInput};
use foldhash::HashMap;
use smallvec::{SmallVec, smallvec};

use super::translate::{Options, Subject, Syntax, translate};
use crate::interpreter::Frame;
use crate::limits;
use crate::text::Text;
use crate::value::{Error, Result};

/// Past this size, counting is better than an automaton, although that never backtracks.
const PLAIN_AUTOMATON_BYTES: usize = 10 << 20;

/// The bytes of a whole match, and then of each group that took part in it.
pub type Groups = SmallVec<[Option<Range<usize>>; 4]>;

pub struct Pattern {
    regex: Regex,
    syntax: Syntax,
    class: Option<Class>,
}

/// A pattern such as `\s+` or `[^0-9]`. Many are, and a table finds them several times faster than
/// an automaton does.
struct Class {
    /// By first byte. `None` beyond ASCII, where that does not settle it.
    members: [Option<bool>; 256],
    /// The other characters that have been met.
    others: RefCell<HashMap<char, bool>>,
    repeats: bool,
}

#[derive(PartialEq, Eq)]
struct Wanted {
    source: Text,
    options: Options,
    subject: Subject,
}

/// A literal remembers its hash, so finding its pattern does not read it twice.
impl Hash for Wanted {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u32(self.source.key_hash());
    }
}

thread_local! {
    static CACHE: RefCell<HashMap<Wanted, Rc<Pattern>>> = RefCell::default();
}

impl Pattern {
    /// The pattern, made for searching texts of the same kind as this one.
    pub fn get(source: &Text, options: Options, text: &Text) -> Result<Rc<Self>> {
        let wanted = Wanted { source: source.clone(), options, subject: Subject::of(text) };
        CACHE.with_borrow_mut(|cache| {
            if let Some(pattern) = cache.get(&wanted) {
                return Ok(pattern.clone());
            }
            let pattern = Rc::new(Self::compile(source, options, wanted.subject)?);
            if cache.len() >= limits::CACHED_PATTERNS {
                cache.clear();
            }
            cache.insert(wanted, pattern.clone());
            Ok(pattern)
        })
    }

    #[cold]
    fn compile(source: &str, options: Options, subject: Subject) -> Result<Self> {
        if source.len() > limits::PATTERN_BYTES {
            let limit = limits::PATTERN_BYTES >> 10;
            return Err(Error::application(format!(
                "the regular expression is longer than the limit of {limit} KiB"
            )));
        }
        let malformed = |why: &dyn std::fmt::Display| {
            let kind = match options.syntax {
                Syntax::Perl => "org.apache.oro.text.regex.MalformedPatternException",
                Syntax::Java => "java.util.regex.PatternSyntaxException",
            };
            Error::new(kind, format!("the regular expression [{source}] is invalid: {why}"))
        };
        let translated = translate(source, options, subject).map_err(|why| malformed(&why))?;
        let is_ascii = subject.is_ascii && !translated.needs_unicode;
        let build = |source: &str, most_bytes| {
            RegexBuilder::new(source)
                .case_insensitive(options.ignores_case)
                .multi_line(options.multiline)
                .dot_matches_new_line(options.dot_all)
                .bytes_mode(if is_ascii { BytesMode::Ascii } else { BytesMode::Unicode })
                .backtrack_limit(limits::BACKTRACKS)
                .delegate_size_limit(most_bytes)
                .build()
        };
        let regex = match build(&translated.source, PLAIN_AUTOMATON_BYTES) {
            Err(error) if is_too_large(&error) => {
                build(&translated.with_counters(), limits::AUTOMATON_BYTES)
            }
            built => built,
        };
        let regex = regex.map_err(|error| match error {
            // Its position is one in the translated pattern.
            fancy_regex::Error::ParseError(_, why) => malformed(&why),
            _ if is_too_large(&error) => Error::application(format!(
                "the regular expression needs more than the limit of {} MiB",
                limits::AUTOMATON_BYTES >> 20
            )),
            other => malformed(&other),
        })?;
        let is_member = |byte| matches!(regex.is_match(&[byte as u8][..]), Ok(true));
        let class = translated.lone_class.map(|repeats| Class {
            members: std::array::from_fn(|byte| (byte < 128).then(|| is_member(byte))),
            others: RefCell::default(),
            repeats,
        });
        Ok(Self { regex, syntax: options.syntax, class })
    }

    /// The bytes of the first match at or after the byte `from`.
    #[inline(always)]
    pub fn find(&self, text: &str, from: usize) -> Result<Option<Range<usize>>> {
        match &self.class {
            Some(class) => Ok(class.find(&self.regex, text, from)),
            None => Ok(self.regex.find_from_pos(text, from).map_err(runaway)?.map(|m| m.range())),
        }
    }

    #[inline]
    pub fn matches<'a>(&'a self, text: &'a str, from: usize) -> Matches<'a> {
        Matches { pattern: self, text, from: Some(from), last_end: None }
    }

    /// The groups of a match that was found before.
    pub fn groups(&self, text: &str, whole: Range<usize>) -> Result<Groups> {
        if self.group_count() == 1 {
            return Ok(smallvec![Some(whole)]);
        }
        let input = RegexInput::new(text).from_pos(whole.start).anchored(true);
        let captures = self.regex.captures_input(input).map_err(runaway)?;
        Ok(captures.iter().flat_map(|all| all.iter()).map(|group| Some(group?.range())).collect())
    }

    /// The whole match counts as one.
    pub fn group_count(&self) -> usize {
        self.regex.captures_len()
    }

    pub fn group_named(&self, wanted: &str) -> Option<usize> {
        self.regex.capture_names().position(|name| name == Some(wanted))
    }
}

pub struct Matches<'a> {
    pattern: &'a Pattern,
    text: &'a str,
    from: Option<usize>,
    last_end: Option<usize>,
}

impl Matches<'_> {
    /// Only Java finds an empty match right where another ended.
    #[inline(always)]
    pub fn next(&mut self, frame: &mut Frame) -> Result<Option<Range<usize>>> {
        frame.tick()?;
        while let Some(from) = self.from.take()
            && let Some(Range { start, end }) = self.pattern.find(self.text, from)?
        {
            let touches = self.last_end.replace(end) == Some(end);
            self.from = match start == end {
                true => self.text[end..].chars().next().map(|c| end + c.len_utf8()),
                false => Some(end),
            };
            if !touches || self.pattern.syntax == Syntax::Java {
                return Ok(Some(start..end));
            }
        }
        Ok(None)
    }
}

impl Class {
    #[inline(always)]
    fn find(&self, regex: &Regex, text: &str, from: usize) -> Option<Range<usize>> {
        let start = self.skip(false, regex, text, from);
        let first = *text.as_bytes().get(start)?;
        let second = if first.is_ascii() { start + 1 } else { text.ceil_char_boundary(start + 1) };
        Some(start..if self.repeats { self.skip(true, regex, text, second) } else { second })
    }

    /// Where the run of members, or of others, ends.
    #[inline(always)]
    fn skip(&self, members: bool, regex: &Regex, text: &str, mut at: usize) -> usize {
        while let Some(&byte) = text.as_bytes().get(at) {
            at += match self.members[usize::from(byte)] {
                known if known == Some(members) => 1,
                None if let Some((is_member, width)) = self.beyond_ascii(regex, &text[at..])
                    && is_member == members =>
                {
                    width
                }
                _ => break,
            };
        }
        at
    }

    /// Whether the first character is a member, and its width.
    #[inline(never)]
    fn beyond_ascii(&self, regex: &Regex, rest: &str) -> Option<(bool, usize)> {
        const KEPT: usize = 4096;
        let (c, mut known) = (rest.chars().next()?, self.others.borrow_mut());
        if known.len() == KEPT {
            known.clear();
        }
        let ask = || matches!(regex.is_match(&rest[..c.len_utf8()]), Ok(true));
        Some((*known.entry(c).or_insert_with(ask), c.len_utf8()))
    }
}

fn is_too_large(error: &fancy_regex::Error) -> bool {
    let fancy_regex::Error::CompileError(error) = error else { return false };
    matches!(&**error, CompileError::InnerError(inner) if inner.size_limit().is_some())
}

#[cold]
fn runaway(_: fancy_regex::Error) -> Error {
    Error::application("the regular expression backtracks past its limit on this text")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_table_for_a_lone_class_agrees_with_the_automaton() {
        let texts = ["a1 _Z\t\n--9x.. ~", "éÉß\u{a0}\u{2028}K\u{212a}😀 é"].map(Text::from);
        for source in [r"\s+", r"\W", "[^a-z0-9]+", "[[:upper:]]", "-+", ".", r"\.", "é+", "k"] {
            for (text, ignores_case) in texts.iter().flat_map(|text| [(text, false), (text, true)])
            {
                let options = Options { ignores_case, ..Syntax::Perl.into() };
                let mut pattern = Pattern::compile(source, options, Subject::of(text)).unwrap();
                let all = |p: &Pattern| {
                    Vec::from_iter(text.char_indices().map(|(from, _)| p.find(text, from).unwrap()))
                };
                let by_table = all(&pattern);
                assert!(pattern.class.take().is_some(), "{source}");
                assert_eq!(by_table, all(&pattern), "{source}");
            }
        }
    }
}
