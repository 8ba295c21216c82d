//! The command line's contract: what goes where, and the exit statuses.

mod support;

use std::io::Read;
use std::process::Stdio;

use support::{Outcome, Site, cfmini};

fn run(page: impl AsRef<[u8]>) -> Outcome {
    Site::new(&[("page.cfm", page)]).cfmini(&["run", "page.cfm"])
}

#[test]
fn every_command_has_examples_in_its_help() {
    let help = cfmini(&["--help"]).success();
    assert!(help.contains("Exit status:"));
    let commands = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let commands = Vec::from_iter(commands.map_while(|line| line.split_whitespace().next()));
    assert!(commands.contains(&"run"), "{help}");
    for command in commands.into_iter().filter(|command| *command != "help") {
        assert!(cfmini(&[command, "--help"]).success().contains("Examples:"), "{command}");
    }
}

#[test]
fn completions_know_the_options() {
    for shell in ["bash", "zsh", "fish"] {
        assert!(cfmini(&["completions", shell]).success().contains("dialect"), "{shell}");
    }
}

#[test]
fn bad_usage_and_unreadable_files_give_2() {
    cfmini(&["run"]).reports(2, &["<PAGE>"]);
    cfmini(&["run", "--dialect", "adobe", "a.cfm"]).reports(2, &["article, lucee"]);
    cfmini(&["run", "absent.cfm"]).reports(2, &["cannot read absent.cfm"]);
    cfmini(&["run", "samples"]).reports(2, &["it is a folder"]);
    run(b"one\ncaf\xe9").reports(2, &["not valid text", "page.cfm:2:4"]);
}

#[test]
fn a_newcomers_slips_get_a_hint() {
    cfmini(&["samples/counter.cfm"]).reports(2, &["cfmini run samples/counter.cfm"]);
    cfmini(&["run", "samples/countr.cfm"]).reports(2, &["did you mean `counter.cfm`?"]);
    cfmini(&["race", "samples/shop/Warehouse.cfc"]).reports(2, &["is a component"]);
}

#[test]
fn a_page_is_not_taken_for_the_file_to_write() {
    let site = Site::new(&[("a.CFM", "mine"), ("b.cfm", "")]);
    for [command, option] in
        [["run", "--timeline"], ["race", "--timeline"], ["check", "--write-baseline"]]
    {
        site.cfmini(&[command, option, "a.CFM", "b.cfm"]).reports(2, &["does not write over"]);
    }
    assert_eq!(site.cfmini(&["run", "a.CFM"]).success(), "mine");
}

#[test]
fn errors_in_the_page_give_1_and_keep_the_output_before_them() {
    let outcome = run("<cfset total = 1>before\n<cfoutput>#totla#</cfoutput>after");
    outcome.reports(1, &["page.cfm:2:12", "^^^^^", "did you mean `total`?"]);
    assert_eq!(outcome.stdout, "before\n");
    run("<cfset x = (1 +>").reports(1, &["error[syntax]", "page.cfm:1:"]);
}

#[test]
fn an_error_far_along_a_line_has_its_column() {
    let padding = "<cfset a='é'>".repeat(1000);
    let outcome = run(format!("{padding}<cfset a = nope>{padding}"));
    outcome.reports(1, &[" --> page.cfm:1:13012\n  |\n1 | ", "a = nope>"]);
}

#[test]
fn what_is_unsupported_gives_2_even_in_a_try_or_a_thread() {
    run("<cftry><cfmail to='a'>b</cfmail><cfcatch></cfcatch></cftry>").reports(2, &["[cfmail]"]);
    run("<cfthread name='t'><cfmail to='a'>b</cfmail></cfthread>").reports(2, &["[cfmail]"]);
}

#[test]
fn pages_share_a_server_and_a_session_and_stop_at_the_first_failure() {
    let site = Site::new(&[
        ("set.cfm", "<cfset session.a = url.a><cfset application.b = 'b'>"),
        ("get.cfm", "<cfoutput>#session.a##application.b#</cfoutput>"),
        ("fail.cfm", "<cfthrow message='no'>"),
    ]);
    assert_eq!(site.cfmini(&["run", "set.cfm?a=x%20y", "get.cfm"]).success(), "x yb");
    let outcome = site.cfmini(&["run", "set.cfm?a=1", "get.cfm", "fail.cfm", "get.cfm"]);
    assert_eq!((outcome.status, outcome.stdout.as_str()), (Some(1), "1b"));
}

#[test]
fn a_thread_that_nobody_joined_is_awaited_and_its_error_shown() {
    let outcome =
        run("<cfthread name='late'><cfset sleep(50)><cfthrow message='unseen'></cfthread>ok");
    outcome.reports(0, &["unseen", "[late]"]);
    assert_eq!(outcome.stdout, "ok");
}

#[test]
fn a_failed_page_does_not_wait_for_ever_for_its_threads() {
    let site = Site::new(&[(
        "page.cfm",
        "<cfscript>thread name='t' { while (true) { sleep(10); } } throw('early');</cfscript>",
    )]);
    site.cfmini(&["run", "page.cfm"]).reports(1, &["early"]);
    site.cfmini(&["run", "page.cfm", "--seed", "1"]).reports(1, &["early"]);
}

#[test]
fn a_password_in_the_failing_line_is_not_shown() {
    let outcome = run("<cfquery name='q' datasource='none' password='hunter2'>SELECT 1</cfquery>");
    outcome.reports(1, &["password='*******'"]);
    assert!(!outcome.stderr.contains("hunter2"));
}

#[test]
fn a_password_reaches_neither_a_timeline_nor_a_baseline() {
    let page = "<cfset application.n = (application.n ?: 0) + 1><cfset password = 'hunter2'>";
    let site = Site::new(&[("page.cfm", page)]);
    for [command, option] in [["race", "--timeline=out"], ["check", "--write-baseline=out"]] {
        site.cfmini(&[command, option, "page.cfm"]);
        let written = std::fs::read_to_string(site.path().join("out")).unwrap();
        assert!(written.contains("*******") && !written.contains("hunter2"), "{written}");
    }
}

#[test]
fn the_note_on_hashes_comes_once() {
    let outcome = run("<cfscript>a = 1; writeOutput('#a#'); writeOutput('#a#');</cfscript>");
    assert_eq!(outcome.stdout, "#a##a#");
    assert_eq!(outcome.stderr.matches("note:").count(), 1, "{}", outcome.stderr);
}

#[test]
fn the_way_a_file_is_saved_changes_nothing() {
    let page = "<CFSET Name = 'café'><CFSCRIPT>\r\n// note\r\nWRITEOUTPUT(name);\r\n</CFSCRIPT>";
    let marked = format!("\u{feff}{page}");
    let utf16 = |bytes: fn(u16) -> [u8; 2]| Vec::from_iter(marked.encode_utf16().flat_map(bytes));
    for bytes in
        [page.into(), marked.clone().into(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)]
    {
        assert_eq!(run(bytes).success(), "café");
    }
}

#[test]
#[cfg(unix)]
fn a_folder_may_have_any_name() {
    let page = "My Café #1 (100%)?/page.cfm";
    let site = Site::new(&[(page, "<cfoutput>#url.to#</cfoutput>")]);
    assert_eq!(site.cfmini(&["run", &format!("{page}?to=/a?b")]).success(), "/a?b");
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let site = Site::new(&[("page.cfm", "<cfloop condition='true'>line<cfflush></cfloop>")]);
    let mut command = support::command(site.path(), ["run", "page.cfm"]);
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut start = [0; 4];
    child.stdout.take().unwrap().read_exact(&mut start).unwrap();
    assert_eq!(&start, b"line");
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr.as_slice()), (Some(0), [].as_slice()));
}

#[test]
fn a_closed_stderr_does_not_change_the_status() {
    let site = Site::new(&[("page.cfm", "clean")]);
    let (_, unread) = std::io::pipe().unwrap();
    let status = support::command(site.path(), ["check", "."]).stderr(unread).status().unwrap();
    assert_eq!(status.code(), Some(0));
}

#[test]
#[cfg(target_os = "linux")]
fn output_that_cannot_be_written_is_a_failure() {
    let site = Site::new(&[("page.cfm", "text")]);
    let full = std::fs::File::options().write(true).open("/dev/full").unwrap();
    let outcome = support::outcome(support::command(site.path(), ["run", "page.cfm"]).stdout(full));
    outcome.reports(2, &["cannot write the output"]);
}
