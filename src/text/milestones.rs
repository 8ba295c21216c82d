//! Known positions all along a long text, for code that jumps about in it.
//!
//! A text's own cursor serves one loop. Two, such as those that close in from both ends, would walk
//! between them at every turn. So a thread that has walked far enough to pay for it measures the text once.

use std::cell::RefCell;
use std::collections::VecDeque;

use super::Text;
use super::position::{Cursor, units_in};

const WORDS_APART: usize = 16;
const TEXTS_KEPT: usize = 4;

struct Survey {
    /// How far the thread has walked without milestones since it last made some.
    walked: usize,
    /// The latest comes first. Holding a text keeps it from changing.
    known: VecDeque<(Text, Vec<Cursor>)>,
}

thread_local! {
    static SURVEY: RefCell<Survey> =
        const { RefCell::new(Survey { walked: 0, known: VecDeque::new() }) };
}

/// The last milestone that `is_before` the target, in place of a `walk` of that length.
#[cold]
pub(super) fn before(
    text: &Text,
    walk: usize,
    is_before: impl Fn(&Cursor) -> bool,
) -> Option<Cursor> {
    SURVEY.with_borrow_mut(|Survey { walked, known }| {
        let index = known.iter().position(|(other, _)| other.is(text)).or_else(|| {
            *walked += walk;
            (*walked > text.len() * 4).then(|| {
                *walked = 0;
                known.truncate(TEXTS_KEPT - 1);
                known.push_front((text.clone(), measure(text)));
                0
            })
        })?;
        let (_, milestones) = &known[index];
        milestones[..milestones.partition_point(is_before)].last().copied()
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
    fn jumps_in_a_long_text_come_to_use_milestones_and_land_where_counting_does() {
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
