//! Positions in a string. CFML counts UTF-16 units, as Java does, and Rust counts bytes.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;

use super::case::{NON_ASCII_BITS, is_ascii};
use super::{Text, position_index};

/// The units of the character that starts with this byte, or 0 if none starts there.
#[inline(always)]
fn units_from(byte: u8) -> usize {
    usize::from(byte as i8 >= -0x40) + usize::from(byte >= 0xF0)
}

pub(super) fn count_units(string: &str) -> usize {
    if is_ascii(string) {
        return string.len();
    }
    let (words, rest) = string.as_bytes().as_chunks();
    words.iter().map(units_in).chain(rest.iter().copied().map(units_from)).sum()
}

/// The sum of [`units_from`] over eight bytes.
#[inline(always)]
pub(super) fn units_in(bytes: &[u8; 8]) -> usize {
    let word = u64::from_le_bytes(*bytes);
    let starts = (!word | (word << 1)) & NON_ASCII_BITS;
    let pairs = word & (word << 1) & (word << 2) & (word << 3) & NON_ASCII_BITS;
    // The product adds all eight bytes up in the highest.
    (((starts >> 7) + (pairs >> 7)).wrapping_mul(u64::MAX / 255) >> 56) as usize
}

#[derive(Clone, Copy, Default)]
pub(super) struct Cursor {
    pub unit: usize,
    pub byte: usize,
}

impl Text {
    /// The length as `len()` gives it in CFML.
    #[inline]
    pub fn units(&self) -> usize {
        match self.notes().units.load(Relaxed) {
            0 => self.count_own_units(),
            units => units as usize,
        }
    }

    #[inline(never)]
    fn count_own_units(&self) -> usize {
        let units = count_units(self);
        if units > 0 {
            self.notes().units.store(units as u32, Relaxed);
        }
        units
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
    #[inline(always)]
    pub fn slice(&self, Range { start, end }: Range<usize>) -> Self {
        #[inline(never)]
        fn any(text: &Text, start: usize, end: usize) -> Text {
            text.part(text.byte_at(start)..text.byte_at(end.max(start)))
        }
        let only = match self.as_bytes().get(start) {
            _ if end.wrapping_sub(start) != 1 => None,
            Some(&byte) if self.units() == self.len() => Some(byte.into()),
            _ => self.next_character(start),
        };
        only.map_or_else(|| any(self, start, end), Self::character)
    }

    /// The character at this position, if the cursor is there and it is one unit. The cursor moves past
    /// it, so that a loop over the characters never has to seek.
    #[inline(always)]
    fn next_character(&self, unit: usize) -> Option<char> {
        let byte = Some(self.cursor()).filter(|cursor| cursor.unit == unit)?.byte;
        let c = self.get(byte..)?.chars().next().filter(|c| c.len_utf16() == 1)?;
        self.move_cursor(Cursor { unit: unit + 1, byte: byte + c.len_utf8() });
        Some(c)
    }

    #[inline(always)]
    fn cursor(&self) -> Cursor {
        let packed = self.notes().cursor.load(Relaxed);
        Cursor { unit: (packed >> 32) as usize, byte: packed as u32 as usize }
    }

    #[inline(always)]
    fn move_cursor(&self, to: Cursor) {
        self.notes().cursor.store((to.unit as u64) << 32 | to.byte as u64, Relaxed);
    }

    /// Finds the first character whose `measure` reaches `target`, from the nearest known position.
    #[inline(never)]
    fn seek(&self, target: usize, measure: impl Fn(Cursor) -> usize) -> Cursor {
        let last = self.cursor();
        let distance = |cursor| measure(cursor).abs_diff(target);
        let (mut at, mut moves_cursor) = (last, true);
        if distance(last) > NEAR_AN_EDGE {
            let end = Cursor { unit: self.units(), byte: self.len() };
            let edge = std::cmp::min_by_key(Cursor::default(), end, |&cursor| distance(cursor));
            if distance(edge) + NEAR_AN_EDGE < distance(last) {
                (at, moves_cursor) = (edge, distance(edge) > NEAR_AN_EDGE);
            }
            if distance(at) > FAR {
                let is_before = |&milestone: &Cursor| measure(milestone) <= target;
                at = position_index::before(self, distance(at), is_before).unwrap_or(at);
            }
        }
        let bytes = self.as_bytes();
        // Eight bytes hold at most nine units, so neither stride passes the target.
        while measure(at) > target + 8
            && let Some(word) = bytes[..at.byte].last_chunk()
        {
            at = Cursor { unit: at.unit - units_in(word), byte: at.byte - word.len() };
        }
        while measure(at) + 8 < target
            && let Some(word) = bytes[at.byte..].first_chunk()
        {
            at = Cursor { unit: at.unit + units_in(word), byte: at.byte + word.len() };
        }
        while measure(at) > target {
            at.byte -= 1;
            at.unit -= units_from(bytes[at.byte]);
        }
        while let Some(&byte) = bytes.get(at.byte)
            && (measure(at) < target || units_from(byte) == 0)
        {
            at = Cursor { unit: at.unit + units_from(byte), byte: at.byte + 1 };
        }
        if moves_cursor {
            self.move_cursor(at);
        }
        at
    }
}

/// A look-up this near an end leaves the cursor alone, for the loop that is working elsewhere.
const NEAR_AN_EDGE: usize = 32;

/// A longer walk than this takes more time than finding a milestone does.
const FAR: usize = 512;

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn positions_count_utf16_units_in_any_order() {
        let text = Text::from("aé😀b".repeat(50));
        assert_eq!(text.units(), 250);
        for group in (0..50).chain((0..50).rev()).chain([25, 0, 49, 24]) {
            assert_eq!(&*text.slice(group * 5 + 1..group * 5 + 4), "é😀");
            let units = (0..5).map(|unit| text.slice(group * 5 + unit..group * 5 + unit + 1));
            assert!(units.eq(["a", "é", "😀", "", "b"].map(Text::from)));
            assert_eq!(text.unit_at(group * 8 + 7), group * 5 + 4);
        }
    }

    #[test]
    fn any_slice_is_the_one_that_counting_from_the_start_gives() {
        let mut random = fastrand::Rng::with_seed(1);
        let letters = (0..300).filter_map(|_| random.choice(['a', 'b', 'é', '€', '😀']));
        let text = Text::from(String::from_iter(letters));
        let byte_at = |unit: usize| {
            let mut starts = text.char_indices().map(|(at, _)| at);
            starts.find(|&at| text[..at].encode_utf16().count() >= unit).unwrap_or(text.len())
        };
        let mut start = 0;
        for _ in 0..300 {
            let end = start + [0, 1, 1, 1, 9, 40][random.usize(..6)];
            assert_eq!(text.slice(start..end).as_str(), &text[byte_at(start)..byte_at(end)]);
            start = if random.bool() { end } else { random.usize(..400) };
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
