//! Deep, long and damaged input. Exponential backtracking would keep these tests from ending.

use cfmini::limits::{ISLAND_DEPTH, STACK_BYTES, TREE_DEPTH};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::{COMPONENT, PAGE, SCRIPT, parse};

/// A file, and the text before, inside and after each level of a construct that nests.
const NESTING: [(&str, &str, &str, &str); 18] = [
    (SCRIPT, "(", "1", ")"),
    (SCRIPT, "f(a = ", "1", ")"),
    (SCRIPT, "[{a: ", "1", "}]"),
    (SCRIPT, "(a = ", "1", ") => a"),
    (SCRIPT, "f(function () {", "", "})"),
    (SCRIPT, "'#", "a", "#!'"),
    (SCRIPT, "a ? ", "1", " : 2"),
    (SCRIPT, "a = ", "1", ""),
    (SCRIPT, "!", "a", ""),
    (SCRIPT, "", "a", " + 1"),
    (SCRIPT, "", "a", ".b()"),
    (SCRIPT, "if (a) ", "f();", ""),
    (SCRIPT, "lock name='a' {", "", "}"),
    (SCRIPT, "try {", "", "} catch (e) {}"),
    (SCRIPT, "switch (a) { case 1: ", "", "}"),
    (PAGE, "<cfif a>", "", "</cfif>"),
    (PAGE, "<cf_a>", "", "</cf_a>"),
    (PAGE, "<cffunction name='f'>", "", "</cffunction>"),
];

fn nest(before: &str, inside: &str, after: &str, depth: usize) -> String {
    before.repeat(depth) + inside + &after.repeat(depth)
}

fn on_a_full_stack(test: fn()) {
    std::thread::Builder::new().stack_size(STACK_BYTES).spawn(test).unwrap().join().unwrap();
}

#[test]
fn nesting_works_up_to_the_limit_and_is_refused_past_it() {
    on_a_full_stack(|| {
        for (file, before, inside, after) in NESTING {
            parse(file, &nest(before, inside, after, TREE_DEPTH / 4)).expect(before);
            let error =
                parse(file, &nest(before, inside, after, TREE_DEPTH + 1)).expect_err(before);
            assert!(error.message.contains("levels deep"), "{before}: {error}");
        }
        assert!(parse(SCRIPT, &"(".repeat(1 << 20)).unwrap_err().message.contains("levels deep"));
    });
}

#[test]
fn chains_count_towards_the_depth_of_what_they_contain() {
    on_a_full_stack(|| {
        let chain = " + 1".repeat(TREE_DEPTH / 2) + ")";
        assert!(parse(SCRIPT, &nest("(", "a", &chain, 1)).is_ok());
        assert!(parse(SCRIPT, &nest("(", "a", &chain, 3)).is_err());
    });
}

#[test]
fn a_mistake_deep_inside_is_found_at_once() {
    on_a_full_stack(|| {
        for (file, before, _, after) in NESTING {
            let mistake = if file == PAGE { "<cfset @>" } else { "@" };
            let error = parse(file, &nest(before, mistake, after, 60)).expect_err(before);
            assert_eq!(error.location().unwrap().text(), "@", "{before}");
        }
        assert!(parse(PAGE, &"<!--- ".repeat(60)).is_err());
    });
}

#[test]
fn long_runs_are_flat() {
    let length = TREE_DEPTH + 1;
    assert!(parse(SCRIPT, &nest("if (a) {} else ", "{}", "", length)).is_ok());
    assert!(parse(SCRIPT, &nest("a & ", "b", "", length)).is_ok());
    assert!(parse(PAGE, &"<cfparam name='a'>".repeat(length)).is_ok());
}

#[test]
fn islands_have_a_limit_of_their_own() {
    let islands = |depth| parse(SCRIPT, &nest("```<cfscript>", " ", "</cfscript>```", depth));
    assert!(islands(ISLAND_DEPTH).is_ok());
    assert!(islands(ISLAND_DEPTH + 1).unwrap_err().message.contains("islands"));
}

const TOKENS: &str = "( ) [ ] { } , ; : :: . ?. ? ?: = => + ++ & < > /> # ## ' \" ``` /* */ /** // \n \
    1 a é var not new is function component property static param lock throw if else for in case \
    try catch return <!--- ---> <cfset <cfif> </cfif> <cfloop condition= </cfloop> <cfoutput> \
    </cfoutput> <cfscript> </cfscript> <cf_a> <a:b";

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2_000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_run_of_tokens_gives_a_tree_or_an_error_with_a_place(
        tokens in prop::collection::vec(prop::sample::select(Vec::from_iter(TOKENS.split(' '))), 0..10),
        file in prop::sample::select(vec![SCRIPT, PAGE, COMPONENT]),
    ) {
        if let Err(error) = parse(file, &tokens.join(" ")) {
            prop_assert!(error.location().is_some());
            prop_assert!(!error.message.contains("levels deep"), "{error}");
            prop_assert!(error.to_string().contains(file));
        }
    }
}
