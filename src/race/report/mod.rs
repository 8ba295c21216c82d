//! Turns what the judge found into words.

mod conflict;
mod contrast;
mod interruption;
mod overlap;
pub(super) mod scene;
pub(super) mod secrets;
pub(super) mod story;
mod waits;

use indexmap::IndexSet;

use self::contrast::{contrast, spelled};
use self::scene::{Scene, cut, list, position};
use super::analysis::{Use, Uses};
use super::cause::Cause;
use super::judge::{Breach, Finding, Judge};
use super::outcome::{Crash, Victim};
use super::path::Path;
use super::run::{Run, Runner};
use super::schedule::Switch;
use super::variable::Variable;
use super::{Coverage, Options, Result, timeline};
use crate::concurrency::AccessKind;
use crate::diagnostic::secrets::{Secrets, placeholder};
use crate::diagnostic::{Diagnostic, Severity, Span};

/// How many characters of an exception's message are shown.
const LONGEST_MESSAGE: usize = 200;

/// How many of the variables that tasks shared are named.
const MOST_SHARED: usize = 100;

pub struct Report {
    pub faults: Vec<Fault>,
    /// What fails the run only under `--strict`.
    pub warnings: Vec<Fault>,
    /// What is worth knowing, but no fault.
    pub notes: Vec<Diagnostic>,
    pub schedules: usize,
    pub coverage: Coverage,
    /// Each raced request, with the statuses that it answers one at a time.
    pub answers: Vec<(String, Vec<u16>)>,
    /// The variables and tables that one task wrote and another used.
    pub shared: Vec<String>,
    /// The variables on which races were found and ignored.
    pub ignored: Vec<String>,
    /// The steps of a replay.
    pub story: Option<String>,
    /// A page of HTML, if it was asked for.
    pub timeline: Option<String>,
}

pub struct Fault {
    /// Its code is the kind of fault.
    pub diagnostic: Diagnostic,
    pub variable: Option<String>,
    pub replay: String,
}

/// The part of a fault's report that depends on its kind.
pub(super) struct Account {
    pub diagnostic: Diagnostic,
    pub help: String,
    /// The entries that make up the fault, in order.
    pub key: Vec<usize>,
    variable: Option<String>,
}

impl Account {
    pub fn of(scene: Scene, cause: &Cause) -> Self {
        match cause {
            Cause::Conflict(conflict) => conflict::account(scene, *conflict),
            Cause::Interruption(interruption) => interruption::account(scene, *interruption),
            Cause::UnsafeObject(conflict, class) => {
                conflict::unsafe_object(scene, *conflict, class)
            }
            Cause::Deadlock(cycle) => waits::deadlock(scene, cycle),
            Cause::LostError { task, span, message } => {
                waits::lost_error(scene, *task, *span, message)
            }
            Cause::SkippedBlock(timeout) => waits::skipped_block(scene, *timeout),
            Cause::Timeout(timeout) => waits::timed_out(scene, *timeout),
            Cause::Overlap => overlap::account(scene),
        }
    }
}

/// What one request wrote and another used in these runs, or one thread and another of a single request.
pub(super) fn shared_variables(runs: &[Run]) -> Vec<Variable> {
    let mut shared = Vec::<Variable>::new();
    for run in runs.iter().take(4) {
        let (uses, names) = (Uses::of(run), run.names());
        let is_alone = run.outcome.answers.len() == 1;
        let is_shared =
            |cell: &&[Use]| is_alone || cell.iter().any(|it| it.request != cell[0].request);
        let writes =
            uses.cells().filter(is_shared).filter_map(|cell| cell.iter().find(|it| !it.is_read()));
        for write in
            writes.filter(|it| !run.is_side_effect(it.index) || !is_alone).take(MOST_SHARED)
        {
            let variable = Variable::of_entry(run, &names, write.index);
            if !shared.contains(&variable) {
                shared.push(variable);
            }
        }
    }
    shared
}

pub(super) struct Reporter<'a> {
    pub runner: Runner<'a>,
    pub options: &'a Options,
}

fn coarse_locks_note(cause: &str) -> Diagnostic {
    let message = "this verdict rests on coarser locks than a real database takes";
    let effect =
        "a real database allows schedules that were not tried, and may avoid a deadlock seen here";
    Diagnostic::new(Severity::Note, message).code("coarse-locks").note(cause).note(effect)
}

impl Reporter<'_> {
    /// `replayed` is the schedule, if the judge saw just that one.
    pub fn report(
        &self,
        judge: Judge,
        shared: Vec<Variable>,
        replayed: Option<&[Switch]>,
    ) -> Result<Report> {
        let (program, mut findings) = (self.runner.program, Vec::from_iter(judge.findings()));
        findings.sort_by_key(|finding| finding.severity);
        // Without a finding to show, the story and the timeline are of a plain run.
        let wants_a_run = findings.is_empty() && (replayed.is_some() || self.options.timeline);
        let plain = wants_a_run
            .then(|| self.runner.detailed().follow(replayed.unwrap_or_default()))
            .transpose()?;
        let runs = Vec::from_iter(findings.iter().map(|it| &it.run).chain(&plain));

        let secrets =
            secrets::of_race(program, &runs, judge.orders().plain().filter(|_| !runs.is_empty()));
        let names = Vec::from_iter(runs.iter().map(|run| run.names()));
        let scenes = runs.iter().zip(&names).map(|(run, names)| Scene {
            history: run,
            names,
            secrets: &secrets,
        });
        let scenes = Vec::from_iter(scenes);
        let accounts = Vec::from_iter(
            findings.iter().zip(&scenes).map(|(it, scene)| self.account(*scene, it)),
        );

        let key = Vec::from_iter(accounts.iter().flat_map(|account| account.key.iter().copied()));
        let story = replayed.map(|_| story::tell_all(scenes[0], &key));
        let timeline = self.options.timeline.then(|| {
            let own = |(index, scene): (usize, &_)| {
                (Scene::clone(scene), accounts.get(index..=index).unwrap_or_default())
            };
            timeline::page(
                &secrets.hide(&self.options.command),
                &Vec::from_iter(scenes.iter().enumerate().map(own)),
            )
        });

        let (mut faults, mut warnings, mut notes) = (vec![], vec![], vec![]);
        for ((finding, scene), account) in findings.iter().zip(&scenes).zip(accounts) {
            let fault = self.fault(*scene, finding, account);
            match finding.severity {
                Severity::Error => faults.push(fault),
                Severity::Warning => warnings.push(fault),
                Severity::Note => notes.push(fault.diagnostic),
            }
        }
        notes.extend(program.caveats.lock().coarse_locks.iter().copied().map(coarse_locks_note));

        let answers = program.pages.iter().enumerate().map(|(request, page)| {
            let statuses =
                judge.orders().plain().map(|outcome| outcome.answers[request].status.as_u16());
            (
                secrets.hide(&page.to_string()).into(),
                IndexSet::<_>::from_iter(statuses).into_iter().collect(),
            )
        });
        let hide = |path: &str| secrets.hide(path).into_owned();
        Ok(Report {
            faults,
            warnings,
            notes,
            schedules: 1,
            coverage: Coverage::Partial,
            answers: answers.collect(),
            shared: shared.iter().map(|variable| variable.name(hide)).collect(),
            ignored: judge
                .ignored()
                .map(|path| ignored_name(path, judge.orders().sites.iter().copied(), &secrets))
                .collect(),
            story,
            timeline,
        })
    }

    /// The account of a finding's cause, with what came of it.
    fn account(&self, scene: Scene, finding: &Finding) -> Account {
        let mut account = Account::of(scene, &finding.cause);
        let mut diagnostic = Diagnostic { severity: finding.severity, ..account.diagnostic };
        if let Some(crash) = finding.crash() {
            let is_marked = diagnostic.labels.iter().any(|label| label.location.span == crash.span);
            if !is_marked {
                diagnostic = diagnostic.label(crash.span, "this failed");
            }
            diagnostic = diagnostic.footer("error", self.tell_crash(scene, crash));
        }
        if matches!(finding.breach, Some(Breach::Failure(None))) {
            diagnostic = diagnostic.footer("outcome", "in this schedule it never ends");
        } else if !finding.differences.is_empty() {
            let outcome = contrast(scene, self.runner.program, &finding.differences, &diagnostic);
            diagnostic = diagnostic.footer("outcome", outcome);
        }
        if finding.run.overlaps_session_start() {
            diagnostic = diagnostic.note(
                "this needs a request to run during its session's `onSessionStart`, \
                 which Lucee allows and Adobe's engine does not",
            );
        } else if finding.severity == Severity::Warning {
            diagnostic = diagnostic.note(
                "each response is possible, but no order of whole requests gives them together",
            );
        }
        account.diagnostic = diagnostic;
        account
    }

    fn tell_crash(&self, scene: Scene, Crash { victim, kind, message, span }: &Crash) -> String {
        let who = match *victim {
            Victim::Thread { task, .. } => scene.task(task),
            Victim::Request(request) if scene.has_several_requests() => {
                format!("request {}", request + 1)
            }
            Victim::Request(_) => "the page".into(),
            Victim::After => "the `--after` page".into(),
        };
        let place =
            if span.is_in_source() { format!(" at {}", position(*span)) } else { String::new() };
        format!("{who} failed with {kind}: {}{place}", cut(&scene.hide(message), LONGEST_MESSAGE))
    }

    fn fault(&self, scene: Scene, finding: &Finding, account: Account) -> Fault {
        let mut diagnostic = account.diagnostic.help(account.help);
        let is_guarded = |&index: &usize| {
            let is_atomic =
                scene.entry(index).access().is_some_and(|(_, kind)| kind == AccessKind::Commute);
            is_atomic || !scene.held_at(index).is_empty()
        };
        if let (Some(Breach::State | Breach::Answer(_)), Some(variable)) =
            (&finding.breach, &account.variable)
            && finding.cause.entries(&finding.run.trace).iter().all(is_guarded)
        {
            let accept = format!(
                "if this is meant to show that requests overlapped, as a gauge or a \"pending\" answer is, \
                 accept it with `--ignore '{variable}'`"
            );
            diagnostic = diagnostic.footer("accept", accept);
        }
        let replay = finding.run.token(self.runner.settings.seed).encode();
        let command = scene.hide(&self.options.command);
        diagnostic = diagnostic.footer("replay", format!("{command} --replay {replay}"));
        let masked = IndexSet::<_>::from_iter(
            self.runner.program.all_pages().flat_map(|page| page.masked_names()),
        );
        if !masked.is_empty() || command != self.options.command {
            let names = masked.iter().map(|name| placeholder(name)).collect::<Vec<_>>();
            let names = if names.is_empty() { "each <name>".into() } else { list(names) };
            diagnostic = diagnostic
                .footer("secrets", format!("in that command, put the real value back for {names}"));
        }
        Fault { diagnostic, variable: account.variable, replay }
    }
}

fn ignored_name(path: &Path, sites: impl Iterator<Item = Span>, secrets: &Secrets) -> String {
    let owner = path.component().map(|name| format!(" in {name}")).unwrap_or_default();
    spelled(path.local(), sites, secrets) + &owner
}
