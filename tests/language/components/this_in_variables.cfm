<cfinclude template="../show.cfm"><cfscript>
show(new Open().hasThis());
scope = new Open().scope();
show(scope.keyArray().map((key) => lCase(key)).sort("text"));
show([structKeyExists(scope, "this"), isInstanceOf(scope.this, "Open"), isObject({}.append(scope).this)]);

// A copy, or a component that takes another's variables, keeps its own.
first = new Open();
first.id = 1;
first.scope();
for (copy in [duplicate(first), structCopy(first), new Open()]) {
    copy.id = 2;
    scope = copy.scope();
    show(scope.this.id);
    structAppend(scope, first.scope());
    structDelete(scope, "this");
    show(scope.this.id);
}
</cfscript>
