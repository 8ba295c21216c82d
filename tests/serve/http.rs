//! The protocol, static files, and starting and stopping.

use std::io::{BufRead, BufReader, Read, Write};

use crate::client::{Reply, Served};
use crate::support::{Site, repository};

#[test]
fn one_connection_carries_request_after_request() {
    let served = Served::new(&[("echo.cfm", "<cfoutput>[#url.n#]</cfoutput>")]);
    let request =
        |method, n, more| format!("{method} /echo.cfm?n={n} HTTP/1.1\r\nHost: a\r\n{more}\r\n");
    let all =
        [request("GET", 1, ""), request("HEAD", 2, ""), request("GET", 3, "Connection: close\r\n")];
    let rest = served.raw(all.concat()).body;
    assert_eq!(rest.matches("HTTP/1.1 200 OK").count(), 2, "{rest}");
    assert!(rest.starts_with("[1]") && !rest.contains("[2]") && rest.ends_with("[3]"), "{rest}");
}

#[test]
fn a_folder_gives_its_index_whatever_the_letter_case() {
    let served =
        Served::new(&[("index.cfm", "top"), ("My Shop/Index.CFM", "shop"), ("empty/a.txt", "")]);
    assert_eq!(served.text("/"), "top");
    assert_eq!(served.text("/my%20shop/"), "shop");
    assert_eq!(served.get("//My%20Shop?a=1").headers("location"), ["/My%20Shop/?a=1"]);
    assert_eq!(served.get("/empty/").status, 404);
    assert_eq!(served.get("/missing.cfm").status, 404);
}

#[test]
fn assets_come_whole_with_their_type_and_can_be_cached() {
    let large = "0123456789".repeat(50_000);
    let served = Served::new(&[("a.css", "p {}"), ("large.txt", &large), ("assets/a.json", "{}")]);
    let style = served.get("/a.css");
    assert_eq!(style.headers("content-type"), ["text/css;charset=UTF-8"]);
    let tag = format!("If-None-Match: {}", style.headers("etag")[0]);
    assert_eq!(style.ok(), "p {}");
    assert_eq!(served.send("GET", "/a.css", &[&tag], "").status, 304);
    assert_eq!(served.send("PUT", "/a.css", &[], "").status, 405);
    assert!(served.text("/large.txt") == large);
    assert_eq!(served.send("HEAD", "/large.txt", &[], "").headers("content-length"), ["500000"]);
    assert_eq!(served.text("/assets/a.json"), "{}");
}

#[test]
fn the_conditions_on_an_assets_tag_are_obeyed() {
    let served = Served::new(&[("a.css", "p {}")]);
    let tag = served.get("/a.css").headers("etag")[0].to_string();
    for (condition, status) in [
        ("If-None-Match: *", 304),
        ("If-None-Match: \"old\", TAG", 304),
        ("If-None-Match: W/TAG", 304),
        ("If-None-Match: \"old\"", 200),
        ("If-Match: *", 200),
        ("If-Match: \"old\", TAG", 200),
        ("If-Match: W/TAG", 412),
        ("If-Match: \"old\"", 412),
    ] {
        let reply = served.send("GET", "/a.css", &[&condition.replace("TAG", &tag)], "");
        assert_eq!(reply.status, status, "{condition}");
    }
}

#[test]
fn a_player_can_ask_for_part_of_an_asset() {
    let served = Served::new(&[("a.mp4", "0123456789")]);
    let ask = |headers: &[&str]| served.send("GET", "/a.mp4", headers, "");
    let part = ask(&["Range: bytes=2-4"]);
    assert_eq!((part.status, &*part.body), (206, "234"));
    assert_eq!(part.headers("content-range"), ["bytes 2-4/10"]);
    assert_eq!(ask(&["Range: bytes=-2"]).body, "89");
    assert_eq!(ask(&["Range: bytes=2-4", "If-Range: \"old\""]).ok(), "0123456789");
    assert_eq!(ask(&["Range: bytes=0-1,4-5"]).ok(), "0123456789");
}

#[test]
fn headers_may_have_accents() {
    let page = "<cfheader name='X-Name' value='café'><cfcookie name='a' path='/été'>";
    let served = Served::new(&[("été/index.cfm", page)]);
    assert_eq!(served.get("/été").headers("location"), ["/été/"]);
    let reply = served.get("/été/");
    assert_eq!(reply.headers("x-name"), ["café"]);
    assert_eq!(reply.headers("set-cookie"), ["A=; Path=/été"]);
}

#[test]
fn edits_are_picked_up() {
    let component = |n| format!("component {{ function n() {{ return {n}; }} }}");
    let served = Served::new(&[
        ("page.cfm", "<cfoutput>#new Child().n()#</cfoutput>"),
        ("Child.cfc", "component extends='Base' {}"),
        ("Base.cfc", &component(1)),
    ]);
    assert_eq!(served.text("/page.cfm"), "1");
    served.site.write("Base.cfc", component(2));
    served.eventually("/page.cfm", "2");
    served.site.write("Application.cfm", "new ");
    served.eventually("/page.cfm", "new 2");
    assert_eq!(served.get("/later.cfm").status, 404);
    served.site.write("later.cfm", "page");
    served.eventually("/later.cfm", "new page");
}

#[test]
fn cfflush_sends_while_the_page_still_runs() {
    let page = "first\n<cfflush><cfloop condition=\"not structKeyExists(server, 'go')\"><cfset sleep(5)></cfloop>\
        <cftry><cfheader name='a' value='b'><cfcatch><cfoutput>#cfcatch.message#</cfoutput></cfcatch></cftry>";
    let served = Served::new(&[("slow.cfm", page), ("go.cfm", "<cfset server.go = true>")]);
    let mut socket = BufReader::new(served.connect());
    socket
        .get_mut()
        .write_all(b"GET /slow.cfm HTTP/1.1\r\nHost: a\r\nConnection: close\r\n\r\n")
        .unwrap();
    assert!(socket.by_ref().lines().any(|line| line.unwrap() == "first"));
    served.text("/go.cfm");
    let rest = std::io::read_to_string(socket).unwrap();
    assert!(rest.ends_with("header is already committed\r\n0\r\n\r\n"), "{rest}");
}

#[test]
fn a_chunked_body_is_read_after_100_continue() {
    let served =
        Served::new(&[("body.cfm", "<cfoutput>#getHttpRequestData().content#</cfoutput>")]);
    let mut socket = served.connect();
    let head =
        "POST /body.cfm HTTP/1.1\r\nHost: a\r\nConnection: close\r\nExpect: 100-continue\r\n";
    write!(socket, "{head}Transfer-Encoding: chunked\r\n\r\n").unwrap();
    let mut interim = [0; 25];
    socket.read_exact(&mut interim).unwrap();
    assert_eq!(&interim, b"HTTP/1.1 100 Continue\r\n\r\n");
    socket.write_all(b"2\r\nab\r\n1\r\nc\r\n0\r\n\r\n").unwrap();
    assert_eq!(Reply::read(socket).ok(), "abc");
}

#[test]
fn the_articles_timeout_pages_give_200_and_500() {
    let status = |page| Served::start(Site::empty(), &repository("samples"), &[]).get(page).status;
    let pages = ["/lock_timeout.cfm", "/wrong_catch_type.cfm"];
    assert_eq!(crate::client::together(2, |index| status(pages[index])), [200, 500]);
}

#[cfg(unix)]
#[test]
fn a_signal_lets_running_work_finish_and_ends_the_application() {
    for signal in ["INT", "TERM"] {
        let served = Served::new(&[
            (
                "Application.cfc",
                "component { function onApplicationEnd(scope) { writeLog('ended at ' & scope.step); } }",
            ),
            (
                "slow.cfm",
                "<cfthread name='t'><cfset sleep(500)><cfset application.step = 2></cfthread><cfset application.step = 1><cfflush><cfset sleep(300)>done",
            ),
        ]);
        let _idle = served.connect();
        let mut socket = BufReader::new(served.connect());
        socket.get_mut().write_all(b"GET /slow.cfm HTTP/1.1\r\nHost: a\r\n\r\n").unwrap();
        socket.fill_buf().unwrap();
        served.signal(signal);
        assert!(Reply::read(socket).ok().contains("done"));
        let (status, log) = served.wait();
        assert_eq!(status, Some(0));
        assert!(log.contains("ended at 2"), "{log}");
    }
}

#[cfg(unix)]
#[test]
fn a_server_that_is_stopping_answers_503_and_a_second_signal_ends_it() {
    let served = Served::new(&[("index.cfm", "up"), ("slow.cfm", "<cfflush><cfset sleep(60000)>")]);
    let mut socket = BufReader::new(served.connect());
    socket.get_mut().write_all(b"GET /slow.cfm HTTP/1.1\r\nHost: a\r\n\r\n").unwrap();
    socket.fill_buf().unwrap();
    served.signal("INT");
    // A connection that opens just before the signal arrives may be closed with no response.
    let is_refused = |_| {
        let (mut socket, mut reply) = (served.connect(), String::new());
        let _ = socket.write_all(b"GET / HTTP/1.0\r\n\r\n");
        let _ = socket.read_to_string(&mut reply);
        reply.contains(" 503 ")
    };
    assert!((0..10_000).any(is_refused));
    served.signal("INT");
    assert_eq!(served.wait().0, Some(130));
}

#[test]
fn a_missing_root_or_a_taken_port_is_explained() {
    let served = Served::new(&[]);
    let (_, port) = served.address.split_once(':').unwrap();
    served
        .site
        .cfmini(&["serve", "--port", port])
        .reports(2, &["cannot listen on 127.0.0.1", port]);
    served.site.cfmini(&["serve", "nowhere"]).reports(2, &["cannot read nowhere"]);
}
