//! Sessions and their cookie.

use crate::client::{Served, together};

const COUNT: (&str, &str) =
    ("count.cfm", "<cfparam name='session.n' default='0'><cfoutput>#++session.n#</cfoutput>");

#[test]
fn a_cookie_carries_the_session() {
    let served = Served::new(&[COUNT, ("plain.cfm", "")]);
    let first = served.get("/count.cfm");
    assert!(
        first.headers("set-cookie")[0].ends_with("; HttpOnly; SameSite=Lax; Path=/"),
        "{first:#?}"
    );
    assert_eq!(served.get_as(&first.cookie(), "/count.cfm").ok(), "2");
    assert_eq!(served.text("/count.cfm"), "1");
    assert_eq!(served.text(&format!("/count.cfm?{}&cftoken=0", first.cookie())), "1");
    assert!(served.get("/plain.cfm").headers("set-cookie").is_empty());
}

#[test]
fn a_cookie_that_is_not_utf_8_does_not_hide_the_session() {
    let served = Served::new(&[COUNT]);
    let head = format!("GET /count.cfm HTTP/1.0\r\nCookie: {}", served.get("/count.cfm").cookie());
    assert_eq!(served.raw([head.as_bytes(), b"; other=caf\xe9\r\n\r\n"].concat()).ok(), "2");
}

#[test]
fn an_id_that_the_server_did_not_issue_is_not_adopted() {
    let served = Served::new(&[COUNT]);
    for planted in ["cfid=4578f13f-5118-4a4d-aa60-cd1f23e4d43a", "cfid=chosen"] {
        assert_ne!(served.get_as(planted, "/count.cfm").cookie(), planted);
        assert_eq!(served.get_as(planted, "/count.cfm").ok(), "1");
    }
}

#[test]
fn one_cookie_gives_a_session_in_each_application() {
    let served = Served::new(&[
        ("a/Application.cfc", "component { this.name = 'a'; }"),
        ("a/count.cfm", COUNT.1),
        ("b/Application.cfm", "<cfapplication name='b' sessionManagement='true'>"),
        ("b/count.cfm", COUNT.1),
    ]);
    let cookie = served.get("/a/count.cfm").cookie();
    let counts = ["/b/count.cfm", "/a/count.cfm", "/b/count.cfm"]
        .map(|page| served.get_as(&cookie, page).ok());
    assert_eq!(counts, ["1", "2", "2"]);
}

#[test]
fn rotating_keeps_the_session_and_invalidating_ends_it() {
    let served = Served::new(&[
        COUNT,
        ("rotate.cfm", "<cfset sessionRotate()>"),
        (
            "leave.cfm",
            "<cfset sessionInvalidate()><cfoutput>#structKeyExists(session, 'n')# #server.last#</cfoutput>",
        ),
        (
            "Application.cfc",
            "component { function onSessionEnd(ended) { server.last = ended.n; } }",
        ),
    ]);
    let old = served.get("/count.cfm").cookie();
    let new = served.get_as(&old, "/rotate.cfm").cookie();
    assert_eq!(served.get_as(&old, "/count.cfm").ok(), "1");
    assert_eq!(served.get_as(&new, "/count.cfm").ok(), "2");
    assert_eq!(served.get_as(&new, "/leave.cfm").ok(), "false 2");
    assert_eq!(served.get_as(&new, "/count.cfm").ok(), "1");
}

#[test]
fn unused_sessions_and_applications_end() {
    let handlers = "component {
        this.name = 'brief';
        this.sessionTimeout = 0.1 / 86400;
        this.applicationTimeout = 0.2 / 86400;
        function onSessionEnd(ended, owner) { server.ends = 'session #ended.n# of #owner.applicationName#'; }
        function onApplicationEnd(ended) { server.ends &= ', then #ended.applicationName#'; }
    }";
    let served = Served::new(&[
        ("app/Application.cfc", handlers),
        ("app/count.cfm", COUNT.1),
        ("ends.cfm", "<cfoutput>#server.ends ?: ''#</cfoutput>"),
    ]);
    let cookie = served.get("/app/count.cfm").cookie();
    served.eventually("/ends.cfm", "session 1 of brief, then brief");
    assert_ne!(served.get_as(&cookie, "/app/count.cfm").cookie(), cookie);
}

#[test]
fn requests_in_one_session_overlap() {
    let meet = "<cfset session[url.me] = 1><cfloop condition='not (isDefined(\"session.r0\") and isDefined(\"session.r1\"))'>\
        <cfset sleep(5)></cfloop>met";
    let served = Served::new(&[COUNT, ("meet.cfm", meet)]);
    let cookie = served.get("/count.cfm").cookie();
    assert_eq!(
        together(2, |n| served.get_as(&cookie, &format!("/meet.cfm?me=r{n}")).ok()),
        ["met", "met"]
    );
}
