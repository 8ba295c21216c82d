//! Sorting, for arrays, structs, queries and lists. Each sort is stable, and gives the items'
//! indexes in their new order.

use std::cmp::Ordering;
use std::num::NonZero;

use super::keyword;
use crate::interpreter::{Args, Frame};
use crate::text::{Text, caseless_cmp};
use crate::value::{Error, Function, Result, Value};

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Text,
    TextNoCase,
    /// As a dictionary has it, with lower case first among equals.
    Dictionary,
    Numeric,
}

#[derive(Clone, Copy)]
pub struct Order {
    pub kind: Kind,
    pub descending: bool,
}

impl Order {
    /// From the sort type at argument `index`, and the sort order after it.
    pub fn read(args: &Args, index: usize, default: Kind) -> Result<Self> {
        let invalid = |what: &str, word: &Text, valid: &str| {
            Error::expression(format!("invalid sort {what} [{word}], sort {what}s are [{valid}]"))
        };
        let (kind, direction): (Text, Text) = (args.get(index)?, args.get(index + 1)?);
        let descending = match &*keyword(&direction) {
            "" | "asc" => false,
            "desc" => true,
            _ => return Err(invalid("order type", &direction, "asc and desc")),
        };
        let kind = match &*keyword(&kind) {
            "" => default,
            "text" => Kind::Text,
            "textnocase" => Kind::TextNoCase,
            "numeric" => Kind::Numeric,
            _ => return Err(invalid("type", &kind, "text, textNoCase, numeric")),
        };
        Ok(Self { kind, descending })
    }

    /// Applies the argument `localeSensitive`.
    pub fn by_locale(self, wanted: bool) -> Self {
        if wanted && self.kind != Kind::Numeric {
            Self { kind: Kind::Dictionary, ..self }
        } else {
            self
        }
    }

    pub fn arrange(self, values: &[Value]) -> Result<Vec<usize>> {
        self.rearrange(values, (0..values.len()).collect())
    }

    /// Sorts indexes into `values` that have an order already, which then decides among equals.
    pub fn rearrange(self, values: &[Value], indexes: Vec<usize>) -> Result<Vec<usize>> {
        let text = |index: usize| values[index].to_text();
        // Adding zero makes -0 and 0 one number.
        let number = |index: usize| Ok(values[index].to_number()? + 0.0);
        match self.kind {
            Kind::Numeric => self.by_key(indexes, number, f64::total_cmp),
            Kind::Text => {
                let key = |index| Ok(Prefixed::new(text(index)?, |byte| *byte));
                self.by_key(indexes, key, |a, b| a.cmp_or(b, str::cmp))
            }
            Kind::TextNoCase => {
                let key = |index| Ok(Prefixed::new(text(index)?, u8::to_ascii_lowercase));
                self.by_key(indexes, key, |a, b| a.cmp_or(b, caseless_cmp))
            }
            Kind::Dictionary => self.by_key(indexes, text, dictionary_order),
        }
    }

    fn by_key<K>(
        self,
        indexes: Vec<usize>,
        key: impl Fn(usize) -> Result<K>,
        compare: impl Fn(&K, &K) -> Ordering,
    ) -> Result<Vec<usize>> {
        let keyed = indexes.into_iter().map(|index| Ok((key(index)?, index)));
        let mut keyed = keyed.collect::<Result<Vec<_>>>()?;
        keyed.sort_by(|(a, _), (b, _)| if self.descending { compare(b, a) } else { compare(a, b) });
        Ok(keyed.into_iter().map(|(_, index)| index).collect())
    }
}

/// Text with its first few bytes as a number, which settles most comparisons if they are ASCII.
struct Prefixed(Option<NonZero<u64>>, Text);

impl Prefixed {
    fn new(text: Text, fold: impl Fn(&u8) -> u8) -> Self {
        let prefix: [u8; 8] = std::array::from_fn(|at| text.as_bytes().get(at).map_or(0, &fold));
        Self(NonZero::new(u64::from_be_bytes(prefix)).filter(|_| prefix.is_ascii()), text)
    }

    #[inline(always)]
    fn cmp_or(&self, other: &Self, whole: impl Fn(&str, &str) -> Ordering) -> Ordering {
        match self.0.zip(other.0) {
            Some((a, b)) if a != b => a.cmp(&b),
            _ => whole(&self.1, &other.1),
        }
    }
}

fn dictionary_order(a: &Text, b: &Text) -> Ordering {
    /// The letters from U+00E0 on, without their accents.
    const PLAIN: &[u8] = b"aaaaaaaceeeeiiiidnooooo/ouuuuyty";
    let plain = |c: char| PLAIN.get((c as usize).wrapping_sub(0xE0)).map_or(c, |&byte| byte.into());
    let [x, y] = [a, b].map(|text| text.chars().flat_map(char::to_lowercase).map(plain));
    x.cmp(y).then_with(|| caseless_cmp(a, b)).then_with(|| b.as_str().cmp(a))
}

/// Sorts by a CFML comparator, which is called with two of the values.
pub fn by_callback(frame: &mut Frame, values: &[Value], compare: &Function) -> Result<Vec<usize>> {
    by_comparator(values.len(), |a, b| {
        let pair = [values[a].clone(), values[b].clone()];
        let answer = frame.call(compare, &pair)?;
        let [a, b] = pair;
        a.discard();
        b.discard();
        Ok(answer)
    })
}

/// Sorts `count` items by a comparator of their indexes. Like Lucee, this drops the fraction of
/// what the comparator returns.
pub fn by_comparator(
    count: usize,
    mut compare: impl FnMut(usize, usize) -> Result<Value>,
) -> Result<Vec<usize>> {
    let mut indexes: Vec<usize> = (0..count).collect();
    let mut precedes =
        |a, b| Ok(compare(a, b)?.into_number().or_else(|other| other.to_number())? <= -1.0);
    merge_sort(&mut indexes, &mut Vec::new(), &mut precedes)?;
    Ok(indexes)
}

/// The standard sort cannot stop at an error, may panic if the comparator contradicts itself, and
/// makes more comparisons, which are all that costs time here.
fn merge_sort(
    items: &mut [usize],
    left: &mut Vec<usize>,
    precedes: &mut impl FnMut(usize, usize) -> Result<bool>,
) -> Result<()> {
    /// From this length on, it pays to ask whether two halves are in order already.
    const LONG: usize = 16;
    let middle = items.len() / 2;
    if middle == 0 {
        return Ok(());
    }
    merge_sort(&mut items[..middle], left, precedes)?;
    merge_sort(&mut items[middle..], left, precedes)?;
    if items.len() >= LONG && !precedes(items[middle], items[middle - 1])? {
        return Ok(());
    }
    left.clear();
    left.extend_from_slice(&items[..middle]);
    let (mut from_left, mut from_right, mut to) = (0, middle, 0);
    while from_left < middle && from_right < items.len() {
        let right_first = precedes(items[from_right], left[from_left])?;
        items[to] = if right_first { items[from_right] } else { left[from_left] };
        from_right += usize::from(right_first);
        from_left += usize::from(!right_first);
        to += 1;
    }
    items[to..from_right].copy_from_slice(&left[from_left..]);
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn prefixes_do_not_change_the_order_of_text() {
        let mut random = fastrand::Rng::with_seed(1);
        let letters = ['\0', 'a', 'A', 'B', '_', 'é', 'ı'];
        let mut word =
            |length| String::from_iter((0..length).filter_map(|_| random.choice(letters)));
        let words = Vec::from_iter((0..500).map(|index| "a".repeat(index % 9) + &word(index % 4)));
        let values = Vec::from_iter(words.iter().map(|word| Value::from(&**word)));
        for (kind, order) in
            [(Kind::Text, str::cmp as fn(_, _) -> _), (Kind::TextNoCase, caseless_cmp)]
        {
            let mut expected = Vec::from_iter(0..words.len());
            expected.sort_by(|&a, &b| order(words[a].as_str(), words[b].as_str()));
            assert_eq!(Order { kind, descending: false }.arrange(&values).unwrap(), expected);
        }
    }

    #[test]
    fn a_comparator_sorts_as_the_standard_stable_sort_does() {
        let mut random = fastrand::Rng::with_seed(1);
        for count in 0..100 {
            let keys: Vec<i32> = (0..count).map(|_| random.i32(0..20)).collect();
            let mut expected: Vec<usize> = (0..count).collect();
            expected.sort_by_key(|&index| keys[index]);
            assert_eq!(
                by_comparator(count, |a, b| Ok((keys[a] - keys[b]).into())).unwrap(),
                expected
            );
        }
    }

    #[test]
    fn a_comparator_that_contradicts_itself_loses_nothing() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut indexes = by_comparator(500, |_, _| Ok(random.i32(-1..=1).into())).unwrap();
        indexes.sort_unstable();
        assert!(indexes.into_iter().eq(0..500));
    }
}
