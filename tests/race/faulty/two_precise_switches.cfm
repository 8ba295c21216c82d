<!--- race: --before ?op=setup ?op=write ?op=read --->
<!--- The reader sees a torn pair only if the writer stops twice: after its first write, and before its last. --->
<cfscript>
switch (url.op) {
    case "setup":
        application.state = { a: 0, b: 0, c: 0, d: 0 };
        break;
    case "write":
        application.state.a = 1; // racing-read
        application.state.b = 1; // racing-read
        application.state.c = 1; // racing-read
        application.state.d = 1; // racing-read
        break;
    case "read":
        early = application.state.a & application.state.b;
        late = application.state.c & application.state.d;
        writeOutput(early == "10" && late == "10" ? "torn twice" : "fine");
}
</cfscript>
