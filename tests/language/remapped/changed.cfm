<cfinclude template="../show.cfm"><cfscript>
here = getDirectoryFromPath(getCurrentTemplatePath());
for (folder in ["first", "second", "first"]) {
    application action="update" mappings={ "/theme": here & folder };
    origin = "not run";
    cfinclude(template = "/theme/part.cfm", runOnce = true);
    once = origin;
    include "/theme/part.cfm";
    show([once, origin, new theme.Part().origin]);
}
</cfscript>
