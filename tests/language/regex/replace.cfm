<cfscript>
include "../show.cfm";

show(reReplace("a1b22", "\d+", "-"));
show(reReplace("a1b22", "\d+", "-", "all"));
show(reReplace("aA", "a", "-", "all"));
show(reReplaceNoCase("aA", "a", "-", "all"));
show(reReplace("ab", "(a)(b)", "\2\1\0"));
show(reReplace("ab", "(a)", "\2"));
show(reReplace("ab", "(a)", "\10"));
show(reReplace("ab", "(x)?a", "[\1]"));
show(reReplace("ab", "a", "$1 $& \$"));
show(reReplace("ab", "a", "\"));
show(reReplace("ab", "a", "\\"));
show(reReplace("ab", "(a)", "\\1"));
show(reReplace("ab", "(a)", "\\\1"));
show(reReplace("ab", "a", "\n\t"));
show(reReplace("ab cd", "(\w)(\w)", "\u\1\2", "all"));
show(reReplace("ab cd", "(\w+) (\w+)", "\U\1x\E \2"));
show(reReplace("AB", "(.+)", "\L\1"));
show(reReplace("AB", "(.+)", "\l\1"));
show(reReplace("aB", "(.+)", "\u\L\1"));
show(reReplace("a", "a", "\uxy"));
show(reReplace("a", "a", "\\u"));
show(reReplace("abc", "", "-", "all"));
show(reReplace("baac", "a*", "-", "all"));
show(reReplace("", "^", "x"));
show(reReplace("abc", "$", "x"));
show(reReplace("abc", "^", "x", "all"));
show(reReplace("aaa", "^a", "x", "all"));
show(reReplace(" a ", "^\s+|\s+$", "", "all"));
show(reReplace("a b", "\b", "|", "all"));
show(reReplace("é-è", "[^a-z]", "_", "all"));
show("a1".reReplace("\d", ""));
show(reReplace("a#chr(10)#", "\s*$", "x"));
show(reReplace("a,#chr(10)#", ",$", ""));
showErrorType(() => reReplace("a", "(", ""));
</cfscript>
