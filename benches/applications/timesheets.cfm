<cfscript>
perDay = {}; overtime = 0; size = 0;
for (i = 1; i <= 12000; i++) {
	began = parseDateTime("2023-#numberFormat(6 + i % 3, '00')#-#numberFormat(i % 28 + 1, '00')# #numberFormat(6 + i % 9, '00')#:#numberFormat(i * 5 % 60, '00')#:00");
	ended = began.add("n", 240 + i % 400);
	minutes = dateDiff("n", began, ended);
	key = dayOfWeekAsString(began.dayOfWeek());
	perDay[key] = (perDay[key] ?: 0) + minutes;
	bell = createDateTime(year(began), month(began), day(began), 18, 0, 0);
	if (dateCompare(ended, bell) > 0) overtime += dateDiff("n", bell, ended);
	size += len(timeFormat(ended, "h:mm tt") & dateFormat(ended, "ddd d mmm"));
}
writeOutput("#perDay.Monday# #overtime# #size#");
</cfscript>
