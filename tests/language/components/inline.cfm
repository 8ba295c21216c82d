<cfinclude template="../show.cfm"><cfscript>
function counter() {
    return new component {
        variables.count = 0;
        function next() { return ++variables.count; }
        function twin() { return new component { function next() { return "twin"; } }; }
    };
}
first = counter();
second = counter();
show([first.next(), first.next(), second.next(), first.twin().next(), getMetadata(first).inline]);

child = new component extends="Guarded" accessors=true {
    property name="colour" default="red";
    function init() { this.ready = true; return this; }
};
show([child.getColour(), child.limit, child.ready ?: false, isInstanceOf(child, "Guarded"), isInstanceOf(first, "Guarded")]);

user = new component accessors=true {
    property name="name" default="Ann";
    property name="password" default="secret" remotingFetch=false;
};
show(serializeJSON(user));
</cfscript>
