<cfscript>
label = application.labels.setName(url.name).setTown(url.town).printLabel();
writeOutput(label);
</cfscript>
