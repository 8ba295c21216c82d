<cfinclude template="../show.cfm"><cfscript>
function fail() { throw("boom"); }
object = new component {
    function fail() { throw("boom"); }
    function self() { return this; }
};
data = {};
show([fail() ?: 1, object.self().fail() ?: 2, fail().key ?: 3, listGetAt("a", 5) ?: 4, len(nothing) ?: 5]);
showError(() => data[fail()] ?: 6);
showError(() => isNull(fail()));

show([isNull(object?.fail()), isNull(fail()?.key), isNull(object.fail()?.self())]);
showError(() => object?.self(fail()));
showError(() => object?.self().fail());

show(["01" === "1", "yes" === "true", "a" === "A", "1.0" !== "1"]);
showErrorType(function() { include "_clash.cfm"; });
</cfscript>
