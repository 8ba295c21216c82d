<cfscript>
function doubled(n) { return evaluate("n * 2"); }
for (i = 1; i <= 3; i++) writeOutput(evaluate("i + 10") & " " & doubled(i) & " " & evaluate("[i]")[1] & chr(10));

sum = 0;
for (i = 1; i <= 600; i++) sum += evaluate("i - " & (i mod 300));
writeOutput(sum & chr(10));

for (text in ["", "plain", 'say "hi"', "it's", "i", "##i##", " padded "]) writeOutput("[" & iIf(true, de(text), de("no")) & "]");
writeOutput(evaluate('"a" & "b"'));
</cfscript>
