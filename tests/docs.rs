//! The examples in the README and the manual.
//!
//! Each `console` block is run from the repository's root. Its commands must print what it shows, apart
//! from blank lines, and a line that is only `…` stands for any lines. Each `cfml` block must parse.

mod support;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use support::{Site, outcome, repository};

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
        ([line, rest @ ..], [first, others @ ..]) => line == first && fits(rest, others),
        _ => shown.is_empty() && printed.is_empty(),
    }
}

#[test]
#[cfg(unix)]
fn commands_print_what_is_shown() {
    let binaries = Path::new(env!("CARGO_BIN_EXE_cfmini")).parent().unwrap();
    let path = format!("{}:{}", binaries.display(), env::var("PATH").unwrap());
    // A server never ends. Its example is among the tests of `serve`.
    for block in blocks("console").iter().filter(|block| !block.contains("cfmini serve")) {
        let (commands, shown): (Vec<_>, Vec<_>) =
            filled_lines(block).into_iter().partition(|line| line.starts_with("$ "));
        let script = Vec::from_iter(commands.iter().map(|line| &line[2..])).join("\n");
        let mut shell = Command::new("sh");
        shell
            .args(["-c", &format!("exec 2>&1\n{script}")])
            .env("PATH", &path)
            .current_dir(repository(""));
        let printed = outcome(&mut shell).stdout;
        assert!(fits(&shown, &filled_lines(&printed)), "{block}\nprinted\n{printed}");
    }
}

#[test]
fn code_parses() {
    for block in blocks("cfml") {
        let is_component = block.contains("component {") || block.contains("<cfcomponent");
        let (name, code) = match block.trim_start().starts_with('<') {
            _ if is_component => ("Example.cfc", block.clone()),
            true => ("example.cfm", block.clone()),
            false => ("example.cfm", format!("<cfscript>\n{block}</cfscript>")),
        };
        let findings =
            Site::new(&[(name, code)]).cfmini(&["check", name, "--format", "json"]).stdout;
        assert!(
            findings.starts_with('[') && !findings.contains("\"syntax\""),
            "{block}\n{findings}"
        );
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
