/** @singleton */
component accessors="true" synchronized="true" cached {
    property name="clerk" inject;
    property name="email" validate="email";
    static { prefix = "T"; }
    variables.issued = 0;
    include "_mixin.cfm";

    function next() {
        var last = variables.issued;
        sleep(10);
        variables.issued = last + 1;
        return prefix & variables.issued;
    }
}
