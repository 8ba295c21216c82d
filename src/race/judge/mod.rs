//! Decides whether a run is wrong, and whether its cause is one that is known already.
//!
//! Unordered accesses alone prove nothing, and locks alone clear nothing. `rules` holds the outcome
//! against the one-at-a-time orders. `blame` then looks for the one thing whose reversal changes it.

mod back_off;
mod blame;
mod clock;
mod counters;
mod leeway;
mod overlaps;
mod rules;
mod shrink;
mod threads;

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

use self::blame::Blame;
pub use self::rules::Breach;
use self::rules::Rules;
use super::cause::{Cause, plain_faults};
use super::orders::{Orders, Threads, in_order};
use super::outcome::{Crash, Difference, Victim};
use super::path::Path;
use super::run::{Ending, Run, Runner};
use super::schedule::Switch;
use super::variable::Variable;
use super::{Options, Result, untested};
use crate::diagnostic::{Severity, Span};

/// In how many runs the cause of a warning is looked for. The rest of the budget is for faults.
const WARNED_RUNS: usize = 64;

pub struct Finding {
    /// In full detail.
    pub run: Run,
    pub cause: Cause,
    /// `None` for a cause that is a fault whatever the outcome.
    pub breach: Option<Breach>,
    pub severity: Severity,
    /// From the nearest outcome that the requests give one at a time.
    pub differences: Vec<Difference>,
    /// Wherever it has been seen so far.
    spans: HashSet<Span>,
    variables: Vec<Variable>,
}

pub struct Judge<'a> {
    runner: Runner<'a>,
    options: &'a Options,
    rules: Rules<'a>,
    /// The same with the date standing still, once that is needed.
    frozen: Option<Rules<'a>>,
    shrinks: bool,
    /// For each signature of a cause, in how many wrong runs it has been seen.
    sightings: HashMap<u64, usize>,
    /// A bit for each page that has done what it was asked to, in any schedule.
    successes: u32,
    findings: Vec<Finding>,
    /// How many runs have earned a warning.
    warned_runs: usize,
    /// The variables whose races were found and ignored, by their paths.
    ignored: BTreeMap<String, Path>,
    /// What the judge's own runs have cost, in steps.
    work: usize,
}

impl<'a> Judge<'a> {
    pub fn new(runner: Runner<'a>, orders: Orders<'a>, options: &'a Options) -> Self {
        Self {
            runner,
            options,
            rules: Rules::new(runner, orders, options),
            frozen: None,
            shrinks: true,
            sightings: HashMap::default(),
            successes: 0,
            findings: vec![],
            warned_runs: 0,
            ignored: BTreeMap::new(),
            work: 0,
        }
    }

    /// For a schedule that must be told just as it is.
    pub fn without_shrinking(self) -> Self {
        Self { shrinks: false, ..self }
    }

    pub fn orders(&self) -> &Orders<'a> {
        &self.rules.orders
    }

    pub fn work(&self) -> usize {
        self.work + self.rules.work() + self.frozen.as_ref().map_or(0, Rules::work)
    }

    pub fn faults(&self) -> usize {
        self.findings.iter().filter(|it| it.severity == Severity::Error).count()
    }

    pub fn has_fault(&self) -> bool {
        self.faults() > 0
    }

    pub fn ignored(&self) -> impl Iterator<Item = &Path> {
        self.ignored.values()
    }

    /// Each cause once. A finding that says less gives way to one that says more.
    pub fn findings(&self) -> impl Iterator<Item = &Finding> {
        let says_more = |more: &Finding, less: &Finding| match (&more.cause, &less.cause) {
            (Cause::Overlap, _) => false,
            (_, Cause::Overlap) => more.severity <= less.severity && less.is_explained_by(more),
            _ => {
                more.severity < less.severity
                    && (less.is_beside(more) || !less.run.overlaps_session_start())
            }
        };
        self.findings
            .iter()
            .filter(move |less| !self.findings.iter().any(|more| says_more(more, less)))
    }

    /// Refuses a verdict on a page that never succeeded, unless a deadlock is why.
    pub fn check_tested(&self) -> Result<()> {
        if self.findings.iter().any(|it| matches!(it.cause, Cause::Deadlock(_))) {
            return Ok(());
        }
        untested::check_each_succeeds(self.runner.program, self.orders(), self.successes)
    }

    /// Whether a run is worth a judge's time.
    pub fn is_suspicious(&self, run: &Run) -> bool {
        run.ending == Ending::Endless
            || (run.ending == Ending::Finished
                && (!self.orders().expects(&run.outcome) || !plain_faults(run).is_empty()))
    }

    pub fn examine(&mut self, run: Run) -> Result<()> {
        self.work += run.work / 2;
        let mut plain = plain_faults(&run);
        plain.retain(|cause| !self.ignores(&run, cause));
        if !plain.is_empty() {
            return plain
                .into_iter()
                .try_for_each(|cause| self.add(&run, cause, None, Severity::Error));
        }
        if run.ending == Ending::Finished {
            self.note_successes(&run)?;
        }
        match self.breach(&run)? {
            Some(breach) => self.explain(&run, breach, 0),
            None => Ok(()),
        }
    }

    /// A page that fails with its threads run in the plain ways, but not here, fails by the schedule.
    fn note_successes(&mut self, run: &Run) -> Result<()> {
        let new = untested::successes(&run.outcome) & !self.successes;
        self.successes |= new;
        let never_succeeds = self.orders().all().all(|it| untested::successes(it) & 1 == 0);
        if self.runner.program.requests() == 1 && new & 1 != 0 && never_succeeds {
            let failing = in_order(self.runner, &[0], Threads::Together)?;
            let crash = failing.outcome.crashes().next();
            self.rules.expect_only(run);
            return self.explain(&failing, Breach::Failure(crash), 0);
        }
        Ok(())
    }

    /// `depth` counts the ignored races that have been taken out of the run.
    fn explain(&mut self, run: &Run, breach: Breach, depth: usize) -> Result<()> {
        let mut severity = Severity::Error;
        let mut blame = self.blame(run, &breach, severity, depth)?;
        if matches!(blame, Blame::Nothing) && !breach.is_fault_by_itself() {
            severity = match breach {
                Breach::Together => Severity::Warning,
                _ if self.runner.program.requests() == 1 => Severity::Note,
                _ => return Ok(()),
            };
            if severity == Severity::Warning {
                self.warned_runs += 1;
                if self.warned_runs > WARNED_RUNS {
                    return Ok(());
                }
                blame = self.blame(run, &breach, severity, depth)?;
            }
        }
        match blame {
            Blame::Known => Ok(()),
            Blame::On(cause) => self.add(run, cause, Some(breach), severity),
            Blame::Nothing => {
                self.add(run, blame::last_resort(run, &breach), Some(breach), severity)
            }
        }
    }

    fn add(
        &mut self,
        run: &Run,
        cause: Cause,
        breach: Option<Breach>,
        severity: Severity,
    ) -> Result<()> {
        let weight = weigh(severity, run);
        let (spans, variables) =
            (cause.spans(&run.trace), Variable::all_of(run, &run.names(), &cause));
        let crash = breach.as_ref().and_then(Breach::crash);
        let is_same = |known: &Finding| {
            let is_on_same = match (crash, &cause) {
                (Some(crash), _) if known.crash().is_some_and(|it| it.span == crash.span) => true,
                (_, Cause::Overlap) => crash.is_none(),
                _ => {
                    spans.iter().any(|it| known.spans.contains(it))
                        || variables.iter().any(|it| known.variables.contains(it))
                }
            };
            known.severity <= weight && known.cause.is_of_family(&cause) && is_on_same
        };
        if let Some(known) = self.findings.iter_mut().find(|known| is_same(known)) {
            known.spans.extend(spans);
            return Ok(());
        }
        let shorter =
            if self.shrinks { self.shrink(run, &cause, breach.as_ref(), severity)? } else { None };
        let (schedule, cause, breach) = shorter.unwrap_or((run.schedule.clone(), cause, breach));
        let run = self.rerun(self.runner.detailed(), &schedule)?;
        let differences =
            breach.as_ref().map(|it| self.rules.differences(&run, it)).unwrap_or_default();
        let spans = spans.into_iter().chain(cause.spans(&run.trace)).collect();
        self.findings.push(Finding {
            run,
            cause,
            breach,
            severity: weight,
            differences,
            spans,
            variables,
        });
        Ok(())
    }

    fn rerun(&mut self, runner: Runner, schedule: &[Switch]) -> Result<Run> {
        runner.follow(schedule).inspect(|run| self.work += run.work)
    }

    /// Whether `--ignore` names a variable of this cause, which the report then says.
    fn ignores(&mut self, run: &Run, cause: &Cause) -> bool {
        if self.options.ignore.is_empty() {
            return false;
        }
        let paths = Variable::all_of(run, &run.names(), cause).into_iter().map(|it| it.path);
        let paths = Vec::from_iter(paths.filter(|path| self.is_ignored(path)));
        let is_any = !paths.is_empty();
        self.note_ignored(paths);
        is_any
    }

    fn is_ignored(&self, path: &Path) -> bool {
        self.options.ignore.iter().any(|pattern| path.matches(pattern))
    }

    fn note_ignored(&mut self, paths: impl IntoIterator<Item = Path>) {
        const MOST: usize = 20;
        for path in paths {
            if self.ignored.len() < MOST {
                self.ignored.entry(path.full().to_uppercase()).or_insert(path);
            }
        }
    }
}

/// What Adobe's engine would not allow is a warning at most.
fn weigh(severity: Severity, run: &Run) -> Severity {
    if run.overlaps_session_start() { severity.max(Severity::Warning) } else { severity }
}

impl Finding {
    pub fn crash(&self) -> Option<&Crash> {
        self.breach.as_ref()?.crash()
    }

    fn is_beside(&self, other: &Self) -> bool {
        !self.spans.is_disjoint(&other.spans)
            || self.variables.iter().any(|it| other.variables.contains(it))
    }

    /// Whether a finding that names no cause adds nothing to `other`.
    fn is_explained_by(&self, other: &Self) -> bool {
        let is_apart = |own: &Crash| {
            own.victim != Victim::After && other.crash().is_none_or(|it| it.span != own.span)
        };
        !self.crash().is_some_and(is_apart)
    }
}
