use crate::{COMPONENT, PAGE, check};

#[test]
fn text_is_kept_as_written() {
    check(
        PAGE,
        &[
            ("", ""),
            ("a\r\n<b c='#'>## < <x:y/></b><", "'a\r\n<b c='#'>## < <x:y/></b><'"),
            ("a <!--- <cfset <!--- b ---> ---> <!-- c -->", "'a  <!-- c -->'"),
            (" <CFSCRIPT>a()</CFSCRIPT >\n", "' '; a(); '\n'"),
        ],
    );
}

#[test]
fn hashes_interpolate_in_output() {
    check(
        PAGE,
        &[
            (
                "<cfoutput>##a# b > 1 ##c#</cfoutput>#d#",
                "<output>{'#a'; #(b Greater 1)#; #c#}; '#d#'",
            ),
            ("<cfoutput>#f('</cfoutput>')#<!--- # ---></cfoutput>", "<output>{#f('</cfoutput>')#}"),
            ("<cfquery><cfif a>#b#</cfif></cfquery>", "<query>{if a {#b#}}"),
            ("<cfmail>#a#</cfmail>", "<mail>{#a#}"),
            ("<cffunction name='f' output='Yes'>#a#</cffunction>", "f() output:true {#a#}"),
            ("<cffunction name='f'>#a#</cffunction>", "f() {'#a#'}"),
        ],
    );
}

#[test]
fn attributes() {
    check(
        PAGE,
        &[
            (
                r##"<cfx a="#b#" c = 'd#e#' f=#g > 1# h=i.j/k l <!--- m --->/>"##,
                "<x a=b c=&('d' e) f=(g Greater 1) h='i.j/k' l=true>{}",
            ),
            ("<cfinclude 'a.cfm'><cfdump #a#>", "<include template='a.cfm'>; <dump var=a>"),
            ("<cfset a = b / c/><cfreturn/><cfreturn(a)>", "(a = (b Divide c)); return; return a"),
            ("<cfset a = 1 / ><cfif></cfif>", "(a = 1); if false {}"),
            ("<cfif a <cfg.max></cfif>", "if (a Less cfg.max) {}"),
        ],
    );
}

#[test]
fn a_body_may_be_optional() {
    check(
        PAGE,
        &[
            ("<cf_a>b<cfhttp>c</cf_A>", "<_a>{'b'; <http>; 'c'}"),
            ("<cf_a><cf_a>b</cf_a>", "<_a>; <_a>{'b'}"),
            (
                "<cftransaction><cftransaction action='commit'></cftransaction>",
                "<transaction>{<transaction action='commit'>}",
            ),
            (
                "<ui:a/><cfimport prefix='UI' taglib='t'><ui:a>b</ui:a>",
                "'<ui:a/>'; <import prefix='UI' taglib='t'>; <ui:a>{'b'}",
            ),
        ],
    );
}

#[test]
fn branches_and_loops() {
    check(
        PAGE,
        &[
            (
                "<cfif a>1<cfelseif b><cfparam><cfelse>3</cfif>",
                "if a {'1'} elseif b {<param>} else {'3'}",
            ),
            (
                "<cfswitch expression=#a#> <cfcase value='1;2' delimiters=';'>b</cfcase> <cfdefaultcase>c</cfdefaultcase></cfswitch>",
                "switch a case('1;2'/';'){'b'}. case(){'c'}.",
            ),
            (
                r##"<cfloop condition="#a# > ""b""" label="x"><cfbreak x></cfloop>"##,
                "@x for(;(a Greater 'b');) {break@x}",
            ),
            ("<cfwhile a lt 1><cfcontinue></cfwhile>", "for(;(a Less 1);) {continue}"),
            ("<cfloop list='a' index='i'><cfbreak></cfloop>", "<loop list='a' index='i'>{break}"),
            (
                "<cftry>a<cfcatch type='lock'><cfrethrow></cfcatch>b<cffinally>c</cffinally></cftry>",
                "try {'a'; 'b'} catch(lock cfcatch) {rethrow} finally {'c'}",
            ),
            (
                "<cftry><cfcatch name='local.e'/></cftry>",
                "try {} catch(any cfcatch) {(LOCAL.e = cfcatch)}",
            ),
        ],
    );
}

#[test]
fn white_space_before_the_last_argument_is_dropped() {
    check(
        PAGE,
        &[
            (
                "<cffunction name='f'> <cfargument name='a'>\n<cfargument name='b'>\t</cffunction>",
                "f(a, b) {'\t'}",
            ),
            (
                "<cffunction name='f'> <cfargument name='a'>x<cfargument name='b'></cffunction>",
                "f(a, b) {' '; 'x'}",
            ),
        ],
    );
}

#[test]
fn components() {
    check(
        COMPONENT,
        &[
            (
                "a<cfcomponent output='true'>#b#<cfproperty name='c'></cfcomponent>d",
                "component output='true' property(name='c') #b#",
            ),
            (
                "<cfinterface><cffunction name='f' returnType='void' access='package' modifier='static'/></cfinterface>",
                "interface Package static void f() {}",
            ),
            (
                "<cfcomponent><cffunction name='f'><cfargument name='a' type='numeric' required='yes' default='1' hint='h'></cffunction></cfcomponent>",
                "component f(required numeric a = '1' hint='h') {}",
            ),
        ],
    );
}
