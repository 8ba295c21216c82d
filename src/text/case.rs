//! Letter case: changing it, and comparing and hashing without regard to it.

use std::cmp::Ordering;
use std::hash::{BuildHasher, Hasher};
use std::sync::OnceLock;
use std::sync::atomic::Ordering::Relaxed;

use compact_str::CompactString;

use super::Text;

impl Text {
    pub fn to_lower(&self) -> Self {
        self.recased(str::make_ascii_lowercase, |c| Some(cases(c)?.lower), str::to_lowercase)
    }

    pub fn to_upper(&self) -> Self {
        self.recased(str::make_ascii_uppercase, |c| Some(cases(c)?.upper), str::to_uppercase)
    }

    #[inline(always)]
    fn recased(
        &self,
        ascii: impl Fn(&mut str),
        simple: impl Fn(char) -> Option<char>,
        any: fn(&str) -> String,
    ) -> Self {
        let is_ascii = self.units() == self.len();
        let copy =
            if is_ascii { Some(Self::with_room(self, 0)) } else { self.map_non_ascii(simple) };
        let Some(mut copy) = copy else { return any(self).into() };
        ascii(copy.0.get_mut().expect("it is new"));
        copy.notes().units.store(self.units() as u32, Relaxed);
        copy
    }

    /// A new text with each character beyond ASCII replaced, if `map` gives one for each.
    #[inline(always)]
    fn map_non_ascii(&self, map: impl Fn(char) -> Option<char>) -> Option<Self> {
        let (mut copy, mut copied) = (Self::with_room("", self.len()), 0);
        for (at, old) in self.char_indices().filter(|(_, c)| !c.is_ascii()) {
            let new = map(old)?;
            if new != old {
                copy.0.try_push(&self[copied..at]);
                copy.0.try_push(new.encode_utf8(&mut [0; 4]));
                copied = at + old.len_utf8();
            }
        }
        copy.0.try_push(&self[copied..]);
        Some(copy)
    }
}

#[derive(Clone, Copy)]
struct Cases {
    lower: char,
    upper: char,
}

/// The cases of a character, unless one is longer (`ß`) or depends on its neighbours (`Σ`).
///
/// The standard library searches for each character, so its answers are kept, a block at a time.
#[inline]
fn cases(c: char) -> Option<Cases> {
    const BLOCK: usize = 64;
    type Block = Box<[Option<Cases>; BLOCK]>;
    static BLOCKS: [OnceLock<Block>; 0x1_0000 / BLOCK] = [const { OnceLock::new() }; _];
    fn only(mut all: impl ExactSizeIterator<Item = char>) -> Option<char> {
        all.next().filter(|_| all.len() == 0)
    }
    let look_up = |code: usize| {
        let c = char::from_u32(code as u32).filter(|&c| c != 'Σ')?;
        Some(Cases { lower: only(c.to_lowercase())?, upper: only(c.to_uppercase())? })
    };
    let (block, place) = (c as usize / BLOCK, c as usize % BLOCK);
    let fill = || Box::new(std::array::from_fn(|place| look_up(block * BLOCK + place)));
    BLOCKS.get(block).map_or_else(|| look_up(c as usize), |known| known.get_or_init(fill)[place])
}

/// One character for one, as Java folds case: `ß` stays `ß`.
fn fold(c: char) -> char {
    if c.is_ascii() {
        return c.to_ascii_uppercase();
    }
    let upper = || c.to_uppercase().next().filter(|_| c.to_uppercase().len() == 1);
    cases(c).map(|cases| cases.upper).or_else(upper).unwrap_or(c)
}

pub(super) fn folded(string: &str) -> CompactString {
    if is_ascii(string) {
        let mut upper = CompactString::from(string);
        upper.make_ascii_uppercase();
        return upper;
    }
    string.chars().map(fold).collect()
}

/// Setting this bit in every byte maps both cases of an ASCII letter to one.
const CASE_BITS: u64 = 0x2020_2020_2020_2020;
pub(super) const NON_ASCII_BITS: u64 = 0x8080_8080_8080_8080;

/// Visits words that together hold every byte. They may overlap.
#[inline(always)]
fn for_each_word(bytes: &[u8], mut visit: impl FnMut(u64)) {
    if let Some(last) = bytes.last_chunk() {
        bytes[..bytes.len() - 1]
            .as_chunks()
            .0
            .iter()
            .for_each(|word| visit(u64::from_le_bytes(*word)));
        visit(u64::from_le_bytes(*last));
    } else if let (Some(first), Some(last)) = (bytes.first_chunk(), bytes.last_chunk()) {
        visit(u64::from(u32::from_le_bytes(*first)) << 32 | u64::from(u32::from_le_bytes(*last)));
    } else {
        visit(bytes.iter().fold(0, |word, &byte| word << 8 | u64::from(byte)));
    }
}

/// `str::is_ascii` goes a byte at a time through a short string.
#[inline(always)]
pub(super) fn is_ascii(string: &str) -> bool {
    let mut seen = 0;
    for_each_word(string.as_bytes(), |word| seen |= word);
    seen & NON_ASCII_BITS == 0
}

#[inline(always)]
pub(super) fn hash_folded(string: &str, seed: &impl BuildHasher) -> u64 {
    let hash = |string: &str| {
        let (mut hasher, mut seen) = (seed.build_hasher(), 0);
        hasher.write_usize(string.len());
        for_each_word(string.as_bytes(), |word| {
            seen |= word;
            hasher.write_u64(word | CASE_BITS);
        });
        (hasher.finish(), seen & NON_ASCII_BITS == 0)
    };
    match hash(string) {
        (hash, true) => hash,
        _ => hash(&folded(string)).0,
    }
}

#[inline]
pub fn caseless_eq(a: &str, b: &str) -> bool {
    match (a.as_bytes(), b.as_bytes()) {
        ([x, ..], [y, ..]) if (x | y).is_ascii() && (x ^ y) & !0x20 != 0 => false,
        (x, y) => same_bytes(x, y) || caseless_cmp(a, b).is_eq(),
    }
}

/// `==`, without a call for the short strings that keys are.
#[inline(always)]
pub(super) fn same_bytes(a: &[u8], b: &[u8]) -> bool {
    fn same_ends<const N: usize>(a: &[u8], b: &[u8]) -> bool {
        a.first_chunk::<N>() == b.first_chunk() && a.last_chunk::<N>() == b.last_chunk()
    }
    match a.len() {
        length if length != b.len() => false,
        4..8 => same_ends::<4>(a, b),
        8..=16 => same_ends::<8>(a, b),
        17..=32 => same_ends::<16>(a, b),
        0 => true,
        length @ 1..4 => same_ends::<1>(a, b) && a[length / 2] == b[length / 2],
        _ => a == b,
    }
}

#[inline(never)]
pub fn caseless_cmp(a: &str, b: &str) -> Ordering {
    #[inline(never)]
    fn beyond_ascii(a: &str, b: &str, start: usize) -> Ordering {
        let lower = |c| match fold(c) {
            upper if let Some(cases) = cases(upper) => Some(cases.lower),
            upper => upper.to_lowercase().next(),
        };
        a[start..].chars().map(lower).cmp(b[start..].chars().map(lower))
    }
    for (index, (x, y)) in a.bytes().zip(b.bytes()).enumerate() {
        if !(x | y).is_ascii() {
            return beyond_ascii(a, b, index);
        }
        if x == y {
            continue;
        }
        match x.to_ascii_lowercase().cmp(&y.to_ascii_lowercase()) {
            Ordering::Equal => {}
            order => return order,
        }
    }
    a.len().cmp(&b.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn case_changes_as_the_standard_library_changes_it() {
        let alphabet: Vec<char> = "aAzZ@[`{ éÉßıİſΣσςЖж€😀𐐀ǅ".chars().collect();
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..5_000 {
            let length = random.usize(..20);
            let string: String = (0..length).filter_map(|_| random.choice(&alphabet)).collect();
            let text = Text::from(string.as_str());
            assert_eq!(text.to_lower().as_str(), string.to_lowercase());
            assert_eq!(text.to_upper().as_str(), string.to_uppercase());
        }
    }

    #[test]
    fn a_key_that_grows_is_no_longer_the_name_that_it_was() {
        let (name, mut computed) = (crate::literal!("TOTAL"), Text::from("total"));
        assert!(computed.same_key(name) && computed.is_spelling_of(name));
        computed.push_str("s");
        assert!(!computed.is_spelling_of(name) && !computed.same_key(name));
    }

    #[test]
    fn keys_ignore_case_in_any_alphabet() {
        for (a, b) in [("userName_1", "USERNAME_1"), ("café", "CAFÉ"), ("ıd", "ID")] {
            assert!(Text::from(a).same_key(&b.into()), "{a} and {b}");
        }
        for (a, b) in [("a[", "a{"), ("café", "cafe"), ("straße", "STRASSE")] {
            assert!(!Text::from(a).same_key(&b.into()), "{a} and {b}");
        }
    }
}
