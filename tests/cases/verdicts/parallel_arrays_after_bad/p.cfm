<cfscript>
arrayAppend(application.names,url.u); arrayAppend(application.amounts,url.a);
</cfscript>
