//! Which calls on shared collections `race` takes for one atomic step.

mod support;

use support::Site;

/// The exit status of `race` on a page that runs `callback` on two threads and prints `result`.
fn race(shared: &str, callback: &str, result: &str) -> Option<i32> {
    let page = format!(
        "<cfscript>shared = {shared}; [1, 2].each((n) => {{ {callback} }}, true); \
         writeOutput({result});</cfscript>"
    );
    Site::new(&[("page.cfm", page)]).cfmini(&["race", "page.cfm"]).status
}

#[test]
fn a_map_is_safe_for_one_call_but_not_for_two() {
    let map = "new java.util.concurrent.ConcurrentHashMap({'k': 0})";
    assert_eq!(race(map, "shared.putIfAbsent('first', n);", "shared.get('first')"), Some(0));
    assert_eq!(race(map, "shared.put('k', shared.get('k') + 1);", "shared.get('k')"), Some(1));
}

#[test]
fn calls_on_an_atomic_do_not_conflict() {
    let counter = "new java.util.concurrent.atomic.AtomicLong()";
    assert_eq!(race(counter, "shared.compareAndSet(0, n);", "shared.get()"), Some(0));
}

#[test]
fn a_whole_row_is_added_safely_but_a_row_and_then_its_cell_are_not() {
    let (query, cells) = ("queryNew('a,b')", "listSort(valueList(shared.b), 'text')");
    assert_eq!(race(query, "shared.addRow([n, n]);", cells), Some(0));
    assert_eq!(race(query, "shared.addRow(); shared.setCell('b', n);", cells), Some(1));
}

#[test]
fn the_error_of_a_future_is_lost_unless_somebody_asks_for_it() {
    let failing = "var future = runAsync(() => { throw 'no'; });";
    assert_eq!(race("0", failing, "shared"), Some(1));
    assert_eq!(race("0", &format!("{failing} future.error((e) => 0);"), "shared"), Some(0));
}
