<cfinclude template="../show.cfm"><cfscript>
showError(() => repeatString("abc", 2000000000));
showError(() => { var list = []; list[2000000000] = 1; });
showError(() => arrayResize([], 2000000000));
</cfscript>
