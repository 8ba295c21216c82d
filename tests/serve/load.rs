//! Many requests at once.

use std::io::{BufRead, BufReader, Write};
use std::net::Shutdown;

use crate::client::{Reply, Served, together};
use crate::support::{Site, repository};

#[test]
fn two_hundred_waiting_requests_all_overlap() {
    let page = "<cflock name='n' timeout='50'><cfset server.arrived = (server.arrived ?: 0) + 1></cflock>\
        <cfloop condition='server.arrived lt 200'><cfset sleep(50)></cfloop>met";
    let served = Served::new(&[("index.cfm", page)]);
    assert_eq!(together(200, |_| served.text("/")), ["met"; 200]);
}

/// More requests than there are cores, and so than the server runs while they are quick.
fn more_than_cores() -> usize {
    std::thread::available_parallelism().unwrap().get() + 3
}

#[test]
fn spinning_requests_all_overlap() {
    let page = "<cfset server['at' & url.me] = true><cfloop from='1' to='#url.of#' index='other'>\
        <cfloop condition=\"not structKeyExists(server, 'at' & other)\"></cfloop></cfloop>met";
    let (served, count) = (Served::new(&[("index.cfm", page)]), more_than_cores());
    let replies = together(count, |index| served.text(&format!("/?me={}&of={count}", index + 1)));
    assert_eq!(replies, vec!["met"; count]);
}

#[test]
fn clients_that_stall_hold_up_nobody_and_can_go_on() {
    let large = "<cfoutput>#repeatString('x', 8000000)#</cfoutput>";
    let served = Served::new(&[("index.cfm", "up"), ("large.cfm", large)]);
    let halves = [
        ("", "GET / HTTP/1.0\r\n\r\n", 2),
        ("GET / HT", "TP/1.0\r\n\r\n", 2),
        ("POST / HTTP/1.0\r\nContent-Length: 2\r\n\r\na", "b", 2),
        ("GET /large.cfm HTTP/1.0\r\n\r\n", "", 8_000_000),
    ];
    for (first, second, length) in halves {
        let mut sockets: Vec<_> = (0..more_than_cores()).map(|_| served.connect()).collect();
        sockets.iter_mut().for_each(|socket| socket.write_all(first.as_bytes()).unwrap());
        assert_eq!(served.text("/"), "up");
        for mut socket in sockets {
            socket.write_all(second.as_bytes()).unwrap();
            assert_eq!(Reply::read(socket).ok().len(), length);
        }
    }
}

#[test]
fn no_request_is_lost_on_busy_connections_and_their_end_is_noticed() {
    let page = "<cflock name='n' timeout='50'><cfset server.n = (server.n ?: 0) + 1></cflock>ok\n";
    let count = "<cfoutput>#server.n#</cfoutput>";
    let served = Served::new(&[("index.cfm", page), ("count.cfm", count)]);
    let request = b"GET / HTTP/1.1\r\nHost: a\r\n\r\n";
    together(16, |_| {
        let mut socket = BufReader::new(served.connect());
        for _ in 1..100 {
            socket.get_mut().write_all(request).unwrap();
            assert!((&mut socket).lines().any(|line| line.unwrap() == "ok"));
        }
        socket.get_mut().write_all(request).unwrap();
        socket.get_mut().shutdown(Shutdown::Write).unwrap();
        assert_eq!(Reply::read(socket).ok(), "ok\n");
    });
    assert_eq!(served.text("/count.cfm"), "1600");
}

#[test]
fn the_shop_loses_updates_only_at_its_unlocked_checkout() {
    let served = Served::start(Site::empty(), &repository("samples/shop"), &[]);
    let crowd = |checkout| {
        together(16, |_| (0..5).for_each(|_| assert!(served.text(checkout).contains("Thank you"))))
    };
    let shows = |figure: &str| served.text("/").contains(figure);
    crowd("/checkout_locked.cfm");
    assert!(shows(r#""sold">80<"#) && shows(r#""lost">0<"#));
    let loses = || {
        crowd("/checkout_unlocked.cfm");
        !shows(r#""lost">0<"#)
    };
    assert!((0..100).any(|_| loses()));
    assert_eq!(served.send("POST", "/restock.cfm", &[], "").status, 303);
    assert!(shows(r#""sold">0<"#));
}

#[test]
fn restocking_the_shop_fails_no_shopper() {
    let served = Served::start(Site::empty(), &repository("samples/shop"), &[]);
    let pages =
        [("/restock.cfm", 303), ("/checkout_locked.cfm", 200), ("/checkout_unlocked.cfm", 200)];
    together(12, |index| {
        let (page, status) = pages[index % pages.len()];
        (0..50).for_each(|_| assert_eq!(served.send("POST", page, &[], "").status, status));
    });
}

#[cfg(target_os = "linux")]
#[test]
fn cycles_threads_and_lock_names_do_not_pile_up() {
    let page = "<cfscript>
        ballast = repeatString('x', 200000);
        a = new Node(); b = new Node(); a.other = b; b.other = a; a.ballast = ballast;
        closure = function() { return ballast; };
        lock name=createUUID() timeout=1 { thread name='t' { closure(); } }
        thread action='join';
    </cfscript>";
    let served = Served::new(&[("index.cfm", page), ("Node.cfc", "component {}")]);
    let visit = |times| (0..times).for_each(|_| drop(served.text("/")));
    visit(100);
    let before = served.resident_kilobytes();
    visit(1000);
    // A leak would come to 200 MB.
    let after = served.resident_kilobytes();
    assert!(after < before + 50_000, "{before} kB grew to {after} kB");
}
