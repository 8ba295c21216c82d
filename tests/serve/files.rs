//! How pages from the command line find their files, their application and their session.

use cfmini::limits;

use crate::support::{self, Site};

#[test]
fn an_included_file_may_be_saved_in_any_encoding_with_a_mark() {
    let marked = "\u{FEFF}café";
    let site = Site::new(&[(
        "page.cfm",
        "<cfinclude template='Parts\\A.CFM'> <cfinclude template='/parts/b.cfm'>",
    )]);
    site.write("parts/a.cfm", marked);
    site.write("parts/B.cfm", marked.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    assert_eq!(site.cfmini(&["run", "PAGE.cfm"]).success(), "café café");
}

#[test]
fn a_file_that_is_not_text_or_is_too_large_is_refused() {
    let site = Site::new(&[("latin.cfm", b"one\ncaf\xe9")]);
    site.cfmini(&["run", "latin.cfm"]).reports(2, &["not valid text", "latin.cfm:2:4"]);
    site.write("large.cfm", vec![b' '; limits::FILE_BYTES + 1]);
    site.write("page.cfm", "<cfinclude template='large.cfm'>");
    site.cfmini(&["run", "large.cfm"]).reports(2, &["limit of 16 MiB"]);
    site.cfmini(&["run", "page.cfm"]).reports(2, &["large.cfm", "limit of 16 MiB", "page.cfm:1:1"]);
}

#[cfg(unix)]
#[test]
fn an_include_does_not_wait_for_a_pipe() {
    let site = Site::new(&[("page.cfm", "<cfinclude template='pipe.cfm'>")]);
    let made = std::process::Command::new("mkfifo").arg(site.path().join("pipe.cfm")).status();
    assert!(made.unwrap().success());
    site.cfmini(&["run", "page.cfm"]).reports(1, &["[pipe.cfm] not found"]);
}

#[test]
fn the_application_is_found_from_any_working_folder() {
    let site = Site::new(&[
        (
            "app/Application.cfc",
            "component { this.name = 'found'; function onRequest(page) { include page; } }",
        ),
        ("app/lib/Tool.cfc", "component { this.x = 1; }"),
        (
            "app/admin/page.cfm",
            "<cfoutput>#application.applicationName# #new lib.Tool().x#</cfoutput>",
        ),
        ("other/.keep", ""),
    ]);
    for (folder, page) in
        [("", "app/admin/page.cfm"), ("app/admin", "page.cfm"), ("other", "../app/admin/page.cfm")]
    {
        let outcome =
            support::outcome(&mut support::command(&site.path().join(folder), ["run", page]));
        assert_eq!(outcome.success(), "found 1", "from {folder:?}");
    }
}

#[cfg(unix)]
#[test]
fn an_application_in_a_public_folder_above_the_root_is_not_run() {
    use std::os::unix::fs::PermissionsExt;
    let site = Site::new(&[("Application.cfm", "planted "), ("mine/page.cfm", "page")]);
    std::fs::set_permissions(site.path(), PermissionsExt::from_mode(0o1777)).unwrap();
    let outcome =
        support::outcome(&mut support::command(&site.path().join("mine"), ["run", "page.cfm"]));
    assert_eq!(outcome.success(), "page");
}

#[test]
fn pages_share_cookies_and_a_session_until_that_expires() {
    let site = Site::new(&[
        (
            "Application.cfc",
            "component { function onSessionEnd(ended) { server.last = ended.n; } }",
        ),
        ("set.cfm", "<cfset session.n = url.n><cfset cookie.c = 'a b'><cfset sessionRotate()>"),
        (
            "get.cfm",
            "<cfoutput>[#session.n ?: 'none'#, #cookie.c#, #server.last ?: 'none'#]</cfoutput>",
        ),
        ("wait.cfm", "<cfsetting requestTimeout='4000'><cfset sleep(31 * 60000)>"),
    ]);
    let output = site
        .cfmini(&["run", "--seed", "1", "set.cfm?n=7", "get.cfm", "wait.cfm", "get.cfm"])
        .success();
    assert_eq!(output, "[7, a b, none][none, a b, 7]");
}

#[test]
fn a_request_has_fifty_seconds_and_on_error_hears_of_it() {
    let site = Site::new(&[("page.cfm", "<cfset sleep(49000)>a<cfset sleep(2000)>b")]);
    let outcome = site.cfmini(&["run", "--seed", "1", "page.cfm"]);
    outcome.reports(1, &["time limit"]);
    assert_eq!(outcome.stdout.trim(), "a");
    site.write(
        "Application.cfc",
        "component { function onError() { sleep(10); writeOutput('!'); } }",
    );
    assert_eq!(site.cfmini(&["run", "--seed", "1", "page.cfm"]).success(), "a!");
}
