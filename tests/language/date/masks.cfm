<cfscript>
include "../show.cfm";

d = createDateTime(2020, 1, 31, 15, 4, 5, 67);
show([dateFormat(d), timeFormat(d), dateTimeFormat(d), dateFormat(""), timeFormat(""), dateTimeFormat(""), dateFormat(d, ""), dateTimeFormat(d, "")]);
showErrorType(() => dateFormat("x"));
showErrorType(() => timeFormat("x"));
showErrorType(() => dateTimeFormat("x"));
show(["short", "medium", "long", "full", "iso"].map((mask) => dateFormat(d, mask)));
show(["short", "medium", "long", "full", "iso"].map((mask) => timeFormat(d, mask)));
show(["short", "medium", "long", "full"].map((mask) => dateTimeFormat(d, mask)));
show(["iso", "isoms", "epoch", "epochms", "javascript"].map((mask) => dateTimeFormat(d, mask)));
letters = "d dd ddd dddd ddddd D DD m mm mmm mmmm MM y yy yyy yyyy YYYY w ww W g h hh H HH n nn s ss S l ll lll L t tt TT z Z E EEE EEEE a k K F u Q 'at' '' -";
show(dateFormat(d, letters));
show(timeFormat(d, "h hh H HH m mm n nn s ss t tt TT z Z d y 'at'"));
show(timeFormat(d, "ss.l"));
show(timeFormat(d, "ss.lll"));
show(dateTimeFormat(d, letters));
show(dateTimeFormat("2020-02-03 00:04:05", "D DD DDD h k K l ll llll yyyyy zzzz x xxx"));
show([dateTimeFormat(d, "iso", "Asia/Kolkata"), dateTimeFormat(d, "HH z Z X XX XXX", "America/New_York"), timeFormat(d, "HH:mm", "GMT+2"), dateFormat(d, "d", "Pacific/Auckland"), timeFormat(d, "HH", "PST")]);
show([d.dateFormat("yyyy"), d.timeFormat("HH"), d.dateTimeFormat("nn"), d.format("yyyy")]);
show(["2019-12-29", "2020-12-26", "2020-12-27", "2022-12-31"].map((day) => dateFormat(day, "w W")));
show([dateFormat("9999-12-31", "yyyy-mm-dd"), dateFormat(0, "yyyy-mm-dd"), dateFormat(43831.5, "yyyy-mm-dd"), timeFormat(0.75, "HH:mm")]);
show(dateTimeFormat("2020-01-02 03:04:05", "iso", "Asia/Tokyo"));
show(dateFormat("2020-01-02 23:04:05", "d", "Asia/Tokyo"));
show(timeFormat("2020-01-02 23:04:05", "H", "Asia/Tokyo"));
show(hour("2020-01-02 23:04:05", "Asia/Tokyo"));
show(parseDateTime("2 Jan 20 3:04 PM", "d mmm yy h:nn tt"));
show(parseDateTime("03:04", "HH:nn"));
show(timeFormat(d, "X", "UTC"));
</cfscript>
