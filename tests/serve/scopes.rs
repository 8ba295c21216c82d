//! What a page reads of its request, and how it shapes the response. The values are Lucee's.

use crate::client::Served;

const FORM: &str = "Content-Type: application/x-www-form-urlencoded";

fn showing(expression: &str) -> Served {
    Served::new(&[("show.cfm", &format!("<cfoutput>#serializeJSON({expression})#</cfoutput>"))])
}

#[test]
fn url_fields_are_joined_nested_and_decoded() {
    assert_eq!(
        showing("url")
            .text("/show.cfm?a=1&a=2&b.c=3&d%5B%5D=1&d%5B%5D=2&E&f=x+%C3%A9&g=&g=x&h=x&h="),
        r#"{"a":"1,2","b":{"c":"3"},"b.c":"3","d":["1","2"],"E":"","f":"x é","g":"x","h":"x"}"#
    );
}

#[test]
fn a_body_is_read_in_the_character_set_that_it_states() {
    let served = showing("[form.a ?: '', getHttpRequestData().content.right(1)]");
    let post = |media: &str, body: &[u8]| {
        let length = body.len();
        let head =
            format!("POST /show.cfm HTTP/1.0\r\n{media}\r\nContent-Length: {length}\r\n\r\n");
        served.raw([head.as_bytes(), body].concat())
    };
    assert_eq!(post(&format!("{FORM}; charset=ISO-8859-1"), b"a=%E9+\xe8").ok(), r#"["é è","è"]"#);
    assert_eq!(post(&format!("{FORM};CHARSET=\"shift_jis\""), b"a=%82%A0").ok(), r#"["あ","0"]"#);
    let parts = b"--b\r\nContent-Disposition: form-data; name=a\r\n\r\n\x80\r\n--b--";
    let media = "Content-Type: multipart/form-data; boundary=b; charset=windows-1252";
    assert_eq!(post(media, parts).ok(), r#"["€","-"]"#);
    assert_eq!(post(&format!("{FORM}; charset=none"), b"a=1").status, 400);
}

#[test]
fn script_protect_defuses_tags_in_the_scopes_that_it_names() {
    let served = Served::new(&[
        ("Application.cfc", "component { this.scriptProtect = cgi.path_info.listLast('/'); }"),
        ("index.cfm", "<cfoutput>#url.a# #form.a# #cookie.a#</cfoutput>"),
    ]);
    let send = |setting: &str| {
        let target = format!("/index.cfm/{setting}?a=%3CScript%3Cmeta%3E%3Cmetal");
        served.send("POST", &target, &[FORM, "Cookie: a=<embed>"], "a=<iframe").ok()
    };
    assert_eq!(send("all"), "<invalidTag<invalidTag><metal <invalidTag <invalidTag>");
    assert_eq!(send("cgi,form"), "<Script<meta><metal <invalidTag <embed>");
    assert_eq!(send("none"), "<Script<meta><metal <iframe <embed>");
}

#[test]
fn a_form_is_read_in_either_encoding() {
    let served = showing("form");
    let expected = r#"{"x":"1,3","y":"é","fieldnames":"x,y"}"#;
    assert_eq!(served.send("POST", "/show.cfm", &[FORM], "x=1&y=%C3%A9&x=3").ok(), expected);

    let part = |name, value| {
        format!("--b\r\nContent-Disposition: form-data; name={name}\r\n\r\n{value}\r\n")
    };
    let multipart = |body: &str| {
        served.send("POST", "/show.cfm", &["Content-Type: multipart/form-data; boundary=b"], body)
    };
    let fields = [part("x", "1"), part("y", "é"), part("x", "3")].concat();
    assert_eq!(multipart(&format!("{fields}--b--\r\n")).ok(), expected);
    let cut_short = multipart(&fields);
    assert!(cut_short.status == 400 && cut_short.body.contains("the form cannot be read"));
    let too_many = "a&".repeat(cfmini::limits::FORM_FIELDS + 1);
    assert_eq!(served.send("POST", "/show.cfm", &[FORM], &too_many).status, 400);
    assert!(
        multipart(&(part("f; filename=a.txt", "") + "--b--\r\n"))
            .body
            .contains("a file upload is not supported")
    );
}

#[test]
fn another_kind_of_body_is_left_whole() {
    let served = showing("[form, getHttpRequestData().content, getHttpRequestData().method]");
    let reply = served.send("PUT", "/show.cfm", &["Content-Type: application/json"], "[1]");
    assert_eq!(reply.ok(), r#"[{},"[1]","PUT"]"#);
}

#[test]
fn cgi_describes_the_request_and_reads_as_empty_elsewhere() {
    let keys = "cgi.script_name, cgi.path_info, cgi.query_string, cgi.remote_addr, cgi.http_x_foo, cgi.nothing";
    let served = showing(&format!("[{keys}, structKeyExists(cgi, 'nothing')]"));
    assert_eq!(
        served.send("GET", "/show.cfm/orders/7?a=%20", &["X-Foo: bar"], "").ok(),
        r#"["/show.cfm","/orders/7","a=%20","127.0.0.1","bar","",false]"#
    );
}

#[test]
fn cookies_are_read_set_and_deleted() {
    let page = "<cfcookie name='aB' value='x y;é'><cfcookie name='b' value='1' httpOnly='true' sameSite='strict' path='/x'>\
        <cfset cookie.e = 5><cfset structDelete(cookie, 'gone')><cfoutput>#cookie.kept# #cookie.ab#</cfoutput>";
    let reply = Served::new(&[("cookies.cfm", page)]).get_as("kept=v%20w; gone=1", "/cookies.cfm");
    let expected = [
        "AB=x%20y%3B%C3%A9; Path=/",
        "B=1; HttpOnly; SameSite=Strict; Path=/x",
        "E=5; Path=/",
        "gone=; Path=/; Expires=Thu, 01 Jan 1970 00:00:00 GMT",
    ];
    assert_eq!(reply.headers("set-cookie"), expected);
    assert_eq!(reply.ok(), "v w x y;é");
}

#[test]
fn cfheader_and_cfcontent_shape_the_response() {
    let served = Served::new(&[
        (
            "json.cfm",
            "<cfheader statusCode='418'><cfheader name='X-A' value='1'><cfheader name='X-A' value='2'>\
            <cfheader name='Content-Length' value='1'>dropped<cfcontent type='application/json'>[1]",
        ),
        ("latin.cfm", "x<cfcontent type='text/plain; charset=iso-8859-1' reset='false'>é"),
        (
            "binary.cfm",
            "x<cfcontent type='image/gif' variable='#charsetDecode(\"GIF\", \"utf-8\")#'>y",
        ),
        ("away.cfm", "x<cftry><cflocation url='next.cfm'><cfcatch>caught</cfcatch></cftry>y"),
    ]);
    let json = served.get("/json.cfm");
    assert_eq!(
        (json.status, json.body.as_str(), json.headers("x-a")),
        (418, "[1]", vec!["1", "2"])
    );
    assert_eq!(json.headers("content-type"), ["application/json;charset=UTF-8"]);
    assert_eq!(served.get("/latin.cfm").headers("content-length"), ["2"]);
    let binary = served.get("/binary.cfm");
    assert_eq!((binary.body.as_str(), binary.headers("content-type")), ("GIF", vec!["image/gif"]));
    let away = served.get("/away.cfm");
    assert_eq!(
        (away.status, away.body.as_str(), away.headers("location")),
        (302, "", vec!["next.cfm"])
    );
}
