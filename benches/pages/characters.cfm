<cfscript>
function shout() {
    var text = repeatString("hello wide world ", 20);
    var size = 0;
    for (var pass = 1; pass <= 800; pass++) {
        var result = "";
        for (var i = 1; i <= len(text); i++) {
            var letter = mid(text, i, 1);
            if (letter == " ") result &= "_";
            else if (find(letter, "aeiou")) result &= uCase(letter);
            else result = result & letter;
        }
        size += len(result);
    }
    return size;
}
writeOutput(shout());
</cfscript>
