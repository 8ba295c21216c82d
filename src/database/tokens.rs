//! Just enough of SQL's lexical rules to tell code from quoted text and comments.

use super::Engine;

/// A word, a quoted string or name, or one other character. Comments and spaces are left out.
#[derive(Clone, Copy)]
pub struct Token<'a> {
    pub text: &'a str,
    pub start: usize,
}

impl Token<'_> {
    pub fn is(self, word: &str) -> bool {
        self.text.eq_ignore_ascii_case(word)
    }

    pub fn is_any(self, words: &[&str]) -> bool {
        words.iter().any(|word| self.is(word))
    }

    pub fn is_name(self) -> bool {
        self.text.starts_with(|first: char| first.is_alphabetic() || first == '_')
    }

    pub fn end(self) -> usize {
        self.start + self.text.len()
    }
}

pub fn tokens(sql: &str, engine: Engine) -> Vec<Token<'_>> {
    let mut tokens = vec![];
    let mut start = 0;
    while start < sql.len() {
        let rest = &sql[start..];
        start += ignored(rest, engine).unwrap_or_else(|| {
            let length = token(rest, engine);
            tokens.push(Token { text: &rest[..length], start });
            length
        });
    }
    tokens
}

/// The length of the space or comment at the start, if there is one.
fn ignored(rest: &str, engine: Engine) -> Option<usize> {
    match (rest.as_bytes(), engine) {
        ([space, ..], _) if space.is_ascii_whitespace() => Some(1),
        // MySQL reads `1--1` as a subtraction.
        ([b'-', b'-', next, ..], Engine::MySql) if !next.is_ascii_whitespace() => None,
        ([b'-', b'-', ..], _) | ([b'#', ..], Engine::MySql) => Some(through(rest, 1, "\n")),
        ([b'/', b'*', ..], _) => Some(through(rest, 2, "*/")),
        _ => None,
    }
}

fn token(rest: &str, engine: Engine) -> usize {
    match (rest.as_bytes(), engine) {
        ([b'\'' | b'"', ..], Engine::MySql) => quoted(rest, true),
        ([b'e' | b'E', b'\'', ..], Engine::Postgres) => 1 + quoted(&rest[1..], true),
        ([b'\'' | b'"' | b'`', ..], _) => quoted(rest, false),
        ([b'[', ..], Engine::Sqlite) => through(rest, 1, "]"),
        ([b':', b':', ..], _) | ([b'?', b'?', ..], Engine::Postgres) => 2,
        ([b'$', ..], Engine::Postgres) => dollar_quoted(rest).unwrap_or(1),
        _ => word(rest).max(1),
    }
}

fn word(rest: &str) -> usize {
    let belongs = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_' || !byte.is_ascii();
    rest.bytes().take_while(belongs).count()
}

/// The length up to and including the first `end` after `from`, or of all that is left.
fn through(rest: &str, from: usize, end: &str) -> usize {
    rest[from..].find(end).map_or(rest.len(), |at| from + at + end.len())
}

fn quoted(rest: &str, backslash_escapes: bool) -> usize {
    let bytes = rest.as_bytes();
    let mut at = 1;
    while let Some(&byte) = bytes.get(at) {
        let doubled = byte == bytes[0] && bytes.get(at + 1) == Some(&byte);
        if byte == bytes[0] && !doubled {
            return at + 1;
        }
        at += if doubled || byte == b'\\' && backslash_escapes { 2 } else { 1 };
    }
    rest.len()
}

/// PostgreSQL's `$tag$ … $tag$`.
fn dollar_quoted(rest: &str) -> Option<usize> {
    let tag = rest.get(..word(&rest[1..]) + 2).filter(|tag| tag.ends_with('$'))?;
    Some(through(rest, tag.len(), tag))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn split(sql: &str, engine: Engine) -> Vec<&str> {
        tokens(sql, engine).iter().map(|token| token.text).collect()
    }

    #[test]
    fn each_engine_has_its_own_quotes_and_comments() {
        let sqlite = split("'a''?\\' [b ?] é?-- ?\n/* ? */ 'open", Engine::Sqlite);
        assert_eq!(sqlite, ["'a''?\\'", "[b ?]", "é", "?", "'open"]);
        assert_eq!(split("'a\\'?' 1--1 # ?", Engine::MySql), ["'a\\'?'", "1", "-", "-", "1"]);
        let postgres = split("$a$ $$ ? $a$ E'\\'?' x::int ?? $1", Engine::Postgres);
        assert_eq!(postgres, ["$a$ $$ ? $a$", "E'\\'?'", "x", "::", "int", "??", "$", "1"]);
    }
}
