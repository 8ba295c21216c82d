//! `Application.cfc` and its kin. The order of events is Lucee's.

use crate::client::{Served, together};

/// Each handler writes its name, and fails, aborts or declines if the URL says so.
const HANDLERS: &str = "component {
    this.name = url.app ?: 'events';
    function hit(event) {
        writeOutput('[#event#]');
        if (event == (url.fail ?: '')) throw(type = 'mine');
        if (event == (url.abort ?: '')) abort;
        return event != (url.decline ?: '');
    }
    function onApplicationStart() { application.x = 1; return hit('application'); }
    function onSessionStart() { hit('session'); }
    function onRequestStart(page) { return hit('start'); }
    function onRequestEnd(page) { hit('end'); }
    function onAbort(page) { hit('abort #page#'); }
    function onMissingTemplate(page) { return hit('missing'); }
    function onApplicationEnd(scope) { hit('stop #scope.x#'); }
    function onError(error, event) { hit('error #error.type# in #event#'); }
}";

#[test]
fn handlers_run_in_order() {
    let served = Served::new(&[
        ("Application.cfc", HANDLERS),
        ("a/page.cfm", "[page]"),
        ("throw.cfm", "[page]<cfthrow type='mine'>"),
        ("abort.cfm", "[page]<cfabort>"),
        (
            "stop.cfm",
            "<cfset applicationStop()><cfoutput>#structKeyExists(application, 'x')#</cfoutput>",
        ),
    ]);
    let visits = [
        ("a/page.cfm?fail=application", "[application][error mine in onApplicationStart]"),
        ("a/page.cfm?decline=application", "[application]"),
        ("a/page.cfm?abort=application", "[application]"),
        ("a/page.cfm", "[application][session][start][page][end]"),
        ("a/page.cfm?app=EVENTS", "[session][start][page][end]"),
        ("a/page.cfm?app=other", "[application][session][start][page][end]"),
        ("a/page.cfm?fail=session", "[session][error mine in onSessionStart]"),
        ("a/page.cfm?abort=session", "[session][start][page][end]"),
        ("a/page.cfm?decline=start", "[session][start]"),
        ("a/page.cfm?fail=end", "[session][start][page][end][error mine in onRequestEnd]"),
        ("throw.cfm", "[session][start][page][error mine in ]"),
        ("abort.cfm", "[session][start][page][abort /abort.cfm]"),
        ("none.cfm", "[session][start][missing]"),
        ("none.cfm?decline=missing", "[session][start][missing][error missinginclude in ]"),
        ("stop.cfm", "[session][start][stop 1]false[end]"),
        ("a/page.cfm", "[application][session][start][page][end]"),
    ];
    for (target, expected) in visits {
        assert_eq!(served.text(&format!("/{target}")), expected, "{target}");
    }
}

#[test]
fn on_request_includes_the_page_in_the_component() {
    let handlers =
        "component { secret = 7; function onRequest(page) { writeOutput(page); include page; } }";
    let served = Served::new(&[
        ("Application.cfc", handlers),
        ("a/b.cfm", " <cfoutput>#secret#</cfoutput>"),
    ]);
    assert_eq!(served.text("/a/b.cfm"), "/a/b.cfm 7");
    assert_eq!(served.get("/a/none.cfm").status, 404);
}

#[test]
fn application_cfm_wraps_the_page_and_the_nearest_file_wins() {
    let served = Served::new(&[
        ("Application.cfc", "component { this.name = 'outer'; }"),
        (
            "old/application.cfm",
            "<cfapplication name='old' sessionManagement='false'><cfset greeting = 'hi'>(",
        ),
        ("old/onRequestEnd.cfm", ")"),
        ("old/a/page.cfm", "<cfoutput>#greeting# #application.applicationName#</cfoutput>"),
        ("old/session.cfm", "<cfset session.a = 1>"),
    ]);
    assert_eq!(served.text("/old/a/page.cfm"), "(hi old)");
    assert!(served.get("/old/session.cfm").body.contains("session scope is not enabled"));
}

#[test]
fn mappings_lead_to_components_and_includes() {
    let served = Served::new(&[
        (
            "app/Application.cfc",
            "component { this.mappings = { '/lib': getDirectoryFromPath(getCurrentTemplatePath()) & '../vendor' }; }",
        ),
        (
            "app/page.cfm",
            "<cfinclude template='/LIB/part.cfm'><cfoutput>#new lib.tools.greeter().hi()# #fileExists(expandPath('/lib/part.cfm'))#</cfoutput>",
        ),
        ("vendor/part.cfm", "part "),
        ("vendor/Tools/Greeter.cfc", "component { function hi() { return 'hi'; } }"),
    ]);
    assert_eq!(served.text("/app/page.cfm"), "part hi true");
}

#[test]
fn a_setting_that_would_change_the_language_is_refused() {
    let served = Served::new(&[
        ("Application.cfc", "component { this.localMode = 'modern'; }"),
        ("index.cfm", ""),
    ]);
    assert!(served.get("/").body.contains("[localmode = &quot;modern&quot;] is not supported"));
}

#[test]
fn the_application_starts_once_while_the_others_wait() {
    let handlers = "component {
        function onApplicationStart() { server.starts = (server.starts ?: 0) + 1; sleep(200); application.ready = true; }
        function onRequestStart() { if (structKeyExists(url, 'reload')) onApplicationStart(); }
    }";
    let served = Served::new(&[
        ("Application.cfc", handlers),
        ("index.cfm", "<cfoutput>#application.ready# #server.starts#</cfoutput>"),
    ]);
    assert_eq!(together(8, |_| served.text("/")), ["true 1"; 8]);
    assert_eq!(served.text("/?reload"), "true 2");
}

#[test]
fn applications_share_lock_names_and_the_server_lock_but_not_their_own() {
    let hold = "<cfthread name='t'><cflock name='n'><cflock scope='server'><cflock scope='application'>\
        <cfset server.held = true><cfset sleep(60000)></cflock></cflock></cflock></cfthread>";
    let probe = "<cfapplication name='#url.app#'><cflock attributeCollection='#{ '#url.by#': url.id }#' timeout='0.05' \
        throwOnTimeout='false'>got</cflock>";
    let served = Served::new(&[
        ("hold.cfm", &format!("<cfapplication name='a'>{hold}")),
        ("held.cfm", "<cfoutput>#server.held ?: false#</cfoutput>"),
        ("probe.cfm", probe),
    ]);
    served.text("/hold.cfm");
    served.eventually("/held.cfm", "true");
    let queries = [
        "a&by=scope&id=application",
        "b&by=scope&id=application",
        "b&by=scope&id=server",
        "b&by=name&id=n",
    ];
    assert_eq!(
        queries.map(|query| served.text(&format!("/probe.cfm?app={query}"))),
        ["", "got", "", ""]
    );
}

#[test]
fn the_request_timeout_frees_locks_and_bounds_a_lock_without_one() {
    let served = Served::new(&[
        (
            "stuck.cfm",
            "<cfsetting requestTimeout='0.2'><cflock name='n' timeout='1'><cfset sleep(60000)></cflock>",
        ),
        ("take.cfm", "<cflock name='n' timeout='1'>free</cflock>"),
        (
            "hold.cfm",
            "<cfthread name='t'><cflock name='n'><cfset server.held = 1><cfset sleep(60000)></cflock></cfthread>\
            <cfloop condition='not structKeyExists(server, \"held\")'><cfset sleep(5)></cfloop>",
        ),
        (
            "wait.cfm",
            "<cfsetting requestTimeout='1'><cftry><cflock name='n'></cflock><cfcatch type='lock'>timed out</cfcatch></cftry>",
        ),
    ]);
    assert!(served.get("/stuck.cfm").body.contains("time limit"));
    assert_eq!(served.text("/take.cfm"), "free");
    served.text("/hold.cfm");
    assert_eq!(served.text("/wait.cfm"), "timed out");
}

#[test]
fn a_closure_in_this_is_a_handler_and_a_private_function_is_not() {
    let handlers = "component {
        this.onRequestStart = function() { writeOutput('start '); };
        private function onRequestEnd() { writeOutput(' end'); }
    }";
    let served = Served::new(&[("Application.cfc", handlers), ("index.cfm", "page")]);
    assert_eq!(served.text("/"), "start page");
}
