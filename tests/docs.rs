//! The examples in the README and the manual, each run as a reader would.
//!
//! | Block | What must happen |
//! |---|---|
//! | `console` | Its commands print what it shows, apart from blank lines. `…` stands for any lines, or for the rest of one |
//! | `text` with `cfml>` prompts | The REPL prints what it shows, and may add to an error's first line |
//! | `sh` | Each use of `cfmini` does its job, whatever it then finds |
//! | `cfml` | It runs without an error, as a page or as settings in `Application.cfc` |

#![cfg_attr(windows, allow(dead_code, unused_imports, reason = "most of these tests need a shell"))]

mod support;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use support::{Outcome, Site, outcome, repository};

fn pages() -> Vec<(PathBuf, String)> {
    let manual = fs::read_dir(repository("docs")).unwrap().map(|entry| entry.unwrap().path());
    let paths = manual.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    let read = |path: PathBuf| (path.clone(), fs::read_to_string(path).unwrap());
    paths.chain([repository("README.md")]).map(read).collect()
}

fn blocks(language: &str) -> Vec<String> {
    let of_page =
        |(_, text): (_, String)| {
            let fenced = text.split("```").skip(1).step_by(2);
            Vec::from_iter(fenced.filter_map(|block| {
                Some(block.strip_prefix(language)?.strip_prefix('\n')?.to_owned())
            }))
        };
    let blocks: Vec<_> = pages().into_iter().flat_map(of_page).collect();
    assert!(!blocks.is_empty(), "there are no {language} blocks");
    blocks
}

fn filled_lines(text: &str) -> Vec<&str> {
    text.lines().map(str::trim_end).filter(|line| !line.is_empty()).collect()
}

fn fits(shown: &[&str], printed: &[&str]) -> bool {
    match (shown, printed) {
        (["…", rest @ ..], _) => {
            (0..=printed.len()).any(|skipped| fits(rest, &printed[skipped..]))
        }
        ([line, rest @ ..], [first, others @ ..]) => {
            let starts = line.strip_suffix('…').is_some_and(|start| first.starts_with(start));
            (starts || line == first) && fits(rest, others)
        }
        _ => shown.is_empty() && printed.is_empty(),
    }
}

/// Runs a script beside a copy of the samples, so that it cannot write in the repository.
#[cfg(unix)]
fn shell(script: &str) -> Outcome {
    let binaries = Path::new(env!("CARGO_BIN_EXE_cfmini")).parent().unwrap();
    let folder = Site::empty();
    let script = format!("cp -R \"$0\" .; exec 2>&1\n{script}");
    let mut shell = Command::new("sh");
    shell.args(["-c", &script]).arg(repository("samples")).current_dir(folder.path());
    outcome(shell.env("PATH", format!("{}:{}", binaries.display(), env::var("PATH").unwrap())))
}

/// The lines that start with `prompt` and without it, and the other lines.
fn dialogue<'a>(block: &'a str, prompt: &str) -> (String, Vec<&'a str>) {
    let (typed, shown): (Vec<_>, _) =
        filled_lines(block).into_iter().partition(|line| line.starts_with(prompt));
    (Vec::from_iter(typed.iter().map(|line| &line[prompt.len()..])).join("\n"), shown)
}

#[test]
#[cfg(unix)]
fn commands_print_what_is_shown() {
    // A server never ends. Its example is among the tests of `serve`.
    for block in blocks("console").iter().filter(|block| !block.contains("cfmini serve")) {
        let (script, shown) = dialogue(block, "$ ");
        let printed = shell(&script).stdout;
        assert!(fits(&shown, &filled_lines(&printed)), "{block}\nprinted\n{printed}");
    }
}

#[test]
#[cfg(unix)]
fn the_repl_answers_as_is_shown() {
    let sessions = Vec::from_iter(blocks("text").into_iter().filter(|it| it.starts_with("cfml> ")));
    assert!(!sessions.is_empty());
    for block in sessions {
        let (typed, mut shown) = dialogue(&block, "cfml> ");
        shown.extend(shown.last().filter(|line| line.starts_with("error")).map(|_| "…"));
        // A person takes a moment between two inputs.
        let typed = typed.replace('\n', "\nsleep(200);\n");
        let printed = shell(&format!("cfmini <<'END'\n{typed}\n:quit\nEND")).stdout;
        assert!(fits(&shown, &filled_lines(&printed)), "{block}\nprinted\n{printed}");
    }
}

#[test]
#[cfg(unix)]
fn commands_do_their_job() {
    for block in blocks("sh") {
        // The rest is for Cargo and other programs.
        let block = block.replace("cargo run --release --", "cfmini");
        let ours =
            block.lines().filter(|line| line.starts_with("cfmini ") || line.starts_with("cd "));
        let script =
            String::from_iter(ours.map(|line| format!("{line}\n[ $? -le 1 ] || exit 2\n")));
        let outcome = shell(&script);
        assert_eq!(outcome.status, Some(0), "{block}\nprinted\n{}", outcome.stdout);
    }
}

#[test]
fn code_runs() {
    let setup = "<cfquery>CREATE TABLE items (id INTEGER, name TEXT, price REAL)</cfquery>";
    for block in blocks("cfml") {
        let (settings, page) =
            if block.starts_with("this.") { (&*block, "") } else { ("", &*block) };
        let application = format!("component {{ {settings} }}");
        let site = Site::new(&[
            ("Application.cfc", &*application),
            ("setup.cfm", setup),
            ("page.cfm", page),
        ]);
        let arguments = ["run", "setup.cfm", "page.cfm?ids=1,2", "--dialect", "lucee"];
        let mut command = support::command(site.path(), arguments);
        // This replaces the example's own definition, so no database server is called.
        command.args(["--datasource", "shop=jdbc:sqlite::memory:"]).env("SHOP_PASSWORD", "secret");
        let Outcome { status, stderr, .. } = outcome(&mut command);
        assert_eq!((status, &*stderr), (Some(0), ""), "{block}");
    }
}

#[test]
fn links_lead_to_files() {
    for (path, text) in pages() {
        let targets = text.split("](").skip(1).filter_map(|rest| rest.split([')', '#']).next());
        for target in targets.filter(|target| target.ends_with(".md") || target.ends_with(".png")) {
            assert!(path.with_file_name(target).exists(), "{} links to {target}", path.display());
        }
    }
}
