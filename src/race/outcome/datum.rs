//! State as a tree that never changes. Runs share the parts that they left alone, and each part has a
//! digest, so comparing two states costs only as much as they differ.

use std::fmt;
use std::hash::BuildHasher;
use std::sync::Arc;

use foldhash::HashSet;
use foldhash::quality::FixedState;

use crate::concurrency::simulation::mix;
use crate::heap::Shared;
use crate::text::Text;
use crate::value::Value;

/// How many members of a group are put into words.
const SHOWN: usize = 12;

#[derive(Clone)]
pub enum Datum {
    Simple(Shared<Value>),
    /// A few words for what has no contents, or has them listed elsewhere in the tree. The number
    /// tells it from others that the same words fit.
    Mention(Arc<(String, u64)>),
    Group(Arc<Group>),
}

pub struct Group {
    pub kind: Kind,
    /// What the scheduler knows it by.
    pub container: Option<u32>,
    pub members: Vec<Member>,
    /// Whether it is as start-up left it.
    pub is_original: bool,
    digest: u64,
}

pub struct Member {
    /// An element and a row have none.
    pub key: Option<Shared<Text>>,
    pub datum: Datum,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Kind {
    Struct,
    Array,
    /// Members in no order, as the rows of a table are.
    Bag,
    /// Its keys are `this` and `variables`.
    Component(Box<str>),
}

/// All that outlives the requests, sorted by name.
#[derive(Default)]
pub struct State {
    pub roots: Vec<Root>,
    /// How many members had to be read for it.
    pub work: usize,
}

/// A scope, a class's statics, a database or a query cache.
pub struct Root {
    pub name: String,
    /// Whose it is, where there are several: " of request 2", or " on server 1".
    pub owner: String,
    pub datum: Datum,
}

impl Member {
    pub fn keyed(key: impl Into<Text>, datum: Datum) -> Self {
        Self { key: Some(Shared::new(key.into())), datum }
    }

    pub fn unkeyed(datum: Datum) -> Self {
        Self { key: None, datum }
    }
}

impl Group {
    pub fn new(
        kind: Kind,
        container: Option<u32>,
        members: Vec<Member>,
        is_original: bool,
    ) -> Self {
        let start = FixedState::default().hash_one(&kind);
        let digest = members.iter().fold(start, |sum, Member { key, datum }| match kind {
            Kind::Array => mix(sum, datum.digest()),
            _ => {
                let key = key.as_ref().map_or(0, |key| key.key_hash());
                sum.wrapping_add(mix(key.into(), datum.digest()))
            }
        });
        Self { kind, container, members, is_original, digest }
    }
}

impl Datum {
    pub fn digest(&self) -> u64 {
        let hasher = FixedState::default();
        match self {
            Self::Group(group) => group.digest,
            Self::Mention(mention) => !hasher.hash_one(mention),
            Self::Simple(value) => match &**value {
                Value::Text(text) => hasher.hash_one(text.as_str()),
                Value::Binary(bytes) => hasher.hash_one(&**bytes),
                Value::Date(date) => mix(1, date.millis() as u64),
                Value::Bool(flag) => mix(2, flag.get().into()),
                Value::Null => 3,
                // Adding zero makes the two zeros one.
                other => mix(4, (other.to_number().unwrap_or_default() + 0.0).to_bits()),
            },
        }
    }

    pub fn group(&self) -> Option<&Arc<Group>> {
        match self {
            Self::Group(group) => Some(group),
            _ => None,
        }
    }

    pub fn value(&self) -> Option<&Value> {
        match self {
            Self::Simple(value) => Some(value),
            _ => None,
        }
    }

    fn show(&self, f: &mut fmt::Formatter<'_>, levels: usize) -> fmt::Result {
        let group = match self {
            Self::Simple(value) => return f.write_str(&value.summary_within(usize::MAX)),
            Self::Mention(mention) => return f.write_str(&mention.0),
            Self::Group(group) => group,
        };
        let (open, close) = match &group.kind {
            Kind::Component(class) => return write!(f, "an instance of {class}"),
            Kind::Struct => ("{", "}"),
            Kind::Array | Kind::Bag => ("[", "]"),
        };
        f.write_str(open)?;
        let shown = if levels == 0 { 0 } else { SHOWN };
        for (position, Member { key, datum }) in group.members.iter().take(shown).enumerate() {
            f.write_str(if position == 0 { "" } else { ", " })?;
            key.iter().try_for_each(|key| write!(f, "{}: ", key.as_str()))?;
            datum.show(f, levels - 1)?;
        }
        f.write_str(if group.members.len() > shown { " …" } else { "" })?;
        f.write_str(close)
    }
}

impl fmt::Display for Datum {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.show(f, 3)
    }
}

impl State {
    pub fn digest(&self) -> u64 {
        let digest = |root: &Root| {
            mix(FixedState::default().hash_one((&root.name, &root.owner)), root.datum.digest())
        };
        self.roots.iter().map(digest).fold(0, u64::wrapping_add)
    }

    /// Calls `visit` once with each member of the groups that `enters` lets it into.
    pub fn each_member(&self, enters: impl Fn(&Group) -> bool, mut visit: impl FnMut(&Member)) {
        let mut pending = Vec::from_iter(self.roots.iter().filter_map(|root| root.datum.group()));
        let mut seen = HashSet::default();
        while let Some(group) = pending.pop() {
            if enters(group) && seen.insert(Arc::as_ptr(group)) {
                group.members.iter().for_each(&mut visit);
                pending.extend(group.members.iter().filter_map(|member| member.datum.group()));
            }
        }
    }

    /// Calls `visit` with each key and text in the groups that have changed since start-up.
    pub(super) fn each_new_text(&self, mut visit: impl FnMut(&str)) {
        self.each_member(
            |group| !group.is_original,
            |Member { key, datum }| {
                let texts =
                    key.as_deref().into_iter().chain(datum.value().and_then(Value::as_text));
                texts.for_each(|text| visit(text));
            },
        );
    }
}
