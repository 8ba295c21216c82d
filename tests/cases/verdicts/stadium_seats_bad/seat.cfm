<cfscript>
seat = application.seats[url.seat];
lock name="fan_#url.fan#" timeout="10" {
	vacant = seat.holder == "";
	if (vacant) seat.holder = url.fan;
}
writeOutput(vacant ? "Yours for #seat.price#" : "Taken");
</cfscript>
