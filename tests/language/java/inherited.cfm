<cfinclude template="../show.cfm"><cfscript>
show([[1, "a", true, [2.5]].toString(), [a: 1, b: [1]].toString(), createDate(2020, 1, 2).toString()]);
number = 1.5;
show([number.intValue(), number.longValue(), number.doubleValue()]);
names = ["x", "y", "x"];
show([names.lastIndexOf("x"), names.remove("x"), names.remove("z"), names, names.containsAll(["x", "y"])]);
show(["abc".hasPrefix("a"), "abc".hasPrefix("A"), "abc".hasSuffix("bc"), arrayLen(javaCast("char[]", "abc"))]);

system = createObject("java", "java.lang.System");
show([system.getProperty("file.separator") == server.separator.file, system.getProperty("no.such", "default")]);
show([isNull(system.getenv("NO_SUCH")), system.getenv("PATH") == server.system.environment.PATH]);
show(server.system.properties["os.name"] == server.os.name);
</cfscript>
