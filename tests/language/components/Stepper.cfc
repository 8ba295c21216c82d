component accessors="true" {
    property name="step" type="numeric";
}
