<cfscript>
function vowels() {
    var phrase = "Caf" & chr(233) & " cr" & chr(232) & "me br" & chr(251) & "l" & chr(233) & "e " & chr(224) & " la fran" & chr(231) & "aise. ";
    var text = repeatString(phrase, 10000);
    var found = 0;
    for (var i = 1; i <= len(text); i++) {
        if (asc(mid(text, i, 1)) > 127) found++;
    }
    for (var i = 1; i <= 30000; i++) found += len(uCase(phrase)) + findNoCase("FRAN", phrase);
    return found;
}
writeOutput(vowels());
</cfscript>
