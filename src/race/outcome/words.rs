//! Text as the words that it is compared by.

/// UUIDs, runs of letters, runs of digits, and every other character by itself.
pub fn words(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let first = text.chars().next()?;
        let run = |is_in: fn(char) -> bool| text.find(|c| !is_in(c)).unwrap_or(text.len());
        let length = match id_length(text) {
            Some(length) => length,
            None if first.is_ascii_digit() => run(|c| c.is_ascii_digit()),
            None if first.is_alphabetic() => run(char::is_alphabetic),
            None => first.len_utf8(),
        };
        let (word, rest) = text.split_at(length);
        text = rest;
        Some(word)
    })
}

/// The length of the UUID that the text starts with, in CFML's form or the usual one.
fn id_length(text: &str) -> Option<usize> {
    const FORMS: [&str; 2] =
        ["xxxxxxxx-xxxx-xxxx-xxxxxxxxxxxxxxxx", "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx"];
    let fits = |(model, byte): (u8, u8)| {
        if model == b'-' { byte == b'-' } else { byte.is_ascii_hexdigit() }
    };
    let form = FORMS
        .iter()
        .find(|form| text.len() >= form.len() && form.bytes().zip(text.bytes()).all(fits));
    form.map(|form| form.len())
}

pub fn is_id(word: &str) -> bool {
    id_length(word).is_some()
}

pub fn is_numeral(word: &str) -> bool {
    word.bytes().all(|byte| byte.is_ascii_digit())
}

pub fn ids(text: &str) -> impl Iterator<Item = &str> {
    words(if text.contains('-') { text } else { "" }).filter(|word| is_id(word))
}

/// Two texts without the whole words that both start with, or both end with.
pub fn differing_parts<'a>(one: &'a str, other: &'a str) -> [&'a str; 2] {
    let is_gap = |byte: u8| byte.is_ascii() && !byte.is_ascii_alphanumeric() && byte != b'-';
    let common = |pairs: &mut dyn Iterator<Item = (u8, u8)>| {
        let alike = (1..).zip(pairs).take_while(|(_, (a, b))| a == b);
        alike.filter(|&(_, (byte, _))| is_gap(byte)).last().map_or(0, |(length, _)| length)
    };
    let start = common(&mut one.bytes().zip(other.bytes()));
    let [one, other] = [&one[start..], &other[start..]];
    let end = common(&mut one.bytes().rev().zip(other.bytes().rev()));
    [one, other].map(|text| &text[..text.len() - end])
}
