<cfscript>
// A list that is appended to in a loop grows in place, and a long one is indexed. Neither may show.
include "../show.cfm";

list = "";
kept = [];
for (i = 1; i <= 3; i++) {
    list = listAppend(list, i);
    kept.append(list);
}
show(kept);

holder = { list: "" };
for (element in ["", "a", true]) holder.list = listAppend(holder.list, element, ";");
holder.list = listAppend(holder.list, "b", "|;");
show(holder.list);

list = 1;
try { list = listAppend(list, []); } catch (any e) {}
show(listAppend(list, 2));

list = repeatString("ab,,c;", 50);
all = "";
for (i = 1; i <= listLen(list); i++) {
    all &= listGetAt(list, i) & listGetAt(list, i, ";,") & listGetAt(list, i, ",", true);
}
show(hash(all));
</cfscript>
