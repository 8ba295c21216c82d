//! Undoes the escapes in a text, and remembers where each character came from. Encoders differ in
//! what they escape, so a secret is looked for in the plain text, and not in a list of its spellings.

use percent_encoding::percent_decode;

/// Gives the character that an escape at the start of a text stands for, and the escape's length.
type Escape = fn(&str) -> Option<(char, usize)>;

pub const ESCAPES: [Escape; 7] =
    [backslash, percent, plus, entity, doubled::<'"'>, doubled::<'\''>, doubled::<'#'>];

/// The most that is read to find the end of one escape.
const LONGEST: usize = 12;

pub struct Unescaped {
    pub text: String,
    /// After each escape, the offset in `text` and that in the original.
    ends: Vec<(usize, usize)>,
}

impl Unescaped {
    /// `None` if there is no such escape in `original`.
    pub fn new(original: &str, escape: Escape) -> Option<Self> {
        let (mut text, mut ends, mut copied) = (String::new(), vec![], 0);
        for (at, byte) in original.bytes().enumerate() {
            if at >= copied
                && byte.is_ascii_punctuation()
                && let Some((character, length)) = escape(&original[at..])
            {
                text.push_str(&original[copied..at]);
                text.push(character);
                copied = at + length;
                ends.push((text.len(), copied));
            }
        }
        (copied > 0).then(|| Self { text: text + &original[copied..], ends })
    }

    pub fn original_offset(&self, offset: usize) -> usize {
        let passed = &self.ends[..self.ends.partition_point(|&(end, _)| end <= offset)];
        passed.last().map_or(offset, |(end, original)| original + offset - end)
    }
}

/// As in JSON, JavaScript and Rust.
fn backslash(text: &str) -> Option<(char, usize)> {
    let unit = |at: usize| u16::from_str_radix(text.get(at..at + 6)?.strip_prefix("\\u")?, 16).ok();
    let character = match text.strip_prefix('\\')?.chars().next()? {
        'u' if text.starts_with("\\u{") => {
            let digits = before(&text[3..], b'}')?;
            return Some((numbered(digits, 16)?, digits.len() + 4));
        }
        'u' => {
            let character =
                char::decode_utf16([unit(0)?].into_iter().chain(unit(6))).next()?.ok()?;
            return Some((character, 6 * character.len_utf16()));
        }
        'x' => return Some((numbered(text.get(2..4)?, 16)?, 4)),
        'n' => '\n',
        'r' => '\r',
        't' => '\t',
        'b' => '\x08',
        'f' => '\x0c',
        '0' => '\0',
        other => Some(other).filter(char::is_ascii_punctuation)?,
    };
    Some((character, 2))
}

fn percent(text: &str) -> Option<(char, usize)> {
    text.strip_prefix('%')?;
    (1..=4).find_map(|bytes| {
        let decoded = percent_decode(text.as_bytes().get(..3 * bytes)?).decode_utf8().ok()?;
        Some((decoded.chars().next().filter(|_| decoded.len() == bytes)?, 3 * bytes))
    })
}

fn plus(text: &str) -> Option<(char, usize)> {
    text.starts_with('+').then_some((' ', 1))
}

fn entity(text: &str) -> Option<(char, usize)> {
    let name = before(text.strip_prefix('&')?, b';')?;
    let character = match name {
        "amp" => '&',
        "lt" => '<',
        "gt" => '>',
        "quot" => '"',
        "apos" => '\'',
        _ => match name.strip_prefix("#x") {
            Some(digits) => numbered(digits, 16)?,
            None => numbered(name.strip_prefix('#')?, 10)?,
        },
    };
    Some((character, name.len() + 2))
}

/// As in the strings of CFML and SQL.
fn doubled<const MARK: char>(text: &str) -> Option<(char, usize)> {
    text.strip_prefix(MARK)?.starts_with(MARK).then_some((MARK, 2))
}

fn before(text: &str, end: u8) -> Option<&str> {
    Some(&text[..text.bytes().take(LONGEST).position(|byte| byte == end)?])
}

fn numbered(digits: &str, radix: u32) -> Option<char> {
    char::from_u32(u32::from_str_radix(digits, radix).ok()?)
}
