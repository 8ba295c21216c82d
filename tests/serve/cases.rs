//! The applications in `tests/cases/requests`. `cases.out` is what Lucee 7.0.2 answers.

use std::collections::BTreeSet;
use std::fs;

use serde::Deserialize;

use crate::client::{Served, together};
use crate::support::{Site, repository};

const FOLDER: &str = "tests/cases/requests";

#[derive(Deserialize)]
struct Case {
    #[serde(skip)]
    name: String,
    before: Option<String>,
    requests: Vec<String>,
    after: Option<String>,
    verdict: String,
}

fn cases() -> Vec<Case> {
    let entries = fs::read_dir(repository(FOLDER)).unwrap();
    let names: BTreeSet<_> =
        entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    let read = |name| {
        let json = fs::read(repository(&format!("{FOLDER}/{name}/case.json"))).unwrap();
        Case { name, ..serde_json::from_slice(&json).unwrap() }
    };
    names.into_iter().map(read).collect()
}

impl Case {
    /// Runs the pages in one session, and gives each body. `middle` sends the requests.
    fn run(
        &self,
        served: &Served,
        middle: impl Fn(&(dyn Fn(usize) -> String + Sync)) -> Vec<String>,
    ) -> Vec<String> {
        let before = self.before.as_ref().map(|page| served.get(&format!("/{}/{page}", self.name)));
        let with_cookie = before.as_ref().filter(|reply| !reply.headers("set-cookie").is_empty());
        let cookie = with_cookie.map(|reply| reply.cookie()).unwrap_or_default();
        let visit = |page: &String| served.get_as(&cookie, &format!("/{}/{page}", self.name)).ok();
        let mut bodies: Vec<_> = before.map(|reply| reply.ok()).into_iter().collect();
        bodies.extend(middle(&|index| visit(&self.requests[index])));
        bodies.extend(self.after.iter().map(visit));
        bodies
    }

    fn run_in_order(&self, served: &Served, order: &[usize]) -> Vec<String> {
        self.run(served, |send| {
            let sent: BTreeSet<_> = order.iter().map(|&index| (index, send(index))).collect();
            sent.into_iter().map(|(_, body)| body).collect()
        })
    }
}

/// Every order of the numbers below `count`.
fn orders(count: usize) -> Vec<Vec<usize>> {
    let Some(last) = count.checked_sub(1) else { return vec![vec![]] };
    let spread = |order: Vec<usize>| {
        (0..count).map(move |at| [&order[..at], &[last], &order[at..]].concat())
    };
    orders(last).into_iter().flat_map(spread).collect()
}

#[test]
fn every_application_answers_as_lucee_does() {
    let served = Served::start(Site::empty(), &repository(FOLDER), &[]);
    let mut expected = include_str!("cases.out").lines();
    for case in cases() {
        let bodies = case.run_in_order(&served, &Vec::from_iter(0..case.requests.len()));
        for (page, body) in case.before.iter().chain(&case.requests).chain(&case.after).zip(bodies)
        {
            let line = format!("{}/{page} 200 {}", case.name, serde_json::Value::from(body));
            assert_eq!(Some(line.as_str()), expected.next());
        }
    }
    assert_eq!(expected.next(), None);
}

#[test]
fn simultaneous_requests_to_a_fixed_application_answer_as_some_order_of_them_does() {
    let served = Served::start(Site::empty(), &repository(FOLDER), &[]);
    for case in cases().iter().filter(|case| case.verdict == "clean") {
        let count = case.requests.len();
        let right: BTreeSet<_> =
            orders(count).iter().map(|order| case.run_in_order(&served, order)).collect();
        for _ in 0..20 {
            let outcome = case.run(&served, |send| together(count, send));
            assert!(right.contains(&outcome), "{}: {outcome:?}", case.name);
        }
    }
}
