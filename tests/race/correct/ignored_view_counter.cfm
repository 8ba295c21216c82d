<!--- race: --ignore application.views --before ?setup ? --->
<!--- The race is real, and accepted. --->
<cfscript>
if (structKeyExists(url, "setup")) {
    application.views = 0;
    abort;
}
application.views = application.views + 1;
</cfscript>
