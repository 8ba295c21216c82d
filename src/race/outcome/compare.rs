//! How one outcome differs from another, apart from what does not count.

use std::hash::BuildHasher;
use std::sync::Arc;

use foldhash::quality::FixedState;
use foldhash::{HashMap, HashSet};

use super::datum::{Datum, Group, Kind, Member, Root};
use super::words::{differing_parts, is_id, is_numeral, words};
use super::{Answer, Outcome};
use crate::concurrency::simulation::mix;
use crate::limits;
use crate::race::path::Path;
use crate::text::Text;
use crate::value::Value;

/// Comparing stops at this many differences.
const MOST_DIFFERENCES: usize = 200;

/// How many members of two bags are tried against each other, beyond those that are plainly equal.
const MOST_PAIRINGS: usize = 64;

/// What may differ between one run's outcome and another without counting.
///
/// A UUID that only one of the two outcomes has never counts: it is an id that merely differs.
#[derive(Clone, Default)]
pub struct Leeway<'a> {
    /// The patterns of `--ignore`.
    pub ignored: &'a [String],
    /// The arrays that several tasks appended to, whose order therefore does not count.
    pub appended: HashSet<u32>,
    /// Whether several tasks added to anything, so that a text may list things in another order.
    pub lists_vary: bool,
    /// A bit for each request that read such a thing. The others' responses list nothing that varies.
    pub listers: u32,
    /// The words that only one request was sent, each with that request. A list that varies must still
    /// keep each request's words in order, or it has mixed up their entries.
    pub owners: Arc<HashMap<String, usize>>,
    /// The keys, in upper case, and the arrays that may hold anything.
    pub free: HashSet<(u32, Option<String>)>,
    /// Whether any number is as good as another, apart from one that a request was sent.
    pub numbers_vary: bool,
}

pub struct Difference {
    pub subject: Subject,
    /// A side is `None` where the variable does not exist.
    pub here: Option<String>,
    pub there: Option<String>,
}

pub enum Subject {
    Answer(usize),
    After,
    /// With whose scope it is in.
    Variable(Path, String),
}

/// The differences between two states.
#[derive(Default)]
pub struct Comparison {
    pub differences: Vec<Difference>,
    /// The variables that differ, and that `--ignore` names.
    pub ignored: Vec<Path>,
    /// Whether anything differs that is free or ignored.
    is_excused: bool,
}

impl Leeway<'_> {
    fn between<'a>(&'a self, here: &'a Outcome, there: &'a Outcome, most: usize) -> Walk<'a> {
        let (found, met) = (Comparison::default(), HashSet::default());
        let lists_vary = self.lists_vary;
        Walk { leeway: self, lists_vary, outcomes: [here, there], most, owner: "", found, met }
    }

    pub fn same(&self, here: &Outcome, there: &Outcome) -> bool {
        (0..here.answers.len()).all(|request| self.same_answer(here, there, request))
            && self.same_state(here, there)
    }

    pub fn same_answer(&self, here: &Outcome, there: &Outcome, request: usize) -> bool {
        let walk =
            Walk { lists_vary: self.listers & (1 << request) != 0, ..self.between(here, there, 1) };
        walk.same_answers(&here.answers[request], &there.answers[request])
    }

    /// An `after` page stands in for the state, unless all that it can show of a difference is excused.
    pub fn same_state(&self, here: &Outcome, there: &Outcome) -> bool {
        let Some((own, other)) = here.after.as_ref().zip(there.after.as_ref()) else {
            return self.compare_states(here, there, 1).differences.is_empty();
        };
        let is_excused = || {
            let states = self.compare_states(here, there, 1);
            states.differences.is_empty() && states.is_excused
        };
        self.between(here, there, 1).same_answers(own, other)
            || ((!self.ignored.is_empty() || !self.free.is_empty()) && is_excused())
    }

    /// Whether each variable ends as it does in one of two other outcomes.
    pub fn is_mix_of(&self, here: &Outcome, others: [&Outcome; 2]) -> bool {
        let [one, other] = others.map(|there| {
            let differences = self.compare_states(here, there, MOST_DIFFERENCES).differences;
            HashSet::from_iter(differences.into_iter().filter_map(|it| match it.subject {
                Subject::Variable(path, owner) => Some((path.full().to_uppercase(), owner)),
                _ => None,
            }))
        });
        one.is_disjoint(&other)
    }

    pub fn compare_states(&self, here: &Outcome, there: &Outcome, most: usize) -> Comparison {
        let mut walk = self.between(here, there, most);
        let (own, other) = (&here.state.roots, &there.state.roots);
        let same = |a: &Root, b: &Root| a.name == b.name && a.owner == b.owner;
        // A scope that was never made is as good as an empty one.
        let empty = Datum::Group(Group::new(Kind::Struct, None, vec![], false).into());
        let mine = own.iter().map(|root| {
            (
                root,
                &root.datum,
                other.iter().find(|it| same(it, root)).map_or(&empty, |it| &it.datum),
            )
        });
        let theirs = other.iter().filter(|root| !own.iter().any(|it| same(it, root)));
        for (root, here, there) in mine.chain(theirs.map(|root| (root, &empty, &root.datum))) {
            walk.owner = &root.owner;
            walk.data(&|| Path::new(&root.name), Some(here), Some(there));
        }
        walk.found
    }

    pub fn differences(&self, here: &Outcome, there: &Outcome) -> Vec<Difference> {
        let answers = |subject, own: &Answer, other: &Answer| Difference {
            subject,
            here: Some(own.to_string()),
            there: Some(other.to_string()),
        };
        let requests = (0..here.answers.len()).filter(|&it| !self.same_answer(here, there, it));
        let mut differences = Vec::from_iter(
            requests.map(|it| answers(Subject::Answer(it), &here.answers[it], &there.answers[it])),
        );
        match here.after.as_ref().zip(there.after.as_ref()) {
            Some(_) if self.same_state(here, there) => {}
            Some((own, other)) => differences.push(answers(Subject::After, own, other)),
            None => {
                differences.extend(self.compare_states(here, there, MOST_DIFFERENCES).differences)
            }
        }
        differences
    }

    /// How many words differ, roughly. One response may show the effects of several faults, and this
    /// tells when one of them has gone.
    pub fn distance(&self, here: &Outcome, there: &Outcome) -> usize {
        let weigh = |Difference { here, there, .. }: &Difference| {
            let [here, there] =
                [here, there].map(|it| Vec::from_iter(words(it.as_deref().unwrap_or(""))));
            let alike = here.iter().zip(&there).filter(|(a, b)| a == b).count();
            1 + here.len().max(there.len()) - alike
        };
        let crashes = here.thread_crashes.len().abs_diff(there.thread_crashes.len());
        crashes + self.differences(here, there).iter().map(weigh).sum::<usize>()
    }
}

struct Walk<'a> {
    leeway: &'a Leeway<'a>,
    lists_vary: bool,
    outcomes: [&'a Outcome; 2],
    most: usize,
    owner: &'a str,
    found: Comparison,
    /// The pairs of groups that have been compared. Many paths may lead to one.
    met: HashSet<[*const Group; 2]>,
}

/// Paths are made only for what differs.
type Way<'a> = &'a dyn Fn() -> Path;

impl Walk<'_> {
    fn same_answers(&self, own: &Answer, other: &Answer) -> bool {
        own.digest == other.digest
            || (own.status == other.status
                && own.error.is_none()
                && other.error.is_none()
                && self.same_texts(&own.text, &other.text))
    }

    /// Whether it is a UUID of one side that the other does not have.
    fn is_own_id(&self, word: &str, side: usize) -> bool {
        is_id(word) && !self.outcomes[1 - side].ids().contains(word)
    }

    /// A digest of one side's text, in which what does not count is left out.
    fn gist(&self, text: &str, side: usize) -> u64 {
        // Each request's words are in order, and so are the rest unless a list may vary.
        let (mut by_owner, mut rest) = ([0; limits::RACE_REQUESTS], 0_u64);
        for word in words(text) {
            let owner = self.leeway.owners.get(word);
            let digest = match word {
                _ if self.leeway.numbers_vary && is_numeral(word) && owner.is_none() => 1,
                _ if self.is_own_id(word, side) => 2,
                _ => FixedState::default().hash_one(word),
            };
            if !self.lists_vary {
                rest = mix(rest, digest);
            } else if let Some(&owner) = owner {
                by_owner[owner] = mix(by_owner[owner], digest);
            } else {
                rest = rest.wrapping_add(digest);
            }
        }
        by_owner.into_iter().fold(rest, mix)
    }

    fn same_texts(&self, own: &str, other: &str) -> bool {
        if own.len() != other.len() && !self.leeway.numbers_vary {
            return false;
        }
        let [own, other] = differing_parts(own, other);
        self.gist(own, 0) == self.gist(other, 1)
    }

    fn data(&mut self, way: Way, here: Option<&Datum>, there: Option<&Datum>) {
        if self.found.differences.len() >= self.most {
            return;
        }
        match (here, there) {
            (Some(here), Some(there)) if here.digest() == there.digest() => {}
            (Some(Datum::Group(here)), Some(Datum::Group(there))) if here.kind == there.kind => {
                if self.met.insert([here, there].map(Arc::as_ptr)) {
                    self.groups(way, here, there);
                }
            }
            (Some(Datum::Simple(here)), Some(Datum::Simple(there)))
                if self.same_values(here, there) => {}
            (Some(here @ Datum::Mention(..)), Some(there))
                if here.to_string() == there.to_string() =>
            {
                self.differ(way(), Some(here.to_string()), Some("another such".into()));
            }
            _ => self.differ(way(), here.map(Datum::to_string), there.map(Datum::to_string)),
        }
    }

    fn same_values(&self, here: &Value, there: &Value) -> bool {
        match (here, there) {
            (Value::Text(here), Value::Text(there)) => self.same_texts(here, there),
            (Value::Number(_), Value::Number(_)) => self.leeway.numbers_vary,
            _ => false,
        }
    }

    fn differ(&mut self, path: Path, here: Option<String>, there: Option<String>) {
        if self.leeway.ignored.iter().any(|pattern| path.matches(pattern)) {
            self.found.is_excused = true;
            self.found.ignored.push(path);
        } else {
            let subject = Subject::Variable(path, self.owner.into());
            self.found.differences.push(Difference { subject, here, there });
        }
    }

    fn is_free(&mut self, group: &Group, key: Option<&Text>) -> bool {
        let free = &self.leeway.free;
        let is_free = !free.is_empty()
            && group
                .container
                .is_some_and(|it| free.contains(&(it, key.map(|key| key.to_uppercase()))));
        self.found.is_excused |= is_free;
        is_free
    }

    fn groups(&mut self, way: Way, here: &Group, there: &Group) {
        let is_appended = here.container.is_some_and(|it| self.leeway.appended.contains(&it));
        match here.kind {
            Kind::Struct | Kind::Component(_) => self.keys(way, here, there),
            _ if self.is_free(here, None) => {}
            Kind::Array if !is_appended => {
                for index in 0..here.members.len().max(there.members.len()) {
                    let [own, other] =
                        [here, there].map(|it| it.members.get(index).map(|it| &it.datum));
                    self.data(&|| way().element(index), own, other);
                }
            }
            Kind::Array | Kind::Bag => self.bags(way, here, there),
        }
    }

    fn keys(&mut self, way: Way, here: &Group, there: &Group) {
        let is_same = |(own, other): (&Member, &Member)| {
            own.datum.digest() == other.datum.digest()
                && own.key.as_ref().zip(other.key.as_ref()).is_some_and(|(a, b)| a.same_key(b))
        };
        let is_settled = |position: usize| {
            here.members.get(position).zip(there.members.get(position)).is_some_and(is_same)
        };
        let unsettled =
            |group: &Group| Vec::from_iter((0..group.members.len()).filter(|&it| !is_settled(it)));
        let mut theirs = indexmap::IndexMap::<_, Vec<_>>::new();
        for position in unsettled(there) {
            theirs.entry(self.name(&there.members[position], 1)).or_default().push(position);
        }
        for position in unsettled(here) {
            let own = &here.members[position];
            let other = theirs.get_mut(&self.name(own, 0)).and_then(Vec::pop);
            let other = other.map(|position| &there.members[position].datum);
            if other.is_none_or(|it| it.digest() != own.datum.digest())
                && !self.is_free(here, own.key.as_deref())
            {
                self.data(&|| here.path_to(way(), position), Some(&own.datum), other);
            }
        }
        for position in theirs.into_values().flatten() {
            let other = &there.members[position];
            if !self.is_free(here, other.key.as_deref()) {
                self.data(&|| there.path_to(way(), position), None, Some(&other.datum));
            }
        }
    }

    /// What a member is paired by: its key, apart from letter case and from ids that merely differ.
    fn name(&self, member: &Member, side: usize) -> String {
        let key = member.key.as_ref().map_or("", |key| key.as_str());

        words(key)
            .map(
                |word| {
                    if self.is_own_id(word, side) { "an id".into() } else { word.to_uppercase() }
                },
            )
            .collect()
    }

    fn bags(&mut self, way: Way, here: &Group, there: &Group) {
        let (mut own, mut other) = (left_over(here, there), left_over(there, here));
        if own.len().max(other.len()) <= MOST_PAIRINGS {
            own.retain(|datum| {
                let twin = other.iter().position(|it| self.are_alike(way, datum, it));
                twin.map(|position| other.remove(position)).is_none()
            });
        }
        if own.is_empty() && other.is_empty() {
            return;
        }
        let show = |group: &Group, left: &[&Datum]| {
            let mut shown =
                Vec::from_iter(left.iter().take(MOST_PAIRINGS).map(ToString::to_string));
            match group.members.len() - left.len() {
                0 if left.is_empty() => shown.push("empty".into()),
                0 => {}
                rest => shown.push(format!("{rest} that both have")),
            }
            Some(shown.join(", "))
        };
        self.differ(way(), show(here, &own), show(there, &other));
    }

    fn are_alike(&mut self, way: Way, here: &Datum, there: &Datum) -> bool {
        let mut trial = self.leeway.between(self.outcomes[0], self.outcomes[1], 1);
        trial.data(way, Some(here), Some(there));
        let is_alike = trial.found.differences.is_empty();
        if is_alike {
            self.found.is_excused |= trial.found.is_excused;
            self.found.ignored.extend(trial.found.ignored);
        }
        is_alike
    }
}

/// The members of `group` that have no equal in `other`.
fn left_over<'a>(group: &'a Group, other: &Group) -> Vec<&'a Datum> {
    let mut counts = HashMap::<_, usize>::default();
    other.members.iter().for_each(|member| *counts.entry(member.datum.digest()).or_default() += 1);
    let is_left = |datum: &&Datum| {
        counts
            .get_mut(&datum.digest())
            .filter(|count| **count > 0)
            .map(|count| *count -= 1)
            .is_none()
    };
    group.members.iter().map(|member| &member.datum).filter(is_left).collect()
}
