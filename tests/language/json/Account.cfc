component accessors=true {
    property name="owner" default="Ada";
    property name="unset";
    this.kind = "savings";
    variables.secret = 1;

    function close() {}
}
