<cfscript>
include "../show.cfm";

show(len(""));
show(len("héllo"));
show(len("a😀"));
show(len(12.50));
show(len(true));
show(len([1, 2]));
show(len({a: 1}));
show(len(queryNew("a", "integer", [[1], [2]])));
show(len(toBinary("YWJj")));
show(len(nullValue()));
showErrorType(() => len(() => 1));
show("abc".len());
show(stringLen("ab"));

show(left("abcde", 2));
show(left("abcde", 9));
show(left("abcde", -2));
show(left("abcde", -5));
show(left("abcde", -9));
showError(() => left("abc", 0));
show(left("", 1));
show(left("éèa", 2));
show(left(12345, 2.9));
show(left(count=1, string="xy"));
show("abc".left(2));
showErrorType(() => left([], 1));
showErrorType(() => left("a", "x"));

show(right("abcde", 2));
show(right("abcde", 9));
show(right("abcde", -2));
show(right("abcde", -9));
showError(() => right("abc", 0));
show("aéè".right(2));

show(mid("abcde", 2, 2));
show(mid("abcde", 2));
show(mid("abcde", 2, 0));
show(mid("abcde", 2, -1));
showError(() => mid("abcde", 2, -2));
showError(() => mid("abcde", 0, 1));
show(mid("abcde", 6, 1));
show(mid("abcde", 9, 1));
show(mid("a😀b", 2, 2));
show("abcde".mid(4, 9));

show(insert("X", "abc", 0));
show(insert("X", "abc", 3));
showError(() => insert("X", "abc", 4));
showError(() => insert("X", "abc", -1));
show("abc".insert("X", 1));

show(removeChars("abcde", 2, 2));
show(removeChars("abcde", 2, 9));
show(removeChars("abcde", 5, 0));
showError(() => removeChars("abcde", 6, 1));
showError(() => removeChars("abcde", 0, 1));
showError(() => removeChars("abcde", 1, -1));
showError(() => removeChars("", 1, 1));

show(asc("A"));
show(asc(""));
show(asc("é"));
show(asc("😀"));
show(asc("😀", 2));
show(asc("abc", 2));
show(asc("abc", 4));
show(asc("abc", 0));
show(chr(65));
show(chr(233));
show(len(chr(0)));
showError(() => chr(-1));
show(chr(65.9));

show(spanIncluding("aabxa", "ab"));
show(spanIncluding("xab", "ab"));
show(spanIncluding("ab", ""));
show(spanIncluding("ab", "ab"));
show(spanExcluding("hello world", " o"));
show(spanExcluding("abc", "a"));
show(spanExcluding("abc", ""));

show(getToken("a b  c", 3));
show(getToken("a,b;c", 2, ",;"));
show(getToken("a b", 3));
showError(() => getToken("a b", 0));
show(getToken("a b", 1, ""));
</cfscript>
