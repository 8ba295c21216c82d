//! Any page that parses runs to its end, or to an error that can be shown. See `.fuzz/README.md`.

#![no_main]

use std::fs;
use std::path::Path;
use std::sync::LazyLock;
use std::sync::mpsc::{self, Sender};

use cfmini::fuzzing::*;
use cfmini::syntax::Dialect;
use landlock::{AccessFs, CompatLevel, Compatible, Ruleset, RulesetAttr, RulesetCreatedAttr};
use libfuzzer_sys::Corpus;

/// How many steps a page may take. Endless loops are common, and no fault.
const STEPS: usize = 1_000;

/// Pages run on one thread of their own, which has a task's stack and can read just one folder.
static RUNNER: LazyLock<Sender<(String, Sender<Corpus>)>> = LazyLock::new(|| {
    let (runner, pages) = mpsc::channel::<(String, Sender<Corpus>)>();
    std::thread::spawn(|| {
        with_big_stack(|| {
            let folder = tempfile::tempdir().unwrap();
            confine_to(folder.path());
            for (text, verdict) in pages {
                verdict.send(run(folder.path(), &text)).unwrap();
            }
        })
    });
    runner
});

libfuzzer_sys::fuzz_target!(|text: &str| -> Corpus {
    let (reply, verdict) = mpsc::channel();
    RUNNER.send((text.into(), reply)).unwrap();
    verdict.recv().unwrap()
});

/// Reading is all there is to forbid: a simulated page writes no file and opens no connection.
fn confine_to(folder: &Path) {
    let reading = AccessFs::ReadFile | AccessFs::ReadDir;
    Ruleset::default()
        .set_compatibility(CompatLevel::HardRequirement)
        .handle_access(reading)
        .and_then(|rules| rules.create())
        .and_then(|rules| rules.add_rules(landlock::path_beneath_rules([folder], reading)))
        .and_then(|rules| rules.restrict_self())
        .expect("this target needs Linux with Landlock");
}

/// What follows a marker is the component `Fuzz`, so that one input can declare one and use it.
fn run(folder: &Path, text: &str) -> Corpus {
    let (page, component) =
        text.split_once("<!--- Fuzz.cfc --->").unwrap_or((text, "component {}"));
    fs::write(folder.join("page.cfm"), page).unwrap();
    fs::write(folder.join("Fuzz.cfc"), component).unwrap();
    let project = open_web_root(folder, Dialect::Lucee).unwrap();
    let page = Page::at(project.root(), project.root().join("page.cfm")).into();
    let mut strategy = Budgeted { inner: Seeded::new(text.len() as u64), steps: STEPS };
    let run = simulate(Settings::default(), &mut strategy, || {
        let server =
            Server::reporting(&project, Databases::new(&[]), |report| drop(report.to_string()));
        let response = server.handle(Visitor::new().request(&page));
        let _ = outlive_others();
        response.threads.report_unread_errors();
        server.shut_down();
        response.error.map(|error| error.to_diagnostic())
    });
    collect_cycles();
    match run.result {
        // Those are the other target's business.
        Some(report) if report.code.as_deref() == Some("syntax") => Corpus::Reject,
        report => {
            drop(report.as_ref().map(ToString::to_string));
            Corpus::Keep
        }
    }
}

struct Budgeted {
    inner: Seeded,
    steps: usize,
}

impl Strategy for Budgeted {
    fn choose(&mut self, world: &World) -> Option<usize> {
        self.steps = self.steps.checked_sub(1)?;
        self.inner.choose(world)
    }
}
