//! A statement as the page wrote it: where its parameters go, and what kind of thing it does.

use std::borrow::Cow;
use std::cell::RefCell;
use std::fmt::Write;
use std::ops::Range;

use super::heading::Heading;
use super::tokens::{Token, tokens};
use super::{Engine, failure};
use crate::text::Text;
use crate::value::{Error, Result};

pub struct Sql {
    /// Without a closing semicolon, and for SQLite without `FOR UPDATE`.
    text: Text,
    engine: Engine,
    marks: Vec<Mark>,
    /// That of its last result on SQLite.
    pub(super) heading: RefCell<Heading>,
    pub(super) verb: Verb,
    pub(super) for_update: bool,
    /// Whether it says `RETURNING`.
    #[cfg(any(feature = "postgres", feature = "mysql"))]
    pub(super) returns: bool,
}

struct Mark {
    bytes: Range<usize>,
    meaning: Meaning,
}

enum Meaning {
    Parameter(Placeholder),
    /// `??`, which is how JDBC spells PostgreSQL's operator `?`.
    QuestionMark,
}

pub enum Placeholder {
    /// The n-th `?`, counted from 0.
    Position(usize),
    /// `:name`.
    Name(Text),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Verb {
    Select,
    Insert,
    /// `UPDATE` or `DELETE`.
    Change,
    Other,
}

impl Sql {
    pub(super) fn parse(text: &Text, engine: Engine) -> Result<Self> {
        // SQLite would run what comes before it, which may be a DELETE without its WHERE.
        if engine == Engine::Sqlite && text.contains('\0') {
            return Err(
                failure("SQL cannot hold a NUL character").hint("pass the value as a parameter")
            );
        }
        let all = tokens(text, engine);
        let last = all.iter().rposition(|token| !token.is(";")).ok_or_else(|| {
            failure("The required sql string is not defined in the body of the query tag, and not in a sql attribute")
        })?;
        let mut tokens = &all[..=last];
        check_is_one_statement(tokens)?;

        let lock_clause =
            tokens.windows(2).position(|pair| pair[0].is("for") && pair[1].is("update"));
        if let (Some(at @ 1..), Engine::Sqlite) = (lock_clause, engine) {
            check_plain_lock_clause(&tokens[at + 2..])?;
            tokens = &tokens[..at];
        }
        let end = tokens[tokens.len() - 1].end();
        Ok(Self {
            text: if end == text.len() { text.clone() } else { text[..end].into() },
            engine,
            marks: marks(tokens),
            heading: RefCell::default(),
            verb: verb(tokens),
            for_update: lock_clause.is_some(),
            #[cfg(any(feature = "postgres", feature = "mysql"))]
            returns: tokens.iter().any(|token| token.is("returning")),
        })
    }

    pub fn placeholders(&self) -> impl Iterator<Item = &Placeholder> {
        self.marks.iter().filter_map(|mark| match &mark.meaning {
            Meaning::Parameter(placeholder) => Some(placeholder),
            Meaning::QuestionMark => None,
        })
    }

    /// The text for the driver, given how many values each placeholder stands for.
    pub(super) fn expand(&self, counts: &[usize]) -> Cow<'_, str> {
        let numbered = self.engine == Engine::Postgres;
        let bare = self.marks.iter().all(|mark| mark.bytes.len() == 1);
        if bare && !numbered && counts.iter().all(|&count| count == 1) {
            return Cow::Borrowed(&self.text);
        }
        let mut text = String::with_capacity(self.text.len() + counts.len());
        let (mut counts, mut copied, mut number) = (counts.iter(), 0, 0);
        for Mark { bytes, meaning } in &self.marks {
            text += &self.text[copied..bytes.start];
            copied = bytes.end;
            if let Meaning::QuestionMark = meaning {
                text.push('?');
                continue;
            }
            for item in 0..counts.next().copied().unwrap_or(0) {
                number += 1;
                text.extend((item > 0).then_some(','));
                let _ = if numbered { write!(text, "${number}") } else { write!(text, "?") };
            }
        }
        Cow::Owned(text + &self.text[copied..])
    }

    pub(super) fn only_reads(&self) -> bool {
        self.verb == Verb::Select && !self.for_update
    }
}

fn marks(tokens: &[Token]) -> Vec<Mark> {
    let mut marks = vec![];
    let mut positions = 0..;
    for (index, token) in tokens.iter().enumerate() {
        let name = tokens.get(index + 1).filter(|next| next.start == token.end() && next.is_name());
        let (end, meaning) = match (token.text, name) {
            ("?", _) => {
                let position = positions.next().expect("the range has no end");
                (token.end(), Meaning::Parameter(Placeholder::Position(position)))
            }
            (":", Some(name)) => {
                (name.end(), Meaning::Parameter(Placeholder::Name(name.text.into())))
            }
            ("??", _) => (token.end(), Meaning::QuestionMark),
            _ => continue,
        };
        marks.push(Mark { bytes: token.start..end, meaning });
    }
    marks
}

fn verb(tokens: &[Token]) -> Verb {
    // A `WITH` clause comes before the word that says what the statement does.
    let searched = if tokens[0].is("with") { tokens.len() } else { 1 };
    let writes = |&index: &usize| {
        let is_function = tokens.get(index + 1).is_some_and(|next| next.is("("));
        let is_lock = index > 0 && tokens[index - 1].is("for");
        tokens[index].is_any(&["insert", "replace", "update", "delete"]) && !is_function && !is_lock
    };
    match (0..searched).find(writes).map(|index| tokens[index]) {
        Some(word) if word.is_any(&["insert", "replace"]) => Verb::Insert,
        Some(_) => Verb::Change,
        None if tokens[0].is_any(&["select", "values", "with", "("]) => Verb::Select,
        None => Verb::Other,
    }
}

fn check_is_one_statement(tokens: &[Token]) -> Result<()> {
    // Outside `cftransaction`, the next statement may well run on another connection.
    if tokens[0].is_any(&["begin", "start", "commit", "end", "rollback", "savepoint", "release"]) {
        let statement = tokens[0].text.to_uppercase();
        return Err(Error::unsupported(format_args!("[{statement}] in a query"))
            .hint("use `<cftransaction>`, or `transaction { … }` in script"));
    }
    let has = |word| tokens.iter().any(|token| token.is(word));
    // The body of a trigger or a procedure has semicolons of its own.
    if has(";") && !(tokens[0].is("create") && has("begin")) {
        return Err(failure("A query can hold only one statement").hint("give each its own query"));
    }
    Ok(())
}

/// SQLite has no `FOR UPDATE`. Taking a lock stands in for it, but not for all of its options.
fn check_plain_lock_clause(options: &[Token]) -> Result<()> {
    match options.iter().find(|token| token.is_any(&["nowait", "wait", "skip", ")", "limit"])) {
        Some(token) => Err(Error::unsupported(format_args!(
            "on SQLite, [{}] after [FOR UPDATE]",
            token.text.to_uppercase()
        ))),
        None => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(sql: &str, engine: Engine) -> Sql {
        Sql::parse(&sql.into(), engine).unwrap()
    }

    #[test]
    fn placeholders_are_written_as_each_driver_wants_them() {
        let sql = "select ':a', :a::text where x in (?); -- done";
        assert_eq!(
            parse(sql, Engine::MySql).expand(&[1, 2]),
            "select ':a', ?::text where x in (?,?)"
        );
        let numbered = "select ':a', $1::text where x in ($2,$3)";
        assert_eq!(parse(sql, Engine::Postgres).expand(&[1, 2]), numbered);
        assert_eq!(parse("select j ?? ?", Engine::Postgres).expand(&[1]), "select j ? $1");
    }

    #[test]
    fn a_with_clause_does_not_hide_a_write() {
        let verb = |sql| parse(sql, Engine::Postgres).verb;
        assert_eq!(verb("with t as (select 1) delete from u"), Verb::Change);
        assert_eq!(verb("with t as (select replace(a, b, c)) select 1 for update"), Verb::Select);
    }
}
