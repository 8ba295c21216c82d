<cfscript>
seen = [];
function show() { writeOutput(arrayToList(seen) & chr(10)); seen = []; }
outer: for (i = 1; i <= 3; i++) {
    for (j = 1; j <= 3; j++) {
        if (j == 2) continue outer;
        if (i == 3) break outer;
        seen.append(i & j);
    }
}
show();
n = 0;
do { seen.append(n); } while (++n < 3);
while (true) { if (n-- == 0) break; seen.append(n); }
show();
for (item in "a,b,,c") seen.append(item);
for (key in [one: 1, two: 2]) seen.append(key);
show();
growing = [1, 2];
for (value in growing) if (value < 5) growing.append(value + 2);
seen = growing;
show();
loop from=1 to=2 step=0.5 index="i" { seen.append(i); }
seen.append(i);
loop from=3 to=1 step=-1 index="i" { seen.append(i); }
loop array=[5, 6] index="i" item="value" { seen.append(i & ":" & value); }
loop collection=[a: 5] index="key" item="value" { seen.append(key & ":" & value); }
loop list="a;b" delimiters=";" item="value" { seen.append(value); }
loop times=2 { seen.append("again"); }
show();
</cfscript>
