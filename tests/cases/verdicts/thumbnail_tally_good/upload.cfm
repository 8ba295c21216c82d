<cfscript>
lock name="disk" timeout="10" {
	application.disk.uploads++;
	thread name="thumbnail" bytes="#url.bytes#" {
		local.size = attributes.bytes / 10;
		lock name="disk" timeout="10" { application.disk.bytes = application.disk.bytes + local.size; }
	}
}
writeOutput("Uploaded");
</cfscript>
