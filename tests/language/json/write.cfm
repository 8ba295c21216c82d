<cfscript>
include "../show.cfm";

show(serializeJSON("a""b\c/d'#chr(10)##chr(1)##chr(127)#é😀#chr(8232)#<"));
show(serializeJSON("1"));
show(serializeJSON("true"));
show(serializeJSON(1.50));
show(serializeJSON(1/3));
show(serializeJSON(1e21));
show(serializeJSON(1e-7));
show(serializeJSON(1e-15));
show(serializeJSON(nullValue()));
show(serializeJSON([1, nullValue(), [], {}]));
show(serializeJSON([a: 1, "b": nullValue(), "cD": [true]]));
show(serializeJSON(toBinary("YQ==")));
show(left(serializeJSON(createDateTime(2020, 1, 2, 3, 4, 5)), 27));
show(serializeJSON([1], "row", true));
show(serializeJSON("é€😀", false, "us-ascii"));
show(serializeJSON("é€", false, "iso-8859-1"));
show(serializeJSON(var=[a: [1, 2], b: {}, c: []], compact=false));
show(serializeJSON(var=[a: [1, 2]], compact=true));
show(serializeJSON([1], "row", false, false));
show([1].toJSON());
show({a: 1}.toJSON());
show("a".toJSON());
showErrorType(() => serializeJSON(1, "x"));
show((() => {var a=[1]; a.append({me: a}); return serializeJSON(a)})());
show((function(a, b){return serializeJSON(arguments)})(1));
show((function(){return serializeJSON(arguments)})(1, 2));

show(serializeJSON(queryNew("id,Name", "integer,varchar", [[1, "a"], [2, nullValue()]])));
show(serializeJSON(queryNew("id,Name", "integer,varchar", [[1, "a"], [2, nullValue()]]), true));
show(serializeJSON(queryNew("id,Name", "integer,varchar", [[1, "a"]]), "struct"));
show(serializeJSON(queryNew("id"), "column"));
show(serializeJSON(new Account()));

show(serialize({a: 1.5}));
show(serialize("a'b"));
show(serialize(queryNew("a,b", "integer,varchar", [[1, "x"]])));
show(left(serialize(createDateTime(2020, 1, 2, 3, 4, 5)), 31));
show(serialize(["x""y##", true, nullValue()]));
</cfscript>
