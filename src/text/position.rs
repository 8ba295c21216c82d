//! Positions in a string. CFML counts UTF-16 units, as Java does, and Rust counts bytes.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;

use super::name::is_ascii;
use super::{Text, UNCOUNTED};

pub(super) fn count_units(string: &str) -> usize {
    if is_ascii(string) { string.len() } else { string.chars().map(char::len_utf16).sum() }
}

#[derive(Clone, Copy, Default)]
struct Cursor {
    unit: usize,
    byte: usize,
}

impl Text {
    /// The length as `len()` gives it in CFML.
    #[inline]
    pub fn units(&self) -> usize {
        let mut units = self.0.units.load(Relaxed);
        if units == UNCOUNTED {
            units = count_units(self) as u32;
            self.0.units.store(units, Relaxed);
        }
        units as usize
    }

    /// The byte offset of a 0-based position, clamped to the end. A position inside a surrogate
    /// pair counts as just after it.
    #[inline]
    pub fn byte_at(&self, unit: usize) -> usize {
        match self.units() {
            units if unit >= units => self.len(),
            units if units == self.len() => unit,
            _ => self.seek(unit, |cursor| cursor.unit).byte,
        }
    }

    /// The 0-based position of a byte offset.
    #[inline]
    pub fn unit_at(&self, byte: usize) -> usize {
        if self.units() == self.len() { byte } else { self.seek(byte, |cursor| cursor.byte).unit }
    }

    /// The part between two 0-based positions, clamped to the string.
    pub fn slice(&self, units: Range<usize>) -> &str {
        &self[self.byte_at(units.start)..self.byte_at(units.end.max(units.start))]
    }

    /// Finds the first character whose `measure` reaches `target`, from the nearest known position.
    fn seek(&self, target: usize, measure: fn(Cursor) -> usize) -> Cursor {
        let packed = self.0.cursor.load(Relaxed);
        let last = Cursor { unit: (packed >> 32) as usize, byte: packed as u32 as usize };
        let end = Cursor { unit: self.units(), byte: self.len() };
        let distance = |cursor| measure(cursor).abs_diff(target);
        let edge = std::cmp::min_by_key(Cursor::default(), end, |&cursor| distance(cursor));
        let from_last = distance(last) <= distance(edge) + NEAR_AN_EDGE;
        let mut at = if from_last { last } else { edge };

        let mut before = self[..at.byte].chars().rev();
        while measure(at) > target
            && let Some(c) = before.next()
        {
            at = Cursor { unit: at.unit - c.len_utf16(), byte: at.byte - c.len_utf8() };
        }
        let mut after = self[at.byte..].chars();
        while measure(at) < target
            && let Some(c) = after.next()
        {
            at = Cursor { unit: at.unit + c.len_utf16(), byte: at.byte + c.len_utf8() };
        }
        if from_last || distance(edge) > NEAR_AN_EDGE {
            self.0.cursor.store((at.unit as u64) << 32 | at.byte as u64, Relaxed);
        }
        at
    }
}

/// A look-up this near an end leaves the cursor alone, for the loop that is working elsewhere.
const NEAR_AN_EDGE: usize = 32;

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn positions_count_utf16_units_in_any_order() {
        let text = Text::from("aé😀b".repeat(50));
        assert_eq!(text.units(), 250);
        for group in (0..50).chain((0..50).rev()).chain([25, 0, 49, 24]) {
            assert_eq!(text.slice(group * 5 + 1..group * 5 + 4), "é😀");
            assert_eq!(text.unit_at(group * 8 + 7), group * 5 + 4);
        }
    }

    #[test]
    fn appending_keeps_the_length_right_and_other_holders_unchanged() {
        let mut text = Text::from("é");
        assert_eq!(text.units(), 1);
        text.push_str("😀");
        let before = text.clone();
        text.push_str("x");
        assert_eq!((before.units(), text.units()), (3, 4));
    }
}
