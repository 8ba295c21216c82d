//! The parser that pest generates from `grammar/`.

#[derive(pest_derive::Parser)]
#[grammar = "grammar/lexical.pest"]
#[grammar = "grammar/expression.pest"]
#[grammar = "grammar/script.pest"]
#[grammar = "grammar/tags.pest"]
pub struct Grammar;

pub type Pair<'i> = pest::iterators::Pair<'i, Rule>;

/// The children of a pair, taken from the front in the order that the grammar promises.
pub struct Parts<'i>(pest::iterators::Pairs<'i, Rule>);

impl<'i> Parts<'i> {
    pub fn of(pair: Pair<'i>) -> Self {
        Self(pair.into_inner())
    }

    pub fn peek(&self) -> Option<Pair<'i>> {
        self.0.peek()
    }

    pub fn required(&mut self) -> Pair<'i> {
        self.next().expect("the grammar requires this part")
    }

    pub fn optional(&mut self, rule: Rule) -> Option<Pair<'i>> {
        if self.peek()?.as_rule() == rule { self.next() } else { None }
    }
}

impl<'i> Iterator for Parts<'i> {
    type Item = Pair<'i>;

    fn next(&mut self) -> Option<Pair<'i>> {
        self.0.next()
    }
}

/// A dotted path or a type, without the white space that may stand inside it.
pub fn unspaced(path: &str) -> String {
    path.split_whitespace().collect()
}

/// The first child of a pair that always has one.
pub fn inner(pair: Pair<'_>) -> Pair<'_> {
    Parts::of(pair).required()
}
