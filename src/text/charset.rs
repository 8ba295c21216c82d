//! Character sets, by Java's names for them.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

#[derive(Clone, Copy, PartialEq)]
pub enum Charset {
    /// Each byte below this limit is the character of that number. The web's standard, which the
    /// library follows, reads the names of these sets as Windows-1252.
    Below(u32),
    /// UTF-16 with a byte order mark.
    Marked,
    Web(&'static Encoding),
}

impl Charset {
    pub const UTF_8: Self = Self::Web(&encoding_rs::UTF_8_INIT);

    pub fn named(name: &str) -> Option<Self> {
        Some(match name.trim().to_ascii_lowercase().replace(['-', '_'], "").as_str() {
            "" | "utf8" => Self::UTF_8,
            "ascii" | "usascii" => Self::Below(128),
            "iso88591" | "latin1" => Self::Below(256),
            "utf16" => Self::Marked,
            _ => Self::Web(Encoding::for_label_no_replacement(name.as_bytes())?),
        })
    }

    pub fn has(self, c: char) -> bool {
        match self {
            Self::Below(limit) => u32::from(c) < limit,
            Self::Marked => true,
            Self::Web(encoding) => !encoding.encode(c.encode_utf8(&mut [0; 4])).2,
        }
    }

    /// A character that the set lacks becomes a question mark.
    pub fn encode(self, text: &str) -> Cow<'_, [u8]> {
        let known = || text.chars().map(|c| if self.has(c) { c } else { '?' });
        let utf16 = |bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes);
        match self {
            Self::Web(encoding) if encoding == UTF_8 => text.as_bytes().into(),
            Self::Web(encoding) if encoding == UTF_16BE => utf16(u16::to_be_bytes).collect(),
            Self::Web(encoding) if encoding == UTF_16LE => utf16(u16::to_le_bytes).collect(),
            Self::Web(encoding) => encoding.encode(&String::from_iter(known())).0.to_vec().into(),
            Self::Marked => [0xfe, 0xff].into_iter().chain(utf16(u16::to_be_bytes)).collect(),
            Self::Below(_) => known().map(|c| c as u8).collect(),
        }
    }

    pub fn decode(self, bytes: &[u8]) -> Cow<'_, str> {
        let known = |c| if self.has(c) { c } else { char::REPLACEMENT_CHARACTER };
        match self {
            Self::Below(_) => bytes.iter().map(|&byte| known(char::from(byte))).collect(),
            Self::Marked => UTF_16BE.decode(bytes).0,
            Self::Web(encoding) => encoding.decode_without_bom_handling(bytes).0,
        }
    }
}
