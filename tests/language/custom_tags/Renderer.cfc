component {
    variables.title = "of the component";

    function view(view, title) {
        var rows = [1];
        cfmodule(template = "render.cfm", scope = variables);
        return [view, title, rows, variables.title, variables.added, request.rendered, isCustomFunction(variables.view)];
    }
}
