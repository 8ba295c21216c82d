//! The pages that the server writes when it has no other.

use crate::client::Served;

#[test]
fn an_error_page_replaces_the_output_and_its_headers() {
    let page = "<cfheader name='Content-Length' value='3'><cfheader name='Refresh' value='0;url=/'>\
        <cfcookie name='kept' value='1'><select>\n<cfset total = missing>";
    let reply = Served::new(&[("page.cfm", page)]).get("/page.cfm");
    assert!(reply.status == 500 && reply.body.starts_with("<!doctype html>"), "{reply:#?}");
    for part in ["page.cfm:2:", "&lt;cfset total = <mark>missing</mark>", "&lt;select&gt;"] {
        assert!(reply.body.contains(part), "no {part} in {}", reply.body);
    }
    assert!(reply.headers("refresh").is_empty() && reply.cookie().starts_with("KEPT"));
}

#[test]
fn an_error_after_a_flush_suits_what_was_sent() {
    let page = "<cfcontent type='#url.type#'>begun<cfflush><cfthrow message='<b>é'>";
    let served = Served::new(&[("page.cfm", page)]);
    assert!(served.text("/page.cfm?type=text/plain").contains("error[application]: <b>é"));
    for kind in ["text/html;charset=ISO-8859-1", "image/svg%2Bxml"] {
        assert!(served.text(&format!("/page.cfm?type={kind}")).contains("&lt;b&gt;&#233;"));
    }
    let afar = served.send("GET", "/page.cfm?type=text/html", &["X-Real-IP: 192.0.2.1"], "").ok();
    assert!(afar.contains("500 Internal") && !afar.contains("page.cfm"), "{afar}");
}

fn on_disk(path: &str) -> String {
    path.replace('/', std::path::MAIN_SEPARATOR_STR)
}

#[test]
fn a_404_says_what_was_looked_for() {
    let served = Served::new(&[("empty/a.txt", "")]);
    let root = served.site.path().canonicalize().unwrap().display().to_string();
    let root = root.trim_start_matches(r"\\?\");
    for (target, words, path) in [
        ("/none.cfm/7?a=1", "this file", "/none.cfm<"),
        ("/css/my%20%3Cb%3E.css", "this file", "/css/my &lt;b&gt;.css<"),
        ("/empty/", "index.cfm and index.html in", "/empty/<"),
        ("/data.json", "not served", "/data.json<"),
    ] {
        let near = served.get(target);
        assert!(near.status == 404 && near.body.contains(words), "{near:#?}");
        assert!(near.body.contains(&format!("{root}{}", on_disk(path))), "{near:#?}");
        let afar = served.send("GET", target, &["X-Real-IP: 192.0.2.1"], "").body;
        assert!(afar.contains(path) && !afar.contains(root), "{afar}");
    }
}

#[test]
fn a_404_does_not_tell_whether_a_private_file_exists() {
    let served = Served::new(&[("a.db", ""), (".a/x.txt", "")]);
    for (present, absent) in [("/a.db", "/b.db"), ("/.a/x.txt", "/.b/x.txt")] {
        let renamed = served.get(present).body.replace(&on_disk(present), &on_disk(absent));
        assert_eq!(renamed, served.get(absent).body);
    }
}
