use cfmini::diagnostic::{Source, Span};
use cfmini::syntax::{Dialect, parse_file, parse_script, parse_variable};

use crate::{PAGE, SCRIPT, check, sketch};

#[test]
fn precedence() {
    check(
        SCRIPT,
        &[
            ("a + b * c - d", "((a Add (b Multiply c)) Subtract d)"),
            ("-a ^ 2 ^ 3", "(((-a) Power 2) Power 3)"),
            (r"2 * 7 mod 4 \ 3", "(((2 Multiply 7) Modulo 4) IntegerDivide 3)"),
            ("a & b + 1 & c eq d", "(&(a (b Add 1) c) Equal d)"),
            ("not a eq b and !c + 1", "((not (a Equal b)) And (not (c Add 1)))"),
            ("a imp b eqv c xor d or e && f", "(a Imp (b Eqv (c Xor (d Or (e And f)))))"),
            ("a = b = c ? d : e ? f : g", "(a = (b = ?(c d ?(e f g))))"),
            ("a || b ?: c ? : d", "((a Or b) ?: (c ?: d))"),
            ("a && b += c || d", "(a And (b Add= (c Or d)))"),
            ("a &= b & c", "(a &= &(b c))"),
            ("a++ + --b.c * (1 - 2)", "((a +1) Add ((-1 b.c) Multiply (1 Subtract 2)))"),
        ],
    );
}

#[test]
fn every_spelling_of_a_comparison() {
    let spellings = [
        ("Equal", "==,eq,IS,Equal"),
        ("NotEqual", "!=,<>,neq,is not,IS\r\n  NOT,not equal"),
        ("Less", "<,lt,less than"),
        ("LessOrEqual", "<=,lte,le,LESS THAN OR EQUAL TO"),
        ("Greater", ">,GT,greater than"),
        ("GreaterOrEqual", ">=,gte,ge,greater than or equal to"),
        ("Identical", "==="),
        ("NotIdentical", "!=="),
        ("Contains", "contains,ct"),
        ("DoesNotContain", "does not contain,nct"),
    ];
    for (node, operators) in spellings {
        for operator in operators.split(',') {
            check(SCRIPT, &[(&format!("a {operator} notes"), &format!("(a {node} notes)"))]);
        }
    }
}

#[test]
fn keywords_are_not_reserved() {
    check(
        SCRIPT,
        &[
            (
                "f(default = 1, not = 2, function: 3, var = 4)",
                "f(default: 1, not: 2, function: 3, var: 4)",
            ),
            (
                "x = {in: new, and: a.if, url: 1, null: 2}",
                "(x = {in: new, and: a.if, url: 1, null: 2})",
            ),
            ("var mod = 1; var ct;", "(var mod = 1); (var ct = '')"),
            ("order = 1\nisland = 2\nexp = 3", "(order = 1); (island = 2); (exp = 3)"),
            (
                "lock = 1; query.x = 2; log &= 3; http(4)",
                "(lock = 1); (query.x = 2); (log &= 3); http(4)",
            ),
            ("$a.£b.1 = session()", "($a.£b.1 = session())"),
        ],
    );
}

#[test]
fn literals() {
    check(
        SCRIPT,
        &[
            ("f(1., .5, 1e3, 2.5E-1, -4, TRUE, null)", "f(1, 0.5, 1000, 0.25, -4, true, null)"),
            (
                "f([], [1, 2,], [:], [=], [a: 1], {}, ${b = 2})",
                "f([], [1, 2], {}, {}, {a: 1}, {}, {b: 2})",
            ),
            (
                r##"x = {a.b: 1, "c": 2, "#d#" = 3, 4: 4, e, f[1]: 6}"##,
                "(x = {a/b: 1, ['c']: 2, [d]: 3, ['4']: 4, e: e, f/1: 6})",
            ),
            (r##"x = {"#f()#": 1}"##, "(x = {[f()]: 1})"),
            ("'v' & 1.50 & 007", "&('v' '1.50' '007')"),
        ],
    );
}

#[test]
fn strings() {
    check(
        SCRIPT,
        &[
            (r#"f("a""b'", 'c''d"', "")"#, r#"f('a"b'', 'c'd"', '')"#),
            (
                r####"f("a###b##c#", "#d#", "#g("#h#!")# ")"####,
                "f(&('a#' b c), d, &(g(&(h '!')) ' '))",
            ),
            (r##""a.b" = 1; "#c#" = 2; #d# = 3"##, "('a.b' = 1); (&(c) = 2); (d = 3)"),
            ("f('// /* <!---')", "f('// /* <!---')"),
        ],
    );
}

#[test]
fn the_article_dialect_interpolates_only_in_tags() {
    let code =
        r###"<cfset a = "#x#!"><cfscript>b = "#fff, #000"; lock name="## #y.z#" {}</cfscript>"###;
    let page = parse_file(&Source::new(PAGE, code), Dialect::Article).unwrap();
    let expected = "(a = &(x '!')); (b = '#fff, #000'); <lock name='## #y.z#'>{}";
    assert_eq!(sketch::template(&page), expected);
    assert_eq!(&code[page.plain_hash.unwrap().range()], "#y.z#");
}

#[test]
fn paths_and_calls() {
    check(
        SCRIPT,
        &[
            ("a?.b [1]\n  .c(2)(3)", "a?.b[1].c(2)(3)"),
            ("'a'.len() + [1].len()", "('a'.len() Add [1].len())"),
            ("x = a.B::c + super::d()", "(x = (a.B::c Add super::d()))"),
            ("f(a = b ? c : d, 'e f': 1)", "f(a: ?(b c d), ['e f']: 1)"),
            (
                "new a\n.B(1).c(); new '#p#'(); new java:x.Y()",
                "new 'a.B'(1).c(); new p(); new 'x.Y'()",
            ),
            ("var local.a = var url = Variables.b", "(var a = (var url = VARIABLES.b))"),
        ],
    );
}

#[test]
fn closures_and_arrow_functions() {
    check(
        SCRIPT,
        &[
            (
                "f(() => 1, (a) => a + 1, b => b)",
                "f(fn() {return 1}, fn(a) {return (a Add 1)}, fn(b) {return b})",
            ),
            ("f((a = 1, b) => { g(); })", "f(fn(a = 1, b) {g()})"),
            (
                "f((required string a, b: 2) => (c) => a)",
                "f(fn(required string a, b = 2) {return fn(c) {return a}})",
            ),
            (
                "f((numeric exp) => exp, (a eq b), (new C()))",
                "f(fn(numeric exp) {return exp}, (a Equal b), new 'C'())",
            ),
            ("(function (a) localmode=true { return a })(1)", "fn(a) modern {return a}(1)"),
        ],
    );
    check(PAGE, &[("<cfset f = (a) => a * 2>b", "(f = fn(a) {return (a Multiply 2)}); 'b'")]);
}

#[test]
fn what_lies_outside_the_subset_still_parses() {
    check(
        SCRIPT,
        &[
            ("x = A::['f']", "(x = unsupported: a computed name after `::`)"),
            ("x = f():function (result) {};", "unsupported: a listener on a call"),
            (
                r#"function f() type="java" { return "}\""; }"#,
                "f() {unsupported: a function written in Java}",
            ),
            ("function f(a, A) {}", "f(a) {unsupported: a parameter that is declared twice}"),
        ],
    );
}

#[test]
fn an_inline_component_keeps_its_own_functions() {
    let code = "x = new component accessors=true { function f() {} f() }";
    check(SCRIPT, &[(code, "(x = new {component accessors='true' f() {} f()})")]);
}

#[test]
fn a_lone_variable_is_emptied_in_a_file_and_read_in_a_snippet() {
    check(SCRIPT, &[("a; local.b; f().c", "(a = ''); (LOCAL.b = ''); f().c")]);
    let snippet = parse_script(&Source::new("", "a"), Dialect::Lucee).unwrap();
    assert_eq!(sketch::template(&snippet), "a");
}

#[test]
fn variable_paths() {
    let path = |text| parse_variable(text, Span::default()).map(|path| sketch::expr(&path));
    assert_eq!(path(" local.i ").unwrap(), "LOCAL.i");
    assert_eq!(path(r#"a.b["c""d"][ 1 ]['é'].2"#).unwrap(), r#"a.b['c"d'][1]['é'].2"#);
    assert_eq!(path("a[ b.c ]").unwrap(), "a[b.c]");
    for text in ["", "1a", "a.", "a b", "a[", "a[b[c]]", "a['b]", "a[1", "f()", "é"] {
        assert_eq!(path(text), None, "{text}");
    }
}
