<cfscript>
function grow(holder) {
    var before = holder.list[1];
    for (var i = 1; i <= 3; i++) { holder.list[1] &= i; holder.list["2"] = holder.list["2"] & i; holder.text &= i; }
    return before & " " & holder.list.toList() & " " & holder.text;
}
holder = { list: ["a", "b"], text: "c" };
writeOutput(grow(holder) & chr(10));
application.holder = holder;
writeOutput(grow(holder) & chr(10));
digits = "1";
writeOutput(digits + digits + digits * 2 - digits);
</cfscript>
