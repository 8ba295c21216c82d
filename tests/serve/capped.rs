//! A server to which the system allows few files or threads.

use std::io::{Read, Write};

use crate::client::{Reply, Served, together};

const SITE: &[(&str, &str)] = &[("index.cfm", "ok")];

#[test]
fn the_soft_limit_on_files_does_not_limit_connections() {
    let served = Served::under_ulimit("-Sn 64", SITE);
    let _silent = Vec::from_iter((0..100).map(|_| served.connect()));
    assert_eq!(served.text("/"), "ok");
}

#[test]
fn a_connection_past_the_hard_limit_on_files_is_refused() {
    let served = Served::under_ulimit("-n 64", SITE);
    let _silent = Vec::from_iter((0..100).map(|_| served.connect()));
    assert_eq!(Reply::read(served.connect()).status, 503);
}

#[test]
fn a_request_is_refused_while_every_thread_is_stuck() {
    let stuck = "<cfflush><cfloop condition=\"not fileExists(expandPath('go.txt'))\">\
        <cfset sleep(20)></cfloop>";
    let served = Served::under_ulimit("-v 524288", &[SITE[0], ("stuck.cfm", stuck)]);
    assert_eq!(served.text("/"), "ok");
    let mut statuses = (0..20).map(|_| {
        let (mut socket, mut status) = (served.connect(), [0; 12]);
        socket.write_all(b"GET /stuck.cfm HTTP/1.1\r\nHost: a\r\n\r\n").unwrap();
        socket.read_exact(&mut status).unwrap();
        status
    });
    assert_eq!(statuses.find(|status| status != b"HTTP/1.1 200"), Some(*b"HTTP/1.1 503"));
    served.site.write("go.txt", "");
    served.eventually("/", "ok");
}

#[test]
fn a_crowd_of_requests_leaves_a_thread_for_those_that_they_start() {
    let page =
        "<cfset sleep(20)><cfthread name='t'></cfthread><cfthread action='join' name='t'/>ok";
    let served = Served::under_ulimit("-v 524288", &[("index.cfm", page)]);
    assert_eq!(served.text("/"), "ok");
    assert_eq!(together(24, |_| served.text("/")), ["ok"; 24]);
}

#[test]
fn clients_that_are_slow_to_send_take_no_threads() {
    let served = Served::under_ulimit("-v 524288", SITE);
    let mut stalled = Vec::from_iter((0..20).map(|_| served.connect()));
    for socket in &mut stalled {
        socket.write_all(b"GET / HTTP/1.1\r\nHo").unwrap();
    }
    assert_eq!(served.text("/"), "ok");
}
