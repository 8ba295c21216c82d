//! Files and settings as users have them: older encodings, repositories, time zones, and files to keep.

mod support;

use std::fs;

use support::{Outcome, Site};

const RACY: &str = "<cfset application.hits = application.hits + 1>\n";

fn run(name: &str, code: &[u8]) -> Outcome {
    let site = Site::new(&[(name, code), ("new.cfm", b"<cfoutput>#new Text().get()#</cfoutput>")]);
    site.cfmini(&["run", if name == "Text.cfc" { "new.cfm" } else { name }])
}

fn in_folder(site: &Site, folder: &str, arguments: &[&str]) -> Outcome {
    support::outcome(&mut support::command(&site.path().join(folder), arguments))
}

#[test]
fn invalid_bytes_in_any_kind_of_comment_do_no_harm() {
    let page = b"<!--- \xa9 <!--- \xe9 ---> ---><cfset a = 1 /* \xe9 */><cfscript>// \xe9\n\
                 /** \xe9 */ function f() { return '\xc3\xa9'; } writeOutput(f() /* \xe9*/);</cfscript>";
    assert_eq!(run("a.cfm", page).success(), "é");
    let component = b"/* \xa9 */ component { function get() { return 1; } } // \xe9";
    assert_eq!(run("Text.cfc", component).success(), "1");

    let site = Site::new(&[("a.cfm", page)]);
    site.cfmini(&["check", "."]).reports(0, &["0 notes"]);
    site.cfmini(&["race", "a.cfm"]).reports(0, &[]);
    assert_eq!(site.cfmini_reading(&[], page).success(), "é\n");
}

#[test]
fn invalid_bytes_anywhere_else_are_an_error_with_their_position() {
    for (code, column) in [
        (&b"caf\xe9"[..], 4),
        (b"<!-- \xe9 -->", 6),
        (b"<cfset a = '<!--- \xe9 --->'>", 19),
        (b"<cfscript>a = '// \xe9';</cfscript>", 19),
        (b"<cfset caf\xe9 = 1>", 11),
        (b"<cfoutput>#1#\xe9</cfoutput>", 14),
        (b"<cfparam name=a default=\xe9>", 25),
        (b"<cfscript>```\xe9```</cfscript>", 14),
        (b"<!--- <cfprocessingdirective pageEncoding='latin1'> --->\xe9", 57),
        (b"<cfprocessingdirective pageEncoding='us-ascii'>\xe9", 48),
    ] {
        let page = [b"<!--- \xa9 --->\n", code].concat();
        run("a.cfm", &page).reports(2, &["not valid text", &format!("a.cfm:2:{column}\n")]);
    }
    Site::empty().cfmini_reading(&[], b"'\xe9'\n").reports(2, &["not valid text", "<input 1>:1:2"]);
}

#[test]
fn a_file_is_read_in_the_encoding_that_it_declares() {
    let declaring = |name: &str, text: &[u8]| {
        let tag = format!("<CFPROCESSINGDIRECTIVE PAGEENCODING=\"{name}\">");
        run("a.cfm", &[text, tag.as_bytes()].concat())
    };
    assert_eq!(declaring("windows-1252", b"caf\xe9 \x80").success(), "café €");
    assert_eq!(declaring("ISO-8859-1", b"\xc3\xa9\x80").success(), "Ã©\u{80}");
    assert_eq!(declaring("Shift_JIS", b"\x95\x5c").success(), "表");
    assert_eq!(declaring("windows-1252", "\u{feff}é".as_bytes()).success(), "é");
    declaring("klingon", b"\xe9").reports(2, &["no character set [klingon]", "a.cfm:1:"]);

    for directive in [
        "cfprocessingdirective(pageEncoding='Cp1252');",
        "processingdirective pageEncoding='cp1252';",
        "pageEncoding 'windows-1252';",
    ] {
        let parts =
            [b"component { ", directive.as_bytes(), b" function get() { return '\x80'; } }"];
        assert_eq!(run("Text.cfc", &parts.concat()).success(), "€", "{directive}");
    }
}

#[test]
fn only_a_file_that_cfmini_wrote_is_replaced() {
    let head = "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
                <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n";
    let theirs = [
        ("index.html", format!("{head}<title>Shop</title>")),
        ("box.json", r#"{"dependencies": {}}"#.into()),
        ("ports.json", r#"{"a.cfm": {"web": {"port": 80}}}"#.into()),
    ];
    let ours = [
        format!("{head}<title>cfmini race a.cfm</title>\n"),
        format!("{head}<meta name=\"generator\" content=\"cfmini\">\n").replace('\n', "\r\n"),
        r#"{"a.cfm": {"unlocked-update": {"x++": 1}}}"#.into(),
        "{}\n".into(),
        String::new(),
    ];
    let site = Site::new(&theirs);
    site.write("a.cfm", "ran");
    let read = |name| fs::read_to_string(site.path().join(name)).unwrap();
    for [command, option] in
        [["run", "--timeline"], ["race", "--timeline"], ["check", "--write-baseline"]]
    {
        let write = |name| site.cfmini(&[command, "a.cfm", option, name]);
        for (name, contents) in &theirs {
            let outcome = write(name);
            outcome.reports(2, &[name, "that it did not write"]);
            assert_eq!((outcome.stdout, read(*name)), (String::new(), contents.clone()));
        }
        write("absent/out").reports(2, &["folder does not exist"]);
        for contents in &ours {
            site.write("out", contents);
            write("out").reports(0, &[]);
            write("out").reports(0, &[]);
        }
    }
}

#[test]
fn check_obeys_the_ignore_files_of_the_repository_and_none_above_it() {
    let site = Site::new(&[
        (".gitignore", "*.cfm"),
        (".ignore", "*.cfm"),
        ("shop/.git/info/exclude", "draft.cfm"),
        ("shop/.gitignore", "/web/vendor\nold*"),
        ("shop/web/.gitignore", "!old_but_used.cfm"),
        ("shop/web/a.cfm", ""),
        ("shop/web/draft.cfm", RACY),
        ("shop/web/old.cfm", RACY),
        ("shop/web/old_but_used.cfm", ""),
        ("shop/web/vendor/b.cfm", RACY),
        ("unzipped/.gitignore", "old*"),
        ("unzipped/web/a.cfm", ""),
        ("unzipped/web/old.cfm", RACY),
    ]);
    for (folder, path) in [("", "shop"), ("shop", "."), ("shop", "web"), ("shop/web", ".")] {
        in_folder(&site, folder, &["check", path]).reports(0, &["Checked 2 files"]);
    }
    in_folder(&site, "unzipped", &["check", "web"]).reports(0, &["Checked 1 file"]);
}

#[test]
fn annotations_name_files_from_the_root_of_the_repository() {
    let page = format!("<cfparam name='application.hits' default='0'>{RACY}");
    let site = Site::new(&[("shop/.git", "gitdir: elsewhere"), ("shop/web/admin/a.cfm", &page)]);
    for (folder, path) in [
        ("shop/web", "admin/a.cfm"),
        ("shop/web/admin", "../admin/a.cfm"),
        ("", "shop/web/admin/a.cfm"),
    ] {
        for command in ["check", "race"] {
            let report = in_folder(&site, folder, &[command, path, "--format", "github"]).stdout;
            assert!(report.contains(" file=web/admin/a.cfm,line=1,"), "{report}");
        }
    }
}

#[test]
fn an_unknown_time_zone_is_refused() {
    let site = Site::new(&[(
        "a.cfm",
        "<cfoutput>#hour(parseDateTime('2020-01-01T12:00:00Z'))#</cfoutput>",
    )]);
    let with_zone = |zone, command| {
        support::outcome(support::command(site.path(), [command, "a.cfm"]).env("TZ", zone))
    };
    with_zone("Asia/Kuala_Lumpr", "run").reports(2, &["`TZ` is `Asia/Kuala_Lumpr`"]);
    with_zone("Mars", "race").reports(2, &["no known time zone"]);
    with_zone("Mars", "check").reports(0, &[]);
    for (zone, hour) in [("Asia/Kuala_Lumpur", "20"), ("PST", "4"), ("MYT-8", "20"), ("", "12")] {
        assert_eq!(with_zone(zone, "run").success(), hour, "{zone}");
    }
}

#[test]
fn run_says_so_when_threads_that_could_race_never_overlapped() {
    let page = |update: &str, between: &str| {
        let code = format!(
            "<cfscript>application.n = 0;
            for (name in ['a', 'b']) {{ thread name=name {{ {update} }} {between} }}
            threadJoin();</cfscript>"
        );
        Site::new(&[("a.cfm", code)])
    };
    let one_by_one = "while (cfthread[name].status != 'COMPLETED') sleep(1);";
    let racy = page("application.n++;", one_by_one);
    racy.cfmini(&["run", "a.cfm"]).reports(0, &["never overlapped", "--seed", "cfmini race"]);

    racy.cfmini(&["run", "a.cfm", "--seed", "1"]).success();
    let meeting =
        "application.n++; request[thread.name] = 1; while (request.count() < 2) sleep(1);";
    for silent in [
        page("lock name='n' timeout=9 { application.n++; }", one_by_one),
        page("application.n++;", "threadJoin(name);"),
        page(meeting, ""),
    ] {
        silent.cfmini(&["run", "a.cfm"]).success();
    }
}

#[test]
fn futures_that_lead_back_to_themselves_are_freed() {
    for start in [
        "it.future = runAsync(() => it); it.future.get();",
        "it.first = runAsync(() => [it]); it.second = it.first.then((r) => r); it.second.get();",
        "it.future = runAsync(() => { try { throw('no'); } catch (any e) { e.it = it; rethrow; } });
         it.future.error((e) => 1).get();",
    ] {
        let page = format!(
            "<cfscript>function job() {{ var it = {{ data: repeatString('x', 1000000) }}; {start} }}
            for (i = 0; i < 300; i++) job(); writeOutput('ok');</cfscript>"
        );
        let site = Site::new(&[("a.cfm", page)]);
        assert_eq!(site.cfmini(&["run", "a.cfm", "--max-memory", "150"]).success(), "ok", "{start}");
    }
}
