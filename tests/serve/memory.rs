//! The server outlives requests that ask for too much memory.

use std::io::Write;

use cfmini::limits;

use crate::client::{Reply, Served};
use crate::support::Site;

fn with_little_memory(pages: &[(&str, &str)]) -> Served {
    Served::start(Site::new(pages), ".".as_ref(), &["--max-memory", "100"])
}

fn hoard_in(variable: &str) -> String {
    let fill = format!("while (true) {{ {variable}.append(repeatString('x', 1000000)); }}");
    format!("<cfscript>{variable} = []; lock name='n' timeout=1 {{ {fill} }}</cfscript>")
}

const LARGE: &str = "<cflock name='n' timeout='1'><cfoutput>#len(repeatString('x', 30000000))#\
                     </cfoutput></cflock>";

#[test]
fn a_request_that_takes_too_much_fails_and_gives_it_all_back() {
    let served = with_little_memory(&[("hoard.cfm", &hoard_in("all")), ("large.cfm", LARGE)]);
    for _ in 0..3 {
        let reply = served.get("/hoard.cfm");
        assert_eq!(reply.status, 500);
        assert!(reply.body.contains("limit of 100 MiB of memory"), "{}", reply.body);
        assert_eq!(served.text("/large.cfm"), "30000000");
    }
}

#[test]
fn a_small_request_can_clear_a_scope_that_fills_the_memory() {
    let served = with_little_memory(&[
        ("hoard.cfm", &hoard_in("application.all")),
        ("large.cfm", LARGE),
        ("clear.cfm", "<cfset structClear(application)>cleared"),
    ]);
    assert_eq!(served.get("/hoard.cfm").status, 500);
    assert_eq!(served.get("/large.cfm").status, 500);
    assert_eq!(served.text("/clear.cfm"), "cleared");
    assert_eq!(served.text("/large.cfm"), "30000000");
}

#[test]
fn cached_queries_do_not_fill_the_memory() {
    let application = "component { this.datasources.d = { url: 'jdbc:sqlite::memory:' }; }";
    let query = "<cfquery name='q' datasource='d' cachedWithin='1'>\
                 SELECT printf('%1000000s', '#createUUID()#')</cfquery>ok";
    let served = with_little_memory(&[("Application.cfc", application), ("index.cfm", query)]);
    (0..200).for_each(|_| assert_eq!(served.text("/"), "ok"));
}

#[test]
fn bodies_are_limited_in_total_but_a_small_form_still_gets_in() {
    let served = Served::new(&[("index.cfm", "<cfoutput>#len(form.a ?: '')#</cfoutput>")]);
    let head = format!("POST / HTTP/1.0\r\nContent-Length: {}\r\n\r\n", limits::BODY_BYTES);
    let all_but_one = [head.as_bytes(), &vec![b'x'; limits::BODY_BYTES - 1]].concat();
    let begin = |_| {
        let mut socket = served.connect();
        // The server need not read to the end of a body that it refuses.
        let _ = socket.write_all(&all_but_one);
        socket
    };
    let fitting = limits::ALL_BODIES_BYTES / limits::BODY_BYTES;
    let sockets = Vec::from_iter((0..fitting + 3).map(begin));
    let form = ["Content-Type: application/x-www-form-urlencoded"];
    assert_eq!(served.send("POST", "/", &form, "a=abc").ok(), "3");

    let finish = |mut socket: std::net::TcpStream| {
        let _ = socket.write_all(b"x");
        Reply::read(socket).status
    };
    let statuses = Vec::from_iter(sockets.into_iter().map(finish));
    assert!(statuses.contains(&200) && statuses.contains(&503), "{statuses:?}");
    assert_eq!(finish(begin(0)), 200);
}

#[test]
fn sessions_that_never_come_back_make_way_before_they_fill_the_memory() {
    let application = "component {
        function onRequest(page) { ballast = repeatString('x', 250000); include page; }
        function onSessionEnd() {}
    }";
    let count = "<cfset session.n = (session.n ?: 0) + 1><cfoutput>#session.n#</cfoutput>";
    let served = with_little_memory(&[("Application.cfc", application), ("index.cfm", count)]);
    let cookie = served.get("/").cookie();
    assert_eq!(served.get_as(&cookie, "/").ok(), "2");
    (0..800).for_each(|_| assert_eq!(served.text("/"), "1"));
    assert_eq!(served.get_as(&cookie, "/").ok(), "3");
}

#[test]
fn when_small_requests_have_filled_the_scopes_only_those_that_store_more_are_refused() {
    let text = "repeatString('x', 200000)";
    for store in [
        format!("a = {{ text: {text} }}; a.self = a; application[createUUID()] = a;"),
        format!("param name='application.all' default=[]; application.all.append({text});"),
        format!("application.head = {{ text: {text}, next: application.head ?: 0 }};"),
    ] {
        let served = with_little_memory(&[
            ("leak.cfm", &format!("<cfscript>{store}</cfscript>stored")),
            (
                "cart.cfm",
                "<cfset session.n = (session.n ?: 0) + 1><cfoutput>#session.n#</cfoutput>",
            ),
            ("clear.cfm", "<cfset structClear(application)>cleared"),
        ]);
        let cookie = served.get("/cart.cfm").cookie();
        let mut replies = (0..2000).map(|_| served.get_as(&cookie, "/leak.cfm"));
        let refusal = replies.find(|reply| reply.status != 200).unwrap();
        assert!(refusal.body.contains("limit of 100 MiB of memory"), "{}", refusal.body);
        replies.take(300).for_each(drop);

        assert_eq!(served.get_as(&cookie, "/cart.cfm").ok(), "2");
        assert_eq!(served.text("/clear.cfm"), "cleared");
        let has_room = |_| {
            std::thread::sleep(std::time::Duration::from_millis(20));
            served.get_as(&cookie, "/leak.cfm").status == 200
        };
        assert!((0..3000).any(has_room), "{store}");
        assert_eq!(served.get_as(&cookie, "/cart.cfm").ok(), "3");
    }
}
