//! What a server with default settings must not do.

use cfmini::limits;

use crate::client::Served;
use crate::support::Site;

const FAILING: &str = "<cfthrow message='#url.text#' detail='#url.text#' type='#url.text#'>";

fn site_with_secrets(secrets: &[&str]) -> Site {
    let site = Site::new(&[
        ("root/index.cfm", "home"),
        ("root/sub/a.txt", "a"),
        ("outside.txt", "secret"),
    ]);
    site.write("outside.cfm", "secret");
    site.write("other/Application.cfm", "secret");
    secrets.iter().for_each(|name| site.write(&format!("root/{name}"), "secret"));
    site
}

#[track_caller]
fn assert_refused(served: &Served, targets: &[&str]) {
    for target in targets {
        let reply = served.get(target);
        assert!(matches!(reply.status, 400 | 404), "{target}: {reply:#?}");
        assert!(!reply.body.contains("secret"), "{target}: {reply:#?}");
    }
}

#[test]
fn nothing_outside_the_root_is_served() {
    let served = Served::start(site_with_secrets(&[]), "root".as_ref(), &[]);
    let absolute = format!("/{}/outside.txt", served.site.path().display());
    assert_eq!(served.text("/sub/a.txt"), "a");
    assert_refused(
        &served,
        &[
            "/../outside.txt",
            "/../outside.cfm",
            "/sub/../../outside.txt",
            "/%2e%2e/outside.txt",
            "/..%2foutside.txt",
            "/sub/..%5c..%5coutside.txt",
            "/%252e%252e/outside.txt",
            "/%c0%ae%c0%ae/outside.txt",
            "/../outside.txt%00.css",
            "http://localhost/../outside.txt",
            "../outside.txt",
            &absolute,
        ],
    );
}

#[test]
fn source_dotfiles_databases_and_configuration_are_not_served() {
    let names = [
        "Service.cfc",
        "UPPER.CFC",
        "page.cfm.bak",
        "page.cfm~",
        "page.cfm.txt",
        ".env",
        ".git/config",
        ".git/notes.txt",
        ".hidden.cfm",
        "shop.db",
        "shop.sqlite",
        "dump.sql",
        "server.json",
        "config.xml",
        "app.yml",
        "app.ini",
        "app.properties",
        "key.pem",
        "Makefile",
        "WEB-INF/a.txt",
        "WEB-INF/a.cfm",
        "sub/Application.cfm",
        "assets/a.db",
        "assets/Server.json",
        "static/db.config.xml",
    ];
    let served = Served::start(site_with_secrets(&names), "root".as_ref(), &[]);
    for name in names {
        assert_refused(&served, &[&format!("/{name}"), &format!("/{}", name.replace('.', "%2E"))]);
    }
    assert_refused(
        &served,
        &["/Service.cfc/", "/Service.cfc/a.css", "/Service.cfc;a.css", "/web-inf/a.txt"],
    );
}

#[cfg(unix)]
#[test]
fn a_symbolic_link_opens_nothing_that_its_target_would_not() {
    let site = site_with_secrets(&[".env", "Service.cfc", "page.cfm"]);
    let links = [
        ("out.txt", "../outside.txt"),
        ("out.cfm", "../outside.cfm"),
        ("up", ".."),
        ("env.txt", ".env"),
        ("env.cfm", ".env"),
        ("service.txt", "Service.cfc"),
        ("page.txt", "page.cfm"),
        ("fine.txt", "sub/a.txt"),
    ];
    for (link, target) in links {
        std::os::unix::fs::symlink(target, site.path().join("root").join(link)).unwrap();
    }
    let served = Served::start(site, "root".as_ref(), &[]);
    assert_eq!(served.text("/fine.txt"), "a");
    assert_refused(
        &served,
        &[
            "/out.txt",
            "/OUT.cfm",
            "/up/outside.txt",
            "/up/outside.cfm",
            "/up/other/missing.cfm",
            "/up",
            "/env.txt",
            "/env.cfm",
            "/service.txt",
            "/page.txt",
        ],
    );
}

#[test]
fn a_visitors_text_stays_text_in_the_error_page_and_the_log() {
    let served = Served::new(&[("fail.cfm", FAILING)]);
    let reply = served.get("/fail.cfm?text=%3Cscript%3E%22%1B[2J%0Aerror:forged%E2%80%AE");
    assert_eq!(reply.status, 500);
    assert!(
        reply.body.contains("&lt;script&gt;&quot;") && !reply.body.contains("<script"),
        "{reply:#?}"
    );
    assert!(!served.get("/%3Cscript%3E.cfm").body.contains("<script"));
    let log = served.log();
    assert!(
        log.contains(r"\u{1b}[2J\nerror:forged") && !log.contains(['\x1b', '\u{202E}']),
        "{log}"
    );
}

#[test]
fn output_of_another_type_does_not_become_html_after_an_error() {
    let page = "<cfcontent type='text/plain'><cfoutput>#url.text#</cfoutput><cfthrow>";
    let reply = Served::new(&[("fail.cfm", page)]).get("/fail.cfm?text=%3Cscript%3E");
    assert!(reply.status == 500 && !reply.body.contains("<script"), "{reply:#?}");
}

#[test]
fn a_visitors_text_adds_no_header_and_no_cookie_attribute() {
    let page = "<cfheader name='X-Echo' value='#url.text#'><cfcookie name='a' value='#url.text#' encodeValue='false'>\
        <cfset cookie[url.text] = 1><cflocation url='/next?#url.text#'>";
    let reply = Served::new(&[("echo.cfm", page)]).get("/echo.cfm?text=x%0D%0AEvil:%201;Domain=b");
    assert_eq!(reply.headers("x-echo"), ["x  Evil: 1;Domain=b"]);
    assert_eq!(reply.headers("location"), ["/next?x%0D%0AEvil:%201;Domain=b"]);
    assert!(reply.headers("evil").is_empty());
    let attributes =
        reply.headers("set-cookie").into_iter().map(|line| line.split_once(';').unwrap().1);
    assert_eq!(attributes.collect::<Vec<_>>(), [" Path=/", " Path=/"]);
}

#[test]
fn details_are_only_for_this_machine() {
    let local = Served::new(&[("fail.cfm", FAILING)]);
    assert!(local.get("/fail.cfm?text=secret").body.contains("fail.cfm:1:1"));
    let open =
        Served::start(Site::new(&[("fail.cfm", FAILING)]), ".".as_ref(), &["--host", "0.0.0.0"]);
    let proxied = local.send("GET", "/fail.cfm?text=secret", &["X-Forwarded-For: 192.0.2.1"], "");
    let at = |host| {
        let headers = format!("Host: {host}\r\nConnection: close");
        local.raw(format!("GET /fail.cfm?text=secret HTTP/1.1\r\n{headers}\r\n\r\n"))
    };
    for host in ["127.0.0.1:8500", "[::1]:8500", "shop.localhost", "laptop"] {
        assert!(at(host).body.contains("secret"), "{host}");
    }
    for reply in [open.get("/fail.cfm?text=secret"), proxied, at("localhost.example.com:8500")] {
        assert_eq!(reply.status, 500);
        assert!(!reply.body.contains("secret") && !reply.body.contains("fail.cfm"), "{reply:#?}");
    }
    assert!(open.log().contains("secret"));
}

#[test]
fn oversized_and_malformed_requests_get_their_status() {
    let served = Served::new(&[("index.cfm", "up")]);
    let post = |rest: &str| format!("POST / HTTP/1.1\r\nHost: a\r\n{rest}");
    let too_much = limits::BODY_BYTES + 1;
    let requests = [
        (400, "\x01\x02 nonsense\r\n\r\n".into()),
        (400, "GET / HTTP/1.1\r\n\r\n".into()),
        (400, post("Content-Length: 1\r\nContent-Length: 2\r\n\r\nab")),
        (400, post("Transfer-Encoding: chunked\r\n\r\nzz\r\n")),
        (413, post(&format!("Content-Length: {too_much}\r\n\r\n"))),
        (
            413,
            post(&format!(
                "Transfer-Encoding: chunked\r\n\r\n{too_much:x}\r\n{}",
                "a".repeat(too_much)
            )),
        ),
        (404, format!("GET /{}a.cfm HTTP/1.0\r\n\r\n", "a/".repeat(2_000))),
        (414, format!("GET /{}a.cfm HTTP/1.0\r\n\r\n", "a/".repeat(30_000))),
        (431, post(&format!("X: {}\r\n\r\n", "a".repeat(limits::HEAD_BYTES)))),
        (431, post(&format!("{}\r\n", "X: a\r\n".repeat(500)))),
    ];
    for (status, request) in requests {
        assert_eq!(served.raw(&request).status, status, "{request:.80}");
    }
    assert_eq!(served.text("/"), "up");
}

#[test]
fn no_page_brings_the_server_down() {
    let served = Served::new(&[
        ("index.cfm", "up"),
        ("recurse.cfm", "<cfscript>function f() { return f(); } f();</cfscript>"),
        ("include.cfm", "<cfinclude template='include.cfm'>"),
        ("spin.cfm", "<cfsetting requestTimeout='0.1'><cfloop condition='true'></cfloop>"),
        ("syntax.cfm", "<cfif>"),
        ("unsupported.cfm", "<cftry><cfmail><cfcatch></cfcatch></cftry>"),
        (
            "headers.cfm",
            "<cfloop from='1' to='100000' index='i'><cfheader name='h#i#' value=''></cfloop>",
        ),
        ("fields.cfm", "<cfset structCount(url)>"),
    ]);
    for page in ["recurse", "include", "spin", "syntax", "unsupported", "headers"] {
        assert_eq!(served.get(&format!("/{page}.cfm")).status, 500, "{page}");
    }
    assert_eq!(served.get(&format!("/fields.cfm?{}=1", "a.".repeat(30_000))).status, 200);
    assert_eq!(served.text("/"), "up");
}
