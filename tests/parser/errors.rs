use cfmini::diagnostic::Source;
use cfmini::syntax::{Dialect, is_incomplete, parse_file};

use crate::{COMPONENT, PAGE, SCRIPT, parse};

/// In each piece of code, `«…»` marks where the error is and `‹…›` what else it shows.
#[track_caller]
fn check(file: &str, cases: &[(&str, &str)]) {
    for (marked, message) in cases {
        let mut code = marked.replace(['«', '»', '‹', '›'], "");
        let error = parse(file, &code).expect_err(marked);
        assert_eq!((error.code.as_deref(), error.message.as_str()), (Some("syntax"), *message));
        let mut labels: Vec<_> = error.labels.iter().enumerate().collect();
        labels.sort_by_key(|(_, label)| label.location.span);
        for (index, label) in labels.into_iter().rev() {
            let range = label.location.span.range();
            code.insert(range.end, if index == 0 { '»' } else { '›' });
            code.insert(range.start, if index == 0 { '«' } else { '‹' });
        }
        assert_eq!(code, *marked);
    }
}

#[test]
fn what_is_left_open_is_shown() {
    check(
        SCRIPT,
        &[
            ("if (a) «{» f([1]);\n", "this `{` is never closed"),
            ("x = «'»a;", "this string is never closed"),
            ("x = 1 «/*» a", "this comment is never closed"),
            ("f‹(›1, 2«;»", "expected `,` or `)`, but found `;`"),
            ("x = ‹'›a;\ny = '«b»';", "expected an operator, `;` or a new line, but found `b`"),
            ("x = 'a‹#›b«'»;", "expected `#`, but found a string"),
        ],
    );
    check(
        PAGE,
        &[
            ("«<!---» <!--- --->", "this comment is never closed"),
            ("«<cflock name='a'>»b", "this `<cflock>` is never closed"),
            ("<cfoutput>«<cfif a>»‹</cfoutput>›", "this `<cfif>` is never closed"),
            ("‹<cfset› a = 1\n«<cfset» b = 2>", "expected `>`, but found `<cfset`"),
            ("<cfscript>if (a) «{» ‹</cfscript›>", "this `{` is never closed"),
            ("<cfoutput>‹#›fff«;»</cfoutput>", "expected `#`, but found `;`"),
        ],
    );
}

#[test]
fn mistakes_in_script() {
    check(
        SCRIPT,
        &[
            ("x = 1 +«;»", "expected an expression, but found `;`"),
            (
                "x = «“»a”",
                "expected an expression, but found the character U+201C, a curly quote in place of a straight one",
            ),
            ("x = a ? «b»", "expected `:`, but found the end of the code"),
            ("«f()» = 1", "only a variable can be given a value"),
            ("«a.f()» = 1", "only a variable can be given a value"),
            ("x = {«1»}", "expected a key and its value, as in `key: value`"),
            ("x = (a, b)«;»", "expected `=>` after the parameters, but found `;`"),
            ("f(); «else» {}", "expected a statement, but found `else`"),
            ("f(); «}»", "expected a statement, but found `}`"),
            (
                "try {} «f»()",
                "expected `catch` or `finally` after the body of `try`, but found `f`",
            ),
            ("lock name='a' «NAME='b'» {}", "the attribute `NAME` is given twice"),
            (
                "function f() «access='all'» {}",
                "the attribute `access` must be public, private, package or remote",
            ),
        ],
    );
}

#[test]
fn things_out_of_place() {
    check(
        SCRIPT,
        &[
            ("while (a) «continue b;»", "`continue` belongs inside a loop labelled `b`"),
            ("«rethrow;»", "`rethrow` belongs inside a catch"),
            ("«property a;»", "a property belongs directly inside a component"),
            ("«component» {}", "a component belongs at the top level of a .cfc file"),
        ],
    );
    check(COMPONENT, &[("«f»()", "a .cfc file must hold a component or an interface")]);
    check(
        PAGE,
        &[
            ("«<cfbreak>»", "`break` belongs inside a loop"),
            ("<cftry «a»></cftry>", "`<cftry>` takes no attribute `a` here"),
            (
                "<cftry><cffinally «a»></cffinally></cftry>",
                "`<cffinally>` takes no attribute `a` here",
            ),
            ("a«</cfif>»", "this `</cfif>` closes nothing"),
            ("<cfset a = 1>«</cfset>»", "`<cfset>` takes no closing tag"),
            ("«<cfelse>»", "`<cfelse>` belongs directly inside `<cfif>`"),
            ("<cfif a><cfelse>«<cfelse>»</cfif>", "no branch can follow `<cfelse>`"),
            ("«<cftry>»</cftry>", "`<cftry>` needs a `<cfcatch>` or a `<cffinally>`"),
            ("«<cffunction>»</cffunction>", "`<cffunction>` needs the attribute `name`"),
            ("<cfloop condition='a «b»'></cfloop>", "expected an operator, but found `b`"),
        ],
    );
}

#[test]
fn the_other_dialect_is_suggested_when_it_would_parse() {
    let help = |code| parse_file(&Source::new(SCRIPT, code), Dialect::Article).unwrap_err().footers;
    assert!(help(r##"x = "#f("a")#";"##)[0].1.contains("--dialect lucee"));
    assert!(help("x = ;").is_empty());
}

#[test]
fn incomplete_input_is_told_from_wrong_input() {
    let open =
        ["f(1,", "if (a) {\n", "x = 'a", "x = 1 +", "/* a", "try {}", "<cfif a>", " <cfset a"];
    for text in open {
        assert!(is_incomplete(text, Dialect::Article), "{text}");
    }
    let closed =
        ["", "a", "x = '#'", "f(1))", "x = ;", "<cfif a></cfif>", "</cfif>", "```<cfif a>```"];
    for text in closed {
        assert!(!is_incomplete(text, Dialect::Article), "{text}");
    }
}
