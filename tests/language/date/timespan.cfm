<cfinclude template="../show.cfm"><cfscript>
hours = createTimeSpan(0, 3, 0, 0);
long = createTimeSpan(1, 2, 3, 4);
none = createTimeSpan(0, 0, 0, 0);
start = createDateTime(2020, 1, 2, 3, 4, 5);

// A number of days, to operators and to most functions.
show(["#hours#", hours + hours, -hours, hours == 0.125, hours === 0.125, hours < long, hours < start]);
show([hours ? 1 : 0, none ? 1 : 0, int(long), arraySum([hours, hours]), arrayFind([1, 0.125], hours)]);
show([timeFormat(long, "HH:mm:ss"), dateDiff("s", none, hours), hour(start + hours)]);
show(serializeJSON({ "wait": hours }));

// A type of its own, to tests and to `serialize`.
show([isNumeric(hours), isDate(hours), isNumericDate(hours), isSimpleValue(hours), isBoolean(hours)]);
for (type in ["numeric", "float", "integer", "date", "time", "string", "boolean"]) show(type & " " & isValid(type, hours));
show(isValid("integer", createTimeSpan(1, 0, 0, 0)));
show(serialize([duplicate(long), createTimeSpan(0, -3, 0, -1), hours * 1]));
show([long.getMillis(), long.getSeconds(), long.getDay(), long.getHour(), long.getMinute(), long.getSecond()]);
show([long.toString(), long.equals(long), hours.equals(0.125)]);

function typed(numeric a, date b, timespan c, string d, timespan e) { return serialize([a, b, c, d, e]); }
show(typed(hours, hours, hours, hours, "0,1,0,0"));

spans = [long, hours, 1];
arraySort(spans, "numeric");
show(serialize(spans));
loop from=0 to=0.3 step=hours index="day" { show(day); }
counted = hours;
counted++;
show(counted);
</cfscript>
