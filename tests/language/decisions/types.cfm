<cfscript>
include "../show.cfm";

show([1, "1.5", " 1 ", "1e3", "1,000", "", "0x1", "$1", true, "yes", [], now(), "1.", ".", "-", "+1", "1d"].map((v) => isNumeric(v)));
show([true, "yes", "NO", " true ", 0, "1.5", "", "y", [], now()].map((v) => isBoolean(v)));

show(["a", 1, true, now(), [], {}, queryNew("a"), () => 1, function(){}, show, toBinary("YQ=="), createObject("java", "java.lang.StringBuilder").init("a")].map((v) => [isSimpleValue(v), isArray(v), isStruct(v), isQuery(v), isObject(v), isBinary(v), isClosure(v), isCustomFunction(v)].map((b) => b?1: 0).toList("")));

show(isSimpleValue(nullValue()));
show(isNumeric(nullValue()));
show(isBoolean(nullValue()));
show(isObject(nullValue()));
show(isArray([[1]], 2));
show(isArray([1], 1));
show((function(){return [isArray(arguments), isStruct(arguments)]})(1));
show(isCustomFunction(() => 1, "lambda"));
show(isCustomFunction(function(){}, "closure"));
show(isCustomFunction(show, "udf"));
showErrorType(() => isCustomFunction(show, "x"));

show(["", " ", 0, false, [], [1], {}, {a: 1}, queryNew("a"), now(), toBinary("")].map((v) => isEmpty(v)));
show(isEmpty(nullValue()));
showErrorType(() => isEmpty(() => 1));
</cfscript>
