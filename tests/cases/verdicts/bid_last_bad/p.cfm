<cfscript>
if (url.s>arrayLast(application.b)) { arrayAppend(application.b,url.s); writeOutput("You lead"); } else writeOutput("too low");
</cfscript>
