component {
    function scope() { return variables; }
    function hasThis() { return structKeyExists(variables, "this"); }
}
