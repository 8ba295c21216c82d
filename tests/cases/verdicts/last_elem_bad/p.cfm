<cfscript>
arrayAppend(application.o,url.a); writeOutput("You owe "&arrayLast(application.o));
</cfscript>
