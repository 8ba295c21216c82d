<cfinclude template="../show.cfm"><cfscript>
holes = [1, nullValue(), 3];
seen = []; loop array=holes item="x" index="i" { seen.append([i, x]); } show(seen);
seen = []; loop collection=holes item="x" index="i" { seen.append([i, x]); } show(seen);
seen = []; loop collection=queryNew("a,b", "", [[1, 2]]) item="x" index="i" { seen.append([i, x]); } show(seen);
seen = []; loop list="a,b" delimiters="" item="x" index="i" { seen.append([i, x]); } show(seen);

switch (holes) { case "a": show("a"); break; default: show("default"); }

count = 300;
showErrorType(function() { cfparam(name="count", type="numeric", min=1, max=2); });
showErrorType(function() { cfparam(name="count", type="range", min=1, max=2); });
showErrorType(function() { cfparam(name="count", type="string", maxLength=2); });
showErrorType(function() { cfparam(name="count", type="numeric", maxLength=2); });
</cfscript>
