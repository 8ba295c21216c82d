//! `samples/shop`.

use std::fs;

use crate::client::Served;
use crate::driver::Browser;
use crate::support::{Site, entries, repository};

/// A copy of the shop, with `prologue` ahead of its locked checkout.
fn open_shop(prologue: &str) -> (Served, Browser) {
    let site = Site::empty();
    for file in entries(&repository("samples/shop")) {
        let name = file.file_name().unwrap().to_str().unwrap();
        let prologue = if name == "checkout_locked.cfm" { prologue } else { "" };
        site.write(name, prologue.to_owned() + &fs::read_to_string(&file).unwrap());
    }
    let (served, browser) = (Served::start(site, ".".as_ref(), &[]), Browser::start());
    browser.open(&format!("http://{}/", served.address));
    (served, browser)
}

/// Waits for the crowd at a checkout, and gives the class of its result.
fn verdict(browser: &Browser, checkout: &str) -> String {
    browser.wait_until("!one('.crowd').disabled");
    browser.value(&format!("one('#{checkout} output').className")).as_str().unwrap().into()
}

fn send_crowd(browser: &Browser, checkout: &str) -> String {
    browser.click(&format!("#{checkout} .crowd"));
    verdict(browser, checkout)
}

#[test]
#[ignore = "needs Chromium"]
fn each_crowd_has_its_own_result() {
    let (_served, browser) = open_shop("");
    assert!((0..50).any(|_| send_crowd(&browser, "unlocked") == "wrong"));
    assert_eq!(send_crowd(&browser, "locked"), "right");
    let lost = browser.texts("#lost").remove(0);
    browser.at_each_width("shop", || {
        browser.shows("#unlocked output", &["bought 200", &format!("Lost updates: {lost}.")]);
        browser.shows("#locked output", &["bought 200", "fell by 200", "Lost updates: 0."]);
        assert_eq!(browser.texts(".wrong").len(), 1);
    });

    browser.click("#restock button");
    browser.wait_until("one('#sold').innerText == '0'");
    assert_eq!(browser.texts("output").concat(), "");
    browser.click("#locked [name=browsing]");
    browser.wait_until("one('#sold')?.innerText == '1'");
}

#[test]
#[ignore = "needs Chromium"]
fn a_crowd_whose_requests_failed_is_no_success() {
    let (_served, browser) = open_shop(
        "<cflock name='turn' timeout='50'><cfset turn = server.turn = (server.turn ?: 0) + 1></cflock>
         <cfif turn mod 4 eq 0><cfthrow></cfif>",
    );
    assert_eq!(send_crowd(&browser, "locked"), "failed");
    browser.at_each_width("shop-failed", || {
        browser.shows("#locked output", &["50 of 200 requests failed", "500"]);
    });
}

#[test]
#[ignore = "needs Chromium"]
fn a_crowd_says_that_the_shop_was_restocked_under_it() {
    let (served, browser) = open_shop(
        "<cfset server.arrived = true>
         <cfloop condition='isNull(server.go)'><cfset sleep(10)></cfloop>",
    );
    served.site.write("arrived.cfm", "<cfoutput>#server.arrived ?: false#</cfoutput>");
    served.site.write("go.cfm", "<cfset server.go = true>");
    browser.click("#locked .crowd");
    served.eventually("/arrived.cfm", "true");
    assert_eq!(served.send("POST", "/restock.cfm", &[], "").status, 303);
    served.text("/go.cfm");
    assert_eq!(verdict(&browser, "locked"), "unclear");
    browser.shows("#locked output", &["bought 200", "restocked"]);
}
