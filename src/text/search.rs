//! Searching short text. `memchr` is made for long text, and takes a while to get going.

use super::case::same_bytes;

const SHORT: usize = 64;

/// Where `wanted` first occurs.
#[inline(always)]
pub(super) fn find_byte(bytes: &[u8], wanted: u8) -> Option<usize> {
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
    /// How often one byte may lead nowhere before a proper search pays.
    const TRIES: usize = 8;
    // The first byte of a letter beyond ASCII is one that most of its alphabet has.
    let telling = usize::from(matches!(wanted, [0xC0..=0xFF, _, ..]));
    let Some(&byte) = wanted.get(telling) else { return Some(0) };
    let mut start = 0;
    for _ in 0..TRIES {
        start += find_byte(bytes.get(start + telling..)?, byte)?;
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
                    [0x7F, 0x80, 0xC3][random.usize(..3)]
                }
            };
            Vec::from_iter((0..most).map(byte))
        };
        for round in 0..20_000 {
            let (bytes, wanted) = (some_bytes(round % 131), some_bytes(round % 5));
            assert_eq!(find_bytes(&bytes, &wanted), memchr::memmem::find(&bytes, &wanted));
            assert_eq!(find_byte(&bytes, 0x80), memchr::memchr(0x80, &bytes));
        }
    }
}
