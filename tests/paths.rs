//! A file is one file however its path is spelt, and a page sees the path that led to it.

mod support;

use support::Site;

const COUNTER: &str = r#"component {
    static { static.n = 0; server.starts = (server.starts ?: 0) + 1; }
    function bump() { return ++static.n; }
    function file() { return getCurrentTemplatePath(); }
    package function internal() { return "internal"; }
    function hold(action) { lock timeout="1" throwOnTimeout="false" { action(); } }
}"#;

fn site() -> Site {
    Site::new(&[
        ("lib/Counter.cfc", COUNTER),
        ("lib/Friend.cfc", "component { function ask(other) { return other.internal(); } }"),
        ("lib/once.cfm", "once"),
    ])
}

fn run(site: &Site, script: &str) -> String {
    site.write("page.cfm", format!("<cfscript>{script}</cfscript>"));
    site.cfmini(&["run", "--dialect=lucee", "--seed=1", "page.cfm"]).success()
}

/// Reaches the files of `lib` by that name, and by the folder that a CFML expression gives.
fn assert_is_lib(site: &Site, folder: &str) {
    let script = format!(
        r#"folder = {folder};
        variables.a = new lib.Counter();
        variables.b = createObject("component", folder & "/Counter");
        echo(a.bump() & b.bump() & " starts=" & server.starts & " ");
        a.hold(() => {{
            thread name="t" {{ variables.b.hold(() => variables.entered = true); }}
            threadJoin("t");
        }});
        echo((variables.entered ?: "locked") & " " & new lib.Friend().ask(b) & " ");
        cfinclude(template = "lib/once.cfm", runOnce = true);
        cfinclude(template = folder & "/once.cfm", runOnce = true);"#
    );
    assert_eq!(run(site, &script), "12 starts=1 locked internal once", "{folder}");
}

#[test]
fn every_spelling_shares_statics_locks_and_run_once() {
    let site = site();
    for folder in ["'LIB'", "'./lib/../Lib'", r"'\lib\.'", "expandPath('lib')"] {
        assert_is_lib(&site, folder);
    }
}

#[test]
fn a_file_is_named_as_the_disk_spells_it() {
    let script = "c = new LIB.counter(); echo(getMetadata(c).name & getFileFromPath(c.file()));";
    assert_eq!(run(&site(), script), "lib.CounterCounter.cfc");
}

#[test]
fn a_copy_is_another_file() {
    let site = site();
    site.write("copy/Counter.cfc", COUNTER);
    assert_eq!(run(&site, "echo(new lib.Counter().bump() & new copy.Counter().bump());"), "11");
}

#[test]
#[cfg(windows)]
fn a_drive_may_be_written_in_any_form() {
    let site = site();
    for folder in
        [r"'\\?\' & expandPath('lib')", r"lCase(expandPath('lib')).replace('\', '/', 'all')"]
    {
        assert_is_lib(&site, folder);
    }
}

#[test]
#[cfg(windows)]
fn an_application_in_a_folder_that_all_users_share_is_not_run() {
    let site = Site::new(&[("Application.cfm", "planted "), ("own/page.cfm", "page")]);
    let command = || support::command(&site.path().join("own"), ["run", "page.cfm"]);
    assert_eq!(support::outcome(&mut command()).success(), "planted page");
    assert_eq!(support::outcome(command().env("PUBLIC", site.path())).success(), "page");
}

/// Windows lets few users make them.
#[cfg(unix)]
mod symbolic_links {
    use std::os::unix::fs::symlink;

    use super::*;

    fn linked_site() -> Site {
        let site = site();
        symlink("lib", site.path().join("link")).unwrap();
        site
    }

    #[test]
    fn a_link_shares_statics_locks_and_run_once() {
        assert_is_lib(&linked_site(), "'link'");
    }

    #[test]
    fn a_linked_file_keeps_its_own_path_and_neighbours() {
        let site = linked_site();
        let child = "component extends='Base' { static { static.n = 0; } \
                     function bump() { return name() & ++static.n; } }";
        site.write("a/Child.cfc", child);
        for name in ["a", "b"] {
            let base = format!("component {{ function name() {{ return '{name}'; }} }}");
            site.write(&format!("{name}/Base.cfc"), base);
        }
        symlink("../a/Child.cfc", site.path().join("b/Child.cfc")).unwrap();
        // With another parent, it is another class.
        assert_eq!(run(&site, "echo(new a.Child().bump() & new b.Child().bump());"), "a1b1");

        let script = "for (c in [new lib.Counter(), new link.Counter()]) \
                      echo(getMetadata(c).name & c.file().replace(expandPath('.'), '') & ' ');";
        assert_eq!(
            run(&site, script),
            "lib.Counter/lib/Counter.cfc link.Counter/link/Counter.cfc "
        );
    }

    #[test]
    fn race_finds_an_update_that_is_lost_between_two_paths() {
        let site = linked_site();
        for name in ["lib", "link"] {
            let page = format!("<cfoutput>#new {name}.Counter().bump()#</cfoutput>");
            site.write(&format!("{name}.cfm"), page);
        }
        for before in [&[][..], &["--before=lib.cfm"]] {
            let race = site.cfmini(&[&["race", "lib.cfm", "link.cfm"], before].concat());
            assert!(race.status == Some(1) && race.stdout.contains("lost-update"), "{race:#?}");
        }
    }
}
