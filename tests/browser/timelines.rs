//! The pages that `--timeline` writes.

use crate::driver::Browser;
use crate::support::{Site, repository};

/// Opens the timeline of a command, whose arguments are separated by spaces.
fn draw(site: &Site, arguments: &str) -> Browser {
    let outcome = site.cfmini(&Vec::from_iter(arguments.split(' ').chain(["--timeline=out.html"])));
    assert!(matches!(outcome.status, Some(0 | 1)), "{outcome:#?}");
    let browser = Browser::start();
    browser.open(&format!("file://{}", site.path().join("out.html").display()));
    browser
}

fn script(code: &str) -> String {
    format!("<cfscript>\n{code}\n</cfscript>")
}

fn page(code: &str) -> Site {
    Site::new(&[("page.cfm", script(code))])
}

fn copy_of(files: &[&str]) -> Site {
    let site = Site::empty();
    for file in files.iter().map(|file| repository(file)) {
        site.write(file.file_name().unwrap().to_str().unwrap(), std::fs::read(&file).unwrap());
    }
    site
}

/// Checks at each width that the steps have room and large enough letters, and that nothing in them or
/// on the axis is cut off or overlaps.
fn check_readable(browser: &Browser, name: &str, checks: impl Fn()) {
    browser.at_each_width(name, || {
        browser.check(
            "all('.step').length > 0 && all('.step p').every((it) =>
                box(it).width >= 170 && box(it).right <= innerWidth && it.scrollWidth <= it.clientWidth
                && parseFloat(getComputedStyle(it).fontSize) >= 12)",
        );
        browser.check("all('.axis span + span').every((it) => box(it.previousSibling).right < box(it).left)");
        browser.check("all('a').every((it) => one(it.hash))");
        checks();
    });
}

#[test]
#[ignore = "needs Chromium"]
fn a_lost_update_is_told_with_both_outcomes() {
    let site = Site::new(&[
        ("setup.cfm", script("application.stock = 10;")),
        ("buy.cfm", script("left = application.stock;\nsleep(20);\napplication.stock = left - 1;")),
    ]);
    let browser = draw(&site, "race buy.cfm --before setup.cfm");
    check_readable(&browser, "timeline-lost-update", || {
        assert_eq!(browser.texts(".outcome .wrong"), ["in this schedule 9"]);
        assert_eq!(browser.texts(".outcome .right"), ["one at a time 8"]);
        browser.check("box(one('.wrong')).top == box(one('.right')).top");
        let [read, write] = ["read 10 from application.stock", "wrote 9 to application.stock"];
        assert_eq!(browser.texts(".key .deed"), [read, read, write, write]);
        browser.shows(".key", &["with no lock", "which lacks the change that request"]);
    });
}

#[test]
#[ignore = "needs Chromium"]
fn the_axis_tells_how_long_a_lock_was_held_and_who_waited() {
    let browser = draw(&copy_of(&["samples/lock_timeout.cfm"]), "run lock_timeout.cfm");
    check_readable(&browser, "timeline-locks", || {
        assert_eq!(browser.texts(".axis span"), ["0", "1 s", "2 s"]);
        browser.shows(
            ".locks",
            &["thread pemegang4 2.5 s", "1 s, behind thread pemegang4, and timed out"],
        );
        // The wait lasts from 0.2 s to 1.2 s, and the hold until 2.5 s.
        browser.check(
            "(([wait, hold, , first, second]) => hold.left < wait.left && wait.left < first.left
                && first.left < wait.right && wait.right < second.left && second.left < hold.right
             )([one('.bar.waiting'), one('.bar.exclusive'), ...all('.tick')].map(box))",
        );
    });
}

#[test]
#[ignore = "needs Chromium"]
fn a_wait_that_race_cuts_short_keeps_its_length() {
    let site = copy_of(&["tests/race/faulty/skipped_between_requests.cfm"]);
    let page = "skipped_between_requests.cfm";
    let browser = draw(&site, &format!("race {page} --before {page}?setup"));
    check_readable(&browser, "timeline-skipped", || {
        browser.shows(".locks", &["5 s, behind request"])
    });
}

#[test]
#[ignore = "needs Chromium"]
fn a_crash_is_shown_and_marked_in_its_lane() {
    let site = Site::new(&[
        ("setup.cfm", script("application.cache = { price: 4 };")),
        ("clear.cfm", script("structDelete(application.cache, 'price');")),
        (
            "show.cfm",
            script(
                "if (structKeyExists(application.cache, 'price')) {\nwriteOutput(application.cache.price);\n}",
            ),
        ),
    ]);
    let browser = draw(&site, "race clear.cfm show.cfm --before setup.cfm");
    check_readable(&browser, "timeline-crash", || {
        browser.shows(".crash", &["request 2 failed with expression", "show.cfm:3"]);
        assert_eq!(browser.texts(".lane").iter().position(|lane| lane.contains('✕')), Some(1));
        browser.shows(".key .deed", &["failed"]);
    });
}

#[test]
#[ignore = "needs Chromium"]
fn a_plain_run_shows_the_errors_of_its_page_and_threads() {
    let site = page("thread name='t' { throw('too late'); }\nsleep(5);\ntotal = missing + 1;");
    let browser = draw(&site, "run page.cfm");
    check_readable(&browser, "timeline-run-crash", || {
        browser.shows("h2", &["thread t failed", "the page failed"]);
        browser.shows(".box", &["too late", "page.cfm:4 total = missing + 1;"]);
    });
}

#[test]
#[ignore = "needs Chromium"]
fn each_lane_names_its_server() {
    let files = ["Application.cfc", "setup.cfm", "buy_cflock.cfm", "report.cfm"];
    let site =
        copy_of(&files.map(|file| format!("samples/sale/{file}")).each_ref().map(String::as_str));
    let browser =
        draw(&site, "race buy_cflock.cfm --servers 2 --before setup.cfm --after report.cfm");
    check_readable(&browser, "timeline-servers", || {
        for part in [".name", ".steps"] {
            browser.shows(part, &["request 1 on server 1", "request 2 on server 2"]);
        }
    });
}

#[test]
#[ignore = "needs Chromium"]
fn the_waits_of_a_deadlock_never_end_however_many_lanes_it_has() {
    let site = page(
        "lock name=url.own timeout=5 {\nsleep(10);\nlock name=url.next timeout=5 { writeOutput('done'); }\n}",
    );
    for count in [2, 5] {
        let ring =
            (0..count).map(|own| format!(" page.cfm?own=k{own}&next=k{}", (own + 1) % count));
        let browser = draw(&site, &format!("race{}", String::from_iter(ring)));
        check_readable(&browser, &format!("timeline-deadlock-{count}"), || {
            assert_eq!(browser.texts(".bar.stuck.open").len(), count);
            browser.check(
                "all('.bar.stuck').every((it) => box(it.parentNode).right - box(it).right < 2)",
            );
            assert_eq!(browser.texts(".key").len(), 2 * count);
        });
    }
}

#[test]
#[ignore = "needs Chromium"]
fn a_deadlock_of_more_threads_than_lanes_stays_readable() {
    let site = page(
        "for (i = 0; i < 50; i++) {
           thread name='t#i#' own=i next=(i + 1) % 50 {
             lock name='k#attributes.own#' timeout=5 {
               sleep(10);
               lock name='k#attributes.next#' timeout=5 {}
             }
           }
         }",
    );
    let browser = draw(&site, "run page.cfm --dialect=lucee");
    check_readable(&browser, "timeline-deadlock-50", || {
        browser.shows("figcaption", &["11 more lanes are left out"]);
        assert_eq!(browser.texts(".meaning").len(), 50);
    });
}

#[test]
#[ignore = "needs Chromium"]
fn a_long_line_shows_its_access_and_files_of_one_name_differ() {
    let padding = "note = 'a long line of code'; ".repeat(30);
    let code = script(&format!("{padding}server.visits = (server.visits ?: 0) + 1; {padding}"));
    let site = Site::new(&[("shop/index.cfm", &code), ("admin/index.cfm", &code)]);
    let browser = draw(&site, "race shop/index.cfm admin/index.cfm");
    check_readable(&browser, "timeline-long-lines", || {
        browser.shows(".key .source", &["shop/index.cfm:2", "admin/index.cfm:2"]);
        assert_eq!(browser.texts(".key mark"), ["server.visits"; 4]);
    });
}

#[test]
#[ignore = "needs Chromium"]
fn long_runs_stay_readable() {
    let site = copy_of(&["samples/counter.cfm", "samples/counter_locked.cfm"]);
    let browser = draw(&site, "run counter.cfm");
    check_readable(&browser, "timeline-counter", || {
        assert_eq!(browser.texts(".lane").len(), 9);
        browser.shows("h2", &["lost-update", "application.kira"]);
    });
    let browser = draw(&site, "run counter_locked.cfm");
    check_readable(&browser, "timeline-counter-locked", || {
        browser.shows(".locks", &["thread k8", "2000 times"]);
    });
}
