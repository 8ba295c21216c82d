//! Rewrites a pattern from Lucee's or Java's syntax into the regex library's.
//!
//! They agree on groups and repetition, and differ over what needs escaping: the library gives a
//! meaning to `\<`, and to `[` or `&&` in a class, and refuses `\y` or `[\w-.]`. So each literal
//! character and each class is read here and written out afresh.

use std::fmt::Write;
use std::ops::Range;

use crate::text::Text;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Syntax {
    /// That of Jakarta ORO, Lucee's default engine.
    Perl,
    Java,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Options {
    pub syntax: Syntax,
    pub ignores_case: bool,
    pub multiline: bool,
    pub dot_all: bool,
    /// Whether a match must be all of the text.
    pub whole: bool,
}

impl From<Syntax> for Options {
    fn from(syntax: Syntax) -> Self {
        Self { syntax, ignores_case: false, multiline: false, dot_all: false, whole: false }
    }
}

/// What is known of the text to search. The usual kind allows a much simpler automaton.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Subject {
    pub is_ascii: bool,
    /// `$` also matches before a final line break, which takes a look ahead.
    ends_in_break: bool,
}

impl Subject {
    #[inline]
    pub fn of(text: &Text) -> Self {
        Self { is_ascii: text.units() == text.len(), ends_in_break: text.ends_with('\n') }
    }
}

#[derive(Default)]
pub struct Translated {
    pub source: String,
    pub needs_unicode: bool,
    /// Set if the pattern matches one character, and true if a `+` follows.
    pub lone_class: Option<bool>,
    /// Where in `source` each thing lies that is followed by a count such as `{1,255}`.
    counted: Vec<Range<usize>>,
}

impl Translated {
    /// The same pattern, in a form whose repetitions are counted while it runs. An automaton has a copy
    /// of the repeated part for each count, but the library makes none for a part with a look-ahead.
    pub fn with_counters(&self) -> String {
        let marks =
            self.counted.iter().flat_map(|it| [(it.start, "(?:"), (it.end, r"(?![^\s\S]))")]);
        let mut marks = Vec::from_iter(marks);
        // Where one part ends and the next starts, there is a count between them.
        marks.sort_by_key(|&(at, _)| at);
        let (mut source, mut copied) = (String::new(), 0);
        for (at, mark) in marks {
            source.extend([&self.source[copied..at], mark]);
            copied = at;
        }
        source + &self.source[copied..]
    }
}

type Result<T> = std::result::Result<T, &'static str>;

pub fn translate(source: &str, options: Options, subject: Subject) -> Result<Translated> {
    let mut reader = Reader {
        rest: source,
        options,
        subject,
        free_spacing: false,
        groups: 0,
        open_groups: vec![],
        last_item: 0,
        out: Translated::default(),
    };
    reader.write(if options.whole { r"\A(?:" } else { "" });
    let is_class = reader.next().map_or(Ok(false), |first| reader.item(first))?;
    if is_class && !options.whole && matches!(reader.rest, "" | "+") {
        reader.out.lone_class = Some(reader.rest == "+");
    }
    while let Some(c) = reader.next() {
        reader.item(c)?;
    }
    reader.write(if options.whole { r")\z" } else { "" });
    Ok(reader.out)
}

struct Reader<'a> {
    rest: &'a str,
    options: Options,
    subject: Subject,
    free_spacing: bool,
    groups: usize,
    /// Where in the output each open group starts, and what a count would repeat.
    open_groups: Vec<usize>,
    last_item: usize,
    out: Translated,
}

impl<'a> Reader<'a> {
    fn next(&mut self) -> Option<char> {
        let c = self.rest.chars().next()?;
        self.rest = &self.rest[c.len_utf8()..];
        Some(c)
    }

    fn eat(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    /// Takes the text before `end`, or all that is left, and skips `end`.
    fn until(&mut self, end: &str) -> &'a str {
        let part;
        (part, self.rest) = self.rest.split_once(end).unwrap_or((self.rest, ""));
        part
    }

    /// Takes up to `most` digits.
    fn number(&mut self, radix: u32, most: usize) -> Option<u32> {
        let length = self.rest.chars().take(most).take_while(|c| c.is_digit(radix)).count();
        let digits;
        (digits, self.rest) = self.rest.split_at(length);
        u32::from_str_radix(digits, radix).ok()
    }

    fn is_java(&self) -> bool {
        self.options.syntax == Syntax::Java
    }

    fn write(&mut self, source: &str) {
        self.out.source.push_str(source);
    }

    fn literal(&mut self, c: char) {
        self.out.needs_unicode |= !c.is_ascii();
        let _ = match c {
            _ if c.is_ascii_alphabetic() => self.out.source.write_char(c),
            _ => write!(self.out.source, r"\x{{{:x}}}", u32::from(c)),
        };
    }

    /// Translates what starts with `c`, and says whether that matches exactly one character.
    fn item(&mut self, c: char) -> Result<bool> {
        let start = self.out.source.len();
        let is_one_character = self.write_item(c)?;
        match (c, &self.out.source[start..]) {
            (_, "") => {}
            // `(?i)` is closed already.
            ('(', opener) if !opener.ends_with(')') => self.open_groups.push(start),
            (')', _) => self.last_item = self.open_groups.pop().unwrap_or(start),
            ('{', _) if !is_one_character => self.out.counted.push(self.last_item..start),
            _ => self.last_item = start,
        }
        Ok(is_one_character)
    }

    fn write_item(&mut self, c: char) -> Result<bool> {
        match c {
            '#' if self.free_spacing => drop(self.until("\n")),
            _ if self.free_spacing && c.is_ascii_whitespace() => {}
            '(' => self.group()?,
            ')' | '|' | '^' | '*' | '+' | '?' => self.out.source.push(c),
            '$' if self.options.multiline => self.write("$"),
            '$' => self.end_of_text(),
            '{' if self.is_repetition() => {
                let counts = self.until("}");
                self.out.source.extend(["{", counts, "}"]);
            }
            '\\' if self.outer_escape() => {}
            _ => return self.one_character(c).map(|()| true),
        }
        Ok(false)
    }

    fn one_character(&mut self, c: char) -> Result<()> {
        match c {
            '.' if self.is_java() && !self.options.dot_all => self.write(r"[^\r\n]"),
            '.' => self.write("."),
            '[' => self.class()?,
            _ => self.member(c)?.into_iter().for_each(|c| self.literal(c)),
        }
        Ok(())
    }

    fn end_of_text(&mut self) {
        self.write(if self.subject.ends_in_break { r"(?=\n?\z)" } else { r"\z" });
    }

    fn is_repetition(&self) -> bool {
        let is_digit = |c: char| c.is_ascii_digit();
        let rest = self.rest.trim_start_matches(is_digit);
        let rest = rest.strip_prefix(',').unwrap_or(rest).trim_start_matches(is_digit);
        self.rest.starts_with(is_digit) && rest.starts_with('}')
    }

    fn group(&mut self) -> Result<()> {
        if self.eat("?#") {
            self.until(")");
        } else if !self.eat("?") {
            self.groups += 1;
            self.write("(");
        } else if self.rest.starts_with('<') && !self.is_java() {
            return Err("Lucee's Perl syntax has no (?<...)");
        } else if let Some(kind) = [":", "=", "!", ">", "<=", "<!"].iter().find(|k| self.eat(k)) {
            self.out.source.extend(["(?", kind]);
        } else if self.eat("<") {
            self.groups += 1;
            let name = self.until(">");
            self.out.source.extend(["(?<", name, ">"]);
        } else {
            self.flags()?;
        }
        Ok(())
    }

    /// `(?i)` or `(?s-m:`, after the question mark.
    fn flags(&mut self) -> Result<()> {
        let mut on = true;
        self.write("(?");
        loop {
            let flag = self.next().ok_or("a group is not closed")?;
            match flag {
                '-' => on = false,
                'm' => self.options.multiline = on,
                's' => self.options.dot_all = on,
                'x' => self.free_spacing = on,
                'i' | ':' | ')' => {}
                _ => return Err("a group has an unknown flag"),
            }
            self.out.source.push(flag);
            if matches!(flag, ':' | ')') {
                return Ok(());
            }
        }
    }

    /// Translates an escape that cannot stand in a class, if one comes next.
    fn outer_escape(&mut self) -> bool {
        let letters: &[_] =
            if self.is_java() { &["b", "B", "A", "G", "z", "R"] } else { &["b", "B", "A", "G"] };
        if let Some(letter) = letters.iter().find(|letter| self.eat(letter)) {
            self.out.source.extend(["\\", letter]);
        } else if self.eat("Z") {
            self.end_of_text();
        } else if self.is_java() && self.eat("Q") {
            self.until(r"\E").chars().for_each(|c| self.literal(c));
        } else if self.is_java() && self.eat("k<") {
            let name = self.until(">");
            self.out.source.extend([r"\k<", name, ">"]);
        } else {
            return self.back_reference();
        }
        true
    }

    /// A number past 9 that names no group is an octal code.
    fn back_reference(&mut self) -> bool {
        let start = self.rest;
        let is_group = |&n: &u32| !start.starts_with('0') && (n < 10 || n as usize <= self.groups);
        let digits = start.len() - start.trim_start_matches(|c: char| c.is_ascii_digit()).len();
        let Some(group) = start[..digits].parse().ok().filter(is_group) else { return false };
        self.rest = &start[digits..];
        self.write(&format!(r"\{group}"));
        true
    }

    /// The character that `c` or the escape after it stands for. A whole class is written instead.
    fn member(&mut self, c: char) -> Result<Option<char>> {
        if c != '\\' {
            return Ok(Some(c));
        }
        let code = |number: Option<u32>| number.and_then(char::from_u32).ok_or("a bad escape");
        if self.rest.starts_with(|c: char| c.is_digit(8)) {
            let most = if self.is_java() { 4 } else { 3 };
            return code(self.number(8, most)).map(Some);
        }
        Ok(Some(match self.next().ok_or("it ends in a backslash")? {
            'n' => '\n',
            'r' => '\r',
            't' => '\t',
            'f' => '\x0c',
            'e' => '\x1b',
            'a' => '\x07',
            'b' => '\x08',
            'c' => code(self.next().map(|c| u32::from(c.to_ascii_uppercase()) ^ 64))?,
            'x' if self.is_java() && self.eat("{") => {
                code(u32::from_str_radix(self.until("}"), 16).ok())?
            }
            'x' => code(self.number(16, 2).or(Some(0)))?,
            'u' if self.is_java() => code(self.number(16, 4))?,
            letter if self.class_escape(letter) => return Ok(None),
            other => other,
        }))
    }

    fn class_escape(&mut self, letter: char) -> bool {
        let members = match letter.to_ascii_lowercase() {
            'd' => self.named_class("digit"),
            'w' => self.named_class("word"),
            's' => self.named_class("space"),
            'h' if self.is_java() => r"\t\x20".into(),
            'p' if self.is_java() => {
                let name = if self.eat("{") {
                    self.until("}").into()
                } else {
                    String::from_iter(self.next())
                };
                let posix = name.to_lowercase();
                if POSIX_CLASSES.contains(&posix.as_str()) {
                    self.named_class(&posix)
                } else {
                    self.out.needs_unicode = true;
                    format!(r"\p{{{}}}", name.trim_start_matches("Is"))
                }
            }
            _ => return false,
        };
        let open = if letter.is_uppercase() { "[^" } else { "[" };
        self.out.source.extend([open, &members, "]"]);
        true
    }

    /// The members of a POSIX class. Lucee's take in every alphabet, and Java's only ASCII.
    fn named_class(&self, name: &str) -> String {
        match name {
            _ if self.is_java() || self.subject.is_ascii => format!("[:{name}:]"),
            "alpha" => r"\p{L}".into(),
            "alnum" => r"\p{L}\d".into(),
            "word" => r"\p{L}\d_".into(),
            "digit" => r"\d".into(),
            "upper" => r"\p{Lu}".into(),
            "lower" => r"\p{Ll}".into(),
            "punct" => r"\p{P}\p{Sm}\p{Sc}\p{Sk}".into(),
            "print" => r"\P{Cc}".into(),
            "graph" => r"[^\p{Cc}\s]".into(),
            "space" => r"[\s&&[^\x{85}\x{a0}\x{2007}\x{202f}]]".into(),
            _ => format!("[:{name}:]"),
        }
    }

    /// A class, after its opening bracket. Only Java's nest.
    fn class(&mut self) -> Result<()> {
        let (mut depth, mut is_first) = (1, true);
        self.open_class();
        while depth > 0 {
            let c = self.next().ok_or("a [ is not closed")?;
            match (c, std::mem::take(&mut is_first)) {
                (']', false) => {
                    depth -= 1;
                    self.write("]");
                }
                ('[', _) if self.is_java() => {
                    (depth, is_first) = (depth + 1, true);
                    self.open_class();
                }
                ('[', _) if self.posix_class() => {}
                ('&', _) if self.is_java() && self.eat("&") => self.write("&&"),
                _ => self.range(c)?,
            }
        }
        Ok(())
    }

    fn open_class(&mut self) {
        let open = if self.eat("^") { "[^" } else { "[" };
        self.write(open);
    }

    fn posix_class(&mut self) -> bool {
        let Some(name) = POSIX_CLASSES.iter().find(|name| self.eat(&format!(":{name}:]"))) else {
            return false;
        };
        self.write(&self.named_class(name));
        true
    }

    /// One member of a class, and the end of its range if it starts one.
    fn range(&mut self, c: char) -> Result<()> {
        let Some(low) = self.member(c)? else { return Ok(()) };
        self.literal(low);
        if !self.rest.starts_with("-]") && self.eat("-") {
            self.write("-");
            let c = self.next().ok_or("a [ is not closed")?;
            let high = self.member(c)?.filter(|&high| high >= low).ok_or("a range is backwards")?;
            self.literal(high);
        }
        Ok(())
    }
}

const POSIX_CLASSES: [&str; 14] = [
    "alnum", "alpha", "ascii", "blank", "cntrl", "digit", "graph", "lower", "print", "punct",
    "space", "upper", "word", "xdigit",
];
