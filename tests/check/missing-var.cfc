component accessors="true" {
    property name="title";
    cache = {};

    function init() {
        limit = 10;
        variables.count = 0;
        return this;
    }

    function everyForm(rows) {
        plain = 1; // warning
        for (i = 1; i <= 3; i++) {} // warning
        for (row in rows) {} // warning
        loop from="1" to="3" index="position" {} // warning
        cfloop(array = rows, item = "element") {} // warning
        savecontent variable="html" {} // warning
        cfhttp(url = "/", result = "response"); // warning
        query name="people" {} // warning
        param name="fallback" default="1"; // warning
        made.up = true; // warning
        var first = second = 0; // warning
        rows.each(function(it) {
            inClosure = it; // warning
        });
    }

    function declaredTooLate(flag) {
        early = 1; // warning
        var early = 2;
        if (flag) {
            var oneArm = 1;
        } else {
            oneArm = 2; // warning
        }
    }

    function fields() {
        title = "a property";
        cache = {};
        count = 1;
        return limit;
    }

    function getLabel() { return label; }
    function setLabel(text) { label = text; }
    function lazy() {
        memo = memo ?: {};
        return memo;
    }

    function locals(argument) {
        var declared = 0;
        local.scoped = 0;
        argument = declared = scoped = 1;
        var closure = function(own) {
            own = declared = later = 2;
        };
        var later = 0;
        savecontent variable="local.text" {}
        savecontent variable="declared" {}
    }

    function notVariables(rows) {
        var made = new Thing(size = 1);
        var literal = { key = 1, other: 2 };
        call(named = 1);
        try {} catch (any problem) { problem.seen = true; }
        lock name="aName" timeout="1" {}
        cfheader(name = "Expires", value = "0");
        cfdirectory(action = "create", directory = "/a", name = "unused");
        param name="required";
        thread name="worker#createUUID()#" {
            inThread = 1;
            thread.result = inThread;
        }
        cfthread.seen = true;
        loop query="rows" { price = price * 2; }
    }

    function modern() localmode="modern" {
        anything = 1;
        [1].each(function(it) { nested = it; });
    }
}
