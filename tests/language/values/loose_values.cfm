<cfinclude template="../show.cfm"><cfscript>
function equal(a, b) { return a == b; }
show([equal("yes ", "yes"), equal(" no", false), equal("yes ", "YES "), equal("1 ", true)]);
show([equal("123e4567", "123e4568"), equal("123e4567", "123E4567"), equal("1e3", 1000)]);
show([isDate("10.00"), isDate("1/0"), isDate("Jan 0"), isDate("1/2020")]);
day = "2020-01-02";
show([day ? 1 : 2, isBoolean(day)]);

show([iIf(true, "yes", "no"), iIf(false, "yes", "No"), iIf(false, de("a"), "")]);
flag = 1 == 1;
show([flag.toString(), flag.equals(true), flag.equals("true")]);

mixed = ["a", "01", 1, "yes"];
show([arrayFind(mixed, 1), arrayFindNoCase(mixed, 1), arrayContainsNoCase(mixed, "1.0")]);
show(arrayFindAllNoCase(mixed, true));
show([arrayRemoveDuplicates(mixed), arrayRemoveDuplicates(mixed, true)]);
</cfscript>
