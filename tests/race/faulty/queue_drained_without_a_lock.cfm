<!--- race: --before ?setup ? --->
<!--- Both requests take the first job. --->
<cfscript>
if (structKeyExists(url, "setup")) {
    application.jobs = ["first", "second"];
    abort;
}
job = application.jobs[1]; // check-then-act
arrayDeleteAt(application.jobs, 1);
writeOutput(job);
</cfscript>
