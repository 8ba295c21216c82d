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
fn a_row_is_filled_safely_only_by_the_number_that_adding_it_gave() {
    let (query, cells) = ("queryNew('a,b')", "listSort(valueList(shared.b), 'text')");
    assert_eq!(race(query, "shared.setCell('b', n, queryAddRow(shared));", cells), Some(0));
    assert_eq!(race(query, "shared.addRow(); shared.setCell('b', n);", cells), Some(1));
    assert_eq!(race(query, "shared.addRow([n, n]);", cells), Some(1));
}

#[test]
fn deletions_and_sorts_of_a_query_wait_for_each_other() {
    let query = "queryNew('a,b', '', [[3, 3], [1, 1], [4, 4], [2, 2]])";
    let is_whole = "valueList(shared.a) == valueList(shared.b)";
    assert_eq!(race(query, "shared.deleteRow(n);", is_whole), Some(0));
    assert_eq!(race(query, "shared.sort('a');", "valueList(shared.b)"), Some(0));
}

#[test]
fn sorting_or_deleting_by_value_loses_no_append() {
    let sorted = "listSort(shared.toList(), 'text')";
    for change in ["sort('numeric')", "sort((a, b) => a - b)", "delete(7, 'all')"] {
        let callback = format!("if (n == 1) shared.{change}; else shared.append(5);");
        assert_eq!(race("[9, 7, 8, 7]", &callback, sorted), Some(0), "{change}");
    }
    let callback = "shared.prepend(n); shared.sort((a, b) => a - b);";
    assert_eq!(race("[9, 7]", callback, "shared.toList()"), Some(0));
}

#[test]
fn shifting_pushing_and_storing_in_place_are_safe() {
    for callback in ["shared.shift();", "shared.push(n);", "shared[n] = 0;", "shared.addAll([0]);"]
    {
        assert_eq!(race("[1, 2]", callback, "shared.len()"), Some(0), "{callback}");
    }
}

#[test]
fn the_order_of_pushes_is_no_fault_unless_they_are_numbered_by_it() {
    assert_eq!(race("[]", "arrayPush(shared, n);", "shared.toList()"), Some(0));
    assert_eq!(race("[]", "shared.push(n);", "shared.toList()"), Some(0));
    assert_eq!(race("[]", "var at = shared.push(0); shared[at] = 1;", "shared.sum()"), Some(1));
}

#[test]
fn an_array_of_several_dimensions_grows_safely() {
    for callback in ["shared[1][n] = n;", "shared[n][1] = n;"] {
        assert_eq!(race("arrayNew(2)", callback, "serializeJSON(shared)"), Some(0), "{callback}");
    }
}

/// The exit status where one thread runs `walk` and the other `change`.
fn walk_while(shared: &str, walk: &str, change: &str) -> Option<i32> {
    race(shared, &format!("if (n == 1) {{ {walk}; }} else {{ {change}; }}"), "'done'")
}

#[test]
fn only_some_walks_over_an_array_fail_when_it_grows() {
    let (failing, safe) = (
        ["serialize(shared)", "duplicate(shared)", "shared.map((x) => x)", "shared.slice(1, 1)"],
        ["for (var x in shared) {}", "shared.toList()", "shared.find(5)", "shared.sum()"],
    );
    for (failing, safe) in failing.into_iter().zip(safe) {
        assert_eq!(walk_while("[1, 2]", failing, "shared.append(3)"), Some(1), "{failing}");
        assert_eq!(walk_while("[1, 2]", failing, "shared[1] = 3"), Some(0), "{failing}");
        assert_eq!(walk_while("[1, 2]", safe, "shared.append(3)"), Some(0), "{safe}");
    }
}

#[test]
fn walks_over_a_struct_fail_only_if_it_is_ordered_and_its_keys_change() {
    for walk in ["shared.keyList()", "shared.copy()", "duplicate(shared)", "shared.each((k) => k)"]
    {
        assert_eq!(walk_while("[a: 1, b: 2]", walk, "shared.c = 3"), Some(1), "{walk}");
        assert_eq!(walk_while("[a: 1, b: 2]", walk, "shared.b = 3"), Some(0), "{walk}");
        assert_eq!(walk_while("{a: 1, b: 2}", walk, "shared.c = 3"), Some(0), "{walk}");
    }
    assert_eq!(walk_while("[a: 1]", "for (var key in shared) {}", "shared.c = 3"), Some(0));
    assert_eq!(walk_while("[:]", "shared.keyList()", "shared.c = 3"), Some(0));
}

#[test]
fn a_query_is_copied_safely_while_it_grows() {
    let query = "queryNew('a,b', '', [[1, 1]])";
    assert_eq!(walk_while(query, "duplicate(shared)", "shared.addRow()"), Some(0));
}

#[test]
fn the_error_of_a_future_is_lost_unless_somebody_asks_for_it() {
    let failing = "var future = runAsync(() => { throw 'no'; });";
    assert_eq!(race("0", failing, "shared"), Some(1));
    assert_eq!(race("0", &format!("{failing} future.error((e) => 0);"), "shared"), Some(0));
}
