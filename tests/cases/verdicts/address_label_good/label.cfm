<cfscript>
lock name="labels" timeout="10" {
	label = application.labels.setName(url.name).setTown(url.town).printLabel();
}
writeOutput(label);
</cfscript>
