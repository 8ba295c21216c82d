//! What a run leaves behind for the world to see.

use std::hash::BuildHasher;

use foldhash::HashMap;

/// Labelled values: each response, then the `after` page or each shared variable.
#[derive(Clone, Debug, Default)]
pub struct Outcome {
    items: Vec<Item>,
    /// Equal for equal outcomes.
    pub fingerprint: u64,
}

#[derive(Clone, Debug, Hash)]
pub struct Item {
    pub subject: Subject,
    pub value: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Subject {
    Response(usize),
    After,
    Variable(String),
    /// Present only in a run that never ended.
    Endless,
}

/// One subject on which two outcomes disagree. A side is `None` where the variable does not exist.
pub struct Difference<'a> {
    pub subject: &'a Subject,
    pub here: Option<&'a str>,
    pub there: Option<&'a str>,
}

impl Outcome {
    pub fn new(items: Vec<Item>) -> Self {
        Self { fingerprint: foldhash::quality::FixedState::default().hash_one(&items), items }
    }

    pub fn endless() -> Self {
        Self::new(vec![Item { subject: Subject::Endless, value: String::new() }])
    }

    pub fn items(&self) -> &[Item] {
        &self.items
    }

    pub fn differences<'a>(&'a self, other: &'a Self) -> Vec<Difference<'a>> {
        let mut theirs: HashMap<_, _> =
            other.items.iter().map(|item| (&item.subject, item.value.as_str())).collect();
        let mut differences = vec![];
        for Item { subject, value } in &self.items {
            let (here, there) = (Some(value.as_str()), theirs.remove(subject));
            differences.extend((here != there).then_some(Difference { subject, here, there }));
        }
        for Item { subject, value } in
            other.items.iter().filter(|i| theirs.contains_key(&i.subject))
        {
            differences.push(Difference { subject, here: None, there: Some(value) });
        }
        differences
    }

    /// How many words differ, roughly. One response may show the effects of several faults, and this
    /// tells when one of them has gone.
    pub fn distance(&self, other: &Self) -> usize {
        let words = |value: Option<&'_ str>| {
            let words = value.unwrap_or_default().split(|c: char| !c.is_alphanumeric());
            words.filter(|word| !word.is_empty()).map(str::to_owned).collect::<Vec<_>>()
        };
        let weigh = |difference: &Difference| {
            let (here, there) = (words(difference.here), words(difference.there));
            let alike = here.iter().zip(&there).filter(|(a, b)| a == b).count();
            1 + here.len().max(there.len()) - alike
        };
        self.differences(other).iter().map(weigh).sum()
    }
}
