component {
    function init(required numeric size) {
        variables.size = arguments.size;
        return this;
    }

    numeric function area() { return variables.size * variables.size; }

    numeric function cost(numeric rate = 2) { return area() * arguments.rate + edging(); }

    private numeric function edging() { return 1; }
}
