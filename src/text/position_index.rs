//! Known positions all along a long text, for code that jumps about in it.
//!
//! A text's own cursor serves one loop. Two, such as those that close in from both ends, would walk
//! between them at every turn. So a thread that has walked far enough to pay for it measures the text once.

use std::cell::{Cell, RefCell};

use super::Text;
use super::position::{Cursor, units_in};
use crate::recent::Recent;

const WORDS_APART: usize = 16;
const TEXTS_KEPT: usize = 4;

thread_local! {
    /// How far the thread has walked without an index since it last made one.
    static WALKED: Cell<usize> = const { Cell::new(0) };
    /// Holding a text keeps it from changing.
    static INDEXES: RefCell<Recent<(Text, Vec<Cursor>), TEXTS_KEPT>> =
        const { RefCell::new(Recent::new()) };
}

/// The last known position that `is_before` the target, in place of a `walk` of that length.
#[cold]
pub(super) fn before(
    text: &Text,
    walk: usize,
    is_before: impl Fn(&Cursor) -> bool,
) -> Option<Cursor> {
    INDEXES.with_borrow_mut(|indexes| {
        let (_, positions) = match indexes.find(|(other, _)| other.is(text)) {
            Some(known) => known,
            None if WALKED.get() + walk > text.len() * 4 => {
                WALKED.set(0);
                indexes.add((text.clone(), measure(text)))
            }
            None => {
                WALKED.set(WALKED.get() + walk);
                return None;
            }
        };
        positions[..positions.partition_point(is_before)].last().copied()
    })
}

fn measure(text: &str) -> Vec<Cursor> {
    let stretches = text.as_bytes().as_chunks().0.chunks(WORDS_APART);
    let pass = |at: &mut Cursor, words: &[[u8; 8]]| {
        let start = *at;
        at.unit += words.iter().map(units_in).sum::<usize>();
        at.byte += words.as_flattened().len();
        Some(start)
    };
    stretches.scan(Cursor::default(), pass).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn jumps_in_a_long_text_come_to_use_an_index_and_land_where_counting_does() {
        let mut random = fastrand::Rng::with_seed(1);
        let letters = (0..5_000).filter_map(|_| random.choice(['a', 'é', '€', '😀']));
        let text = Text::from(String::from_iter(letters));
        let mut bytes = Vec::new();
        for (byte, c) in text.char_indices() {
            bytes.extend(&[byte, byte + c.len_utf8()][..c.len_utf16()]);
        }
        for _ in 0..5_000 {
            let unit = random.usize(..bytes.len() - 1);
            assert_eq!(text.byte_at(unit), bytes[unit]);
            let byte = bytes[random.usize(..bytes.len() - 1)];
            assert_eq!(text.unit_at(byte), bytes.partition_point(|&other| other <= byte) - 1);
        }
        assert!(before(&text, 0, |_| true).is_some());
    }
}
