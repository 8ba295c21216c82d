use foldhash::HashSet;

use super::Rule;
use crate::check::facts::{Access, Action, Facts, Lock, Mode};
use crate::diagnostic::{Diagnostic, Severity};

pub static RULE: Rule = Rule {
    name: "mismatched-locks",
    severity: Severity::Warning,
    what: "One variable is guarded by different locks in different places.",
    why: "\
Locks with different names do not exclude each other, so the variable is not protected at all.
Computed names are compared by their fixed text: \"card_#id#\" matches \"card_#code#\", and not
\"cards_#id#\".",
    bad: r#"
function spend(amount) {
    lock name="balance" timeout="5" { application.balance -= amount; }
}
function topUp(amount) {
    lock name="funds" timeout="5" { application.balance += amount; }
}"#,
    good: r#"
function spend(amount) {
    lock name="balance" timeout="5" { application.balance -= amount; }
}
function topUp(amount) {
    lock name="balance" timeout="5" { application.balance += amount; }
}"#,
    check,
};

fn check(facts: &Facts) -> Vec<Diagnostic> {
    let mut findings = vec![];
    let mut reported = HashSet::default();
    let writes = facts.shared_writes().filter_map(|write| writer(facts, write));
    // A readonly lock that nobody here takes exclusively may have a misspelt name.
    let exclusive = facts.locks.iter().filter(|lock| lock.mode != Mode::ReadOnly);
    let exclusive: HashSet<_> = exclusive.map(Lock::family).collect();
    let lonely = facts.locks.iter().filter(|lock| !exclusive.contains(&lock.family()));
    let reads = lonely.filter_map(|lock| reader(facts, lock));
    for [(access, lock), (other, other_lock)] in writes.chain(reads) {
        let sites = [lock.tag.span, other_lock.tag.span];
        if reported.insert((sites.into_iter().min(), sites.into_iter().max())) {
            findings.push(report((access, lock), (other, other_lock)));
        }
    }
    findings
}

fn report((access, lock): Locked, (other, other_lock): Locked) -> Diagnostic {
    let replaces = |all: &Access, entry: &Access| {
        all.action == Action::Assign
            && entry.action == Action::Assign
            && all.place.steps.len() < entry.place.steps.len()
    };
    let doubt = (replaces(access, other) || replaces(other, access))
        .then_some("this is harmless if an entry may be lost when the whole is replaced");
    RULE.finding_unless(doubt, format!("`{}` is guarded by two different locks", access.place))
        .label(access.span, format!("here it is under {lock}"))
        .label(other.span, format!("here it is written under {other_lock}"))
        .help("use one lock for it everywhere")
}

/// An access, and the lock that it is made under.
type Locked<'f, 't> = (&'f Access<'t>, &'f Lock<'t>);

/// Each pair is found from its later write, or from its only write if two routes lead there.
fn writer<'f, 't>(facts: &'f Facts<'t>, write: &'f Access<'t>) -> Option<[Locked<'f, 't>; 2]> {
    facts.contended_routes(write).find_map(|route| {
        let held: Vec<_> = route.protection(write).collect();
        let lock = route.guarding_lock(write)?;
        let rival = rivals(facts, write, &held).find(|(other, _)| other.span <= write.span)?;
        Some([(write, lock), rival])
    })
}

fn reader<'f, 't>(facts: &'f Facts<'t>, lock: &'f Lock<'t>) -> Option<[Locked<'f, 't>; 2]> {
    let mut reads =
        facts.accesses[lock.accesses.clone()].iter().filter(|it| facts.may_be_shared(it));
    reads.find_map(|read| {
        let held: Vec<_> = facts.contended_routes(read).next()?.locks().collect();
        Some([(read, lock), rivals(facts, read, &held).next()?])
    })
}

/// The writes to the same place whose locks all differ from those `held`.
fn rivals<'f, 't>(
    facts: &'f Facts<'t>,
    access: &'f Access<'t>,
    held: &[&Lock<'t>],
) -> impl Iterator<Item = Locked<'f, 't>> {
    facts.locked_writes_to(access).filter_map(move |(other, route)| {
        let differs = |theirs: &Lock<'t>| held.iter().all(|ours| ours.differs_from(theirs));
        let lock = route.protection(other).next()?;
        // One lock may guard the making of a collection, and another its contents.
        let is_creation = || {
            route.first_test(other).is_some_and(|(_, test)| test.found_missing())
                && (access.action.is_in_place()
                    || other.place.steps.len() < access.place.steps.len())
        };
        (route.locks().all(differs) && !is_creation()).then_some((other, lock))
    })
}
