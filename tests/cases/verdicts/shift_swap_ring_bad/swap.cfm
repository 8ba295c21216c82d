<cfscript>
lock name="nurse_#url.me#" timeout="10" {
	lock name="nurse_#url.other#" timeout="10" {
		mine = application.shifts[url.me];
		application.shifts[url.me] = application.shifts[url.other];
		application.shifts[url.other] = mine;
	}
}
writeOutput("Swapped");
</cfscript>
