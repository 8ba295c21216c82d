//! Finding the elements of a list.

use std::cell::RefCell;
use std::ops::Range;

use crate::interpreter::Args;
use crate::recent::Recent;
use crate::text::{Cuts, Text};
use crate::value::{Error, Result, Value, append};
use crate::{limits, literal};

#[derive(Clone)]
pub struct List {
    pub text: Text,
    /// Each character is a delimiter, unless `one_delimiter` is set.
    pub delimiters: Text,
    pub keeps_empty: bool,
    /// Only [`List::items`] heeds this, as only the functions that use it have the option.
    pub one_delimiter: bool,
}

impl List {
    pub fn new(text: Text, delimiters: Text) -> Self {
        Self { text, delimiters, keeps_empty: false, one_delimiter: false }
    }

    /// The first argument, with the delimiters at `index`.
    #[inline(always)]
    pub fn delimited(args: &Args, index: usize) -> Result<Self> {
        let delimiters: Option<Text> = args.get(index)?;
        Ok(Self::new(args.get(0)?, delimiters.unwrap_or_else(|| literal!(",").clone())))
    }

    /// The same, where `includeEmptyFields` follows the delimiters.
    #[inline(always)]
    pub fn of(args: &Args, index: usize) -> Result<Self> {
        Ok(Self { keeps_empty: args.get(index + 1)?, ..Self::delimited(args, index)? })
    }

    /// The same, where `multiCharacterDelimiter` follows that.
    pub fn with_options(args: &Args, index: usize, by_default: bool) -> Result<Self> {
        let one_delimiter = args.get::<Option<bool>>(index + 2)?.unwrap_or(by_default);
        Ok(Self { one_delimiter, ..Self::of(args, index)? })
    }

    #[inline]
    pub fn is_delimiter(&self, c: char) -> bool {
        self.delimiters.chars().any(|delimiter| delimiter == c)
    }

    /// The bytes of each element.
    #[inline]
    pub fn spans(&self) -> impl Iterator<Item = Range<usize>> {
        self.spans_from(0)
    }

    #[inline(always)]
    fn spans_from(&self, start: usize) -> Spans<'_> {
        let start = if self.text.is_empty() { usize::MAX } else { start };
        Spans {
            cuts: Cuts::new(&self.text, &self.delimiters, start),
            keeps_empty: self.keeps_empty,
        }
    }

    #[inline]
    pub fn elements(&self) -> impl Iterator<Item = &str> {
        self.spans().map(
            #[inline(always)]
            |span| &self.text[span],
        )
    }

    #[inline]
    pub fn last(&self) -> &str {
        let counts = |element: &&str| self.keeps_empty || !element.is_empty();
        let Some(delimiter) = self.only_delimiter() else {
            return self.text.rsplit(|c| self.is_delimiter(c)).find(counts).unwrap_or_default();
        };
        let bytes = self.text.as_bytes();
        let end = bytes.iter().rposition(|&byte| byte != delimiter).map_or(0, |last| last + 1);
        let start = bytes[..end].iter().rposition(|&byte| byte == delimiter).map_or(0, |at| at + 1);
        &self.text[start..end]
    }

    /// The elements as `listToArray` sees them: without delimiters, each character is one.
    pub fn items(&self) -> Result<Vec<&str>> {
        self.items_as()
    }

    #[inline]
    pub fn items_as<'t, T: From<&'t str>>(&'t self) -> Result<Vec<T>> {
        let mut items = Vec::with_capacity(16);
        let is_literal = self.delimiters.is_empty() || self.one_delimiter;
        if is_literal && !self.text.is_empty() {
            let parts = self.text.split(self.delimiters.as_str());
            let kept = parts.filter(|part| self.keeps_empty || !part.is_empty());
            items.extend(kept.take(limits::ELEMENTS + 1).map(T::from));
        } else {
            for element in self.elements() {
                items.push(element.into());
                Error::check_elements(items.len())?;
            }
        }
        Error::check_elements(items.len())?;
        Ok(items)
    }

    #[inline]
    pub fn count(&self) -> usize {
        self.indexed(<[_]>::len).unwrap_or_else(|| {
            self.only_delimiter()
                .map_or_else(|| self.spans().count(), |it| count(self.text.as_bytes(), it))
        })
    }

    /// The delimiter, where it is one byte and empty elements do not count. Most lists are like that.
    #[inline]
    fn only_delimiter(&self) -> Option<u8> {
        self.delimiters
            .as_bytes()
            .first()
            .copied()
            .filter(|_| self.delimiters.len() == 1 && !self.keeps_empty)
    }

    /// The index of an element, found as text and not element by element. `None` if that will not do.
    pub fn search(&self, wanted: &str) -> Option<Option<usize>> {
        let (delimiter, text, wanted) =
            (self.only_delimiter()?, self.text.as_bytes(), wanted.as_bytes());
        if text.len() < SHORTEST_INDEXED || wanted.is_empty() || wanted.contains(&delimiter) {
            return None;
        }
        let is_edge = |byte: Option<&u8>| byte.is_none_or(|&byte| byte == delimiter);
        let is_whole =
            |&at: &usize| is_edge(text[..at].last()) && is_edge(text.get(at + wanted.len()));
        Some(
            memchr::memmem::find_iter(text, wanted)
                .find(is_whole)
                .map(|at| count(&text[..at], delimiter)),
        )
    }

    /// The bytes of the element at a position that counts from 1.
    #[inline]
    pub fn get(&self, position: i64) -> Option<Range<usize>> {
        let index = usize::try_from(position).ok()?.checked_sub(1)?;
        match self.indexed(|starts| starts.get(index).copied()) {
            Some(start) => self.spans_from(start? as usize).next(),
            None => self.spans().nth(index),
        }
    }

    /// Looks at where the elements of a long list start, if it was asked about just before. That
    /// keeps a loop over `listLen` and `listGetAt` linear, and costs a single question nothing.
    #[inline]
    fn indexed<T>(&self, look: impl FnOnce(&[u32]) -> T) -> Option<T> {
        if self.text.len() < SHORTEST_INDEXED {
            return None;
        }
        RECENT.with_borrow_mut(|recent| {
            let known = recent.find(|(other, _)| {
                other.text.is(&self.text)
                    && other.delimiters == self.delimiters
                    && other.keeps_empty == self.keeps_empty
            });
            let Some((_, starts)) = known else {
                recent.add((self.clone(), None));
                return None;
            };
            let find_starts = || self.spans().map(|span| span.start as u32).collect();
            Some(look(starts.get_or_insert_with(find_starts)))
        })
    }
}

/// Counts the bytes that start an element, which needs no branch.
#[inline]
fn count(text: &[u8], delimiter: u8) -> usize {
    let Some((&first, rest)) = text.split_first() else { return 0 };
    // A sum that fits in a byte is worked out sixteen at a time.
    let starts = |(before, after): (&[u8], &[u8])| {
        let is_start = |(&a, &b)| u8::from((a == delimiter) & (b != delimiter));
        usize::from(before.iter().zip(after).map(is_start).sum::<u8>())
    };
    text.chunks(128).zip(rest.chunks(128)).map(starts).sum::<usize>()
        + usize::from(first != delimiter)
}

struct Spans<'a> {
    cuts: Cuts<'a>,
    keeps_empty: bool,
}

impl Iterator for Spans<'_> {
    type Item = Range<usize>;

    #[inline(always)]
    fn next(&mut self) -> Option<Range<usize>> {
        loop {
            let span = self.cuts.next()?;
            if span.start != span.end || self.keeps_empty {
                return Some(span);
            }
        }
    }
}

const SHORTEST_INDEXED: usize = 128;
const LISTS_KEPT: usize = 4;

/// A list, with where its elements start once it has been asked about twice.
type Indexed = (List, Option<Vec<u32>>);

thread_local! {
    /// Holding a list keeps its address from being used for another.
    static RECENT: RefCell<Recent<Indexed, LISTS_KEPT>> = const { RefCell::new(Recent::new()) };
}

pub fn join(items: impl IntoIterator<Item: AsRef<str>>, delimiter: &str) -> Result<Value> {
    let mut result = String::with_capacity(256);
    for (index, item) in items.into_iter().enumerate() {
        if index > 0 {
            append(&mut result, delimiter)?;
        }
        append(&mut result, item.as_ref())?;
    }
    Ok(result.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_search_finds_only_whole_elements() {
        let text = (0..200).map(|number| format!("{},", number * 37 % 120).repeat(2) + ",");
        let list = List::new(String::from_iter(text).into(), ",".into());
        for wanted in (0..130).map(|number| number.to_string()) {
            assert_eq!(list.search(&wanted), Some(list.elements().position(|it| it == wanted)));
        }
    }

    #[test]
    fn a_long_list_gives_the_same_elements_once_it_is_indexed() {
        let text = Text::from("a,,é;bb,".repeat(40));
        let lists = [(",", false), (",", true), (",;", false), ("é", true), (";", true)].map(
            |(delimiters, keeps_empty)| List {
                keeps_empty,
                ..List::new(text.clone(), delimiters.into())
            },
        );
        for position in 0..130 {
            for list in &lists[..2 + position % 4] {
                let expected = position.checked_sub(1).and_then(|index| list.spans().nth(index));
                assert_eq!(list.get(position as i64), expected);
                assert_eq!(list.count(), list.spans().count());
            }
        }
    }
}
