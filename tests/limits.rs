//! The limit on memory, and the page that lists every limit.

mod support;

use std::fs;

use support::{Site, repository};

const LITTLE_MEMORY: [&str; 4] = ["--max-memory", "48", "--dialect", "lucee"];
const REFUSAL: [&str; 2] = ["error[memory]", "limit of 48 MiB"];

const HOARD: &str = "all = []; while (true) { all.append(repeatString('x', 1000000)); }";

fn page(script: &str) -> Site {
    Site::new(&[("page.cfm", format!("<cfscript>{script}</cfscript>"))])
}

fn with_little_memory(arguments: &[&str], script: &str) -> support::Outcome {
    page(script).cfmini(&[arguments, &["page.cfm"], &LITTLE_MEMORY].concat())
}

#[test]
fn memory_that_grows_in_any_way_is_refused() {
    let many_lines = String::from_iter((0..200).map(|line| format!("v{line} = large.trim() & 1;")));
    for script in [
        "chain = {}; while (true) { chain = { next: chain }; }",
        "tree = [1]; while (true) { tree = [tree, duplicate(tree)]; }",
        "all = []; while (true) { one = []; one.resize(1000000); all.append(one); }",
        "function f() { savecontent variable='x' { echo(repeatString('y', 1000000)); f(); } } f();",
        "deserializeJSON('[' & repeatString('[[],[],[],[],[],[],[],[]],', 300000) & '1]');",
        &format!("large = repeatString('x', 1000000); {many_lines}"),
    ] {
        with_little_memory(&["run"], script).reports(2, &REFUSAL);
    }
}

#[test]
fn memory_that_sqlite_takes_counts_too() {
    let endless =
        "WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT hex(zeroblob(500))";
    let script = format!("queryExecute('CREATE TABLE t AS {endless} FROM n');");
    for seed in [&[][..], &["--seed", "1"]] {
        let command = [&["run", "--datasource", "db=jdbc:sqlite::memory:"], seed].concat();
        with_little_memory(&command, &script).reports(2, &REFUSAL);
    }
}

#[test]
fn no_catch_thread_or_command_hides_the_refusal() {
    for command in [&["run"][..], &["run", "--seed", "1"], &["race"]] {
        for script in
            [format!("try {{ {HOARD} }} catch (any e) {{}}"), format!("thread {{ {HOARD} }}")]
        {
            with_little_memory(command, &script).reports(2, &[REFUSAL[0], "page.cfm:1:"]);
        }
    }
}

#[test]
fn what_has_been_let_go_of_does_not_count() {
    for keep in ["", "one.self = one;", "one.self = one; application.one = one;"] {
        let script =
            format!("loop times=100 {{ one = {{ a: repeatString('x', 2000000) }}; {keep} }}");
        with_little_memory(&["run"], &script).success();
    }
}

#[test]
fn the_repl_goes_on_and_can_free_the_memory() {
    let input = format!("{HOARD}\nall.len() > 5\nall.clear().len()\nrepeatString('x', 9e6).len()");
    let outcome = Site::empty().cfmini_reading(&LITTLE_MEMORY, input);
    outcome.reports(2, &REFUSAL);
    assert_eq!(outcome.stdout, "true\n0\n9000000\n");
}

#[test]
fn code_that_could_not_be_parsed_in_the_memory_is_refused_first() {
    let refusal = ["error[memory]", "would take about", "limit of 48 MiB"];
    let site = Site::new(&[
        ("script.cfm", format!("<cfscript>{}</cfscript>", "a=1;".repeat(100_000))),
        ("tags.cfm", "<cfset a=1>".repeat(50_000)),
        ("one_tag.cfm", format!("<cfset a=['>', {}1]>", "1,".repeat(200_000))),
        ("hashes.cfm", format!("<cfoutput>{}</cfoutput>", "#a# ".repeat(100_000))),
        ("caught.cfm", "<cftry><cfinclude template='tags.cfm'><cfcatch></cfcatch></cftry>".into()),
        ("computed.cfm", "<cfset evaluate(repeatString('a=1;', 100000))>".into()),
        ("text.cfm", format!("<cfset a=1>{}", "<p>Text is cheap.</p>".repeat(50_000))),
    ]);
    let with = |command, page| site.cfmini(&[&[command, page][..], &LITTLE_MEMORY].concat());
    for page in
        ["script.cfm", "tags.cfm", "one_tag.cfm", "hashes.cfm", "caught.cfm", "computed.cfm"]
    {
        with("run", page).reports(2, &refusal);
    }
    with("check", "script.cfm").reports(2, &refusal);
    with("race", "script.cfm").reports(2, &refusal);
    with("run", "text.cfm").success();
}

#[cfg(target_os = "linux")]
mod under_ulimit {
    use super::*;

    fn within_512_mib(arguments: &[&str], script: &str) -> support::Outcome {
        let site = page(script);
        let command = support::command(site.path(), [arguments, &["page.cfm"]].concat());
        support::outcome(&mut support::under_ulimit("-v 524288", &command))
    }

    #[test]
    fn the_limit_keeps_below_that_of_the_system() {
        within_512_mib(&["run"], HOARD).reports(2, &["limit of 256 MiB"]);
    }

    #[test]
    fn a_thread_for_which_there_is_no_room_is_refused_and_not_left_waiting() {
        within_512_mib(&["run"], "loop times=12 { thread { sleep(200); } }").success();
        within_512_mib(&["run"], "loop times=500 { thread { a = 1; } }").success();
        let many = "try { loop times=50 { thread { while (isNull(request.end)) sleep(9); } } } \
                    finally { request.end = true; }";
        within_512_mib(&["run"], many).reports(1, &["no room for another thread"]);
        within_512_mib(&["run", "--seed", "1"], many).reports(2, &["stack", "ulimit -v"]);
    }

    #[test]
    fn a_limit_that_leaves_no_room_for_one_stack_is_named() {
        let site = page("echo(1);");
        let command = support::command(site.path(), ["run", "page.cfm"]);
        support::outcome(&mut support::under_ulimit("-d 16384", &command))
            .reports(2, &["error[memory]", "stack", "ulimit -d"]);
    }

    #[test]
    fn race_has_room_for_a_hundred_threads_at_once() {
        let script = "lock name='gate' { loop times=100 { thread { lock name='gate' {} } } sleep(1); } \
                      thread action='join';";
        within_512_mib(&["race", "--schedules=3"], script).success();
    }

    #[test]
    fn race_gives_the_same_report() {
        let script =
            "n = 0; loop times=4 { thread { variables.n++; } } thread action='join'; echo(n);";
        let capped = within_512_mib(&["race", "--format=json"], script);
        let free = page(script).cfmini(&["race", "--format=json", "page.cfm"]);
        assert!(capped.stdout.contains("lost-update"), "{capped:?}");
        assert_eq!((capped.status, capped.stdout), (free.status, free.stdout));
    }
}

/// How the manual writes a constant's value: `16 << 20` bytes are `16 MiB`.
fn written(name: &str, value: &str) -> String {
    if let Some((_, seconds)) = value.split_once("from_secs(") {
        return format!("{} s", seconds.trim_end_matches(')'));
    }
    let number = |digits: &str| digits.replace('_', "").parse::<u64>().expect(name);
    let (base, shift) = value.split_once(" << ").unwrap_or((value, "0"));
    if name.contains("BYTES") {
        return format!("{base} {}", ["B", "KiB", "MiB", "GiB"][number(shift) as usize / 10]);
    }
    let digits = (number(base) << number(shift)).to_string();
    let groups = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy);
    Vec::from_iter(groups).join(",")
}

#[test]
fn the_manual_lists_every_limit_with_its_value() {
    let read = |path| fs::read_to_string(repository(path)).unwrap();
    let (code, manual) = (read("src/limits.rs"), read("docs/limits.md"));
    let constants = code.lines().filter_map(|line| {
        let (name, rest) = line.strip_prefix("pub const ")?.split_once(':')?;
        Some((name, written(name, rest.split_once(" = ")?.1.trim_end_matches(';'))))
    });
    let rows = manual.lines().filter_map(|line| {
        let cells = Vec::from_iter(line.strip_suffix("` |")?.split('|').map(str::trim));
        Some((cells.last()?.strip_prefix('`')?, cells[2].to_owned()))
    });
    let (mut constants, mut rows) = (Vec::from_iter(constants), Vec::from_iter(rows));
    assert_eq!(constants.len(), code.matches("pub const ").count());
    constants.sort();
    rows.sort();
    assert_eq!(rows, constants);
}
