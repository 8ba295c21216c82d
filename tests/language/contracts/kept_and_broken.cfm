<cfinclude template="../show.cfm"><cfscript>
show(new Square().area(3));
show(new Done().start());
for (path in ["Measurable", "OtherParameters", "Job", "Idle", "Restarted", "Overdone"]) {
    showErrorType(() => createObject("component", path));
}
</cfscript>
