//! The error pages of `serve`.

use crate::client::Served;
use crate::driver::Browser;

/// The places where output can stop.
const HALF_WRITTEN: &[&str] = &[
    "<select><option>",
    "<script>document.title = 'ran'; ",
    "<script>const text = `<!--<script>",
    "<!-- ",
    "<a href=\"",
    "<a href='",
    "<a href=",
    "<input ",
    "<iframe src=\"",
    "<style>p {",
    "<title>",
    "<textarea>",
    "<noscript>",
    "<template><template>",
    "<svg><text><![CDATA[",
    "<table><tr><td><select>",
    "<video>",
    "<details>",
    "<div hidden><div><span>",
    "<style>html, body, div, h2, pre, mark { display: none; color: white }</style>",
];

const FAILING_LINE: &str = "<cfset total = 2 * prices.mug>";

/// Whether the marked source is what the eye meets at its place, and so neither hidden nor covered.
const IS_ON_TOP: &str = "(({ x, y, height }) =>
    document.elementFromPoint(x + 2, y + height / 2) == one('mark'))(one('mark').getClientRects()[0])";

fn each_shows_its_error(name: &str, flush: &str) {
    let (served, browser) = (Served::new(&[]), Browser::start());
    for (number, start) in HALF_WRITTEN.iter().enumerate().rev() {
        let output =
            format!("<cfset prices = {{ cup: 4 }}><cfoutput>#url.start#</cfoutput>{flush}");
        served.site.write(&format!("page{number}.cfm"), format!("{output}\n{FAILING_LINE}"));
        let query = String::from_iter(form_urlencoded::byte_serialize(start.as_bytes()));
        browser.open(&format!("http://{}/page{number}.cfm?start={query}", served.address));
        browser.shows("html", &[&format!("page{number}.cfm:2:"), FAILING_LINE, "doesn't exist"]);
        assert_eq!(browser.value(IS_ON_TOP), true, "after {start}");
        browser.check("document.title != 'ran'");
    }
    browser.at_each_width(name, || browser.check("box(one('mark')).right <= innerWidth"));
}

#[test]
#[ignore = "needs Chromium"]
fn an_error_shows_wherever_the_output_stopped() {
    each_shows_its_error("error", "");
}

#[test]
#[ignore = "needs Chromium"]
fn an_error_shows_after_half_a_page_has_been_sent() {
    each_shows_its_error("error-after-flush", "<cfflush>");
}

#[test]
#[ignore = "needs Chromium"]
fn a_404_names_the_file() {
    let (served, browser) = (Served::new(&[]), Browser::start());
    browser.open(&format!("http://{}/orders/list.cfm", served.address));
    let file = served.site.path().canonicalize().unwrap().join("orders/list.cfm");
    browser.at_each_width("404", || browser.shows("html", &["404", file.to_str().unwrap()]));
}
