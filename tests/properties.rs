//! What must hold for any program, tried on seeded random ones.

mod support;

use std::fmt::Debug;

use proptest::collection::{btree_map, vec};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use serde_json::Value as Json;
use support::Site;

/// Each case starts processes, so there are few, and each holds many statements.
fn for_any<T: Debug>(cases: u32, strategy: impl Strategy<Value = T>, property: impl Fn(T)) {
    let config = Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 200,
        ..Config::default()
    };
    let outcome = TestRunner::new(config).run(&strategy, |value| {
        property(value);
        Ok(())
    });
    outcome.unwrap_or_else(|failure| panic!("{failure}"));
}

fn run_page(page: &str, options: &[&str]) -> String {
    let arguments = [&["run", "--dialect", "lucee", "page.cfm"], options].concat();
    Site::new(&[("page.cfm", page)]).cfmini(&arguments).success()
}

fn run_script(script: &str, options: &[&str]) -> String {
    run_page(&format!("<cfscript>{script}</cfscript>"), options)
}

const NAMES: [&str; 3] = ["a", "b", "c"];

/// An expression whose operands are `$a`, `$b`, `$c` and literals.
fn expression(
    operators: &'static [&'static str],
    literals: &'static [&'static str],
) -> impl Strategy<Value = String> {
    let operand = prop_oneof![
        3 => select(&NAMES[..]).prop_map(|name| format!("${name}")),
        1 => select(literals).prop_map(String::from),
    ];
    operand.prop_recursive(3, 8, 2, move |inner| {
        prop_oneof![
            6 => (inner.clone(), select(operators), inner.clone())
                .prop_map(|(left, operator, right)| format!("({left} {operator} {right})")),
            1 => inner.clone().prop_map(|operand| format!("(-{operand})")),
            1 => (inner.clone(), 1..4, 0..2)
                .prop_map(|(operand, by, rest)| format!("({operand} % {by} == {rest})")),
            1 => [inner.clone(), inner.clone(), inner]
                .prop_map(|[test, yes, no]| format!("({test} ? {yes} : {no})")),
        ]
    })
}

/// Checks that some statements print the same wherever `$a`, `$b`, `$c` and `$r` live. Each home has
/// routines of its own, and a shared one takes the general path.
fn assert_same_in_every_home(cases: &[(String, [&str; 3])]) {
    /// How a variable is first stored, how it is used, and what surrounds the code.
    const HOMES: &[[&str; 3]] = &[
        ["application.$", "application.$", "@"],
        ["var $", "$", "(function () { @ })();"],
        ["local.$", "local.$", "(function () { var closure = () => 1; @ })();"],
        ["$", "$", "(function (a, b, c, r) { @ })(0, 0, 0, 0);"],
        [
            "$",
            "$",
            "(function () { var a = 0; var b = 0; var c = 0; var r = 0; (() => { @ })(); })();",
        ],
        ["$", "$", "@"],
        ["variables.$", "variables.$", "@"],
        ["request.$", "request.$", "@"],
        ["box.$", "box.$", "box = {}; @"],
        ["box.in['$']", "box.in['$']", "box = {}; @"],
        ["row[at_$]", "row[at_$]", "row = []; at_a = 1; at_b = 2; at_c = 3; at_r = 4; @"],
    ];
    let mut script = String::new();
    for (code, values) in cases {
        for [store, read, around] in HOMES {
            let given = NAMES.iter().zip(values).chain([(&"r", &"0")]);
            let stores =
                given.clone().map(|(name, value)| store.replace('$', name) + " = " + value + ";");
            let place = |code: String, (name, _): (&&str, _)| {
                code.replace(&format!("${name}"), &read.replace('$', name))
            };
            let code = given.fold(code.clone(), place);
            // The second turn meets the hints that the first one left.
            let turns =
                format!("loop times=2 {{ try {{ {code} }} catch (any e) {{ echo(e.type); }} }}");
            script += &around.replace('@', &(String::from_iter(stores) + &turns + "echo('|');"));
        }
        script += "echo(chr(10));";
    }
    let output = run_script(&script, &[]);
    assert_eq!(output.lines().count(), cases.len());
    for (line, case) in output.lines().zip(cases) {
        let results: Vec<_> = line.split_terminator('|').collect();
        assert_eq!(results, [results[0]; HOMES.len()], "{case:?}");
    }
}

#[test]
fn an_expression_does_not_depend_on_where_its_operands_live() {
    const OPERATORS: &[&str] =
        &["+", "-", "*", "/", "\\", "%", "^", "<", "<=", ">", ">=", "==", "!=", "&&", "||"];
    const VALUES: &[&str] =
        &["0", "1", "2", "7", "-3", "0.5", "-2.25", "4294967297", "'4'", "'x'", "'X'", "true"];
    let uses = |value: String| {
        format!(
            "echo({value} & ' '); $r = {value}; echo($r & ' ');
            $r = 1; $r += {value}; $r++; echo($r);
            $r &= {value}; $r = $r & {value} & $r; $r = listAppend($r, $a); echo($r & len($r));
            if ({value}) echo(' yes '); else echo(' no ');"
        )
    };
    let case = (
        expression(OPERATORS, &["0", "2", "3", "'x'", "'4.0'"]).prop_map(uses),
        [select(VALUES), select(VALUES), select(VALUES)],
    );
    for_any(6, vec(case, 16), |cases| assert_same_in_every_home(&cases));
}

#[test]
fn a_counting_loop_sees_what_its_body_does_to_the_counter_and_the_bound() {
    const COMPARISONS: &[&str] = &["<", "<=", ">", ">=", "!=", "==", "==="];
    const BOUNDS: &[&str] = &["$b", "4", "$b + 1", "len($c)", "$b--"];
    const BODIES: &[&str] = &["", "$a += 0.5;", "$a &= '';", "$b--;", "$b = '3';", "$c &= 'x';"];
    const VALUES: &[&str] = &["0", "1", "4", "7", "-2", "2.5", "'3'"];
    let parts = (select(COMPARISONS), select(BOUNDS), select(&["++", "--"][..]), select(BODIES));
    let code = parts.prop_map(|(op, bound, step, body)| {
        format!("for ($r = 0; $a {op} {bound}; $a{step}) {{ echo($a & ' '); {body} if (++$r > 8) break; }}")
    });
    let case = (code, [select(VALUES), select(VALUES), select(VALUES)]);
    for_any(3, vec(case, 30), |cases| assert_same_in_every_home(&cases));
}

/// The same statements, written both ways.
#[derive(Clone, Debug)]
struct Forms {
    script: String,
    tags: String,
}

impl Forms {
    /// Fills each `@` in both patterns with the next of `bodies`.
    fn new(script: &str, tags: &str, bodies: &[Self]) -> Self {
        let outline = Self { script: script.into(), tags: tags.into() };
        bodies.iter().fold(outline, |Self { script, tags }, body| Self {
            script: script.replacen('@', &body.script, 1),
            tags: tags.replacen('@', &body.tags, 1),
        })
    }
}

fn statements() -> impl Strategy<Value = Forms> {
    /// `?` stands for an expression.
    const SIMPLE: &[(&str, &str)] = &[
        ("a = ? % 97;", "<cfset a = ? % 97>"),
        ("b += ? % 5;", "<cfset b += ? % 5>"),
        ("echo(? & ' ');", "<cfoutput>#?# </cfoutput>"),
        (
            "if (? % 7 eq 3) throw(type = 'odd', message = a);",
            "<cfif ? % 7 eq 3><cfthrow type='odd' message='#a#'></cfif>",
        ),
    ];
    const COMPOUND: &[(&str, &str)] = &[
        ("@@", "@@"),
        ("if (? gt 4) {@} else {@}", "<cfif ? gt 4>@<cfelse>@</cfif>"),
        (
            "for (c in [1, 2, 3]) {@ if (? gt 9) break; @}",
            "<cfloop array='#[1, 2, 3]#' item='c'>@<cfif ? gt 9><cfbreak></cfif>@</cfloop>",
        ),
        (
            "for (c in '4,5') {@ if (? gt 9) continue; @}",
            "<cfloop list='4,5' index='c'>@<cfif ? gt 9><cfcontinue></cfif>@</cfloop>",
        ),
        (
            "switch (? % 3) { case 0: case 1: @ break; default: @ }",
            "<cfswitch expression='#? % 3#'><cfcase value='0,1'>@</cfcase><cfdefaultcase>@</cfdefaultcase></cfswitch>",
        ),
        (
            "try {@} catch (odd e) { echo(e.message); } finally {@}",
            "<cftry>@<cfcatch type='odd'><cfset echo(cfcatch.message)></cfcatch><cffinally>@</cffinally></cftry>",
        ),
        ("lock name='n' timeout=1 {@@}", "<cflock name='n' timeout='1'>@@</cflock>"),
        (
            "savecontent variable='s' {@} echo('[#s#]'); @",
            "<cfsavecontent variable='s'>@</cfsavecontent><cfoutput>[#s#]</cfoutput>@",
        ),
    ];
    let number =
        || expression(&["+", "-", "*"], &["1", "2"]).prop_map(|text| text.replace('$', ""));
    let fill = |(script, tags): (&str, &str), value: &str, bodies: &[Forms]| {
        Forms::new(&script.replace('?', value), &tags.replace('?', value), bodies)
    };
    let simple = (select(SIMPLE), number()).prop_map(move |(form, value)| fill(form, &value, &[]));
    simple.prop_recursive(4, 24, 2, move |inner| {
        (select(COMPOUND), number(), [inner.clone(), inner])
            .prop_map(move |(form, value, bodies)| fill(form, &value, &bodies))
    })
}

#[test]
fn tag_and_script_forms_agree() {
    for_any(12, vec(statements(), 12), |programs| {
        let (mut script, mut tags) = (String::new(), String::new());
        for program in programs {
            let guarded = Forms::new(
                "a = 1; b = 2; c = 3; try {@} catch (odd e) { echo('!'); } echo('#a# #b#;');",
                "<cfset a = 1><cfset b = 2><cfset c = 3><cftry>@<cfcatch type='odd'>!</cfcatch></cftry><cfoutput>#a# #b#;</cfoutput>",
                &[program],
            );
            script += &guarded.script;
            tags += &guarded.tags;
        }
        assert_eq!(run_script(&script, &[]), run_page(&tags, &[]));
    });
}

/// For each thread, its steps: which of three locks it takes, and what it adds under it. To add
/// nothing is to take the lock readonly.
fn workers() -> impl Strategy<Value = Vec<Vec<(usize, u32)>>> {
    vec(vec((0..3_usize, 0..4_u32), 1..6), 2..6)
}

const ROUNDS: u32 = 20;

/// A race-free program. It prints each lock's total, and how often a lock failed to exclude.
fn guarded_program(workers: &[Vec<(usize, u32)>]) -> String {
    const LOCKS: [&str; 3] = ["name='first'", "name='second'", "scope='application'"];
    let mut script = "totals = [0, 0, 0]; busy = [false, false, false]; overlaps = [];".to_owned();
    for (worker, steps) in workers.iter().enumerate() {
        script += &format!("thread name='t{worker}' {{ loop times={ROUNDS} {{");
        for &(lock, amount) in steps {
            let (at, lock) = (lock + 1, LOCKS[lock]);
            let check = format!("if (busy[{at}]) overlaps.append({at});");
            script += &match amount {
                0 => format!("lock {lock} type='readonly' timeout=40 {{ {check} }}"),
                _ => format!(
                    "lock {lock} timeout=40 {{
                        {check} busy[{at}] = true; totals[{at}] += {amount}; busy[{at}] = false;
                    }}"
                ),
            };
        }
        script += "} }";
    }
    script + "thread action='join' throwOnError=true; echo(totals.toList() & ' ' & overlaps.len());"
}

#[test]
fn locks_exclude_and_both_schedulers_agree() {
    for_any(12, (workers(), any::<u32>()), |(workers, seed)| {
        let mut totals = [0; 3];
        workers.iter().flatten().for_each(|&(lock, amount)| totals[lock] += amount * ROUNDS);
        let expected = format!("{},{},{} 0", totals[0], totals[1], totals[2]);
        let program = guarded_program(&workers);
        assert_eq!(run_script(&program, &[]), expected);
        assert_eq!(run_script(&program, &["--seed", &seed.to_string()]), expected);
    });
}

#[test]
fn the_same_program_without_exclusion_goes_wrong() {
    let program = guarded_program(&vec![vec![(0, 1)]; 4]);
    let unguarded = program.replace("timeout=40", "type='readonly' timeout=40");
    assert_ne!(run_script(&unguarded, &["--seed", "1"]), run_script(&program, &["--seed", "1"]));
}

fn json() -> impl Strategy<Value = Json> {
    let text = |length| vec(any::<char>(), length).prop_map(String::from_iter);
    let leaf = prop_oneof![
        Just(Json::Null),
        any::<bool>().prop_map(Json::from),
        any::<i32>().prop_map(Json::from),
        any::<i16>().prop_map(|whole| Json::from(f64::from(whole) + 0.125)),
        text(0..8).prop_map(Json::from),
    ];
    leaf.prop_recursive(4, 24, 4, move |inner| {
        // Keys that differ only in letter case are one key, so each starts with its own number.
        let key = |(number, (key, value))| (format!("{number}{key}"), value);
        prop_oneof![
            vec(inner.clone(), 0..4).prop_map(Json::from),
            btree_map(0..9_u8, (text(0..4), inner), 0..4)
                .prop_map(move |entries| entries.into_iter().map(key).collect()),
        ]
    })
}

#[test]
fn json_survives_a_round_trip() {
    for_any(8, vec(json(), 30).prop_map(Json::from), |value| {
        let page = "<cfset echo(serializeJSON(deserializeJSON(fileRead(expandPath('in.json')))))>";
        let site = Site::new(&[("page.cfm", page), ("in.json", &value.to_string())]);
        let output = site.cfmini(&["run", "page.cfm"]).success();
        assert_eq!(serde_json::from_str::<Json>(&output).unwrap(), value);
    });
}
