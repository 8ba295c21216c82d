<!--- race: --before ?op=setup ?op=open ?op=relay ?op=audit --->
<!--- Only a third request can see what the second copied from the first's half-way state. --->
<cfscript>
switch (url.op) {
    case "setup":
        application.door = "shut";
        application.sign = "shut";
        break;
    case "open":
        application.door = "open"; // racing-read
        application.door = "shut"; // racing-read
        break;
    case "relay":
        application.sign = application.door; // racing-read
        application.sign = "shut"; // racing-read
        break;
    case "audit":
        writeOutput(application.sign); // racing-read
}
</cfscript>
