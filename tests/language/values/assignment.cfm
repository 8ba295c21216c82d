<cfscript>
function show(value) { writeOutput(serializeJSON(value) & chr(10)); }
made.on.the.way = 1;
show(made);
list = [1];
word = "abc";
list[3] = 3;
show([list, list[-1], word[2]]);
name = "chosen";
"variables.#name#" = 4;
show(chosen);
show({ a.b: 1 });
a = b = "shared";
b &= "!";
holder = { text: a };
holder.text &= "?";
holder.text = holder.text & holder.text;
show([a, b, holder.text]);
</cfscript>
