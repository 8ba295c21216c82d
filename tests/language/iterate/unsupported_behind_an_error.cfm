<!--- cfmini: exit=2 ---><cfscript>
function work(n) {
    if (n == 1) throw "an ordinary error";
    fileWrite("x", "y");
}
try { arrayEach([1, 2], work, true); } catch (any e) { writeOutput("swallowed"); }
</cfscript>
