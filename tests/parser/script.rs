use cfmini::syntax::tree::StmtKind;

use crate::{COMPONENT, SCRIPT, check, parse};

#[test]
fn semicolons_are_optional() {
    check(
        SCRIPT,
        &[
            (
                "a = 1\r\nb = 2 // note\rc = 3 /* note */\n{ d() };;",
                "(a = 1); (b = 2); (c = 3); d()",
            ),
            ("a = b\n + c\n .len()", "(a = (b Add c.len()))"),
            ("if (a) return\nelse return\n  b", "if a {return} else {return b}"),
            ("abort\nf()", "<abort>; f()"),
            ("<!--- a <!--- b ---> ---> f(/**/) // end", "f()"),
        ],
    );
}

#[test]
fn branches_and_loops() {
    check(
        SCRIPT,
        &[
            ("IF (a) b(); ELSE IF (c) { d(); } else e();", "if a {b()} elseif c {d()} else {e()}"),
            ("if (a) {} elseif (b) {}", "if a {} elseif b {}"),
            ("while (a) f(() => { break; })", "for(;a;) {f(fn() {return})}"),
            ("switch (a) { case 1: continue; }", "switch a case(1){return}"),
            ("if (a) if (b) c(); else d();", "if a {if b {c()} else {d()}}"),
            ("for (var i = 0; i < 2; i++) {}", "for((var i = 0);(i Less 2);(i +1)) {}"),
            ("for (;;) break; while (a) continue", "for(;;) {break}; for(;a;) {continue}"),
            ("for (var k in s) {} do { f() } while (a)", "for(var k in s) {}; do(a) {f()}"),
            ("top: while (a) for (b in c) break TOP;", "@top for(;a;) {for(b in c) {break@TOP}}"),
            (
                "switch (a) { case 1: case f(): break; default: b() }",
                "switch a case(1){} case(f()){break} case(){b()}",
            ),
            ("switch (a) { case 1: return\n case 2: }", "switch a case(1){return} case(2){}"),
        ],
    );
}

#[test]
fn try_and_catch() {
    check(
        SCRIPT,
        &[
            (
                "try { a() } catch (b.C e) { rethrow; } finally { d() }",
                "try {a()} catch(b.C e) {rethrow} finally {d()}",
            ),
            (
                "try {} catch (local.e) {} catch ('a b' var e) {}",
                "try {} catch(any LOCAL.e) {} catch(a b var e) {}",
            ),
        ],
    );
}

#[test]
fn tags_in_script() {
    check(
        SCRIPT,
        &[
            ("lock name='s' & i, timeout=1 { a() }", "<lock name=&('s' i) timeout=1>{a()}"),
            ("cflock(name: 'a' timeout = 1) a();", "<lock name='a' timeout=1>{a()}"),
            (
                "thread action='join' name=n; transaction {}",
                "<thread action='join' name=n>; <transaction>{}",
            ),
            (
                "cfheader(name='a')\nf(); cf_mine(a); cfmine(a)",
                "<header name='a'>; f(); <_mine a=true>; cfmine(a)",
            ),
            ("cfhttp(url=a) f();", "<http url=a>{f()}"),
            ("silent { abort; } exit; cfabort;", "<silent>{<abort>}; <exit>; <abort>"),
            (
                "include 'a' & b; include ('c'); include('d')",
                "<include template=&('a' b)>; <include template='c'>; include('d')",
            ),
            (
                "throw 'a'; throw e; throw ('b')",
                "<throw message='a'>; <throw message=e>; throw('b')",
            ),
            (
                "throw message='a'\n type='b'; throw {a: 1};",
                "<throw message='a' type='b'>; <throw attributeCollection={a: 1}>",
            ),
            ("import a.b.*; import 'c.D'", "<import path='a.b.*'>; <import path='c.D'>"),
        ],
    );
}

#[test]
fn short_forms_of_param() {
    check(
        SCRIPT,
        &[
            ("param url.a;", "<param name='url.a'>"),
            ("param a = b + 1;", "<param name='a' default=(b Add 1)>"),
            ("param numeric a = 1 max=3;", "<param type='numeric' name='a' default=1 max=3>"),
            ("param a default=1;", "<param name='a' default=1>"),
            ("param name='a' type='array';", "<param name='a' type='array'>"),
        ],
    );
}

#[test]
fn islands_of_tags() {
    check(
        SCRIPT,
        &[
            ("```<cfset a = 1>#b# ``````!``` c()", "(a = 1); '#b# ```!'; c()"),
            ("```a<cfscript>```b```</cfscript>c```", "'a'; 'b'; 'c'"),
            ("```<cfoutput><cfscript>```#a#```</cfscript></cfoutput>```", "<output>{#a#}"),
        ],
    );
}

#[test]
fn functions() {
    check(
        SCRIPT,
        &[
            ("f(); if (a) { function f() {} }", "f() {} f(); if a {}"),
            (
                "static private a.B[] function f(required c.D e = 1 hint='h', required,) output=false x {}",
                "Private static a.B[] f(required c.D e = 1 hint='h', required) output:false x=true {}",
            ),
            (
                "function function f() access='remote' localMode='modern' {}",
                "Remote function f() modern {}",
            ),
            ("function f() { function g() {} }", "f() {(VARIABLES.g = g() {})}"),
            (
                "/**\r\n * Adds.\r\n * @a The first\r\n * @a.max 3\r\n * @cached\r\n */\r\nfunction f(a) {}",
                "f(a hint='The first' max='3') cached=true hint='Adds.' {}",
            ),
            ("/** @stale */ a(); function f() {}", "f() {} a()"),
        ],
    );
}

#[test]
fn components() {
    check(
        COMPONENT,
        &[
            (
                "import a.B; f(); COMPONENT extends=c.D singleton { g(); function h() {} }",
                "component extends='c.D' singleton=true h() {} <import path='a.B'>; g()",
            ),
            (
                "/** @scope 'app'\n @extends No */ abstract component {}",
                "component modifier='abstract' scope='app'",
            ),
            (
                "component { property a; property b.C d inject; property name='e' type=string }",
                "component property(name='a') property(type='b.C' name='d' inject=true) property(name='e' type='string')",
            ),
            (
                "component { static { final a = 1; function f() {} } static { b = 2 } }",
                "component static{(a = 1); (b = 2)} static f() {}",
            ),
            (
                "component { private this.a = 1; }",
                "component unsupported: an access modifier on a key of `this`",
            ),
            (
                "interface extends='A' { string function f(a); }",
                "interface extends='A' string f(a) {}",
            ),
            ("<!--- note ---> component {}", "component"),
            ("<!--- note --->\u{feff}<cfscript>component { a() }</cfscript>\n", "component a()"),
        ],
    );
}

#[test]
fn a_statement_with_a_body_spans_its_head() {
    let code =
        "x = (a + b) * c ; if (a) { b() } lock name='a' { } for (a in b) {} try {} finally {}";
    let body = parse(SCRIPT, code).unwrap().body;
    let heads: Vec<_> = body.iter().map(|statement| &code[statement.span.range()]).collect();
    assert_eq!(heads, ["x = (a + b) * c ;", "if (a)", "lock name='a'", "for (a in b)", "try"]);
    let StmtKind::Expr(first) = &body[0].kind else { panic!("{body:?}") };
    assert_eq!(&code[first.span.range()], "x = (a + b) * c");
}
