component extends="Shape" {
    function init(required numeric size, required numeric hole) {
        variables.hole = arguments.hole;
        return super.init(arguments.size);
    }

    numeric function area() { return super.area() - hole * hole; }
}
