<cfscript>
include "../show.cfm";

show(["any", "array", "binary", "boolean", "closure", "component", "date", "float", "function", "integer", "json", "lambda", "numeric", "object", "query", "simple", "string", "struct", "time"].map((t) => t & ":" & ["a", "", 1, "1.5", true, "yes", now(), "2020-01-02", [], {}, queryNew("a"), () => 1, function(){}, show, toBinary("YQ==")].map((v) => isValid(t, v)?1: 0).toList("")));

show(["1", "1.0", "-1", "1e3", 2147483648, "1,000", " 1"].map((v) => isValid("integer", v)));
show(["a@b.co", "a.b+c@d-e.org", "a@b", "a@b.c", "a b@c.de", "a@@b.co", "a..b@c.de", ".a@b.co", "a@b..co", "é@b.co", "a@é.de", " a@b.co", "a@b.co,c@d.co", "A <a@b.co>", "a@1.2.3.4", "a@-b.co", "o'x@b.co", "a@b.c0m", "a@b_c.de"].map((v) => isValid("email", v)));
show(["http://a.b", "HTTPS://a.b:80/c?d=e##f", "ftp://u:p@a", "a.b", "http://", "http://a b", "mailto:a@b.c", "file:///a", "http://a_b.c", "http://a/b*", "http://a/%zz", "x://a", "http://[::1]/", "http://a/é", "http://a/?q=a|b"].map((v) => isValid("url", v)));

show(["12345678-1234-1234-1234567890abcdef", "12345678-1234-1234-1234-567890ABCDEF", "12345678123412341234567890abcdef", "x"].map((v) => [isValid("uuid", v), isValid("guid", v)]));
show(["a", "a.b", "_1", "1a", "a b", "a.", "$a", "", "é"].map((v) => isValid("variablename", v)));
show(["12345", "12345-6789", "12345 6789", "1234"].map((v) => isValid("zipcode", v)));
show(["123-45-6789", "123456789", "123 45 6789"].map((v) => isValid("ssn", v)));
show(["(212) 555-1234", "212.555.1234", "2125551234", "+1 212 555 1234", "555-1234", "012-555-1234", "212-555-1234 x12", "12"].map((v) => isValid("telephone", v)));
show(["4111111111111111", "4111 1111 1111 1111", "4111-1111-1111-1111", "4111111111111112", "0", "378282246310005", "0000000000000000"].map((v) => isValid("creditcard", v)));
show(["12/31/2020", "31/12/2020", "1.2.20", "2020-01-02", "2/30/2020", "x"].map((v) => [isValid("usdate", v), isValid("eurodate", v)]));

show(isValid("range", 5, 1, 5));
show(isValid("range", 6, 1, 5));
show(isValid("range", "x", 1, 5));
showError(() => isValid("range", 1));
showErrorType(() => isValid("range", 1, "a", 2));
show(isValid("string", "abc", 1, 2));
show(isValid("integer", 1.5, 1, 2));
show(isValid("regex", "abc", "b"));
show(isValid("regex", "abc", "a.c"));
show(isValid("regex", "abc", "a|abc"));
show(isValid("regex", "", "^$"));
show(isValid("regex", "a", "("));
show(isValid("regex", [], "a"));
showError(() => isValid("regex", "a"));
show(isValid(type="regex", value="1", pattern="\d"));
showError(() => isValid("nope", 1));
showError(() => isValid("email", "a", 1));
show(isValid(" Numeric ", 1));
show(isValid("string", nullValue()));
show(isValid("numeric", nullValue()));
</cfscript>
