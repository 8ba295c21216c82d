//! Searching short text. `memchr` is made for long text, and takes a while to get going.

const SHORT: usize = 64;

/// Where `wanted` first occurs.
#[inline(always)]
fn find_byte(bytes: &[u8], wanted: u8) -> Option<usize> {
    const ONES: u64 = u64::MAX / 255;
    let mut at = 0;
    while let Some(word) = bytes[at..].first_chunk() {
        if at == SHORT {
            return memchr::memchr(wanted, &bytes[at..]).map(|offset| at + offset);
        }
        // The lowest byte that is zero here is the lowest to get its top bit set.
        let others = u64::from_le_bytes(*word) ^ (ONES * u64::from(wanted));
        let found = others.wrapping_sub(ONES) & !others & (ONES * 0x80);
        if found != 0 {
            return Some(at + found.trailing_zeros() as usize / 8);
        }
        at += word.len();
    }
    bytes[at..].iter().position(|&byte| byte == wanted).map(|offset| at + offset)
}

#[inline]
pub fn find_bytes(bytes: &[u8], wanted: &[u8]) -> Option<usize> {
    /// How often the first byte may lead nowhere before a proper search pays.
    const TRIES: usize = 8;
    let Some((&first, others)) = wanted.split_first() else { return Some(0) };
    let mut after = 0;
    for _ in 0..TRIES {
        after += find_byte(&bytes[after..], first)? + 1;
        if bytes[after..].iter().take(others.len()).eq(others) {
            return Some(after - 1);
        }
    }
    memchr::memmem::find(&bytes[after..], wanted).map(|offset| after + offset)
}

/// Where the first of these characters is, and its width. The end of the text counts as one.
#[inline(always)]
pub fn first_of(text: &str, characters: &str) -> (usize, usize) {
    #[inline(never)]
    fn of_several(text: &str, characters: &str) -> (usize, usize) {
        if characters.is_ascii() {
            let is_one = |byte| characters.bytes().any(|other| other == byte);
            return (text.bytes().position(is_one).unwrap_or(text.len()), 1);
        }
        let found = text.char_indices().find(|&(_, c)| characters.chars().any(|other| other == c));
        found.map_or((text.len(), 1), |(at, c)| (at, c.len_utf8()))
    }
    match *characters.as_bytes() {
        [only] => (find_byte(text.as_bytes(), only).unwrap_or(text.len()), 1),
        _ => of_several(text, characters),
    }
}

/// The parts between any of the delimiters, empty ones included.
#[inline]
pub fn split_at_any<'t>(text: &'t str, delimiters: &str) -> impl Iterator<Item = &'t str> {
    let mut rest = Some(text);
    std::iter::from_fn(move || {
        let text = rest?;
        let (length, width) = first_of(text, delimiters);
        rest = text.get(length + width..);
        Some(&text[..length])
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn splits_as_the_standard_library_does() {
        for (text, delimiters) in [("", ","), (",a,,bcdefghijk,", ","), ("aéb;é", "é;"), ("ab", "")]
        {
            assert!(split_at_any(text, delimiters).eq(text.split(|c| delimiters.contains(c))));
        }
    }

    #[test]
    fn finds_what_memchr_finds() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut some_bytes = |most| {
            let byte =
                |_| if random.u8(..40) > 0 { random.u8(..2) } else { random.u8(0x7F..=0x81) };
            Vec::from_iter((0..most).map(byte))
        };
        for round in 0..20_000 {
            let (bytes, wanted) = (some_bytes(round % 131), some_bytes(round % 5));
            assert_eq!(find_bytes(&bytes, &wanted), memchr::memmem::find(&bytes, &wanted));
            assert_eq!(find_byte(&bytes, 0x80), memchr::memchr(0x80, &bytes));
        }
    }
}
