<cfinclude template="../show.cfm"><cfscript>
function lookups() {
    var key = "a";
    var names = {first: "a"};
    var data = {a: {b: 1}};
    setVariable("data[key].c", 2);
    param name="data[names.first].d" default=3;
    return [isDefined("data[key].b"), isDefined("data[ key ].z"), isDefined("data[nothing]"), getVariable("data[key]")];
}
show(lookups());
show([isDefined("form.tags[]"), empty("nothing"), empty("server")]);
show(evaluate("{a: 1, b: [2]}"));

// A default is evaluated only if it is needed.
calls = 0;
function costly() { return ++calls; }
param name="calls" default=costly();
param fresh = costly();
param fresh = costly();
show([calls, fresh]);

savecontent variable="shown" {
    try { silent { echo("kept"); throw("x"); } } catch (any e) {}
    try { silent bufferOutput=false { echo("lost"); throw("x"); } } catch (any e) {}
}
show(shown);

url.implicit = 1;
show(isDefined("implicit"));
application action="update" searchImplicitScopes=false;
show(isDefined("implicit"));
</cfscript>
