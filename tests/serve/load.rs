//! Many requests at once.

use crate::client::{Served, together};
use crate::support::{Site, repository};

#[test]
fn two_hundred_waiting_requests_all_overlap() {
    let page = "<cflock name='n' timeout='50'><cfset server.arrived = (server.arrived ?: 0) + 1></cflock>\
        <cfloop condition='server.arrived lt 200'><cfset sleep(50)></cfloop>met";
    let served = Served::new(&[("index.cfm", page)]);
    assert_eq!(together(200, |_| served.text("/")), ["met"; 200]);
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
    assert!((0..100).any(|_| (crowd("/checkout_unlocked.cfm"), !shows(r#""lost">0<"#)).1));
    assert_eq!(served.send("POST", "/restock.cfm", &[], "").status, 303);
    assert!(shows(r#""sold">0<"#));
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
