<!--- race: --before ?op=setup --after ?op=report ?op=book ?op=book ?op=book --->
<!--- There are seats for any two, so it takes three requests to oversell. --->
<cfscript>
switch (url.op) {
    case "setup":
        application.seats = [];
        break;
    case "book":
        lock name="seats" type="readonly" timeout=5 {
            isFree = arrayLen(application.seats) < 2; // check-then-act
        }
        if (isFree) {
            lock name="seats" timeout=5 { arrayAppend(application.seats, "taken"); }
        }
        break;
    case "report":
        writeOutput(arrayLen(application.seats));
}
</cfscript>
