<cfscript>
if (thisTag.executionMode == "start") {
    param attributes.mark = "!";
    caller.sawTitle = isDefined("title");
    if (attributes.mark == "") exit;
} else {
    thisTag.generatedContent = uCase(thisTag.generatedContent);
    writeOutput(attributes.mark);
}
</cfscript>