<cfscript>
lock name="digest" timeout="1" throwontimeout="false" result="turn" {
	sleep(1500); // Stands for building the digest.
	application.digests++;
}
writeOutput(turn.succeeded ? "Digest built" : "Skipped: another run has it");
</cfscript>
