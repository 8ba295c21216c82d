//! A server to which the system allows few files or threads.

use std::io::Write;

use crate::client::{Reply, Served};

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
    let served = Served::under_ulimit("-v 524288", SITE);
    assert_eq!(served.text("/"), "ok");
    let mut stalled = Vec::from_iter((0..20).map(|_| served.connect()));
    for socket in &mut stalled {
        socket.write_all(b"GET / HTTP/1.1\r\nHo").unwrap();
    }
    // Their requests are unread, so the connections may be reset after the status.
    let mut status = [0; 12];
    std::io::Read::read_exact(&mut stalled[19], &mut status).unwrap();
    assert_eq!(&status, b"HTTP/1.1 503");
    drop(stalled);
    served.eventually("/", "ok");
}
