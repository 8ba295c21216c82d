//! The forms that a request takes on the command line, and the secrets in them.

mod support;

use std::fs;

use support::{Outcome, Site, command, outcome};

/// Prints the request's method and address, then the scopes that are not empty, then `url.show`.
const ECHO: &str = r##"<cfscript>
    echo(cgi.request_method & " " & cgi.script_name & cgi.path_info);
    for (scope in [["url", url], ["form", form], ["cookie", cookie]]) {
        for (name in listToArray(listSort(lCase(structKeyList(scope[2])), "text"))) {
            if (!listFind("fieldnames,show", name)) echo(" #scope[1]#.#name#=#scope[2][name]#");
        }
    }
    if (cgi.content_type contains "json") echo(" " & getHttpRequestData().content);
    for (name in listToArray(url.show ?: "")) echo(" " & cgi[name]);
</cfscript>"##;

fn site() -> Site {
    let pages = ["a.cfm", "index.cfm", "my shop/b.cfm", "app/sub/c.cfm"];
    Site::new(&pages.map(|name| (name, ECHO)))
}

fn run(site: &Site, requests: &[&str]) -> Outcome {
    site.cfmini(&[&["run", "--dialect=lucee"], requests].concat())
}

fn run_file(site: &Site, text: impl AsRef<[u8]>) -> Outcome {
    site.write("r.http", text);
    run(site, &["r.http"])
}

#[test]
fn a_line_gives_the_method_the_address_and_the_body() {
    let site = site();
    for (written, seen) in [
        (
            "a.cfm?x=a b&c=#fff&to=/tmp/a.cfm/b",
            "GET /a.cfm url.c=#fff url.to=/tmp/a.cfm/b url.x=a b",
        ),
        ("index.cfm/shop/b%C3%BCy?x=1", "GET /index.cfm/shop/büy url.x=1"),
        ("my shop/b.cfm/7", "GET /my shop/b.cfm/7"),
        ("POST a.cfm qty=1&note=two words", "POST /a.cfm form.note=two words form.qty=1"),
        ("post  /a.cfm?x=1  HTTP/1.1  q=%26", "POST /a.cfm url.x=1 form.q=&"),
        ("POST my shop/b.cfm q=1", "POST /my shop/b.cfm form.q=1"),
        ("POST /my%20shop/b.cfm", "POST /my shop/b.cfm"),
        (r#"PUT a.cfm {"a": [1, "b c"]}"#, r#"PUT /a.cfm {"a": [1, "b c"]}"#),
        ("PATCH a.cfm/7 [1]", "PATCH /a.cfm/7 [1]"),
        ("PURGE /", "PURGE /index.cfm"),
        ("POST a.cfm?show=content_length q=é", "POST /a.cfm form.q=é 4"),
        ("https://shop.test:8443/a.cfm?show=http_host#top", "GET /a.cfm shop.test:8443"),
        ("localhost:8500?show=server_port", "GET /index.cfm 8500"),
    ] {
        assert_eq!(run(&site, &[written]).success(), seen, "{written}");
    }
}

#[test]
fn a_malformed_line_is_refused_with_its_cause_and_no_secret() {
    let site = site();
    for (written, cause) in [
        ("", "names no page"),
        ("POST", "names no page"),
        (r#"POST {"password":"hunter2"}"#, "names no page"),
        ("POST password=hunter2", "there is no page at password"),
        ("a.cfm password=hunter2", "has a body, but no method"),
        ("a.cfm&password=hunter2", "there is no page at a.cfm"),
        ("POST aa.cfm password=hunter2", "did you mean `a.cfm`?"),
        (r#"POST a.cfm {"password":"hunter2""#, "the body is not valid JSON"),
        ("GET /orders/7", "URLs are not rewritten"),
        ("http://ann:hunter2@shop.test/a.cfm", "Authorization header"),
        ("POST r.http password=hunter2", "name it alone"),
        ("../a.cfm", "cannot read ../a.cfm"),
        ("absent.v2/a.cfm", "cannot read absent.v2/a.cfm"),
        ("absent.http", "cannot read absent.http"),
    ] {
        let outcome = run(&site, &["a.cfm", written]);
        outcome.reports(2, &[cause]);
        assert!(outcome.stdout.is_empty() && !outcome.stderr.contains("hunter2"), "{outcome:?}");
    }
}

#[test]
fn a_file_that_is_no_page_is_refused() {
    let files = [("case.json", r#"{"about":"<cflock>"}"#), ("LICENSE", "MIT"), ("a.sql", "")];
    let site = Site::new(&files);
    for (name, _) in files {
        for command in ["run", "race"] {
            site.cfmini(&[command, name]).reports(2, &[&format!("{name} is not a CFML page")]);
        }
    }
}

#[test]
#[cfg(unix)]
fn pipes_and_oddly_named_pages_still_run() {
    let names = ["tmp.Xq81", "POST a.cfm", "what?/a.CFML", "old.cfm/a.cfm", "v1.2/a.cfm"];
    let site = Site::new(&names.map(|name| (name, "<cfoutput>#1 + 1#</cfoutput>")));
    assert_eq!(run(&site, &names).success(), "22222");
    assert_eq!(site.cfmini_reading(&["run", "/dev/stdin"], "text").success(), "text");
    let script = r#"printf '<cfoutput>#url.a#</cfoutput>' | "$0" run '/dev/stdin?a=3'"#;
    let mut shell = std::process::Command::new("sh");
    assert_eq!(outcome(shell.args(["-c", script, env!("CARGO_BIN_EXE_cfmini")])).success(), "3");
}

const VS_CODE: &str = "\
# The shop
@host = shop.test:8500
@base = http://{{host}}
@note = a&b

###
# @name buy
POST {{ base }}/index.cfm/buy
    ?x=1
    // &left=out
    &show=http_host,http_x_till HTTP/1.1
X-Till: 7
Content-Type: application/x-www-form-urlencoded
Content-Length: 999

qty=2
&note={{%note}}

###
";

const JETBRAINS: &str = "\
### Buy
< {%
    client.log('GET /a.cfm');
%}
POST shop.test:8500
    /index.cfm
    /buy?x=1&
    show=http_host,http_x_till
x-till:7
Content-Type: application/x-www-form-urlencoded

qty = 2 &
note = a%26b

> {%
    client.global.set('id', {{unknown}});

%}

>>! out.json
<> 2026-01-04T101010.200.json
";

#[test]
fn a_file_is_read_as_either_client_saves_it() {
    let site = site();
    let seen = "POST /index.cfm/buy url.x=1 form.note=a&b form.qty=2 shop.test:8500 7";
    for text in [VS_CODE, JETBRAINS] {
        let windows = format!("\u{FEFF}{}", text.replace('\n', "\r\n"));
        let wide = Vec::from_iter(windows.encode_utf16().flat_map(u16::to_le_bytes));
        for bytes in [text.as_bytes(), text.trim_end().as_bytes(), windows.as_bytes(), &wide] {
            assert_eq!(run_file(&site, bytes).success(), seen, "{text}");
        }
    }
}

#[test]
fn a_body_may_be_json_multipart_or_in_another_file() {
    let site = site();
    site.write("data/body.json", "\u{FEFF}{\"n\":{\"m\":{{n}}}}");
    site.write("data/note.txt", "from a file");
    let json = "POST /a.cfm\n\n\n{\n  \"a\": \"# b\"\n}\n\n// Done\n";
    assert_eq!(run_file(&site, json).success(), "POST /a.cfm {\n  \"a\": \"# b\"\n}");
    let included = "@n = 4\nPUT /a.cfm\nContent-Type: application/json\n\n< ./data/body.json\n";
    assert_eq!(run_file(&site, included).success(), r#"PUT /a.cfm {"n":{"m":4}}"#);
    let multipart = "POST /a.cfm\nContent-Type: multipart/form-data; boundary=B\n\n\
        --B\nContent-Disposition: form-data; name=\"a\"\n\none\n\
        --B\nContent-Disposition: form-data; name=\"b\"\n\n< data/note.txt\n--B--\n";
    assert_eq!(run_file(&site, multipart).success(), "POST /a.cfm form.a=one form.b=from a file");
    run_file(&site, multipart.replace("\"b\"", "b; filename=\"b.txt\"")).reports(2, &["upload"]);
}

#[test]
fn a_files_cookies_join_the_visitors_own_in_its_session() {
    let site = site();
    site.write("in.cfm", "<cfset cookie.a = 1><cfset cookie.b = 1><cfset session.user = 'ann'>");
    site.write("who.cfm", "<cfoutput>#cookie.a##cookie.b##cookie.c# #session.user#</cfoutput>");
    let cfid = "cfid=0b0c5f1e-1111-4222-8333-444455556666";
    site.write("r.http", format!("/who.cfm\nCookie: b=2; {cfid}\nCookie: c=3"));
    assert_eq!(run(&site, &["in.cfm", "r.http"]).success(), "123 ann");
}

#[test]
fn a_files_page_is_found_from_the_working_folder_or_around_the_file() {
    let site = site();
    site.write("app/requests/c.http", "GET shop.test/sub/c.cfm");
    site.write("app/requests/up.http", "GET http://localhost/../../a.cfm");
    assert_eq!(run(&site, &["app/requests/c.http"]).success(), "GET /app/sub/c.cfm");
    assert_eq!(run(&site, &["app/requests/up.http"]).success(), "GET /a.cfm");
    let file = site.path().join("app/requests/c.http");
    assert_eq!(run(&Site::empty(), &[file.to_str().unwrap()]).success(), "GET /sub/c.cfm");
}

#[test]
fn variables_come_from_environments_and_are_the_same_in_every_run() {
    let site = site();
    site.write(
        "http-client.env.json",
        r#"{"dev": {"a": 1, "b": 1, "c": 1}, "live": {"a": 1, "c": 2}}"#,
    );
    site.write("http-client.private.env.json", r#"{"dev": {"b": "2"}}"#);
    let query = "a={{a}}&b={{b}}&e={{$processEnv TILL}}&n={{$randomInt 5 6}}";
    site.write(
        "r.http",
        format!("/a.cfm?{query}&show=http_authorization\nAuthorization: Basic a b"),
    );
    let seen = outcome(command(site.path(), ["run", "--dialect=lucee", "r.http"]).env("TILL", "7"));
    assert_eq!(seen.success(), "GET /a.cfm url.a=1 url.b=2 url.e=7 url.n=5 Basic YTpi");
    run_file(&site, "/a.cfm?c={{c}}").reports(2, &["`c` differs between `dev` and `live`"]);

    let once = run_file(&site, "/a.cfm?id={{$uuid}}").success();
    let twice = run(&site, &["r.http", "r.http"]).success();
    assert!(twice.starts_with(&once) && !twice.ends_with(&once), "{twice}");
}

#[test]
fn a_malformed_file_is_refused_with_its_line_and_no_secret() {
    let site = site();
    let doubling = (0..30).map(|n| format!("@v{n} = {{{{v{0}}}}}{{{{v{0}}}}}\n", n + 1));
    let doubling = String::from_iter(doubling) + "@v30 = 0123456789\n/a.cfm?{{v0}}";
    for (text, cause) in [
        ("# Nothing\n###\n", "r.http:1: there is no request"),
        ("GET /a.cfm\n###\nGET /a.cfm", "r.http:3: a second request"),
        ("GET /a.cfm\n\nGET /a.cfm", "r.http:3: a second request"),
        ("GET /a.cfm\nGET http://localhost/a.cfm", "r.http:2: a second request"),
        ("GET /a.cfm\nX-Key: {{nope}}", "r.http:2: the variable `nope` is not defined"),
        ("@host = h\nGET http://{{hots}}/a.cfm", "did you mean `host`?"),
        ("@a = {{b}}\n@b = {{a}}\nGET /{{a}}", "`a` is defined by itself"),
        (&doubling, "too large"),
        ("GET /a.cfm?{{$aadToken}}", "`$aadToken` is not supported"),
        ("POST /a.cfm\npassword=hunter2", "r.http:2: this is not a header"),
        ("POST /a.cfm\n\n{\"password\": \"hunter2\",}", "r.http:3: the body is not valid JSON"),
        ("POST /a.cfm\n\n< ./absent.json", "r.http:3: cannot read ./absent.json"),
        ("GET /a.cfm\n\n> {%\nclient.log(1)", "r.http:3: the script that starts here"),
        ("curl -u ann:hunter2 http://localhost/a.cfm", "r.http:1: a request starts with"),
        ("GET /absent.cfm?password=hunter2", "r.http:1: there is no page at /absent.cfm"),
        ("GET /r.http", "is not a CFML page"),
        ("GET /a.cfm\n\0", "r.http:2: this is not valid text"),
    ] {
        let outcome = run_file(&site, text);
        outcome.reports(2, &[cause]);
        assert!(!outcome.stderr.contains("hunter2"), "{}", outcome.stderr);
    }
}

#[test]
fn race_reaches_the_code_behind_a_post() {
    let page = "<cfif cgi.request_method == 'POST'><cfset application.n += form.qty></cfif>";
    let site = Site::new(&[
        ("set.cfm", "<cfset application.n = deserializeJSON(getHttpRequestData().content).n>"),
        ("buy.cfm", page),
        ("buy.http", "POST http://localhost/buy.cfm\n\nqty=2"),
    ]);
    let before = r#"PUT set.cfm {"n": 1}"#;
    let raced = site.cfmini(&["race", "POST buy.cfm qty=1", "buy.http", "--before", before]);
    assert!(raced.status == Some(1) && raced.stdout.contains("application.n"), "{raced:#?}");
}

#[test]
fn a_timelines_title_has_no_secret() {
    let site = Site::new(&[("a.cfm", "")]);
    run(&site, &["POST a.cfm user=ann&password=hunter2", "--timeline=out.html"]).success();
    let html = fs::read_to_string(site.path().join("out.html")).unwrap();
    assert!(html.contains("password=&lt;password&gt;") && !html.contains("hunter2"));
}

#[test]
fn a_quoted_line_hides_a_key_and_an_older_baseline_still_knows_it() {
    let line = "<cfset application.n = application.n + 1><cfset key = 'abc'><cfset pwd = 'x y'>";
    let known = line.replace("x y", "***");
    let baseline = format!(r#"{{"a.cfm": {{"unlocked-update": {{"{known}": 1}}}}}}"#);
    let site = Site::new(&[("a.cfm", line), ("known.json", &baseline)]);
    let found = site.cfmini(&["check", "a.cfm"]);
    assert!(found.status == Some(1) && found.stdout.contains("key = '***'"), "{found:#?}");
    assert_eq!(site.cfmini(&["check", "a.cfm", "--baseline=known.json"]).status, Some(0));
}
