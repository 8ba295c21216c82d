<cfinclude template="../show.cfm"><cfscript>
function down(n) { return n == 0 ? 0 : down(n - 1) + 1; }
function viaCallback() { [1].each(viaCallback); }
code = "evaluate(code)";
show(down(500));
showError(() => down(-1));
showError(viaCallback);
showError(() => evaluate(code));
showError(() => new Endless());
showError(() => { include "_again.cfm"; });
</cfscript>
