<!--- race: --before ?op=setup ?op=load ?op=read --->
<!--- The reader looks at the data only once the flag says so. --->
<cfscript>
switch (url.op) {
    case "setup":
        application.ready = false;
        break;
    case "load":
        application.low = 1;
        application.high = 9;
        application.ready = true;
        break;
    case "read":
        writeOutput(application.ready ? application.high - application.low : "loading");
}
</cfscript>
