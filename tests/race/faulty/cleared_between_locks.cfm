<!--- race: --before ?op=setup ?op=add ?op=reset --->
<!--- A reset between the read and the write is undone. --->
<cfscript>
switch (url.op) {
    case "setup":
        application.totals = { sales: 10 };
        break;
    case "add":
        lock name="totals" timeout=5 { sales = application.totals.sales ?: 0; }
        lock name="totals" timeout=5 { application.totals.sales = sales + 1; } // lost-update
        break;
    case "reset":
        lock name="totals" timeout=5 { structClear(application.totals); }
}
</cfscript>
