//! Each `tests/language/**/NAME.cfm` with a `NAME.out` beside it is a test.
//!
//! The page is run from its own folder with `cfmini run --dialect lucee`, and its stdout must equal
//! `NAME.out`. Its stderr must equal `NAME.err`, or be empty if there is none. A comment on the
//! first line may add arguments, and the exit status if that is not 0:
//!
//! ```text
//! <!--- cfmini: --seed 1 --dialect article --->
//! <!--- cfmini: exit=1 --->
//! ```
//!
//! `cargo test --test language NAME` picks tests, and `CFMINI_BLESS=1` rewrites what they expect.

mod support;

use std::path::Path;
use std::process::ExitCode;
use std::{env, fs};

use libtest_mimic::{Arguments, Failed, Trial};

fn main() -> ExitCode {
    let root = support::repository("tests/language");
    let files = ignore::WalkBuilder::new(&root).sort_by_file_name(Ord::cmp).build();
    let trials = files
        .map(|file| file.expect("the folder should be readable").into_path())
        .filter(|file| file.extension().is_some_and(|extension| extension == "out"))
        .map(|expectation| {
            let name = expectation.strip_prefix(&root).unwrap().with_extension("");
            Trial::test(name.to_string_lossy(), move || run(&expectation.with_extension("cfm")))
        });
    libtest_mimic::run(&Arguments::from_args(), trials.collect()).exit_code()
}

fn run(page: &Path) -> Result<(), Failed> {
    let source = String::from_utf8_lossy(&fs::read(page)?).into_owned();
    let (statuses, mut arguments): (Vec<_>, Vec<_>) =
        directives(&source).partition(|word| word.starts_with("exit="));
    if !arguments.contains(&"--dialect") {
        arguments.extend(["--dialect", "lucee"]);
    }
    let status = statuses.first().map_or(Ok(0), |word| word["exit=".len()..].parse())?;

    let mut command = support::command(page.parent().unwrap(), ["run"]);
    let outcome = support::outcome(command.arg(page.file_name().unwrap()).args(arguments));
    let (out, err) = (page.with_extension("out"), page.with_extension("err"));
    if env::var_os("CFMINI_BLESS").is_some() {
        fs::write(&out, &outcome.stdout)?;
        if !outcome.stderr.is_empty() {
            fs::write(&err, &outcome.stderr)?;
        } else if err.exists() {
            fs::remove_file(&err)?;
        }
    }

    let expected_stderr = if err.exists() { fs::read_to_string(err)? } else { String::new() };
    compare("stderr", &expected_stderr, &outcome.stderr)?;
    compare("stdout", &fs::read_to_string(out)?, &outcome.stdout)?;
    if outcome.status != Some(status) {
        let actual = outcome.status.map_or("a signal".into(), |code| format!("exit={code}"));
        return Err(format!("it ended with {actual}, but its first line says exit={status}").into());
    }
    Ok(())
}

/// The words of a `<!--- cfmini: … --->` comment on the first line.
fn directives(source: &str) -> impl Iterator<Item = &str> {
    let comment = source.lines().next().and_then(|line| line.split_once("<!--- cfmini:"));
    let words = comment.and_then(|(_, rest)| rest.split_once("--->"));
    words.map_or("", |(words, _)| words).split_whitespace()
}

fn compare(stream: &str, expected: &str, actual: &str) -> Result<(), Failed> {
    const LINES_SHOWN: usize = 20;
    if expected == actual {
        return Ok(());
    }
    let [expected, actual] = [expected, actual].map(|text| Vec::from_iter(text.split('\n')));
    let show = |line: Option<&&str>| line.map_or("nothing".into(), |line| format!("{line:?}"));
    let differences: String = (0..expected.len().max(actual.len()))
        .map(|index| (index + 1, expected.get(index), actual.get(index)))
        .filter(|(_, expected, actual)| expected != actual)
        .take(LINES_SHOWN)
        .map(|(line, expected, actual)| {
            format!("\n{line:>4} expected {}\n       actual {}", show(expected), show(actual))
        })
        .collect();
    Err(format!("{stream} differs:{differences}").into())
}
