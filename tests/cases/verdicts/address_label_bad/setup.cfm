<cfscript>
application.labels = new LabelMaker();
</cfscript>
