<!--- race: --before ?setup ? --->
<!--- Both requests take the first job. --->
<cfscript>
if (structKeyExists(url, "setup")) {
    application.jobs = ["first", "second"];
    abort;
}
job = application.jobs[1]; // any
arrayDeleteAt(application.jobs, 1); // any
writeOutput(job);
</cfscript>
