//! Searching short text. `memchr` is made for long text, and takes a while to get going.

use super::case::same_bytes;

const SHORT: usize = 64;

/// Where a byte, or either of two, first occurs.
#[inline(always)]
pub(super) fn find_byte<const N: usize>(bytes: &[u8], wanted: [u8; N]) -> Option<usize> {
    const ONES: u64 = u64::MAX / 255;
    const { assert!(N == 1 || N == 2) };
    let mut at = 0;
    while let Some(word) = bytes[at..].first_chunk() {
        if at == SHORT {
            let found = match wanted[..] {
                [one, other] => memchr::memchr2(one, other, &bytes[at..]),
                _ => memchr::memchr(wanted[0], &bytes[at..]),
            };
            return found.map(|offset| at + offset);
        }
        // The lowest byte that is zero here is the lowest to get its top bit set.
        let others = wanted.map(|byte| u64::from_le_bytes(*word) ^ (ONES * u64::from(byte)));
        let zeros = others.iter().fold(0, |zeros, word| zeros | word.wrapping_sub(ONES) & !word);
        if let found @ 1.. = zeros & (ONES * 0x80) {
            return Some(at + found.trailing_zeros() as usize / 8);
        }
        at += word.len();
    }
    let is_wanted = |&byte: &u8| byte == wanted[0] || byte == wanted[N - 1];
    bytes[at..].iter().position(is_wanted).map(|offset| at + offset)
}

#[inline]
pub fn find_bytes(bytes: &[u8], wanted: &[u8]) -> Option<usize> {
    /// How often one byte may lead nowhere before a proper search pays.
    const TRIES: usize = 8;
    // The first byte of a letter beyond ASCII is one that most of its alphabet has.
    let telling = usize::from(matches!(wanted, [0xC0..=0xFF, _, ..]));
    let Some(&byte) = wanted.get(telling) else { return Some(0) };
    let mut start = 0;
    for _ in 0..TRIES {
        start += find_byte(bytes.get(start + telling..)?, [byte])?;
        if same_bytes(bytes.get(start..start + wanted.len())?, wanted) {
            return Some(start);
        }
        start += 1;
    }
    memchr::memmem::find(&bytes[start..], wanted).map(|offset| start + offset)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_what_memchr_finds() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut some_bytes = |most| {
            let byte = |_| {
                if random.u8(..10) > 0 {
                    random.u8(..2)
                } else {
                    [0x7F, 0x80, 0x81, 0xC3][random.usize(..4)]
                }
            };
            Vec::from_iter((0..most).map(byte))
        };
        for round in 0..20_000 {
            let (bytes, wanted) = (some_bytes(round % 131), some_bytes(round % 5));
            assert_eq!(find_bytes(&bytes, &wanted), memchr::memmem::find(&bytes, &wanted));
            assert_eq!(find_byte(&bytes, [0x80]), memchr::memchr(0x80, &bytes));
            assert_eq!(find_byte(&bytes, [0x80, 0x7F]), memchr::memchr2(0x80, 0x7F, &bytes));
        }
    }
}
