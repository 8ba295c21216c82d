<cfscript>
bin = application.bins[url.bin];
lock name="bin_#url.bin#" type="readonly" timeout="10" {
	bin.held = bin.held - url.count;
}
writeOutput("Picked #url.count# from #bin.label#");
</cfscript>
